"""Finds where each part of a passage is read, in time that grows with the length of the take alone."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.alignment.aligner import UNKNOWN, frame_scores
from fluency_desktop.analysis.alignment.reading import SHORTEST_PAUSE, Reading
from fluency_desktop.analysis.text.prompt import PromptWord

# The search moves along the text's phones, one heard sound at a time. These are its log odds.
_CHANCE = -2.1  # a sound that fits its phone better than this is evidence for the place
_EXTRA_SOUND, _MISSING_SOUND = 0.7, 0.7
_OFF_TEXT = 0.45
_PAUSE_IN_PART = 1.0
_JUMP = 7.0
# Phones either side of the best place that stay in reach: about two minutes of reading.
_REACH = 1500
_JUMPED = 4
_WHOLE = 0.75  # of a part's phones, to count as one reading of it
_FREE_PIECE_FRAMES = 400
_BREATH_FRAMES = 15


class Stretch(NamedTuple):
    """Frames to analyse on their own. Stretches follow each other without a gap."""

    part: int
    start: int
    stop: int


class Track(NamedTuple):
    """The sounds of a take that belong to the text, in the order in which they were heard."""

    start: np.ndarray  # seconds
    stop: np.ndarray
    word: Integers
    through: np.ndarray  # the share of the word's phones that it completes
    fit: np.ndarray  # log odds that it is that phone, against chance


def track(take: Reading, parts: Sequence[Sequence[PromptWord]]) -> Track:
    """For a reader who may stop anywhere."""
    heard, places, fit = _on_text(take, _texts(parts), stopping=0.0)
    word_at, through, number = [], [], 0
    for words in parts:
        word_at.append(number)
        through.append(0.0)
        for word in words:
            phones = len(word.pronunciations[0])
            word_at += [number] * phones
            through += [(1 + done) / phones for done in range(phones)]
            number += 1
    sounds = take.segments.select(heard)
    return Track(
        sounds.start * FRAME_SECONDS,
        sounds.stop * FRAME_SECONDS,
        np.array(word_at)[places],
        np.array(through)[places],
        fit,
    )


def locate(take: Reading, parts: Sequence[Sequence[PromptWord]]) -> list[Stretch]:
    """A skipped part gets no stretch, and one that is read again gets two."""
    texts = _texts(parts)
    part_at = np.repeat(np.arange(len(texts)), [len(phones) for phones in texts])
    heard, places, _ = _on_text(take, texts, stopping=_JUMP)
    if not len(heard):
        return []
    passes = np.split(
        np.arange(len(places)), 1 + np.flatnonzero((np.diff(part_at[places]) != 0) | (np.diff(places) < 0))
    )
    found: list[Stretch] = []
    for part, group in groupby(passes, lambda steps: int(part_at[places[steps[0]]])):
        # A false start belongs to the reading that follows it; only a whole reading closes a stretch.
        closed = True
        for steps in group:
            start, stop = take.segments.start[heard[steps[0]]], take.segments.stop[heard[steps[-1]]]
            whole = bool(np.ptp(places[steps]) >= _WHOLE * len(texts[part]) - 2)
            joins = bool(found) and found[-1].part == part and not (closed and whole)
            found.append(Stretch(part, found.pop().start if joins else start, stop))
            closed = whole or (joins and closed)
    cuts = [0, *(_cut(take, a.stop, b.start) for a, b in pairwise(found)), len(take.log_posteriors)]
    return [Stretch(stretch.part, *edges) for stretch, edges in zip(found, pairwise(cuts), strict=True)]


def first_readings(take: Reading, parts: Sequence[Sequence[PromptWord]]) -> np.ndarray:
    """True for the frames of each part's first whole reading."""
    frames, found = np.zeros(len(take.log_posteriors), bool), set()
    for part, start, stop in locate(take, parts) or [Stretch(0, 0, len(frames))]:
        if part not in found and (
            own := _first_whole(Reading.of(take.log_posteriors[start:stop], parts[part]))
        ):
            frames[start + own.start : start + own.stop] = True
            found.add(part)
    return frames


def free_pieces(take: Reading) -> list[Stretch]:
    """Equal shares of the speech. The cuts fall inside speech, so that every pause stays in a piece."""
    speech = np.flatnonzero(take.segments.frame_phones())
    shares = np.array_split(speech, max(1, round(len(speech) / _FREE_PIECE_FRAMES)))
    cuts = [0, *(int(share[0]) for share in shares[1:]), len(take.log_posteriors)]
    return [Stretch(part, *edges) for part, edges in enumerate(pairwise(cuts))]


