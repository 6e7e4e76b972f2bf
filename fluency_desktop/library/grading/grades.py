"""Each student's grade for an assignment: fair, never averaged silently, and fixed once it is exported."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import msgspec

from fluency_desktop.concerns import Concern, concerns_in, in_order
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.assignments import Assignment, get_assignment, students_of_assignment
from fluency_desktop.library.classes.classes import SchoolClass, get_class
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_of_assignment
from fluency_desktop.library.classes.students import Student
from fluency_desktop.library.grading.graded_takes import (
    GradedTake,
    Marks,
    Sorter,
    as_graded,
    keep_marks,
    kept_marks,
)
from fluency_desktop.library.grading.rules import Retakes, Rules, Step, rules_of, save_rules
from fluency_desktop.library.grading.situation import (
    HOLDING_CONCERNS,
    Choice,
    Decision,
    Gap,
    GapKind,
    Situation,
)
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.records import takes_of_students
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr


class Exported(Record, frozen=True):
    student_id: int
    score: float
    grade: str
    exported: float


class StandingGrade(Record, frozen=True):
    """A grade as it was exported, or as the teacher has since let it become."""

    student_id: int
    score: float
    points: float
    name: str
    rules: str  # as JSON
    decision_id: int | None

    @property
    def step(self) -> Step:
        return Step(self.score, self.points, self.name)

    @property
    def its_rules(self) -> Rules:
        return _rules_in(self.rules)


@dataclass(frozen=True)
class Grade:
    student: Student
    rules: Rules  # of an exported grade, those that it was exported with
    takes: Sequence[GradedTake]  # oldest first
    counted: Sequence[GradedTake]  # one a sentence
    unscored: list[GradedTake]  # those that leave a gap
    gaps: int  # sentences with no score
    situation: Situation
    decision: Decision | None
    score: float | None
    step: Step | None
    exported: Exported | None = None
    today: Grade | None = None  # where the grade stays put: what it would be if it did not

    @property
    def is_held(self) -> bool:
        return self.situation.needs_the_teacher and not self.decision and not self.step

    @property
    def is_waiting(self) -> bool:
        """For work that the teacher has asked for."""
        if self.decision:
            return self.decision.choice is Choice.ASK_FOR_MORE
        return bool(self.takes) and not self.is_held and not self.step

    @property
    def text(self) -> str:
        return self.step.grade if self.step else ""

    @property
    def out_of(self) -> float:
        return self.rules.out_of

    @property
    def concerns(self) -> tuple[Concern, ...]:
        """All that the app found in the takes that count or were set aside, and any other that holds it."""
        takes = (*self.counted, *self.unscored, *(take for take in self.takes if take.stored.set_aside))
        return in_order([*self.situation.concerns, *(c for take in takes for c in take.stored.found)])

    @property
    def accepted(self) -> tuple[Concern, ...]:
        """Those of the takes that count which the teacher has heard and let pass."""
        takes = (take.stored for take in self.counted)
        return in_order(c for take in takes for c in concerns_in(take.accepted & take.found_bits))

    @property
    def takes_counted(self) -> int:
        return len({take.stored.id for take in self.counted})

    @property
    def is_late(self) -> bool:
        return any(take.stored.is_late for take in (*self.counted, *self.unscored))

    @property
    def would_change(self) -> bool:
        return self.today is not None and self.today._earned != self._earned

    @property
    def has_moved(self) -> bool:
        """As `would_change`, but a change of the score within its grade counts too."""
        return self.today is not None and (self.would_change or self.today.score != self.score)

    @property
    def _earned(self) -> object:
        return self.step and (self.step.name, self.step.points, self.out_of)


@dataclass(frozen=True)
class GradeSheet:
    school_class: SchoolClass
    assignment: Assignment
    sentences: list[StoredSentence]
    rules: Rules
    grades: list[Grade]
    unclaimed: list[GradedTake]

    @property
    def moved(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.has_moved]

    @property
    def changed(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.would_change]


def grade_sheet(
    library: Library, assignment_id: int, rules: Rules | None = None, *, only: Sequence[Student] | None = None
) -> GradeSheet:
    """`rules` previews other rules. `only` leaves the other students out."""
    assignment = get_assignment(library, assignment_id)
    if assignment.class_id is None:
        raise FluencyError(tr("Homework is graded on the teacher’s computer."))
    rules = rules or rules_of(library, assignment_id)
    texts = sentences_of_assignment(library, assignment_id)
    takes: dict[int | None, list[GradedTake]] = defaultdict(list)
    students = students_of_assignment(library, assignment_id) if only is None else only
    listed = takes_of_students(library, assignment_id, [student.id for student in students])
    for take in as_graded(library, listed):
        takes[take.stored.student_id].append(take)
    decisions, exported, standing = rulings(library, assignment_id, students)
    kept = kept_marks(library, (take.id for take in listed if take.student_id in standing))
    sorter, grades = Sorter(texts), []
    for student in students:
        decision = decisions.get(student.id)
        grade = grade_from(student, takes[student.id], sorter, rules, decision, exported.get(student.id))
        if student.id in standing:
            grade = _staying_put(grade, standing[student.id], kept, sorter, decision)
        grades.append(grade)
    return GradeSheet(get_class(library, assignment.class_id), assignment, texts, rules, grades, takes[None])


def rulings(
    library: Library, assignment_id: int, students: Sequence[Student]
) -> tuple[dict[int, Decision], dict[int, Exported], dict[int, StandingGrade]]:
    """The latest of each kind, by student."""
    which = "WHERE assignment_id = ? AND student_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    chosen = [assignment_id, json.dumps([student.id for student in students])]
    return (
        {d.student_id: d for d in library.records(Decision, f"grade_decisions {which}", chosen)},
        {e.student_id: e for e in library.records(Exported, f"exported_grades {which}", chosen)},
        {s.student_id: s for s in library.records(StandingGrade, f"standing_grades {which}", chosen)},
    )


def decide(
    library: Library,
    assignment_id: int,
    grades: Iterable[Grade],
    choice: Choice | None,
    score: float | None = None,
) -> None:
    """None takes a decision back."""
    if choice is Choice.OWN_SCORE and not BUCKETS[0] <= (score or 0) <= BUCKETS[-1]:
        raise FluencyError(
            tr("A score is from {lowest} to {highest}.", lowest=BUCKETS[0], highest=BUCKETS[-1])
        )
    with library.operation(tr("Decide a grade")) as operation:
        for grade in grades:
            _delete(library, "grade_decisions", assignment_id, grade)
            if choice:
                operation.insert(
                    "grade_decisions",
                    assignment_id=assignment_id,
                    student_id=grade.student.id,
                    situation=msgspec.json.encode(grade.situation).decode(),
                    choice=choice.value,
                    score=score,
                )


def record_export(library: Library, sheet: GradeSheet, grades: Iterable[Grade]) -> None:
    """From now on these grades stay as they are in `sheet`."""
    with library.operation() as operation:
        if not (given := [grade for grade in grades if grade.score is not None]):
            return
        save_rules(library, sheet.assignment.id, sheet.rules)
        for grade in given:
            before = grade.exported
            if not before or (before.score, before.grade) != (grade.score, grade.text):
                operation.insert(
                    "exported_grades",
                    assignment_id=sheet.assignment.id,
                    student_id=grade.student.id,
                    score=grade.score,
                    grade=grade.text,
                    exported=time.time(),
                )
            _let_stand(library, sheet.assignment.id, grade)


def accept_changes(library: Library, assignment_id: int, grades: Iterable[Grade]) -> None:
    """Each becomes the `today` that the teacher was shown, and stays put in its turn."""
    with library.operation(tr("Update exported grades")):
        for grade in grades:
            if grade.today:
                _let_stand(library, assignment_id, grade.today)


def _let_stand(library: Library, assignment_id: int, grade: Grade) -> None:
    with library.operation() as operation:
        _delete(library, "standing_grades", assignment_id, grade)
        if not grade.step:
            return
        if not grade.decision:  # one that has lapsed must not come back with the kept takes
            _delete(library, "grade_decisions", assignment_id, grade)
        operation.insert(
            "standing_grades",
            assignment_id=assignment_id,
            student_id=grade.student.id,
            score=grade.score,
            points=grade.step.points,
            name=grade.step.name,
            rules=msgspec.json.encode(grade.rules).decode(),
            decision_id=grade.decision and grade.decision.id,
        )
        # A take that came after the export joins only when the teacher accepts the change, or scores it.
        joined = [t for t in grade.takes if t.is_rescored or t.is_remarked or t.stored.override]
        keep_marks(library, joined if grade.today else grade.takes)


def _delete(library: Library, table: str, assignment_id: int, grade: Grade) -> None:
    with library.operation() as operation:
        operation.execute(
            f"DELETE FROM {table} WHERE assignment_id = ? AND student_id = ?",
            [assignment_id, grade.student.id],
        )


@cache
def _rules_in(stored: str) -> Rules:
    return msgspec.json.decode(stored, type=Rules)


def _staying_put(
    today: Grade,
    standing: StandingGrade,
    kept: dict[tuple[int, int | None], Marks],
    sorter: Sorter,
    decision: Decision | None,
) -> Grade:
    """Only the teacher's own scores, marks and decisions move it; all else counts as it did at the export."""
    rules = standing.its_rules
    takes, basis, is_set = [], [], (decision and decision.id) != standing.decision_id
    for take in today.takes:
        if marks := kept.get((take.stored.id, today.student.id)):
            take = take.as_kept(marks)
        takes.append(take)
        if marks or take.stored.override:
            basis.append(take)
            is_set |= not marks or take.is_rescored or (take.is_remarked and rules.accuracy_weight > 0)
    if standing.decision_id and not decision:
        return today
    if decision and not {take.stored.id for take in basis} <= {*decision.about.takes}:
        decision = None
    then = grade_from(today.student, basis, sorter, rules, decision, today.exported, is_exported=True)
    if is_set:
        score, step = then.score, then.step
    else:
        score, step = standing.score, standing.step
    # Her change may bring a take to the front that she has never heard.
    if score is None or (score != standing.score and then.situation.concerns and not then.decision):
        return today
    return replace(then, takes=takes, situation=today.situation, score=score, step=step, today=today)


