"""Follows the loudness of a take while it is made: for the meter, the stop, and the microphone check."""

from enum import Enum, auto

import numpy as np

from fluency_desktop.audio.samples import Samples, to_index

STEP = 0.02
_FRAME = to_index(STEP)
_MEMORY = round(30 / STEP)
_LEAST_RUN = 5  # frames; anything shorter is a click
_ABOVE_ROOM_DB, _BELOW_VOICE_DB, _FAINTEST_DB = 9.0, 30.0, -68.0


class Quality(Enum):
    GOOD = auto()
    NO_VOICE = auto()
    TOO_LOUD = auto()
    TOO_QUIET = auto()
    NOISY = auto()


class Levels:
    """One thread adds to it while another reads it."""

    def __init__(self) -> None:
        self.peaks: list[float] = []
        self._decibels: list[float] = []
        self._rest: Samples | None = None

    @property
    def seconds(self) -> float:
        return len(self._decibels) * STEP

    def add(self, block: Samples) -> None:
        """An array of (samples, channels)."""
        block = block if self._rest is None else np.concatenate([self._rest, block])
        whole = len(block) - len(block) % _FRAME
        frames, self._rest = block[:whole].reshape(-1, _FRAME, block.shape[1]), block[whole:]
        self.peaks += np.abs(frames).max(axis=(1, 2)).tolist()
        self._decibels += (10 * np.log10(frames.var(axis=1).max(axis=1) + 1e-10)).tolist()

    def quiet_seconds(self) -> float | None:
        """Since the voice was last heard; None if it has not been heard."""
        recent = np.array(self._decibels[-_MEMORY:])
        if len(recent) < _LEAST_RUN:
            return None
        # A device often starts with a moment of zeros, which say nothing about the room.
        room = np.percentile(recent[int(np.argmax(recent > -99)) :], 5)
        threshold = max(room + _ABOVE_ROOM_DB, np.percentile(recent, 99) - _BELOW_VOICE_DB, _FAINTEST_DB)
        runs = np.flatnonzero(np.convolve(recent > threshold, np.ones(_LEAST_RUN), "valid") == _LEAST_RUN)
        return float(len(recent) - runs[-1] - _LEAST_RUN) * STEP if len(runs) else None

    def quality(self) -> Quality:
        """Of a few seconds that hold some speech and some quiet."""
        if self.quiet_seconds() is None:
            return Quality.NO_VOICE
        decibels = np.array(self._decibels)
        room, voice = np.percentile(decibels[int(np.argmax(decibels > -99)) :], (10, 95))
        if np.mean(np.array(self.peaks) > 0.98) > 0.02:
            return Quality.TOO_LOUD
        if voice < -42:
            return Quality.TOO_QUIET
        return Quality.NOISY if voice - room < 20 else Quality.GOOD
