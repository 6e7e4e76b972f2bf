"""Readings to listen to, for a bucket or beside a score: real ones where there are any, else synthetic."""

from enum import Enum, auto
from pathlib import Path

import numpy as np
from msgspec import Struct

from fluency_desktop.library.anchors.anchor_sets import list_anchors, load_anchor_set, scorer_for
from fluency_desktop.library.anchors.corpus import corpus_recordings
from fluency_desktop.library.anchors.curation import load_board, suggestions
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket


class Origin(Enum):
    ANCHOR = auto()
    LABELLED = auto()
    CORPUS = auto()
    SYNTHETIC = auto()


class ListeningExample(Struct, frozen=True):
    path: Path
    text: str
    origin: Origin
    take_id: int | None = None


def listening_examples(library: Library, set_id: int | None) -> dict[int, list[ListeningExample]]:
    """For each bucket, the best first; the last is always the synthetic one."""
    anchors = [tile for bucket in load_board(library, set_id).buckets.values() for tile in bucket.anchors]
    sources = [
        (Origin.CORPUS if set_id is None else Origin.ANCHOR, anchors),
        (Origin.LABELLED, suggestions(library, anchors)),
    ]
    return {
        bucket: [
            *(
                ListeningExample(tile.audio, tile.text, origin, tile.take_id)
                for origin, tiles in sources
                for tile in tiles
                if tile.bucket == bucket and tile.audio and not tile.misfit and tile.audio.is_file()
            ),
            _synthetic(bucket),
        ]
        for bucket in BUCKETS
    }


class Neighbour(Struct, frozen=True):
    example: ListeningExample
    bucket: int
    score: float  # with the same anchors as the take


class Neighbours(Struct, frozen=True):
    """None where nothing that can be heard scores lower, or higher."""

    below: Neighbour | None
    above: Neighbour | None


def neighbours(library: Library, take: Take) -> Neighbours:
    """The anchors on either side of a take's score, from the buckets that it lies between.

    Buckets overlap, so the very nearest anchor above a 3.4 may be a Fair one, which would explain nothing.
    """
    if (score := take.score) is None:
        return Neighbours(None, None)
    heard = [n for n in _audible(library, take.score_anchor_set_id) if n.example.path.name != take.audio]

    def nearest(side: int) -> Neighbour | None:
        return min(
            (n for n in heard if side * (n.score - score) > 0 and side * (n.bucket - score) >= 0),
            key=lambda n: (side * n.bucket, n.example.origin is Origin.SYNTHETIC, side * n.score),
            default=None,
        )

    return Neighbours(nearest(-1), nearest(1))


def _synthetic(bucket: int) -> ListeningExample:
    example = bucket_example(bucket)
    return ListeningExample(example.path, example.text, Origin.SYNTHETIC)


def _audible(library: Library, set_id: int | None) -> list[Neighbour]:
    """The set's anchors whose sound is here, and the synthetic examples where this set would put them."""
    scorer, anchors = scorer_for(library, set_id), load_anchor_set(library, set_id).anchors
    corpus = corpus_recordings(library)
    stored = [] if set_id is None else list_anchors(library, set_id)
    own = {anchor.key: library.audio.path(anchor.audio) for anchor in stored if anchor.audio}
    found = [
        Neighbour(
            ListeningExample(path, anchor.text or "", Origin.ANCHOR if anchor.id in own else Origin.CORPUS),
            anchor.bucket,
            value,
        )
        for anchor, value in zip(anchors, scorer.values([a.vector for a in anchors]).tolist(), strict=True)
        if (path := own.get(anchor.id) or corpus.get(anchor.id)) and path.is_file()
    ]
    # An example scores as its bucket's typical bundled anchor does, which spares analysing it here.
    bundled = load_anchor_set(library, None).anchors
    typical = np.array([np.mean([a.vector for a in bundled if a.bucket == k], axis=0) for k in BUCKETS])
    return found + [
        Neighbour(_synthetic(bucket), nearest_bucket(value), value)
        for bucket, value in zip(BUCKETS, scorer.values(typical).tolist(), strict=True)
    ]
