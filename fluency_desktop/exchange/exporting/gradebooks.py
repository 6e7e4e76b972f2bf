"""Makes the file to upload from the teacher's own Moodle worksheet or Canvas gradebook.

Both systems save every cell that differs from theirs, so it holds only the rows and columns that change.
"""

import html
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats import canvas, moodle
from fluency_desktop.exchange.formats.grade_column import Barrier, GradeColumn, Place, amount
from fluency_desktop.exchange.formats.spreadsheets import write_upload
from fluency_desktop.exchange.formats.tables import TableError, heading_key, read_table
from fluency_desktop.exchange.importing.downloads import Origin
from fluency_desktop.exchange.importing.enrolment import matcher_for
from fluency_desktop.exchange.importing.matching import Matcher, name_key
from fluency_desktop.library.classes.aliases import Alias, AliasKind, aliases_of_class
from fluency_desktop.library.grading.grades import Grade, GradeSheet, record_export
from fluency_desktop.library.grading.rules import Step
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import listing, tr


class Fate(Enum):
    """What becomes of a grade, where its row has no `Barrier`."""

    FILLED = auto()
    STALE = auto()  # filled, but Moodle skips it unless it is told to update newer records
    SAME = auto()  # the file has it already
    HELD = auto()
    NO_ROW = auto()
    GROUP = auto()  # the “student” is a group that handed in together


class Outcome(NamedTuple):
    grade: Grade
    fate: Fate | Barrier
    place: Place | None = None
    value: str = ""  # as the file writes it

    @property
    def is_filled(self) -> bool:
        return self.fate in (Fate.FILLED, Fate.STALE)

    @property
    def before(self) -> str:
        return self.place.grade if self.place and self.place.grade != "-" else ""

    @property
    def comment(self) -> str:
        """The teacher's, if its row can take it. Moodle shows that cell as HTML."""
        if not self.place or self.place.feedback or isinstance(self.fate, Barrier):
            return ""
        comments = (take.stored.comment for take in self.grade.takes)
        return html.escape(" ".join(filter(None, comments)), quote=False)


@dataclass(frozen=True)
class Gradebook:
    path: Path
    contents: GradeColumn | canvas.CanvasGradebook  # a Moodle worksheet is for one assignment

    @property
    def origin(self) -> Origin:
        return Origin.MOODLE if isinstance(self.contents, GradeColumn) else Origin.CANVAS

    def assignments(self) -> dict[int, str]:
        """The Canvas columns that can take grades."""
        return {} if isinstance(self.contents, GradeColumn) else self.contents.assignments()

    def headings(self) -> dict[int, str]:
        """Of those columns, with the ids that tell two of one name apart."""
        book = self.contents
        return {} if isinstance(book, GradeColumn) else {n: book.headings.get(n) for n in book.assignments()}

    def column_for(self, assignment: str) -> int | None:
        same = self.columns_called(assignment)
        return same[0] if len(same) == 1 else None

    def columns_called(self, assignment: str) -> list[int]:
        wanted = heading_key(assignment)
        return [n for n, name in self.assignments().items() if heading_key(name) == wanted]


@dataclass(frozen=True)
class Filled:
    book: Gradebook
    column: GradeColumn
    outcomes: list[Outcome]  # of those who have a grade or a held one
    rows: list[list[str]]
    comments: int  # that have an empty cell to go into
    resaved: int  # feedback cells that would go back with them, which costs those their formatting
    has_comments: bool
    stale: int  # rows that Moodle skips unless it is told to update newer records

    @property
    def is_empty(self) -> bool:
        return len(self.rows) == len(self.column.head)

    @property
    def written(self) -> list[Grade]:
        return [outcome.grade for outcome in self.outcomes if outcome.is_filled]

    @property
    def replaced(self) -> int:
        return sum(outcome.is_filled and bool(outcome.before) for outcome in self.outcomes)

    def grades(self, fate: Fate | Barrier) -> list[Grade]:
        return [outcome.grade for outcome in self.outcomes if outcome.fate is fate]


def open_gradebook(path: Path) -> Gradebook:
    table = read_table(path, moodle.COLUMNS)
    header = table.header(moodle.COLUMNS)
    rows = table.rows[header.position if header and len(header.columns) > 1 else 0 :]
    if len(rows) > 1 and (account := canvas.id_column(rows[0])):
        return Gradebook(path, canvas.CanvasGradebook.read(rows, account))
    if rows and rows[0].width >= 3 and (participants := moodle.participant_rows(rows)):
        return Gradebook(path, moodle.read_worksheet(rows[0], participants, table.name))
    raise TableError(
        tr(
            "“{name}” is neither a Moodle grading worksheet nor a Canvas gradebook. "
            "In Moodle, choose “Download grading worksheet” in the assignment; "
            "in Canvas, choose “Export” in Grades.",
            name=table.name,
        )
    )


