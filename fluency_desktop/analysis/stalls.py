"""What a stall in mid-phrase costs. Experts are harder on one than the summary network is in clear speech."""

from collections import defaultdict
from math import exp

import numpy as np

from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.description import pauses_of
from fluency_desktop.analysis.records import FLUENCY, Vector

# A stall draws fluency down towards this. Under it, the network has heard the stall for itself.
_CEILING = 3.4
# The seconds at which that begins, by the sentence's words: a long one needs a breath somewhere.
_WORDS, _ONSET = (10, 25), (0.8, 1.3)
# At this many seconds, all but exp(-_STEEPNESS) of the fluency over the ceiling is gone.
_FULL_STALL, _STEEPNESS = 2.0, 2.5


def after_stalls(vector: Vector, reading: Reading) -> Vector:
    """Smooth, never higher for a longer stall, and readings with the same stall keep their order."""
    onset = float(np.interp(len(reading.words), _WORDS, _ONSET))
    reach = max(0.0, longest_stall(reading) - onset) / (_FULL_STALL - onset)
    lost = (1 - exp(-_STEEPNESS * reach**2)) * max(0.0, vector[FLUENCY] - _CEILING)
    return (*vector[:FLUENCY], round(vector[FLUENCY] - lost, 4), *vector[FLUENCY + 1 :])


def longest_stall(reading: Reading) -> float:
    """The silences after one word count together, so that a cough or an "um" does not halve a stall."""
    waits: dict[int, float] = defaultdict(float)
    for pause in pauses_of(reading):
        if pause.after_word is not None and not pause.at_punctuation:
            waits[pause.after_word] += pause.duration
    return max(waits.values(), default=0.0)
