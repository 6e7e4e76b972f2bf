"""Keeps every score in step with its analysis and its class's anchors, inside the write that changed them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from fluency_desktop.analysis.records import Vector
from fluency_desktop.analysis.stored import analysis_version
from fluency_desktop.library.storage.journal import RowChange

if TYPE_CHECKING:
    from fluency_desktop.scoring.anchors import AnchorSet
    from fluency_desktop.scoring.scorer import Scorer

_FLOAT = np.dtype("<f4")
# The columns that decide which anchors a take is scored with.
_PLACEMENT = {"anchor_set_id", "class_id", "student_id", "assignment_id"}
_SCALE = {"bucket", "rating", "settled", "vector", "model", "default_score"}
_EVIDENCE = ("anchors", "set_labels")
# The class that a student joined last, whose anchors score their practice.
LATEST_CLASS = "(SELECT class_id FROM enrolments WHERE student_id = {student} ORDER BY id DESC LIMIT 1)"
ANCHOR_SET_OF_TAKE = "coalesce(assignments.anchor_set_id, classes.anchor_set_id)"
TAKES_IN_CLASSES = f"""
    takes
    LEFT JOIN assignments ON assignments.id = takes.assignment_id
    LEFT JOIN classes
        ON classes.id = coalesce(assignments.class_id, {LATEST_CLASS.format(student="takes.student_id")})
"""


class AnchorRow(NamedTuple):
    key: str
    bucket: int
    vector: bytes
    default_score: float
    text: str | None
    model: str
    rating: float | None = None
    settled: bool = False


class LabelRow(NamedTuple):
    rating: float
    vector: bytes
    default_score: float
    model: str


class SetRows(NamedTuple):
    """All that decides a set's scores. With nothing in it, it is the bundled set."""

    anchors: tuple[AnchorRow, ...] = ()
    labels: tuple[LabelRow, ...] = ()
    scale: bytes | None = None


def pack_vector(vector: Vector) -> bytes:
    return np.asarray(vector, _FLOAT).tobytes()


def unpack_vector(stored: bytes) -> Vector:
    return tuple(np.frombuffer(stored, _FLOAT).tolist())


def unpack_vectors(stored: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(stored), _FLOAT).reshape(len(stored), -1)


def follow(connection: sqlite3.Connection, changes: Sequence[RowChange]) -> bool:
    """Scores whatever these changes have put out of date, and says whether there was any."""
    takes: set[int] = set()
    sets: set[int] = set()
    everywhere = False
    for change in changes:
        moved = change.kind == "update" and not _PLACEMENT.isdisjoint(change.before)
        if change.table == "analyses":
            connection.execute("DELETE FROM scores WHERE take_id = ?", [change.row])
            takes.add(change.row)
            if change.kind == "update" and "version" in change.before:
                sets.update(_update_labels(connection, change.row))
        elif change.table == "takes" and moved:
            takes.add(change.row)
        elif change.table in ("classes", "assignments") and moved:
            everywhere = True
        elif change.table == "enrolments":
            student = change.before.get("student_id")
            theirs = "student_id IN (?, (SELECT student_id FROM enrolments WHERE id = ?))"
            takes.update(*connection.execute(f"SELECT id FROM takes WHERE {theirs}", [student, change.row]))
        elif change.table in _EVIDENCE and change.kind == "delete":
            sets.add(change.before["set_id"])
        elif change.table in _EVIDENCE and (change.kind == "insert" or not _SCALE.isdisjoint(change.before)):
            sets.update(*connection.execute(f"SELECT set_id FROM {change.table} WHERE id = ?", [change.row]))
    sets = {
        set_id
        for set_id in sets
        if connection.execute("SELECT 1 FROM scores WHERE anchor_set_id = ? LIMIT 1", [set_id]).fetchone()
    }
    if not (everywhere or sets or takes):
        return False
    return _rescore(connection, None if everywhere or sets else takes, sets)


def score_all(connection: sqlite3.Connection) -> None:
    """Trusts no stored score that can be computed again."""
    current = "SELECT take_id FROM analyses WHERE model = ? OR vector IS NULL"
    connection.execute(f"DELETE FROM scores WHERE take_id IN ({current})", [current_model()])
    _rescore(connection, None, ())


def current_model() -> str:
    # Imported late, here and below: ONNX Runtime would slow the window's start.
    from fluency_desktop.analysis.acoustic.networks import model_version

    return model_version()


def current_version() -> str:
    return analysis_version(current_model())


