"""The concerns that a reading raises, each with its place in the take."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Finding, Span, Status, Word, WordStatus
from fluency_desktop.analysis.text.prompt import PromptWord
from fluency_desktop.concerns import Concern

_MISSING_SHARE = 0.2
_FAULT_SHARE = 0.2


def with_concern(analysis: Analysis, concern: Concern, *places: Span) -> Analysis:
    """Without a place, it is about the whole reading."""
    places = places or (analysis.reading or Span(0.0, analysis.duration),)
    added = [Finding(round(place.start, 2), round(place.end, 2), concern) for place in places]
    return replace(analysis, findings=(*analysis.findings, *added))


def with_findings(
    analysis: Analysis,
    typed: Sequence[PromptWord],
    throughout: Sequence[Concern],
    out_of_order: Sequence[Span],
) -> Analysis:
    """Of a scored reading."""
    for concern in throughout:
        analysis = with_concern(analysis, concern)
    if out_of_order:
        analysis = with_concern(analysis, Concern.OUT_OF_ORDER, *out_of_order)
    return _with_word_concerns(analysis, typed) if typed else analysis


def _with_word_concerns(analysis: Analysis, typed: Sequence[PromptWord]) -> Analysis:
    """An optional word raises none."""
    required = [number for number, word in enumerate(typed) if not word.optional]
    words = analysis.words
    skipped = [number for number in required if words[number].status is WordStatus.SKIPPED]
    misread = [number for number in required if words[number].status is WordStatus.MISREAD]
    unscored = [s for s in analysis.sentences if s.status is not Status.SCORED]
    lost = {number for sentence in unscored for number in range(sentence.first_word, sentence.stop_word)}
    faults = len(skipped) + len(misread)
    if len(skipped) > _MISSING_SHARE * len(required):
        lost.update(skipped)
    if lost:
        analysis = with_concern(analysis, Concern.TEXT_MISSING, *_places(analysis, sorted(lost)))
    wrong = sorted({*skipped, *misread} - lost)
    if wrong and faults > max(1, _FAULT_SHARE * len(required)) and (misread or not lost):
        analysis = with_concern(analysis, Concern.WRONG_WORDS, *_places(analysis, wrong))
    return analysis


def _places(analysis: Analysis, numbers: Sequence[int]) -> Iterator[Span]:
    """Each run of these words, from the word said before it to the one after, so that a gap can be heard."""
    words = analysis.words
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        own = [number for _, number in run]
        before, after = _first_said(words[: own[0]][::-1]), _first_said(words[own[-1] + 1 :])
        start, end = before or Span(0.0, 0.0), after or Span(analysis.duration, analysis.duration)
        yield Span(min(start.start, end.start), max(start.end, end.end))


def _first_said(words: Sequence[Word]) -> Span | None:
    return next((Span(w.start, w.end) for w in words if w.start is not None and w.end is not None), None)
