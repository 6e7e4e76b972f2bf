"""Goes down one sheet of a class list. Each row ends as a student, or with a reason why not."""

from dataclasses import replace
from typing import NamedTuple

from fluency_desktop.exchange.formats import canvas
from fluency_desktop.exchange.formats.rosters import cells, stacks
from fluency_desktop.exchange.formats.rosters.layout import Block, Layout, blocks_of
from fluency_desktop.exchange.formats.rosters.records import (
    MAX_STUDENTS,
    NAMING,
    Entry,
    ListedStudent,
    Role,
    Spot,
    Why,
)
from fluency_desktop.exchange.formats.table_words import word_set
from fluency_desktop.exchange.formats.tables import Row, Table, TableError, heading_key
from fluency_desktop.exchange.importing.matching import tidy
from fluency_desktop.translation import tr

MOST_ENTRIES = 3 * MAX_STUDENTS
_LONGEST_CELL = 300


class SheetReader:
    def __init__(self, table: Table, layout: Layout) -> None:
        self._table, self._layout, self._blocks = table, layout, blocks_of(layout.roles)
        self._canvas_id = canvas.id_column(layout.headings) if layout.headings else None
        # For each list: the class that its next student is in, and the captions since its last student.
        self._classes = {block.span: "" for block in self._blocks}
        self._captions: dict[range, list[str]] = {block.span: [] for block in self._blocks}
        self._is_merged = self._has_merged_classes()

    def entries(self) -> list[Entry]:
        """The titles, then each list from top to bottom."""
        if len(self._layout.body) > MOST_ENTRIES:
            raise too_many(self._table.name)
        titles, found = [], []
        for row in self._layout.above:
            self._note_captions(row, is_title=True)
            titles.append(self._whole_row(row, Why.TITLE))
        headings, body = self._layout.headings, self._layout.body
        later_titles = stacks.later_titles(headings, body) if headings else set()
        for row in body:
            self._note_captions(row)
            for entry in self._entries_in(row):
                is_title = row.line in later_titles and not entry.left_out
                found.append(self._whole_row(row, Why.TITLE) if is_title else entry)
            if len(found) > MOST_ENTRIES:
                raise too_many(self._table.name)
        found.sort(key=lambda entry: entry.spot.column)
        return titles + _with_odd_names_marked(_without_last_words(found))

    def _entries_in(self, row: Row) -> list[Entry]:
        found = [self._in_block(row, block) for block in self._blocks if _texts(row, block.span)]
        # A shorter list leaves numbered lines empty beside a longer one.
        filled = [e for e in found if e.student.name or e.student.number or not e.spot.text.isdigit()]
        return filled or found or [self._whole_row(row, Why.NO_NAME)]

    def _in_block(self, row: Row, block: Block) -> Entry:
        def cell(role: Role, source: Block = block) -> str:
            return " ".join(filter(None, (_tidied(row.get(n)) for n in source.columns.get(role, ()))))

        whole = cell(Role.NAME) or cells.joined(cells.unpacked(cell(Role.FIRST)).name, cell(Role.LAST))
        written, texts = cells.unpacked(whole), _texts(row, block.span)
        own_class = cell(Role.CLASS, block if Role.CLASS in block.columns else self._blocks[0])
        student = ListedStudent(
            cells.natural_order(written.name),
            cells.clean_id(row.get(min(block.columns.get(Role.NUMBER, ()), default=None))) or written.number,
            next((text for text in cell(Role.EMAIL).split() if "@" in text), written.email),
            cells.clean_id(row.get(self._canvas_id)),
            own_class or self._classes[block.span],
        )
        why = Why.HEADINGS if self._repeats_headings(row, block) else _why_left_out(student, whole, texts)
        if own_class and self._is_merged and why is not Why.HEADINGS:
            self._classes[block.span] = own_class
        if not why:
            self._captions[block.span].clear()
        return Entry(Spot(self._table.sheet, row.line, block.span.start, ", ".join(texts)), student, why)

    def _whole_row(self, row: Row, why: Why) -> Entry:
        texts = _texts(row, range(len(row.cells))) or [""]
        student = ListedStudent(texts[0], class_name=self._classes[self._blocks[0].span])
        return Entry(Spot(self._table.sheet, row.line, 0, ", ".join(texts)), student, why)

    def _repeats_headings(self, row: Row, block: Block) -> bool:
        headings, columns = self._layout.headings, [n for role in NAMING for n in block.columns.get(role, ())]
        return bool(headings and columns) and all(
            heading_key(row.get(n)) == heading_key(headings.get(n)) != "" for n in columns if headings
        )

    def _note_captions(self, row: Row, *, is_title: bool = False) -> None:
        """A caption names the class of the list below it, or of all lists if it is alone on its row."""
        texts = [_texts(row, span) for span in self._captions]
        for (span, captions), own in zip(self._captions.items(), texts, strict=True):
            own = own if any(texts[1:]) else texts[0]
            own = own[1:] if own and heading_key(own[0]) in word_set("roster", "counter") else own
            is_caption = is_title or len(own) == 1 or (own and own[0].endswith(":"))
            if is_caption and (name := cells.class_named_in(" ".join(own))):
                captions.append(name)
                # “7A” says it all, while “Year 7” and “Class A” need each other.
                codes = [*filter(cells.is_class_code, captions)]
                self._classes[span] = codes[-1] if codes else " ".join(captions[-2:])

    def _has_merged_classes(self) -> bool:
        """Whether each class is written only beside its first student, as in merged cells."""
        columns = [n for block in self._blocks for n in block.columns.get(Role.CLASS, ())[:1]]
        heading = self._layout.headings.get(columns[0]) if columns and self._layout.headings else ""
        names = [row.get(n) for n in columns for row in self._layout.body if row.get(n) not in ("", heading)]
        return len(names) == len({*names})


