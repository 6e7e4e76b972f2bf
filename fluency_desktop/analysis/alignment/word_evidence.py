"""What the speller and the aligner each make of a text, side by side. They seldom err on the same word."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Indel

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import SPELLING_STEP
from fluency_desktop.analysis.alignment.aligner import NO_WORD, UNKNOWN
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling


def word_evidence(spelling: Spelling, reading: Reading) -> Floats:
    """A row a word, for the network that tells read from misread and skipped."""
    aligned = _aligned_words(spelling, reading)
    sides = np.pad(aligned[:, :4], ((1, 1), (0, 0)))
    usual = np.broadcast_to(aligned[:, :4].mean(axis=0), (len(aligned), 4))
    return np.column_stack([spelling.word_evidence, aligned, sides[:-2], sides[2:], usual])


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


def _beside(reading: Reading, segment: int) -> tuple[float, float]:
    """How much silence, and how much unknown speech, the segment next to a word is."""
    if not 0 <= segment < len(reading.seconds) or reading.segments.word[segment] != NO_WORD:
        return 0.0, 0.0
    length = min(1.0, 3 * float(reading.seconds[segment]))
    return (0.0, length) if reading.segments.phone[segment] == UNKNOWN else (length, 0.0)
