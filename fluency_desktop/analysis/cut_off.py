"""Finds a take that stops too soon: its file is truncated, or the recorder was stopped in mid-word."""

import numpy as np

from fluency_desktop.analysis.acoustic.frames import frame_power, voice_power
from fluency_desktop.analysis.findings import with_concern
from fluency_desktop.analysis.records import Analysis, Span, WordStatus
from fluency_desktop.audio.decode import Recording
from fluency_desktop.audio.samples import RATE, Samples, to_index
from fluency_desktop.concerns import Concern

_PLACE_SECONDS = 1.5
_PADDING_SECONDS = 0.15  # the most silence that an encoder adds to fill its last frames
_STEP, _LAST_STEPS = to_index(0.01), 3
# Decibels from the voice's level to the last sound's. The better the last word was heard, the more it takes.
_AFTER_CLEAR, _AFTER_UNCLEAR, _AFTER_UNREAD, _PADDING = -8, -20, -32, -35
_OVER_NOISE = 10
_CLEAR = 0.5


def with_cut_off(analysis: Analysis, recording: Recording) -> Analysis:
    if not (recording.is_truncated or _ends_in_a_word(analysis, recording.samples)):
        return analysis
    end = len(recording.samples) / RATE
    return with_concern(analysis, Concern.CUT_OFF, Span(max(0.0, end - _PLACE_SECONDS), end))


def _ends_in_a_word(analysis: Analysis, samples: Samples) -> bool:
    """Talk or noise that goes on after the reading is none of its words, nor is a timed one's end."""
    if any(word.status is WordStatus.NOT_REACHED for word in analysis.words):
        return False
    if not analysis.reading or analysis.duration - analysis.reading.end > _PADDING_SECONDS:
        return False
    power = frame_power(samples)
    voice, noise = voice_power(power) + 1e-20, float(np.quantile(power, 0.1))
    steps = min(len(samples), to_index(_PADDING_SECONDS)) // _STEP
    ending = samples[len(samples) - steps * _STEP :].reshape(steps, _STEP).var(axis=1)
    sounding = np.flatnonzero(ending > voice * 10 ** (_PADDING / 10))
    if not len(sounding):
        return False
    last = float(ending[: sounding[-1] + 1][-_LAST_STEPS:].mean())
    return last > max(voice * 10 ** (_least_level(analysis) / 10), noise * 10 ** (_OVER_NOISE / 10))


def _least_level(analysis: Analysis) -> float:
    word = next((word for word in reversed(analysis.words) if not word.optional), None)
    if word and word.status is not WordStatus.READ:
        return _AFTER_UNREAD
    return _AFTER_UNCLEAR if word and (word.clarity or 0) < _CLEAR else _AFTER_CLEAR
