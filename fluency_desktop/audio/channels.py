"""Finds the voice among a recording's channels or tracks.

One is chosen, and they are never mixed: a mix adds the hum or hiss of the others, and cancels a voice that
a headset wires in opposite phase.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fluency_desktop.audio.samples import RATE, Samples

_ALIKE = 0.8  # the correlation from which two channels hold the same sound
_GLANCE_STEP = 7
_FRAME_SECONDS, _BLOCK_FRAMES = 0.032, 2048
_BAND_EDGES = np.array([250, 600, 1100, 2000, 3600])  # hertz
_RANGE = 10**-3.5
_FAINTEST = 10**-5.5  # of the loudest signal's power
_STEADY_DECIBELS = 2.0
_SLOWEST_BEAT_FRAMES = 80
_CLEARLY = 1.25


def to_mono(channels: Samples, rate: int = RATE) -> Samples:
    """One signal from an array of (frames, channels)."""
    if channels.shape[1] == 1:
        return np.ascontiguousarray(channels[:, 0])
    # A part of the samples tells as much as all of them, and ordinary stereo needs no more.
    covariance = np.cov(channels[::_GLANCE_STEP].T, bias=True)
    spread = np.sqrt(covariance.diagonal())
    loudest, *others = np.argsort(-spread, kind="stable")
    unlike = [n for n in others if abs(covariance[loudest, n]) < _ALIKE * spread[loudest] * spread[n]]
    signals = [channels[:, number] for number in (loudest, *unlike)]
    return np.ascontiguousarray(signals[with_voice(signals, rate)])


def with_voice(signals: Sequence[Samples], rate: int = RATE) -> int:
    """The number of the first, unless another is clearly more like speech."""
    if len(signals) == 1:
        return 0
    powers = [_band_powers(signal, rate) for signal in signals]
    floor = max(_level(power) for power in powers) * _FAINTEST + 1e-20
    likeness = np.array([_speech_likeness(power, floor) for power in powers])
    return int(np.argmax(likeness * _CLEARLY >= likeness.max()))


def _band_powers(signal: Samples, rate: int) -> Samples:
    width = round(_FRAME_SECONDS * rate)
    frames = signal[: len(signal) // width * width].reshape(-1, width)
    edges, window = (_BAND_EDGES * _FRAME_SECONDS).astype(int), np.hanning(width).astype(np.float32)
    powers = [np.zeros((0, len(edges) - 1), np.float32)]
    for start in range(0, len(frames), _BLOCK_FRAMES):
        spectra = np.abs(np.fft.rfft(frames[start : start + _BLOCK_FRAMES] * window)) ** 2
        powers.append(np.add.reduceat(spectra, edges, axis=1)[:, :-1])
    return np.concatenate(powers)


def _level(power: Samples) -> float:
    """Of its loud moments, which a click is too short to be."""
    return float(np.sort(power.sum(axis=1))[-min(10, len(power))]) if len(power) else 0.0


def _speech_likeness(power: Samples, floor: float) -> float:
    """How much its timbre changes from one syllable to the next, without keeping a beat.

    That of hum, hiss and wind stays as it is, however their level moves; music and alarms repeat themselves.
    """
    if len(power) < 8:
        return 0.0
    smooth = sliding_window_view(power, 3, axis=0).mean(axis=2)
    levels = 10 * np.log10(smooth + max(_level(power) * _RANGE, floor))
    change = levels[4:] - levels[:-4]
    return float(np.maximum(change.std(axis=1) - _STEADY_DECIBELS, 0).sum() * (1 - _beat(levels)) ** 2)


def _beat(levels: Samples) -> float:
    """The best correlation of the levels with their own past, once they have moved away from it."""
    swing = levels - levels.mean(axis=0)
    lags = range(1, min(_SLOWEST_BEAT_FRAMES, len(swing)))
    echoes = np.array([np.vdot(swing[lag:], swing[:-lag]) for lag in lags]) / (np.vdot(swing, swing) + 1e-9)
    return float(echoes[np.argmax(echoes < 0) :].max(initial=0))
