"""Keeps every score in step with its analysis and its class's anchors, inside the write that changed them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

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
_SCALE = {"bucket", "vector", "model", "default_score"}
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
        elif change.table == "takes" and moved:
            takes.add(change.row)
        elif change.table in ("classes", "assignments") and moved:
            everywhere = True
        elif change.table == "enrolments":
            student = change.before.get("student_id")
            theirs = "student_id IN (?, (SELECT student_id FROM enrolments WHERE id = ?))"
            takes.update(*connection.execute(f"SELECT id FROM takes WHERE {theirs}", [student, change.row]))
        elif change.table == "anchors" and change.kind == "delete":
            sets.add(change.before["set_id"])
        elif change.table == "anchors" and (change.kind == "insert" or not _SCALE.isdisjoint(change.before)):
            sets.update(*connection.execute("SELECT set_id FROM anchors WHERE id = ?", [change.row]))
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


def read_anchors(connection: sqlite3.Connection, set_id: int) -> tuple[AnchorRow, ...]:
    sql = "SELECT key, bucket, vector, default_score, text, model FROM anchors WHERE set_id = ? ORDER BY id"
    return tuple(AnchorRow(*row) for row in connection.execute(sql, [set_id]))


def usable_anchors(rows: Sequence[AnchorRow], name: str = "") -> "AnchorSet":
    """For today's model. Anchors that an earlier one measured are placed by their default scores."""
    from fluency_desktop.scoring.anchors import Anchor, AnchorSet, bundled_anchors

    bundled = bundled_anchors()
    remeasured = {anchor.id: anchor.vector for anchor in bundled.anchors}
    anchors, old = {}, []
    for row in rows:
        vector = unpack_vector(row.vector) if row.model == bundled.model else remeasured.get(row.key)
        anchors[row.key] = Anchor(row.key, row.bucket, vector or (), row.default_score, row.text)
        old += [] if vector else [anchors[row.key]]
    if old:
        from fluency_desktop.scoring.anchor_file import for_present_model

        anchors |= {
            anchor.id: anchor for anchor in for_present_model(AnchorSet(name, "", tuple(old))).anchors
        }
    return AnchorSet(name, bundled.model, tuple(anchors.values()), approximate=bool(old))


@lru_cache(maxsize=16)
def scorer_of(rows: tuple[AnchorRow, ...]) -> "Scorer":
    """Without anchors, the bundled set decides."""
    from fluency_desktop.scoring.scorer import Scorer

    return Scorer(usable_anchors(rows) if rows else None)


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
        scorer = scorer_of(() if set_id is None else read_anchors(connection, set_id))
        values = scorer.values(unpack_vectors(list(vectors.values()))).tolist()
        connection.executemany(
            "REPLACE INTO scores VALUES (?, ?, ?, ?)",
            [(row, value, model, set_id) for row, value in zip(vectors, values, strict=True)],
        )
    return bool(by_set)
