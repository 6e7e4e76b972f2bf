"""Cuts samples into the short, level-free frames that the networks read."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.shape import FRAME_SAMPLES, SPECTRA_A_FRAME, WINDOW_SAMPLES
from fluency_desktop.audio.samples import Samples

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

_WINDOW = np.hanning(WINDOW_SAMPLES + 1)[:-1].astype(np.float32)
_SPEECH_POWER = 0.1**2
# The voice's level is read at this loudest frame, which neither a click nor added silence moves.
_LEVEL_RANK = 20
# Attention's cost grows with the square of its window, so a long take is heard in overlapping windows.
# A sentence fits into one. A passage is scanned in short ones, which leave less to do when a take ends.
SENTENCE_WINDOW, SCAN_WINDOW = 600, 300


def frame_count(samples: Samples) -> int:
    return len(samples) // FRAME_SAMPLES


def frame_power(samples: Samples) -> Floats:
    """Variance rather than mean square, so that a microphone's constant offset does not count as sound."""
    return np.asarray(samples[: frame_count(samples) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES).var(axis=1))


def voice_power(power: Floats) -> float:
    return float(np.sort(power)[-min(_LEVEL_RANK, len(power) // 4 + 1)]) if len(power) else 0.0


def levelled_spectrum(samples: Samples) -> Floats:
    """Power spectra, with the voice brought to one fixed level."""
    gain = np.sqrt(_SPEECH_POWER / max(voice_power(frame_power(samples)), 1e-12))
    padded = np.pad((samples - samples.mean()) * np.float32(gain), WINDOW_SAMPLES // 2, mode="reflect")
    windows = sliding_window_view(padded, WINDOW_SAMPLES)[:: FRAME_SAMPLES // SPECTRA_A_FRAME]
    windows = windows[: SPECTRA_A_FRAME * frame_count(samples)]
    spectrum = np.fft.rfft(windows * _WINDOW)
    return np.asarray(spectrum.real**2 + spectrum.imag**2, dtype=np.float32)


def overlapping_windows(samples: Samples, size: int) -> list[tuple[Samples, slice]]:
    """Each, with the frames of it that are its own. All but the last stay the same as a take grows."""
    frames, overlap, windows = frame_count(samples), size // 12, []
    for start, stop in pairwise([*range(0, max(1, frames - overlap), size), frames]):
        first = max(0, min(start - overlap, stop - size // 2))
        window = samples[first * FRAME_SAMPLES : (stop + overlap) * FRAME_SAMPLES]
        windows.append((window, slice(start - first, stop - first)))
    return windows


def runs(labels: NDArray[np.generic]) -> tuple[Integers, Integers]:
    """Where each stretch of equal labels starts and stops."""
    edges = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    return np.concatenate([[0], edges]), np.concatenate([edges, [len(labels)]])


def true_runs(mask: NDArray[np.bool_], shortest: int = 1) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return [(start, stop) for start, stop in edges.tolist() if stop - start >= shortest]
