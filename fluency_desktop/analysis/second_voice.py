"""Finds the learner's reading in a take that also holds a teacher's, as in read-after-me.

The first whole reading of each part of the text is set against the rest of the take. A teacher's reading is
clear, so it can be found and cut out even where the learner's cannot be followed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import frame_power, true_runs, voice_power
from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.pitch import pitch_track
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.acoustic.voice_distance import voice_distance
from fluency_desktop.analysis.alignment.passage import first_readings
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.excerpts import analyse_frames, cut_out, frames_in
from fluency_desktop.analysis.findings import with_concern
from fluency_desktop.analysis.records import FLUENCY, Analysis, Extra, ExtraKind, Span, Status, WordStatus
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import Samples
from fluency_desktop.concerns import Concern

# Analyses a take as one reader's.
Analyse = Callable[[Samples, Prompt | None], Analysis]

_MOST_READINGS = 4
# Extra speech that is worth a search: seconds for each syllable of the text, or seconds in one piece.
_EXTRA_A_SYLLABLE, _LONG_EXTRA = 0.1, 1.5
_LEAST_SPEECH, _DRAWN_OUT = 15, 25  # frames
# A mumble can pass for silence. Its power is at least this, against the voice's and against the noise's.
_OF_VOICE, _OF_NOISE = 0.03, 10
# Voice distances: likely another voice where the words are the same, and surely another whatever they are.
_OTHER_VOICE, _SURELY_OTHER = 0.8, 1.0
# Differences in fluency: none to speak of, and more than between two readings by one reader.
_ALIKE, _WEAKER = 0.15, 0.45
_LEAST_DEMO = 3.8  # the fluency of a reading that may be a teacher's
_WHOLE, _SOME_WORDS = 0.8, 0.3  # shares of the text
_LEAST_TRY = 1 / 3  # of the first reading's speech; anything shorter is a remark
_SCRAPS = 0.03  # of it too
# What a voice that is not surely another, and speech that is less clear, weigh against fluency.
_SAME_VOICE_WEIGHT, _UNCLEAR_WEIGHT, _AS_CLEAR = 2.5, 2.0, 0.1


class _Turn(NamedTuple):
    frames: np.ndarray
    analysis: Analysis  # of these frames alone

    @property
    def fluency(self) -> float:
        return _fluency(self.analysis)

    @property
    def fits_badly(self) -> bool:
        return bool(set(self.analysis.concerns) - {Concern.SYNTHETIC_VOICE, Concern.CUT_OFF})

    @property
    def completeness(self) -> float:
        words = self.analysis.words
        return float(np.mean([word.status is not WordStatus.SKIPPED for word in words if not word.optional]))


def learners_reading(
    samples: Samples,
    prompt: Prompt | None,
    whole: Analysis,
    networks: Networks,
    analyse: Analyse,
    readings: int = _MOST_READINGS,
) -> Analysis:
    """`whole` is the analysis of the take as one reader's, and stands unless someone else reads in it."""
    if prompt is None or readings < 2 or not _has_room_for_two(samples, whole):
        return whole
    take = _Take(samples, networks)
    parts = [
        [word for word in prompt.words[part.start : part.stop] if not word.optional]
        for part in prompt.parts()
    ]
    frames = take.with_drawn_out_ends(first_readings(take.heard, [words for words in parts if words]))
    if min(take.length(frames), take.length(~frames)) < _LEAST_SPEECH:
        return whole
    first = _Turn(frames, analyse_frames(samples, frames, lambda own: analyse(own, prompt)))
    if not first.analysis.vector:
        return whole

    def analyse_rest(own: Samples) -> Analysis:  # the teacher may read more than once
        return learners_reading(own, prompt, analyse(own, prompt), networks, analyse, readings - 1)

    rest = _Turn(~frames, analyse_frames(samples, ~frames, analyse_rest))
    if rest.analysis.vector and (found := _of_two_readings(take, first, rest, whole)):
        return found
    return _after_one_reading(take, first, rest, whole, analyse)


