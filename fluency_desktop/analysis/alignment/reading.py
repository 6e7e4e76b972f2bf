"""A stretch of audio lined up with its words: the raw material of both the picture and the score."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.alignment.aligner import NO_WORD, UNKNOWN, Segments, align, free_segments
from fluency_desktop.analysis.text.phones import SILENCE, VOWELS
from fluency_desktop.analysis.text.prompt import PromptWord

SHORTEST_PAUSE = 0.23

_CLEAR, _ABSENT = 0.7, 0.2
_SQUEEZED = 0.05
_IS_VOWEL = np.isin(np.arange(UNKNOWN + 1), list(VOWELS))


class Saying(NamedTuple):
    """One saying of one word, by its first and last segment."""

    word: int
    first: int
    last: int


@dataclass(frozen=True)
class Reading:
    words: Sequence[PromptWord]  # none for free speech
    segments: Segments
    free: Segments  # the same frames, heard without the text
    log_posteriors: Floats

    @classmethod
    def of(cls, log_posteriors: Floats, words: Sequence[PromptWord] = ()) -> Reading:
        free = free_segments(log_posteriors)
        segments = align(log_posteriors, [word.pronunciations for word in words]) if words else free
        return cls(words, segments, free, log_posteriors)

    @cached_property
    def seconds(self) -> Floats:
        return ((self.segments.stop - self.segments.start) * FRAME_SECONDS).astype(np.float32)

    @cached_property
    def is_silence(self) -> np.ndarray:
        return np.asarray(self.segments.phone == SILENCE)

    @cached_property
    def is_phone(self) -> np.ndarray:
        return np.asarray(~self.is_silence & (self.segments.phone != UNKNOWN))

    @cached_property
    def inside(self) -> slice:
        """The segments from the reading's first sound to its last, without any talk before or after."""
        sounds = np.flatnonzero(self.is_phone)
        return slice(int(sounds[0]), int(sounds[-1]) + 1) if len(sounds) else slice(0, 0)

    @cached_property
    def sayings(self) -> list[Saying]:
        firsts = np.flatnonzero(self.segments.opens_word).tolist()
        word = self.segments.word
        return [
            Saying(int(word[first]), first, first + int(np.count_nonzero(word[first:stop] != NO_WORD)) - 1)
            for first, stop in zip(firsts, [*firsts[1:], len(word)], strict=False)
        ]

    @cached_property
    def last_sayings(self) -> dict[int, Saying]:
        """The saying that counts for each word: the latest of those that keep the text's order.

        A word said only out of order counts too, if it is clear enough to be no chance likeness.
        """
        chains: list[tuple[Saying, Any]] = []  # the best chain of each length, as (last saying, the rest)
        for saying in filter(self._is_audible, self.sayings):
            length = bisect_left(chains, saying.word, key=lambda chain: chain[0].word)
            chains[length : length + 1] = [(saying, chains[length - 1] if length else None)]
        in_order, chain = {}, chains[-1] if chains else None
        while chain:
            saying, chain = chain
            in_order[saying.word] = saying
        strays = {s.word: s for s in self.sayings if s.word not in in_order and self.clarity(s) >= _CLEAR}
        return dict(sorted((in_order | strays).items()))

    def _is_audible(self, saying: Saying) -> bool:
        """False for a missing word that the aligner squeezed in between its neighbours."""
        return bool(
            self.seconds[saying.first : saying.last + 1].mean() > _SQUEEZED or self.clarity(saying) >= _ABSENT
        )

    @cached_property
    def is_repeat(self) -> np.ndarray:
        """The segments of every saying that does not count."""
        repeat = np.zeros(len(self.seconds), bool)
        for saying in filter(self._is_audible, self.sayings):
            repeat[saying.first : saying.last + 1] = self.last_sayings.get(saying.word) != saying
        return repeat

    @cached_property
    def is_syllable(self) -> np.ndarray:
        return np.asarray(_IS_VOWEL[self.segments.phone] & ~self.is_repeat)

    @cached_property
    def word_before(self) -> Integers:
        """For each segment, the word that it is in or that was said last."""
        word = self.segments.word
        return np.asarray(word[np.maximum.accumulate(np.where(word != NO_WORD, np.arange(len(word)), 0))])

    @property
    def completeness(self) -> float:
        return len(self.last_sayings) / len(self.words) if self.words else 1.0

    @cached_property
    def fit(self) -> Floats:
        """Each segment's mean log posterior, against the best phone's; 0 is a perfect fit."""
        phones = self.segments.frame_phones()
        chosen = self.log_posteriors[np.arange(len(phones)), np.where(phones == UNKNOWN, SILENCE, phones)]
        return self.means(
            np.where(phones == UNKNOWN, 0, chosen - self.log_posteriors.max(axis=1)).clip(min=-10)
        )

    @cached_property
    def likeness(self) -> Floats:
        """The fit, from 0 to 1."""
        return np.exp(self.fit / 2)

    def clarity(self, saying: Saying) -> float:
        own = slice(saying.first, saying.last + 1)
        return float(self.likeness[own][self.is_phone[own]].mean())

    @cached_property
    def certainty(self) -> Floats:
        """How sure the recogniser is of whatever it hears in each segment, from 0 to 1."""
        return self.means(np.exp(self.log_posteriors.max(axis=1)))

    def means(self, frames: Floats) -> Floats:
        """Averages something given for each frame over each segment."""
        lengths = (self.segments.stop - self.segments.start).astype(np.float32)
        return np.asarray((np.add.reduceat(frames, self.segments.start).T / lengths).T)

    def heard_between(self, start: int, stop: int) -> list[int]:
        """The phones heard in these frames, whatever the text says."""
        middles = (self.free.start + self.free.stop) // 2
        phones = self.free.phone[slice(*np.searchsorted(middles, [start, stop]))]
        return [phone for phone in phones.tolist() if phone != SILENCE]
