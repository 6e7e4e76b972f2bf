"""The form that all audio takes inside the app: mono float32, at 16 kHz unless a rate is given."""

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
_FULL_SCALE = 2**15


def to_index(seconds: float, rate: int = RATE) -> int:
    return round(seconds * rate)


def excerpt(samples: Samples, start: float, end: float, rate: int = RATE) -> Samples:
    return samples[max(0, to_index(start, rate)) : to_index(end, rate)]


def resample(samples: Samples, source_rate: float, target_rate: float = RATE) -> Samples:
    if source_rate == target_rate:
        return samples
    return np.asarray(soxr.resample(samples, source_rate, target_rate), dtype=np.float32)


def to_16_bit(samples: Samples) -> NDArray[np.int16]:
    return np.asarray((samples * _FULL_SCALE).round().clip(-_FULL_SCALE, _FULL_SCALE - 1), np.int16)


def as_stored(samples: Samples) -> Samples:
    return np.asarray(to_16_bit(samples) / _FULL_SCALE, np.float32)
