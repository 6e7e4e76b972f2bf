"""Whether each word was read, misread or skipped, and what that makes of the aligner's picture."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS, SPELLING_STEP
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.alignment.word_evidence import word_evidence
from fluency_desktop.analysis.records import Extra, ExtraKind, Span, Word, WordStatus
from fluency_desktop.analysis.text.phones import SILENCE

# The word judge's outputs.
READ_ONCE, MISREAD, SKIPPED, READ_TWICE = range(4)
_STEP_SECONDS = SPELLING_STEP * FRAME_SECONDS
# The speller marks each phone for a moment only, so a word reaches a little beyond its marks.
_REACH_SECONDS = 0.06
# Fewer phones than this, as in "of a", can vanish in fluent speech.
_LEAST_UNSPOKEN_PHONES = 5
# The chances of a second saying from which a repeat is marked, and under which the aligner's is dropped.
_TWICE_FROM, _ONCE_UNDER = 0.5, 0.2
_SHORTEST_PHRASE = 0.6  # seconds; the judge knows nothing of several words said again
_SURELY_MISREAD, _CLEAR = 0.9, 0.8
_SAID_AGAIN = (ExtraKind.REPEAT, ExtraKind.RESTART)


class Check(NamedTuple):
    status: WordStatus
    confidence: float | None
    span: Span | None = None  # by the speller, which is rougher than the aligner
    repeat: Span | None = None  # its first saying, if it seems to have had two
    is_said_once: bool = False  # surely, whatever the aligner found

    def excused(self) -> Check:
        """For an optional word, or what filled a blank: however it was said, it is no fault."""
        return Check(WordStatus.READ, None, self.span)

    def later_by(self, seconds: float) -> Check:
        span, repeat = (s and Span(s.start + seconds, s.end + seconds) for s in (self.span, self.repeat))
        return self._replace(span=span, repeat=repeat)


NOT_HEARD = Check(WordStatus.SKIPPED, None)


def check_words(spelling: Spelling, reading: Reading, networks: Networks) -> list[Check]:
    """A word has the benefit of the doubt, up to the settings' `mark_from`."""
    logits = networks.run("words", evidence=word_evidence(spelling, reading))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    answers, checks = odds / odds.sum(axis=1, keepdims=True), []
    for number, chances in enumerate(answers.tolist()):
        read, fault = chances[READ_ONCE] + chances[READ_TWICE], max(MISREAD, SKIPPED, key=chances.__getitem__)
        status, confidence = WordStatus.READ, read
        if 1 - read >= networks.settings.mark_from and not _is_blamed_for_a_neighbour(
            number, answers, reading
        ):
            status, confidence = (
                WordStatus.MISREAD if fault == MISREAD else WordStatus.SKIPPED,
                chances[fault],
            )
        start, stop = spelling.place_said(number)
        span = Span(start * _STEP_SECONDS - _REACH_SECONDS, stop * _STEP_SECONDS + _REACH_SECONDS)
        first = spelling.first_saying(number) if chances[READ_TWICE] >= _TWICE_FROM else None
        repeat = first and Span(first.start * _STEP_SECONDS, first.stop * _STEP_SECONDS)
        checks.append(Check(status, round(confidence, 2), span, repeat, chances[READ_TWICE] < _ONCE_UNDER))
    for number in _unspoken(reading):
        if checks[number].status is not WordStatus.SKIPPED:
            checks[number] = NOT_HEARD
    return checks


def _is_blamed_for_a_neighbour(number: int, answers: np.ndarray, reading: Reading) -> bool:
    """The sounds of a wrong word cast doubt on a clear one beside it."""
    misread, saying = answers[:, MISREAD], reading.last_sayings.get(number)
    is_beside = misread[number] < _SURELY_MISREAD <= misread[max(0, number - 1) : number + 2].max()
    return bool(is_beside and saying and reading.clarity(saying) >= _CLEAR)


