"""Fills grades into the teacher's own Moodle worksheet or Canvas gradebook, and leaves the rest as it is."""

import html
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fluency_desktop.exchange.formats.rosters import COLUMNS as ROSTER_COLUMNS
from fluency_desktop.exchange.formats.spreadsheets import write_csv
from fluency_desktop.exchange.formats.tables import TableError, heading_key, read_table
from fluency_desktop.exchange.importing.downloads import Origin
from fluency_desktop.exchange.importing.enrolment import matcher_for
from fluency_desktop.library.classes.aliases import Alias, AliasKind, aliases_of_class
from fluency_desktop.library.grading.grades import Grade, GradeSheet, record_export
from fluency_desktop.library.grading.rules import Step
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import listing, tr

_MOODLE_HEADINGS = {
    "account": "identifier, identifiant, identificador",
    "grade": "grade, bewertung, note, calificación, nota, avaliação, valutazione, cijfer, ocena, оценка, "
    "成绩, 成績, 評点, 評定",
    "maximum": "maximum grade, bestwertung, note maximale, calificación máxima, nota máxima, voto massimo",
    "scale": "scale, skala, barème, escala, scala",
    "feedback": "feedback comments, feedback als kommentar, feedback par commentaires, "
    "comentarios de retroalimentación",
}
_COLUMNS = {**ROSTER_COLUMNS, **{name: known.split(", ") for name, known in _MOODLE_HEADINGS.items()}}
_PARTICIPANT = re.compile(r"\D+\d+")
_CANVAS_ASSIGNMENT = re.compile(r"(.+) \(\d+\)")
_MAXIMUM = re.compile(r"\d+[.,]\d\d+")


@dataclass(frozen=True)
class Gradebook:
    origin: Origin
    rows: list[list[str]]  # the first holds the headings
    columns: dict[str, int]

    def assignments(self) -> dict[int, str]:
        """The Canvas columns that can take grades."""
        headings = enumerate(self.rows[0] if self.origin is Origin.CANVAS else [])
        return {
            n: found[1] for n, heading in headings if (found := _CANVAS_ASSIGNMENT.fullmatch(heading.strip()))
        }

    def column_for(self, assignment: str) -> int | None:
        names = {**dict(enumerate(self.rows[0])), **self.assignments()}
        same = [n for n, name in names.items() if n > 2 and heading_key(name) == heading_key(assignment)]
        return same[0] if len(same) == 1 else None

    def cell(self, row: list[str], column: str) -> str:
        return row[self.columns[column]].strip() if column in self.columns else ""


@dataclass(frozen=True)
class Filled:
    rows: list[list[str]]
    written: list[Grade]
    not_found: list[Grade]  # have a grade, but no row that is surely theirs
    replaced: int  # rows that held another grade


def open_gradebook(path: Path) -> Gradebook:
    table = read_table(path, _COLUMNS)
    header = table.header(_COLUMNS)
    kept = table.rows[header.position if header else 0 :]
    width = max((len(row.cells) for row in kept), default=0)
    rows = [[*row.cells, *[""] * (width - len(row.cells))] for row in kept]
    columns = dict(header.columns) if header else {}
    if len(rows) > 1 and [heading_key(cell) for cell in rows[0][:2]] == ["student", "id"]:
        return Gradebook(Origin.CANVAS, rows, {**columns, "account": 1})
    account = columns.setdefault("account", 0)
    students = [row for row in rows[1:] if _PARTICIPANT.fullmatch(row[account].strip())]
    if width < 3 or not students:
        raise TableError(
            tr(
                "“{name}” is neither a Moodle grading worksheet nor a Canvas gradebook. "
                "In Moodle, choose “Download grading worksheet” in the assignment; "
                "in Canvas, choose “Export” in Grades.",
                name=table.name,
            )
        )
    # In any language, the name follows the identifier, and the grade stands just before the maximum.
    constant = [n for n in range(2, width) if len({row[n] for row in students}) == 1]
    if maximum := next((n for n in reversed(constant) if _MAXIMUM.fullmatch(students[0][n].strip())), None):
        columns.setdefault("maximum", maximum)
    if "grade" not in columns and "maximum" in columns:
        columns["grade"] = columns["maximum"] - 1
    if "grade" not in columns or not columns.keys() & {"maximum", "scale"}:
        raise TableError(
            tr(
                "“{name}” has no “Grade” and “Maximum Grade” columns. In Moodle, give the assignment a "
                "maximum grade, and download the worksheet again.",
                name=table.name,
            )
        )

    return Gradebook(Origin.MOODLE, rows, {"name": 1, **columns})


