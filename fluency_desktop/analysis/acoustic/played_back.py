"""Tells whether a take is the demo reading itself, played into the microphone.

A person can copy the demo's rhythm, but not each harmonic of its voice at each moment; a loudspeaker,
a room and a microphone change the outline of the spectrum and leave those harmonics where they are.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fluency_desktop.audio.samples import RATE, Samples, excerpt
from fluency_desktop.audio.stretch import slowed

_WINDOW, _HOP = 1024, 256
_BAND = slice(round(200 * _WINDOW / RATE), round(2400 * _WINDOW / RATE))
_OUTLINE_BINS = 15
_DEMO_SECONDS, _TAKE_SECONDS = 8, 40
_THRESHOLD = 0.4
_SHORTEST = RATE  # with less than a second, voices can match by chance


def is_played_back(take: Samples, demo: Samples) -> bool:
    return likeness(take, demo) > _THRESHOLD


def likeness(take: Samples, demo: Samples) -> float:
    """The best correlation of their harmonics at any delay, with the demo at either of its speeds."""
    demo = excerpt(demo, 0, _DEMO_SECONDS)
    if min(len(take), len(demo)) < _SHORTEST:
        return 0.0
    heard = _harmonics(excerpt(take, 0, _TAKE_SECONDS))
    return max(_best_match(heard, _harmonics(version)) for version in (demo, slowed(demo)))


def _harmonics(samples: Samples) -> Samples:
    """For each frame a pattern of unit length, without what stays the same throughout."""
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW).astype(np.float32)
    power = np.abs(np.fft.rfft(frames)[:, _BAND]) ** 2
    levels = np.log(power + power.mean() * 1e-3 + 1e-20)
    outline = sliding_window_view(levels, _OUTLINE_BINS, axis=1).mean(axis=2)
    detail = levels[:, _OUTLINE_BINS // 2 : -(_OUTLINE_BINS // 2)] - outline
    loud = power.sum(axis=1) > power.sum(axis=1).mean() * 0.03
    detail = (detail - detail[loud].sum(axis=0) / max(1, loud.sum())) * loud[:, None]
    return np.asarray(detail / (np.linalg.norm(detail, axis=1, keepdims=True) + 1e-9), np.float32)


def _best_match(heard: Samples, demo: Samples) -> float:
    totals = np.zeros(len(heard) + len(demo))
    for frame, similarities in enumerate(demo @ heard.T):
        totals[len(demo) - frame : len(totals) - frame] += similarities
    return float(totals.max() / max(1.0, min(np.square(demo).sum(), np.square(heard).sum())))
