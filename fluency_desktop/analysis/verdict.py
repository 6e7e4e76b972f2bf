"""Decides whether a reading may be scored, and says why not."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats, voice_power
from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.alignment.aligner import UNKNOWN
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.alignment.word_evidence import match_evidence
from fluency_desktop.analysis.records import Status, WordStatus
from fluency_desktop.analysis.text.phones import SILENCE, count_syllables
from fluency_desktop.analysis.word_checks import Check
from fluency_desktop.concerns import Concern
from fluency_desktop.reasons import Reason

_SILENT_POWER = 1e-9  # 90 dB under full scale
_SHORTEST_SPEECH = 0.15
_LEAST_FREE_SYLLABLES, _LEAST_FREE_SOUNDS = 3, 5
_LEAST_FREE_CERTAINTY = 0.4
# Decibels from the noise up to speech and noise together.
_REFUSE_CONTRAST, _DOUBT_CONTRAST = 6.0, 11.0
_DOUBT_UNKNOWN_SHARE = 0.35


class Verdict(NamedTuple):
    status: Status
    concerns: tuple[Concern, ...] = ()
    is_too_short: bool = False

    @property
    def reason(self) -> Reason | None:
        if self.is_too_short:
            return Reason.TOO_LITTLE_SPEECH
        return None if self.status is Status.SCORED else Reason(self.status.value)


def match(spelling: Spelling, reading: Reading, networks: Networks) -> float:
    """The log odds that the take is a reading of these words."""
    evidence = match_evidence(spelling, reading)[None]
    another_text, this_text = networks.run("match", evidence=evidence)[0].tolist()
    return float(this_text - another_text)


def judge(
    reading: Reading, power: Floats, networks: Networks, odds: float, checks: Sequence[Check]
) -> Verdict:
    """`power` is that of the reading's frames. `odds`, its `match`, and `checks` are of a text only."""
    is_speech = reading.free.frame_phones() != SILENCE
    if is_speech.sum() * FRAME_SECONDS < _SHORTEST_SPEECH or voice_power(power) < _SILENT_POWER:
        return Verdict(Status.NO_SPEECH)
    contrast = _contrast(power, is_speech)
    if contrast < _REFUSE_CONTRAST:
        return Verdict(Status.TOO_NOISY)
    verdict = _judge_text(reading, networks, odds, checks) if reading.words else _judge_free_speech(reading)
    if contrast >= _DOUBT_CONTRAST:
        return verdict
    if verdict.status is not Status.SCORED:
        return Verdict(Status.TOO_NOISY)
    return Verdict(Status.SCORED, (*verdict.concerns, Concern.HEAVY_NOISE))


def _judge_text(reading: Reading, networks: Networks, odds: float, checks: Sequence[Check]) -> Verdict:
    """A take that is neither clearly this text nor clearly another is scored, as a weak match."""
    if odds < networks.settings.refuse_below or not reading.is_phone.any():
        return Verdict(Status.DIFFERENT_TEXT)
    checks = [check for word, check in zip(reading.words, checks, strict=True) if not word.optional] or checks
    counts = Counter(check.status for check in checks)
    completeness = 1 - counts[WordStatus.SKIPPED] / len(checks)
    if completeness <= 0.5:
        return Verdict(Status.INCOMPLETE)
    seconds = reading.seconds[reading.inside]
    unknown_share = seconds[reading.segments.phone[reading.inside] == UNKNOWN].sum() / seconds.sum()
    is_weak = odds < networks.settings.doubt_below or unknown_share > _DOUBT_UNKNOWN_SHARE
    return Verdict(Status.SCORED, (Concern.WEAK_MATCH,) if is_weak else ())


def _judge_free_speech(reading: Reading) -> Verdict:
    phones = reading.segments.phone[reading.is_phone].tolist()
    if count_syllables(phones) < _LEAST_FREE_SYLLABLES or len(set(phones)) < _LEAST_FREE_SOUNDS:
        return Verdict(Status.NO_SPEECH, is_too_short=True)
    if reading.certainty[reading.is_phone].mean() < _LEAST_FREE_CERTAINTY:
        return Verdict(Status.NO_SPEECH)
    return Verdict(Status.SCORED)


def _contrast(power: Floats, is_speech: np.ndarray) -> float:
    # Without enough silence to measure, the noise is no louder than the quietest frames.
    noise = np.median(power[~is_speech]) if (~is_speech).sum() >= 10 else np.quantile(power, 0.03)
    return float(10 * np.log10((power[is_speech].mean() + 1e-20) / (noise + 1e-20)))
