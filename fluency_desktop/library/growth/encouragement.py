"""What went well in a student's reading, and the one thing to work on next."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct

from fluency_desktop.analysis.records import WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.analysis.word_counts import whole_percent
from fluency_desktop.library.growth.hard_words import is_lost_line, missed_words, runs_of
from fluency_desktop.library.growth.results import Result
from fluency_desktop.library.growth.trends import Trend
from fluency_desktop.scoring.scale import nearest_bucket

_MOST_STRENGTHS, _MOST_WORDS = 3, 4
_NEARLY_ALL, _TOO_HARD = 95, 80  # per cent of the words
_FLOWING = 4  # a bucket
_LEAST_RUN, _LONG_WORD = 8, 3


class Strength(Enum):
    GOAL_REACHED = auto()
    BEST_YET = auto()
    FASTER = auto()  # by `count` words a minute
    SMOOTHER = auto()
    EVERY_WORD = auto()
    NEARLY_ALL = auto()
    FLOWED = auto()
    SELF_CORRECTED = auto()  # `count` times
    LONG_RUN = auto()  # of `count` words
    LONG_WORD = auto()
    WORDS_READ = auto()  # `count` of them
    KEPT_TRYING = auto()


class Step(Enum):
    KEEP_PLACE = auto()
    READ_TOGETHER = auto()
    PRACTISE_WORDS = auto()
    JOIN_WORDS = auto()
    READ_AGAIN = auto()
    GO_FURTHER = auto()


class Remark(Struct, frozen=True):
    kind: Strength | Step
    count: int = 0
    words: tuple[str, ...] = ()


def strengths(result: Result, records: Sequence[RunningRecord], trend: Trend) -> list[Remark]:
    """All are true of this reading, with which the trend ends."""
    found = [*_growth(trend), *_reading(result, records)]
    if len(found) < 2:
        found.append(Remark(Strength.KEPT_TRYING))
    return found[:_MOST_STRENGTHS]


def next_step(result: Result, records: Sequence[RunningRecord], trend: Trend) -> Remark:
    """The right words come before their flow, and their flow before speed."""
    accuracy = 100 if result.accuracy is None else whole_percent(result.accuracy)
    missed = {r.words[n].text.casefold(): r.words[n].text for r in records for n in missed_words(r.words)}
    if any(is_lost_line(run) for record in records for _, run in runs_of(record.words)):
        return Remark(Step.KEEP_PLACE)
    if accuracy < _TOO_HARD:
        return Remark(Step.READ_TOGETHER)
    if accuracy < _NEARLY_ALL and missed:
        longest = sorted(missed.values(), key=len, reverse=True)[:_MOST_WORDS]
        return Remark(Step.PRACTISE_WORDS, words=tuple(longest))
    if result.fluency is not None and nearest_bucket(result.fluency) < _FLOWING:
        return Remark(Step.JOIN_WORDS)
    if trend.metric.is_rate and trend.aim and not trend.aim.is_met(trend.points[-1].value, trend.metric):
        return Remark(Step.READ_AGAIN)
    return Remark(Step.GO_FURTHER)


def _growth(trend: Trend) -> Iterator[Remark]:
    if not trend.points:
        return
    *earlier, now = trend.points
    if trend.aim and trend.aim.is_met(now.value, trend.metric):
        yield Remark(Strength.GOAL_REACHED)
    this_year = [
        p for p in earlier if p.occasion and now.occasion and p.occasion.class_id == now.occasion.class_id
    ]
    if this_year and now.value - this_year[0].value >= trend.metric.noise / 2:
        gain = round(now.value) - round(this_year[0].value)
        yield Remark(Strength.FASTER, gain) if trend.metric.is_rate else Remark(Strength.SMOOTHER)
    elif trend.metric.is_rate and earlier and round(now.value) > round(max(p.value for p in earlier)):
        yield Remark(Strength.BEST_YET)


def _reading(result: Result, records: Sequence[RunningRecord]) -> Iterator[Remark]:
    runs = [
        [word for word in run if not word.optional]
        for record in records
        for _, run in runs_of(record.words)
        if run[0].status is WordStatus.READ
    ]
    read = [word for run in runs for word in run]
    corrected = sum(
        mark is WordMark.SELF_CORRECTED and number < record.reached
        for record in records
        for number, mark in record.marks.items()
    )
    if whole_percent(result.accuracy or 0) >= _NEARLY_ALL:
        yield Remark(Strength.EVERY_WORD if result.accuracy == 1 else Strength.NEARLY_ALL)
    elif (longest := max(map(len, runs), default=0)) >= _LEAST_RUN:
        yield Remark(Strength.LONG_RUN, longest)
    elif read:
        yield Remark(Strength.WORDS_READ, len(read))
    if corrected:
        yield Remark(Strength.SELF_CORRECTED, corrected)
    if result.fluency and nearest_bucket(result.fluency) >= _FLOWING:
        yield Remark(Strength.FLOWED)
    if long_words := [word.text for word in read if word.syllables >= _LONG_WORD]:
        yield Remark(Strength.LONG_WORD, words=(max(long_words, key=len),))
