"""The board of an anchor set: what is in it, what looks wrong, and what could be added."""

from collections import Counter
from enum import Enum, auto
from pathlib import Path
from statistics import median

import numpy as np
from msgspec import Struct

from fluency_desktop.concerns import Concern
from fluency_desktop.library.anchors.anchor_sets import (
    SetVersion,
    StoredAnchor,
    get_version,
    list_anchors,
    load_anchor_set,
)
from fluency_desktop.library.anchors.corpus import corpus_recordings, is_altered
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_SUSPECT
from fluency_desktop.library.takes.records import Take, get_takes
from fluency_desktop.scoring.scale import BUCKETS, ENOUGH_ANCHORS

THIN_BELOW = 3  # anchors, or speakers
SUGGESTIONS_SHOWN = 20
_LATEST_CONSIDERED = 5_000  # of the agreed takes: ample to choose from, and quick to rank
_OUT_OF_PLACE = 1.0  # from its label
_SOUNDS_WRONG = 1.25  # from where its sound puts it, which is less sure
_FLATTEST_SLOPE = 0.7
# A lone label this far from where the same teacher puts such takes may be a slip of the finger.
_SLIP = 1.5


class MisfitKind(Enum):
    RATERS_DIFFER = auto()
    LABELLED_OTHERWISE = auto()
    SOUNDS_OTHERWISE = auto()


class Misfit(Struct, frozen=True):
    """Why an anchor may not belong in its bucket."""

    kind: MisfitKind
    score: float  # where its labels, or its sound, put it


class Shortage(Enum):
    EMPTY = auto()
    FEW_ANCHORS = auto()
    FEW_SPEAKERS = auto()


class Tile(Struct, frozen=True):
    """An anchor, or a take that could be one."""

    key: str | None  # None for a suggestion
    bucket: int
    take_id: int | None
    student_id: int | None
    student_name: str | None
    text: str
    audio: Path | None
    is_bundled: bool = False
    raters: int = 0  # who agree on a suggestion
    misfit: Misfit | None = None


class Bucket(Struct, frozen=True):
    anchors: list[Tile]
    suggestions: list[Tile]

    @property
    def shortage(self) -> Shortage | None:
        speakers = {tile.student_id or tile.key for tile in self.anchors}
        if not self.anchors:
            return Shortage.EMPTY
        if len(self.anchors) < THIN_BELOW:
            return Shortage.FEW_ANCHORS
        return Shortage.FEW_SPEAKERS if len(speakers) < THIN_BELOW else None


class Board(Struct, frozen=True):
    version: SetVersion | None  # None: the bundled set
    buckets: dict[int, Bucket]
    approximate: bool
    needs_corpus: bool  # some of its anchors could be heard if the app knew where the corpus is


def load_board(library: Library, set_id: int | None) -> Board:
    bundled = {anchor.id: anchor for anchor in load_anchor_set(library, None).anchors}
    corpus = corpus_recordings(library)
    if set_id is None:
        tiles = [
            Tile(key, a.bucket, None, None, None, a.text or "", corpus.get(key), is_bundled=True)
            for key, a in sorted(bundled.items(), key=lambda item: is_altered(item[0]))
        ]
    else:
        tiles = _own_tiles(library, set_id, {key: corpus.get(key) for key in bundled})
    offered = [] if set_id is None else suggestions(library, tiles)
    buckets = {
        k: Bucket([t for t in tiles if t.bucket == k], [t for t in offered if t.bucket == k]) for k in BUCKETS
    }
    return Board(
        None if set_id is None else get_version(library, set_id),
        buckets,
        load_anchor_set(library, set_id).approximate,
        any(tile.key in bundled and not (tile.audio or is_altered(tile.key)) for tile in tiles),
    )


