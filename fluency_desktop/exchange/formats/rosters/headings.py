"""Which column of a class list is which, by its heading."""

import re

from fluency_desktop.exchange.formats import canvas
from fluency_desktop.exchange.formats.rosters import cells
from fluency_desktop.exchange.formats.rosters.contents import SAMPLE_ROWS, WORDY, Holds, holds_of, values_in
from fluency_desktop.exchange.formats.rosters.records import NAMING, Role
from fluency_desktop.exchange.formats.table_words import word_lists, word_set
from fluency_desktop.exchange.formats.tables import Row, heading_key
from fluency_desktop.exchange.importing.matching import words

MOST_COLUMNS = 100
_SECTIONS, _DIVIDING = ("section", "division", "stream"), ("group", "year", "")
ROLES = {
    "name": Role.NAME, "first": Role.FIRST, "last": Role.LAST, "second_last": Role.LAST,
    "number": Role.NUMBER, "email": Role.EMAIL, "class": Role.CLASS,
}  # fmt: skip
COLUMNS = {kind: word_lists("roster")[kind] for kind in ROLES}


def _keys(heading: str) -> list[str]:
    """Also of each part of “Name (last, first)” or “姓名 / Name”, and of a second list's “Name.1”."""
    parts = re.split(r"[(（/\n]|(?<=[^\x00-\u024f])\s*(?=[A-Za-z])", heading[:200])
    again = re.sub(r"(?i)(?:[._]|(?<=name) ?)\d$", "", heading.strip())
    return [*map(heading_key, (heading, *parts[:2], again))]


def kind_of(heading: str) -> str:
    kinds = word_lists("roster")
    return next((kind for key in _keys(heading) for kind in kinds if key in word_set("roster", kind)), "")


def roles_by_headings(headings: Row, body: list[Row]) -> list[Role]:
    """Of several headings for one thing, such as “Student ID” and “ID”, the likeliest counts."""
    kinds = [*map(kind_of, headings.cells[: min(headings.width, MOST_COLUMNS)])]
    ranks = {
        n: min(COLUMNS[kind].index(key) for key in _keys(headings.cells[n]) if key in COLUMNS[kind])
        for n, kind in enumerate(kinds)
        if kind in ROLES
    }
    best = {kind: min(rank for n, rank in ranks.items() if kinds[n] == kind) for kind in {*kinds} & {*ROLES}}
    roles = [
        ROLES[kind] if n in ranks and ranks[n] == best[kind] else Role.IGNORED for n, kind in enumerate(kinds)
    ]
    # Beside a column of one part of the name, “Name” heads the other part.
    if Role.NAME in roles and len(parts := {*roles} & {Role.FIRST, Role.LAST}) == 1:
        name, part = roles.index(Role.NAME), roles.index(min(parts))
        is_whole = any(row.get(part) in row.get(name).split() for row in body[:SAMPLE_ROWS])
        if heading_key(headings.get(name)) == "name" and not is_whole:
            other = Role.LAST if Role.FIRST in parts else Role.FIRST
            return [other if role is Role.NAME else role for role in roles]
    return roles


def class_columns(headings: Row, body: list[Row], roles: list[Role]) -> tuple[list[int], int | None]:
    """Further columns that name the class, and one that only might."""
    kinds = {n: kind_of(headings.get(n)) for n, role in enumerate(roles) if role is Role.IGNORED}
    if Role.CLASS in roles:
        # Class A of year 7 is not that of year 8, and sections A and B of class 7 are two.
        named = [row for row in body if row.get(roles.index(Role.CLASS))]

        def splits(column: int) -> bool:
            pairs = {(row.get(roles.index(Role.CLASS)), row.get(column)) for row in named if row.get(column)}
            return len({name for name, _ in pairs}) < len(pairs)

        is_part = {
            n: kind == "year" or heading_key(headings.get(n)) in _SECTIONS for n, kind in kinds.items()
        }
        return [n for n in kinds if is_part[n] and splits(n)], None
    for n in sorted((n for n in kinds if kinds[n] in _DIVIDING), key=lambda n: _DIVIDING.index(kinds[n])):
        values = values_in(body, n)
        are_codes = all(map(cells.is_class_code, values))
        # A Canvas course is one class, whatever its sections.
        if len({*values}) > 1 and are_codes and kinds[n] and not canvas.id_column(headings):
            return [n], None
        are_years = kinds[n] == "year" and all(re.fullmatch(r"\d|1[0-3]|K", value) for value in values)
        if 1 < len({*values}) < len(values) and (kinds[n] == "group" or are_codes or are_years):
            return [], n
    return [], None


def further_names(headings: Row, body: list[Row], roles: list[Role]) -> tuple[dict[int, Role], bool]:
    """Columns that may hold names though no heading says so, and whether their roles are only a guess."""
    named = [n for n, role in enumerate(roles) if role in NAMING]
    kinds = {n: kind_of(headings.get(n)) for n, role in enumerate(roles) if role is Role.IGNORED}
    if not named:
        wordy = [n for n, kind in kinds.items() if not kind and holds_of(values_in(body, n)) in WORDY]
        return dict.fromkeys(wordy[:1], Role.NAME), len(wordy) > 1
    found: dict[int, Role] = {}
    first = named[0]
    for n, kind in kinds.items():
        is_unheaded = not headings.get(n)
        may_be_part = len(named) == 1 and abs(n - first) == 1 and not kind
        may_be_part &= is_unheaded or roles[first] is not Role.NAME
        holds = holds_of(values_in(body, n)) if is_unheaded or may_be_part or kind == "name" else None
        if may_be_part and holds in WORDY and (holds is Holds.WORDS or roles[first] is not Role.NAME):
            found |= {first: Role.FIRST, n: Role.LAST} if roles[first] is not Role.LAST else {n: Role.FIRST}
        elif holds is Holds.WHOLE_NAMES and not _are_the_same_people(body, first, n):
            found[n] = Role.NAME
    return found, bool(found)


def _are_the_same_people(body: list[Row], column: int, other: int) -> bool:
    pairs = [({*words(row.get(column))}, {*words(row.get(other))}) for row in body[:SAMPLE_ROWS]]
    return 2 * sum(one <= two or two <= one for one, two in pairs if one and two) > len(pairs)
