"""Which takes to label next, how to find a bucket by comparing, and how well raters agree."""

import json
import random
from collections import Counter
from enum import Enum, auto
from itertools import combinations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_SUSPECT
from fluency_desktop.library.takes.labels import list_raters
from fluency_desktop.library.takes.review import Selection, selected
from fluency_desktop.scoring.agreement import Agreement, agreement
from fluency_desktop.scoring.scale import BUCKETS

BATCH = 10
# A teacher's lead over the app is believed by half after this many labels.
_HALF_TRUST = 5


class Queue(Struct, frozen=True):
    next: list[int]  # takes
    waiting: int
    labelled: dict[int, int]  # by this rater, in each bucket


class _Candidate(Struct, frozen=True):
    take_id: int
    student_id: int | None
    bucket: int
    urgency: int  # 0 settles a dispute, 1 confirms another rater's label, 2 is new, 3 adds little
    distance: float  # from the middle of the bucket


def label_queue(
    library: Library, rater_id: int, selection: Selection, passed: frozenset[int] = frozenset()
) -> Queue:
    """The takes that would most improve the anchors, other than those `passed` over.

    A disputed take comes first, then one that a second label would confirm. After those, the thinnest
    bucket gets the take that is likeliest to belong in it, from the speaker heard least.
    """
    condition, values = selected(library, selection)
    values |= {"rater": rater_id, "passed": json.dumps([*passed])}
    mine = library.query(
        f"""
        SELECT labels.value, student_id, count(*), total(labels.value - score)
        FROM labels CROSS JOIN take_details ON take_details.id = take_id
        WHERE rater_id = :rater AND {condition} GROUP BY 1, 2
        """,
        values,
    )
    per_bucket: Counter[int] = Counter(dict.fromkeys(BUCKETS, 0))
    per_student: Counter[int | None] = Counter()
    for bucket, student_id, count, _ in mine:
        per_bucket[bucket] += count
        per_student[student_id] += count
    values["lead"] = sum(row[3] for row in mine) / (per_bucket.total() + _HALF_TRUST)
    # One candidate for each speaker and bucket; SQLite takes `id` from the row where the minimum is.
    rows = library.query(
        f"""
        SELECT id, student_id, CAST(round(expected) AS INTEGER), urgency,
            min(abs(expected - round(expected))), count(*)
        FROM (
            SELECT id, student_id, max(1, min(5, coalesce(label, score + :lead))) AS expected,
                CASE WHEN disputed THEN 0 WHEN {IS_SUSPECT} THEN 3
                    WHEN label IS NULL THEN 2
                    WHEN (SELECT count(*) FROM labels WHERE take_id = take_details.id) = 1 THEN 1
                    ELSE 3 END AS urgency
            FROM take_details
            WHERE {condition} AND score IS NOT NULL AND id NOT IN (SELECT value FROM json_each(:passed))
                AND id NOT IN (SELECT take_id FROM labels WHERE rater_id = :rater)
        ) GROUP BY 2, 3, 4
        """,
        values,
    )
    labelled = dict(per_bucket)
    candidates = [_Candidate(*row[:5]) for row in rows]
    chosen: list[_Candidate] = []
    while candidates and len(chosen) < BATCH:
        best = min(
            candidates, key=lambda c: (c.urgency, per_bucket[c.bucket], per_student[c.student_id], c.distance)
        )
        candidates.remove(best)
        chosen.append(best)
        per_bucket[best.bucket] += 1
        per_student[best.student_id] += 1
    # Shuffled, or the order would give the app's scores away.
    random.Random(sum(c.take_id for c in chosen)).shuffle(chosen)
    chosen.sort(key=lambda candidate: candidate.urgency)
    return Queue([c.take_id for c in chosen], sum(row[5] for row in rows), labelled)


class Answer(Enum):
    MORE_FLUENT = 1
    SAME = 0
    LESS_FLUENT = -1


class BucketSearch(Struct, frozen=True):
    """Halves the scale with each comparison. A take that falls between two buckets goes to the nearer."""

    low: int = BUCKETS[0]
    high: int = BUCKETS[-1]
    found: int | None = None

    @property
    def is_between(self) -> bool:
        """Then it is more fluent than `high`'s example and less fluent than `low`'s."""
        return self.found is None and self.low > self.high

    @property
    def against(self) -> int:
        """The bucket to compare with next: of two, the one nearer the middle of the scale."""
        return (self.low + self.high + (self.high < 3)) // 2

    def answered(self, answer: Answer) -> "BucketSearch":
        """Between two buckets, more fluent means nearer the upper one."""
        if self.is_between:
            choices = {Answer.MORE_FLUENT: self.low, Answer.LESS_FLUENT: self.high}
            return BucketSearch(self.low, self.high, choices.get(answer))
        if answer is Answer.SAME or self.against + answer.value not in BUCKETS:
            return BucketSearch(self.low, self.high, self.against)
        if answer is Answer.MORE_FLUENT:
            return BucketSearch(self.against + 1, self.high)
        return BucketSearch(self.low, self.against - 1)


class Judge(Enum):
    """Those who are no one rater."""

    APP = auto()
    ALL_RATERS = auto()


class Pairing(Struct, frozen=True):
    """Two judges, and their ratings of the takes that both rated."""

    first: str | Judge  # a rater's name
    second: str | Judge
    points: NDArray[np.float64]  # a row a take
    agreement: Agreement


def pairings(library: Library, selection: Selection) -> list[Pairing]:
    """Each rater with the app, the raters together with the app, and each rater with each other."""
    condition, values = selected(library, selection)
    labelled = f"take_details WHERE label IS NOT NULL AND {condition}"
    columns = library.columns(["id", "score", "iif(disputed, NULL, label)"], labelled, values)
    takes, scores, agreed = np.array(columns, float)
    raters: list[tuple[str | Judge, NDArray[np.float64]]] = []
    for rater in list_raters(library):
        given = library.columns(["take_id", "value"], "labels WHERE rater_id = ?", [rater.id])
        _, places, among = np.intersect1d(takes, given[0], assume_unique=True, return_indices=True)
        if len(places):
            ratings = np.full(len(takes), np.nan)
            ratings[places] = np.take(given[1], among)
            raters.append((rater.name, ratings))
    together = [(Judge.ALL_RATERS, agreed)] if len(raters) > 1 else []
    pairs = [(rater, (Judge.APP, scores)) for rater in [*together, *raters]]
    found = []
    for (first, ours), (second, theirs) in [*pairs, *combinations(raters, 2)]:
        points = np.stack([ours, theirs], axis=1)[~np.isnan(ours + theirs)]
        if len(points):
            found.append(Pairing(first, second, points, agreement(*points.T)))
    return found


def count_disputed(library: Library, selection: Selection) -> int:
    condition, values = selected(library, selection)
    return int(library.value(f"SELECT count(*) FROM take_details WHERE disputed AND {condition}", values))
