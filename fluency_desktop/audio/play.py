"""Plays samples through the default speaker."""

import time
from typing import Any

import numpy as np
import soxr

from fluency_desktop.audio import devices
from fluency_desktop.audio.samples import RATE, Samples, to_index
from fluency_desktop.translation import tr

_BLOCK_SECONDS = 0.03
_FADE_SECONDS = 0.004
_LOOP_GAP_SECONDS = 0.6
_MOST_GAIN = 8.0


class Playback:
    """One playing of some samples. `run` blocks on a thread of its own; others watch and `stop` it."""

    def __init__(self, samples: Samples, rate: int = RATE, *, loop: bool = False) -> None:
        self._samples, self._rate, self._loops = samples, rate, loop
        self._duration = len(samples) / rate
        self._began: float | None = None
        self._fed = 0.0  # seconds that the speaker has been given
        self._is_stopped = False

    @property
    def position(self) -> float:
        """Seconds into the samples that are being heard now."""
        elapsed = min(self._fed, max(0.0, time.monotonic() - self._began)) if self._began else 0.0
        return min(self._duration, elapsed % (self._duration + _LOOP_GAP_SECONDS) if self._loops else elapsed)

    def stop(self) -> None:
        self._is_stopped = True

    def run(self) -> None:
        if self._is_stopped or not len(self._samples):
            return
        with devices.sound_system() as sound:
            devices.rescan()  # headphones may have been plugged in since the last sound
            try:
                stream = sound.OutputStream(channels=1, dtype="float32", latency=0.15)
                devices.start(stream)
            except (sound.PortAudioError, ValueError) as error:
                raise devices.DeviceError(
                    tr("No speaker or headphones were found. Plug them in and try again.")
                ) from error
        try:
            self._feed(stream)
        except sound.PortAudioError as error:
            raise devices.DeviceError(tr("The speaker stopped working. Check it and try again.")) from error
        finally:
            devices.close(stream)

    def _feed(self, stream: Any) -> None:
        rate = int(stream.samplerate)
        converter = soxr.ResampleStream(self._rate, rate, 1)
        block, fade = to_index(_BLOCK_SECONDS, self._rate), to_index(_FADE_SECONDS, self._rate)
        count = len(self._samples)
        # Quiet takes are brought up to be heard.
        gain = min(_MOST_GAIN, 0.8 / max(1e-4, float(self._samples.max()), -float(self._samples.min())))
        tail = _LOOP_GAP_SECONDS if self._loops else stream.latency + 2 * _BLOCK_SECONDS
        total = count + to_index(tail, self._rate)
        self._began = time.monotonic() + stream.latency
        while True:
            for first in range(0, total, block):
                if self._is_stopped:
                    return
                places = np.arange(first, min(first + block, total))
                # Fading the ends keeps a word that is cut out of a sentence from clicking.
                ramp = np.clip(np.minimum(places, count - 1 - places) / fade, 0, 1)
                piece = (self._samples[np.minimum(places, count - 1)] * ramp * gain).astype(np.float32)
                stream.write(np.clip(converter.resample_chunk(piece), -1, 1))
                # A busy computer lets the speaker run dry, and the clock must wait with it.
                self._began = max(self._began, time.monotonic() - self._fed)
                self._fed += len(places) / self._rate
            if not self._loops:
                return
