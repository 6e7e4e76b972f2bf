"""The computer's microphones and speakers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr, tr_later

# PortAudio is not thread-safe: streams are opened and closed, and devices listed, under this lock.
_LOCK = threading.RLock()
_streams: set[Any] = set()
_NOT_STARTED = tr_later(
    "This computer’s sound system does not start, so nothing can be recorded or played. "
    "Files can still be opened and scored."
)


class DeviceError(FluencyError):
    """A microphone or a speaker cannot be used."""


@contextmanager
def sound_system() -> Iterator[Any]:
    """The sounddevice module, imported late so that everything else works on a computer without it."""
    with _LOCK:
        try:
            import sounddevice
        except OSError as error:
            raise DeviceError(
                tr(
                    "This computer’s sound library (PortAudio) is missing, so nothing can be recorded or "
                    "played. On Linux, install the package libportaudio2. Files can still be opened and "
                    "scored."
                )
            ) from error
        except Exception as error:  # a PortAudioError, whose class the failed import takes with it
            raise DeviceError(tr(_NOT_STARTED)) from error
        yield sounddevice


def rescan() -> None:
    """PortAudio lists devices once, as it starts; starting it again would close any open stream."""
    with sound_system() as sound:
        if not _streams:
            with suppress(sound.PortAudioError):  # it may not have started last time
                sound._terminate()
            try:
                sound._initialize()
            except sound.PortAudioError as error:
                raise DeviceError(tr(_NOT_STARTED)) from error


def microphones() -> dict[str, int]:
    """Device numbers by name. Windows lists each device once for each of its sound systems; one is enough."""
    with sound_system() as sound:
        return {
            device["name"]: device["index"]
            for device in sound.query_devices()
            if device["max_input_channels"] > 0 and device["hostapi"] == sound.default.hostapi
        }


def start(stream: Any) -> None:
    with _LOCK:
        _streams.add(stream)
        try:
            stream.start()
        except Exception:
            close(stream)
            raise


def close(stream: Any) -> None:
    with _LOCK:
        stream.close(ignore_errors=True)
        _streams.discard(stream)
