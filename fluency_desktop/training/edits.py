"""Changes to a recording that make it less fluent, or that only pretend to make it more so."""

import librosa
import numpy as np
from numpy.random import Generator

from fluency_desktop.audio.samples import RATE, Samples, excerpt, resample, to_index
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.training.rooms import room_tone

_FADE = np.linspace(0, 1, to_index(0.005), dtype=np.float32)


def spliced(*pieces: Samples) -> Samples:
    """Joins pieces, each faded at its ends so that the cut makes no click."""
    faded = [piece.copy() for piece in pieces]
    for piece in faded:
        if len(piece) > 2 * len(_FADE):
            piece[: len(_FADE)] *= _FADE
            piece[-len(_FADE) :] *= _FADE[::-1]
    return np.concatenate(faded)


def inserted(samples: Samples, time: float, *pieces: Samples) -> Samples:
    return spliced(samples[: to_index(time)], *pieces, samples[to_index(time) :])


def with_pause(samples: Samples, time: float, seconds: float, random: Generator) -> Samples:
    """The pause holds the room's own tone or, as some microphones give, no sound at all."""
    return inserted(
        samples, time, room_tone(samples, to_index(seconds), random) * np.float32(random.random() < 0.75)
    )


def with_repeat(samples: Samples, start: float, end: float, wait: float, random: Generator) -> Samples:
    """Says start to end, waits, and goes on from start again."""
    return inserted(samples, start, excerpt(samples, start, end), room_tone(samples, to_index(wait), random))


def without(samples: Samples, start: float, end: float) -> Samples:
    return spliced(samples[: to_index(start)], samples[to_index(end) :])


def played_at(samples: Samples, speed: float) -> Samples:
    """Like a tape: the voice rises with the speed, which turns an adult's into a child's."""
    return resample(samples, round(RATE * speed, -2))


def vocoded(samples: Samples, speed: float) -> Samples:
    """Another way to change tempo, with other side effects."""
    return np.asarray(librosa.effects.time_stretch(samples, rate=speed, n_fft=1024), np.float32)


SPEED_CHANGES = (at_tempo, vocoded, played_at)
