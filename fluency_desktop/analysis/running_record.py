"""A running record: what the app found in each word of a take, with the teacher's marks laid over it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from fluency_desktop.analysis.findings import with_findings, without_concern
from fluency_desktop.analysis.records import Analysis, ExtraKind, Span, Status, Word, WordStatus
from fluency_desktop.analysis.stumbles import stumbled_words
from fluency_desktop.analysis.text.prompt import Prompt, TextError
from fluency_desktop.analysis.word_counts import WordCounts, count_words, with_word_counts
from fluency_desktop.concerns import Concern

# The app's finding is worth a listen under this chance of being right.
_SURE = 0.9
_SHORTEST_READING = 0.2


class WordMark(StrEnum):
    CORRECT = "correct"
    MISREAD = "misread"
    SKIPPED = "skipped"
    TOLD = "told"
    SELF_CORRECTED = "self_corrected"

    @property
    def status(self) -> WordStatus:
        if self in (WordMark.CORRECT, WordMark.SELF_CORRECTED):
            return WordStatus.READ
        return WordStatus.MISREAD if self is WordMark.MISREAD else WordStatus.SKIPPED


class Figures(NamedTuple):
    words_correct: int | None = None
    words_correct_per_minute: float | None = None
    accuracy: float | None = None


@dataclass(frozen=True)
class RunningRecord:
    found: Analysis  # the app's, untouched
    marks: Mapping[int, WordMark] = field(default_factory=dict)  # the teacher's, by word number
    last_word: int | None = None  # where she says that the reading ended

    @property
    def is_marked(self) -> bool:
        return bool(self.marks) or self.last_word is not None

    @property
    def was_followed(self) -> bool:
        """Whether the app could follow the reading word by word."""
        return bool(self.found.words) and self.found.status in (Status.SCORED, Status.INCOMPLETE)

    @cached_property
    def reached(self) -> int:
        """How many of the text's words. One that she has marked was reached, whatever a model finds."""
        if self.last_word is not None:
            return self.last_word + 1
        return max(self._reached_by_app, max(self.marks, default=-1) + 1)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """As they count. Where the app has no finding, a word is right until she marks it, as on paper."""
        if not self.is_marked:
            return self.found.words
        return tuple(self._marked(number, word) for number, word in enumerate(self.found.words))

    @cached_property
    def counts(self) -> WordCounts:
        return count_words(self.words, self._seconds())

    @property
    def figures(self) -> Figures:
        """Free speech has none, nor has a refused take until she marks it."""
        if self.is_marked:
            return Figures(self.counts.correct, self.counts.correct_per_minute, self.counts.accuracy)
        return Figures(*(getattr(self.found.measures, name, None) for name in Figures._fields))

    @cached_property
    def analysis(self) -> Analysis:
        """With her marks in its words, its measures and its concerns. Its status and its vector stay."""
        is_changed = any(a.status is not b.status for a, b in zip(self.words, self.found.words, strict=True))
        return _with_word_concerns(self.recounted) if is_changed and self.found.vector else self.recounted

    @cached_property
    def recounted(self) -> Analysis:
        """As `analysis`, but with the app's concerns, and so quick enough to draw at each key."""
        if not self.is_marked:
            return self.found
        found, end = self.found, self.reached
        analysis = replace(
            found,
            words=self.words,
            measures=found.measures and with_word_counts(found.measures, self.words, self.counts.seconds),
        )
        if end < self._reached_by_app:
            analysis = replace(
                analysis,
                pauses=tuple(p for p in found.pauses if p.after_word is None or p.after_word + 1 < end),
                extras=tuple(e for e in found.extras if e.word < end or e.kind is ExtraKind.AFTER),
            )
        return analysis

    @property
    def stumbled_words(self) -> list[str]:
        if not self.is_marked:
            return stumbled_words(self.found)
        corrected = (
            self.words[number].text.casefold()
            for number, mark in self.marks.items()
            if mark is WordMark.SELF_CORRECTED and number < self.reached
        )
        return sorted({*stumbled_words(replace(self.recounted, status=Status.SCORED)), *corrected})

    @property
    def doubtful(self) -> list[int]:
        """The app's faults and doubts that she has not marked, the least certain first."""
        return [number for number in self.apps_doubts if number < self.reached and number not in self.marks]

    @cached_property
    def apps_doubts(self) -> list[int]:
        chances = {
            number: 1.0 if word.confidence is None else word.confidence
            for number, word in enumerate(self.found.words[: self._reached_by_app])
            if self.was_followed and not word.optional
            if word.status is not WordStatus.READ or (word.confidence is not None and word.confidence < _SURE)
        }
        return sorted(chances, key=chances.__getitem__)

    def with_mark(self, numbers: Iterable[int], mark: WordMark | None) -> RunningRecord:
        """None leaves the words to the app again. A mark after her last word moves that on."""
        words = self.found.words
        chosen = {number for number in numbers if 0 <= number < len(words) and not words[number].optional}
        marks = {number: each for number, each in self.marks.items() if number not in chosen}
        if not (mark and chosen):
            return RunningRecord(self.found, marks, self.last_word)
        last_word = None if self.last_word is None else max(self.last_word, *chosen)
        return RunningRecord(self.found, marks | dict.fromkeys(chosen, mark), last_word)

    def ending_at(self, last_word: int | None) -> RunningRecord:
        """None leaves the end to the app again."""
        if last_word is not None and not 0 <= last_word < len(self.found.words):
            return self
        return RunningRecord(self.found, self.marks, last_word)

    @cached_property
    def _reached_by_app(self) -> int:
        words = self.found.words
        return next((n for n, word in enumerate(words) if word.status is WordStatus.NOT_REACHED), len(words))

    def _marked(self, number: int, word: Word) -> Word:
        if number >= self.reached:
            return Word(word.text, WordStatus.NOT_REACHED, syllables=word.syllables, optional=word.optional)
        if word.optional:
            return replace(word, status=WordStatus.UNSAID) if word.start is None else word
        if mark := self.marks.get(number):
            return replace(word, status=mark.status, told=mark is WordMark.TOLD, confidence=1.0)
        if word.status is WordStatus.NOT_REACHED or not self.was_followed:
            return replace(word, status=WordStatus.READ, confidence=None)
        return word

    def _seconds(self) -> float:
        """A timed reading that stopped short of the text's end lasted its limit, wherever it stopped."""
        found, total = self.found, len(self.found.words)
        reading = found.reading or Span(0.0, found.duration)
        seconds = (found.measures and found.measures.counted_seconds) or reading.duration
        if found.measures and self._reached_by_app < total:
            return seconds
        if self.reached < total and found.time_limit:
            return found.time_limit
        if self.reached < total and (ends := [w.end for w in self.words if w.end is not None]):
            seconds -= max(0.0, reading.end - max(ends))
        return max(_SHORTEST_READING, min(seconds, found.time_limit or seconds))


