"""Which column of a class list is which, by what it holds."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from fluency_desktop.exchange.formats.rosters import cells
from fluency_desktop.exchange.formats.rosters.records import (
    Doubt,
    Role,
)
from fluency_desktop.exchange.formats.table_words import word_set
from fluency_desktop.exchange.formats.tables import (
    Row,
    heading_key,
)

SAMPLE_ROWS = 200


class Holds(Enum):
    NOTHING = auto()
    WHOLE_NAMES = auto()
    WORDS = auto()
    COUNTER = auto()
    IDS = auto()
    EMAILS = auto()
    CLASSES = auto()
    OTHER = auto()


WORDY = (Holds.WHOLE_NAMES, Holds.WORDS)
_DETAILS = {Holds.IDS: Role.NUMBER, Holds.EMAILS: Role.EMAIL, Holds.CLASSES: Role.CLASS}


def roles_by_contents(values: list[list[str]]) -> tuple[list[Role], Doubt | None]:
    holds = [holds_of(column) for column in values]
    used = [n for n, kind in enumerate(holds) if kind is not Holds.NOTHING]
    if len(used) <= 1:
        return [Role.NAME if n in used or not used else Role.IGNORED for n in range(len(values))], None
    roles, doubts = [Role.IGNORED] * len(values), set()
    for part in _repeats(used, holds):
        for kind, role in _DETAILS.items():
            if alike := [n for n in part if holds[n] is kind]:
                roles[max(alike, key=lambda n: len(values[n][0]))] = role
        wordy = [n for n in part if holds[n] in WORDY]
        if any(holds[n] is Holds.WHOLE_NAMES for n in wordy):
            wordy = [n for n in wordy if not _is_category(values[n])] or wordy
        guess, doubt = _name_roles([values[n] for n in wordy])
        doubts.add(doubt)
        for n, role in zip(wordy, guess, strict=False):
            roles[n] = role
    return roles, next(filter(None, doubts), None)


def holds_of(values: list[str]) -> Holds:
    def most(fitting: Sequence[object]) -> bool:
        return 2 * sum(map(bool, fitting)) > len(values)

    distinct, answers = {*values}, word_set("roster_rows", "sexes", "answers", "unknown")
    if not values:
        return Holds.NOTHING
    is_initials = all(len(cell) == 1 for cell in values) and not all(map(cells.is_sex, values))
    if not is_initials and most([heading_key(cell) in answers or cells.is_date(cell) for cell in values]):
        return Holds.OTHER
    if most([*map(cells.is_name, values)]):
        whole = most([cells.is_whole_name(cells.unpacked(cell).name) for cell in values])
        return Holds.WHOLE_NAMES if whole else Holds.WORDS
    if most(["@" in cell for cell in values]):
        return Holds.EMAILS
    if all(re.fullmatch(r"[1-9]\d?[.)]?|[^\W\d]+\.?", cell) for cell in values) or _counts(values):
        return Holds.COUNTER
    if all(map(cells.class_named_in, distinct)) and (len(distinct) < len(values) or len(values) < 4):
        return Holds.CLASSES
    is_phone_or_mark = most([re.fullmatch(r"[+(].*|\d{1,3}[.,][1-9]\d?|.*%", cell) for cell in values])
    are_ids = 2 * len(distinct) > len(values) and not is_phone_or_mark
    return Holds.IDS if are_ids or any(map(cells.is_spoilt_id, values)) else Holds.OTHER


def values_in(rows: list[Row], column: int) -> list[str]:
    def is_about_a_student(row: Row, cell: str) -> bool:
        why = cells.why_no_student(cell)
        # Beside a name, a class or a date is the student's own.
        return not why or (
            filled_cells(row) > 1 and any(cells.is_name(c) and not cells.why_no_student(c) for c in row.cells)
        )

    return [cell for row in rows[:SAMPLE_ROWS] if (cell := row.get(column)) and is_about_a_student(row, cell)]


def filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _repeats(used: list[int], holds: list[Holds]) -> list[list[int]]:
    """The columns of each list, where a gap or a repeated pattern shows that they stand side by side."""
    alike = {Holds.WHOLE_NAMES: Holds.WORDS, Holds.IDS: Holds.COUNTER}
    shape = [alike.get(holds[n], holds[n]) for n in used]
    for size in range(1, len(used) // 2 + 1):
        parts = [used[start : start + size] for start in range(0, len(used), size)]
        has_gaps = all(right[0] - left[-1] > 1 for left, right in pairwise(parts))
        is_marked = len({*shape}) > 1 or (has_gaps and (size > 1 or holds[used[0]] is Holds.WHOLE_NAMES))
        if shape == shape[:size] * len(parts) and Holds.WORDS in shape and is_marked:
            return parts
    return [used]


def _name_roles(columns: list[list[str]]) -> tuple[list[Role], Doubt | None]:
    if len(columns) < 2:
        return [Role.NAME], None if columns else Doubt.NO_NAMES
    whole = [holds_of(column) is Holds.WHOLE_NAMES for column in columns]
    first, second = columns[:2]
    doubt = Doubt.SEVERAL_NAMES if len(columns) > 2 else None
    if all(cells.is_numbered(cell) for column in columns for cell in column):
        return [Role.NAME] * len(columns), None
    if all(len(cell) == 1 and cells.is_east_asian(cell) for cell in first):
        return [Role.LAST, Role.FIRST], doubt
    if all(whole):
        return [Role.NAME] * len(columns), Doubt.SEVERAL_NAMES
    if whole[0] and all(map(cells.is_whole_name, first)):
        return [Role.NAME], Doubt.SEVERAL_NAMES
    if any(whole) or 2 * len(second) < len(first):
        doubt = Doubt.SEVERAL_NAMES
    is_last_first = all(map(str.isupper, first)) and not any(map(str.isupper, second))
    return [Role.LAST, Role.FIRST] if is_last_first else [Role.FIRST, Role.LAST], doubt


def _counts(values: list[str]) -> bool:
    return [cell.rstrip(".") for cell in values] == [str(n) for n in range(1, len(values) + 1)]


def _is_category(values: list[str]) -> bool:
    """Such as a mark, a house or a teacher, which many students share."""
    is_marks = all(re.fullmatch("[A-Z][+*-]?", cell) for cell in values)
    return is_marks or (len(values) >= 4 and 2 * len({*values}) <= len(values))