class _Take:
    def __init__(self, samples: Samples, networks: Networks) -> None:
        self.samples, self.networks = samples, networks
        self.heard = Reading.of(networks.recognise(samples))
        is_mumble = _is_loud(samples) & (pitch_track(samples) > 0)
        self.is_speech = (self.heard.free.frame_phones() != SILENCE) | is_mumble

    def length(self, frames: np.ndarray) -> int:
        return int((frames & self.is_speech).sum())

    def with_drawn_out_ends(self, frames: np.ndarray) -> np.ndarray:
        """A little speech that runs on from the frames without a break is their last word's."""
        wider = frames.copy()
        for start, stop in true_runs(self.is_speech & ~frames):
            if start and frames[start - 1] and self.is_speech[start - 1] and stop - start <= _DRAWN_OUT:
                wider[start:stop] = True
        return wider

    def distance(self, one: np.ndarray, other: np.ndarray) -> float:
        if min(self.length(one), self.length(other)) < _LEAST_SPEECH:
            return 0.0
        pieces = [cut_out(self.samples, frames & self.is_speech) for frames in (one, other)]
        return voice_distance(pieces[0], pieces[1], self.networks)

    def clearness(self, frames: np.ndarray) -> float:
        """How sure the recogniser is of the sounds that it hears."""
        return float(np.exp(self.heard.log_posteriors[frames & self.is_speech, 1:].max(axis=1)).mean())

    def spans(self, frames: np.ndarray) -> list[Span]:
        """From the first sound to the last of each run of the frames that has any speech."""
        sounds = [start + np.flatnonzero(self.is_speech[start:stop]) for start, stop in true_runs(frames)]
        return [
            Span(round(int(own[0]) * FRAME_SECONDS, 2), round(int(own[-1] + 1) * FRAME_SECONDS, 2))
            for own in sounds
            if len(own) >= _LEAST_SPEECH
        ]

    def only(self, turn: _Turn) -> Analysis:
        """Its analysis, with what was cut off at either end as talk."""
        found = turn.analysis
        if not found.vector or not found.reading:
            return found
        cut_off, extras = self.spans(~turn.frames), list(found.extras)
        for kind, word, talk in (
            (ExtraKind.BEFORE, 0, [span for span in cut_off if span.end <= found.reading.start]),
            (ExtraKind.AFTER, len(found.words) - 1, [s for s in cut_off if s.start >= found.reading.end]),
        ):
            if talk:
                talk += [extra for extra in extras if extra.kind is kind]
                extras = [extra for extra in extras if extra.kind is not kind]
                extras.append(Extra(min(s.start for s in talk), max(s.end for s in talk), kind, word))
        return replace(found, extras=tuple(sorted(extras, key=lambda extra: extra.start)))

    def in_doubt(self, analysis: Analysis, first: _Turn, rest: _Turn) -> Analysis:
        spans = [*self.spans(first.frames), *(rest.analysis.candidates or self.spans(rest.frames))]
        spans.sort(key=lambda span: span.start)
        others = tuple(found for found in analysis.findings if found.concern is not Concern.ANOTHER_VOICE)
        analysis = replace(analysis, findings=others, candidates=tuple(spans))
        return with_concern(analysis, Concern.ANOTHER_VOICE, *spans)


def _has_room_for_two(samples: Samples, whole: Analysis) -> bool:
    """Cheap, and false for nearly every take of one reader."""
    syllables = sum(word.syllables for word in whole.words if not word.optional)
    if whole.status is Status.DIFFERENT_TEXT:
        return len(whole.syllable_times) >= 1.5 * syllables
    if not whole.vector or not whole.reading:
        return False
    extras = [extra.duration for extra in whole.extras]
    sound_after = _is_loud(samples)[round(whole.reading.end / FRAME_SECONDS) :].sum() * FRAME_SECONDS
    enough = max(_EXTRA_A_SYLLABLE * syllables, _LEAST_SPEECH * FRAME_SECONDS)
    return bool(max(sum(extras), sound_after) >= enough or max(extras, default=0) >= _LONG_EXTRA)


