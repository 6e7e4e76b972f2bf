"""Each student's grade for an assignment: fair, never averaged silently, and fixed once it is exported."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from fluency_desktop.analysis.measuring import BETWEEN_SENTENCES
from fluency_desktop.analysis.records import Status
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import Assignment, get_assignment
from fluency_desktop.library.classes.classes import SchoolClass, get_class
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import Student, get_student, list_students
from fluency_desktop.library.grading.rules import Retakes, Rules, Step, rules_of, save_rules
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.records import Attempt, list_attempts
from fluency_desktop.scoring.scale import BUCKETS

NOTHING = "Nothing handed in"


class Choice(StrEnum):
    AS_READ = "as_read"  # from the takes that have a score
    MISSING_AS_LOWEST = "missing_as_lowest"
    OWN_SCORE = "own_score"
    NO_GRADE = "no_grade"


class Machine(Record, frozen=True):
    """The machine's word on a take, and what it was reached with."""

    attempt_id: int
    text: str | None
    status: Status
    score: float | None
    model: str
    anchors: str


class Decision(Record, frozen=True):
    student_id: int
    situation: str
    choice: Choice
    score: float | None


class Exported(Record, frozen=True):
    student_id: int
    score: float
    grade: str
    exported: float


class Take(Struct, frozen=True, gc=False):
    attempt: Attempt
    machine: Machine  # as it was when the grade was exported, if it was
    teachers_score: float | None
    score: float | None  # the teacher's, else the machine's

    @property
    def has_moved(self) -> bool:
        """Whether today's anchors and model would score it otherwise."""
        kept, now = (score and round(score, 2) for score in (self.machine.score, self.attempt.score))
        return self.teachers_score is None and kept != now


@dataclass(frozen=True)
class Grade:
    student: Student
    takes: list[Take]  # oldest first
    counted: list[Take]  # one a sentence
    gaps: int  # sentences with no score
    situation: str  # why the teacher must decide; "" if nothing is amiss
    decision: Decision | None
    score: float | None
    step: Step | None
    exported: Exported | None

    @property
    def is_held(self) -> bool:
        return bool(self.takes and self.situation and not self.decision)

    @property
    def text(self) -> str:
        return self.step.grade if self.step else ""

    @property
    def note(self) -> str:
        if self.decision:
            return {
                Choice.AS_READ: "Graded on what was scored",
                Choice.MISSING_AS_LOWEST: "Sentences without a score count as 1",
                Choice.OWN_SCORE: "The teacher’s own score",
                Choice.NO_GRADE: "No grade, by the teacher’s choice",
            }[self.decision.choice]
        return f"Held: {self.situation}" if self.is_held else self.situation


@dataclass(frozen=True)
class GradeSheet:
    school_class: SchoolClass
    assignment: Assignment
    sentences: list[StoredSentence]
    rules: Rules
    grades: list[Grade]
    unclaimed: list[Take]

    @property
    def moved(self) -> list[Grade]:
        """Those whose exported scores have been kept against a change of anchors or model."""
        return [g for g in self.grades if g.exported and any(take.has_moved for take in g.takes)]


def grade_sheet(
    library: Library, assignment_id: int, rules: Rules | None = None, *, afresh: bool = False
) -> GradeSheet:
    """`rules` previews other rules, and `afresh` today's scores in place of the kept ones."""
    assignment = get_assignment(library, assignment_id)
    if assignment.class_id is None:
        raise FluencyError("Homework is graded on the teacher’s computer.")
    rules = rules or rules_of(library, assignment_id)
    texts = sentences.sentences_of_assignment(library, assignment_id)
    takes: dict[int | None, list[Take]] = defaultdict(list)
    for take in _takes(library, assignment_id, afresh):
        takes[take.attempt.student_id].append(take)
    source = "WHERE assignment_id = ? ORDER BY id"
    decisions = {
        d.student_id: d for d in library.records(Decision, f"grade_decisions {source}", [assignment_id])
    }
    exported = {
        e.student_id: e for e in library.records(Exported, f"exported_grades {source}", [assignment_id])
    }
    students = list_students(library, assignment.class_id)
    # Review can give a take to a student of another class.
    students += [get_student(library, s) for s in takes.keys() - {s.id for s in students} if s]
    sorter = _Sorter(texts)
    grades = [
        _grade(s, takes[s.id], sorter, rules, decisions.get(s.id), exported.get(s.id)) for s in students
    ]
    school_class = get_class(library, assignment.class_id)
    return GradeSheet(school_class, assignment, texts, rules, grades, takes[None])


