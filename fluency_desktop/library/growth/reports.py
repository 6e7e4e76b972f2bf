"""All that a report for a student's family says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.library.grading.grades import Grade, GradeSheet
from fluency_desktop.library.growth.encouragement import Remark, next_step, strengths
from fluency_desktop.library.growth.goals import Goals
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import (
    Result,
    occasions,
    result_of,
    student_results,
    sure_takes,
)
from fluency_desktop.library.growth.trends import Aim, Trend, points_of
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.library.takes.word_marks import running_record


@dataclass(frozen=True)
class Report:
    """Without a grade it has no readings and no remarks."""

    grade: Grade
    result: Result
    readings: list[tuple[Take, RunningRecord]]
    trend: Trend  # up to this reading, and beside nobody else's
    strengths: list[Remark]
    step: Remark | None


def reports(library: Library, sheet: GradeSheet, grades: Sequence[Grade]) -> Iterator[Report]:
    """Of these grades of the sheet."""
    occasion, goals = occasions(library, [sheet.assignment.id])[sheet.assignment.id], Goals(library)
    others = defaultdict(list)
    for result in student_results(library, (grade.student.id for grade in grades)):
        if result.occasion != occasion:
            others[result.student_id].append(result)
    for grade in grades:
        result, student_id = result_of(grade, occasion), grade.student.id
        readings = [(take.stored, running_record(library, take.stored.id)) for take in sure_takes(grade)]
        metric = Metric.offered({occasion.kind})[0]
        if grade.step and metric.of(result) is None:
            metric = Metric.FLUENCY
        earlier = (other for other in others[student_id] if other.when <= result.when)
        points = points_of([*earlier, result], metric)
        own = [point for point in points if point.occasion and point.occasion.class_id == occasion.class_id]
        trend = Trend(
            metric, points, (), Aim.towards(goals.in_force(occasion.class_id, student_id), metric, own)
        )
        records = [record for _, record in readings if record.figures.accuracy is not None]
        if grade.step and grade.takes:
            remarks = strengths(result, records, trend), next_step(result, records, trend)
            yield Report(grade, result, readings, trend, *remarks)
        else:
            yield Report(grade, result, readings, trend, [], None)
