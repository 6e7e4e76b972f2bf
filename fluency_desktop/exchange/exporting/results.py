"""Scores and grades as CSV and xlsx. What has no score is blank, never 0 or 1."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from fluency_desktop.analysis.word_counts import whole_percent
from fluency_desktop.concerns import in_order
from fluency_desktop.exchange.formats.spreadsheets import Cell, Rows, write_csv, write_workbook
from fluency_desktop.library.anchors.anchor_sets import title_of
from fluency_desktop.library.grading.graded_takes import GradedTake
from fluency_desktop.library.grading.grades import Grade, GradeSheet, record_export
from fluency_desktop.library.grading.situation import HOLDING_CONCERNS
from fluency_desktop.library.growth.results import fluency_of, sure_takes, word_figures
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.messages.concerns import concern_advice
from fluency_desktop.messages.grades import grade_note
from fluency_desktop.translation import tr

_TAKE_HEADINGS = (
    "student", "student_id", "class", "assignment", "file", "status", "score", "machine_score",
    "teacher_score", "counted", "grade", "grade_note", "speech_rate", "text", "comment", "message",
    "recorded", "model", "anchors", "words_correct", "words_correct_per_minute", "accuracy", "concerns",
)  # fmt: skip
_GRADE_HEADINGS = (
    "student", "student_id", "class", "assignment", "score", "grade", "points", "out_of", "note",
    "words_correct", "words_correct_per_minute", "accuracy", "concerns",
)  # fmt: skip
_PLAIN_HEADINGS = (
    "Student", "Student ID", "Assignment", "Read on", "Words correct a minute", "Words read correctly (%)",
    "Fluency (1 to 5)", "Grade", "Full mark (points)", "Note",
)  # fmt: skip


def export_results(
    library: Library, sheets: Sequence[GradeSheet], path: Path, *, by_student: bool = False
) -> int:
    """A CSV has a row a take, or a row a student; a workbook has both, and opens at one in plain words.

    Returns the number of takes.
    """
    takes = [_TAKE_HEADINGS, *(row for sheet in sheets for row in _take_rows(sheet))]
    grades = [_GRADE_HEADINGS, *(_grade_row(sheet, grade) for sheet in sheets for grade in sheet.grades)]
    if path.suffix.lower() == ".xlsx":
        plain = [_PLAIN_HEADINGS, *(_plain_row(sheet, grade) for sheet in sheets for grade in sheet.grades)]
        book = {"Attempts": takes, "Grades": grades, "Rules": _rule_rows(sheets), "Results": plain}
        write_workbook(path, book, opens_at="Results")
    else:
        write_csv(path, grades if by_student else takes)
    with library.operation():
        for sheet in sheets:
            record_export(library, sheet, sheet.grades)
    return len(takes) - 1


def _take_rows(sheet: GradeSheet) -> Iterator[Sequence[Cell]]:
    for grade in sheet.grades:
        for take in grade.takes:
            yield _take_row(sheet, take, grade)
    for take in sheet.unclaimed:
        yield _take_row(sheet, take, None)


def _take_row(sheet: GradeSheet, graded: GradedTake, grade: Grade | None) -> Sequence[Cell]:
    take, app = graded.stored, graded.marks
    reason = take.reason if app.score is None else None
    concerns = in_order([*take.found, *HOLDING_CONCERNS.intersection(take.concerns)])
    is_counted = grade and grade.step and any(graded is counted for counted in grade.counted)
    return (
        take.student_name,
        grade.student.number if grade else None,
        sheet.school_class.name,
        sheet.assignment.name,
        take.file_name,
        app.status.value,
        *(_rounded(score) for score in (graded.score, app.score, graded.teachers_score)),
        "yes" if is_counted else "no",
        _grade_cell(grade) if grade and graded.score is not None else None,
        grade_note(grade) if grade else tr("No student yet"),
        _rounded(take.speech_rate),
        take.text,
        take.comment,
        " ".join(filter(None, [reason and reason.explained(), concern_advice(take.found)])),
        _written(take.recorded, "%Y-%m-%d %H:%M"),
        app.model,
        "" if app.score is None else title_of(app.anchor_set, app.anchor_set_version),
        *_word_figures([take]),
        " ".join(concerns),
    )


def _grade_row(sheet: GradeSheet, grade: Grade) -> Sequence[Cell]:
    return (
        grade.student.name,
        grade.student.number,
        sheet.school_class.name,
        sheet.assignment.name,
        _rounded(grade.score),
        _grade_cell(grade),
        _plain(grade.step.points) if grade.step else None,
        _plain(grade.out_of),
        grade_note(grade),
        *_word_figures(take.stored for take in sure_takes(grade)),
        " ".join(grade.concerns),
    )


def _plain_row(sheet: GradeSheet, grade: Grade) -> Sequence[Cell]:
    _, rate, accuracy = word_figures(take.stored for take in sure_takes(grade))
    latest = max((take.stored.recorded for take in grade.counted or grade.takes), default=None)
    return (
        grade.student.name,
        grade.student.number,
        sheet.assignment.name,
        None if latest is None else _written(latest, "%Y-%m-%d"),
        None if rate is None else round(rate),
        None if accuracy is None else whole_percent(accuracy),
        _rounded(fluency_of(grade)),
        _grade_cell(grade),
        _plain(grade.out_of),
        " · ".join(filter(None, [tr("Late") if grade.is_late else "", grade_note(grade)])),
    )


def _word_figures(takes: Iterable[Take]) -> tuple[Cell, Cell, Cell]:
    correct, rate, accuracy = word_figures(takes)
    return correct, rate and round(rate, 1), accuracy and round(accuracy, 3)


def _written(recorded: float, form: str) -> str:
    return datetime.fromtimestamp(max(recorded, 86_400)).strftime(form)


def _rule_rows(sheets: Sequence[GradeSheet]) -> Rows:
    rows: list[Sequence[Cell]] = [
        ("assignment", "from_score", "grade", "points", "retakes", "sentences", "accuracy_weight")
    ]
    for sheet in sheets:
        ways = sheet.rules.retakes.value, sheet.rules.sentences.value, sheet.rules.accuracy_weight
        rows += [
            (
                sheet.assignment.name,
                float(step.score),
                step.name or _plain(step.points),
                _plain(step.points),
                *ways,
            )
            for step in sheet.rules.steps
        ]
    return rows


def _grade_cell(grade: Grade) -> Cell:
    return (grade.step.name or _plain(grade.step.points)) if grade.step else None


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(float(number), 2)
