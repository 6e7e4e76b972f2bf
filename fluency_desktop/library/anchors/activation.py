"""What would happen if classes were scored with another anchor set."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import Enum, auto
from statistics import fmean

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fluency_desktop.library.anchors.held_out import ENOUGH_TO_JUDGE as ENOUGH_TO_JUDGE
from fluency_desktop.library.anchors.held_out import Rated, SpokenSet, held_out, rated_takes, spoken_set
from fluency_desktop.library.anchors.learning import learned
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.agreement import Agreement, agreement
from fluency_desktop.scoring.scale import nearest_bucket

MOVED = 0.25
# The least differences worth a word: in mean error, and in the share of takes that agree closely.
_NOTICEABLE, _NOTICEABLE_SHARE = 0.03, 0.075
_SURE = 1.3  # standard errors: chance gives as large a gain one time in ten
_EXTREMES, _TO_HEAR = 5, 3  # the weakest and strongest readers are one in this many


class Advice(Enum):
    USE = auto()
    KEEP = auto()  # the present set agrees better
    ALIKE = auto()
    MIXED = auto()  # mean error and close agreement do not say the same
    LIFTS_WEAKEST = auto()  # and her labels of them do not bear that out
    TOO_FEW = auto()
    UNSURE = auto()  # the difference may be chance


class Comparison(Struct, frozen=True):
    """With the teacher's labels. No take was scored with an anchor or a label of its own speaker."""

    now: Agreement
    then: Agreement
    chance: float = 0.0  # the standard error of the difference in mean error

    @property
    def advice(self) -> Advice:
        closer = self.now.mean_absolute_error - self.then.mean_absolute_error
        finer = self.then.fine - self.now.fine
        if self.now.count < ENOUGH_TO_JUDGE:
            return Advice.TOO_FEW
        if abs(closer) < _NOTICEABLE:
            return Advice.ALIKE if abs(finer) < _NOTICEABLE_SHARE else Advice.MIXED
        if closer * finer < 0:
            return Advice.MIXED
        if abs(closer) < _SURE * self.chance:
            return Advice.UNSURE
        return Advice.USE if closer > 0 else Advice.KEEP


class MovedTake(Struct, frozen=True):
    take_id: int
    now: float
    then: float
    label: float | None


class Readers(Struct, frozen=True):
    """The weakest students, or the strongest, by their present scores."""

    students: int
    now: float
    then: float
    teacher: float | None  # her mean label of those of their takes that have one
    then_labelled: float | None  # the new mean score of the same takes
    takes: list[MovedTake]  # to hear: one each of the first few, from the extreme inwards


class Preview(Struct, frozen=True):
    now: NDArray[np.float64]
    then: NDArray[np.float64]
    comparison: Comparison | None  # None without labels
    weakest: Readers | None = None  # None with fewer than two students
    strongest: Readers | None = None

    @property
    def advice(self) -> Advice:
        advice, weak = self.comparison.advice if self.comparison else Advice.TOO_FEW, self.weakest
        if advice in (Advice.TOO_FEW, Advice.KEEP) or not weak or weak.then - weak.now < MOVED:
            return advice
        if weak.teacher is None or weak.then_labelled is None or weak.then_labelled - weak.teacher >= MOVED:
            return Advice.LIFTS_WEAKEST
        return advice

    @property
    def buckets_now(self) -> Counter[int]:
        return _buckets(self.now)

    @property
    def buckets_then(self) -> Counter[int]:
        return _buckets(self.then)

    @property
    def rising(self) -> int:
        return int((self.then - self.now >= MOVED).sum())

    @property
    def falling(self) -> int:
        return int((self.now - self.then >= MOVED).sum())


def preview(library: Library, set_id: int | None, class_ids: Collection[int]) -> Preview:
    return _preview(library, spoken_set(library, set_id), class_ids, rated_takes(library, class_ids))


