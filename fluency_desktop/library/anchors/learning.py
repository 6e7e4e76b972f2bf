"""The set that a teacher's labels make, and how far they have got."""

import json
from collections.abc import Collection, Sequence
from enum import Enum, auto

import numpy as np
from msgspec import Struct

from fluency_desktop.library.anchors.anchor_sets import new_draft, promote
from fluency_desktop.library.anchors.held_out import ENOUGH_TO_JUDGE, Rated, SpokenSet, held_out, rated_takes
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.scores import AnchorRow, LabelRow, SetRows
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_SUSPECT
from fluency_desktop.scoring.agreement import Agreement, agreement
from fluency_desktop.translation import tr

_MOST_STEPS, _STEP = 4, 5


class Stage(Enum):
    TOO_FEW = auto()
    HELPING = auto()
    ENOUGH = auto()
    EXHAUSTED = auto()  # more would help, but no take is left to label


class Step(Struct, frozen=True):
    labels: int
    agreement: Agreement


class Learning(Struct, frozen=True):
    labels: int
    stage: Stage
    curve: list[Step]  # from no labels to all of them, each judged on all; empty with too few


def progress(library: Library, class_ids: Collection[int]) -> Learning:
    """The stage follows from how well the scale is known, since a curve of so few labels wobbles."""
    # Imported late, here and below: ONNX Runtime would slow the window's start.
    from fluency_desktop.scoring.evidence import more_would_help

    rated = rated_takes(library, class_ids)
    if len(rated) < ENOUGH_TO_JUDGE:
        return Learning(len(rated), Stage.TOO_FEW, [])
    ratings = [take.rating for take in rated]
    step = _STEP * -(-len(rated) // (_STEP * _MOST_STEPS))
    curve = [
        Step(count, agreement(held_out(learned(rated[:count]), rated), ratings))
        for count in [*range(0, len(rated), step), len(rated)]
    ]
    if not more_would_help(scores.unpack_vectors([take.vector for take in rated]), ratings):
        return Learning(len(rated), Stage.ENOUGH, curve)
    any_left = library.value(
        f"""
        SELECT 1 FROM take_details WHERE class_id IN (SELECT value FROM json_each(?))
            AND label IS NULL AND score NOT NULL AND NOT {IS_SUSPECT} LIMIT 1
        """,
        [json.dumps([*class_ids])],
    )
    return Learning(len(rated), Stage.HELPING if any_left else Stage.EXHAUSTED, curve)


def learned(rated: Sequence[Rated]) -> SpokenSet:
    """The set that `learn_set` would store, for scoring only."""
    model, chosen = scores.current_model(), _anchors(rated)
    others = [take for take in rated if take not in chosen]
    rows = SetRows(
        tuple(AnchorRow("", k, take.vector, k, None, model, take.rating) for take, k in chosen.items()),
        tuple(LabelRow(take.rating, take.vector, take.rating, model) for take in others),
    )
    return SpokenSet(rows, [take.speaker for take in chosen], [take.speaker for take in others])


def learn_set(library: Library, name: str, class_ids: Collection[int]) -> int:
    """A draft from the labels of these classes: the most typical takes as anchors, the rest as evidence."""
    with library.operation(tr("Create the anchor set {name}", name=name)) as operation:
        if not (rated := rated_takes(library, class_ids)):
            raise LibraryError(tr("These classes have no labels to learn from yet. Label some takes first."))
        chosen = _anchors(rated)
        set_id = promote(library, new_draft(library, name), {t.take_id: k for t, k in chosen.items()})
        operation.executemany(
            "UPDATE anchors SET rating = ? WHERE set_id = ? AND take_id = ?",
            [(take.rating, set_id, take.take_id) for take in chosen],
        )
        defaults = scores.scorer_of(()).values(scores.unpack_vectors([take.vector for take in rated]))
        operation.executemany(
            """
            INSERT INTO set_labels
                (set_id, rating, default_score, take_id, student_id, model, version, vector)
            SELECT ?, ?, ?, take_id, student_id, model, version, vector
            FROM takes JOIN analyses ON take_id = takes.id WHERE takes.id = ?
            """,
            [
                (set_id, take.rating, default, take.take_id)
                for take, default in zip(rated, defaults.tolist(), strict=True)
                if take not in chosen
            ],
        )
        return set_id


def _anchors(rated: Sequence[Rated]) -> dict[Rated, int]:
    from fluency_desktop.scoring.choosing import best_anchors

    if not rated:
        return {}
    _, speakers, ratings, vectors, _ = zip(*rated, strict=True)
    best = best_anchors(scores.unpack_vectors(vectors), np.array(ratings), np.array(speakers))
    return {rated[index]: bucket for index, bucket in best.items()}
