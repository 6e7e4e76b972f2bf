"""Finds what a learner should fix, what went well, and what changed. `messages/tips.py` words it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, pairwise
from math import inf, log
from statistics import fmean
from typing import NamedTuple

from fluency_desktop.analysis.records import Analysis, ExtraKind, Pause, Span, Status, WordStatus
from fluency_desktop.analysis.stumbles import LEAST_STALL, Stumble, StumbleKind, stumbles, word_after
from fluency_desktop.analysis.text.prompt import Break, Prompt

MOST_TIPS = 3
# Seconds of silence that are no stumble, but still get a tip: at punctuation, and in free speech.
_LEAST_WAIT, _LEAST_STOP_IN_TALK = 2.0, 1.2
# The time that the words take, against the demo's.
_SLOW, _FAST = 1.45, 0.72
# Points of fluency lost, by a regression on the training takes without a tip: for a second of short stops a
# word, for all clarity, and for each factor of e in pace. The best learners have this clarity and pace.
_CHOPPY_COST, _UNCLEAR_COST, _SLOW_COST = 4.1, 1.3, 0.65
_BEST_CLARITY, _BEST_PACE = 0.94, 4.0
_LEAST_COST = 0.05


class TipKind(Enum):
    SKIP = auto()
    MISREAD = auto()
    REPEAT = auto()
    RESTART = auto()
    STALL = auto()
    STALL_IN_WORD = auto()
    LONG_WAIT = auto()  # at punctuation
    STOP_IN_TALK = auto()
    FILLER = auto()
    SLOW = auto()
    FAST = auto()
    # Next steps, for a reading without any such fault.
    CHOPPY = auto()
    UNCLEAR = auto()
    QUICKER = auto()
    RHYTHM = auto()


class Praise(Enum):
    EVERY_WORD = auto()
    NO_STOPS = auto()
    GOOD_PACE = auto()
    NO_REPEATS = auto()
    KEPT_TRYING = auto()  # when none of those is true
    SPOKE_FREELY = auto()
    KEPT_TALKING = auto()  # in free speech, with no long stop


_PACE_TIPS = (TipKind.SLOW, TipKind.FAST)


@dataclass(frozen=True)
class Tip:
    kind: TipKind
    word: int  # the word that it is about; for a pause or a filler, the word after it
    words: range  # the phrase to hear and to practise
    span: Span
    weight: float  # of a fault: the seconds of a stall that would cost the score as much
    named: tuple[str, ...] = ()  # the words to quote; for a STALL, the one before it and the one after
    seconds: float = 0.0  # how long the pause or the extra speech lasted


class Comparison(NamedTuple):
    """With the learner's last take at the same text."""

    gain: float
    mended: TipKind | None = None  # a tip for that take which this one no longer needs
    word: str = ""  # the word that the mended tip was about


@dataclass(frozen=True)
class Feedback:
    tips: tuple[Tip, ...] = ()
    praise: tuple[Praise, ...] = ()  # one or two, in the enum's order; none without a score
    comparison: Comparison | None = None
    next_step: Tip | None = None  # where there is no tip, and yet room to improve


def feedback(
    analysis: Analysis,
    prompt: Prompt | None,
    *,
    demo: Analysis | None = None,
    can_improve: bool = False,
    previous: Analysis | None = None,
    gain: float | None = None,
) -> Feedback:
    """`previous` is the last take at this text, and `gain` how far the score has risen since."""
    if analysis.status is not Status.SCORED:
        return Feedback()
    found = _all_tips(analysis, prompt, demo)
    earlier = _all_tips(previous, prompt, demo) if previous and prompt else []
    comparison = None if gain is None else _compare(gain, found, earlier, prompt)
    step = None
    if can_improve and not found and prompt and len(analysis.words) == len(prompt.words):
        step = max(_Reading(analysis, prompt, []).next_steps(demo), key=lambda tip: tip.weight, default=None)
    return Feedback(tuple(found[:MOST_TIPS]), _praise(analysis, prompt, found, demo), comparison, step)


def _all_tips(analysis: Analysis, prompt: Prompt | None, demo: Analysis | None) -> list[Tip]:
    """The weightiest first. A stumble often brings a pause with it; the two make one tip."""
    if not prompt:
        return sorted(_free_speech_tips(analysis), key=lambda tip: -tip.weight)
    if len(analysis.words) != len(prompt.words):
        return []
    reading = _Reading(analysis, prompt, stumbles(analysis))
    # A place is the word that is read next, so a skip and the pause that it leaves have the same one.
    places: dict[int, Tip] = {}
    for tip in (
        *reading.skips(),
        *reading.misreadings(),
        *reading.repeats(),
        *reading.fillers(),
        *reading.pauses(),
    ):
        place = reading.next_read(tip.word)
        first = places.setdefault(place, tip)
        places[place] = replace(first, weight=max(first.weight, tip.weight))
    return [*sorted(places.values(), key=lambda tip: -tip.weight), *reading.pace(demo)]


