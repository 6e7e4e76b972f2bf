"""Finds which frames say which sounds of a text, allowing skips, repeats and speech that is not in it."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats, Integers, runs
from fluency_desktop.analysis.text.phones import NAMES, SILENCE, VOWELS, Phones, named

# A sound that is speech but no part of the text.
UNKNOWN = len(NAMES)
NO_WORD = -1
FILLER_SOUNDS = named("AH AA AE EH ER AO UH AW M N NG")
# Two kinds of UNKNOWN with scores of their own.
_TALK, _FILLER = UNKNOWN + 1, UNKNOWN + 2
# The one sound of a word that stands for a blank. It is UNKNOWN in the segments.
ANY_SPEECH = UNKNOWN + 3

_KINDS = np.array([(phone != SILENCE) + (phone in VOWELS) for phone in range(UNKNOWN)])
_ALIKE = (_KINDS[:, None] == _KINDS).astype(np.float32)

# Log probabilities a frame. A mispronounced phone scores only a little under unknown speech, so a
# strong accent is still aligned with its text.
_WRONG_PHONE = -4.6
_LIKE_PHONE = -3.7  # a vowel for another vowel, or a consonant for another consonant
_UNKNOWN_SPEECH = -3.2
_TALK_SPEECH = -1.2
_BLANK_SPEECH = -1.2
_FILLER_SOUND = -0.5
_WRONG_KIND = -9.0  # speech taken for silence, or silence for speech

# What each departure from a plain reading costs, in the same units.
_ONE_FRAME_PHONE = 4.0
_GAP = 1.0
_GAP_IN_WORD = 8.0
_EXTRA_SPEECH = 6.0
_SKIP, _SKIP_A_WORD = 5.0, 3.0
_REPEAT, _REPEAT_A_WORD = 4.5, 2.0
_RESTART = 7.5
_START_FILLER, _START_TALK = 12.0, 22.0
_TALK_APART_FRAMES = 8
# A reading that stands out from talk has this mean score a frame, and this share of its words.
_CLEAR_SCORE, _CLEAR_WORDS = -1.9, 0.75
_NEAR_WORDS = 4  # a longer jump starts from a silence


class Segments(NamedTuple):
    """Stretches of one sound, in order, covering every frame."""

    start: Integers
    stop: Integers
    phone: Integers  # SILENCE and UNKNOWN included
    word: Integers  # NO_WORD between words
    opens_word: Integers  # 1 on the first phone of each saying of a word

    def select(self, which: slice | np.ndarray) -> Segments:
        return Segments(*(column[which] for column in self))

    def frame_phones(self) -> Integers:
        return np.repeat(self.phone, self.stop - self.start)


def frame_scores(log_posteriors: Floats, like_phone: float = _LIKE_PHONE) -> Floats:
    """How well each frame fits each phone, silence and each kind of UNKNOWN."""
    posteriors = np.exp(log_posteriors)
    speech = 1 - posteriors[:, :1].clip(max=1)
    filler = posteriors[:, FILLER_SOUNDS].sum(axis=1, keepdims=True) * np.exp(_FILLER_SOUND)
    unknown = speech * np.exp([_UNKNOWN_SPEECH, _TALK_SPEECH], dtype=np.float32)
    phones = posteriors + posteriors @ _ALIKE * np.exp(like_phone) + speech * np.exp(_WRONG_PHONE)
    scores = np.hstack(
        [phones, unknown, filler + speech * np.exp(_WRONG_PHONE), speech * np.exp(_BLANK_SPEECH)]
    )
    scores[:, SILENCE] = posteriors[:, SILENCE]
    return np.asarray(np.log(scores + np.exp(_WRONG_KIND)), np.float32)


def free_segments(log_posteriors: Floats) -> Segments:
    """The sounds heard, with no text to guide the ear."""
    posteriors = np.exp(np.pad(log_posteriors, ((1, 1), (0, 0)), "edge"))
    best = (posteriors[:-2] + 1.5 * posteriors[1:-1] + posteriors[2:]).argmax(axis=1)
    start, stop = runs(best)
    # A sound of one frame is the passage from one to the next.
    lasting = (stop - start > 1) | (start == 0)
    best = np.repeat(best[start[lasting]], np.diff(start[lasting], append=len(best)))
    start, stop = runs(best)
    return Segments(start, stop, best[start], np.full(len(start), NO_WORD), np.zeros(len(start), np.intp))


def align(
    log_posteriors: Floats,
    words: Sequence[Sequence[Phones]],
    like_phone: float = _LIKE_PHONE,
    optional: Mapping[int, float] | None = None,
) -> Segments:
    """`words` holds the pronunciations of each word of one sentence.

    The `optional` ones are free to skip, and each comes with the cost of saying it.
    """
    optional = optional or {}
    graph = _Graph(words, optional)
    phone, word, opens_word, is_head = np.array(graph.states).T
    scores = frame_scores(log_posteriors, like_phone)
    path = graph.best_path(scores[:, phone])
    if (phone[path] == _TALK).any():
        # A weak reader's own words can pass for talk, so talk is believed only beside a clear reading.
        read = np.flatnonzero((word[path] != NO_WORD) & (phone[path] != SILENCE))
        is_whole = len(set(word[path[read]]) - set(optional)) >= _CLEAR_WORDS * (len(words) - len(optional))
        if not (is_whole and len(read)) or scores[read, phone[path[read]]].mean() < _CLEAR_SCORE:
            scores[:, _TALK] = -np.inf
            path = graph.best_path(scores[:, phone])
    start = np.flatnonzero((np.diff(path, prepend=-1) != 0) & (is_head[path] == 1))
    states = path[start]
    return Segments(
        start,
        np.append(start[1:], len(path)),
        phone[states].clip(max=UNKNOWN),
        word[states],
        opens_word[states],
    )


def _jump_cost(words: int) -> float:
    """Of moving that many words forward in the text, or back, without saying them."""
    if words == 0:
        return 0.0
    return _SKIP + _SKIP_A_WORD * words if words > 0 else _REPEAT - _REPEAT_A_WORD * words


class _Graph:
    """A hidden Markov model of every way to get through the words."""

    def __init__(self, words: Sequence[Sequence[Phones]], optional: Mapping[int, float]) -> None:
        self.states: list[tuple[int, int, bool, bool]] = []  # phone, word, opens a word, opens a segment
        self.arcs: list[tuple[int, int, float]] = []  # to, from, cost
        # The states in which each word may be given up.
        self.break_offs: list[list[int]] = [[] for _ in words]
        chains = [[self._add_word(index, phones) for phones in word] for index, word in enumerate(words)]
        # The number of required words before each gap.
        passed = list(accumulate((index not in optional for index in range(len(words))), initial=0))
        entry = [optional.get(index, 0.0) for index in range(len(words))]
        self.starts = {
            head: _jump_cost(passed[index]) + entry[index]
            for index, word in enumerate(chains)
            for head, _ in word
        }
        self.ends: dict[int, float] = {}
        for gap in range(len(words) + 1):
            tails = [tail for _, tails in chains[gap - 1] for tail in tails] if gap else []
            silence, extra = self._add_gap(tails)
            if gap == 0:
                self.starts |= {silence: 0.0, extra: _EXTRA_SPEECH}
                self._add_talk_before(
                    [head for n, word in enumerate(chains) if not passed[n] for head, _ in word]
                )
            if passed[gap] == passed[-1]:
                self._add_talk_after(tails)
            if gap < len(words):
                self.arcs += [(silence, state, _RESTART) for state in self.break_offs[gap]]
            exits = [(silence, 0.0), (extra, 0.0), *tails]
            self.ends |= {state: cost + _jump_cost(passed[-1] - passed[gap]) for state, cost in exits}
            for index, word in enumerate(chains):
                distance = passed[index] - passed[gap] if index >= gap else index - gap
                jump = _jump_cost(distance) + entry[index]
                sources = exits if abs(distance) <= _NEAR_WORDS else exits[:1]
                self.arcs += [(head, state, cost + jump) for head, _ in word for state, cost in sources]

    def _add_state(
        self, phone: int, word: int, *, opens_word: bool = False, is_head: bool = True, loops: bool = True
    ) -> int:
        state = len(self.states)
        self.states.append((phone, word, opens_word, is_head))
        if loops:
            self.arcs.append((state, state, 0.0))
        return state

    def _add_word(self, word: int, phones: Phones) -> tuple[int, list[tuple[int, float]]]:
        """Returns its first state, and the states that it can be left from, with the cost."""
        first = len(self.states)
        tails: list[tuple[int, float]] = []
        for phone in phones:
            head = self._add_state(phone, word, opens_word=not tails, loops=False)
            body = self._add_state(phone, word, is_head=False)
            self.arcs += [(body, head, 0.0), *((head, state, cost) for state, cost in tails)]
            if tails:
                gap = self._add_state(SILENCE, word)
                self.arcs += [(head, gap, 0.0), (gap, tails[0][0], _GAP_IN_WORD)]
                # One sound before the first word is as likely a cough as a false start.
                if word or tails[0][0] > first + 1:
                    self.break_offs[word].append(tails[0][0])
            tails = [(body, 0.0), (head, _ONE_FRAME_PHONE)]
        return first, tails

    def _add_gap(self, tails: list[tuple[int, float]]) -> tuple[int, int]:
        silence, extra = self._add_state(SILENCE, NO_WORD), self._add_state(UNKNOWN, NO_WORD)
        self.arcs += [(silence, extra, _GAP), (extra, silence, _EXTRA_SPEECH)]
        for state, cost in tails:
            self.arcs += [(silence, state, cost + _GAP), (extra, state, cost + _EXTRA_SPEECH)]
        filler = self._add_state(_FILLER, NO_WORD)
        self.arcs += [(filler, silence, _START_FILLER), (silence, filler, _GAP)]
        return silence, extra

    def _add_talk_before(self, heads: list[int]) -> None:
        """Talk scores better than other unknown speech, so it must stand apart and cannot replace a word."""
        talk, lull = self._add_talk()
        first, last = self._add_wait()
        self.starts |= {talk: _START_TALK, lull: _START_TALK}
        self.arcs += [(first, talk, 0.0), *((head, last, 0.0) for head in heads)]

    def _add_talk_after(self, tails: list[tuple[int, float]]) -> None:
        first, last = self._add_wait()
        talk, lull = self._add_talk()
        self.arcs += [(talk, last, _START_TALK), *((first, state, cost) for state, cost in tails)]
        self.ends |= {talk: 0.0, lull: 0.0}

    def _add_talk(self) -> tuple[int, int]:
        talk, lull = self._add_state(_TALK, NO_WORD), self._add_state(SILENCE, NO_WORD)
        self.arcs += [(talk, lull, _GAP), (lull, talk, _GAP)]
        return talk, lull

    def _add_wait(self) -> tuple[int, int]:
        """The first and last state of a silence that cannot be short."""
        states = [self._add_state(SILENCE, NO_WORD, is_head=not step) for step in range(_TALK_APART_FRAMES)]
        self.arcs += [(later, earlier, 0.0) for earlier, later in pairwise(states)]
        return states[0], states[-1]

    def best_path(self, scores: Floats) -> Integers:
        """Viterbi. Only totals are kept going forward; the way back is worked out along the one best path."""
        arcs = np.array(self.arcs, np.float32)
        arcs = arcs[np.argsort(arcs[:, 0], kind="stable")]
        source, cost = arcs[:, 1].astype(np.intp), arcs[:, 2].copy()
        bounds = np.searchsorted(arcs[:, 0], np.arange(len(self.states) + 1))
        totals = np.ascontiguousarray(scores)
        totals[0] -= self._costs(self.starts)
        firsts = bounds[:-1]
        for previous, current in pairwise(totals):
            current += np.maximum.reduceat(previous.take(source) - cost, firsts)
        path = [int((totals[-1] - self._costs(self.ends)).argmax())]
        incoming = [(source[a:b], cost[a:b]) for a, b in pairwise(bounds.tolist())]
        for previous in totals[-2::-1] if len(totals) > 1 else ():
            sources, costs = incoming[path[-1]]
            path.append(sources[(previous.take(sources) - costs).argmax()])
        return np.array(path[::-1])

    def _costs(self, allowed: dict[int, float]) -> Floats:
        costs = np.full(len(self.states), np.inf, np.float32)
        costs[list(allowed)] = list(allowed.values())
        return costs
