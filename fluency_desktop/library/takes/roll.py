"""Who has read an assignment, who was absent, and who is still to read."""

import time
from dataclasses import dataclass
from datetime import date

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_of_assignment
from fluency_desktop.library.classes.students import Student, get_student
from fluency_desktop.library.grading.graded_takes import GradedTake, Sorter, todays_takes
from fluency_desktop.library.grading.grades import Grade, grade_sheet
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.records import set_aside
from fluency_desktop.reasons import Reason
from fluency_desktop.translation import tr


@dataclass(frozen=True)
class Outcome:
    """What came of a take."""

    score: float | None
    reason: Reason | None  # why the app gave none
    words_correct: int | None
    words_correct_per_minute: float | None
    accuracy: float | None
    needs_a_look: bool

    @classmethod
    def of_stored(cls, graded: GradedTake) -> Outcome:
        take = graded.stored
        figures = take.words_correct, take.words_correct_per_minute, take.accuracy
        return cls(graded.score, take.reason, *figures, bool(take.concerns))

    @classmethod
    def of_new(cls, analysis: Analysis, score: float | None, flag: Flag | None) -> Outcome:
        needs_a_look = bool(analysis.concerns or flag or analysis.text is None)
        if not (measures := analysis.measures):
            return cls(score, analysis.reason, None, None, None, True)
        figures = measures.words_correct, measures.words_correct_per_minute, measures.accuracy
        return cls(score, analysis.reason, *figures, needs_a_look)


@dataclass(frozen=True)
class Turn:
    student: Student
    outcomes: tuple[Outcome | None, ...]  # one for each text
    absent: float | None  # when the teacher said so

    @property
    def unread(self) -> list[int]:
        """The places of the texts that have no score."""
        return [place for place, found in enumerate(self.outcomes) if not found or found.score is None]

    @property
    def is_done(self) -> bool:
        return not self.unread

    @property
    def is_absent(self) -> bool:
        return self.absent is not None and not self.is_done

    @property
    def is_due(self) -> bool:
        """Someone who was absent gets their turn on another day."""
        return not self.is_done and (self.absent is None or date.fromtimestamp(self.absent) != date.today())


@dataclass(frozen=True)
class Roll:
    assignment: Assignment
    sentences: list[StoredSentence]  # without any, each student speaks freely, once
    turns: list[Turn]

    def turn_of(self, student_id: int | None) -> Turn | None:
        return next((turn for turn in self.turns if turn.student.id == student_id), None)

    def due_after(self, student_id: int | None) -> Turn | None:
        """Down the list and round again, without that student."""
        first = next((n + 1 for n, turn in enumerate(self.turns) if turn.student.id == student_id), 0)
        others = (turn for turn in self.turns[first:] + self.turns[:first] if turn.student.id != student_id)
        return next((turn for turn in others if turn.is_due), None)


def load_roll(library: Library, assignment_id: int) -> Roll:
    """Its outcomes are those of the takes that the grades count."""
    sheet = grade_sheet(library, assignment_id)
    absent = dict(
        library.query("SELECT student_id, marked FROM absences WHERE assignment_id = ?", [assignment_id])
    )
    sorter = Sorter(sheet.sentences)

    def turn(grade: Grade) -> Turn:
        today = grade.today or grade
        groups, _ = sorter.sort([take for take in today.takes if not take.stored.set_aside])
        shown = [next((take for take in today.counted if take in g), g[-1] if g else None) for g in groups]
        outcomes = tuple(Outcome.of_stored(take) if take else None for take in shown)
        return Turn(grade.student, outcomes, absent.get(grade.student.id))

    return Roll(sheet.assignment, sheet.sentences, [turn(grade) for grade in sheet.grades])


def set_absent(library: Library, assignment_id: int, student_id: int, is_absent: bool) -> None:
    name = get_student(library, student_id).name
    caption = tr("Mark {name} absent", name=name) if is_absent else tr("Mark {name} present", name=name)
    with library.operation(caption) as operation:
        which = {"assignment_id": assignment_id, "student_id": student_id}
        operation.execute(
            "DELETE FROM absences WHERE assignment_id = :assignment_id AND student_id = :student_id", which
        )
        if is_absent:
            operation.insert("absences", **which, marked=time.time())


def settle_turn(library: Library, assignment_id: int, student_id: int, take_id: int) -> None:
    """After a take in class. A teacher records again when a reading was spoilt, so the best must not count.

    Of the student's takes of that text, all but the latest with a score are set aside.
    """
    own = [t for t in todays_takes(library, assignment_id) if t.stored.student_id == student_id]
    groups, _ = Sorter(sentences_of_assignment(library, assignment_id)).sort(own)
    for group in groups:
        if any(take.stored.id == take_id for take in group):
            # One that reads other texts too still stands for those.
            rivals = [t for t in group if not t.stored.set_aside and sum(t in other for other in groups) == 1]
            ranked = sorted(rivals, key=lambda take: (_has_a_score(take), take.stored.recorded))
            set_aside(library, [take.stored.id for take in ranked[:-1]])
    set_absent(library, assignment_id, student_id, False)


def _has_a_score(take: GradedTake) -> bool:
    """A new take is given its score only when the operation ends."""
    return take.stored.status is Status.SCORED or take.teachers_score is not None
