"""The figures that are followed over time."""

from enum import Enum, auto

from fluency_desktop.analysis.word_counts import whole_percent
from fluency_desktop.library.growth.results import Kind, Occasion, Result


class Metric(Enum):
    TIMED_RATE = auto()  # words correct a minute
    PASSAGE_RATE = auto()  # likewise, of passages that were read without a clock
    ACCURACY = auto()
    FLUENCY = auto()

    @property
    def is_rate(self) -> bool:
        return self in _KINDS

    @property
    def noise(self) -> float:
        """A difference that one reader may well show from one text to the next."""
        return 10 if self.is_rate else 0.04 if self is Metric.ACCURACY else 0.5

    def as_shown(self, value: float) -> float:
        """Goals and changes go by this, so that the figures on a page add up."""
        if self is Metric.ACCURACY:
            return whole_percent(value) / 100
        return round(value, 0 if self.is_rate else 1)

    def suits(self, occasion: Occasion) -> bool:
        return _KINDS.get(self, occasion.kind) is occasion.kind

    def of(self, result: Result) -> float | None:
        if self is Metric.FLUENCY:
            return result.fluency
        if self is Metric.ACCURACY:
            return result.accuracy
        return result.words_a_minute if self.suits(result.occasion) else None

    @staticmethod
    def offered(kinds: set[Kind]) -> list[Metric]:
        """For readings of these kinds. The one that says most about them comes first."""
        return [
            *(metric for metric, kind in _KINDS.items() if kind in kinds),
            Metric.FLUENCY,
            Metric.ACCURACY,
        ]


_KINDS = {Metric.TIMED_RATE: Kind.TIMED, Metric.PASSAGE_RATE: Kind.PASSAGE}
