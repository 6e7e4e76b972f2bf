"""What a class or a student aims at, and the US medians that a teacher may set beside it."""

from datetime import date, datetime

from msgspec.structs import asdict

from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr

MOST_WORDS_A_MINUTE = 300
USUAL_FIRST_MONTH = 9
# Words correct a minute in autumn, winter and spring: Hasbrouck and Tindal, 2017, Technical Report 1702.
US_MEDIANS = {
    1: (None, 29, 60),
    2: (50, 84, 100),
    3: (83, 97, 112),
    4: (94, 120, 133),
    5: (121, 133, 146),
    6: (132, 145, 146),
}
# How far into the school year each season's median is drawn, and when the year ends.
_SEASON_MONTHS, _YEAR_MONTHS = (0, 4, 8), 9


class Goal(Record, frozen=True):
    class_id: int
    student_id: int | None  # None: the class's
    due: float
    words_a_minute: float | None = None
    accuracy: float | None = None
    fluency: float | None = None
    us_grade: int | None = None
    first_month: int = USUAL_FIRST_MONTH

    def of(self, metric: Metric) -> float | None:
        if metric.is_rate:
            return self.words_a_minute
        return self.accuracy if metric is Metric.ACCURACY else self.fluency

    def medians(self, during: float) -> list[tuple[float, float]]:
        """Each with its time, in the school year of `during`."""
        values = US_MEDIANS.get(self.us_grade or 0, ())
        return [
            (_into_school_year(during, self.first_month, months), value)
            for months, value in zip(_SEASON_MONTHS, values, strict=False)
            if value
        ]


class Goals:
    """All those of a library."""

    def __init__(self, library: Library) -> None:
        self._goals = {(g.class_id, g.student_id): g for g in library.records(Goal, "goals ORDER BY id")}

    def own(self, class_id: int, student_id: int | None) -> Goal | None:
        return self._goals.get((class_id, student_id))

    def in_force(self, class_id: int, student_id: int | None) -> Goal | None:
        return self.own(class_id, student_id) or self.own(class_id, None)


def set_goal(library: Library, goal: Goal) -> None:
    """One that sets nothing is removed."""
    ranges = (
        (goal.words_a_minute, 1, MOST_WORDS_A_MINUTE),
        (goal.accuracy, 0, 1),
        (goal.fluency, BUCKETS[0], BUCKETS[-1]),
        (goal.us_grade, min(US_MEDIANS), max(US_MEDIANS)),
    )
    if not all(v is None or least <= v <= most for v, least, most in (*ranges, (goal.first_month, 1, 12))):
        raise LibraryError(tr("A figure of this goal is out of its range."))
    with library.operation(tr("Change a goal")) as operation:
        operation.execute(
            "DELETE FROM goals WHERE class_id = ? AND student_id IS ?", [goal.class_id, goal.student_id]
        )
        if any(value is not None for value, _, _ in ranges):
            operation.insert("goals", **asdict(goal))


def end_of_school_year(now: float, first_month: int) -> float:
    """The next one."""
    ends = (_into_school_year(now, first_month, _YEAR_MONTHS + more) for more in (0, 12))
    return next(end for end in ends if end > now)


def _into_school_year(during: float, first_month: int, months: int) -> float:
    """The middle of a month. The month before the first is of the new year, as some schools start in it."""
    then = date.fromtimestamp(during)
    count = 12 * then.year + then.month - 1
    year, month = divmod(count - (then.month - first_month + 1) % 12 + 1 + months, 12)
    return datetime(year, month + 1, 15, 12).timestamp()
