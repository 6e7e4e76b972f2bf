"""A timed reading: the clock starts at its first word, and what lies after the limit is not reached.

The take up to the limit is analysed as a reading of the words that were reached, so nothing else in the
engine knows of the clock.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.alignment.passage import Track, track
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.excerpts import cut_out, frames_in, in_place
from fluency_desktop.analysis.findings import with_concern
from fluency_desktop.analysis.records import Analysis, Span, Word, WordStatus
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.told import with_told_words
from fluency_desktop.analysis.word_counts import with_word_counts
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.concerns import Concern

# Analyses samples, whose phones have been recognised already, as an untimed reading.
Analyse = Callable[[Samples, Prompt, Floats], Analysis]

_MARGIN = 0.5  # seconds kept before the first word, and for each word before it that was not recognised
_AFTER_LAST_WORD = 0.06
_LEAST_ON_TEXT = 0.3  # of the speech; with less, a few words fit by chance
_FIRST_WORDS, _CHANCE_FIT = 3, 0.8
# A reader who stops this near the end, with this many seconds in hand, has left the last words out.
_LAST_WORDS, _IN_HAND = 3, 3.0
# Shares of the limit: what a recording may lack, as one of just that length does, and the longest last wait.
_MAY_LACK, _LAST_WAIT = 0.1, 0.2
_SHORTEST_LAST_WAIT = 5.0


class Clock(NamedTuple):
    start: float
    kept: Span  # what is analysed
    reached: int  # how many of the text's words


def timed_reading(
    samples: Samples, prompt: Prompt, limit: float, networks: Networks, analyse: Analyse
) -> Analysis:
    recognised, voice = networks.scan(samples, "phones", "voices")
    take = Reading.of(recognised)
    clock = find_clock(take, prompt, limit)
    if clock is None:
        return replace(analyse(samples, prompt.timed(None), recognised), time_limit=limit)
    kept = frames_in([clock.kept], samples)
    found = analyse(cut_out(samples, kept), prompt.up_to(clock.reached), recognised[kept])
    rest = (
        Word(word.text, WordStatus.NOT_REACHED, syllables=word.syllables, optional=word.optional)
        for word in prompt.words[clock.reached :]
    )
    analysis = in_place(found, samples, kept)
    words = (*with_told_words(analysis, voice, take.free.frame_phones() != SILENCE), *rest)
    analysis = replace(analysis, words=words, time_limit=limit)
    if not (analysis.measures and analysis.reading):
        return analysis
    if clock.reached == len(prompt.words):
        seconds = analysis.measures.counted_seconds or limit
        return replace(analysis, measures=with_word_counts(analysis.measures, words, seconds))
    # To stop early must never raise the rate.
    recorded, end = len(samples) / RATE - clock.start, clock.start + limit
    is_whole = recorded >= (1 - _MAY_LACK) * limit
    seconds = round(min(limit, recorded), 2) if is_whole else limit
    stopped = analysis.reading.end
    analysis = replace(analysis, measures=with_word_counts(analysis.measures, words, seconds))
    if not is_whole or end - stopped > max(_SHORTEST_LAST_WAIT, _LAST_WAIT * limit):
        place = Span(max(clock.start, stopped - _IN_HAND), min(end, analysis.duration))
        return with_concern(analysis, Concern.STOPPED_EARLY, place)
    return analysis


def find_clock(take: Reading, prompt: Prompt, limit: float) -> Clock | None:
    """None where the text cannot be followed."""
    sounds = track(take, [prompt.words[part.start : part.stop] for part in prompt.parts()])
    if not len(sounds.word):
        return None
    sounds = _without_talk(sounds)
    start = float(sounds.start[0])
    end = start + limit
    speech = take.segments.select(~take.is_silence).start * FRAME_SECONDS
    if np.sum(sounds.start < end) < _LEAST_ON_TEXT * np.sum((start <= speech) & (speech < end)):
        return None
    last = _last_word(sounds, end)
    last_end = float(sounds.stop[(sounds.word == last) & (sounds.start < end + 1)].max(initial=start))
    left = sum(not word.optional for word in prompt.words[last + 1 :])
    in_hand = min(end, float(take.seconds.sum())) - last_end
    is_finished = not left or (left <= _LAST_WORDS and in_hand >= _IN_HAND)
    unheard = sum(not word.optional for word in prompt.words[: sounds.word[0]])
    before = _MARGIN * (1 + min(unheard, _FIRST_WORDS))
    # A word that the limit cuts short is left out, lest it be taken for a slip.
    later = sounds.start[(sounds.word > last) & (sounds.start >= last_end)]
    stop = max(last_end + _AFTER_LAST_WORD, float(later.min(initial=end)))
    kept = Span(0.0 if is_finished else max(0.0, start - before), stop)
    return Clock(start, kept, len(prompt.words) if is_finished else last + 1)


def _without_talk(sounds: Track) -> Track:
    """Talk before the reading can fit its first words by chance, but less well than a false start does."""
    went_back = 1 + np.flatnonzero((np.diff(sounds.word) < 0) & (sounds.word[1:] < _FIRST_WORDS))
    first = 0
    for again in went_back.tolist():
        if sounds.fit[:again].mean() < _CHANCE_FIT * sounds.fit[again:].mean():
            first = again
    return Track(*(column[first:] for column in sounds))


def _last_word(sounds: Track, end: float) -> int:
    """The furthest of which half was said in time."""
    in_time = (sounds.start + sounds.stop) / 2 < end
    return int(sounds.word[in_time & (sounds.through >= 0.5)].max(initial=sounds.word[0]))
