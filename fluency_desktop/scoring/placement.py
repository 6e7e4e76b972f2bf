"""Where the bundled buckets stand, and where a take stands among them."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.records import DEVIATION, FLUENCY
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.scoring.scale import BUCKETS

Reals = NDArray[np.float64]

# The entries of a vector that a teacher may weigh otherwise than the experts do: accuracy, speech rate,
# articulation rate and the share of silence. With each, how far takes of one fluency differ in it.
TRAITS = {2: 0.2, 4: 0.45, 5: 0.6, 9: 0.35}
FLUENCY_ALONE = (1.0, 0.0, 0.0, 0.0, 0.0)  # the experts' weights
USUAL = 3.9  # the middle of learners' fluency
_USUAL_DEVIATION = 0.31
_MOST_UNUSUAL = 3.0  # of a trait, so that gabbling earns nothing
_LEAST_WEIGHT, _MOST_MADE_UP = 0.25, 0.75


class BundledScale:
    def __init__(self, networks: Networks) -> None:
        anchors = bundled_anchors(networks).anchors
        self.buckets = [np.array([a.vector for a in anchors if a.bucket == k], np.float32) for k in BUCKETS]
        fluency = [vectors[:, FLUENCY].astype(float) for vectors in self.buckets]
        self.middles = np.array([values.mean() for values in fluency])
        # The end buckets are open, and fluency levels off in them, so they stand at their outermost anchors.
        self._places = np.array([fluency[0].min(), *self.middles[1:-1], fluency[-1].max()])
        everyone = np.concatenate(self.buckets)
        self._trends = np.polyfit(self.points_of(everyone[:, FLUENCY]), everyone[:, list(TRAITS)], 1)

    def fluency_at(self, points: ArrayLike) -> Reals:
        """The comparator's fluency at these points of the scale, which goes on beyond 1 and 5."""
        return along(points, BUCKETS, self._places)

    def points_of(self, fluency: ArrayLike) -> Reals:
        return along(fluency, self._places, BUCKETS)

    def described(self, vectors: Floats) -> Reals:
        """A row a take: its points above the usual, then how unusual each trait is for such a take."""
        points = self.points_of(vectors[:, FLUENCY])
        expected = np.outer(points, self._trends[0]) + self._trends[1]
        traits = (vectors[:, list(TRAITS)] - expected) / list(TRAITS.values())
        return np.column_stack([points - USUAL, traits.clip(-_MOST_UNUSUAL, _MOST_UNUSUAL)])

    def heeding_fluency(self, weights: Reals) -> Reals:
        """Lessens the traits' weights where they would make up for lost fluency.

        Skipping or stalling costs fluency and leaves the traits alone, which makes them unusually good.
        """
        own = max(weights[0], _LEAST_WEIGHT)
        made_up = np.maximum(0, weights[1:] * self._trends[0] / list(TRAITS.values())).sum()
        return np.array([own, *weights[1:] / max(1, made_up / (own * _MOST_MADE_UP))])


@cache
def bundled_scale(networks: Networks) -> BundledScale:
    return BundledScale(networks)


def rising(places: Reals, least_step: float) -> Reals:
    """Buckets that are out of order meet half way."""
    steps = least_step * np.arange(len(places))
    level = places - steps
    return np.asarray((np.maximum.accumulate(level) + np.minimum.accumulate(level[::-1])[::-1]) / 2 + steps)


def doubt(vectors: Floats) -> Reals:
    """How far ratings of each take scatter, against a usual take's. Half is the teacher's own, and even."""
    return np.asarray(np.sqrt((1 + (vectors[:, DEVIATION].astype(float) / _USUAL_DEVIATION) ** 2) / 2))


def bucket_shares(points: Reals) -> Reals:
    """A row for each point of the scale: how much of it lies in each bucket."""
    return np.asarray(np.maximum(0, 1 - np.abs(points.clip(BUCKETS[0], BUCKETS[-1])[:, None] - BUCKETS)))


def along(values: ArrayLike, known: ArrayLike, wanted: ArrayLike) -> Reals:
    """Interpolates, and goes on one for one beyond the ends."""
    values, known = np.asarray(values, float), np.asarray(known, float)
    return np.asarray(values + np.interp(values, known, np.asarray(wanted, float) - known))
