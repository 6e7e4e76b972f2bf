"""What the speller and the aligner each make of a text, side by side. They seldom err on the same word."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Indel

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import SPELLING_STEP
from fluency_desktop.analysis.alignment.aligner import NO_WORD, UNKNOWN
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling, Word


def word_evidence(spelling: Spelling, reading: Reading) -> Floats:
    """A row a word, for the network that tells read from misread, skipped and said twice."""
    aligned = _aligned_words(spelling, reading)
    sides = np.pad(aligned[:, :4], ((1, 1), (0, 0)))
    usual = np.broadcast_to(aligned[:, :4].mean(axis=0), (len(aligned), 4))
    return np.column_stack(
        [spelling.word_evidence, aligned, sides[:-2], sides[2:], usual, _doublings(spelling, reading)]
    )


def match_evidence(spelling: Spelling, reading: Reading) -> Floats:
    """What tells a reading of the text, however poor or short, from other speech."""
    seconds, is_phone = reading.seconds, reading.is_phone
    spoken, total = seconds[is_phone].sum(), seconds[~reading.is_silence].sum() + 0.1
    fit = reading.fit[is_phone] if is_phone.any() else np.array([-6.0])
    heard = reading.heard_between(0, len(reading.log_posteriors))
    said = reading.segments.phone[is_phone].tolist()
    common = (len(heard) + len(said) - Indel.distance(heard, said)) / 2
    values = [
        reading.completeness, spoken / total, seconds[reading.is_repeat].sum() / total,
        np.exp(fit).mean(), np.maximum(fit, -6).mean(), np.mean(fit < -3), np.log1p(np.exp(fit).sum()),
        common / (1 + len(heard)), common / (1 + len(said)), np.log(spoken / len(fit) + 0.02),
    ]  # fmt: skip
    return np.concatenate([spelling.match_evidence, np.array(values, np.float32)])


def _aligned_words(spelling: Spelling, reading: Reading) -> Floats:
    """All zero for a word that the aligner left out."""
    rows, segments = np.zeros((len(reading.words), 18), np.float32), reading.segments
    sayings = Counter(saying.word for saying in reading.sayings)
    # A word that was squeezed in does not count as read, but how it was squeezed is evidence.
    for number, (_, first, last) in ({s.word: s for s in reading.sayings} | reading.last_sayings).items():
        own = first + np.flatnonzero(reading.is_phone[first : last + 1])
        if not len(own):
            continue
        seconds, likeness = reading.seconds[own], reading.likeness[own]
        start, stop = int(segments.start[first]), int(segments.stop[last])
        heard = reading.heard_between(start, stop)
        spelt_start, spelt_stop = (step * SPELLING_STEP for step in spelling.best_fits[number])
        rows[number] = (
            number in reading.last_sayings,
            likeness.mean(),
            np.log(seconds.mean() / 0.08),
            Indel.normalized_similarity(heard, segments.phone[own].tolist()),
            likeness.min(),
            likeness[0],
            likeness[-1],
            likeness @ seconds / seconds.sum(),
            np.log(seconds.min() / 0.08),
            np.log(seconds.max() / 0.08),
            np.log((1 + len(heard)) / (1 + len(own))),
            reading.certainty[own].mean(),
            min(2, sayings[number] - 1),
            max(0, min(stop, spelt_stop) - max(start, spelt_start)) / max(1, spelt_stop - spelt_start),
            *_beside(reading, first - 1),
            *_beside(reading, last + 1),
        )
    return rows


def _doublings(spelling: Spelling, reading: Reading) -> Floats:
    """Signs that a word, or its beginning, was said twice, in all that lies between its neighbours."""
    rows, segments, said = (
        np.zeros((len(reading.words), 8), np.float32),
        reading.segments,
        reading.last_sayings,
    )
    sayings = [None, *said.values(), None]
    for number, word in enumerate(spelling.words):
        spelt = spelling.heard[1][spelling.sounds_in(spelling.rooms[number])].tolist()
        rows[number, :2] = _twice_over_once(word, spelt)
    for before, saying, after in zip(sayings, said.values(), sayings[2:], strict=False):
        first = before.last + 1 if before else reading.inside.start
        stop = after.first if after else reading.inside.stop
        if first <= saying.first and saying.last < stop:
            own, earlier = slice(saying.first, saying.last + 1), slice(first, saying.first)
            heard = reading.heard_between(segments.start[first], segments.stop[stop - 1])
            rows[saying.word, 2:] = (
                *_twice_over_once(spelling.words[saying.word], heard),
                np.sqrt(reading.seconds[earlier] @ reading.is_phone[earlier]),
                np.sqrt(reading.seconds[earlier] @ (segments.phone[earlier] == UNKNOWN)),
                (reading.likeness[earlier] * reading.is_phone[earlier]).sum() / (own.stop - own.start),
                np.sqrt(reading.seconds[own] @ reading.is_silence[own]),
            )
    return rows


def _twice_over_once(word: Word, heard: list[int]) -> tuple[float, float]:
    """How much more the sounds are like the word twice, and like its first half and then all of it."""
    form = max(word, key=lambda form: Indel.normalized_similarity(form, heard))
    once = Indel.normalized_similarity(form, heard)
    twice, restarted = (
        Indel.normalized_similarity(start + form, heard) for start in (form, form[: (len(form) + 1) // 2])
    )
    return 3 * (twice - once), 3 * (restarted - once)


def _beside(reading: Reading, segment: int) -> tuple[float, float]:
    """How much silence, and how much unknown speech, the segment next to a word is."""
    if not 0 <= segment < len(reading.seconds) or reading.segments.word[segment] != NO_WORD:
        return 0.0, 0.0
    length = min(1.0, 3 * float(reading.seconds[segment]))
    return (0.0, length) if reading.segments.phone[segment] == UNKNOWN else (length, 0.0)
