"""What a student's work for an assignment came to: the takes that Grades counts, as scored today."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from statistics import fmean

from msgspec import Struct

from fluency_desktop.library.classes.passages import word_count
from fluency_desktop.library.classes.sentences import sentences_of_assignment
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.grading.graded_takes import GradedTake, Sorter, as_graded
from fluency_desktop.library.grading.grades import Grade, grade_from
from fluency_desktop.library.grading.plain_work import summed_work
from fluency_desktop.library.grading.rules import rules_of
from fluency_desktop.library.grading.situation import HOLDING_CONCERNS, Choice, Decision
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take, get_takes

# In less, one hesitation moves the rate of reading too much for it to be followed.
LEAST_WORDS, LEAST_SECONDS = 40, 30
# A file without a date of its own says 1970 or 1980.
_EARLIEST_DATE, DAY = 946_684_800, 86_400


class Kind(Enum):
    """Rates of reading can be compared only within one."""

    TIMED = auto()
    PASSAGE = auto()
    SENTENCES = auto()


class Occasion(Struct, frozen=True, gc=False):
    """An assignment, as growth sees it."""

    id: int
    class_id: int
    name: str
    created: float
    kind: Kind


class Result(Struct, frozen=True, gc=False):
    """Work that is held, set aside or given no grade has no figures."""

    student_id: int
    occasion: Occasion
    when: float
    fluency: float | None = None
    accuracy: float | None = None
    words_a_minute: float | None = None
    is_held: bool = False


def class_results(library: Library, class_id: int) -> list[Result]:
    """Oldest first."""
    return _results(library, "assignment_id IN (SELECT id FROM assignments WHERE class_id = ?)", class_id)


def student_results(library: Library, student_ids: Iterable[int]) -> list[Result]:
    """In all of their classes, oldest first."""
    theirs = "student_id IN (SELECT value FROM json_each(?))"
    return _results(library, theirs, json.dumps(list(student_ids)))


def occasions(library: Library, assignment_ids: Iterable[int]) -> dict[int, Occasion]:
    """Without homework from another library, which has no class."""
    chosen = [json.dumps(list(assignment_ids))]
    sizes = defaultdict(list)
    sentences = "sentences WHERE assignment_id IN (SELECT value FROM json_each(?))"
    for row, text in zip(*library.columns(["assignment_id", "text"], sentences, chosen), strict=True):
        sizes[row].append(word_count(text))
    columns = library.columns(
        ["id", "class_id", "name", "created", "time_limit"],
        "assignments WHERE class_id AND id IN (SELECT value FROM json_each(?))",
        chosen,
    )
    return {
        row: Occasion(row, class_id, name, created, _kind(sizes[row], limit))
        for row, class_id, name, created, limit in zip(*columns, strict=True)
    }


def sure_takes(grade: Grade) -> list[GradedTake]:
    """Those that a grade rests on, each once. Her own score for it all clears no doubt about a take."""
    takes = {take.stored.id: take for take in grade.counted}.values() if grade.step else ()
    if grade.decision and grade.decision.choice is Choice.OWN_SCORE:
        return [take for take in takes if HOLDING_CONCERNS.isdisjoint(take.stored.concerns)]
    return list(takes)


def word_figures(takes: Iterable[Take]) -> tuple[int, float, float] | tuple[None, None, None]:
    """All their words correct, and the means of their rates and of their accuracies."""
    figures = [
        (take.words_correct, take.words_correct_per_minute or 0, take.accuracy or 0)
        for take in takes
        if take.words_correct is not None
    ]
    if not figures:
        return None, None, None
    correct, rates, shares = zip(*figures, strict=True)
    return sum(correct), fmean(rates), fmean(shares)


def fluency_of(grade: Grade) -> float | None:
    """The mean of the takes that count, whatever the rules make of them, unless she has scored it all."""
    if grade.decision and grade.decision.choice is Choice.OWN_SCORE:
        return grade.score
    scores = [take.score for take in grade.counted if take.score is not None]
    return fmean(scores) if scores and grade.step else None


def result_of(grade: Grade, occasion: Occasion) -> Result:
    takes = sure_takes(grade)
    when = _dated(max((take.stored.recorded for take in takes or grade.takes), default=0), occasion)
    if not grade.step:
        return Result(grade.student.id, occasion, when, is_held=grade.is_held)
    _, rate, accuracy = word_figures(take.stored for take in takes)
    return Result(grade.student.id, occasion, when, fluency_of(grade), accuracy, rate)


def _results(library: Library, condition: str, value: object) -> list[Result]:
    figures = "max(recorded)", "avg(result)", "avg(accuracy)", "avg(words_correct_per_minute)"
    works = list(summed_work(library, condition, value, figures))
    decided = f"SELECT assignment_id, student_id, id FROM grade_decisions WHERE {condition}"
    decisions = {(row, student): decision for row, student, decision in library.query(decided, [value])}
    known = occasions(library, {*(work.assignment_id for work in works), *(row for row, _ in decisions)})
    results, others = [], list[int]()
    for row, student, takes, is_plain, (latest, *means) in works:
        if not (occasion := known.get(row)):
            continue
        if is_plain:
            results.append(Result(student, occasion, _dated(latest, occasion), *means))
        else:
            others += takes
    results += (result_of(grade, known[row]) for row, grade in _grades(library, others, decisions))
    return sorted(results, key=lambda result: (result.when, result.occasion.id))


def _grades(
    library: Library, take_ids: list[int], decision_ids: dict[tuple[int, int], int]
) -> Iterator[tuple[int, Grade]]:
    """Each with its assignment. The decisions are by assignment and student."""
    work: dict[tuple[int, int], list[GradedTake]] = {key: [] for key in decision_ids}
    for take in as_graded(library, sorted(get_takes(library, take_ids), key=lambda t: (t.recorded, t.id))):
        work.setdefault((take.stored.assignment_id or 0, take.stored.student_id or 0), []).append(take)
    source = "grade_decisions WHERE id IN (SELECT value FROM json_each(?))"
    decisions = {d.id: d for d in library.records(Decision, source, [json.dumps([*decision_ids.values()])])}
    student = cache(lambda row: get_student(library, row))
    grading = cache(lambda row: (Sorter(sentences_of_assignment(library, row)), rules_of(library, row)))
    for (row, student_id), takes in work.items():
        decision = decisions.get(decision_ids.get((row, student_id), 0))
        grade = grade_from(student(student_id), takes, *grading(row), decision, None)
        if takes or grade.step:
            yield row, grade


def _kind(sizes: list[int], time_limit: float | None) -> Kind:
    if min(sizes, default=0) < LEAST_WORDS or (time_limit and time_limit < LEAST_SECONDS):
        return Kind.SENTENCES
    return Kind.TIMED if time_limit else Kind.PASSAGE


def _dated(recorded: float, occasion: Occasion) -> float:
    return recorded if _EARLIEST_DATE < recorded < time.time() + DAY else occasion.created
