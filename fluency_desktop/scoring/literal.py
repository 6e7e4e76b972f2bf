"""Sets that are taken at their word: each bucket stands where its anchors are, however few."""

from collections.abc import Mapping

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.records import FLUENCY
from fluency_desktop.scoring.anchors import Anchor, AnchorSet
from fluency_desktop.scoring.placement import USUAL, Reals, rising
from fluency_desktop.scoring.scale import BUCKETS

# How far teachers are expected to differ from the bundled scale, as deviations on the fluency axis:
# all buckets together, by stretching, and each bucket on its own.
_SHIFT, _STRETCH, _OWN = 0.8, 0.15, 0.14
_SMALLEST_STEP = 0.05
# An anchor this far from where the others put its bucket is taken for a slip of the hand.
_MISLABELLED, _MISLABELLED_ALONE = 1.0, 1.7
_FEWEST_RUNGS = 4
# The variance of learners' fluency, and the most that scatter may widen the scale.
_USUAL_VARIANCE, _MOST_WIDENING = 0.55, 0.22


def literal_anchors(anchor_set: AnchorSet) -> list[Anchor]:
    """Those that version 0.1.0 stored, or all of a ladder: one example a bucket, in order, and nothing else.

    A ladder says what each score means, and is no sample of the teacher's ratings.
    """
    if anchor_set.scale:
        return []
    anchors = anchor_set.anchors
    rungs = np.array(sorted({(anchor.bucket, anchor.vector[FLUENCY]) for anchor in anchors}))
    is_ladder = len(rungs) >= _FEWEST_RUNGS and np.diff(rungs, axis=0).min() > 0 and anchor_set.is_hand_picked
    return [anchor for anchor in anchors if is_ladder or anchor.settled]


def literal_places(buckets: Mapping[int, Floats], bundled: Reals) -> Reals:
    """The fluency of every bucket, from that of the anchors in those that have any.

    A thin bucket borrows from its neighbours and from the `bundled` middles. They alone place an empty one.
    """
    fluency = {bucket: vectors[:, FLUENCY].astype(float) for bucket, vectors in buckets.items()}
    filled = [bucket - 1 for bucket in fluency]
    counts = np.array([len(values) for values in fluency.values()])
    scatter = sum(len(values) * values.var() for values in fluency.values()) / max(1, (counts - 1).sum())
    offsets = np.array(BUCKETS) - np.mean(BUCKETS)
    prior = _SHIFT**2 + _STRETCH**2 * np.outer(offsets, offsets) + _OWN**2 * np.eye(len(BUCKETS))
    observed = np.array([values.mean() for values in fluency.values()]) - bundled[filled]
    weights = np.linalg.solve(prior[np.ix_(filled, filled)] + np.diag(scatter / counts), observed)
    middles = bundled + prior[:, filled] @ weights
    # Scatter draws the buckets' middles towards the usual take, which would make scores too bold.
    widening = min(scatter / _USUAL_VARIANCE, _MOST_WIDENING)
    return rising(middles + (middles - USUAL) * widening, _SMALLEST_STEP)


def plausible(buckets: Mapping[int, Floats], bundled: Reals) -> dict[int, Floats]:
    """Without the anchors that are far from their buckets, and the buckets that this leaves empty."""
    shift = np.median(np.concatenate([own[:, FLUENCY] - bundled[k - 1] for k, own in buckets.items()]))
    kept = {}
    for bucket, vectors in buckets.items():
        values, expected = vectors[:, FLUENCY], bundled[bucket - 1] + shift
        if len(values) > 1:
            kept[bucket] = vectors[np.abs(values - np.median([*values, expected])) < _MISLABELLED]
        else:
            kept[bucket] = vectors[np.abs(values - expected) < _MISLABELLED_ALONE]
    return {bucket: vectors for bucket, vectors in kept.items() if len(vectors)}
