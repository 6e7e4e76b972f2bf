"""Teachers who label a class's takes as the window asks, and how their scales then do on new speakers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.analysis.analyse import analyse_file
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.scoring.anchors import Anchor, AnchorSet, Label
from fluency_desktop.scoring.choosing import best_anchors, most_telling
from fluency_desktop.scoring.evidence import more_would_help
from fluency_desktop.scoring.placement import Reals
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.scoring.scorer import Scorer, default_scorer
from fluency_desktop.training.corpora import RatedUtterance, to_mos
from fluency_desktop.training.evaluation.figures import Observation, Statistic, mean, percent
from fluency_desktop.training.jobs import in_parallel

THIRTY = "Simulated teachers, 30 labels (intervals over draws)"
WEAKEST = "Their weakest readers, less where the best line puts them"
RANGE = "Their ratings inside the score's range"
QUEUE = "The queue's 30 labels against 30 at random"
BY_HAND = "Clear examples picked by hand, up to six a bucket"
OTHERS_BY_HAND = "Other sets picked by hand, over those four teachers"
OTHERS = "Other simulated teachers"
COLUMNS = "The corpus's rating columns as teachers: mean absolute error (training speakers)"
DRAWS = 100

_NOISE, _CLASS_TAKES, _MOST_LABELS = 0.4, 300, 100
_WEAKEST_SHARE, _RANGES_A_DRAW = 0.1, 50
_SCALES: dict[str, Callable[[Reals], Reals]] = {
    "Like the experts": lambda mos: mos,
    "A point stricter": lambda mos: mos - 1,
    "A point more lenient": lambda mos: mos + 1,
    "Stretched by half around 3.5": lambda mos: 3.5 + 1.5 * (mos - 3.5),
}
_SIX = (6, 6, 6, 6, 6)
_OTHER_SIZES = {
    "Uneven buckets": (2, 12, 3, 20, 6),
    "Two a bucket": (2, 2, 2, 2, 2),
    "Bucket 3 empty": (6, 6, 0, 6, 6),
}


class Takes(NamedTuple):
    """Those that got a score."""

    vectors: Floats
    default: Reals
    speakers: Integers
    mos: Reals
    pauses: Reals  # their share of the reading
    pace: Reals
    columns: Reals  # each expert's rating; only the training split has them

    @classmethod
    def of(cls, utterances: Sequence[RatedUtterance], analyses: Sequence[Analysis]) -> Takes:
        rows = [
            (a.vector, u.speaker, u.mos, m.break_share, m.speech_rate, [*map(to_mos, u.raters)])
            for u, a in zip(utterances, analyses, strict=True)
            if a.vector and (m := a.measures)
        ]
        vectors, names, *rest = map(np.array, zip(*rows, strict=True))
        vectors = vectors.astype(np.float32)
        return cls(vectors, default_scorer().values(vectors), np.unique(names, return_inverse=True)[1], *rest)


def measured(utterances: Sequence[RatedUtterance]) -> Takes:
    jobs = [(utterance.path, Prompt.from_text(utterance.text)) for utterance in utterances]
    return Takes.of(utterances, in_parallel("Measuring takes for teachers", analyse_file, jobs))


def teachers(takes: Takes, training: Takes, draws: int) -> Iterator[Observation]:
    for work, among in ((simulated, takes), (rating_columns, training)):
        yield from chain(*in_parallel("Teachers", work, [(among, seed) for seed in range(draws)]))


class _Draw:
    """A class of takes by half of the speakers, to be labelled. The other half is scored."""

    def __init__(self, takes: Takes, seed: int) -> None:
        self.takes, self.seed, self.random = takes, seed, np.random.default_rng(seed)
        everyone = np.unique(takes.speakers)
        known = np.isin(takes.speakers, self.random.choice(everyone, len(everyone) // 2, replace=False))
        self.known, self.new = self.random.permutation(np.flatnonzero(known)), np.flatnonzero(~known)
        self.at_random = self.known[:_CLASS_TAKES]
        vectors, speakers = takes.vectors[self.at_random], takes.speakers[self.at_random]
        self.queue = self.at_random[most_telling(vectors, speakers, np.zeros_like(speakers), _MOST_LABELS)]
        self.seen: list[Observation] = []

    def note(self, section: str, name: str, value: float, statistic: Statistic = mean) -> None:
        self.seen.append(Observation(section, name, str(self.seed), value, statistic))

    def scorer(self, ratings: Reals, labelled: Integers) -> Scorer:
        """Of the set that the guided path makes."""
        vectors, given = self.takes.vectors[labelled], ratings[labelled]
        buckets = best_anchors(vectors, given, self.takes.speakers[labelled])
        labels = [*map(Label, map(tuple, vectors.tolist()), given.tolist(), strict=True)]
        anchors = [Anchor("", k, labels[i].vector, k, rating=labels[i].rating) for i, k in buckets.items()]
        others = [label for index, label in enumerate(labels) if index not in buckets]
        return Scorer(AnchorSet("", model_version(), tuple(anchors), labels=tuple(others)))

    def scores(self, ratings: Reals, labelled: Integers) -> Reals:
        return self.scorer(ratings, labelled).values(self.takes.vectors[self.new])

    def picked(self, ratings: Reals, sizes: Sequence[int]) -> list[Anchor]:
        """Takes that these ratings put clearly in a bucket, as far as there are enough."""
        return [
            Anchor("", k, tuple(self.takes.vectors[index]), k)
            for k, size in zip(BUCKETS, sizes, strict=True)
            for index in self.known[np.abs(ratings[self.known] - k) <= 0.25][:size]
        ]


class _Teacher:
    """Her labels are noisy and whole. Errors are from her grades, which are neither."""

    def __init__(self, draw: _Draw, unbounded: Reals) -> None:
        self._draw, self._default = draw, draw.takes.default[draw.new]
        self.labels = _on_scale(unbounded + draw.random.normal(0, _NOISE, len(unbounded))).round()
        self.grades = _on_scale(unbounded)
        self._grades = self.grades[draw.new]

    def error(self, scores: Reals) -> float:
        return float(np.abs(scores - self._grades).mean())

    def scores(self, count: int) -> Reals:
        return self._draw.scores(self.labels, self._draw.queue[:count])

    def share_in_range(self, scorer: Scorer) -> float:
        some = self._draw.random.choice(self._draw.new, _RANGES_A_DRAW)
        scores = [scorer.score(tuple(vector)) for vector in self._draw.takes.vectors[some]]
        low, high = np.array([(score.low, score.high) for score in scores]).T
        return float(np.mean((low <= self.labels[some]) & (self.labels[some] <= high)))

    @cached_property
    def line(self) -> Reals:
        """Least squares, on the very takes that it is judged on."""
        return self._line(np.polyfit(self._default, self._grades, 1))

    def least_error_of_a_line(self) -> float:
        start = np.polyfit(self._default, self._grades, 1)
        return float(minimize(lambda terms: self.error(self._line(terms)), start, method="Nelder-Mead").fun)

    def _line(self, terms: Reals) -> Reals:
        return _on_scale(terms[0] * self._default + terms[1])


def simulated(takes: Takes, seed: int) -> list[Observation]:
    draw = _Draw(takes, seed)
    for name, scale in _SCALES.items():
        teacher = _Teacher(draw, scale(takes.mos))
        _thirty_labels(draw, name, teacher)
        _by_hand(draw, name, teacher)
    other, agreeing = partial(draw.note, OTHERS), _Teacher(draw, takes.mos)
    bundled = agreeing.error(takes.default[draw.new])
    other(
        "Like the experts, 10 labels: error over the bundled set's",
        agreeing.error(agreeing.scores(10)) / bundled,
    )
    for name, grades in (
        ("Only pauses", 5 - takes.pauses / takes.pauses.std()),
        ("Only pace", 3.5 + (takes.pace - takes.pace.mean()) / takes.pace.std()),
    ):
        teacher = _Teacher(draw, grades)
        ratio = teacher.error(teacher.scores(_MOST_LABELS)) / teacher.least_error_of_a_line()
        other(f"{name}, 100 labels: error over the least of any line", ratio)
        other(f"{name}, 100 labels: draws in which it beats every line", ratio < 1, percent)
    _stopping(draw, _Teacher(draw, takes.mos - 1))
    return draw.seen


def _thirty_labels(draw: _Draw, name: str, teacher: _Teacher) -> None:
    takes, scorer = draw.takes, draw.scorer(teacher.labels, draw.queue[:30])
    scores = scorer.values(takes.vectors[draw.new])
    error = teacher.error(scores)
    ratio = error / teacher.error(teacher.line)
    draw.note(THIRTY, f"{name}: error", error)
    draw.note(THIRTY, f"{name}: over the best line's", ratio)
    draw.note(THIRTY, f"{name}: the same, in nine draws of ten", ratio, _ninth_decile)

    _, speakers = np.unique(takes.speakers[draw.new], return_inverse=True)
    levels = np.bincount(speakers, takes.mos[draw.new]) / np.bincount(speakers)
    weakest = levels[speakers] <= np.quantile(levels, _WEAKEST_SHARE)
    lift = float((scores - teacher.line)[weakest].mean())
    draw.note(WEAKEST, f"{name}: mean", lift)
    draw.note(WEAKEST, f"{name}: mean distance either way", abs(lift))

    draw.note(RANGE, name, teacher.share_in_range(scorer), percent)

    at_random = draw.scores(teacher.labels, draw.at_random[:30])
    draw.note(QUEUE, "Error with the queue", error)
    draw.note(QUEUE, "Error at random", teacher.error(at_random))
    draw.note(QUEUE, "Error saved", teacher.error(at_random) - error)
    draw.note(QUEUE, "Weakest readers' distance from the line, with the queue", abs(lift))
    draw.note(QUEUE, "The same at random", abs(float((at_random - teacher.line)[weakest].mean())))


def _by_hand(draw: _Draw, name: str, teacher: _Teacher) -> None:
    def scorer(anchors: Sequence[Anchor]) -> Scorer:
        return Scorer(AnchorSet("", model_version(), tuple(anchors)))

    note, vectors = partial(draw.note, BY_HAND), draw.takes.vectors[draw.new]
    six = draw.picked(teacher.grades, _SIX)
    scores, best = scorer(six).values(vectors), teacher.error(teacher.line)
    note(f"{name}: mean error", float((scores - teacher.grades[draw.new]).mean()))
    note(f"{name}: over the best line's", teacher.error(scores) / best)
    note = partial(draw.note, OTHERS_BY_HAND)
    for shape, sizes in _OTHER_SIZES.items():
        error = teacher.error(scorer(draw.picked(teacher.grades, sizes)).values(vectors))
        note(f"{shape}: over the best line's", error / best)
    stray = six.pop(draw.random.integers(len(six)))
    strayed = scorer([*six, Anchor("", 1 if stray.bucket > 3 else 5, stray.vector, 0)]).values(vectors)
    note("One anchor in the far end bucket: mean absolute change", float(np.abs(strayed - scores).mean()))
    noisy = scorer(draw.picked(teacher.labels, _SIX))
    note("Picked by her noisy labels: over the best line's", teacher.error(noisy.values(vectors)) / best)
    note("Picked by her noisy labels: her ratings inside the range", teacher.share_in_range(noisy), percent)


def _stopping(draw: _Draw, teacher: _Teacher) -> None:
    def helps(count: int) -> bool:
        return more_would_help(draw.takes.vectors[draw.queue[:count]], teacher.labels[draw.queue[:count]])

    count = next((count for count in range(10, _MOST_LABELS, 5) if not helps(count)), _MOST_LABELS)
    draw.note(OTHERS, "A point stricter: labels when she is told to stop", count)
    saved = teacher.error(teacher.scores(count)) - teacher.error(teacher.scores(_MOST_LABELS))
    draw.note(OTHERS, "A point stricter: error that going on to 100 would save", saved)


def rating_columns(takes: Takes, seed: int) -> list[Observation]:
    draw = _Draw(takes, seed)
    for number, ratings in enumerate(takes.columns.T, 1):
        scores = {f"{count} labels": draw.scores(ratings, draw.queue[:count]) for count in (10, 30, 100)}
        for name, values in ({"the bundled set": takes.default[draw.new]} | scores).items():
            draw.note(COLUMNS, f"Column {number}, {name}", np.abs(values - ratings[draw.new]).mean())
    return draw.seen


def _on_scale(values: Reals) -> Reals:
    return values.clip(BUCKETS[0], BUCKETS[-1])


def _ninth_decile(values: np.ndarray) -> float:
    return float(np.quantile(values, 0.9))