def suggestions(library: Library, anchors: list[Tile]) -> list[Tile]:
    """Clean takes on which every rater agrees, best first: new speakers, then the most raters."""
    rows = library.query(
        f"""
        SELECT takes.id, student_id, bucket, raters, scores.value
        FROM (
            SELECT take_id AS take, CAST(round(avg(value)) AS INTEGER) AS bucket, count(*) AS raters
            FROM labels GROUP BY take_id
            HAVING max(value) - bucket < 0.5 AND bucket - min(value) < 0.5 ORDER BY take_id DESC LIMIT ?
        )
        CROSS JOIN takes ON takes.id = take JOIN scores ON scores.take_id = take
        WHERE scores.model = ? AND NOT {IS_SUSPECT} AND coalesce(override, bucket) = bucket
        """,
        [_LATEST_CONSIDERED, scores.current_model()],
    )
    if not rows:
        return []
    lead = median(bucket - score for _, _, bucket, _, score in rows)
    typical = {k: median([row[4] for row in rows if row[2] == k] or [k]) for k in BUCKETS}
    used = {tile.take_id for tile in anchors}
    heard = Counter((tile.bucket, tile.student_id) for tile in anchors)
    ranked = []
    rows.sort(key=lambda r: (-r[3], abs(r[4] - typical[r[2]]), r[0]))
    for row, student, bucket, raters, score in rows:
        gap = min(abs(bucket - lead - score), abs(typical[bucket] - score))
        if row not in used and (raters > 1 or gap < _SLIP):
            ranked.append((heard[bucket, student], row, bucket, raters))
            heard[bucket, student] += 1
    ranked.sort(key=lambda entry: entry[0])
    best = {
        row: (bucket, raters)
        for k in BUCKETS
        for _, row, bucket, raters in [entry for entry in ranked if entry[2] == k][:SUGGESTIONS_SHOWN]
    }
    return [
        Tile(
            None,
            best[take.id][0],
            take.id,
            take.student_id,
            take.student_name,
            take.text or "",
            library.audio.path(take.audio),
            raters=best[take.id][1],
        )
        for take in get_takes(library, best)
    ]


def best_additions(library: Library, set_id: int | None = None) -> dict[int, int]:
    """The suggestions that would bring each bucket of a set, or of a new one, up to enough."""
    anchors = [] if set_id is None else _own_tiles(library, set_id, {})
    filled = Counter(tile.bucket for tile in anchors)
    chosen = {}
    for tile in suggestions(library, anchors):
        if tile.take_id and filled[tile.bucket] < ENOUGH_ANCHORS:
            chosen[tile.take_id] = tile.bucket
            filled[tile.bucket] += 1
    return chosen


def _places_by_sound(anchors: list[StoredAnchor]) -> list[float]:
    """Where each belongs, by a line through all their default scores.

    The line is a median of slopes, and not the set's own scale, which one stray anchor can bend so far
    that its neighbours would take the blame.
    """
    buckets, heard = np.array([(anchor.bucket, anchor.default_score) for anchor in anchors]).T
    sample = slice(None, None, 1 + len(anchors) // 200)
    run, rise = (np.subtract.outer(values[sample], values[sample]) for values in (buckets, heard))
    slope = max(_FLATTEST_SLOPE, float(np.median(rise[run > 0] / run[run > 0]))) if run.any() else 1.0
    return list(((heard - np.median(heard - slope * buckets)) / slope).clip(BUCKETS[0], BUCKETS[-1]).tolist())


def _misfit(bucket: int, take: Take | None, by_sound: float) -> Misfit | None:
    if take and (rating := take.teachers_score):
        if Concern.RATERS_DIFFER in take.concerns:
            return Misfit(MisfitKind.RATERS_DIFFER, rating)
        if abs(rating - bucket) >= _OUT_OF_PLACE:
            return Misfit(MisfitKind.LABELLED_OTHERWISE, rating)
    return Misfit(MisfitKind.SOUNDS_OTHERWISE, by_sound) if abs(by_sound - bucket) > _SOUNDS_WRONG else None


def _own_tiles(library: Library, set_id: int, bundled_audio: dict[str, Path | None]) -> list[Tile]:
    if not (anchors := list_anchors(library, set_id)):
        return []
    names = dict(library.query("SELECT id, name FROM students"))
    takes = {a.id: a for a in get_takes(library, (a.take_id for a in anchors if a.take_id))}
    return [
        Tile(
            anchor.key,
            anchor.bucket,
            anchor.take_id,
            anchor.student_id,
            names.get(anchor.student_id),
            anchor.text or "",
            library.audio.path(anchor.audio) if anchor.audio else bundled_audio.get(anchor.key),
            is_bundled=anchor.key in bundled_audio,
            misfit=_misfit(anchor.bucket, takes.get(anchor.take_id or 0), by_sound),
        )
        for anchor, by_sound in zip(anchors, _places_by_sound(anchors), strict=True)
    ]
