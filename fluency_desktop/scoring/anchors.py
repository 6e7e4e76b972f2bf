"""Anchors: rated takes that a new take is compared with."""

from functools import cache

import msgspec

from fluency_desktop.analysis.acoustic.networks import Networks, shipped
from fluency_desktop.analysis.records import Vector

BUNDLED_FILE = "anchors.json"


class Anchor(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    bucket: int
    vector: Vector
    default_score: (
        float  # its score against the bundled anchors, which still means something to a later model
    )
    text: str | None = None
    audio: bytes | None = None  # the recording's file, where the set's owner chose to include it


class AnchorSet(msgspec.Struct, frozen=True):
    name: str
    model: str  # the version of the networks that made the vectors
    anchors: tuple[Anchor, ...]
    approximate: bool = False  # made for another model, and carried over without its audio


@cache
def bundled_anchors(networks: Networks | None = None) -> AnchorSet:
    return msgspec.json.decode((networks or shipped()).read(BUNDLED_FILE), type=AnchorSet)