def carried_over(
    analysis: Analysis, marked_on: Sequence[str], marks: Mapping[int, WordMark], last_word: int | None
) -> RunningRecord:
    """Marks that were made on these words, of which the analysis may have an edited text.

    A mark follows its word. One on a word that was itself changed, or on another text, is left out.
    """
    before, now = [word.casefold() for word in marked_on], [word.text.casefold() for word in analysis.words]
    blocks = Indel.opcodes(before, now).as_matching_blocks()
    places = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    if 2 * len(places) <= min(len(before), len(now)):
        return RunningRecord(analysis)
    if last_word is not None and last_word not in places:
        # Its own word was changed: as many words after the one before it, where there is room.
        kept = max((number for number in places if number < last_word), default=-1)
        following = min((places[number] for number in places if number > last_word), default=len(now))
        last_word = max(0, min(places.get(kept, -1) + last_word - kept, following - 1))
    elif last_word is not None:
        last_word = places[last_word]
    return RunningRecord(analysis, {places[n]: mark for n, mark in marks.items() if n in places}, last_word)


def _with_word_concerns(analysis: Analysis) -> Analysis:
    """By the rules that the app's own findings go by.

    A sentence that the app did not hear stays a concern, since the score for fluency counts it as left out.
    """
    with suppress(TextError):
        typed = Prompt.from_text(analysis.text or "").words
        if len(typed) == len(analysis.words):
            counted = [
                replace(each, optional=word.optional or word.status is WordStatus.NOT_REACHED)
                for each, word in zip(typed, analysis.words, strict=True)
            ]
            cleared = without_concern(without_concern(analysis, Concern.TEXT_MISSING), Concern.WRONG_WORDS)
            return with_findings(cleared, counted, (), ())
    return analysis
