"""Plants known faults in real readings, for training pairs whose order is known and for evaluation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.records import Span, Word
from fluency_desktop.audio.samples import RATE, Samples, excerpt, to_index
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.training import edits, rooms


class AlignedSpeech(NamedTuple):
    """A reading of at least three words, each of which was found."""

    samples: Samples
    words: Sequence[Span]

    @classmethod
    def of(cls, samples: Samples, words: Sequence[Word]) -> AlignedSpeech | None:
        spans = [
            Span(word.start, word.end) for word in words if word.start is not None and word.end is not None
        ]
        return cls(samples, spans) if len(spans) == len(words) >= 3 else None

    def gap_before(self, word: int) -> float:
        return (self.words[word - 1].end + self.words[word].start) / 2

    def inner_word(self, random: Generator) -> int:
        return int(random.integers(1, len(self.words) - 1))


class Planted(NamedTuple):
    samples: Samples
    word: int  # the word repeated or left out, or the one that follows what was put in


def pause(take: AlignedSpeech, random: Generator, seconds: float = 1.0) -> Planted:
    word = int(random.integers(1, len(take.words)))
    return Planted(edits.with_pause(take.samples, take.gap_before(word), seconds, random), word)


def repeat(take: AlignedSpeech, random: Generator) -> Planted:
    word = int(random.integers(len(take.words)))
    span = take.words[word]
    return Planted(
        edits.with_repeat(take.samples, span.start, span.end, random.uniform(0, 0.25), random), word
    )


def restart(take: AlignedSpeech, random: Generator) -> Planted:
    """The first half of the longest word, then the word."""
    word = max(range(1, len(take.words)), key=lambda index: take.words[index].duration)
    span = take.words[word]
    half = span.start + 0.45 * span.duration
    return Planted(edits.with_repeat(take.samples, span.start, half, random.uniform(0.1, 0.3), random), word)


def skip(take: AlignedSpeech, random: Generator) -> Planted:
    word = take.inner_word(random)
    return Planted(edits.without(take.samples, take.words[word].start, take.words[word + 1].start), word)


def interjection(take: AlignedSpeech, random: Generator, sound: Samples) -> Planted:
    word = take.inner_word(random)
    breath = rooms.room_tone(take.samples, to_index(0.12), random)
    return Planted(edits.inserted(take.samples, take.gap_before(word), breath, sound, breath), word)


def cut_short(take: AlignedSpeech, random: Generator) -> Planted:
    """Stops, or starts, so that under half of the words are read."""
    count = int(random.integers(1, (len(take.words) + 1) // 2))
    if random.random() < 0.8:
        kept, word = excerpt(take.samples, 0, take.gap_before(count)), count
    else:
        kept, word = take.samples[to_index(take.gap_before(len(take.words) - count)) :], 0
    return Planted(edits.spliced(kept, rooms.room_tone(take.samples, RATE // 2, random)), word)


def halting(take: AlignedSpeech, random: Generator) -> Planted:
    """A long wait before most words, some of them said twice, and all of it slower."""
    samples = take.samples
    for word in range(len(take.words) - 1, 0, -1):
        span = take.words[word]
        if random.random() < 0.3:
            end = span.start + span.duration * random.choice([0.5, 1])
            samples = edits.with_repeat(samples, span.start, end, random.uniform(0.15, 0.7), random)
        if random.random() < 0.8 or word == len(take.words) // 2:
            samples = edits.with_pause(samples, take.gap_before(word), random.uniform(0.5, 1.5), random)
    return Planted(at_tempo(samples, random.uniform(0.7, 1)) if random.random() < 0.5 else samples, 0)


def rushed(take: AlignedSpeech, random: Generator, speed: float = 2.0) -> Planted:
    change = edits.SPEED_CHANGES[random.integers(len(edits.SPEED_CHANGES))]
    return Planted(change(take.samples, speed), 0)


def with_comma(text: str, before_word: int, mark: str = ",") -> str:
    words = text.split()
    words[before_word - 1] += mark
    return " ".join(words)


def childlike(samples: Samples, random: Generator) -> Samples:
    """A higher voice at the same pace."""
    rise = round(random.uniform(1.12, 1.4) * 160) / 160
    return np.asarray(at_tempo(edits.played_at(samples, rise), 1 / rise))


Fault = Callable[[AlignedSpeech, Generator], Planted]