def _unspoken(reading: Reading) -> Iterator[int]:
    """Several words in a row that the aligner did not find, with too little speech in their place.

    The judge weighs one word at a time, and can take the end of a broken-off reading for a later word.
    """
    segments, free, said = reading.segments, reading.free, reading.last_sayings
    sounds = (free.start + free.stop)[free.phone != SILENCE] / 2
    for before, after in pairwise([-1, *said, len(reading.words)]):
        missing = range(before + 1, after)
        phones = sum(len(reading.words[number].pronunciations[0]) for number in missing)
        if len(missing) > 1 and phones >= _LEAST_UNSPOKEN_PHONES:
            start = segments.stop[said[before].last] if before in said else 0
            stop = segments.start[said[after].first] if after in said else np.inf
            if start <= stop and 2 * np.count_nonzero((start < sounds) & (sounds < stop)) < phones:
                yield from missing


def checked(aligned: Sequence[Word], checks: Sequence[Check], duration: float) -> tuple[Word, ...]:
    """The checks decide each status. The aligner's times stand, except where a wrong word has misled it."""
    words, misled = [], _near_a_misreading(checks)
    for number, (word, (status, confidence, span, *_)) in enumerate(zip(aligned, checks, strict=True)):
        is_elsewhere = (
            number in misled and span and 2 * _overlap(word, span) < span.duration - 2 * _REACH_SECONDS
        )
        if status is WordStatus.SKIPPED or is_elsewhere:
            word = Word(word.text, syllables=word.syllables)
        words.append(replace(word, status=status, confidence=confidence))
    for number, (word, (status, _, span, *_)) in enumerate(zip(words, checks, strict=True)):
        if span and word.start is None and status is not WordStatus.SKIPPED:
            earliest = next((w.end for w in reversed(words[:number]) if w.end is not None), 0.0)
            latest = next((w.start for w in words[number + 1 :] if w.start is not None), duration)
            start, end = max(span.start, earliest), min(span.end, latest)
            if end - start < _STEP_SECONDS:  # the aligner gave its time to a neighbour
                start, end = max(span.start, 0.0), min(span.end, duration)
            words[number] = replace(word, start=round(start, 2), end=round(end, 2))
    return tuple(words)


def checked_extras(
    extras: Sequence[Extra], aligned: Sequence[Word], words: Sequence[Word], checks: Sequence[Check]
) -> tuple[Extra, ...]:
    """Without those that are really a wrong word, and with repeats that the aligner took for one saying."""
    claimed = [
        Span(word.start - _REACH_SECONDS, word.end + _REACH_SECONDS)
        for before, word in zip(aligned, words, strict=True)
        if word.start is not None and word.end is not None
        if word.status is WordStatus.MISREAD or before.start != word.start
    ]
    kept = [extra for extra in extras if 2 * sum(_overlap(extra, span) for span in claimed) < extra.duration]
    misled = _near_a_misreading(checks)
    kept = [extra for extra in kept if extra.kind not in _SAID_AGAIN or extra.word not in misled]
    kept = [replace(extra, kind=ExtraKind.OTHER) if _is_chance(extra, checks) else extra for extra in kept]
    for number, (status, _, span, first, _) in enumerate(checks):
        if status is WordStatus.READ and span and first:
            both = Span(first.start, max(span.end, first.end + first.duration))
            # The second saying of the word before lies just where this one's first would.
            again = [extra for extra in kept if extra.kind in _SAID_AGAIN]
            if not any(_overlap(extra, both) or extra.word == number - 1 for extra in again):
                kept = [extra for extra in kept if 2 * _overlap(extra, both) < extra.duration]
                kept.append(Extra(round(first.start, 2), round(first.end, 2), ExtraKind.REPEAT, number))
    return tuple(sorted(kept, key=lambda extra: extra.start))


def _is_chance(extra: Extra, checks: Sequence[Check]) -> bool:
    """Whether the aligner took some other short sound for a first saying."""
    return extra.kind in _SAID_AGAIN and extra.duration < _SHORTEST_PHRASE and checks[extra.word].is_said_once


def _near_a_misreading(checks: Sequence[Check]) -> set[int]:
    misread = [number for number, check in enumerate(checks) if check.status is WordStatus.MISREAD]
    return {number + step for number in misread for step in (-1, 0, 1)}


def _overlap(first: Word | Span, second: Span) -> float:
    if first.start is None or first.end is None:
        return 0.0
    return max(0.0, min(first.end, second.end) - max(first.start, second.start))
