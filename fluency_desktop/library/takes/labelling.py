"""Which takes to label next, how to find a bucket by comparing, and how well raters agree."""

import json
import random
from enum import Enum, auto
from itertools import combinations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_SUSPECT
from fluency_desktop.library.takes.labels import STEP, list_raters
from fluency_desktop.library.takes.review import Selection, selected
from fluency_desktop.scoring.agreement import Agreement, agreement
from fluency_desktop.scoring.scale import BUCKETS

BATCH = 10
_LATEST_CONSIDERED = 2_000  # of the takes that wait: ample to choose from, and quick to rank


class Queue(Struct, frozen=True):
    next: list[int]  # takes
    waiting: int
    labelled: dict[float, int]  # how often this rater gave each label


def label_queue(
    library: Library, rater_id: int, selection: Selection, passed: frozenset[int] = frozenset()
) -> Queue:
    """The takes that would most improve the anchors, other than those `passed` over.

    A disputed take comes first, then one that a second label would confirm, then those without a label.
    Among each, those whose labels would say most about the teacher's scale.
    """
    # Imported late: ONNX Runtime would slow the window's start.
    from fluency_desktop.scoring.choosing import most_telling

    condition, values = selected(library, selection)
    values |= {"rater": rater_id, "passed": json.dumps([*passed]), "model": scores.current_model()}
    own = "id IN (SELECT take_id FROM labels WHERE rater_id = :rater)"
    is_passed = "id IN (SELECT value FROM json_each(:passed))"
    waiting = f"{condition} AND score IS NOT NULL AND NOT {own} AND NOT {is_passed}"
    urgency = f"""CASE WHEN disputed THEN 0 WHEN {IS_SUSPECT} THEN 3 WHEN label IS NULL THEN 2
        WHEN (SELECT count(*) FROM labels WHERE take_id = take_details.id) = 1 THEN 1 ELSE 3 END"""
    # Takes that were passed over are mostly in hand, and about to be labelled.
    heard, offered = (
        library.query(
            f"""
            SELECT id, coalesce(student_id, -id), urgency, iif(model = :model, vector, NULL), score FROM (
                SELECT id, student_id, score, {urgency} AS urgency FROM take_details
                WHERE {which} ORDER BY urgency, id DESC LIMIT {_LATEST_CONSIDERED}
            ) CROSS JOIN analyses ON take_id = id ORDER BY id
            """,
            values,
        )
        for which in (f"{condition} AND score IS NOT NULL AND ({own} OR {is_passed})", waiting)
    )
    chosen = []
    if offered:
        ids, speakers, urgencies, stored, shown = zip(*offered, *heard, strict=True)
        vectors = scores.unpack_vectors(
            [v or scores.pack_vector(scores.likeness(s)) for v, s in zip(stored, shown, strict=True)]
        )
        chosen = most_telling(vectors, np.array(speakers), np.array(urgencies[: len(offered)]), BATCH)
        # Shuffled, or the order would give the app's scores away. The first few matter most, so by fives.
        turn = random.Random(sum(ids[index] for index in chosen)).random
        order = {index: (urgencies[index], place // 5, turn()) for place, index in enumerate(chosen)}
        chosen = [ids[index] for index in sorted(chosen, key=order.__getitem__)]
    given = library.query(
        f"""
        SELECT labels.value, count(*) FROM labels CROSS JOIN take_details ON take_details.id = take_id
        WHERE rater_id = :rater AND {condition} GROUP BY 1
        """,
        values,
    )
    count = library.value(f"SELECT count(*) FROM take_details WHERE {waiting}", values)
    return Queue(chosen, count, dict.fromkeys(BUCKETS, 0) | dict(given))


class Answer(Enum):
    MORE_FLUENT = 1
    SAME = 0
    LESS_FLUENT = -1


class BucketSearch(Struct, frozen=True):
    """Halves the scale with each comparison. A take that falls between two buckets is rated between them."""

    low: int = BUCKETS[0]
    high: int = BUCKETS[-1]
    found: float | None = None

    @property
    def is_between(self) -> bool:
        """Then it is more fluent than `high`'s example and less fluent than `low`'s."""
        return self.found is None and self.low > self.high

    @property
    def against(self) -> int:
        """The bucket to compare with next: of two, the one nearer the middle of the scale."""
        return (self.low + self.high + (self.high < 3)) // 2

    def answered(self, answer: Answer) -> BucketSearch:
        """Between two buckets, more fluent means nearer the upper one."""
        if self.is_between:
            return BucketSearch(self.low, self.high, (self.low + self.high) / 2 + STEP * answer.value)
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
    takes, shown, agreed = np.array(columns, float)
    raters: list[tuple[str | Judge, NDArray[np.float64]]] = []
    for rater in list_raters(library):
        given = library.columns(["take_id", "value"], "labels WHERE rater_id = ?", [rater.id])
        _, places, among = np.intersect1d(takes, given[0], assume_unique=True, return_indices=True)
        if len(places):
            ratings = np.full(len(takes), np.nan)
            ratings[places] = np.take(given[1], among)
            raters.append((rater.name, ratings))
    together = [(Judge.ALL_RATERS, agreed)] if len(raters) > 1 else []
    pairs = [(rater, (Judge.APP, shown)) for rater in [*together, *raters]]
    found = []
    for (first, ours), (second, theirs) in [*pairs, *combinations(raters, 2)]:
        points = np.stack([ours, theirs], axis=1)[~np.isnan(ours + theirs)]
        if len(points):
            found.append(Pairing(first, second, points, agreement(*points.T)))
    return found


def count_disputed(library: Library, selection: Selection) -> int:
    condition, values = selected(library, selection)
    return int(library.value(f"SELECT count(*) FROM take_details WHERE disputed AND {condition}", values))
