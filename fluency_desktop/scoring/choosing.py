"""Which takes a teacher should label, and which of the labelled ones should be anchors."""

from collections import Counter

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.acoustic.networks import model_version, shipped
from fluency_desktop.scoring.anchors import AnchorSet, Label
from fluency_desktop.scoring.placement import TRAITS, USUAL, Reals, bucket_shares, bundled_scale, doubt
from fluency_desktop.scoring.scale import BUCKETS, ENOUGH_ANCHORS, nearest_bucket
from fluency_desktop.scoring.scorer import Scorer

# How little is known of a new teacher, as deviations: her strictness, her boldness, each bucket, each trait.
_SHIFT, _STRETCH, _OWN, _TRAIT = 0.6, 0.3, 0.1, 0.05
_NOISE = 0.55
_SAME_SPEAKER = 0.3  # a speaker's takes mislead alike, so each one heard makes the next this much noisier
_OUT_OF_PLACE = 1.0


def most_telling(vectors: Floats, speakers: Integers, urgency: Integers, count: int) -> list[int]:
    """One by one, the take whose label would most lessen the doubt about everyone's score.

    The first takes have an `urgency` and may be chosen, the lowest first. The rest have been heard.
    """
    described = bundled_scale(shipped()).described(vectors)
    shares = bucket_shares(described[:, 0] + USUAL)
    rows, buckets = np.column_stack([shares, described[:, 1:]]), shares.argmax(axis=1)
    # The weakest readers are few, and their bucket matters as much as any.
    matters = rows.T @ (rows / np.bincount(buckets)[buckets, None])
    offsets = np.array(BUCKETS) - USUAL
    unknown = np.diag([_OWN**2] * len(BUCKETS) + [_TRAIT**2] * len(TRAITS))
    unknown[: len(BUCKETS), : len(BUCKETS)] += _SHIFT**2 + _STRETCH**2 * np.outer(offsets, offsets)
    alone = (_NOISE * doubt(vectors)) ** 2
    noise, waiting, chosen = alone.copy(), urgency.astype(float), []

    def hear(index: int) -> None:
        moves = unknown @ rows[index]
        unknown[:] -= np.outer(moves, moves) / (noise[index] + moves @ rows[index])
        noise[:] += _SAME_SPEAKER * alone * (speakers == speakers[index])

    for index in range(len(urgency), len(vectors)):
        hear(index)
    for _ in range(min(count, len(urgency))):
        among = np.flatnonzero(waiting == waiting.min())
        moves = rows[among] @ unknown
        gains = ((moves @ matters) * moves).sum(axis=1) / (noise[among] + (moves * rows[among]).sum(axis=1))
        chosen.append(best := int(among[gains.argmax()]))
        waiting[best] = np.inf
        hear(best)
    return chosen


def best_anchors(vectors: Floats, ratings: Reals, speakers: Integers) -> dict[int, int]:
    """The takes that are most like their buckets on the scale that all of them teach, each with its bucket.

    A bucket has one from each speaker before it has anyone's second. There is at least one anchor.
    """
    labels = tuple(map(Label, map(tuple, vectors.tolist()), ratings.tolist(), strict=True))
    scores = Scorer(AnchorSet("", model_version(), (), labels=labels)).values(vectors)
    buckets = [nearest_bucket(rating) for rating in ratings]
    gaps, between = np.abs(scores - buckets), np.abs(ratings - buckets)
    ranked = np.argsort(gaps + between, kind="stable").tolist()
    heard, turns = Counter[tuple[int, int]](), {}
    for index in [i for i in ranked if gaps[i] < _OUT_OF_PLACE and between[i] < 0.5] or ranked[:1]:
        turns[index] = heard[buckets[index], speakers[index]]
        heard[buckets[index], speakers[index]] += 1
    in_turn = sorted(turns, key=turns.__getitem__)
    return {index: k for k in BUCKETS for index in [i for i in in_turn if buckets[i] == k][:ENOUGH_ANCHORS]}
