"""Words correct, their rate and accuracy, by the rules of an oral reading test."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from fluency_desktop.analysis.records import Measures, Word, WordStatus


class WordCounts(NamedTuple):
    reached: int
    said: int  # rightly or not
    correct: int
    seconds: float

    @property
    def correct_per_minute(self) -> float:
        return round(60 * self.correct / self.seconds, 1)

    @property
    def accuracy(self) -> float | None:
        return round(self.correct / self.reached, 3) if self.reached else None


def whole_percent(accuracy: float) -> int:
    """To the nearest, as a spreadsheet rounds it, except that 100 means every word."""
    return min(int(accuracy * 100 + 0.5 + 1e-6), 99 if accuracy < 1 else 100)


def count_words(words: Iterable[Word], seconds: float) -> WordCounts:
    """Of a reading that took that long. Words that are optional or not reached count for nothing."""
    statuses = [w.status for w in words if not w.optional and w.status is not WordStatus.NOT_REACHED]
    said = len(statuses) - statuses.count(WordStatus.SKIPPED)
    return WordCounts(len(statuses), said, statuses.count(WordStatus.READ), seconds)


def with_word_counts(measures: Measures, words: Iterable[Word], seconds: float) -> Measures:
    counts = count_words(words, seconds)
    return replace(
        measures,
        words_per_minute=round(60 * counts.said / seconds, 1),
        completeness=round(counts.said / counts.reached, 3) if counts.reached else None,
        words_correct=counts.correct,
        words_correct_per_minute=counts.correct_per_minute,
        accuracy=counts.accuracy,
        counted_seconds=round(seconds, 2),
    )
