"""A private PulseAudio server whose microphone a test speaks into, and whose speaker it listens to."""

import subprocess
import time
from contextlib import contextmanager

import numpy as np

from fluency_desktop.audio.samples import RATE

_RAW = ["--raw", "--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=100"]
_ALSA = """
pcm.!default {
    type asym
    capture.pcm { type pulse device microphone }
    playback.pcm { type pulse device speaker }
}
"""
_LOUDSPEAKER = "pcm.loudspeaker { type asym playback.pcm { type pulse device mouth } }\n"
_UNPLUGGED = "pcm.!default { type hw card 31 }\n"


class VirtualMic:
    def __init__(self, folder, patch):
        self._folder, self._module, self._talkers = folder, None, []
        (folder / "alsa.conf").write_text(_ALSA)
        # Otherwise the server moves a recording to another source when its microphone goes.
        (folder / "daemon.conf").write_text("rescue-streams = no\n")
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        patch.setenv("PULSE_CONFIG", str(folder / "daemon.conf"))
        patch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        for name in ("PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"):
            patch.setenv(name, str(folder))
        patch.setenv("PULSE_COOKIE", str(folder / "cookie"))
        modules = (
            f"module-native-protocol-unix socket={folder}/socket auth-cookie={folder}/cookie",
            "module-null-sink sink_name=speaker rate=48000 norewinds=1",
            "module-null-sink sink_name=mouth rate=48000 channels=1 norewinds=1",
        )
        options = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--realtime=no"]
        self._server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)], stderr=subprocess.DEVNULL
        )
        deadline = time.monotonic() + 30
        while self._control("set-default-source", "mouth.monitor").returncode:
            assert time.monotonic() < deadline, "PulseAudio did not start"
            time.sleep(0.05)

    def plug(self):
        if not self._module:
            loaded = self._control(
                "load-module", "module-remap-source", "source_name=microphone", "master=mouth.monitor"
            )
            self._module = loaded.stdout.strip()

    def unplug(self):
        self._control("unload-module", self._module)
        self._module = None

    @contextmanager
    def without_headphones(self):
        """Meanwhile the usual speaker is not listed at all, and a loudspeaker is the only output."""
        settings = self._folder / "alsa.conf"
        try:
            self._replace(settings, _UNPLUGGED + _LOUDSPEAKER)
            yield
        finally:
            self._replace(settings, _ALSA + _LOUDSPEAKER)

    @staticmethod
    def _replace(path, text):
        """ALSA reads its settings again when the file is another one."""
        path.with_suffix(".new").write_text(text)
        path.with_suffix(".new").replace(path)

    def say(self, samples):
        """Returns at once, and speaks in real time."""
        path = self._folder / f"said-{len(self._talkers)}.raw"
        np.asarray(samples, "<f4").tofile(path)
        self._talkers.append(subprocess.Popen(["pacat", "--device=mouth", *_RAW, path]))

    @contextmanager
    def listening(self):
        """Yields a function that returns what the speaker has played so far."""
        path = self._folder / "heard.raw"
        with (
            path.open("wb") as file,
            subprocess.Popen(["parec", "--device=speaker.monitor", *_RAW], stdout=file) as ear,
        ):
            try:
                while not path.stat().st_size:
                    time.sleep(0.02)
                yield lambda: np.fromfile(path, "<f4")
            finally:
                ear.kill()

    def hush(self):
        while self._talkers:
            talker = self._talkers.pop()
            talker.kill()
            talker.wait()

    def close(self):
        self._server.kill()
        self._server.wait()

    @staticmethod
    def _control(*arguments):
        return subprocess.run(["pactl", *arguments], capture_output=True, text=True, check=False)
