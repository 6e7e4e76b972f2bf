"""Sets the phones that the speller heard against each word of a text.

The aligner gives a weak reader the benefit of every doubt, which is right for times and pauses. Here each
word must earn its place: the best way through the text that reads it is set against the best that does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.text.phones import NAMES, SILENCE, Phones, count_syllables

# Log odds, against the likeliest phone of each step.
_WORST_FIT = -9.0
_STRAY_PHONE = 2.5  # a step of speech that belongs to no word
_WORD_NOT_READ = 2.0
_FAR = 8  # steps
WORD_MEASURES = 32

Word = Sequence[Phones]  # its pronunciations


class Place(NamedTuple):
    """Steps of the spelling."""

    start: int
    stop: int


class _Pass(NamedTuple):
    """For each word, the best score at each boundary between steps."""

    before: np.ndarray  # with all earlier words behind; it has a row more, for the end of the text
    read: np.ndarray  # having just read this word


@dataclass(frozen=True)
class Spelling:
    log_posteriors: Floats  # a row a step; silence is the blank
    words: Sequence[Word]

    @cached_property
    def _fit(self) -> np.ndarray:
        best = self.log_posteriors.max(axis=1, keepdims=True)
        return np.asarray((self.log_posteriors - best).clip(min=_WORST_FIT), float)

    @cached_property
    def _forward(self) -> _Pass:
        return _sweep(self._fit, self.words)

    @cached_property
    def _passes(self) -> tuple[_Pass, _Pass]:
        """From the start, and from the end. Both are in the order of time and of the text."""
        mirrored = [[phones[::-1] for phones in word] for word in self.words[::-1]]
        backward = _sweep(self._fit[::-1], mirrored)
        return self._forward, _Pass(backward.before[::-1, ::-1], backward.read[::-1, ::-1])

    @property
    def total(self) -> float:
        """0 if the text is just what was heard; stray sounds, poor phones and unread words lower it."""
        return float(self._forward.before[-1, -1])

    @cached_property
    def gains(self) -> np.ndarray:
        """How much better the take is explained with each word than without it."""
        forward, backward = self._passes
        without = (forward.before[:-1] + backward.before[1:]).max(axis=1)
        return np.asarray((forward.read + backward.before[1:]).max(axis=1) - without)

    @cached_property
    def is_found(self) -> np.ndarray:
        return np.asarray(self.gains > -_WORD_NOT_READ)

    @cached_property
    def best_fits(self) -> list[Place]:
        """Where each word fits best, whether or not it was read."""
        forward, backward = self._passes
        starts = (forward.before[:-1] + backward.read).round(3)
        stops = (forward.read + backward.before[1:]).round(3).argmax(axis=1).tolist()
        # Of two sayings that are as good, both ends must come from the same one.
        return [
            Place(int(row[: max(1, stop)].argmax()), stop) for row, stop in zip(starts, stops, strict=True)
        ]

    @cached_property
    def rooms(self) -> list[Place]:
        """All that lies between the found words on either side of each word."""
        found = np.flatnonzero(self.is_found)
        stops = [0, *(self.best_fits[n].stop for n in found)]
        starts = [*(self.best_fits[n].start for n in found), len(self._fit)]
        numbers = np.arange(len(self.words))
        sides = zip(np.searchsorted(found, numbers), np.searchsorted(found, numbers, "right"), strict=True)
        return [Place(stops[left], max(stops[left], starts[right])) for left, right in sides]

    @cached_property
    def heard(self) -> tuple[Integers, Integers]:
        """The step and the phone of each sound, whatever the text says."""
        best = self.log_posteriors.argmax(axis=1)
        steps = np.flatnonzero((best != SILENCE) & (np.diff(best, prepend=SILENCE) != 0))
        return steps, best[steps]

    def sounds_in(self, place: Place) -> slice:
        """Of `heard`."""
        return slice(*np.searchsorted(self.heard[0], place).tolist())

    def first_saying(self, word: int) -> Place | None:
        """Of a word that was said twice: from the first sound between its neighbours to the middle one."""
        steps = self.heard[0][self.sounds_in(self.rooms[word])]
        return Place(int(steps[0]), int(steps[len(steps) // 2])) if len(steps) > 1 else None

    def place_said(self, word: int) -> Place:
        """Where it, or what stood in for it, was said. Unfound words in a row share their room."""
        steps = self.heard[0][self.sounds_in(room := self.rooms[word])]
        if self.is_found[word] or not len(steps):
            return self.best_fits[word] if self.is_found[word] else room
        sharing = np.array([other == room for other in self.rooms]) & ~self.is_found
        earlier, size, whole = (
            self._sizes[:word][sharing[:word]].sum(),
            self._sizes[word],
            self._sizes[sharing].sum(),
        )
        first = min(len(steps) - 1, round(len(steps) * earlier / whole))
        last = max(first, round(len(steps) * (earlier + size) / whole) - 1)
        return Place(int(steps[first]), int(steps[last]) + 1)

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.array([len(word[0]) for word in self.words])

    @cached_property
    def _misfits(self) -> np.ndarray:
        """What each word's own phones lose where they fit best; 0 for a perfect saying."""
        forward, _ = self._passes
        own = [
            forward.before[n, start] - forward.read[n, stop] for n, (start, stop) in enumerate(self.best_fits)
        ]
        return np.asarray(np.nan_to_num(own, nan=40, posinf=40).clip(0, 40))

    @property
    def word_measures(self) -> Floats:
        """The part of `word_evidence` that is about the word alone, and names no phone."""
        return self.word_evidence[:, :WORD_MEASURES]

    @cached_property
    def word_evidence(self) -> Floats:
        """A row a word: how it fits, how its neighbours do, and the phones that it lacks and has over."""
        steps, phones = self.heard
        posteriors = np.exp(self.log_posteriors)
        sureness = posteriors[steps, phones]
        sizes, gains, misfits = self._sizes, self.gains.clip(-30, 30), self._misfits
        unfound = np.zeros(len(sizes))  # the phones of the run of words that were not found, which each is in
        for is_found, run in groupby(range(len(sizes)), self.is_found.__getitem__):
            numbers = list(run)
            unfound[numbers] = 0 if is_found else sizes[numbers].sum()
        rows, lacking, surplus = [], *np.zeros((2, len(sizes), len(NAMES)), np.float32)
        for number, (word, fit, room) in enumerate(zip(self.words, self.best_fits, self.rooms, strict=True)):
            own, near = self.sounds_in(fit), self.sounds_in(room)
            said, around = phones[own].tolist(), phones[near].tolist()
            nearest = min(word, key=lambda form: Levenshtein.distance(form, around))
            before = fit.start - steps[own.start - 1] if near.start < own.start else _FAR
            after = steps[own.stop] - fit.stop + 1 if own.stop < near.stop else _FAR
            most = posteriors[max(0, fit.start - 1) : fit.stop + 1].max(axis=0)[list(nearest)]
            lacking[number, list(nearest)] = 1 - most
            beside = posteriors[
                max(room.start, fit.start - 4) : max(room.start, min(room.stop, fit.stop + 4))
            ]
            surplus[number] = beside.max(axis=0, initial=0)
            surplus[number, [SILENCE, *nearest]] = 0
            rows.append(
                (
                    min(6, *(Levenshtein.distance(form, said) for form in word)),
                    min(8, Levenshtein.distance(nearest, around)),
                    Indel.normalized_similarity(nearest, around),
                    np.log1p(len(around)),
                    min(3, len(around) / max(unfound[number], len(nearest))),
                    min(4, max(0, own.start - near.start)),
                    min(4, max(0, near.stop - own.stop)),
                    1 / np.clip(before, 1, _FAR),
                    1 / np.clip(after, 1, _FAR),
                    sureness[near].mean() if around else 0,
                    np.log1p(min(room.stop - room.start, 25)),
                    np.log1p((fit.stop - fit.start) / len(nearest)),
                    np.log(most.min() + 1e-4),
                    1 - most[0],
                    1 - most[-1],
                    count_syllables(nearest),
                    np.clip(count_syllables(around) - count_syllables(nearest), -2, 2),
                    len(word) > 1,
                    number == 0,
                    number == len(sizes) - 1,
                )
            )
        each = np.minimum(misfits / sizes, 4)
        others = (each.sum() - each + 0.6) / (len(sizes) + 1)  # how clear this reader is elsewhere
        sides = np.pad(np.stack([each, ~self.is_found], 1), ((1, 1), (0, 0)))
        whole = [
            gains / 5, (gains / sizes).clip(-6, 4), np.log1p(misfits), each, self.is_found, np.log(sizes),
            np.log1p(unfound), np.log(others), np.full(len(sizes), sureness.mean() if len(steps) else 0),
            np.log1p(lacking.sum(1)), np.log1p(surplus.sum(1)), surplus.max(1),
        ]  # fmt: skip
        return np.column_stack([rows, *whole, sides[:-2], sides[2:], lacking, surplus]).astype(np.float32)

    @cached_property
    def match_evidence(self) -> Floats:
        """How well the text as a whole accounts for what was spelt."""
        steps, phones = self.heard
        sizes, found, gains = self._sizes, self.is_found, self.gains.clip(-30, 30)
        text = [phone for word in self.words for phone in word[0]]
        gain = self.total - unread_total(self.log_posteriors, len(sizes))
        explained = sum(
            len(phones[self.sounds_in(fit)]) for fit, ok in zip(self.best_fits, found, strict=True) if ok
        )
        heard, is_clear = max(1, len(steps)), self._misfits / sizes < 0.7
        runs = [sum(sizes[n] for n in run) for ok, run in groupby(range(len(sizes)), found.__getitem__) if ok]
        common = (len(text) + len(steps) - Indel.distance(text, phones.tolist())) / 2
        values = [
            gain / len(text), gain / heard, gain / np.sqrt(len(text) * heard), np.log1p(max(0, gain)),
            found.mean(), sizes[found].sum() / len(text), sizes[is_clear].sum() / len(text),
            explained / heard,
            np.log1p(max(runs, default=0)), np.log1p(sizes[found].max(initial=0)),
            np.log1p(gains.max().clip(0)), common / len(text), common / heard,
            np.log(len(text)), np.log(heard),
            np.exp(self.log_posteriors[steps, phones]).sum() / heard,
            *np.quantile((gains / sizes).clip(-6, 4), (0.25, 0.5, 0.75)),
            np.minimum(self._misfits / sizes, 6).mean(),
        ]  # fmt: skip
        return np.array(values, np.float32)