def _why_left_out(student: ListedStudent, name_cell: str, texts: list[str]) -> Why | None:
    why = cells.why_no_student(name_cell or texts[0])
    if not student.name:
        return why if why in (Why.SUBHEADING, Why.TOTAL) else Why.NO_NAME
    # “New” is a student after all if she has an id or an address.
    is_identified = student.email or len(student.number) > 2
    return None if is_identified and why is Why.SUBHEADING else why


def too_many(name: str) -> TableError:
    return TableError(
        tr("“{name}” lists more than {most} students. Use one list a class.", name=name, most=MAX_STUDENTS)
    )


def _tidied(cell: str) -> str:
    return tidy(cell[:_LONGEST_CELL])


def _texts(row: Row, span: range) -> list[str]:
    return [text for cell in row.cells[span.start : span.stop] if (text := _tidied(cell))]


def _without_last_words(entries: list[Entry]) -> list[Entry]:
    """Where every name ends in a sex or a class, as “Ann Lee F” does. “Ann F” is a name and an initial."""
    parts = [entry.student.name.rpartition(" ") for entry in entries if not entry.left_out]
    ends = [end.strip("()") if cells.is_whole_name(name) else "" for name, _, end in parts]
    are_classes = all(map(cells.is_class_code, ends))
    if len(parts) < 2 or not (are_classes or all(map(cells.is_sex, ends))):
        return entries

    def shortened(entry: Entry) -> Entry:
        name, _, end = entry.student.name.rpartition(" ")
        return entry.changed(
            name=name, class_name=end.strip("()") if are_classes else entry.student.class_name
        )

    return [entry if entry.left_out else shortened(entry) for entry in entries]


class _Looks(NamedTuple):
    one_word: bool
    capitals: bool
    bare: bool  # nothing stands beside the name
    no_name: bool

    @classmethod
    def of(cls, entry: Entry) -> _Looks:
        name = entry.student.name
        is_bare = cells.natural_order(entry.spot.text) == name
        return cls(not cells.is_whole_name(name), name.isupper(), is_bare, not cells.is_name(name))


def _with_odd_names_marked(entries: list[Entry]) -> list[Entry]:
    """Finds subheadings in the teacher's own words. One sign makes a row odd, and two a subheading."""
    students = [_Looks.of(entry) for entry in entries if not entry.left_out]
    rare = [2 * sum(sign) <= len(students) for sign in zip(*students, strict=True)]

    def judged(entry: Entry) -> Entry:
        looks = _Looks.of(entry)
        odd = _Looks(*(has and is_rare for has, is_rare in zip(looks, rare, strict=True)))
        if not looks.bare:
            return replace(entry, is_odd=odd.no_name)
        if odd.one_word + odd.capitals + odd.bare > 1 or (odd.one_word and len(entry.student.name) == 1):
            return replace(entry, left_out=Why.SUBHEADING)
        return replace(entry, is_odd=any(odd))

    return [entry if entry.left_out else judged(entry) for entry in entries]
