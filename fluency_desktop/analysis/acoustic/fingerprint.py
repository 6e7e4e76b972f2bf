"""A recording's fingerprint: what re-encoding, trimming and a change of level leave of it.

Each frame is one word of bits. A bit is the sign of a fixed random weighting of the voice's harmonics at two
moments, so the share of bits that differ between two frames is the angle between them: a tenth or so for a
copy, and about half for another reading, even by the same voice.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fluency_desktop.analysis.records import Span
from fluency_desktop.audio.samples import RATE, Samples, excerpt

# A word for each frame from the recording's start; 0 where it is quiet, or outside the reading.
Fingerprint = NDArray[np.int64]

# Fingerprints are stored: a change to how they are made needs a migration that empties their table.
BITS = 62  # so that a word is a positive integer to SQLite
_RATE, _WINDOW, _HOP = 4_000, 1024, 128
_LAG = 6  # frames between the two moments
_BAND = slice(64, 460)  # 250 to 1800 Hz, which every codec and loudspeaker keeps
_QUIET = 10**-2.2
_BLOCK_FRAMES = 1024
_STEP = _HOP / _RATE
_MIDDLE = (_WINDOW + _LAG * _HOP) / _RATE / 2

_DIFFERING = 0.27  # a frame speaks for a copy where fewer of its bits than this share differ
_LEAST_EVIDENCE = 2.5
_LEAST_SHARE, _ENOUGH_FRAMES = 0.5, round(4 / _STEP)


def fingerprint(samples: Samples, reading: Span) -> Fingerprint:
    """Of the reading alone, so that two takes which both begin by playing the demo are no copies."""
    first = max(0, round((reading.start - _MIDDLE) / _STEP))
    low = soxr.resample(excerpt(samples, first * _STEP, reading.end + _MIDDLE), RATE, _RATE, "LQ")
    if len(low) < _WINDOW + _LAG * _HOP:
        return np.zeros(0, np.int64)
    frames, window = sliding_window_view(low, _WINDOW)[::_HOP], np.hanning(_WINDOW).astype(np.float32)
    blocks = (frames[start : start + _BLOCK_FRAMES] for start in range(0, len(frames), _BLOCK_FRAMES))
    power = np.concatenate([np.abs(np.fft.rfft(block * window)[:, _BAND]) ** 2 for block in blocks])
    # Evening out the spectrum keeps one strong harmonic, or one microphone, from deciding every bit.
    outline = _smoothed(power.mean(axis=0), 81)
    harmonics = (power / (outline + outline.max() * 1e-3 + 1e-30).astype(np.float32) ** 0.6) ** 0.6
    now, later = _weightings()
    signs = harmonics[:-_LAG] @ now + harmonics[_LAG:] @ later > 0
    words = np.packbits(signs, axis=1).view("<u8")[:, 0] >> np.uint64(64 - BITS)
    level = (total := power.sum(axis=1))[:-_LAG] + total[_LAG:]
    is_loud = level > np.sort(level)[-min(10, len(level))] * _QUIET
    return np.concatenate([np.zeros(first, np.int64), words.astype(np.int64) * is_loud])


def shared_places(one: Fingerprint, other: Fingerprint, shifts: Iterable[int]) -> tuple[Span, Span] | None:
    """Where in each the two have the same sound, if that is half of a reading or several seconds.

    A shift is how many frames later the sound may come in `other`. A copy with cuts in it has several.
    """
    own, theirs = np.zeros(len(one), bool), np.zeros(len(other), bool)
    for shift in shifts:
        frames = _alike_frames(one, other, shift)
        own[frames] = theirs[frames + shift] = True
    shorter = min(np.count_nonzero(one), np.count_nonzero(other))
    if not own.any() or own.sum() < min(_LEAST_SHARE * shorter, _ENOUGH_FRAMES):
        return None
    return _place(own), _place(theirs)


def differing(one: Fingerprint, other: Fingerprint) -> NDArray[np.float64]:
    """The share of each word's bits."""
    return np.asarray(np.bitwise_count(one ^ other) / BITS)


def _alike_frames(one: Fingerprint, other: Fingerprint, shift: int) -> NDArray[np.intp]:
    """The run of `one`'s frames that speaks most for a copy, if it says enough."""
    frames = np.arange(max(0, -shift), min(len(one), len(other) - shift))
    frames = frames[(one[frames] != 0) & (other[frames + shift] != 0)]
    totals = np.concatenate([[0], np.cumsum(_DIFFERING - differing(one[frames], other[frames + shift]))])
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    start = int(np.argmin(totals[: stop + 1]))
    is_enough = totals[stop] - totals[start] >= _LEAST_EVIDENCE
    return np.asarray(frames[start : stop if is_enough else start])


def _place(frames: NDArray[np.bool_]) -> Span:
    first, last = np.flatnonzero(frames)[[0, -1]].tolist()
    return Span(round(first * _STEP, 2), round(last * _STEP + 2 * _MIDDLE, 2))


def _smoothed(values: np.ndarray, width: int) -> np.ndarray:
    window = np.hanning(width)
    return np.convolve(values, window, "same") / np.convolve(np.ones(len(values)), window, "same")


@cache
def _weightings() -> Samples:
    """For each moment, bin and bit. They answer to ripples as wide as harmonics, not to the outline."""
    # The legacy generator is the one that NumPy promises never to change.
    noise = np.random.RandomState(0).standard_normal((2, _BAND.stop - _BAND.start, 64))
    ripples = np.apply_along_axis(lambda row: _smoothed(row, 7) - _smoothed(row, 43), 1, noise)
    return np.asarray(ripples - ripples.mean(axis=1, keepdims=True), np.float32)
