"""One assignment's grades in a Moodle or Canvas file, with the least that an upload needs around them."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Barrier(Enum):
    """Why a row takes no grade."""

    LOCKED = auto()
    EXCUSED = auto()
    NOT_ASSIGNED = auto()


@dataclass(frozen=True, eq=False)
class Place:
    """A student's row."""

    account: str  # the id that a download's file names have
    name: str
    email: str
    number: str
    grade: str
    before: list[str]  # the cells that go back, to the left of the grade
    after: list[str]
    barrier: Barrier | None = None
    is_stale: bool = False  # Moodle skips it unless it is told to update newer records
    feedback: str = ""


@dataclass(frozen=True)
class GradeColumn:
    head: list[list[str]]  # the rows that go back above the students'
    places: list[Place]
    maximum: str = ""  # as the file writes it
    scale: tuple[str, ...] = ()
    feedback_heading: str = ""
    new_heading: str = ""  # where the column is not in the file yet
    groups: frozenset[str] = frozenset()  # where work is handed in by groups, their names
    other_cells: frozenset[str] = frozenset()  # which may be the names of groups, under an unknown heading
    lacks_dates: bool = False
    hides_locks: bool = False  # it says which grades are locked in words that we do not know


def amount(cell: str) -> float | None:
    """Neither system groups digits, so a comma is a decimal mark."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell) else None
