"""Records from a microphone, into memory and onto the disk at once."""

import os
import queue
import struct
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from fluency_desktop.audio import devices
from fluency_desktop.audio.channels import to_mono
from fluency_desktop.audio.listening import Levels
from fluency_desktop.audio.samples import RATE, Samples, as_stored, to_16_bit
from fluency_desktop.reasons import MAX_MINUTES
from fluency_desktop.translation import tr

_UNPLUGGED_SECONDS = 3.0
_SYNC_SECONDS = 2.0


def permission_advice() -> str:
    return tr(
        "Check that it is not muted, and that this app may use it: look for Microphone in your computer’s "
        "privacy settings."
    )


def silent_microphone() -> str:
    return tr("The microphone sent no sound at all. {advice}", advice=permission_advice())


@dataclass(frozen=True)
class Captured:
    samples: Samples
    levels: Levels
    problem: str = ""  # for the user to read: why it ended early, or what else they should know

    @property
    def is_silent(self) -> bool:
        """A system that denies the microphone often delivers zeros instead of an error."""
        return not self.samples.any()


class Recording:
    """One use of the microphone. `run` blocks on a thread of its own; others watch `levels` and `stop` it."""

    def __init__(self, microphone: str | None, copy: Path | None = None) -> None:
        self.levels = Levels()
        self.is_live = False
        self._microphone, self._copy = microphone, copy
        self._arrivals: queue.SimpleQueue[Samples | None] = queue.SimpleQueue()
        self._blocks: list[Samples] = []
        self._problem = ""

    def stop(self) -> None:
        self._arrivals.put(None)

    def samples(self) -> Samples:
        """What has been heard so far."""
        blocks = list(self._blocks)
        return to_mono(np.concatenate(blocks)) if blocks else np.zeros(0, np.float32)

    def run(self) -> Captured:
        stream = self._open()
        copy = _GrowingFile(self._copy, stream.channels)
        try:
            self._listen(stream, copy)
        finally:
            self.is_live = False
            copy.close()
            devices.close(stream)
        return Captured(self.samples(), self.levels, self._problem)

    def _open(self) -> Any:
        with devices.sound_system() as sound:
            devices.rescan()
            names = devices.microphones()
            if not names:
                raise devices.DeviceError(
                    tr("No microphone was found. Plug one in, or open a recording instead.")
                )
            device = names.get(self._microphone or "")
            if self._microphone and device is None:
                self._problem = tr(
                    "“{microphone}” is not plugged in, so the usual microphone was used.",
                    microphone=self._microphone,
                )
            try:
                # At the device's own rate, since many refuse any other; two channels, since one may be dead.
                channels = min(2, sound.query_devices(device, "input")["max_input_channels"])
                stream = sound.InputStream(
                    device=device,
                    channels=channels,
                    dtype="float32",
                    latency=0.1,
                    callback=lambda block, *_: self._arrivals.put(block.copy()),
                )
                devices.start(stream)
            except (sound.PortAudioError, ValueError) as error:
                raise devices.DeviceError(
                    tr(
                        "The microphone could not be opened. It may be unplugged, or in use. {advice}",
                        advice=permission_advice(),
                    )
                ) from error
        return stream

    def _listen(self, stream: Any, copy: _GrowingFile) -> None:
        converter = soxr.ResampleStream(stream.samplerate, RATE, stream.channels)
        heard, room = time.monotonic(), MAX_MINUTES * 60 * RATE
        while room > 0:
            try:
                block = self._arrivals.get(timeout=0.2)
            except queue.Empty:
                # Unplugging raises nothing: the stream only goes quiet.
                if stream.active and time.monotonic() - heard < _UNPLUGGED_SECONDS:
                    continue
                self._problem = tr(
                    "The microphone stopped: it may have been unplugged. What it heard is kept."
                )
                block = None
            heard, is_last = time.monotonic(), block is None
            block = np.zeros((0, stream.channels), np.float32) if block is None else block
            # Rounded now, so that the take scores the same wherever its file is measured again.
            converted = as_stored(converter.resample_chunk(block, last=is_last)[:room])
            if len(converted):
                room -= len(converted)
                self._blocks.append(converted)
                self.levels.add(converted)
                self.is_live = True
                copy.write(converted)
            if is_last:
                return
        self._problem = tr(
            "A take can be {minutes} minutes long at most, so it was stopped.", minutes=MAX_MINUTES
        )


class _GrowingFile:
    """A Sun AU file, whose header may leave the length open: it can be read however suddenly it ends.

    It is only a spare copy, so a full disk does not stop the take.
    """

    def __init__(self, path: Path | None, channels: int) -> None:
        self._file, self._synced = None, time.monotonic()
        if path:
            with suppress(OSError):
                self._file = path.open("wb", buffering=0)
                self._file.write(struct.pack(">4s5I", b".snd", 24, 0xFFFFFFFF, 3, RATE, channels))

    def write(self, block: Samples) -> None:
        if self._file:
            with suppress(OSError):
                self._file.write(to_16_bit(block).astype(">i2").tobytes())
                if time.monotonic() - self._synced > _SYNC_SECONDS:
                    self._synced = time.monotonic()
                    os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._file:
            self._file.close()
