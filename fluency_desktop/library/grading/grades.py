"""Each student's grade for an assignment: fair, never averaged silently, and fixed once it is exported."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import msgspec
from msgspec import Struct

from fluency_desktop.analysis.records import Status
from fluency_desktop.concerns import Concern
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import Assignment, get_assignment
from fluency_desktop.library.classes.classes import SchoolClass, get_class
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_in
from fluency_desktop.library.classes.students import Student, get_student, list_students
from fluency_desktop.library.grading.rules import Retakes, Rules, Step, rules_of, save_rules
from fluency_desktop.library.grading.situation import HOLDING_CONCERNS, Gap, GapKind, Situation
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.records import Take, list_takes
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr


class Choice(StrEnum):
    AS_READ = "as_read"  # from the takes that have a score
    MISSING_AS_LOWEST = "missing_as_lowest"
    OWN_SCORE = "own_score"
    NO_GRADE = "no_grade"


class AppScore(Record, frozen=True):
    """What the app made of a take, and with which model and anchors. An export keeps it."""

    take_id: int
    text: str | None
    status: Status
    score: float | None
    model: str
    anchor_set: str | None  # None: the bundled anchors
    anchor_set_version: int | None
    played_back: bool


class Decision(Record, frozen=True):
    student_id: int
    situation: str  # a Situation, as JSON
    choice: Choice
    score: float | None


class Exported(Record, frozen=True):
    student_id: int
    score: float
    grade: str
    exported: float


class GradedTake(Struct, frozen=True, gc=False):
    stored: Take
    app: AppScore  # as it was when the grade was exported, if it was
    teachers_score: float | None
    score: float | None  # the teacher's, else the app's
    is_kept: bool

    @property
    def concerns(self) -> frozenset[Concern]:
        """What only a later version of the app noticed leaves an exported grade alone."""
        later = set(self.stored.found) - {Concern.COPY, Concern.FLAGGED_AT_HOME} if self.is_kept else set()
        return frozenset(self.stored.concerns) - (
            later - {Concern.PLAYED_BACK} if self.app.played_back else later
        )

    @property
    def has_moved(self) -> bool:
        """Whether today's anchors and model would score it otherwise."""
        kept, now = (score and round(score, 2) for score in (self.app.score, self.stored.score))
        is_flagged_since = self.stored.flag is Flag.PLAYED_BACK and not self.app.played_back
        return self.teachers_score is None and (kept != now or is_flagged_since)


@dataclass(frozen=True)
class Grade:
    student: Student
    takes: list[GradedTake]  # oldest first
    counted: list[GradedTake]  # one a sentence
    gaps: int  # sentences with no score
    situation: Situation
    decision: Decision | None
    score: float | None
    step: Step | None
    exported: Exported | None

    @property
    def is_held(self) -> bool:
        return bool(self.takes and self.situation.is_amiss and not self.decision)

    @property
    def text(self) -> str:
        return self.step.grade if self.step else ""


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
        """Those whose exported scores have been kept against a change of anchors or model."""
        return [g for g in self.grades if g.exported and any(take.has_moved for take in g.takes)]


def grade_sheet(
    library: Library, assignment_id: int, rules: Rules | None = None, *, afresh: bool = False
) -> GradeSheet:
    """`rules` previews other rules, and `afresh` today's scores in place of the kept ones."""
    assignment = get_assignment(library, assignment_id)
    if assignment.class_id is None:
        raise FluencyError(tr("Homework is graded on the teacher’s computer."))
    rules = rules or rules_of(library, assignment_id)
    texts = sentences.sentences_of_assignment(library, assignment_id)
    takes: dict[int | None, list[GradedTake]] = defaultdict(list)
    for take in _takes(library, assignment_id, afresh):
        takes[take.stored.student_id].append(take)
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
        raise FluencyError(
            tr("A score is from {lowest} to {highest}.", lowest=BUCKETS[0], highest=BUCKETS[-1])
        )
    with library.operation(tr("Decide a grade")) as operation:
        for grade in grades:
            key = {"assignment_id": assignment_id, "student_id": grade.student.id}
            operation.execute(
                "DELETE FROM grade_decisions WHERE assignment_id = ? AND student_id = ?",
                [*key.values()],
            )
            if choice:
                situation = msgspec.json.encode(grade.situation).decode()
                operation.insert(
                    "grade_decisions", **key, situation=situation, choice=choice.value, score=score
                )


def record_export(library: Library, sheet: GradeSheet, grades: Iterable[Grade]) -> None:
    """From now on these grades rest on the app's scores as they are in `sheet`."""
    with library.operation() as operation:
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
    with library.operation(tr("Update exported grades")):
        for grade in grade_sheet(library, assignment_id, afresh=True).grades:
            if grade.exported:
                _keep(library, grade.takes)


def _keep(library: Library, takes: Iterable[GradedTake]) -> None:
    with library.operation() as operation:
        names = AppScore.__struct_fields__
        operation.executemany(
            f"INSERT INTO kept_scores ({', '.join(names)}) VALUES ({', '.join('?' * len(names))}) "
            f"ON CONFLICT (take_id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names)}",
            [msgspec.structs.astuple(take.app) for take in takes],
        )


