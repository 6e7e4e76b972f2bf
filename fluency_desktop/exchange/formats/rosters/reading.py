"""Reads a class list: its sheets and classes, its ids, and what the teacher has said about it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fluency_desktop.exchange.formats.rosters import cells
from fluency_desktop.exchange.formats.rosters.contents import values_in
from fluency_desktop.exchange.formats.rosters.headings import COLUMNS
from fluency_desktop.exchange.formats.rosters.layout import Layout, lay_out
from fluency_desktop.exchange.formats.rosters.records import (
    MAX_NAME_CHARACTERS,
    MAX_STUDENTS,
    NAMING,
    Doubt,
    Entry,
    ListColumn,
    Role,
    Roster,
    Spot,
    Why,
)
from fluency_desktop.exchange.formats.rosters.rows import MOST_ENTRIES, SheetReader, too_many
from fluency_desktop.exchange.formats.tables import (
    Table,
    TableError,
    parse_table,
    read_sheets,
)
from fluency_desktop.exchange.importing.matching import name_key, tidy
from fluency_desktop.translation import tr, tr_count

_SAMPLES = 3


def read_roster(path: Path, roles: Sequence[Role] = (), overruled: Collection[Spot] = ()) -> Roster:
    """`roles` says which column is which. Entries that are `overruled` change sides, student or not."""
    return _roster(read_sheets(path, COLUMNS), roles, overruled)


def parse_roster(text: str, roles: Sequence[Role] = (), overruled: Collection[Spot] = ()) -> Roster:
    return _roster([parse_table(text, COLUMNS, tr("Pasted list"))], roles, overruled)


def _roster(sheets: list[Table], roles: Sequence[Role], overruled: Collection[Spot]) -> Roster:
    name = sheets[0].name
    guess = lay_out(sheets[0])
    if len(roles) > len(guess.roles):
        raise TableError(
            tr_count(
                len(guess.roles),
                "“{name}” has only {count} column.",
                "“{name}” has only {count} columns.",
                name=name,
            )
        )
    chosen = [*roles, *[Role.IGNORED] * (len(guess.roles) - len(roles))] if roles else guess.roles
    entries, unread = _entries_of_sheets(sheets, guess, chosen)
    entries, spoilt, shared = _with_sound_ids(_by_class(entries))
    entries = [_overruled(entry) if entry.spot in overruled else entry for entry in _once_each(entries)]
    students = [entry for entry in entries if not entry.left_out]
    has_names = bool({*chosen} & {*NAMING})
    if not entries or (has_names and not (students or roles or overruled)):
        raise TableError(tr("“{name}” lists no students. Put one name on each line.", name=name))
    _check_limits(students, name)
    classes = {entry.student.class_name for entry in students} - {""}
    if len(classes) == 1:
        entries = [entry.changed(class_name="") for entry in entries]
    columns = [
        ListColumn(
            guess.headings.get(n) if guess.headings else "",
            values_in(guess.body[: 4 * _SAMPLES], n)[:_SAMPLES],
            role,
        )
        for n, role in enumerate(chosen)
    ]
    doubt = Doubt.NO_NAMES if not has_names else None if roles else guess.doubt
    maybe_classes, only = None if roles else guess.maybe_classes, min(classes) if len(classes) == 1 else ""
    return Roster(name, entries, columns, doubt, maybe_classes, only, spoilt, shared, unread)


def _entries_of_sheets(
    sheets: list[Table], guess: Layout, roles: list[Role]
) -> tuple[list[Entry], list[str]]:
    """Sheets laid out like the first are further classes, unless they list the same students again."""
    read = {sheets[0].sheet: SheetReader(sheets[0], guess._replace(roles=roles)).entries()}
    seen, unread = {name_key(entry.student.name) for entry in read[sheets[0].sheet]}, []
    for sheet in sheets[1:]:
        layout, entries = lay_out(sheet), []
        is_alike = _used(layout.roles) == _used(guess.roles)
        # Its own headings say where its columns are, unless the teacher has overruled those of the first.
        is_reordered = layout.headings and not layout.doubt and roles == guess.roles
        is_reordered = is_reordered and sorted(_used(layout.roles).values()) == sorted(_used(roles).values())
        is_class = layout.headings or cells.why_no_student(sheet.sheet) is Why.SUBHEADING
        if (is_alike or is_reordered) and is_class and len(seen) <= MOST_ENTRIES:
            entries = SheetReader(sheet, layout._replace(roles=roles) if is_alike else layout).entries()
        names = {name_key(entry.student.name) for entry in entries if not entry.left_out}
        if 2 * len(names - seen) > len(names):
            read[sheet.sheet], seen = entries, seen | names
        elif sheet.rows:
            unread.append(sheet.sheet)
    if len(read) == 1:
        return [replace(e, spot=e.spot._replace(sheet="")) for e in read[sheets[0].sheet]], unread
    return [
        entry.changed(class_name=entry.student.class_name or _class_of_sheet(title))
        for title, entries in read.items()
        for entry in entries
    ], unread


def _used(roles: list[Role]) -> dict[int, Role]:
    return {n: role for n, role in enumerate(roles) if role is not Role.IGNORED}


def _class_of_sheet(title: str) -> str:
    """Sheets called “Boys” and “Girls” are parts of one class."""
    return cells.class_named_in(title) or ("" if cells.why_no_student(title) else tidy(title))


def _by_class(entries: list[Entry]) -> list[Entry]:
    """“7a” and “7 A” are the class that was first written “7A”."""
    spellings: dict[str, str] = {}
    names = (entry.student.class_name[:MAX_NAME_CHARACTERS] for entry in entries)
    first = (spellings.setdefault("".join(name.casefold().split()), name) for name in names)
    return [entry.changed(class_name=name) for entry, name in zip(entries, first, strict=True)]


def _with_sound_ids(entries: list[Entry]) -> tuple[list[Entry], list[str], list[str]]:
    """Leaves out those that a spreadsheet spoilt, and those that several names of one class share."""
    students = [entry.student for entry in entries if entry.student.number and not entry.left_out]
    # A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
    long = [s.number for s in students if s.number.isdigit() and len(s.number) > 15]
    is_cut = all(not number[15:].strip("0") for number in long) and sum(len(n) - 15 for n in long) > 1
    spoilt = [s.number for s in students if cells.is_spoilt_id(s.number) or (is_cut and s.number in long)]
    owners = Counter(key[:2] for key in {(s.class_name, s.number, name_key(s.name)) for s in students})
    shared = [s.number for s in students if owners[s.class_name, s.number] > 1 and s.number not in spoilt]
    unsound = {*spoilt, *shared}
    return [e.changed(number="") if e.student.number in unsound else e for e in entries], spoilt, shared


def _once_each(entries: list[Entry]) -> Iterator[Entry]:
    """Two rows of one name are two students, unless an id or an address shows them to be one."""
    seen = set()
    for entry in entries:
        student = entry.student
        identity = student.canvas_id or student.number or student.email.casefold()
        key = student.class_name, name_key(student.name), identity
        yield replace(entry, left_out=Why.TWICE) if key in seen and not entry.left_out else entry
        if identity and not entry.left_out:
            seen.add(key)


def _overruled(entry: Entry) -> Entry:
    if not entry.left_out:
        return replace(entry, left_out=Why.BY_CHOICE, is_odd=False)
    return replace(entry.changed(name=entry.student.name or entry.spot.text), left_out=None)


def _check_limits(students: list[Entry], name: str) -> None:
    if len(students) > MAX_STUDENTS:
        raise too_many(name)
    if long := next((entry for entry in students if len(entry.student.name) > MAX_NAME_CHARACTERS), None):
        raise TableError(
            tr(
                "“{name}”, line {line}: “{start}…” is too long to be a name. Put one student on each line.",
                name=name,
                line=long.spot.line,
                start=long.student.name[:30],
            )
        )
