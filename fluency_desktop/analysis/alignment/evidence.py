"""The numbers that the networks judge a reading by."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import LAYER_FEATURES
from fluency_desktop.analysis.alignment.aligner import NO_WORD, UNKNOWN
from fluency_desktop.analysis.alignment.reading import SHORTEST_PAUSE, Reading
from fluency_desktop.analysis.alignment.spelling import WORD_MEASURES, Spelling
from fluency_desktop.analysis.text.prompt import Break, PromptWord

# Seconds of silence that cost nothing, by the break that the text has there.
_FREE_PAUSE = {Break.NONE: 0.0, Break.PHRASE: 0.8, Break.SENTENCE: 1.3}
# Syllables a second past which more speed says nothing more about fluency.
_FULL_PACE = 4.5


class Evidence(NamedTuple):
    """The inputs of the summary network. The first three have a row for each segment of the reading."""

    phones: np.ndarray
    traits: Floats
    sounds: np.ndarray  # the encoder's features
    overall: Floats


def gather_evidence(reading: Reading, features: Floats, spelling: Spelling | None) -> Evidence:
    """The reading has at least one phone. Free speech has no spelling."""
    seconds = _chargeable_seconds(reading)
    kept = np.arange(len(seconds))[reading.inside]
    kept = kept[seconds[kept] > 0]
    segments, seconds = reading.segments.select(kept), seconds[kept]
    is_silence = reading.is_silence[kept]
    gains = np.tanh(spelling.gains / 10)[segments.word] if spelling else 0
    traits = np.stack(
        [
            np.log(seconds / 0.12),
            np.minimum(seconds, 2) * is_silence,
            np.exp(reading.fit[kept]),
            reading.fit[kept] / 3,
            reading.certainty[kept] * ~is_silence,
            segments.opens_word,
            is_silence & (segments.word != NO_WORD),
            reading.is_repeat[kept],
            np.full(len(kept), bool(reading.words)),
            gains * (segments.word != NO_WORD),
        ],
        axis=1,
        dtype=np.float32,
    )
    # How a silence sounds is the room's doing, as is most of a frame's plain spectrum.
    sounds = reading.means(features[:, :LAYER_FEATURES])[kept] * ~is_silence[:, None]
    words = spelling.word_measures.mean(axis=0) if spelling else np.zeros(WORD_MEASURES, np.float32)
    overall = np.concatenate([_overall(reading, kept, seconds), words])
    return Evidence(segments.phone.astype(np.int64), traits, sounds, overall)


def _chargeable_seconds(reading: Reading) -> Floats:
    """Each segment's length, less what the punctuation at that place allows."""
    if not reading.words:
        return reading.seconds
    allowed = np.array([_free_pause(word) for word in reading.words], np.float32)
    between_words = reading.is_silence & (reading.segments.word == NO_WORD)
    return np.asarray(
        (reading.seconds - np.where(between_words, allowed[reading.word_before], 0)).clip(min=0)
    )


def _free_pause(word: PromptWord) -> float:
    return np.inf if word.ends_text else _FREE_PAUSE[word.break_after]


def _phones_in_common(reading: Reading) -> float:
    inside = reading.segments.select(reading.inside)
    heard = reading.heard_between(inside.start[0], inside.stop[-1])
    return Indel.normalized_similarity(heard, reading.segments.phone[reading.is_phone].tolist())


def _overall(reading: Reading, kept: np.ndarray, seconds: Floats) -> Floats:
    is_phone, is_silence, is_repeat = (
        reading.is_phone[kept],
        reading.is_silence[kept],
        reading.is_repeat[kept],
    )
    phones, silences = seconds[is_phone], seconds[is_silence]
    syllables = max(1, int(reading.is_syllable[kept].sum()))
    total, speaking = seconds.sum(), seconds[~is_silence].sum()
    pauses = silences[silences >= SHORTEST_PAUSE]
    fit = reading.fit[kept][is_phone]
    inside = reading.segments.select(reading.inside)
    values = [
        np.log(np.minimum(syllables / total, _FULL_PACE)),
        np.log(np.minimum(syllables / speaking, _FULL_PACE)),
        max(0.0, np.log(syllables / speaking / _FULL_PACE)),
        np.log(total / len(phones)),
        np.log(syllables),
        silences.sum() / total,
        np.log1p(silences.sum()),
        np.log1p(silences.max(initial=0)),
        np.sqrt(silences).sum() / np.sqrt(syllables),
        len(pauses) / syllables,
        np.count_nonzero(silences >= 0.07) / syllables,
        np.count_nonzero(silences >= 0.5) / np.sqrt(syllables),
        np.log(syllables / (1 + len(pauses))),
        np.log(phones).mean(),
        np.log(phones).std(),
        np.log(phones.max()),
        np.exp(fit).mean(),
        np.maximum(fit, -6).mean(),
        np.mean(fit < -3),
        reading.certainty[kept][is_phone].mean(),
        _phones_in_common(reading),
        np.log((1 + len(reading.heard_between(inside.start[0], inside.stop[-1]))) / (1 + len(phones))),
        np.sqrt(seconds[is_repeat].sum() / total),
        np.sqrt(seconds[reading.segments.phone[kept] == UNKNOWN].sum() / total),
        1 - reading.completeness,
        bool(reading.words),
    ]
    return np.array(values, np.float32)
