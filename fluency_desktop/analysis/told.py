"""Finds the words that the teacher supplied: after a wait, and in a voice that is not the reader's."""

from collections.abc import Iterator

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.records import Analysis, ExtraKind, Span, Word

# How many times further than usual from the reader's voice is another's: the less, the longer the wait.
_WAITS, _TIMES_FURTHER = (0.6, 2.5), (3.0, 1.7)
_CHANCE_FRAMES = 10  # in a word this short, half of the distance is chance
_LEAST_OWN_WORDS, _LEAST_FRAMES = 6, 5
_LONGEST_WORD = 1.3  # seconds; longer talk is a remark
_CONFIDENCE = 0.5  # so that the teacher, who knows, is asked about these first
_TRIES = (ExtraKind.REPEAT, ExtraKind.RESTART, ExtraKind.OTHER)


def with_told_words(analysis: Analysis, voice: Floats, is_speech: np.ndarray) -> tuple[Word, ...]:
    """`voice` has a row from the voice network for each frame of the take."""
    heard = [
        (number, wait, speech.mean(axis=0), len(speech))
        for number, wait, frames in _sayings(analysis)
        if len(speech := voice[frames][is_speech[frames]]) >= _LEAST_FRAMES
    ]
    if sum(wait < _WAITS[1] for _, wait, *_ in heard) < _LEAST_OWN_WORDS:
        return analysis.words
    numbers, waits, voices, lengths = map(np.array, zip(*heard, strict=True))
    is_readers = waits < _WAITS[1]
    reader = np.average(voices[is_readers], axis=0, weights=lengths[is_readers])
    distances = ((voices - reader) ** 2).sum(axis=1) / (1 + _CHANCE_FRAMES / lengths)
    is_other = distances > np.median(distances[is_readers]) * np.interp(waits, _WAITS, _TIMES_FURTHER)
    told = set(numbers[is_other & (waits >= _WAITS[0])].tolist())
    return tuple(
        Word(word.text, syllables=word.syllables, confidence=_CONFIDENCE, told=True) if n in told else word
        for n, word in enumerate(analysis.words)
    )


def _sayings(analysis: Analysis) -> Iterator[tuple[int, float, slice]]:
    """Each saying of a word, and the time since the word before. A child often repeats what she is told."""
    tries: dict[int, list[Span]] = {}
    for extra in analysis.extras:
        if extra.kind in _TRIES and extra.duration <= _LONGEST_WORD:
            tries.setdefault(extra.word, []).append(extra)
    last_end = None
    for number, word in enumerate(analysis.words):
        if word.start is None or word.end is None:
            continue
        if not word.optional:
            for span in (*tries.get(number, ()), Span(word.start, word.end)):
                frames = slice(round(span.start / FRAME_SECONDS), round(span.end / FRAME_SECONDS))
                yield number, 0.0 if last_end is None else span.start - last_end, frames
        last_end = word.end
