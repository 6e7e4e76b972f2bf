"""Anchors: rated takes that a new take is compared with."""

from functools import cache

import msgspec

from fluency_desktop.analysis.acoustic.networks import Networks, shipped
from fluency_desktop.analysis.records import Vector

BUNDLED_FILE = "anchors.json"


class Label(msgspec.Struct, frozen=True):
    """A rated take that is no anchor, but says as much about the scale."""

    vector: Vector
    rating: float


class Anchor(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    bucket: int
    vector: Vector
    default_score: (
        float  # its score against the bundled anchors, which still means something to a later model
    )
    text: str | None = None
    audio: bytes | None = None  # the recording's file, where the set's owner chose to include it
    rating: float | None = None  # the teacher's, in a set that was learned from her labels
    # Its set's `scale` has already learned from it. In a set without one, it places its bucket itself.
    settled: bool = False

    @property
    def label(self) -> Label:
        return Label(self.vector, self.rating or self.bucket)


class OwnScale(msgspec.Struct, frozen=True):
    """What ratings have shown of a teacher. It is in points of the bundled scale, so it outlives a model."""

    places: tuple[float, float, float, float, float]  # of her buckets, on the axis that `weights` make
    weights: tuple[float, float, float, float, float]  # of fluency, then of each of `placement.TRAITS`
    reach: float  # from a usual take's score to either end of its range


class AnchorSet(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    model: str  # the version of the networks that made the vectors
    anchors: tuple[Anchor, ...]
    approximate: bool = False  # made for another model, and carried over without its audio
    labels: tuple[Label, ...] = ()  # never in a file
    scale: OwnScale | None = None  # what it had learned before it was shared; otherwise it starts as bundled

    @property
    def is_hand_picked(self) -> bool:
        """As against one that was learned from all of a teacher's labels."""
        return not (self.labels or any(anchor.rating for anchor in self.anchors))


@cache
def bundled_anchors(networks: Networks | None = None) -> AnchorSet:
    return msgspec.json.decode((networks or shipped()).read(BUNDLED_FILE), type=AnchorSet)