def grade_from(
    student: Student,
    takes: list[GradedTake],
    sorter: Sorter,
    rules: Rules,
    decision: Decision | None,
    exported: Exported | None,
    *,
    is_exported: bool = False,
) -> Grade:
    """Once it is exported, neither a concern nor a later take undoes it."""
    handed_in, strays = sorter.sort(takes)
    by_sentence = [[take for take in group if not take.stored.set_aside] for group in handed_in]
    strays = [take for take in strays if not take.stored.set_aside]
    chosen = [_choose(group, rules) for group in by_sentence]
    counted = [take for take in chosen if take]
    gaps = len(chosen) - len(counted)
    unscored = [
        take
        for group, best in zip(by_sentence, chosen, strict=True)
        for take in _unscored(group, best, rules)
    ]
    lacking = (
        _gaps(handed_in, by_sentence, chosen, strays, rules) if takes else (Gap(GapKind.NOTHING_HANDED_IN),)
    )
    # Takes of some other text stand in for missing sentences, but only if the teacher says so.
    stand_ins = sorted((take for take in strays if take.score), key=lambda take: -take.worth(rules))[:gaps]
    counted, gaps = counted + stand_ins, gaps - len(stand_ins)
    concerns = HOLDING_CONCERNS.intersection(c for take in counted for c in take.stored.concerns)
    situation = Situation(tuple(take.stored.id for take in takes), lacking, concerns)
    if decision and not (decision.fits(lacking) if is_exported else decision.settles(situation)):
        decision = None
    is_open = bool(lacking) if is_exported else situation.is_amiss
    choice = decision.choice if decision else Choice.NO_GRADE if is_open else Choice.AS_READ
    scores = [take.worth(rules) for take in counted] if choice.uses_the_takes else []
    if choice is Choice.MISSING_AS_LOWEST:
        scores += [BUCKETS[0]] * gaps
    if choice is Choice.OWN_SCORE and decision and decision.score:
        scores = [decision.score]
    score = round(rules.sentences.combine(scores), 2) if scores else None
    step = None if score is None else rules.step_for(score)
    return Grade(student, rules, takes, counted, unscored, gaps, situation, decision, score, step, exported)


