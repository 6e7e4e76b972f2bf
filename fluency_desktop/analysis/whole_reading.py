"""One vector for a passage: its sentences by their length, less what happened between them.

Every cost falls on a sentence, and no sentence falls under one that was left out. So skipping gains nothing.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from math import log2
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.records import FLUENCY, Span, Vector
from fluency_desktop.analysis.text.prompt import Break, Prompt, PromptWord

# The least that the summary network gives. A sentence that was left out counts as this.
LEAST_FLUENCY = 1.0

# Seconds between two parts that cost nothing, by the break that the text has there.
_BREATH = {Break.NONE: 0.5, Break.PHRASE: 1.2, Break.SENTENCE: 2.0}
# The most that a wait costs, and the seconds over a breath at which it costs half of that.
_ENDLESS_WAIT, _HALF_COST_SECONDS = 2.0, 5.0
_READ_TWICE, _OUT_OF_ORDER = 1.3, 1.3
# Words a minute within the sentences: the fastest that is natural, and where nothing is left but gabble.
_FASTEST, _GABBLE = 255, 330
_GABBLE_FLUENCY = 1.5


class Line(NamedTuple):
    """One scored reading of one part of the text."""

    part: int
    span: Span
    vector: Vector


class Whole(NamedTuple):
    vector: Vector
    out_of_order: tuple[Span, ...] = ()  # each sentence that was read after a later one


def whole_reading(prompt: Prompt | None, lines: Sequence[Line]) -> Whole:
    """The lines, at least one, are in the order of the take.

    Separate texts that were read into one take count alike, in any order and whatever lies between them.
    """
    if prompt is None:  # its pieces are of equal length, and hold their own pauses
        return Whole(_rounded(np.mean([line.vector for line in lines], axis=0)))
    parts = [prompt.words[words.start : words.stop] for words in prompt.parts()]
    text_of = list(accumulate((words[-1].ends_text for words in parts), initial=0))
    texts = []
    for text, numbers in groupby(range(len(parts)), text_of.__getitem__):
        if own := [line for line in lines if text_of[line.part] == text]:
            texts.append(_passage({number: parts[number] for number in numbers}, own))
    vector = _rounded(np.mean([text.vector for text in texts], axis=0))
    return Whole(vector, tuple(span for text in texts for span in text.out_of_order))


def _passage(parts: dict[int, Sequence[PromptWord]], lines: Sequence[Line]) -> Whole:
    last = {line.part: line for line in lines}  # in the order of their first readings
    if len(parts) == 1:
        return Whole(lines[-1].vector)
    readings, waits = Counter(line.part for line in lines), _wait_costs(parts, lines)
    gone_back_to = {part for before, part in pairwise(last) if part < before}
    rush = _rush(sum(len(parts[part]) for part in last), sum(line.span.duration for line in last.values()))
    fluency = dict.fromkeys(parts, LEAST_FLUENCY)
    for part, line in last.items():
        own = line.vector[FLUENCY] - rush * max(0.0, line.vector[FLUENCY] - _GABBLE_FLUENCY)
        cost = waits[part] + _READ_TWICE * log2(readings[part]) + _OUT_OF_ORDER * (part in gone_back_to)
        fluency[part] = max(LEAST_FLUENCY, own - cost)
    lengths = {part: sum(word.syllables for word in words) for part, words in parts.items()}
    vector = np.average([line.vector for line in last.values()], 0, [lengths[part] for part in last])
    vector[FLUENCY] = np.average(list(fluency.values()), weights=list(lengths.values()))
    return Whole(_rounded(vector), tuple(line.span for part, line in last.items() if part in gone_back_to))


def _wait_costs(parts: dict[int, Sequence[PromptWord]], lines: Sequence[Line]) -> dict[int, float]:
    """Of the longest wait before each part that was read.

    The first has no wait, and what lies before one that follows a missing part may be that part, badly read.
    Both are given the least of the others'.
    """
    read = {line.part for line in lines}
    costs: dict[int, float] = {}
    for before, line in pairwise(lines):
        if read.issuperset(range(before.part, line.part)):
            breath = _BREATH[parts[before.part][-1].break_after]
            over = max(0.0, line.span.start - before.span.end - breath)
            cost = _ENDLESS_WAIT * over**2 / (over**2 + _HALF_COST_SECONDS**2)
            costs[line.part] = max(cost, costs.get(line.part, 0.0))
    return dict.fromkeys(read, min(costs.values(), default=0.0)) | costs


def _rush(words: int, seconds: float) -> float:
    """From 0 at any natural pace, smoothly to 1."""
    over = float(np.interp(60 * words / seconds, (_FASTEST, _GABBLE), (0, 1)))
    return over**2 * (3 - 2 * over)


def _rounded(vector: np.ndarray) -> Vector:
    return tuple(vector.round(4).tolist())