def _free_speech_tips(analysis: Analysis) -> Iterator[Tip]:
    for pause in analysis.pauses:
        if pause.duration >= _LEAST_STOP_IN_TALK:
            span = Span(pause.start - 1, pause.end + 1)
            yield Tip(TipKind.STOP_IN_TALK, 0, range(0), span, pause.duration, seconds=pause.duration)


@dataclass(frozen=True)
class _Reading:
    analysis: Analysis
    prompt: Prompt
    stumbles: list[Stumble]

    def next_read(self, word: int) -> int:
        words = self.analysis.words
        return next((n for n in range(word, len(words)) if words[n].start is not None), len(words))

    def skips(self) -> Iterator[Tip]:
        """One for each run of skipped words."""
        skipped = {stumble.word for stumble in self.stumbles if stumble.kind is StumbleKind.SKIP}
        for is_skipped, run in groupby(range(len(self.prompt.words)), skipped.__contains__):
            if is_skipped:
                missed = list(run)
                yield self.tip(TipKind.SKIP, missed[0], missed, 0.35 + 0.25 * len(missed))

    def misreadings(self) -> Iterator[Tip]:
        for kind, word, _ in self.stumbles:
            if kind is StumbleKind.MISREAD:
                yield self.tip(TipKind.MISREAD, word, [word], 0.62)

    def repeats(self) -> Iterator[Tip]:
        for kind, word, span in self.stumbles:
            if span and kind is StumbleKind.REPEAT:
                yield self.tip(TipKind.REPEAT, word, [word], 0.6 + span.duration / 3, span)
            elif span and kind is StumbleKind.RESTART:
                yield self.tip(TipKind.RESTART, word, [word], 0.55 + span.duration / 3, span)

    def fillers(self) -> Iterator[Tip]:
        for extra in self.analysis.extras:
            if extra.kind is ExtraKind.FILLER:
                word = min(extra.word, len(self.prompt.words) - 1)
                yield self.tip(TipKind.FILLER, word, [word], 0.3 + extra.duration / 2, extra)

    def pauses(self) -> Iterator[Tip]:
        stalls = {stumble.span: stumble.word for stumble in self.stumbles if isinstance(stumble.span, Pause)}
        for pause in self.analysis.pauses:
            if (before := pause.after_word) is None:
                continue
            if pause in stalls and pause.in_word:
                yield self.tip(TipKind.STALL_IN_WORD, before, [before], pause.duration, pause)
            elif pause in stalls:
                yield self.tip(TipKind.STALL, stalls[pause], [before, stalls[pause]], pause.duration, pause)
            elif pause.at_punctuation and pause.duration >= _LEAST_WAIT:
                after = min(word_after(self.analysis, pause), len(self.prompt.words) - 1)
                weight = pause.duration - _LEAST_WAIT + LEAST_STALL
                yield self.tip(TipKind.LONG_WAIT, after, [before], weight, pause)

    def pace(self, demo: Analysis | None) -> Iterator[Tip]:
        """Names the phrase that is furthest from the demo's pace, if the whole reading is far from it."""
        whole = slowness(self.analysis, demo)
        if not demo or whole is None or _FAST <= whole <= _SLOW:
            return
        paces = {words: pace for words in self.stretches() if (pace := slowness(self.analysis, demo, words))}
        words = (max if whole > 1 else min)(paces, key=paces.__getitem__)
        named = [number for number in words if self.analysis.words[number].status is not WordStatus.UNSAID]
        yield self.tip(TipKind.SLOW if whole > 1 else TipKind.FAST, named[0], named, 0.0)

    def next_steps(self, demo: Analysis | None) -> Iterator[Tip]:
        """Each weighs what it is likely to have cost."""
        said = {
            number: (word, word.end - word.start)
            for number, word in enumerate(self.analysis.words)
            if word.start is not None and word.end is not None and not word.optional
        }
        if not (said and self.analysis.measures):
            return
        stops = [p for p in self.analysis.pauses if not p.at_punctuation and p.after_word in said]
        if stops:
            longest = max(stops, key=lambda pause: pause.duration)
            before = longest.after_word or 0
            joined = [number for number in said if before - 1 <= number <= before + 2]
            cost = _CHOPPY_COST * sum(pause.duration for pause in stops) / len(said)
            yield self.tip(TipKind.CHOPPY, before, joined, cost, longest)
        if clarity := {n: word.clarity for n, (word, _) in said.items() if word.clarity is not None}:
            # A short word is often unclear in good speech too.
            worst = max(clarity, key=lambda number: (1 - clarity[number]) * said[number][1])
            cost = _UNCLEAR_COST * (_BEST_CLARITY - fmean(clarity.values()))
            yield self.tip(TipKind.UNCLEAR, worst, [worst], cost)
        slowest = max(
            filter(None, ([n for n in words if n in said] for words in self.stretches())),
            key=lambda own: sum(said[n][1] for n in own) / max(1, sum(said[n][0].syllables for n in own)),
        )
        # Nobody is asked to be quicker than the demo that they were to copy.
        behind = min(
            _BEST_PACE / max(0.1, self.analysis.measures.articulation_rate),
            slowness(self.analysis, demo) or inf,
        )
        yield self.tip(TipKind.QUICKER, slowest[0], slowest, _SLOW_COST * log(behind))
        yield self.tip(TipKind.RHYTHM, slowest[0], slowest, _LEAST_COST)

    def stretches(self) -> list[range]:
        """Every four words in a row within a phrase, and every shorter phrase."""
        ends = [n + 1 for n, word in enumerate(self.prompt.words[:-1]) if word.break_after is not Break.NONE]
        phrases = [range(first, stop) for first, stop in pairwise([0, *ends, len(self.prompt.words)])]
        return [phrase[n : n + 4] for phrase in phrases for n in range(max(1, len(phrase) - 3))]

    def tip(
        self, kind: TipKind, word: int, named: list[int], weight: float, event: Span | None = None
    ) -> Tip:
        """Its phrase holds these words, and up to two more each way if no break comes between."""
        about = range(min(word, *named), max(word, *named) + 1)
        first, stop, words = about.start, about.stop, self.prompt.words
        while first > max(0, about.start - 2) and words[first - 1].break_after is Break.NONE:
            first -= 1
        while stop < min(len(words), about.stop + 2) and words[stop - 1].break_after is Break.NONE:
            stop += 1
        while first < about.start and words[first].optional:
            first += 1
        while stop > about.stop and words[stop - 1].optional:
            stop -= 1
        said = self.analysis.words
        times = [time for w in said[first:stop] for time in (w.start, w.end) if time is not None]
        times += [event.start, event.end] if event else []
        # A whole phrase was left out: its place is where the reading jumped.
        times = times or [max((w.end for w in said[:first] if w.end is not None), default=0.0)]
        span, texts = Span(min(times), max(times)), tuple(words[number].text for number in named)
        return Tip(kind, word, range(first, stop), span, weight, texts, event.duration if event else 0.0)


