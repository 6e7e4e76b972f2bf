"""Simulated teachers, whose anchors should pull new speakers' scores to their own scale."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.scoring.anchors import Anchor, AnchorSet
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.scoring.scorer import Scorer, default_scorer
from fluency_desktop.training.evaluation.figures import Observation

_SECTION = "Anchors steer the scale (intervals over draws of anchors)"
_DRAWS = 30
_TEACHERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "A point stricter": lambda mos: mos - 1,
    "A point more lenient": lambda mos: mos + 1,
    "Stretched by half around 3.5": lambda mos: 3.5 + 1.5 * (mos - 3.5),
}
_SIZES = {
    "": (6, 6, 6, 6, 6),
    "Uneven buckets": (2, 12, 3, 20, 6),
    "Two a bucket": (2, 2, 2, 2, 2),
    "Bucket 3 empty": (6, 6, 0, 6, 6),
}


def teachers(vectors: Floats, mos: np.ndarray, speakers: np.ndarray) -> Iterator[Observation]:
    """Each draw takes anchors from half of the speakers and scores the other half."""
    default = default_scorer().values(vectors)
    for draw in range(_DRAWS):
        random = np.random.default_rng(draw)
        names = np.unique(speakers)
        known = np.isin(speakers, random.choice(names, len(names) // 2, replace=False))
        for teacher, regrade in _TEACHERS.items():
            grades = regrade(mos).clip(BUCKETS[0], BUCKETS[-1])
            line = np.polyval(np.polyfit(default[~known], grades[~known], 1), default[~known])
            best = np.abs(line - grades[~known]).mean()
            for shape, sizes in _SIZES.items():
                anchors = _anchors(vectors[known], grades[known], sizes, random)
                scores = _scores(anchors, vectors[~known])
                errors, name = scores - grades[~known], f"{shape or teacher}: "
                if not shape:
                    yield Observation(_SECTION, name + "mean error", str(draw), errors.mean())
                    wrong = anchors.pop(random.integers(len(anchors)))
                    anchors.append(Anchor("", 1 if wrong.bucket > 3 else 5, wrong.vector, 0))
                    change = np.abs(_scores(anchors, vectors[~known]) - scores).mean()
                    yield Observation(
                        _SECTION, "One anchor in the far end bucket: mean absolute change", str(draw), change
                    )
                yield Observation(
                    _SECTION, name + "MAE over the best line's", str(draw), np.abs(errors).mean() / best
                )


def _anchors(vectors: Floats, grades: np.ndarray, sizes: Sequence[int], random: Generator) -> list[Anchor]:
    """Takes that the teacher puts clearly in a bucket, as many of them as there are."""
    return [
        Anchor("", bucket, tuple(vectors[index]), 0)
        for bucket, size in zip(BUCKETS, sizes, strict=True)
        for index in random.permutation(np.flatnonzero(np.abs(grades - bucket) <= 0.25))[:size]
    ]


def _scores(anchors: Sequence[Anchor], vectors: Floats) -> np.ndarray:
    return Scorer(AnchorSet("Simulated", model_version(), tuple(anchors))).values(vectors)
