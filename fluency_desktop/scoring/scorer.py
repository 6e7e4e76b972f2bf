"""ORARS: the score of a take, from comparing it with every anchor."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from msgspec import Struct

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import Networks, shipped
from fluency_desktop.analysis.records import DEVIATION, FLUENCY, Vector
from fluency_desktop.errors import FluencyError
from fluency_desktop.scoring.anchors import Anchor, AnchorSet, Label, OwnScale, bundled_anchors
from fluency_desktop.scoring.evidence import fit
from fluency_desktop.scoring.literal import literal_anchors, literal_places, plausible
from fluency_desktop.scoring.picked import by_quota, picked_scale
from fluency_desktop.scoring.placement import FLUENCY_ALONE, USUAL, Reals, bundled_scale, doubt
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr

_PAIRS_AT_ONCE = 20_000


class Score(Struct, frozen=True):
    value: float
    low: float  # the range that holds the teacher's rating, or else the experts', four times in five
    high: float
    wins: tuple[float, ...]  # for each bucket, the mean chance that the take is more fluent than its anchors
    is_teachers: bool = False  # the scale and the range are hers


class Scorer:
    """Sums each bucket's mean posterior, as the paper's equation 2 does.

    A bucket holds the bundled anchors, moved to where the teacher's ratings put it, and her own. The sum is
    read against the sums of the buckets' typical takes, so that one like those of bucket k scores k however
    much the buckets overlap.
    """

    def __init__(self, anchor_set: AnchorSet | None = None, networks: Networks | None = None) -> None:
        self._networks = networks or shipped()
        bundled = bundled_anchors(self._networks)
        self.anchor_set = anchor_set or bundled
        if self.anchor_set.model != bundled.model:
            raise FluencyError(
                tr("The anchors of “{name}” were measured by another model.", name=self.anchor_set.name)
            )
        self._bundled = bundled_scale(self._networks)
        # A bundled anchor that a set holds in its own bucket is there already, and is no news.
        known = {(anchor.id, anchor.bucket) for anchor in bundled.anchors}
        defining = literal_anchors(self.anchor_set)
        known |= {(anchor.id, anchor.bucket) for anchor in defining}
        own = [a for a in self.anchor_set.anchors if (a.id, a.bucket) not in known]
        literal, before = self._known_before(defining)
        news = [*(anchor.label for anchor in own if not anchor.settled), *self.anchor_set.labels]
        if news and not before and self.anchor_set.is_hand_picked:
            self.scale: OwnScale | None = picked_scale(_by_bucket(own))
        else:
            self.scale = _fitted(news, before) if news else before
        places = self._bundled.fluency_at(self.scale.places if self.scale else BUCKETS)
        shifts = places - self._bundled.fluency_at(BUCKETS)
        buckets = [
            literal.get(k, _moved(vectors, by))
            for k, vectors, by in zip(BUCKETS, self._bundled.buckets, shifts, strict=True)
        ]
        typical = np.array([vectors.mean(axis=0) for vectors in buckets])
        typical[:, FLUENCY] = places
        for bucket, vectors in _by_bucket(own).items():
            buckets[bucket - 1] = np.concatenate([buckets[bucket - 1], self._as_heard(vectors)])
        self._anchors = np.concatenate(buckets)
        sizes = np.array([len(vectors) for vectors in buckets])
        self._bucket_means = np.repeat(np.diag(1 / sizes), sizes, axis=0).astype(np.float32)
        self._marks = np.maximum.accumulate(self._wins(typical).sum(axis=1))

    def score(self, vector: Vector) -> Score:
        takes = np.array([vector] * 3, np.float32)
        if self.scale:
            takes = self._as_heard(takes, self.scale.reach * doubt(takes) * [0, -1, 1])
        else:
            settings = self._networks.settings
            takes[:, FLUENCY] += vector[DEVIATION] * np.array(
                [0, -settings.range_below, settings.range_above]
            )
        wins = self._wins(takes)
        value, low, high = self._read(wins).tolist()
        return Score(value, min(low, value), max(high, value), tuple(wins[0].tolist()), bool(self.scale))

    def values(self, vectors: Sequence[Vector] | Floats) -> Reals:
        if not len(vectors):
            return np.empty(0)
        return self._read(self._wins(self._as_heard(np.asarray(vectors, np.float32))))

    @cached_property
    def anchor_values(self) -> dict[int, list[float]]:
        """What the set's own anchors score, by bucket."""
        own = _by_bucket(self.anchor_set.anchors)
        return {k: self.values(own[k]).tolist() if k in own else [] for k in BUCKETS}

    def _known_before(self, literal: Sequence[Anchor]) -> tuple[dict[int, Floats], OwnScale | None]:
        """The buckets that these anchors make by themselves, and the scale that new ratings start from."""
        middles = self._bundled.middles
        if not literal or not (kept := plausible(_by_bucket(literal), middles)):
            return {}, self.anchor_set.scale
        places = self._bundled.points_of(literal_places(kept, middles))
        return kept, OwnScale(tuple(places.tolist()), FLUENCY_ALONE, by_quota(kept).reach)

    def _as_heard(self, vectors: Floats, more: Reals | float = 0.0) -> Floats:
        """With the fluency that the teacher hears in them, which is what the comparator should judge."""
        if not self.scale:
            return vectors
        heard = vectors.copy()
        points = USUAL + self._bundled.described(vectors) @ self.scale.weights + more
        heard[:, FLUENCY] = self._bundled.fluency_at(points)
        return heard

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


def _fitted(labels: Sequence[Label], before: OwnScale | None) -> OwnScale:
    vectors = np.array([label.vector for label in labels], np.float32)
    return fit(vectors, [label.rating for label in labels], before).scale


def _by_bucket(anchors: Sequence[Anchor]) -> dict[int, Floats]:
    """Only the buckets that have anchors."""
    groups = {k: [anchor.vector for anchor in anchors if anchor.bucket == k] for k in BUCKETS}
    return {k: np.array(vectors, np.float32) for k, vectors in groups.items() if vectors}


def _moved(vectors: Floats, by: float) -> Floats:
    moved = vectors.copy()
    moved[:, FLUENCY] += by
    return moved