def unread_total(log_posteriors: Floats, words: int) -> float:
    """The `total` of a text of which no word was read."""
    blank = log_posteriors[:, SILENCE] - log_posteriors.max(axis=1, initial=-np.inf)
    return float(blank.clip(min=-_STRAY_PHONE).sum() - _WORD_NOT_READ * words)


def _sweep(fit: np.ndarray, words: Sequence[Word]) -> _Pass:
    """Viterbi, a state at a time over all the steps: with running totals, each is a running maximum."""
    between = np.maximum(fit[:, SILENCE], -_STRAY_PHONE)
    totals = np.pad(np.vstack([fit.T, between]).cumsum(axis=1), ((0, 0), (1, 0)))

    def waited(scores: np.ndarray, sound: int) -> np.ndarray:
        return np.asarray(np.maximum.accumulate(scores - totals[sound]) + totals[sound])

    def said(scores: np.ndarray, phones: Phones) -> np.ndarray:
        for place, phone in enumerate(phones):
            best = np.maximum.accumulate((waited(scores, SILENCE) if place else scores) - totals[phone])
            scores = totals[phone].copy()
            scores[0] = -np.inf  # a phone takes a step at least
            scores[1:] += best[:-1]
        return scores

    before, read = [totals[-1]], []
    for word in words:
        read.append(np.maximum.reduce([said(before[-1], phones) for phones in word]))
        before.append(waited(np.maximum(read[-1], before[-1] - _WORD_NOT_READ), -1))
    return _Pass(np.array(before), np.array(read))
