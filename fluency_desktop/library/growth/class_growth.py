"""A class's students by its assignments, for one figure, and who may be falling behind."""

import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median

from fluency_desktop.library.classes.assignments import Assignment, chosen_students, list_assignments
from fluency_desktop.library.classes.classes import SchoolClass, get_class
from fluency_desktop.library.classes.students import Student, list_students
from fluency_desktop.library.growth import worries
from fluency_desktop.library.growth.goals import Goals
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Occasion, Result, class_results, student_results
from fluency_desktop.library.growth.trends import (
    Aim,
    Point,
    Trend,
    by_assignment,
    by_month,
    change_in,
    points_of,
    student_trend,
    us_medians,
)
from fluency_desktop.library.growth.worries import Worry
from fluency_desktop.library.storage.store import Library

# With fewer readers, a median says little about what is usual.
_LEAST_TO_COMPARE = 5


class Standing(Enum):
    """Of one reading."""

    AT_GOAL = auto()
    LOW = auto()  # under the line to the goal, or far below the class


@dataclass(frozen=True)
class Reader:
    student: Student
    results: dict[int, Result]  # by assignment, oldest first
    points: list[Point]
    change: float | None  # since their first reading in this class
    aim: Aim | None
    has_own_goal: bool
    worries: tuple[Worry, ...]

    @property
    def latest(self) -> float | None:
        return self.points[-1].value if self.points else None

    def last(self, metric: Metric) -> float | None:
        return next((p.value for p in reversed(points_of(self.results.values(), metric))), None)


@dataclass(frozen=True)
class Column:
    occasion: Occasion
    when: float
    median: float | None
    set_for: set[int] | None  # None: the whole class
    absent: set[int]

    def is_for(self, student_id: int) -> bool:
        return self.set_for is None or student_id in self.set_for


