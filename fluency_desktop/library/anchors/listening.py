"""Readings to listen to, for a bucket or beside a score: real ones where there are any, else synthetic."""

from collections.abc import Collection
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from fluency_desktop.library.anchors.anchor_sets import list_anchors, load_anchor_set, scorer_for
from fluency_desktop.library.anchors.corpus import corpus_recordings
from fluency_desktop.library.anchors.curation import load_board, suggestions
from fluency_desktop.library.anchors.held_out import rated_takes
from fluency_desktop.library.anchors.learning import learned
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.scores import scorer_of
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket

if TYPE_CHECKING:
    from fluency_desktop.scoring.scorer import Scorer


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


def listening_examples(
    library: Library, set_id: int | None, class_ids: Collection[int] = ()
) -> dict[int, list[ListeningExample]]:
    """For each bucket, the best first; the last is always a synthetic one.

    That one follows these classes' labels, or a strict teacher's own 3 would sound better than a synthetic 4.
    """
    rated = rated_takes(library, class_ids)
    # Not the cached scorer, since every label makes another.
    scorer = scorer_of.__wrapped__(*learned(rated).rows) if rated else scorer_for(library, set_id)
    synthetic = stand_ins(library, scorer)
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
            synthetic[bucket],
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


def stand_ins(library: Library, scorer: Scorer) -> dict[int, ListeningExample]:
    """For each bucket, the synthetic example that scores nearest to it."""
    placed = _synthetic(library, scorer)
    return {k: min(placed, key=lambda found: abs(found.score - k)).example for k in BUCKETS}


def _synthetic(library: Library, scorer: Scorer) -> list[Neighbour]:
    """An example scores as its bucket's typical bundled anchor does, which spares analysing it here."""
    bundled = load_anchor_set(library, None).anchors
    typical = [tuple(np.mean([a.vector for a in bundled if a.bucket == k], axis=0)) for k in BUCKETS]
    return [
        Neighbour(ListeningExample(made.path, made.text, Origin.SYNTHETIC), nearest_bucket(value), value)
        for made, value in zip(map(bucket_example, BUCKETS), scorer.values(typical).tolist(), strict=True)
    ]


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
    return found + _synthetic(library, scorer)
