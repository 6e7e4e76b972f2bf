"""The queue of held grades: what to ask the teacher next about each student, and her answers."""

from dataclasses import dataclass

from fluency_desktop.concerns import Concern, in_order
from fluency_desktop.library.grading.grades import Grade, GradeSheet, decide
from fluency_desktop.library.grading.situation import HOLDING_CONCERNS, Choice, GapKind
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take, accept_concerns, set_aside, set_override


@dataclass(frozen=True)
class Question:
    """About a take's concerns, a take without a score, or else work that is missing."""

    assignment_id: int
    grade: Grade
    take: Take | None = None
    concerns: tuple[Concern, ...] = ()
    stand_in: Take | None = None  # where work is missing: a take of some other text, which would count

    @property
    def can_accept(self) -> bool:
        return bool(self.grade.counted or self.concerns)

    @property
    def has_gaps(self) -> bool:
        return bool(self.grade.gaps and not self.concerns)

    def accept(self, library: Library) -> None:
        if self.take and self.concerns:
            accept_concerns(library, self.take.id, self.concerns)
        else:
            decide(library, self.assignment_id, [self.grade], Choice.AS_READ)

    def rescore(self, library: Library, score: float) -> None:
        if self.take:
            set_override(library, self.take.id, score)
        else:
            decide(library, self.assignment_id, [self.grade], Choice.OWN_SCORE, score)

    def count_gaps_as_lowest(self, library: Library) -> None:
        decide(library, self.assignment_id, [self.grade], Choice.MISSING_AS_LOWEST)

    def ask_again(self, library: Library) -> None:
        if not (take := self.take):
            decide(library, self.assignment_id, [self.grade], Choice.ASK_FOR_MORE)
            return
        # Three silent files of one sentence are one question.
        alike = [each.stored.id for each in self.grade.unscored if each.stored.text == take.text]
        set_aside(library, [take.id] if self.concerns else alike)


def questions(sheet: GradeSheet) -> list[Question]:
    """One for each student at a time. An exported grade is not held, but its new concerns are asked too."""
    asked = (_question(sheet.assignment.id, grade) for grade in sheet.grades)
    return [question for question in asked if question]


def _question(assignment_id: int, grade: Grade) -> Question | None:
    today = grade.today or grade
    if not today.is_held or (grade.decision and not grade.decision.choice.uses_the_takes):
        return None
    for take in today.counted:
        if concerns := HOLDING_CONCERNS.intersection(take.stored.concerns):
            return Question(assignment_id, grade, take.stored, in_order(concerns))
    if not grade.is_held:
        return None
    if grade.unscored:
        return Question(assignment_id, grade, grade.unscored[-1].stored)
    has_strays = any(gap.kind is GapKind.STRAY_TAKES for gap in grade.situation.gaps)
    return Question(
        assignment_id, grade, stand_in=grade.counted[-1].stored if has_strays and grade.counted else None
    )
