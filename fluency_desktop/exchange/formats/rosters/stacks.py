"""Lists that stand one below another, each with its own order of columns, put into the order of the first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, zip_longest

from fluency_desktop.exchange.formats.rosters import cells
from fluency_desktop.exchange.formats.rosters.contents import filled_cells, roles_by_contents, values_in
from fluency_desktop.exchange.formats.rosters.headings import MOST_COLUMNS, ROLES, kind_of, roles_by_headings
from fluency_desktop.exchange.formats.rosters.records import NAMING, Role
from fluency_desktop.exchange.formats.tables import Row, heading_key

# A column in any of the lists: its role, the heading of one without a role, and how many such came before it.
_Key = tuple[Role, str, int]
Mend = Callable[[Row, list[Row], list[Role]], list[Row]]


def width_of(rows: Sequence[Row]) -> int:
    return min(MOST_COLUMNS, max((row.width for row in rows), default=0))


def is_same(row: Row, headings: Row) -> bool:
    pairs = zip_longest(row.cells, headings.cells, fillvalue="")
    return all(heading_key(cell) == heading_key(heading) for cell, heading in pairs)


def heads_a_list(row: Row, known: Row) -> bool:
    """Whether it is headings too, in a table that has the `known` ones. A student's role may be “Student”."""
    filled = [cell.strip() for cell in row.cells[:MOST_COLUMNS] if cell.strip()]
    if not any(ROLES.get(kind_of(cell)) in NAMING for cell in filled) or filled[0].endswith(":"):
        return False
    keys = {heading_key(cell) for cell in known.cells[:MOST_COLUMNS]}
    headings = sum(heading_key(cell) in keys or (len(filled) > 1 and bool(kind_of(cell))) for cell in filled)
    return 2 * headings > len(filled)


def under_headings(headings: Row, body: list[Row], mend: Mend) -> tuple[Row, list[Row], list[Role]]:
    """The headings, rows and roles of all the lists together. A column that the first lacks is added."""
    rows = [headings, *body]
    starts = [0, *(n for n, row in enumerate(body, 1) if heads_a_list(row, headings)), len(rows)]
    titles: dict[_Key, str] = {}
    lists = []
    for start, stop in pairwise(starts):
        own, below = rows[start], rows[start + 1 : stop]
        roles = roles_by_headings(own, below)
        below = mend(own, below, roles)
        roles += [Role.IGNORED] * (width_of(below) - len(roles))
        keys = _keys(roles, own)
        titles |= {key: own.get(n) for n, key in enumerate(keys) if key not in titles}
        lists.append((own, by_contents(below, roles), keys))
    order = [*titles][:MOST_COLUMNS]
    joined = Row(headings.line, tuple(titles[key] for key in order))
    found = []
    for own, below, keys in lists:
        found += [
            own if is_same(own, joined) else joined._replace(line=own.line),
            *_moved(below, keys, order),
        ]
    return joined, found[1:], [role for role, _, _ in order]


def later_titles(headings: Row, body: list[Row]) -> set[int]:
    """The lines of lone cells over a later list's headings, from the empty line or caption that parts them.

    Before that, a lone cell is the last student of the list above, without an id.
    """
    found: set[int] = set()
    run: list[int] = []
    if filled_cells(headings) < 2:
        return found
    for above, row in pairwise(body):
        if filled_cells(row) > 1:
            found.update(run if is_same(row, headings) else ())
            run = []
        elif (
            run or cells.class_named_in(row.get(0)) or (row.line > above.line + 1 and filled_cells(above) > 1)
        ):
            run.append(row.line)
    return found


def by_contents(rows: list[Row], roles: list[Role]) -> list[Row]:
    """A list without headings of its own is put in order where it has no names in the names' columns."""
    named = [n for n, role in enumerate(roles) if role in NAMING]
    order, found = _keys(roles), []
    for part in parts_of(rows):
        students = [row for row in part if filled_cells(row) > 1]
        misfits = sum(any(row.get(n) and not cells.is_name(row.get(n)) for n in named) for row in students)
        if 2 * misfits > len(students) > 1:
            own, doubt = roles_by_contents([values_in(students, n) for n in range(width_of(students))])
            if not doubt and {*own} & {*NAMING} == {*roles} & {*NAMING}:
                part = [_moved([row], _keys(own), order)[0] if filled_cells(row) > 1 else row for row in part]
        found += part
    return found


def parts_of(rows: list[Row]) -> Iterator[list[Row]]:
    """Split at each empty line and each caption."""
    starts = [
        n
        for n, (above, row) in enumerate(pairwise(rows), 1)
        if row.line > above.line + 1 or filled_cells(row) == 1
    ]
    return (rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)]))


def _keys(roles: list[Role], headings: Row | None = None) -> list[_Key]:
    seen: Counter[tuple[Role, str]] = Counter()
    keys = []
    for n, role in enumerate(roles):
        kind = role, heading_key(headings.get(n)) if headings and role is Role.IGNORED else ""
        keys.append((*kind, seen[kind]))
        seen[kind] += 1
    return keys


def _moved(rows: list[Row], keys: list[_Key], order: list[_Key]) -> list[Row]:
    if keys == order[: len(keys)]:
        return rows
    places = {key: n for n, key in enumerate(keys)}
    return [Row(row.line, tuple(row.get(places.get(key)) for key in order)) for row in rows]
