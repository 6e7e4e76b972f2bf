"""A class list as it was understood."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

MAX_STUDENTS = 2_000
MAX_NAME_CHARACTERS = 120


class Role(StrEnum):
    NAME = "name"
    FIRST = "first"
    LAST = "last"
    NUMBER = "id"
    EMAIL = "email"
    CLASS = "class"
    IGNORED = "ignore"


NAMING = (Role.NAME, Role.FIRST, Role.LAST)


class Doubt(Enum):
    """The roles are only a guess."""

    NO_NAMES = auto()
    SEVERAL_NAMES = auto()


class Why(Enum):
    """A row, or its part in one of several lists side by side, is no student."""

    TITLE = auto()
    HEADINGS = auto()
    SUBHEADING = auto()
    TOTAL = auto()
    REMARK = auto()
    TEST_STUDENT = auto()
    NO_NAME = auto()
    TWICE = auto()
    BY_CHOICE = auto()


class ListedStudent(NamedTuple):
    name: str
    number: str = ""
    email: str = ""
    canvas_id: str = ""
    class_name: str = ""  # only where the list has several


class Spot(NamedTuple):
    sheet: str
    line: int
    column: int
    text: str


@dataclass(frozen=True)
class Entry:
    """A row, or its part in one of several lists side by side."""

    spot: Spot
    student: ListedStudent  # what it would be, even if it is left out
    left_out: Why | None = None
    is_odd: bool = False  # taken as a student, though it is unlike the other names

    def changed(self, **details: str) -> Entry:
        return replace(self, student=self.student._replace(**details))


class ListColumn(NamedTuple):
    heading: str
    samples: list[str]
    role: Role


@dataclass(frozen=True)
class Roster:
    name: str  # of its file
    entries: list[Entry]
    columns: list[ListColumn]
    doubt: Doubt | None  # the teacher must say which column is which
    maybe_classes: int | None  # a column
    class_name: str  # where the list names just one
    spoilt_ids: list[str]
    shared_ids: list[str]
    unread_sheets: list[str]

    @property
    def students(self) -> list[ListedStudent]:
        return [entry.student for entry in self.entries if not entry.left_out]

    @property
    def classes(self) -> list[str]:
        """None, or several."""
        return [*dict.fromkeys(student.class_name for student in self.students if student.class_name)]
