"""The 1–5 scale, in words."""

from collections.abc import Callable

from fluency_desktop.scoring.scale import BUCKET_NAMES, nearest_bucket
from fluency_desktop.translation import tr, tr_later

Naming = Callable[[float], str]

_STAGES = {
    1: tr_later("Getting started"),
    2: tr_later("Building up"),
    3: tr_later("Coming together"),
    4: tr_later("Flowing"),
    5: tr_later("Smooth and natural"),
}
_RUBRIC = {
    1: tr_later("Broken: the words come one at a time, or the sentence is not read as a whole."),
    2: tr_later("Many pauses, repeats or stumbles; hard to follow."),
    3: tr_later("Hangs together, with a few pauses, repeats or stumbles."),
    4: tr_later("Flows, with no pause or stumble that stands out."),
    5: tr_later("Smooth and natural from start to end."),
}


def bucket_name(bucket: int) -> str:
    return tr(BUCKET_NAMES[bucket])


def score_name(score: float) -> str:
    return bucket_name(nearest_bucket(score))


def stage_name(score: float) -> str:
    """Takes the place of the rating's name wherever a learner or a family reads it."""
    return tr(_STAGES[nearest_bucket(score)])


def score_text(score: float, naming: Naming = score_name) -> str:
    return tr("{score:.1f} {rating}", score=score, rating=naming(score))


def stage_text(score: float) -> str:
    return score_text(score, stage_name)


def rubric(bucket: int) -> str:
    return tr(_RUBRIC[bucket])
