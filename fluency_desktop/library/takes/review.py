"""Which takes a list shows, and in what order. SQLite does both, so a list of any size is quick."""

import json
import unicodedata
from enum import Enum
from typing import Any

import numpy as np
from msgspec import Struct

from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import NEEDS_A_LOOK
from fluency_desktop.library.takes.lateness import IS_LATE

# A student's practice is listed in each of their classes. CASE spares it the view's search for a class.
_IN_CLASS_OR_PRACTICE = """CASE WHEN assignment_id IS NULL
    THEN student_id IN (SELECT student_id FROM enrolments WHERE class_id = :class_id)
    ELSE class_id = :class_id END"""


class Show(Enum):
    """Each is its condition."""

    ALL = "1"
    TO_CHECK = NEEDS_A_LOOK
    UNSCORED = "result IS NULL"
    MINE = "coalesce(override, label) IS NOT NULL"
    COMMENTED = "comment != ''"
    LATE = IS_LATE


class Selection(Struct, frozen=True):
    """None leaves a choice open."""

    class_id: int | None = None
    assignment_id: int | None = None
    student_id: int | None = None
    practice: bool | None = False  # False: hand-ins only
    show: Show = Show.ALL
    search: str = ""


class SortBy(Enum):
    STUDENT = "student_name"
    TEXT = "text COLLATE NOCASE"
    RECORDED = "recorded"
    SCORE = "result"


class Order(Struct, frozen=True):
    by: SortBy = SortBy.STUDENT
    descending: bool = False
    doubtful_first: bool = False


def selected(library: Library, selection: Selection) -> tuple[str, dict[str, Any]]:
    """A condition on `take_details`, and its parameters."""
    conditions = [selection.show.value]
    values: dict[str, Any] = {}
    matches = {
        "class_id": "class_id = :class_id" if selection.practice is False else _IN_CLASS_OR_PRACTICE,
        "assignment_id": "assignment_id = :assignment_id",
        "student_id": "student_id = :student_id",
    }
    for column, match in matches.items():
        if (value := getattr(selection, column)) is not None:
            conditions.append(match)
            values[column] = value
    if selection.practice is not None:
        conditions.append(f"assignment_id IS {'' if selection.practice else 'NOT '}NULL")
    if typed := selection.search.strip():
        words = _searchable(typed).split()
        students = library.query("SELECT id, name || ' ' || number FROM students")
        named = [row for row, name in students if all(word in _searchable(name) for word in words)]
        conditions.append(
            "(student_id IN (SELECT value FROM json_each(:named)) OR text LIKE :like ESCAPE '!' "
            "OR comment LIKE :like ESCAPE '!' OR file_name LIKE :like ESCAPE '!')"
        )
        escaped = typed.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        values |= {"named": json.dumps(named), "like": f"%{escaped}%"}
    return " AND ".join(conditions), values


def ordered_ids(library: Library, selection: Selection, order: Order) -> list[int]:
    """What has no value to sort by comes last, in either direction."""
    condition, values = selected(library, selection)
    urgency = f"NOT {NEEDS_A_LOOK}" if order.doubtful_first else "NULL"
    if order.by is SortBy.STUDENT:
        columns = "id", "coalesce(student_id, 0)", f"coalesce({urgency}, 0)"
        ids, students, later = library.columns(columns, f"take_details WHERE {condition}", values)
        places = np.lexsort((ids, _ranks(library, students, order.descending), later))
        return list(np.array(ids)[places].tolist())
    keys = f"{urgency}, {order.by.value} {'DESC' if order.descending else ''} NULLS LAST, id"
    rows = f"(SELECT id FROM take_details WHERE {condition} ORDER BY {keys} LIMIT -1)"
    return library.columns(["id"], rows, values)[0]


def held_still(library: Library, shown: list[int], ids: list[int]) -> list[int]:
    """A list after an edit: its takes keep their places, though they now sort elsewhere or no longer match.

    Deleted ones go, and new ones stand after the take that they follow in `ids`.
    """
    if shown == ids:
        return ids
    known = set(shown)
    sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM takes)"
    deleted = set(library.column(sql, [json.dumps(list(known.difference(ids)))]))
    following: dict[int | None, list[int]] = {}
    last = None
    for take in ids:
        if take in known:
            last = take
        else:
            following.setdefault(last, []).append(take)
    kept = (take for old in shown if old not in deleted for take in (old, *following.get(old, ())))
    return [*following.get(None, ()), *kept]


def _ranks(library: Library, student_ids: list[int], descending: bool) -> list[int]:
    """SQLite would sort Émile after Zoe."""
    students = library.query("SELECT id, name FROM students")
    students.sort(key=lambda student: name_order(student[1]), reverse=descending)
    ranks = {row: rank for rank, (row, _) in enumerate(students)}
    return [ranks.get(row, len(students)) for row in student_ids]


def count_to_check(library: Library, selection: Selection) -> int:
    condition, values = selected(library, selection)
    sql = f"SELECT count(*) FROM take_details WHERE {condition} AND {NEEDS_A_LOOK}"
    return int(library.value(sql, values))


def _searchable(name: str) -> str:
    return "".join(letter for letter in name_order(name) if not unicodedata.combining(letter))
