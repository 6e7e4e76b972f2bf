"""Chooses a learner's next text from the app's sets, which stand in order of difficulty."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

from fluency_desktop.library.classes.bundled import BundledSet, bundled_sets
from fluency_desktop.library.takes.practice import PracticeTake, standings

_EASY, _TEXTS_TO_GO_UP = 4.0, 5
_HARD, _TEXTS_TO_GO_DOWN = 2.5, 2


def level_of(takes: Sequence[PracticeTake]) -> BundledSet:
    """The set that she read last, or its neighbour if that was easy or hard. `takes` are oldest first."""
    sets = bundled_sets()
    levels = {text: level for level, found in enumerate(sets) for text in found.texts}
    read = [(t.text, t.score) for t in reversed(takes) if t.text and t.text in levels and t.score is not None]
    if not read:
        return sets[0]
    level = levels[read[0][0]]
    # Only since she came to this set, or the scores that once moved her would move her straight back.
    latest: dict[str, float] = {}
    for text, score in takewhile(lambda pair: levels[pair[0]] == level, read):
        latest.setdefault(text, score)
    scores, enough = [*latest.values()], min(_TEXTS_TO_GO_UP, len(sets[level].texts))
    if len(scores) >= enough and fmean(scores[:enough]) >= _EASY:
        return sets[min(level + 1, len(sets) - 1)]
    if len(scores) >= _TEXTS_TO_GO_DOWN and fmean(scores[:_TEXTS_TO_GO_DOWN]) < _HARD:
        return sets[max(level - 1, 0)]
    return sets[level]


def next_text(takes: Sequence[PracticeTake], besides: str | None = None) -> tuple[BundledSet, str]:
    """The first at her level that she has not read, or else the one that she read longest ago."""
    level, read = level_of(takes), standings(takes)
    others = (text for text in level.texts if text != besides)
    return level, min(others, key=lambda text: read[text].latest.recorded if text in read else 0)