def fill(
    library: Library,
    book: Gradebook,
    sheet: GradeSheet,
    column: int | None = None,
    *,
    resave_feedback: bool = False,
) -> Filled:
    """For Canvas, `column` takes the grades; without one, a column is added for the assignment.

    Moodle's worksheet has feedback without its formatting, and an upload saves it so. Comments therefore go
    only where no such feedback goes with them, unless `resave_feedback`.
    """
    target = book.contents
    if isinstance(target, canvas.CanvasGradebook):
        target = target.grade_column(column, sheet.assignment.name, sheet.rules.out_of)
    outcomes = _outcomes(library, book.origin, target, sheet)
    comments = sum(bool(outcome.comment) for outcome in outcomes) if target.feedback_heading else 0
    resaved = sum(bool(o.is_filled and o.place and o.place.feedback) for o in outcomes) if comments else 0
    has_comments = bool(comments) and (resave_feedback or not resaved)
    rows = [row + [target.feedback_heading] * has_comments for row in target.head]
    sent = {o.place: o for o in outcomes if o.is_filled or (has_comments and o.comment)}
    for place in target.places:
        if outcome := sent.get(place):
            feedback = [place.feedback or outcome.comment] * has_comments
            rows.append([*place.before, outcome.value, *place.after, *feedback])
    stale = sum(place.is_stale for place in sent if place)
    return Filled(book, target, outcomes, rows, comments, resaved, has_comments, stale)


def save_filled(library: Library, filled: Filled, sheet: GradeSheet, path: Path) -> None:
    """The grades that the system then has count as exported."""
    if path.resolve() == filled.book.path.resolve():
        raise FluencyError(
            tr("“{name}” is the file that you downloaded. Save under another name.", name=path.name)
        )
    # Canvas compares its first heading, “LastName”, with any byte-order mark still on it.
    write_upload(path, filled.rows, with_mark=filled.book.origin is Origin.MOODLE)
    record_export(library, sheet, filled.written + filled.grades(Fate.SAME))


def _outcomes(library: Library, origin: Origin, column: GradeColumn, sheet: GradeSheet) -> list[Outcome]:
    named_in_cells = {*map(name_key, column.groups | column.other_cells)}
    named_in_cells -= {name_key(place.name) for place in column.places}
    groups = {grade.student.id for grade in sheet.grades if name_key(grade.student.name) in named_in_cells}
    known = aliases_of_class(library, sheet.school_class.id, sheet.assignment.id)
    # A group's folder has the group's id, which may be any participant's too.
    accounts = {} if groups or column.groups else known
    matcher = matcher_for([grade.student for grade in sheet.grades])
    places = _places_of_students(column.places, matcher, accounts, AliasKind(origin.value))
    outcomes = []
    for grade in sheet.grades:
        if grade.is_held or grade.is_waiting:
            outcomes.append(Outcome(grade, Fate.HELD))
        elif grade.step:
            place, value = places.get(grade.student.id), _value(grade.step, grade.out_of, column)
            unplaced = Fate.GROUP if grade.student.id in groups else Fate.NO_ROW
            outcomes.append(Outcome(grade, _fate(place, value) if place else unplaced, place, value))
    return outcomes


def _fate(place: Place, value: str) -> Fate | Barrier:
    if place.grade == value or (amount(value) is not None and amount(place.grade) == amount(value)):
        return Fate.SAME
    return place.barrier or (Fate.STALE if place.is_stale else Fate.FILLED)


def _places_of_students(
    places: list[Place], matcher: Matcher, aliases: dict[Alias, int], kind: AliasKind
) -> dict[int, Place]:
    """By the id in the download's file names, unless the names speak against it; else by a certain name."""
    named = {place: _students_named(place, matcher) for place in places}
    owners = {place: owner for place in places if (owner := aliases.get(Alias(kind, place.account)))}
    claims = {place: owner for place, owner in owners.items() if owner in named[place]}
    placed = {*claims.values()}
    unplaced = {place: found - placed for place, found in named.items() if place not in claims}
    # A row whose name is nobody's here may have a nickname, or none: its id stands, if it is the only clue.
    elsewhere = placed.union(*unplaced.values())
    for place, found in unplaced.items():
        if not found and place in owners and owners[place] not in elsewhere:
            claims[place] = owners[place]
    # An id that is on no row shows that the student is not, and that a row of their name is a namesake's.
    absent = {student for alias, student in aliases.items() if alias.kind is kind} - {*owners.values()}
    for place, found in unplaced.items():
        if place not in claims and len(named[place]) == 1 and found - absent:
            claims[place] = min(found)
    counts = Counter(claims.values())
    return {student: place for place, student in claims.items() if counts[student] == 1}


def _students_named(place: Place, matcher: Matcher) -> set[int]:
    named = matcher.spelt(place.name)
    by_email, by_number = (matcher.identified(cell) for cell in (place.email, place.number))
    return by_email if len(by_email) == 1 and "@" in place.email else named & by_number or named


def _value(step: Step, out_of: float, column: GradeColumn) -> str:
    """Scaled to the file's own maximum and written like it, but never rounded to another grade."""
    if column.scale:
        return _on_scale(step, column.scale)
    if not (full := amount(column.maximum)):
        raise TableError(
            tr("The file gives this assignment no maximum grade. Set one, and download it again.")
        )
    mark = "," if "," in column.maximum else "."
    whole, _, decimals = f"{min(full, step.points / out_of * full):.2f}".partition(".")
    decimals = decimals.rstrip("0").ljust(len(column.maximum.partition(mark)[2]), "0")
    return f"{whole}{mark}{decimals}" if decimals else whole


def _on_scale(step: Step, scale: tuple[str, ...]) -> str:
    found = next((option for option in scale if option.casefold() == step.grade.casefold()), None)
    if found is None:
        raise TableError(
            tr(
                "This worksheet grades on a scale ({options}) that has no “{grade}”. "
                "Give the rows of your grade table those names.",
                options=listing(scale, "unit-short"),
                grade=step.grade,
            )
        )
    return found
