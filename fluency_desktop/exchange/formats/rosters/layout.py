"""Where a class list’s titles and headings are, and which column is which."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fluency_desktop.exchange.formats import canvas
from fluency_desktop.exchange.formats.rosters import cells
from fluency_desktop.exchange.formats.rosters.contents import (
    SAMPLE_ROWS,
    WORDY,
    Holds,
    filled_cells,
    holds_of,
    roles_by_contents,
    values_in,
)
from fluency_desktop.exchange.formats.rosters.records import (
    NAMING,
    Doubt,
    Role,
    Why,
)
from fluency_desktop.exchange.formats.table_words import word_lists, word_set
from fluency_desktop.exchange.formats.tables import (
    Row,
    Table,
    heading_key,
)

_HEADING_ROWS, _MOST_COLUMNS = 30, 100
_GAPS = re.compile(r"\s{3,}"), re.compile(r"(?<=[^\W\d])\s+(?=\d\d?(?:[.)、]\s*|\s+)[^\W\d]{2})")
_ROLES = {
    "name": Role.NAME, "first": Role.FIRST, "last": Role.LAST, "second_last": Role.LAST,
    "number": Role.NUMBER, "email": Role.EMAIL, "class": Role.CLASS,
}  # fmt: skip
COLUMNS = {kind: word_lists("roster")[kind] for kind in _ROLES}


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
    headings, body = table.rows[position], table.rows[position + 1 :]
    roles, maybe_classes = _by_headings(headings, body)
    if table.separator == "," and Role.NAME in roles:
        body = [_with_comma_in(roles.index(Role.NAME), row, len(headings.cells), table) for row in body]
    roles += [Role.IGNORED] * (_width(body) - len(roles))
    doubt = None
    if not {*roles} & {*NAMING}:
        known = word_set("roster", *word_lists("roster"))
        unknown = [n for n in range(len(roles)) if heading_key(headings.get(n)) not in known]
        wordy = [n for n in unknown if holds_of(values_in(body, n)) in WORDY]
        doubt = Doubt.SEVERAL_NAMES if len(wordy) > 1 else None if wordy else Doubt.NO_NAMES
        roles = [Role.NAME if n in wordy[:1] else role for n, role in enumerate(roles)]
    for n in range(len(roles)):
        if (
            roles[n] is Role.IGNORED
            and not headings.get(n)
            and holds_of(values_in(body, n)) is Holds.WHOLE_NAMES
        ):
            roles[n], doubt = Role.NAME, Doubt.SEVERAL_NAMES
    return Layout(table.rows[:position], headings, body, roles, doubt, maybe_classes)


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
        kinds = [_kind_of(cell) for cell in row.cells[:_MOST_COLUMNS] if cell.strip()]
        count, has_names = sum(map(bool, kinds)), any(_ROLES.get(kind) in NAMING for kind in kinds)
        is_label = row.get(0).endswith(":") and count == 1 < len(kinds)
        # A title such as “Students” looks like a heading, but the real ones follow it at once.
        follows = best is not None and position == best + 1 and has_names and row.width >= rows[best].width
        if (has_names or (count > 1 and 2 * count >= len(kinds))) and not is_label and count + follows > most:
            best, most = position, count
    return best


def _keys(heading: str) -> list[str]:
    """Also of each part of “Name (last, first)” or “姓名 / Name”, and of a second list's “Name.1”."""
    parts = re.split(r"[(（/\n]|(?<=[^\x00-\u024f])\s*(?=[A-Za-z])", heading[:200])
    again = re.sub(r"(?i)(?:[._]|(?<=name) ?)\d$", "", heading.strip())
    return [*map(heading_key, (heading, *parts[:2], again))]


def _kind_of(heading: str) -> str:
    kinds = word_lists("roster")
    return next((kind for key in _keys(heading) for kind in kinds if key in word_set("roster", kind)), "")


def _by_headings(headings: Row, body: list[Row]) -> tuple[list[Role], int | None]:
    """The roles, and a column that might be of classes."""
    found: dict[str, list[int]] = {}
    for n, cell in enumerate(headings.cells[:_MOST_COLUMNS]):
        found.setdefault(_kind_of(cell), []).append(n)
    roles = [Role.IGNORED] * min(headings.width, _MOST_COLUMNS)
    for kind, role in _ROLES.items():
        known = COLUMNS[kind]
        ranks = {
            n: min(known.index(key) for key in _keys(headings.cells[n]) if key in known)
            for n in found.get(kind, ())
        }
        for n, rank in ranks.items():
            roles[n] = role if rank == min(ranks.values()) else Role.IGNORED
    # Beside a column of one part of the name, “Name” heads the other part.
    if Role.NAME in roles and len(parts := {*roles} & {Role.FIRST, Role.LAST}) == 1:
        name, part = roles.index(Role.NAME), roles.index(min(parts))
        is_whole = any(row.get(part) in row.get(name).split() for row in body[:SAMPLE_ROWS])
        if heading_key(headings.get(name)) == "name" and not is_whole:
            other = Role.LAST if Role.FIRST in parts else Role.FIRST
            roles = [other if role is Role.NAME else role for role in roles]
    if Role.CLASS in roles:
        # Year 7 class A and year 8 class A are two classes.
        for year in found.get("year", [])[:1]:
            pairs = {(row.get(year), row.get(roles.index(Role.CLASS))) for row in body}
            names = [name for grade, name in pairs if grade and name]
            roles[year] = Role.CLASS if len({*names}) < len(names) else Role.IGNORED
        return roles, None
    for n in found.get("group", []) + found.get("year", []):
        values = values_in(body, n)
        # A Canvas course is one class, whatever its sections.
        if len({*values}) > 1 and all(map(cells.is_class_code, values)) and not canvas.id_column(headings):
            roles[n] = Role.CLASS
            return roles, None
        if 1 < len({*values}) < len(values) and n in found.get("group", []):
            return roles, n
    return roles, None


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
    values = [values_in(rows, n) for n in range(_width(rows))]
    roles, doubt = roles_by_contents(values)
    is_captioned = bool(rows) and all(
        cells.why_no_student(rows[0].get(n) or "?") is Why.SUBHEADING
        for n, role in enumerate(roles)
        if role in NAMING
    )
    if is_captioned and rows[0].width > 1:
        roles, doubt = [Role.NAME if role in NAMING else role for role in roles], None
    return Layout(above, headings, rows, roles, doubt)


def _is_list_in_a_line(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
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
    if 2 * whole >= len(sample):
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
    columns = ((row.get(n), values_in(below, n)) for n in range(min(row.width, _MOST_COLUMNS)))
    return any(
        holds_of([cell]) in WORDY
        and not cells.why_no_student(cell)
        and holds_of(values) not in (*WORDY, Holds.NOTHING)
        for cell, values in columns
        if cell and (len(values) > 1 or not any(map(cells.is_name, values)))
    )


def _width(rows: list[Row]) -> int:
    return min(_MOST_COLUMNS, max((row.width for row in rows), default=0))
