"""One figure over time: for a student and for a class, with the line to the goal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median, quantiles
from typing import NamedTuple

from fluency_desktop.library.growth.goals import Goal, Goals
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Occasion, Result

_LEAST_FOR_A_SPREAD = 4


class Point(NamedTuple):
    when: float
    value: float
    occasion: Occasion | None = None  # None: a month of several classes
    spread: tuple[float, float] | None = None  # of a class: its middle half


class Aim(NamedTuple):
    """The straight line from a first reading to the goal."""

    start: float
    first: float
    due: float
    goal: float

    @classmethod
    def towards(cls, goal: Goal | None, metric: Metric, points: Sequence[Point]) -> Aim | None:
        if not (points and goal and (value := goal.of(metric))):
            return None
        return cls(points[0].when, min(points[0].value, value), goal.due, value)

    def is_met(self, value: float, metric: Metric) -> bool:
        return metric.as_shown(value) >= self.goal

    def at(self, when: float) -> float:
        if when >= self.due or self.start >= self.due:
            return self.goal
        return self.first + (self.goal - self.first) * max(0, when - self.start) / (self.due - self.start)


class UsMedians(NamedTuple):
    grade: int
    line: list[tuple[float, float]]  # each season's time and median


@dataclass(frozen=True)
class Trend:
    """All that a chart shows."""

    metric: Metric
    points: Sequence[Point] = ()
    others: Sequence[Point] = ()  # beside a student: the class's medians
    aim: Aim | None = None
    medians: Sequence[UsMedians] = ()  # one for each school year


def change_in(points: Sequence[Point], metric: Metric) -> float | None:
    """From the first to the last."""
    return metric.as_shown(points[-1].value) - metric.as_shown(points[0].value) if len(points) > 1 else None


def points_of(results: Iterable[Result], metric: Metric) -> list[Point]:
    return [Point(r.when, value, r.occasion) for r in results if (value := metric.of(r)) is not None]


def student_trend(
    results: Sequence[Result], metric: Metric, goals: Goals, class_id: int, others: Sequence[Point] = ()
) -> Trend:
    """The goal is that of this class. Each of the student's classes has its own US medians."""
    points, by_class = points_of(results, metric), defaultdict(list)
    if not points:
        return Trend(metric)
    for point in points:
        by_class[point.occasion.class_id if point.occasion else class_id].append(point)
    goal = {row: goals.in_force(row, results[0].student_id) for row in (*by_class, class_id)}
    medians = [line for row, own in by_class.items() for line in us_medians(goal[row], metric, own)]
    return Trend(metric, points, others, Aim.towards(goal[class_id], metric, by_class[class_id]), medians)


def us_medians(goal: Goal | None, metric: Metric, points: Sequence[Point]) -> list[UsMedians]:
    """They are of timed readings, and so stand beside nothing else."""
    if not (points and goal and goal.us_grade and metric is Metric.TIMED_RATE):
        return []
    return [UsMedians(goal.us_grade, goal.medians(points[len(points) // 2].when))]


def by_assignment(results: Iterable[Result], metric: Metric) -> list[Point]:
    """The median of each."""
    groups = defaultdict(list)
    for point in points_of(results, metric):
        groups[point.occasion].append(point)
    return sorted((_middle(points, occasion) for occasion, points in groups.items()), key=lambda p: p.when)


def by_month(results: Iterable[Result], metric: Metric) -> list[Point]:
    """The median of each student's last reading in it, where at least half as many read as in any month."""
    months: defaultdict[tuple[int, int], dict[int, Point]] = defaultdict(dict)
    for result in results:
        if (value := metric.of(result)) is not None:
            day = date.fromtimestamp(result.when)
            months[day.year, day.month][result.student_id] = Point(result.when, value)
    most = max(map(len, months.values()), default=0)
    return [_middle([*own.values()], None) for _, own in sorted(months.items()) if 2 * len(own) >= most]


def _middle(points: Sequence[Point], occasion: Occasion | None) -> Point:
    values, spread = [point.value for point in points], None
    if len(values) >= _LEAST_FOR_A_SPREAD:
        low, _, high = quantiles(values, method="inclusive")
        spread = low, high
    return Point(median(point.when for point in points), median(values), occasion, spread)
