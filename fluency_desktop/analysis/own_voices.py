"""Tells whether speech is in one of the app's own synthetic voices, whatever it says.

A small network reads the encoder's first layers, which know most about who speaks. They are there already,
so it costs next to nothing. `packaging/fit_own_voices.py` makes its weights.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import VOICE_FEATURES
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.records import Span
from fluency_desktop.paths import RESOURCES

WEIGHTS = RESOURCES / "own_voices.npz"
LEAST_FRAMES = 25  # in less than half a second of speech, a person can sound like anyone
# Log odds. Among many sentences by a person, one may reach the first by chance.
_LIKELY, _CERTAIN = 2.0, 4.0


class Weights(NamedTuple):
    first: Floats
    first_bias: Floats
    last: Floats  # a column for people, then one for each voice
    last_bias: Floats


def synthetic_odds(features: Floats, reading: Reading) -> float | None:
    """Of the reading itself: a demo that is played before it, or after, is not the learner's voice."""
    segments = reading.segments
    speech = features[np.repeat(reading.is_phone, segments.stop - segments.start), :VOICE_FEATURES]
    return log_odds(speech, _shipped()) if len(speech) >= LEAST_FRAMES else None


def synthetic_places(sentences: Iterable[tuple[Span, float | None]]) -> list[Span]:
    """Those of a take's sentences, each with its `synthetic_odds`, that are in one of the voices."""
    known = [(place, odds) for place, odds in sentences if odds is not None]
    is_throughout = known and np.median([odds for _, odds in known]) >= _LIKELY
    return [place for place, odds in known if odds >= (0 if is_throughout else _CERTAIN)]


def log_odds(speech: Floats, weights: Weights) -> float:
    """Of the likeliest of the voices, against a person."""
    # Not `@`: where numpy was loaded before this package, its threads would spin on the encoder's cores.
    pooled = np.maximum(np.einsum("fi,io->fo", speech, weights.first) + weights.first_bias, 0).mean(axis=0)
    person, *voices = pooled @ weights.last + weights.last_bias
    return float(max(voices) - person)


@cache
def _shipped() -> Weights:
    with np.load(WEIGHTS) as stored:
        return Weights(*(stored[name].astype(np.float32) for name in Weights._fields))
