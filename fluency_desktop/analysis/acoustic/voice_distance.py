"""How unlike two voices in one take are."""

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.pitch import pitch_track
from fluency_desktop.analysis.acoustic.shape import WIDTH
from fluency_desktop.audio.samples import Samples, excerpt

_ENOUGH_SECONDS = 12
# One reader's sentences are this far apart in pitch less than once in a hundred times.
_OTHER_SEMITONES = 5.5
_LEAST_VOICED = 15


def voice_distance(one: Samples, other: Samples, networks: Networks) -> float:
    """Of two pieces of speech without pauses. One reader's sentences are about 0.8 apart, two readers' 1.2.

    It is less where both say the same words, or are long. A poor room makes voices alike to the encoder,
    whose first layer knows most about them, and leaves their pitch.
    """
    pieces = [excerpt(piece, 0, _ENOUGH_SECONDS) for piece in (one, other)]
    first, second = (_direction(networks.encode(piece)[:, :WIDTH]) for piece in pieces)
    distance = float(np.linalg.norm(first - second))
    voiced = [track[track > 0] for track in map(pitch_track, pieces)]
    if min(map(len, voiced)) < _LEAST_VOICED:
        return distance
    semitones = 12 * abs(float(np.log2(np.median(voiced[0]) / np.median(voiced[1]))))
    return max(distance, min(1.0, semitones / _OTHER_SEMITONES))


def _direction(features: Floats) -> Floats:
    mean = features.mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