def decide(
    library: Library,
    assignment_id: int,
    grades: Iterable[Grade],
    choice: Choice | None,
    score: float | None = None,
) -> None:
    """None takes a decision back."""
    if choice is Choice.OWN_SCORE and not BUCKETS[0] <= (score or 0) <= BUCKETS[-1]:
        raise FluencyError(f"A score is from {BUCKETS[0]} to {BUCKETS[-1]}.")
    with library.operation("Decide a grade") as operation:
        for grade in grades:
            key = {"assignment_id": assignment_id, "student_id": grade.student.id}
            operation.execute(
                "DELETE FROM grade_decisions WHERE assignment_id = ? AND student_id = ?",
                [*key.values()],
            )
            if choice:
                situation = _fingerprint(grade.situation, grade.takes)
                operation.insert(
                    "grade_decisions", **key, situation=situation, choice=choice.value, score=score
                )


def record_export(library: Library, sheet: GradeSheet, grades: Iterable[Grade]) -> None:
    """From now on these grades rest on the machine's scores as they are in `sheet`."""
    with library.operation("Export grades", undoable=False) as operation:
        if not (given := [grade for grade in grades if grade.score is not None]):
            return
        save_rules(library, sheet.assignment.id, sheet.rules)
        for grade in given:
            if not grade.exported or (grade.exported.score, grade.exported.grade) != (
                grade.score,
                grade.text,
            ):
                operation.insert(
                    "exported_grades",
                    assignment_id=sheet.assignment.id,
                    student_id=grade.student.id,
                    score=grade.score,
                    grade=grade.text,
                    exported=time.time(),
                )
            _keep(library, grade.takes)


def regrade(library: Library, assignment_id: int) -> None:
    """The teacher asks for today's anchors and model. The new scores are kept in their turn."""
    with library.operation("Update exported grades"):
        for grade in grade_sheet(library, assignment_id, afresh=True).grades:
            if grade.exported:
                _keep(library, grade.takes)


def _keep(library: Library, takes: Iterable[Take]) -> None:
    with library.operation("Keep scores") as operation:
        operation.executemany(
            "INSERT INTO kept_scores (attempt_id, text, status, score, model, anchors) "
            "VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (attempt_id) DO UPDATE SET text = excluded.text, status = excluded.status, "
            "score = excluded.score, model = excluded.model, anchors = excluded.anchors",
            [
                (m.attempt_id, m.text, m.status.value, m.score, m.model, m.anchors)
                for m in (t.machine for t in takes)
            ],
        )


def _takes(library: Library, assignment_id: int, afresh: bool) -> list[Take]:
    source = "kept_scores WHERE attempt_id IN (SELECT id FROM attempts WHERE assignment_id = ?)"
    kept = {} if afresh else {m.attempt_id: m for m in library.records(Machine, source, [assignment_id])}
    found = list_attempts(library, assignment_id=assignment_id)
    titles = {used: anchor_sets.set_title(library, used) for used in {a.score_anchor_set_id for a in found}}
    takes = []
    for attempt in found:
        machine = kept.get(attempt.id)
        # A corrected text is the teacher's doing, and ends the kept score.
        if not machine or machine.text != attempt.text:
            anchors = "" if attempt.score is None else titles[attempt.score_anchor_set_id]
            model = attempt.score_model or ""
            machine = Machine(attempt.id, attempt.text, attempt.status, attempt.score, model, anchors)
        own = attempt.teachers_score
        takes.append(Take(attempt, machine, own, machine.score if own is None else own))
    return takes