def fill(library: Library, book: Gradebook, sheet: GradeSheet, column: int | None = None) -> Filled:
    """For Canvas, `column` takes the grades; without one, a column is added for the assignment."""
    rows = [list(row) for row in book.rows]
    if book.origin is Origin.MOODLE:
        column, maximum = book.columns["grade"], ""
    else:
        column, maximum = _canvas_column(rows, column, sheet)
    places = _rows_of_students(library, book, sheet)
    written, not_found, replaced = [], [], 0
    for grade in sheet.grades:
        if grade.step is None:
            continue
        if grade.student.id not in places:
            not_found.append(grade)
            continue
        row = rows[places[grade.student.id]]
        if book.origin is Origin.MOODLE:
            maximum = book.cell(row, "maximum")
            _add_feedback(book, row, grade)
        scale = book.cell(row, "scale") if book.origin is Origin.MOODLE else ""
        value = _on_scale(grade.step, scale) if scale else _points(grade.step, sheet.rules.out_of, maximum)
        replaced += row[column].strip() not in ("", "-", value)
        row[column] = value
        written.append(grade)
    return Filled(rows, written, not_found, replaced)


def save_filled(library: Library, filled: Filled, sheet: GradeSheet, path: Path) -> None:
    write_csv(path, filled.rows)
    record_export(library, sheet, filled.written)


def _canvas_column(rows: list[list[str]], column: int | None, sheet: GradeSheet) -> tuple[int, str]:
    possible = next((row for row in rows if heading_key(row[0]) == "pointspossible"), None)
    if column is None:
        totals = [n for n, cell in enumerate(possible or []) if "read only" in cell]
        column = min(totals, default=len(rows[0]))
        for row in rows:
            row.insert(column, "")
        rows[0][column] = sheet.assignment.name
        if possible:
            possible[column] = f"{sheet.rules.out_of:g}"
    if not possible:
        raise TableError(
            tr("This gradebook has lost its “Points Possible” row. Export it from Canvas again.")
        )
    return column, possible[column].strip()


def _rows_of_students(library: Library, book: Gradebook, sheet: GradeSheet) -> dict[int, int]:
    """By the id in the download's file names where there is one, and by name only where that is certain."""
    known = aliases_of_class(library, sheet.school_class.id, sheet.assignment.id)
    kind, matcher = AliasKind(book.origin.value), matcher_for([grade.student for grade in sheet.grades])
    has_id = {student for alias, student in known.items() if alias.kind is kind}
    places: dict[int, int] = {}
    guesses: list[tuple[int, int]] = []
    for number, row in enumerate(book.rows[1:], 1):
        account = re.sub(r"\D", "", book.cell(row, "account"))
        if student := known.get(Alias(kind, account)):
            places[student] = number
            continue
        named = matcher.spelt(book.cell(row, "name"))
        by_email, by_number = (matcher.exact(book.cell(row, key)).person for key in ("email", "number"))
        student = by_email or (by_number if by_number in named else min(named) if len(named) == 1 else None)
        if account and student and student not in has_id:
            guesses.append((student, number))
    claims = Counter(student for student, _ in guesses)
    return places | {student: number for student, number in guesses if claims[student] == 1}


def _points(step: Step, out_of: float, maximum: str) -> str:
    """Scaled to the file's own maximum, and written with its decimal mark."""
    if not re.fullmatch(r"\d+([.,]\d+)?", maximum) or not (full := float(maximum.replace(",", "."))):
        raise TableError(
            tr("The file gives this assignment no maximum grade. Set one, and download it again.")
        )
    return f"{step.points / out_of * full:.2f}".replace(".", "," if "," in maximum else ".")


def _on_scale(step: Step, scale: str) -> str:
    options = [option.strip() for option in scale.splitlines()]
    found = next((option for option in options if option.casefold() == step.grade.casefold()), None)
    if found is None:
        raise TableError(
            tr(
                "This worksheet grades on a scale ({options}) that has no “{grade}”. "
                "Give the rows of your grade table those names.",
                options=listing(options, "unit-short"),
                grade=step.grade,
            )
        )
    return found


def _add_feedback(book: Gradebook, row: list[str], grade: Grade) -> None:
    """Moodle shows this column as HTML."""
    comments = [take.stored.comment for take in grade.takes if take.stored.comment]
    if comments and "feedback" in book.columns and not book.cell(row, "feedback"):
        row[book.columns["feedback"]] = html.escape(" ".join(comments), quote=False)