def preview_learned(library: Library, class_ids: Collection[int]) -> Preview:
    """Of the set that `learning.learn_set` would make."""
    rated = rated_takes(library, class_ids)
    return _preview(library, learned(rated), class_ids, rated)


def likely_classes(library: Library, set_id: int | None) -> list[int]:
    """Those that use a version of this set, else those that its anchors come from, else all."""
    guesses = (
        "SELECT classes.id FROM classes JOIN anchor_sets ON anchor_sets.id = anchor_set_id "
        "WHERE anchor_sets.name = (SELECT name FROM anchor_sets WHERE id = :set)",
        "SELECT DISTINCT class_id FROM anchors JOIN enrolments USING (student_id) WHERE set_id = :set",
        "SELECT id FROM classes",
    )
    return next((found for sql in guesses if (found := library.column(sql, {"set": set_id}))), [])


def _buckets(values: NDArray[np.float64]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for value, count in zip(*np.unique(values.round(1), return_counts=True), strict=True):
        counts[nearest_bucket(float(value))] += int(count)
    return counts


def _preview(library: Library, new: SpokenSet, class_ids: Collection[int], rated: Sequence[Rated]) -> Preview:
    rows = library.query(
        f"""
        SELECT takes.id, student_id, scores.value, vector
        FROM {scores.TAKES_IN_CLASSES}
        JOIN scores ON scores.take_id = takes.id
        CROSS JOIN analyses ON analyses.take_id = takes.id
        WHERE classes.id IN (SELECT value FROM json_each(?)) AND assignments.anchor_set_id IS NULL
            AND analyses.model = ?
        """,
        [json.dumps([*class_ids]), scores.current_model()],
    )
    if not rows:
        return Preview(np.empty(0), np.empty(0), None)
    ids, students, now, vectors = zip(*rows, strict=True)
    then = scores.scorer_of(*new.rows).values(scores.unpack_vectors(vectors))
    labels = {take.take_id: take.rating for take in rated}
    by_student: defaultdict[int, list[MovedTake]] = defaultdict(list)
    for take_id, student, before, after in zip(ids, students, now, then.tolist(), strict=True):
        if student is not None:
            by_student[student].append(MovedTake(take_id, before, after, labels.get(take_id)))
    ranked = sorted(by_student.values(), key=lambda takes: fmean(take.now for take in takes))
    few = max(1, round(len(ranked) / _EXTREMES))
    extremes = [_readers(order[:few]) for order in (ranked, ranked[::-1]) if len(ranked) > 1]
    return Preview(np.array(now), then, _comparison(library, new, rated) if rated else None, *extremes)


def _comparison(library: Library, new: SpokenSet, rated: Sequence[Rated]) -> Comparison:
    teacher, before = np.array([take.rating for take in rated]), np.empty(len(rated))
    for set_id in {take.set_id for take in rated}:
        own = [number for number, take in enumerate(rated) if take.set_id == set_id]
        before[own] = held_out(spoken_set(library, set_id), [rated[number] for number in own])
    after = held_out(new, rated)
    closer = np.abs(before - teacher) - np.abs(after - teacher)
    # A speaker's takes rise and fall together, so chance is reckoned by speaker.
    _, speakers = np.unique([take.speaker for take in rated], return_inverse=True)
    sums = np.bincount(speakers, closer - closer.mean())
    chance = np.sqrt(len(sums) * sums.var(ddof=1)) / len(rated) if len(sums) > 1 else np.inf
    return Comparison(agreement(before, teacher), agreement(after, teacher), float(chance))


def _readers(students: Sequence[Sequence[MovedTake]]) -> Readers:
    takes = [take for own in students for take in own]
    labelled = [take for take in takes if take.label]
    return Readers(
        len(students),
        fmean(take.now for take in takes),
        fmean(take.then for take in takes),
        fmean(take.label or 0 for take in labelled) if labelled else None,
        fmean(take.then for take in labelled) if labelled else None,
        [sorted(own, key=lambda take: take.now)[len(own) // 2] for own in students[:_TO_HEAR]],
    )