def slowness(analysis: Analysis, demo: Analysis | None, words: range | None = None) -> float | None:
    """How many times longer the words took than in the demo reading, with the pauses left out."""
    if not demo or len(demo.words) != len(analysis.words):
        return None
    mine = theirs = 0.0
    for number in words or range(len(analysis.words)):
        word, other = analysis.words[number], demo.words[number]
        if not (word.start is None or word.end is None or other.start is None or other.end is None):
            mine, theirs = mine + word.end - word.start, theirs + other.end - other.start
    return mine / theirs if mine and theirs else None


def _praise(
    analysis: Analysis, prompt: Prompt | None, tips: list[Tip], demo: Analysis | None
) -> tuple[Praise, ...]:
    if not prompt:
        return (Praise.SPOKE_FREELY if tips else Praise.KEPT_TALKING,)
    kinds, pace = {stumble.kind for stumble in stumbles(analysis)}, slowness(analysis, demo)
    has_waited = any(tip.kind is TipKind.LONG_WAIT for tip in tips)
    is_true = {
        Praise.EVERY_WORD: kinds.isdisjoint((StumbleKind.SKIP, StumbleKind.MISREAD)),
        Praise.NO_STOPS: StumbleKind.STALL not in kinds and not has_waited,
        Praise.GOOD_PACE: pace is not None and 0.8 <= pace <= 1.25,
        Praise.NO_REPEATS: kinds.isdisjoint((StumbleKind.REPEAT, StumbleKind.RESTART)),
    }
    return tuple(praise for praise in is_true if is_true[praise])[:2] or (Praise.KEPT_TRYING,)


def _compare(gain: float, tips: list[Tip], earlier: list[Tip], prompt: Prompt | None) -> Comparison:
    for old in earlier[:MOST_TIPS]:
        remains = any(
            tip.kind in _PACE_TIPS if old.kind in _PACE_TIPS else abs(tip.word - old.word) <= 1
            for tip in tips
        )
        if prompt and not remains:
            return Comparison(gain, old.kind, prompt.words[old.word].text)
    return Comparison(gain)