def _texts(parts: Sequence[Sequence[PromptWord]]) -> list[list[int]]:
    """UNKNOWN marks the place before each part, where a reader may wait or talk."""
    return [[UNKNOWN, *(phone for word in words for phone in word.pronunciations[0])] for words in parts]


def _on_text(take: Reading, texts: list[list[int]], stopping: float) -> tuple[Integers, Integers, Floats]:
    """The segments that are sounds of the text, their places in it and their fit. `stopping` early costs."""
    heard = np.flatnonzero(~take.is_silence | (take.seconds >= SHORTEST_PAUSE))
    text = np.array([*(phone for phones in texts for phone in phones), UNKNOWN])
    odds = take.means(frame_scores(take.log_posteriors))[heard] - _CHANCE
    places = _follow(odds, take.is_silence[heard], text, stopping)
    on_text = (text[places] != UNKNOWN) & ~take.is_silence[heard]
    return heard[on_text], places[on_text], odds[on_text, text[places[on_text]]]


def _first_whole(reading: Reading) -> range | None:
    """The frames of the first run through most of the words, with its share of the silence at each end."""
    words = np.array([saying.word for saying in reading.sayings])
    for run in np.split(np.arange(len(words)), 1 + np.flatnonzero(np.diff(words) < -len(reading.words) / 2)):
        if len(set(words[run])) >= _WHOLE * len(reading.words):
            segments, length = reading.segments, len(reading.log_posteriors)
            start, stop = (
                segments.start[reading.sayings[run[0]].first],
                segments.stop[reading.sayings[run[-1]].last],
            )
            quiet = segments.select(reading.is_silence)
            cuts = np.select(
                [quiet.start == 0, quiet.stop == length], [0, length], (quiet.start + quiet.stop) // 2
            )
            before = cuts[(quiet.stop <= start) & (quiet.stop >= start - _BREATH_FRAMES)]
            after = cuts[(quiet.start >= stop) & (quiet.start <= stop + _BREATH_FRAMES)]
            return range(max(before, default=start), min(after, default=stop))
    return None


def _cut(take: Reading, stop: int, start: int) -> int:
    """The middle of the longest silence between two stretches, or of what lies between them."""
    first, last = np.searchsorted(take.segments.start, [stop, start])
    silences = (take.seconds * take.is_silence)[first:last]
    if silences.any():
        longest = first + silences.argmax()
        stop, start = take.segments.start[longest], take.segments.stop[longest]
    return int(stop + start) // 2


def _follow(odds: Floats, is_silence: np.ndarray, text: Integers, stopping: float) -> Integers:
    """The place in the text of each heard sound: Viterbi in a moving band."""
    between = text == UNKNOWN
    odds[:, UNKNOWN] = -_OFF_TEXT
    totals = np.full(len(text) + 3, -np.inf, np.float32)  # three places of padding in front
    totals[3] = 0
    best, trail = 0, []
    for sound, silent in zip(odds, is_silence.tolist(), strict=True):
        low, high = max(0, best - _REACH), min(len(text), best + _REACH)
        waits = between[low:high]
        stay = np.where(waits, 0, -_PAUSE_IN_PART) if silent else np.where(waits, -_OFF_TEXT, -_EXTRA_SOUND)
        enter = np.where(waits, 0, -np.inf) if silent else sound[text[low:high]]
        options = np.empty((_JUMPED + 1, high - low), np.float32)
        options[0] = totals[low + 3 : high + 3] + stay
        for step in (1, 2, 3):
            options[step] = totals[low + 3 - step : high + 3 - step] + enter - _MISSING_SOUND * (step - 1)
        options[_JUMPED] = np.where(waits, totals[best + 3] - _JUMP, -np.inf)
        reached = options.max(axis=0)
        trail.append((low, best, (options == reached).argmax(axis=0).astype(np.int8)))
        totals.fill(-np.inf)
        totals[low + 3 : high + 3] = reached
        best = low + int(reached.argmax())
    totals[:-2] -= stopping
    place, places = int(totals.argmax()) - 3, []
    for low, jumped_from, moves in reversed(trail):
        places.append(place)
        move = int(moves[place - low])
        place = jumped_from if move == _JUMPED else place - move
    return np.array(places[::-1], np.intp)
