"""The concerns that a reading raises, each with its place in the take."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Finding, Span, Status, Word, WordStatus
from fluency_desktop.analysis.text.prompt import PromptWord
from fluency_desktop.concerns import Concern

# A single fault is a slip. More are a concern from this share of the words, or this many skipped in a row.
_FAULT_SHARE, _SKIPPED_IN_A_ROW = 0.2, 4
# An accent gets short words marked. Faults in long ones are rare, unless the reader dodges them.
_LONG_WORD_PHONES, _LONG_FAULT_SHARE = 4, 0.15


def with_concern(analysis: Analysis, concern: Concern, *places: Span) -> Analysis:
    """Without a place, it is about the whole reading."""
    places = places or (analysis.reading or Span(0.0, analysis.duration),)
    added = [Finding(round(place.start, 2), round(place.end, 2), concern) for place in places]
    return replace(analysis, findings=(*analysis.findings, *added))


def without_concern(analysis: Analysis, concern: Concern) -> Analysis:
    return replace(
        analysis, findings=tuple(found for found in analysis.findings if found.concern is not concern)
    )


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
    faults = {n for n in required if analysis.words[n].status is not WordStatus.READ}
    skipped = sorted(
        n for n in faults if analysis.words[n].status is WordStatus.SKIPPED and not analysis.words[n].told
    )
    unscored = [s for s in analysis.sentences if s.status is not Status.SCORED]
    missing = {n for sentence in unscored for n in range(sentence.first_word, sentence.stop_word)}
    missing.update(*(run for run in _runs(skipped) if len(run) >= _SKIPPED_IN_A_ROW))
    if _are_many(skipped, required, _FAULT_SHARE):
        missing.update(skipped)
    if missing:
        analysis = with_concern(analysis, Concern.TEXT_MISSING, *_places(analysis, sorted(missing)))
    rest = [n for n in required if n not in missing]
    long = [n for n in rest if len(typed[n].pronunciations[0]) >= _LONG_WORD_PHONES]
    if _are_many(faults, rest, _FAULT_SHARE) or _are_many(faults, long, _LONG_FAULT_SHARE):
        analysis = with_concern(analysis, Concern.WRONG_WORDS, *_places(analysis, sorted(faults - missing)))
    return analysis


def _are_many(faults: Iterable[int], among: Sequence[int], share: float) -> bool:
    return len(set(faults).intersection(among)) > max(1, share * len(among))


def _runs(numbers: Sequence[int]) -> list[list[int]]:
    return [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]


def _places(analysis: Analysis, numbers: Sequence[int]) -> Iterator[Span]:
    """Each run of these words, from the word said before it to the one after, so that a gap can be heard."""
    words = analysis.words
    for own in _runs(numbers):
        before, after = _first_said(words[: own[0]][::-1]), _first_said(words[own[-1] + 1 :])
        start, end = before or Span(0.0, 0.0), after or Span(analysis.duration, analysis.duration)
        yield Span(min(start.start, end.start), max(start.end, end.end))


def _first_said(words: Sequence[Word]) -> Span | None:
    return next((Span(w.start, w.end) for w in words if w.start is not None and w.end is not None), None)