def _of_two_readings(take: _Take, first: _Turn, rest: _Turn, whole: Analysis) -> Analysis | None:
    """The learner reads after the teacher, and no better. None where it seems to be one reader."""
    words = [
        Span(word.start, word.end) for word in rest.analysis.words if word.start is not None and word.end
    ]
    read = frames_in(words, take.samples)
    distance = take.distance(first.frames, read)
    rest_is_later = np.flatnonzero(read).mean() > np.flatnonzero(first.frames).mean()
    earlier, later = (first, rest) if rest_is_later else (rest, first)
    if earlier.completeness < _WHOLE:  # a false start
        return None
    if later.fluency > earlier.fluency + _ALIKE:
        # A second try, or else the teacher shows how it should have gone.
        return take.in_doubt(take.only(earlier), first, rest) if distance >= _SURELY_OTHER else None
    # A reading that fits badly may be a remark that fits by chance, in which case the words are not the same.
    if distance >= (_SURELY_OTHER if later.fits_badly else _OTHER_VOICE):
        return take.in_doubt(take.only(later), first, rest) if rest.fits_badly else take.only(later)
    is_weaker = later.fluency < min(earlier.fluency - _WEAKER, _fluency(whole) - _ALIKE)
    return take.in_doubt(take.only(later), first, rest) if is_weaker and not later.fits_badly else None


def _after_one_reading(take: _Take, first: _Turn, rest: _Turn, whole: Analysis, analyse: Analyse) -> Analysis:
    """What follows a fluent reading is a remark, or the try of a learner who is hard to follow."""
    after = rest.frames & (np.arange(len(rest.frames)) > first.frames.argmax())
    if first.fluency < _LEAST_DEMO or take.length(after) < _LEAST_SPEECH:
        return whole
    # Whoever's they are, a few seconds left over from a long passage do not stand for all of it.
    learners = whole if take.length(after) < _SCRAPS * take.length(first.frames) else take.only(rest)
    if rest.analysis.candidates:
        return take.in_doubt(learners, first, rest)
    again = {sentence.first_word for sentence in rest.analysis.sentences if sentence.vector}
    read_again = [s.span for s in first.analysis.sentences if s.span and s.first_word in again]
    reads_some = bool(read_again) or rest.completeness >= _SOME_WORDS
    if not reads_some and take.length(after) < _LEAST_TRY * take.length(first.frames):
        return whole
    distance = take.distance(frames_in(read_again, take.samples) if read_again else first.frames, after)
    unclear = max(0.0, take.clearness(first.frames) - take.clearness(after) - _AS_CLEAR)
    weakness = (
        first.fluency
        - _fluency(analyse(cut_out(take.samples, after), None), first.fluency - _WEAKER)
        + _UNCLEAR_WEIGHT * unclear
        - _SAME_VOICE_WEIGHT * max(0.0, _SURELY_OTHER - distance)
    )
    if weakness >= (2 if reads_some or unclear else 3) * _WEAKER:
        return take.in_doubt(learners, first, rest)
    is_suspect = weakness >= _WEAKER or (reads_some and distance >= _SURELY_OTHER)
    return take.in_doubt(whole, first, rest) if is_suspect else whole


def _fluency(analysis: Analysis, without_score: float = 0.0) -> float:
    return analysis.vector[FLUENCY] if analysis.vector else without_score


def _is_loud(samples: Samples) -> np.ndarray:
    power = frame_power(samples)
    return np.asarray(power > max(_OF_VOICE * voice_power(power), _OF_NOISE * float(np.quantile(power, 0.1))))
