"""Where a class list’s titles and headings are, and which column is which."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fluency_desktop.exchange.formats.rosters import cells, stacks
from fluency_desktop.exchange.formats.rosters.contents import (
    SAMPLE_ROWS,
    WORDY,
    Holds,
    filled_cells,
    holds_of,
    roles_by_contents,
    values_in,
)
from fluency_desktop.exchange.formats.rosters.headings import (
    MOST_COLUMNS,
    ROLES,
    class_columns,
    further_names,
    kind_of,
)
from fluency_desktop.exchange.formats.rosters.records import (
    NAMING,
    Doubt,
    Role,
    Why,
)
from fluency_desktop.exchange.formats.tables import (
    Row,
    Table,
)

_HEADING_ROWS = 30
_GAPS = re.compile(r"\s{3,}"), re.compile(r"(?<=[^\W\d])\s+(?=\d\d?(?:[.)、]\s*|\s+)[^\W\d]{2})")


class Layout(NamedTuple):
    above: list[Row]  # titles
    headings: Row | None
    body: list[Row]
    roles: list[Role]
    doubt: Doubt | None = None
    maybe_classes: int | None = None  # a column that splits the list, though perhaps not into classes


class Block(NamedTuple):
    """One of several lists side by side, or the only one."""

    span: range
    columns: dict[Role, list[int]]


def lay_out(table: Table) -> Layout:
    table = _split_at_spaces(table)
    position = _heading_row(table.rows)
    if position is None:
        return _without_headings(table)
    above, first, below = table.rows[:position], table.rows[position], table.rows[position + 1 :]
    headings, body, roles = stacks.under_headings(first, below, partial(_with_commas, table))
    listed = [row for row in body if not stacks.is_same(row, headings)]
    classes, maybe_classes = class_columns(headings, listed, roles)
    more, is_guess = further_names(headings, listed, roles)
    roles = [Role.CLASS if n in classes else more.get(n, role) for n, role in enumerate(roles)]
    if len(blocks_of(roles)) > 1 and _differ_in_kind(above, headings, roles):
        is_guess = True
    return Layout(above, headings, body, roles, Doubt.SEVERAL_NAMES if is_guess else None, maybe_classes)


def blocks_of(roles: Sequence[Role]) -> list[Block]:
    """A role that comes again starts another list, if names follow. Neighbouring parts of a name join."""
    groups: list[dict[Role, list[int]]] = [{}]
    last_name = max((n for n, role in enumerate(roles) if role in NAMING), default=0)
    for n, role in enumerate(roles):
        if role is Role.IGNORED:
            continue
        joins = role in (Role.FIRST, Role.LAST) and roles[n - 1] is role
        if role in groups[-1] and not joins and n <= last_name and groups[-1].keys() & {*NAMING}:
            groups.append({})
        groups[-1].setdefault(role, []).append(n)
    used = [sorted(n for columns in group.values() for n in columns) or [0] for group in groups]
    starts = [0, *(max(left[-1] + 1, right[0] - used[0][0]) for left, right in pairwise(used)), len(roles)]
    return [Block(range(*ends), group) for ends, group in zip(pairwise(starts), groups, strict=True)]


def _differ_in_kind(above: list[Row], headings: Row, roles: list[Role]) -> bool:
    """Whether like headings may be over other things: “Name (English)”, or “Name” under “Parent”."""
    remarks = [headings.get(n).partition("(")[2] for n, role in enumerate(roles) if role is Role.NAME]
    captions = [cell for row in above[-1:] for cell in row.cells if not cells.is_title(cell)]
    return any(
        len({text for text in texts if cells.is_name(text) and not cells.why_no_student(text)}) > 1
        for texts in (remarks, captions)
    )


def _split_at_spaces(table: Table) -> Table:
    """Text from a PDF has only spaces, or the next number, between its columns."""
    sample = table.rows[:SAMPLE_ROWS]
    if any(row.width > 1 for row in sample):
        return table
    for gap in _GAPS:
        if 2 * sum(bool(gap.search(row.get(0))) for row in sample) > len(sample):
            split = (row if row.width > 1 else Row(row.line, (*gap.split(row.get(0)),)) for row in table.rows)
            return table._replace(rows=[*split], separator="")
    return table


def _heading_row(rows: list[Row]) -> int | None:
    best, most = None, 0
    for position, row in enumerate(rows[:_HEADING_ROWS]):
        kinds = [kind_of(cell) for cell in row.cells[:MOST_COLUMNS] if cell.strip()]
        count, has_names = sum(map(bool, kinds)), any(ROLES.get(kind) in NAMING for kind in kinds)
        is_label = row.get(0).endswith(":") and count == 1 < len(kinds)
        # A title such as “Students” looks like a heading, but the real ones follow it at once.
        follows = best is not None and position == best + 1 and has_names and row.width >= rows[best].width
        # A student's role may be “Student”.
        follows = follows and (filled_cells(rows[position - 1]) == 1 or not _names_someone(row))
        is_known = has_names or (len({*kinds} - {""}) > 1 and 2 * count >= len(kinds))
        if is_known and not is_label and count + follows > most:
            best, most = position, count
    if best is None:
        return None
    # The fullest headings may be those of a second list.
    earlier = (n for n in range(best) if stacks.heads_a_list(rows[n], rows[best]))
    return next((n for n in earlier if n + 1 < best and _names_someone(rows[n + 1])), best)


def _names_someone(row: Row) -> bool:
    names = (cell for cell in row.cells[:MOST_COLUMNS] if cells.is_name(cell))
    return any(not (cells.why_no_student(cell) or cells.is_title(cell) or kind_of(cell)) for cell in names)


def _with_commas(table: Table, headings: Row, body: list[Row], roles: list[Role]) -> list[Row]:
    if table.separator != "," or Role.NAME not in roles:
        return body
    return [_with_comma_in(roles.index(Role.NAME), row, len(headings.cells), table) for row in body]


def _with_comma_in(column: int, row: Row, width: int, table: Table) -> Row:
    """Mends “Lee, Ann” typed without quotes."""
    after = row.get(column + 1)
    if row.width <= width or (cells.is_sex(after) and cells.is_whole_name(row.get(column))):
        return row
    if row.width > width + 1 or not cells.is_name(after):
        raise table.too_many_values(row, width)
    return _merged(row, column)


def _merged(row: Row, column: int) -> Row:
    return Row(
        row.line, (*row.cells[:column], ",".join(row.cells[column : column + 2]), *row.cells[column + 2 :])
    )


def _without_headings(table: Table) -> Layout:
    above: list[Row] = []
    rows, headings = table.rows, None
    if len(rows) == 1 and _is_list_in_a_line(rows[0]):
        rows = [Row(rows[0].line, (cell,)) for cell in rows[0].cells if cell.strip()]
    elif table.separator == ",":
        rows = _with_last_first(rows)
    while len(rows) > 1 and len(above) < _HEADING_ROWS and _is_title(rows[0], rows[1:SAMPLE_ROWS]):
        above, rows = [*above, rows[0]], rows[1:]
    if len(rows) > 1 and _is_unknown_headings(rows[0], rows[1:]):
        headings, rows = rows[0], rows[1:]
    first = next((part for part in stacks.parts_of(rows) if len(part) > 1), rows)
    rows = stacks.by_contents(rows, _roles_in(first)[0])
    roles, doubt = _roles_in(rows)
    is_captioned = bool(rows) and all(
        cells.why_no_student(rows[0].get(n) or "?") is Why.SUBHEADING
        for n, role in enumerate(roles)
        if role in NAMING
    )
    if is_captioned and rows[0].width > 1:
        roles, doubt = [Role.NAME if role in NAMING else role for role in roles], None
    return Layout(above, headings, rows, roles, doubt)


def _is_list_in_a_line(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells[:SAMPLE_ROWS] if cell.strip()]
    written = [cells.unpacked(cell) for cell in filled]
    if not all(cells.is_name(cell) and not cells.is_sex(cell) for cell in filled):
        return False
    whole = sum(cells.is_whole_name(each.name) for each in written)
    return whole > 2 or len(filled) > 3 or sum(bool(each.email) for each in written) > 1


def _with_last_first(rows: list[Row]) -> list[Row]:
    """Joins “Lee, Ann” again, unless the commas seem to stand between whole names."""

    def comma_in(row: Row) -> int | None:
        names = [
            n for n, cell in enumerate(row.cells) if cells.is_name(cell) and not (n and cells.is_sex(cell))
        ]
        is_pair = len(names) == 2 and names[1] == names[0] + 1 and row.cells[names[1]].startswith(" ")
        return names[0] if is_pair else None

    sample = [(row, n) for row in rows[:SAMPLE_ROWS] if (n := comma_in(row)) is not None]
    whole = sum(cells.is_whole_name(row.get(n)) and cells.is_whole_name(row.get(n + 1)) for row, n in sample)
    if whole == len(sample):
        return rows
    return [row if (n := comma_in(row)) is None else _merged(row, n) for row in rows]


def _is_title(row: Row, below: list[Row]) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    if len(filled) > 1:
        return filled[0].endswith(":") or (cells.is_title(filled[0]) and not cells.class_named_in(filled[1]))
    if cells.why_no_student(filled[0]) is Why.SUBHEADING:
        return False
    is_narrower = all(filled_cells(other) > 1 for other in below) and not cells.is_name(filled[0])
    return cells.is_title(filled[0]) or is_narrower


def _is_unknown_headings(row: Row, below: list[Row]) -> bool:
    """In a language that is not listed: words, over a column that holds none."""
    filled = [cell for cell in row.cells if cell.strip()]
    if len(filled) < 2 or any(c.isdigit() or c == "@" for cell in filled for c in cell):
        return False
    columns = ((row.get(n), values_in(below, n)) for n in range(min(row.width, MOST_COLUMNS)))
    return any(
        holds_of([cell]) in WORDY
        and not cells.why_no_student(cell)
        and holds_of(values) not in (*WORDY, Holds.NOTHING)
        for cell, values in columns
        if cell and (len(values) > 1 or not any(map(cells.is_name, values)))
    )


def _roles_in(rows: list[Row]) -> tuple[list[Role], Doubt | None]:
    return roles_by_contents([values_in(rows, n) for n in range(stacks.width_of(rows))])
