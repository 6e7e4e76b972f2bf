"""What a class is set to read, and homework that came from another library."""

import time
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

import msgspec

from fluency_desktop.analysis.text.prompt import check_can_be_timed, checked_time_limit
from fluency_desktop.library.classes.sentences import StoredSentence, save_assignment_sentences
from fluency_desktop.library.classes.students import WORK_TABLES, Student, by_name
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, new_uid, same_name
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.lateness import IS_LATE
from fluency_desktop.translation import tr

# Each assignment with each student whom it is set for.
_SET_FOR = """assignments JOIN enrolments USING (class_id) WHERE NOT has_left AND (NOT is_for_some OR EXISTS (
    SELECT 1 FROM chosen_students AS chosen
    WHERE chosen.assignment_id = assignments.id AND chosen.student_id = enrolments.student_id
))"""
_STUDENTS_OF = " UNION ".join(
    [
        f"SELECT student_id FROM {_SET_FOR} AND assignments.id = {{id}}",
        *(f"SELECT student_id FROM {table} WHERE assignment_id = {{id}}" for table in WORK_TABLES),
    ]
)


class Assignment(Record, frozen=True):
    id: int
    uid: str
    class_id: int | None  # None: homework from another library
    name: str
    anchor_set_id: int | None  # None: the class's set
    created: float
    time_limit: float | None  # of a timed reading, in seconds
    due: float | None  # the last moment at which a take is on time
    is_for_some: bool  # for chosen students, and not for the whole class


class Terms(NamedTuple):
    time_limit: float | None
    due: date | None
    students: Collection[int] | None  # None for the whole class


class AssignmentSummary(Record, frozen=True):
    """What an assignment asks for, and how much has been handed in."""

    id: int
    packed_texts: str  # a JSON list
    asked: int  # students
    students: int  # of those, the ones who have handed in
    late: int  # of those, the ones who had nothing in on time
    takes: int

    @property
    def texts(self) -> list[str]:
        return msgspec.json.decode(self.packed_texts, type=list[str])


def list_assignments(library: Library, class_id: int | None) -> list[Assignment]:
    """Oldest first. With None, the homework that was opened in this library."""
    return library.records(Assignment, "assignments WHERE class_id IS ? ORDER BY id", [class_id])


def summarise_assignments(library: Library, class_id: int) -> list[tuple[Assignment, AssignmentSummary]]:
    """Newest first."""
    source = f"""(SELECT id,
        (SELECT json_group_array(text) FROM (
            SELECT text FROM sentences WHERE assignment_id = a.id ORDER BY position
        )) AS packed_texts,
        (SELECT count(student_id) FROM ({_STUDENTS_OF.format(id="a.id")})) AS asked,
        (SELECT count(student_id) FROM (
            SELECT student_id FROM takes WHERE assignment_id = a.id GROUP BY 1 HAVING min({IS_LATE})
        )) AS late,
        (SELECT count(DISTINCT student_id) FROM takes WHERE assignment_id = a.id) AS students,
        (SELECT count(*) FROM takes WHERE assignment_id = a.id) AS takes
        FROM assignments AS a WHERE class_id = ?)"""
    found = {summary.id: summary for summary in library.records(AssignmentSummary, source, [class_id])}
    return [(a, found[a.id]) for a in reversed(list_assignments(library, class_id)) if a.id in found]


def classes_with_assignments(library: Library) -> set[int]:
    return set(library.column("SELECT class_id FROM assignments WHERE class_id"))


def last_handed_in(library: Library) -> Assignment | None:
    """The assignment, of a class in use, that a take came in for last."""
    source = """assignments WHERE id = (
        SELECT assignment_id FROM takes CROSS JOIN assignments AS a ON a.id = assignment_id
        WHERE a.class_id IN (SELECT id FROM classes WHERE NOT archived) ORDER BY takes.id DESC LIMIT 1
    )"""
    return next(iter(library.records(Assignment, source)), None)


def students_of_assignment(library: Library, assignment_id: int) -> list[Student]:
    """The class, or the chosen few, with anyone else who has work or a grade for it."""
    source = f"students WHERE id IN ({_STUDENTS_OF.format(id=':id')})"
    return by_name(library.records(Student, source, {"id": assignment_id}))


def assignments_of_student(library: Library, student_id: int) -> list[Assignment]:
    """Those that are set for them, in the classes in use. Oldest first."""
    source = f"""assignments WHERE id IN (SELECT assignments.id FROM {_SET_FOR} AND student_id = ?)
        AND class_id IN (SELECT id FROM classes WHERE NOT archived) ORDER BY id"""
    return library.records(Assignment, source, [student_id])


def assignments_asked(library: Library, class_id: int) -> dict[int, int]:
    """For each student, how many of the class's assignments are set for them or have their takes."""
    sql = f"""SELECT student_id, count(*) FROM (
        SELECT student_id, assignments.id FROM {_SET_FOR} AND class_id = ?1
        UNION SELECT student_id, a.id FROM takes JOIN assignments AS a ON a.id = assignment_id
        WHERE class_id = ?1
    ) GROUP BY student_id"""
    return dict(library.query(sql, [class_id]))


