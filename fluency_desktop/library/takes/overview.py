"""How a class is doing, and each of its students.

The teacher's score counts where there is one, and a take that she has set aside counts for nothing.
"""

import re
from collections import defaultdict
from statistics import fmean

from msgspec import Struct

from fluency_desktop.library.classes.assignments import Assignment, list_assignments, students_of_assignment
from fluency_desktop.library.classes.sentences import sentences_in, sentences_of_assignment
from fluency_desktop.library.classes.students import Student, by_name, get_student, list_students
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import NEEDS_A_LOOK
from fluency_desktop.library.takes.review import Selection, selected
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket

STUMBLES_SHOWN = 12

# By student and assignment: the sentence of each take, or its text where it reads several.
_Read = dict[tuple[int, int], set[int | str | None]]


class MissingWork(Struct, frozen=True):
    student: str
    assignment: str
    missing: int  # sentences; 0 when nothing at all was handed in


class HardWord(Struct, frozen=True):
    word: str
    students: int


class Overview(Struct, frozen=True):
    takes: int
    to_check: int
    mean: float | None
    students: int
    handed_in: int
    distribution: dict[int, int]  # takes in each bucket
    missing: list[MissingWork]
    stumbles: list[HardWord]


class AssignmentResult(Struct, frozen=True):
    assignment_id: int
    name: str
    mean: float
    takes: int
    class_mean: float


class StudentProgress(Struct, frozen=True):
    student: Student
    takes: int
    practice_takes: int
    results: list[AssignmentResult]

    @property
    def latest(self) -> float | None:
        return self.results[-1].mean if self.results else None

    @property
    def change(self) -> float | None:
        return self.results[-1].mean - self.results[0].mean if len(self.results) > 1 else None


def class_overview(library: Library, class_id: int, assignment_id: int | None = None) -> Overview:
    condition, values = selected(library, Selection(class_id, assignment_id))
    condition += " AND assignment_id IN (SELECT id FROM assignments WHERE class_id = :class_id)"
    source = f"take_details WHERE {condition} AND NOT set_aside"
    tenths = library.query(
        f"SELECT round(result, 1), count(*), total(result), total({NEEDS_A_LOOK}) FROM {source} GROUP BY 1",
        values,
    )
    distribution = dict.fromkeys(BUCKETS, 0)
    for result, count, _, _ in tenths:
        if result is not None:
            distribution[nearest_bucket(result)] += count
    scored = sum(distribution.values())
    stumbles = library.query(
        f"""
        SELECT word.value, count(DISTINCT student_id) AS readers
        FROM (SELECT student_id, stumbles FROM {source} AND stumbles != '[]'), json_each(stumbles) AS word
        GROUP BY 1 HAVING readers > 1 ORDER BY readers DESC, length(word.value) DESC LIMIT {STUMBLES_SHOWN}
        """,
        values,
    )
    read: _Read = defaultdict(set)
    for student, assignment, sentence, text in library.query(
        f"SELECT DISTINCT student_id, assignment_id, sentence_id, iif(sentence_id, NULL, text) FROM {source}",
        values,
    ):
        read[student, assignment].add(sentence or text)
    assignments = [each for each in list_assignments(library, class_id) if assignment_id in (None, each.id)]
    expected = {each: students_of_assignment(library, each.id) for each in assignments}
    students = {student for own in expected.values() or [list_students(library, class_id)] for student in own}
    return Overview(
        takes=sum(row[1] for row in tenths),
        to_check=int(sum(row[3] for row in tenths)),
        mean=sum(row[2] for row in tenths) / scored if scored else None,
        students=len(students),
        handed_in=len({student for student, _ in read} & {student.id for student in students}),
        distribution=distribution,
        missing=_missing_work(library, expected, read),
        stumbles=[HardWord(re.sub(r"^i\b", "I", word), *counts) for word, *counts in stumbles],
    )


def student_progress(library: Library, class_id: int) -> list[StudentProgress]:
    """Each student of the class, or who left work in it, with their mean in each assignment, oldest first."""
    assignments = {assignment.id: assignment.name for assignment in list_assignments(library, class_id)}
    rows = library.query(
        f"""
        SELECT student_id, assignment_id, count(*), avg(iif({NEEDS_A_LOOK}, NULL, result)) FROM take_details
        WHERE student_id IN (SELECT student_id FROM enrolments WHERE class_id = :class) AND NOT set_aside
            AND coalesce(assignment_id, 0) NOT IN (SELECT id FROM assignments WHERE class_id != :class)
        GROUP BY 1, 2 ORDER BY 1, 2
        """,
        {"class": class_id},
    )
    by_student: defaultdict[int, dict[int | None, tuple[int, float | None]]] = defaultdict(dict)
    means: defaultdict[int, list[float]] = defaultdict(list)
    for student_id, assignment_id, takes, mean in rows:
        by_student[student_id][assignment_id] = takes, mean
        if mean is not None:
            means[assignment_id].append(mean)
    class_means = {assignment_id: fmean(values) for assignment_id, values in means.items()}
    progress = []
    students = {student.id: student for student in list_students(library, class_id)}
    left = [row for row, work in by_student.items() if row not in students and work.keys() - {None}]
    for student in by_name([*students.values(), *(get_student(library, row) for row in left)]):
        work = by_student[student.id]
        practice, _ = work.pop(None, (0, None))
        results = [
            AssignmentResult(row, assignments[row], mean, takes, class_means[row])
            for row, (takes, mean) in work.items()
            if row is not None and row in assignments and mean is not None
        ]
        progress.append(StudentProgress(student, sum(t for t, _ in work.values()), practice, results))
    return progress


def _missing_work(
    library: Library, expected: dict[Assignment, list[Student]], read: _Read
) -> list[MissingWork]:
    """The newest assignment first."""
    missing = []
    for assignment, students in reversed(expected.items()):
        texts = sentences_of_assignment(library, assignment.id)
        for student in students:
            if not (own := read.get((student.id, assignment.id))):
                missing.append(MissingWork(student.name, assignment.name, 0))
            elif len(texts) > 1:
                places = {
                    place for text in own if isinstance(text, str) for place in sentences_in(text, texts)
                }
                if count := sum(n not in places and text.id not in own for n, text in enumerate(texts)):
                    missing.append(MissingWork(student.name, assignment.name, count))
    return missing
