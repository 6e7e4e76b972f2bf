"""The teacher's ratings, and a fair test of a set against them."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fluency_desktop.library.anchors.anchor_sets import set_rows
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.scores import SetRows
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_SUSPECT

ENOUGH_TO_JUDGE = 10
MOST_LABELS = 1_000  # the latest; more would change no score that is shown
_LABELS, _FOLDS = (100, 300), (10, 3)  # of many labels, a third can be left out at little loss
_SCORED_BY_HAND = 0.8
# A take without a student is its own speaker.
_SPEAKER = "coalesce(student_id, -take_id)"


class Rated(NamedTuple):
    take_id: int
    speaker: int
    rating: float
    vector: bytes
    set_id: int | None  # that scores it now


class SpokenSet(NamedTuple):
    """A set, with the speaker of each anchor and label where that is known."""

    rows: SetRows
    anchor_speakers: Sequence[int | None]
    label_speakers: Sequence[int | None]

    def without(self, speakers: Collection[int]) -> SetRows:
        anchors = zip(self.rows.anchors, self.anchor_speakers, strict=True)
        labels = zip(self.rows.labels, self.label_speakers, strict=True)
        return self.rows._replace(
            anchors=tuple(row for row, speaker in anchors if speaker not in speakers),
            labels=tuple(row for row, speaker in labels if speaker not in speakers),
        )


def rated_takes(library: Library, class_ids: Collection[int]) -> list[Rated]:
    """The clean takes of these classes that have a rating, in the order in which they got it.

    A teacher corrects a score where she differs from the app, so corrections alone would overstate how far
    she does. Her own score counts where the take was labelled too, or she scored nearly the whole assignment.
    """
    rows = library.query(
        f"""
        SELECT id, {_SPEAKER}, rating, vector, score_anchor_set_id FROM (
            SELECT id, student_id, coalesce(override, label) AS rating, score_anchor_set_id FROM take_details
            WHERE class_id IN (SELECT value FROM json_each(:classes)) AND NOT {IS_SUSPECT} AND iif(
                override IS NULL, label NOT NULL AND NOT disputed, label NOT NULL OR assignment_id IN (
                    SELECT assignment_id FROM takes GROUP BY 1
                    HAVING avg(coalesce(override, label) NOT NULL) >= :share
                )
            )
        ) AS rated CROSS JOIN analyses ON take_id = id WHERE model = :model AND vector NOT NULL
        ORDER BY (SELECT min(labels.id) FROM labels WHERE labels.take_id = rated.id) DESC, id DESC
        LIMIT {MOST_LABELS}
        """,
        {"classes": json.dumps([*class_ids]), "model": scores.current_model(), "share": _SCORED_BY_HAND},
    )
    return [Rated(*row) for row in reversed(rows)]


def spoken_set(library: Library, set_id: int | None) -> SpokenSet:
    anchors, labels = (
        library.column(f"SELECT {_SPEAKER} FROM {table} WHERE set_id = ? ORDER BY id", [set_id])
        for table in ("anchors", "set_labels")
    )
    return SpokenSet(set_rows(library, set_id), anchors, labels)


def held_out(spoken: SpokenSet, takes: Sequence[Rated]) -> NDArray[np.float64]:
    """Scores each take with the set, less all that its own speaker gave to it.

    So even a class in which everyone gave an anchor has a fair test.
    """
    speakers = np.array([take.speaker for take in takes])
    everyone, values = np.unique(speakers), np.empty(len(takes))
    vectors = scores.unpack_vectors([take.vector for take in takes])
    folds = round(np.interp(len(takes), _LABELS, _FOLDS))
    for fold in range(min(folds, len(everyone))):
        left_out = everyone[fold::folds]
        theirs = np.isin(speakers, left_out)
        # Not the cached one: these would push the sets in use out of it.
        scorer = scores.scorer_of.__wrapped__(*spoken.without(set(left_out.tolist())))
        values[theirs] = scorer.values(vectors[theirs])
    return values