def read_set(connection: sqlite3.Connection, set_id: int | None) -> SetRows:
    if set_id is None:
        return SetRows()

    def rows(columns: Sequence[str], table: str) -> sqlite3.Cursor:
        sql = f"SELECT {', '.join(columns)} FROM {table} WHERE set_id = ? ORDER BY id"
        return connection.execute(sql, [set_id])

    return SetRows(
        tuple(AnchorRow(*row) for row in rows(AnchorRow._fields, "anchors")),
        tuple(LabelRow(*row) for row in rows(LabelRow._fields, "set_labels")),
        *connection.execute("SELECT scale FROM anchor_sets WHERE id = ?", [set_id]).fetchone() or (),
    )


def likeness(score: float) -> Vector:
    """Stands in for a take that today's model has not measured."""
    from fluency_desktop.scoring.anchor_file import vector_scoring

    return vector_scoring(score)


def usable_set(rows: SetRows, name: str = "") -> AnchorSet:
    """For today's model. What an earlier one measured is placed by its default score."""
    from fluency_desktop.scoring.anchors import Anchor, AnchorSet, Label, OwnScale, bundled_anchors

    bundled = bundled_anchors()
    remeasured = {anchor.id: anchor.vector for anchor in bundled.anchors}

    def vector(row: AnchorRow | LabelRow, key: str = "") -> Vector:
        if row.model == bundled.model:
            return unpack_vector(row.vector)
        return remeasured.get(key) or likeness(row.default_score)

    return AnchorSet(
        name,
        bundled.model,
        tuple(
            Anchor(
                a.key, a.bucket, vector(a, a.key), a.default_score, a.text, None, a.rating, bool(a.settled)
            )
            for a in rows.anchors
        ),
        approximate=any(a.model != bundled.model and a.key not in remeasured for a in rows.anchors),
        labels=tuple(Label(vector(label), label.rating) for label in rows.labels),
        scale=msgspec.json.decode(rows.scale, type=OwnScale) if rows.scale else None,
    )


@lru_cache(maxsize=16)
def scorer_of(
    anchors: tuple[AnchorRow, ...], labels: tuple[LabelRow, ...] = (), scale: bytes | None = None
) -> Scorer:
    """Of the parts of `SetRows`."""
    from fluency_desktop.scoring.scorer import Scorer

    return Scorer(usable_set(SetRows(anchors, labels, scale)) if anchors or labels or scale else None)


def _update_labels(connection: sqlite3.Connection, take_id: int) -> list[int]:
    """A set's label is measured again with its take, once for each version of the app. Returns the sets."""
    measured = connection.execute(
        """
        SELECT analyses.vector, analyses.model FROM set_labels JOIN analyses USING (take_id)
        WHERE take_id = ? AND analyses.version = ? AND analyses.vector NOT NULL
        """,
        [take_id, current_version()],
    ).fetchone()
    if not measured:
        return []
    default = float(scorer_of(()).values(unpack_vectors(measured[:1]))[0])
    changed = connection.execute(
        "UPDATE set_labels SET vector = ?, model = ?, default_score = ?, version = ? "
        "WHERE take_id = ? AND version != ? RETURNING set_id",
        [*measured, default, current_version(), take_id, current_version()],
    )
    return [set_id for (set_id,) in changed]


def _rescore(
    connection: sqlite3.Connection, takes: Collection[int] | None, changed_sets: Collection[int]
) -> bool:
    """A take that an earlier model measured keeps its score until it is measured again."""
    among = "" if takes is None else "AND takes.id IN (SELECT value FROM json_each(:takes))"
    model = current_model()
    stale = connection.execute(
        f"""
        SELECT {ANCHOR_SET_OF_TAKE}, takes.id, analyses.vector FROM {TAKES_IN_CLASSES}
        LEFT JOIN scores ON scores.take_id = takes.id
        CROSS JOIN analyses ON analyses.take_id = takes.id
        WHERE analyses.model = :model AND analyses.vector IS NOT NULL {among} AND (
            scores.take_id IS NULL
            OR scores.anchor_set_id IS NOT {ANCHOR_SET_OF_TAKE}
            OR scores.anchor_set_id IN (SELECT value FROM json_each(:sets))
        )
        """,
        {"model": model, "takes": json.dumps([*(takes or ())]), "sets": json.dumps([*changed_sets])},
    )
    by_set: defaultdict[int | None, dict[int, bytes]] = defaultdict(dict)
    for set_id, take_id, vector in stale:
        by_set[set_id][take_id] = vector
    for set_id, vectors in by_set.items():
        scorer = scorer_of(*read_set(connection, set_id))
        values = scorer.values(unpack_vectors(list(vectors.values()))).tolist()
        connection.executemany(
            "REPLACE INTO scores VALUES (?, ?, ?, ?)",
            [(row, value, model, set_id) for row, value in zip(vectors, values, strict=True)],
        )
    return bool(by_set)