def _choose(takes: Sequence[GradedTake], rules: Rules) -> GradedTake | None:
    scored = [take for take in reversed(takes) if take.score is not None]
    if len(scored) < 2 or rules.retakes is Retakes.LATEST:
        return scored[0] if scored else None
    return max(scored, key=lambda take: take.worth(rules))


def _unscored(takes: list[GradedTake], chosen: GradedTake | None, rules: Rules) -> list[GradedTake]:
    """Those of one sentence that should have counted."""
    if not chosen:
        return takes
    return takes[takes.index(chosen) + 1 :] if rules.retakes is Retakes.LATEST else []


def _gaps(
    handed_in: list[list[GradedTake]],
    groups: list[list[GradedTake]],
    chosen: list[GradedTake | None],
    strays: list[GradedTake],
    rules: Rules,
) -> tuple[Gap, ...]:
    """`groups` are those `handed_in`, without the takes that were set aside."""
    missing = sum(not group for group in handed_in)
    counts = {
        GapKind.MISSING: missing,
        GapKind.UNSCORED: sum(bool(group) and not take for group, take in zip(groups, chosen, strict=True)),
        GapKind.ASKED_AGAIN: sum(not group for group in groups) - missing,
    }
    gaps = [Gap(kind, count, len(groups)) for kind, count in counts.items() if count]
    if missing and strays:
        gaps.append(Gap(GapKind.STRAY_TAKES))
    if any(take and _unscored(group, take, rules) for group, take in zip(groups, chosen, strict=True)):
        gaps.append(Gap(GapKind.LATEST_UNSCORED))
    return tuple(gaps)