class ClassGrowth:
    """Of the students who are in the class now."""

    def __init__(self, library: Library, class_id: int, metric: Metric | None = None) -> None:
        """Without a metric that the work has, it takes the one that says most about it."""
        self.school_class: SchoolClass = get_class(library, class_id)
        self.goals = Goals(library)
        self.goal = self.goals.own(class_id, None)
        students = {student.id: student for student in list_students(library, class_id)}
        self.results = [r for r in class_results(library, class_id) if r.student_id in students]
        self.metrics = Metric.offered({result.occasion.kind for result in self.results})
        self.metric = metric if metric and metric in self.metrics else self.metrics[0]
        suited = [result for result in self.results if self.metric.suits(result.occasion)]
        self.held = [result for result in suited if result.is_held]
        medians = by_assignment(suited, self.metric)
        counts = Counter(point.occasion for point in points_of(suited, self.metric))
        # A few early readers, or a small group, are not the class.
        most = max(counts.values(), default=0)
        self.points = [point for point in medians if 2 * counts[point.occasion] >= most]
        self._usual = {p.occasion: p.value for p in medians if counts[p.occasion] >= _LEAST_TO_COMPARE}
        self._assignments = {found.id: found for found in list_assignments(library, class_id)}
        self.columns = _columns(library, suited, medians, self._assignments)
        self._takers = Counter(result.occasion.id for result in suited)
        self._size = len(students)
        self._over = [column for column in self.columns if self._is_over(column)]
        own = defaultdict(list)
        for result in self.results:
            own[result.student_id].append(result)
        self.readers = [self._reader(student, own[student.id]) for student in students.values()]

    @property
    def latest_occasions(self) -> list[Occasion]:
        """All that someone has read, whatever the metric. The newest comes first."""
        return list(dict.fromkeys(result.occasion for result in reversed(self.results)))

    @property
    def behind(self) -> list[Reader]:
        return [reader for reader in self.readers if reader.worries]

    @property
    def at_goal(self) -> tuple[int, int]:
        """How many have reached theirs, of how many with a goal and a reading."""
        reached = [r.aim.is_met(r.points[-1].value, self.metric) for r in self.readers if r.aim]
        return sum(reached), len(reached)

    def standing(self, reader: Reader, point: Point) -> Standing | None:
        if reader.aim and reader.aim.is_met(point.value, self.metric):
            return Standing.AT_GOAL
        middle = None if reader.has_own_goal else self._usual.get(point.occasion)
        is_low = middle is not None and worries.is_low(point, self.metric, middle)
        is_short = reader.aim and worries.is_short_of(point, self.metric, reader.aim)
        return Standing.LOW if is_low or is_short else None

    def trend(self, student_id: int | None = None) -> Trend:
        """In this class."""
        if student_id is None:
            return self._class_trend(self.points)
        own = [result for result in self.results if result.student_id == student_id]
        return student_trend(own, self.metric, self.goals, self.school_class.id, self.points)

    def trend_of_all_years(self, library: Library, student_id: int | None = None) -> Trend:
        if student_id is None:
            results = student_results(library, (reader.student.id for reader in self.readers))
            return self._class_trend(by_month(results, self.metric))
        own = student_results(library, [student_id])
        return student_trend(own, self.metric, self.goals, self.school_class.id, self.points)

    def _class_trend(self, points: list[Point]) -> Trend:
        aim = Aim.towards(self.goal, self.metric, self.points)
        return Trend(self.metric, points, (), aim, us_medians(self.goal, self.metric, self.points))

    def _reader(self, student: Student, results: list[Result]) -> Reader:
        metric, class_id = self.metric, self.school_class.id
        points, by_row = points_of(results, metric), {result.occasion.id: result for result in results}
        aim = Aim.towards(self.goals.in_force(class_id, student.id), metric, points)
        has_own_goal = bool(aim and self.goals.own(class_id, student.id))
        is_compared = not has_own_goal and not (aim and aim.is_met(points[-1].value, metric))
        asked = [column.occasion.id for column in self._over if column.is_for(student.id)][-2:]
        is_slipping = worries.is_slipping(points, metric, self._usual)
        found = {
            Worry.SLIPPING: is_slipping,
            Worry.SUDDEN_FALL: not is_slipping and worries.fell_suddenly(points, metric, self._usual),
            Worry.UNDER_THE_LINE: worries.is_under_the_line(points, metric, aim),
            Worry.FAR_BELOW_CLASS: is_compared and worries.is_far_below(points, metric, self._usual),
            Worry.NOTHING_LATELY: len(asked) == 2 and by_row.keys().isdisjoint(asked),
        }
        own = tuple(worry for worry, is_so in found.items() if is_so)
        return Reader(student, by_row, points, change_in(points, metric), aim, has_own_goal, own)

    def _is_over(self, column: Column) -> bool:
        """It is past its date, or without one, most have read it."""
        if due := self._assignments[column.occasion.id].due:
            return due < time.time()
        return 2 * self._takers[column.occasion.id] > len(column.set_for or range(self._size))


def _columns(
    library: Library, results: list[Result], medians: list[Point], assignments: dict[int, Assignment]
) -> list[Column]:
    """The assignments that someone has read, oldest first."""
    times = defaultdict(list)
    for result in results:
        times[result.occasion].append(result.when)
    middle = {point.occasion: point.value for point in medians}
    absent = defaultdict(set)
    source = "absences WHERE assignment_id IN (SELECT value FROM json_each(?))"
    for row, student in library.query(
        f"SELECT assignment_id, student_id FROM {source}", [json.dumps([*assignments])]
    ):
        absent[row].add(student)
    columns = []
    for occasion, whens in times.items():
        if found := assignments.get(occasion.id):
            set_for = chosen_students(library, found.id) if found.is_for_some else None
            columns.append(Column(occasion, median(whens), middle.get(occasion), set_for, absent[found.id]))
    return sorted(columns, key=lambda column: (column.when, column.occasion.id))
