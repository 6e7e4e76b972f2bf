"""Turns a reading into what people are shown: words, pauses, extra speech and measures."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.alignment.aligner import FILLER_SOUNDS, NO_WORD, UNKNOWN
from fluency_desktop.analysis.alignment.reading import SHORTEST_PAUSE, Reading
from fluency_desktop.analysis.records import Extra, ExtraKind, Measures, Pause, Span, Word, WordStatus
from fluency_desktop.analysis.text.prompt import Break
from fluency_desktop.analysis.word_counts import with_word_counts

_SHORTEST_EXTRA = 0.1
_SHORTEST_TALK = 0.2
_SAME_WORD = 0.3  # the clarity that both sayings need to be called one word said twice
_FILLER_SHARE = 0.65
_WHOLE_WORD = 0.7  # of its phones: learners often drop the last one
# Breaks are compared as if none were shorter than this, so that two tiny ones count as alike.
_NO_BREAK = 0.1


def span_of(reading: Reading, first: int, last: int) -> Span:
    """From the start of one segment to the end of another."""
    return Span(_time(reading.segments.start[first]), _time(reading.segments.stop[last]))


def words_of(reading: Reading) -> tuple[Word, ...]:
    words = [Word(word.text, syllables=word.syllables) for word in reading.words]
    for index, saying in reading.last_sayings.items():
        span, clarity = span_of(reading, saying.first, saying.last), round(reading.clarity(saying), 2)
        syllables = max(1, int(reading.is_syllable[saying.first : saying.last + 1].sum()))
        words[index] = Word(words[index].text, WordStatus.READ, span.start, span.end, syllables, clarity)
    return tuple(words)


def pauses_of(reading: Reading) -> tuple[Pause, ...]:
    found = np.flatnonzero((reading.is_silence & (reading.seconds >= SHORTEST_PAUSE))[reading.inside])
    pauses = []
    for index in (found + reading.inside.start).tolist():
        span = span_of(reading, index, index)
        pause = Pause(span.start, span.end)
        if reading.words:
            word, in_word = int(reading.word_before[index]), bool(reading.segments.word[index] != NO_WORD)
            at_punctuation = not in_word and reading.words[word].break_after is not Break.NONE
            pause = replace(pause, after_word=word, at_punctuation=at_punctuation, in_word=in_word)
        pauses.append(pause)
    return tuple(pauses)


def extras_of(reading: Reading) -> tuple[Extra, ...]:
    return tuple(sorted([*_repeats(reading), *_unknown_speech(reading)], key=lambda extra: extra.start))


def syllable_times(reading: Reading) -> tuple[float, ...]:
    middles = (reading.segments.start + reading.segments.stop)[reading.is_syllable] / 2
    return tuple((middles * FRAME_SECONDS).round(2).tolist())


def measures_of(
    reading: Reading, words: Sequence[Word], pauses: tuple[Pause, ...], pitch: Floats
) -> Measures:
    """`pitch` is for the same frames as the reading."""
    inside = reading.segments.select(reading.inside)
    seconds = float(reading.seconds[reading.inside].sum())
    paused = sum(pause.duration for pause in pauses)
    syllables = int(reading.is_syllable.sum())
    voiced = pitch[inside.start[0] : inside.stop[-1]]
    low, median, high = (
        np.quantile(voiced[voiced > 0], (0.1, 0.5, 0.9)).tolist() if voiced.any() else (0, 0, 0)
    )
    sounds = reading.likeness if reading.words else reading.certainty
    break_similarity, position_similarity = _break_similarities(reading, pauses)
    measures = Measures(
        break_similarity=break_similarity,
        break_position_similarity=position_similarity,
        break_share=round(paused / seconds, 3),
        speech_rate=round(syllables / seconds, 2),
        articulation_rate=round(syllables / (seconds - paused), 2),
        pronunciation=round(float(sounds[reading.is_phone].mean()), 3),
        words_per_minute=None,
        mean_length_of_run=round(syllables / (1 + len(pauses)), 2),
        completeness=None,
        pitch_median=round(median, 1) if median else None,
        pitch_range=round(12 * float(np.log2(high / low)), 1) if median else None,
    )
    return with_word_counts(measures, words, seconds) if words else measures


def _break_similarities(reading: Reading, pauses: tuple[Pause, ...]) -> tuple[float | None, float | None]:
    """Over the places between words: how alike the waits are, and how often both wait or neither does."""
    if not reading.words:
        return None, None
    reference = np.array([word.reference_pause for word in reading.words[:-1]] + [0.0])
    waits = np.zeros(len(reference))
    for pause in pauses:
        waits[pause.after_word] += pause.duration
    places = slice(max(1, len(reference) - 1))
    shorter, longer = np.sort(np.maximum([waits[places], reference[places]], _NO_BREAK), axis=0)
    alike = (waits[places] > 0) == (reference[places] > 0)
    return round(float((shorter / longer).mean()), 3), round(float(alike.mean()), 3)


def _repeats(reading: Reading) -> list[Extra]:
    """Words said one after the other and then all said again are one repeat."""
    repeats: list[Extra] = []
    continues = None
    for saying in reading.sayings:
        if not reading.is_repeat[saying.first]:
            continues = None
            continue
        span = span_of(reading, saying.first, saying.last)
        counted = reading.last_sayings.get(saying.word)
        if not counted or min(reading.clarity(saying), reading.clarity(counted)) < _SAME_WORD:
            repeats.append(Extra(span.start, span.end, ExtraKind.OTHER, saying.word))
            continues = None
            continue
        if saying.word == continues:
            repeats[-1] = replace(repeats[-1], end=span.end)
        else:
            said = reading.is_phone[saying.first : saying.last + 1].sum()
            whole = said >= _WHOLE_WORD * min(map(len, reading.words[saying.word].pronunciations))
            repeats.append(
                Extra(span.start, span.end, ExtraKind.REPEAT if whole else ExtraKind.RESTART, saying.word)
            )
        continues = saying.word + 1
    return repeats


def _unknown_speech(reading: Reading) -> Iterator[Extra]:
    unknown = np.flatnonzero(reading.segments.phone == UNKNOWN)
    before, after = unknown[unknown < reading.inside.start], unknown[unknown >= reading.inside.stop]
    for kind, talk, word in ((ExtraKind.BEFORE, before, 0), (ExtraKind.AFTER, after, len(reading.words) - 1)):
        if reading.seconds[talk].sum() >= _SHORTEST_TALK:
            span = span_of(reading, talk[0], talk[-1])
            yield Extra(span.start, span.end, kind, word)
    firsts = [saying.first for saying in reading.sayings]
    for index in unknown[len(before) : len(unknown) - len(after)].tolist():
        if reading.seconds[index] >= _SHORTEST_EXTRA:
            span = span_of(reading, index, index)
            word = reading.sayings[np.searchsorted(firsts, index)].word
            yield Extra(span.start, span.end, _kind(reading, index, word), word)


def _kind(reading: Reading, segment: int, next_word: int) -> ExtraKind:
    start, stop = reading.segments.start[segment], reading.segments.stop[segment]
    if np.exp(reading.log_posteriors[start:stop, FILLER_SOUNDS]).sum(axis=1).mean() >= _FILLER_SHARE:
        return ExtraKind.FILLER
    heard, word = reading.heard_between(start, stop), reading.words[next_word].pronunciations[0]
    is_opening = (
        0 < len(heard) <= len(word) and Levenshtein.normalized_similarity(heard, word[: len(heard)]) >= 0.5
    )
    return ExtraKind.RESTART if is_opening else ExtraKind.OTHER


def _time(frame: int) -> float:
    return round(int(frame) * FRAME_SECONDS, 2)
