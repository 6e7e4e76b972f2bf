"""ORARS: the score of a take, from comparing it with every anchor."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from msgspec import Struct

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import Networks, shipped
from fluency_desktop.analysis.records import DEVIATION, FLUENCY, Vector
from fluency_desktop.errors import FluencyError
from fluency_desktop.scoring.anchors import Anchor, AnchorSet, bundled_anchors
from fluency_desktop.scoring.placement import Reals, placed, trusted
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr

_PAIRS_AT_ONCE = 20_000


class Score(Struct, frozen=True):
    value: float
    low: float  # the range that holds the experts' rating four times in five
    high: float
    wins: tuple[float, ...]  # for each bucket, the mean chance that the take is more fluent than its anchors


class Scorer:
    """Sums each bucket's mean posterior, as the paper's equation 2 does.

    The sum is then read against the sums of the buckets' own typical anchors, so that a take like those
    of bucket k scores k however much the buckets overlap.
    """

    def __init__(self, anchor_set: AnchorSet | None = None, networks: Networks | None = None) -> None:
        self._networks = networks or shipped()
        bundled = bundled_anchors(self._networks)
        self.anchor_set = anchor_set or bundled
        if self.anchor_set.model != bundled.model:
            raise FluencyError(
                tr("The anchors of “{name}” were measured by another model.", name=self.anchor_set.name)
            )
        standard = _by_bucket(bundled)
        self._own = _by_bucket(self.anchor_set)
        spacing = np.array([fluency.mean() for fluency in _fluency(standard).values()])
        keep = trusted(_fluency(self._own), spacing) if self._own else {}
        known = {k: self._own[k][kept] for k, kept in keep.items() if kept.any()} or standard
        centres = placed(_fluency(known), spacing)
        # The bundled anchors, moved to where it belongs on this scale, stand in for an empty bucket.
        moved = [
            _moved(known.get(k, standard[k]), centre) for k, centre in zip(BUCKETS, centres, strict=True)
        ]
        buckets = [known.get(k, stand_ins) for k, stand_ins in zip(BUCKETS, moved, strict=True)]
        self._anchors = np.concatenate(buckets)
        sizes = np.array([len(vectors) for vectors in buckets])
        self._bucket_means = np.repeat(np.diag(1 / sizes), sizes, axis=0).astype(np.float32)
        typical = np.array([vectors.mean(axis=0) for vectors in moved])
        self._marks = np.maximum.accumulate(self._wins(typical).sum(axis=1))

    def score(self, vector: Vector) -> Score:
        settings = self._networks.settings
        spread = np.array([vector] * 3, np.float32)
        spread[:, FLUENCY] += vector[DEVIATION] * np.array([0, -settings.range_below, settings.range_above])
        wins = self._wins(spread)
        value, low, high = self._read(wins).tolist()
        return Score(value, min(low, value), max(high, value), tuple(wins[0].tolist()))

    def values(self, vectors: Sequence[Vector] | Floats) -> Reals:
        return self._read(self._wins(np.asarray(vectors, np.float32))) if len(vectors) else np.empty(0)

    @cached_property
    def anchor_values(self) -> dict[int, list[float]]:
        """What the set's own anchors score, by bucket."""
        return {k: self.values(self._own[k]).tolist() if k in self._own else [] for k in BUCKETS}

    def _wins(self, vectors: Floats) -> Floats:
        step = max(1, _PAIRS_AT_ONCE // len(self._anchors))
        return np.concatenate(
            [
                self._networks.run("comparator", takes=vectors[start : start + step], anchors=self._anchors)
                @ self._bucket_means
                for start in range(0, len(vectors), step)
            ]
        )

    def _read(self, wins: Floats) -> Reals:
        return np.asarray(np.interp(wins.sum(axis=1), self._marks, BUCKETS))


@cache
def default_scorer() -> Scorer:
    return Scorer()


def make_anchor(id: str, bucket: int, vector: Vector) -> Anchor:
    return Anchor(id, bucket, tuple(vector), round(float(default_scorer().values([vector])[0]), 3))


def _by_bucket(anchor_set: AnchorSet) -> dict[int, Floats]:
    """Only the buckets that have anchors."""
    groups = {k: [anchor.vector for anchor in anchor_set.anchors if anchor.bucket == k] for k in BUCKETS}
    return {k: np.array(vectors, np.float32) for k, vectors in groups.items() if vectors}


def _fluency(buckets: dict[int, Floats]) -> dict[int, Reals]:
    return {bucket: vectors[:, FLUENCY].astype(float) for bucket, vectors in buckets.items()}


def _moved(vectors: Floats, centre: float) -> Floats:
    moved = vectors.copy()
    moved[:, FLUENCY] += centre - moved[:, FLUENCY].mean()
    return moved
