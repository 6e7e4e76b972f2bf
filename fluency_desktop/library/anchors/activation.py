"""What would happen if classes were scored with another anchor set."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fluency_desktop.library.anchors.anchor_sets import anchor_rows, list_anchors
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.agreement import Agreement, agreement
from fluency_desktop.scoring.scale import nearest_bucket

MOVED = 0.25
ENOUGH_TO_JUDGE = 10
_NOTICEABLE = 0.05


class Comparison(Struct, frozen=True):
    """With the teacher's labels. No take was scored with an anchor that is itself, or its speaker's."""

    now: Agreement
    then: Agreement

    @property
    def gain(self) -> int | None:
        """1 if the new set agrees better, -1 if worse, 0 if alike, and None with too few labels to say."""
        if self.now.count < ENOUGH_TO_JUDGE:
            return None
        closer = self.now.mean_absolute_error - self.then.mean_absolute_error
        return 0 if abs(closer) < _NOTICEABLE else int(np.sign(closer))


class Preview(Struct, frozen=True):
    now: NDArray[np.float64]
    then: NDArray[np.float64]
    comparison: Comparison | None  # None without labels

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
    rows = library.query(
        f"""
        SELECT takes.id, student_id, scores.anchor_set_id, vector,
            coalesce(override, CASE WHEN NOT disputed THEN label END), scores.value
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
    then = scores.scorer_of(anchor_rows(library, set_id)).values(scores.unpack_vectors([r[3] for r in rows]))
    comparison = None
    if rated := [row for row in rows if row[4] is not None]:
        teacher = [row[4] for row in rated]
        before = _held_out(library, [row[:4] for row in rated])
        after = _held_out(library, [(row[0], row[1], set_id, row[3]) for row in rated])
        comparison = Comparison(agreement(before, teacher), agreement(after, teacher))
    return Preview(np.array([row[5] for row in rows]), then, comparison)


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


def _held_out(
    library: Library, takes: list[tuple[int, int | None, int | None, bytes]]
) -> NDArray[np.float64]:
    """Scores each (take, student, set, vector) with that set, less the anchors of the same speaker.

    So even a class in which everyone gave an anchor has a fair test.
    """
    sets = {set_id for _, _, set_id, _ in takes}
    anchors = {set_id: [] if set_id is None else list_anchors(library, set_id) for set_id in sets}
    groups: defaultdict[tuple[int | None, frozenset[str]], list[int]] = defaultdict(list)
    for number, (take_id, student_id, set_id, _) in enumerate(takes):
        own = frozenset(
            anchor.key
            for anchor in anchors[set_id]
            if anchor.take_id == take_id or (student_id is not None and anchor.student_id == student_id)
        )
        groups[set_id, own].append(number)
    rows = {set_id: anchor_rows(library, set_id) for set_id in sets}
    values = np.empty(len(takes))
    for (set_id, own), numbers in groups.items():
        scorer = scores.scorer_of(tuple(row for row in rows[set_id] if row.key not in own))
        values[numbers] = scorer.values(scores.unpack_vectors([takes[number][3] for number in numbers]))
    return values