def _grade(
    student: Student,
    takes: list[Take],
    sorter: "_Sorter",
    rules: Rules,
    decision: Decision | None,
    exported: Exported | None,
) -> Grade:
    by_sentence, strays = sorter.sort(takes)
    chosen = [_choose(group, rules) for group in by_sentence]
    counted = [take for take in chosen if take]
    gaps = len(chosen) - len(counted)
    reasons = _gap_reasons(by_sentence, chosen, strays, rules) if takes else [NOTHING]
    # Takes of some other text stand in for missing sentences, but only if the teacher says so.
    stand_ins = sorted((take for take in strays if take.score), key=lambda take: -(take.score or 0))[:gaps]
    counted, gaps = counted + stand_ins, gaps - len(stand_ins)
    situation = "; ".join(dict.fromkeys([*reasons, *_doubts(counted)]))
    if decision and decision.situation != _fingerprint(situation, takes):
        decision = None
    scores = [take.score for take in counted if take.score is not None]
    choice = decision.choice if decision else Choice.NO_GRADE if situation else Choice.AS_READ
    if choice is Choice.MISSING_AS_LOWEST:
        scores += [BUCKETS[0]] * gaps
    if choice is Choice.OWN_SCORE and decision and decision.score:
        scores = [decision.score]
    score = round(rules.sentences.combine(scores), 2) if scores and choice is not Choice.NO_GRADE else None
    step = None if score is None else rules.step_for(score)
    return Grade(student, takes, counted, gaps, situation, decision, score, step, exported)


class _Sorter:
    """Sorts takes by the sentence that they read. A take that reads several is a take of each."""

    def __init__(self, texts: Sequence[StoredSentence]) -> None:
        self._texts = texts
        self._places: dict[tuple[int | None, str | None], list[int]] = {}

    def sort(self, takes: list[Take]) -> tuple[list[list[Take]], list[Take]]:
        """The takes of each sentence, and those of none."""
        if not self._texts:
            return [takes], []
        groups: list[list[Take]] = [[] for _ in self._texts]
        strays = []
        for take in takes:
            if (key := (take.attempt.sentence_id, take.attempt.text)) not in self._places:
                said = (key[1] or "").split(BETWEEN_SENTENCES)
                self._places[key] = [n for n, s in enumerate(self._texts) if s.id == key[0] or s.text in said]
            for place in self._places[key]:
                groups[place].append(take)
            if not self._places[key]:
                strays.append(take)
        return groups, strays


def _choose(takes: list[Take], rules: Rules) -> Take | None:
    scored = [take for take in reversed(takes) if take.score is not None]
    if len(scored) < 2 or rules.retakes is Retakes.LATEST:
        return scored[0] if scored else None
    return max(scored, key=lambda take: take.score or 0)


def _gap_reasons(
    groups: list[list[Take]], chosen: list[Take | None], strays: list[Take], rules: Rules
) -> list[str]:
    def share(count: int) -> str:
        return f"{count} of {len(groups)} sentences" if len(groups) > 1 else "the sentence"

    reasons = []
    if missing := sum(not group for group in groups):
        reasons.append(f"{share(missing)} missing")
    if refused := sum(bool(group) and not take for group, take in zip(groups, chosen, strict=True)):
        reasons.append(f"{share(refused)} could not be scored")
    if missing and strays:
        reasons.append("a take of no known sentence" if len(strays) == 1 else "takes of no known sentence")
    if rules.retakes is Retakes.LATEST and any(
        take and take is not group[-1] for group, take in zip(groups, chosen, strict=True)
    ):
        reasons.append("the latest take could not be scored")
    return reasons


def _doubts(counted: list[Take]) -> Iterable[str]:
    for take in counted:
        if take.attempt.disputed and take.attempt.override is None:
            yield "the raters disagree"
        if take.teachers_score is None and take.attempt.text is None:
            yield "scored without its text"
        if take.teachers_score is None and take.attempt.flag:
            yield take.attempt.flag[:1].lower() + take.attempt.flag[1:].rstrip(".")


def _fingerprint(situation: str, takes: Sequence[Take]) -> str:
    """A decision is about the work as it stood, so a later take brings the question back."""
    return f"{situation} {[take.attempt.id for take in takes]}"
