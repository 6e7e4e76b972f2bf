"""The grades of a very large assignment, for a page that cannot wait for each take to be read."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import msgspec

from fluency_desktop.concerns import Concern
from fluency_desktop.library.classes.assignments import get_assignment, students_of_assignment
from fluency_desktop.library.classes.students import Student
from fluency_desktop.library.grading.graded_takes import GradedTake
from fluency_desktop.library.grading.grades import (
    Exported,
    Grade,
    GradeSheet,
    StandingGrade,
    grade_sheet,
    rulings,
)
from fluency_desktop.library.grading.plain_work import Work, summed_work
from fluency_desktop.library.grading.rules import Rules, Step, rules_of
from fluency_desktop.library.grading.situation import Situation
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.lateness import is_late_for

MANY_TAKES = 3_000
# A score times this is a whole number, which SQLite writes without rounding.
_EXACT = 2**52
# The teacher's own score is never mixed with accuracy.
_ACCURACIES = "group_concat(iif(override IS NULL AND accuracy IS NOT NULL, accuracy, 'null'))"
_IS_AS_KEPT = """EXISTS (SELECT 1 FROM kept_scores AS k WHERE k.take_id = take_details.id AND k.score
    AND (k.student_id, k.override, k.set_aside, k.marked)
    IS (take_details.student_id, take_details.override, take_details.set_aside, take_details.marked))"""


def quick_sheet(library: Library, assignment_id: int) -> GradeSheet:
    """As `grade_sheet`. Among many takes, those of plain work are read only when they are looked at."""
    if library.value("SELECT count(*) FROM takes WHERE assignment_id = ?", [assignment_id]) < MANY_TAKES:
        return grade_sheet(library, assignment_id)
    rules, students = rules_of(library, assignment_id), students_of_assignment(library, assignment_id)
    _, exported, standing = rulings(library, assignment_id, students)
    figures = (
        f"group_concat(CAST(result * {_EXACT} AS INTEGER))",
        _ACCURACIES if rules.accuracy_weight else "NULL",
        f"max({is_late_for(json.dumps(get_assignment(library, assignment_id).due))})",
        f"min({_IS_AS_KEPT})" if standing else "1",
    )
    works = {w.student_id: w for w in summed_work(library, "assignment_id = ?", assignment_id, figures)}
    in_full = cache(lambda student: grade_sheet(library, assignment_id, only=[student]).grades[0])
    grades: dict[int, Grade] = {}
    for student in students:
        if not ((work := works.get(student.id)) and work.is_plain):
            continue
        stands, (*_, is_as_kept) = standing.get(student.id), work.figures
        if not stands or (is_as_kept and not stands.decision_id):
            grades[student.id] = _plain_grade(student, work, rules, exported.get(student.id), stands, in_full)
    sheet = grade_sheet(library, assignment_id, only=[each for each in students if each.id not in grades])
    grades |= {grade.student.id: grade for grade in sheet.grades}
    return replace(sheet, grades=[grades[student.id] for student in students])


def _plain_grade(
    student: Student,
    work: Work,
    rules: Rules,
    exported: Exported | None,
    stands: StandingGrade | None,
    in_full: Callable[[Student], Grade],
) -> Grade:
    results, accuracies, is_late, _ = work.figures
    worths = [whole / _EXACT for whole in msgspec.json.decode(f"[{results}]")]
    if accuracies:
        worths = list(map(rules.weighed, worths, msgspec.json.decode(f"[{accuracies}]"), strict=True))
    situation = Situation(tuple(work.takes), (), frozenset())

    def made(
        rules: Rules, score: float, step: Step, whole: Callable[[], Grade], today: Grade | None
    ) -> Grade:
        takes, counted = (
            _Later(len(worths), lambda: whole().takes),
            _Later(len(worths), lambda: whole().counted),
        )
        return _PlainGrade(
            student,
            rules,
            takes,
            counted,
            [],
            0,
            situation,
            None,
            score,
            step,
            exported,
            today,
            bool(is_late),
        )

    score = round(rules.sentences.combine(worths), 2)
    today = made(
        rules, score, rules.step_for(score), lambda: in_full(student).today or in_full(student), None
    )
    return (
        made(stands.its_rules, stands.score, stands.step, partial(in_full, student), today)
        if stands
        else today
    )


@dataclass(frozen=True)
class _PlainGrade(Grade):
    """Knows all that a list shows of it without reading a take."""

    has_late_take: bool = False

    @property
    def accepted(self) -> tuple[Concern, ...]:
        return ()

    @property
    def takes_counted(self) -> int:
        return len(self.counted)

    @property
    def is_late(self) -> bool:
        return self.has_late_take


class _Later(Sequence[GradedTake]):
    def __init__(self, count: int, read: Callable[[], Sequence[GradedTake]]) -> None:
        self._count, self._read = count, read

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: Any) -> Any:
        return self._read()[place]