def _takes(library: Library, assignment_id: int, afresh: bool) -> list[GradedTake]:
    source = "kept_scores WHERE take_id IN (SELECT id FROM takes WHERE assignment_id = ?)"
    kept = {} if afresh else {m.take_id: m for m in library.records(AppScore, source, [assignment_id])}
    found = list_takes(library, assignment_id=assignment_id)
    sets = {version.id: (version.name, version.version) for version in anchor_sets.list_versions(library)}
    takes = []
    for take in found:
        app = kept.get(take.id)
        # A corrected text is the teacher's doing, and ends the kept score.
        if not app or app.text != take.text:
            name, version = sets.get(take.score_anchor_set_id or 0, (None, None))
            model, is_played_back = take.score_model or "", take.flag is Flag.PLAYED_BACK
            app = AppScore(take.id, take.text, take.status, take.score, model, name, version, is_played_back)
        own = take.teachers_score
        takes.append(GradedTake(take, app, own, app.score if own is None else own, app is kept.get(take.id)))
    return takes


def _grade(
    student: Student,
    takes: list[GradedTake],
    sorter: "_Sorter",
    rules: Rules,
    decision: Decision | None,
    exported: Exported | None,
) -> Grade:
    by_sentence, strays = sorter.sort(takes)
    chosen = [_choose(group, rules) for group in by_sentence]
    counted = [take for take in chosen if take]
    gaps = len(chosen) - len(counted)
    lacking = _gaps(by_sentence, chosen, strays, rules) if takes else (Gap(GapKind.NOTHING_HANDED_IN),)
    # Takes of some other text stand in for missing sentences, but only if the teacher says so.
    stand_ins = sorted((take for take in strays if take.score), key=lambda take: -(take.score or 0))[:gaps]
    counted, gaps = counted + stand_ins, gaps - len(stand_ins)
    concerns = HOLDING_CONCERNS.intersection(
        c for take in counted if take.stored.concern_bits for c in take.concerns
    )
    situation = Situation(tuple(take.stored.id for take in takes), lacking, concerns)
    if decision and not msgspec.json.decode(decision.situation, type=Situation).covers(situation):
        decision = None
    scores = [take.score for take in counted if take.score is not None]
    choice = decision.choice if decision else Choice.NO_GRADE if situation.is_amiss else Choice.AS_READ
    if choice is Choice.MISSING_AS_LOWEST:
        scores += [BUCKETS[0]] * gaps
    if choice is Choice.OWN_SCORE and decision and decision.score:
        scores = [decision.score]
    score = round(rules.sentences.combine(scores), 2) if scores and choice is not Choice.NO_GRADE else None
    step = None if score is None else rules.step_for(score)
    return Grade(student, takes, counted, gaps, situation, decision, score, step, exported)


class _Sorter:
    """Sorts takes by the sentence that they read. One that reads several is a take of each.

    Its text decides; the sentence that it is filed under does only if the text is none of theirs.
    """

    def __init__(self, texts: Sequence[StoredSentence]) -> None:
        self._texts = texts
        self._places: dict[tuple[int | None, str | None], list[int]] = {}

    def sort(self, takes: list[GradedTake]) -> tuple[list[list[GradedTake]], list[GradedTake]]:
        """The takes of each sentence, and those of none."""
        if not self._texts:
            return [takes], []
        groups: list[list[GradedTake]] = [[] for _ in self._texts]
        strays = []
        for take in takes:
            if (key := (take.stored.sentence_id, take.stored.text)) not in self._places:
                by_id = [place for place, sentence in enumerate(self._texts) if sentence.id == key[0]]
                self._places[key] = sentences_in(key[1] or "", self._texts) or by_id
            for place in self._places[key]:
                groups[place].append(take)
            if not self._places[key]:
                strays.append(take)
        return groups, strays


def _choose(takes: list[GradedTake], rules: Rules) -> GradedTake | None:
    scored = [take for take in reversed(takes) if take.score is not None]
    if len(scored) < 2 or rules.retakes is Retakes.LATEST:
        return scored[0] if scored else None
    return max(scored, key=lambda take: take.score or 0)


def _gaps(
    groups: list[list[GradedTake]], chosen: list[GradedTake | None], strays: list[GradedTake], rules: Rules
) -> tuple[Gap, ...]:
    gaps = []
    if missing := sum(not group for group in groups):
        gaps.append(Gap(GapKind.MISSING, missing, len(groups)))
    if refused := sum(bool(group) and not take for group, take in zip(groups, chosen, strict=True)):
        gaps.append(Gap(GapKind.UNSCORED, refused, len(groups)))
    if missing and strays:
        gaps.append(Gap(GapKind.STRAY_TAKES))
    if rules.retakes is Retakes.LATEST and any(
        take and take is not group[-1] for group, take in zip(groups, chosen, strict=True)
    ):
        gaps.append(Gap(GapKind.LATEST_UNSCORED))
    return tuple(gaps)