def chosen_students(library: Library, assignment_id: int) -> set[int] | None:
    """None where it is for the whole class."""
    if not get_assignment(library, assignment_id).is_for_some:
        return None
    return set(
        library.column("SELECT student_id FROM chosen_students WHERE assignment_id = ?", [assignment_id])
    )


def choose_students(library: Library, assignment_id: int, student_ids: Collection[int] | None) -> None:
    """None sets it for the whole class, and for any who join it later."""
    if student_ids is not None and not student_ids:
        raise LibraryError(tr("Choose at least one student, or set it for the whole class."))
    with library.operation(tr("Choose the students")) as operation:
        before, now = chosen_students(library, assignment_id) or set(), set(student_ids or ())
        operation.update("assignments", assignment_id, is_for_some=bool(now))
        operation.executemany(
            "DELETE FROM chosen_students WHERE assignment_id = ? AND student_id = ?",
            [(assignment_id, student_id) for student_id in before - now],
        )
        for student_id in sorted(now - before):
            operation.insert("chosen_students", assignment_id=assignment_id, student_id=student_id)


def set_due(library: Library, assignment_id: int, day: date | None) -> None:
    """Takes are on time until that day ends, by this computer's clock."""
    due = day and datetime.combine(day, datetime.max.time()).replace(microsecond=0).timestamp()
    with library.operation(tr("Change the due date")) as operation:
        operation.update("assignments", assignment_id, due=due)


def get_assignment(library: Library, assignment_id: int) -> Assignment:
    return library.record(Assignment, "assignments", assignment_id)


def find_assignment(library: Library, class_id: int, name: str) -> Assignment | None:
    return next((found for found in list_assignments(library, class_id) if same_name(found.name, name)), None)


def assignment_by_uid(library: Library, uid: str) -> Assignment | None:
    return next(iter(library.records(Assignment, "assignments WHERE uid = ?", [uid])), None)


def add_assignment(
    library: Library,
    class_id: int | None,
    name: str,
    *,
    uid: str | None = None,
    anchor_set_id: int | None = None,
) -> Assignment:
    name = clean_name(name)
    with library.operation(tr("Add the assignment {name}", name=name)) as operation:
        if class_id is not None:
            _require_free(name, list_assignments(library, class_id))
        row = operation.insert(
            "assignments",
            uid=uid or new_uid(),
            class_id=class_id,
            name=name,
            anchor_set_id=anchor_set_id,
            created=time.time(),
        )
        return get_assignment(library, row)


def assign_sentences(
    library: Library,
    class_id: int,
    name: str,
    sentences: Sequence[StoredSentence],
    time_limit: float | None = None,
) -> Assignment:
    """Adds an assignment with copies of these sentences, as one step of undo."""
    with library.operation(tr("Add the assignment {name}", name=clean_name(name))):
        assignment = add_assignment(library, class_id, name)
        save_assignment_sentences(library, assignment.id, sentences)
        set_time_limit(library, assignment.id, time_limit)
        return get_assignment(library, assignment.id)


def save_assignment(
    library: Library,
    class_id: int,
    assignment_id: int | None,
    name: str,
    sentences: Sequence[StoredSentence],
    terms: Terms,
    group: object = None,
) -> list[StoredSentence]:
    """Adds or edits one, as one step of undo. Returns its sentences."""
    check_can_be_timed(terms.time_limit, has_text=bool(sentences))
    caption = tr("Edit an assignment") if assignment_id else tr("Add the assignment {name}", name=name)
    with library.operation(caption, group=group):
        row = assignment_id or add_assignment(library, class_id, name).id
        set_time_limit(library, row, terms.time_limit)
        set_due(library, row, terms.due)
        choose_students(library, row, terms.students)
        return edit_assignment(library, row, name, sentences)


def edit_assignment(
    library: Library, assignment_id: int, name: str, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    """Saves its name and its sentences, as one step of undo."""
    with library.operation(tr("Edit an assignment")):
        rename_assignment(library, assignment_id, name)
        return save_assignment_sentences(library, assignment_id, sentences)


def rename_assignment(library: Library, assignment_id: int, name: str) -> None:
    name = clean_name(name)
    with library.operation(tr("Rename an assignment")) as operation:
        siblings = list_assignments(library, get_assignment(library, assignment_id).class_id)
        _require_free(name, (other for other in siblings if other.id != assignment_id))
        operation.update("assignments", assignment_id, name=name)


def set_time_limit(library: Library, assignment_id: int, seconds: float | None) -> None:
    """`follow_time_limit` then measures the takes that it has."""
    with library.operation(tr("Change the time limit")) as operation:
        operation.update("assignments", assignment_id, time_limit=checked_time_limit(seconds))


def delete_assignment(library: Library, assignment_id: int) -> None:
    """With its sentences and takes. It can be undone."""
    name = get_assignment(library, assignment_id).name
    with library.operation(tr("Delete the assignment {name}", name=name)) as operation:
        operation.delete("assignments", assignment_id)


def _require_free(name: str, others: Iterable[Assignment]) -> None:
    if any(same_name(other.name, name) for other in others):
        raise LibraryError(
            tr("There is already an assignment called “{name}”. Choose another name.", name=name)
        )
