"""Students, and the classes that they are in."""

import re
from collections.abc import Iterable, Sequence

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, name_order, new_uid
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr, tr_count

# A row in one of these is a student's work for an assignment, or a grade for it.
WORK_TABLES = ("takes", "grade_decisions", "standing_grades")
_ENROLMENT = "student_id = ?1 AND class_id = ?2"


class Student(Record, frozen=True):
    id: int
    uid: str
    name: str
    number: str  # the school's id, as text
    email: str


class IdTakenError(LibraryError):
    def __init__(self, holder: Student) -> None:
        super().__init__(
            tr(
                "{student} has the id {id} already. Correct it or, if they are one person, merge the two.",
                student=holder.name,
                id=holder.number,
            )
        )
        self.holder = holder


def list_students(library: Library, class_id: int | None) -> list[Student]:
    """The students of a class, or with None the learners' own profiles."""
    if class_id is None:
        students = library.records(Student, "students WHERE id NOT IN (SELECT student_id FROM enrolments)")
    else:
        source = (
            "students WHERE id IN (SELECT student_id FROM enrolments WHERE class_id = ? AND NOT has_left)"
        )
        students = library.records(Student, source, [class_id])
    return by_name(students)


def by_name(students: Iterable[Student]) -> list[Student]:
    return sorted(students, key=lambda student: name_order(student.name))


def get_student(library: Library, student_id: int) -> Student:
    return library.record(Student, "students", student_id)


def former_students(library: Library, class_id: int) -> list[Student]:
    """Those who have left the class."""
    source = "students WHERE id IN (SELECT student_id FROM enrolments WHERE class_id = ? AND has_left)"
    return by_name(library.records(Student, source, [class_id]))


def enrolled_students(library: Library) -> list[Student]:
    """Everyone but the learners' own profiles."""
    return by_name(library.records(Student, "students WHERE id IN (SELECT student_id FROM enrolments)"))


def classes_of_students(library: Library) -> dict[int, dict[int, str]]:
    """For each student the names of their classes, by id, in the order in which they joined them."""
    found: dict[int, dict[int, str]] = {}
    sql = (
        "SELECT student_id, class_id, name FROM enrolments e JOIN classes c ON c.id = class_id ORDER BY e.id"
    )
    for student_id, class_id, name in library.query(sql):
        found.setdefault(student_id, {})[class_id] = name
    return found


def id_key(number: str) -> str:
    """The same for “0042” and “42”, since spreadsheets drop the zeros."""
    number = number.strip().casefold()
    return number.lstrip("0") or number


def is_roll_number(number: str) -> bool:
    """Whether it is only a place on a class list, which every class has, and not the school's id."""
    return bool(re.fullmatch(r"0?\d\d?", number.strip()))


def holder_of_id(
    library: Library, number: str, class_ids: Iterable[int], besides: int | None = None
) -> Student | None:
    """Who has it already: anywhere, or for a roll number in these classes."""
    key = id_key(number)
    if not key:
        return None
    if is_roll_number(number):
        others = [student for class_id in class_ids for student in list_students(library, class_id)]
    else:
        # SQLite folds only English letters, so it just narrows the search.
        digits = re.sub(r"\D+", "%", f" {key} ")
        others = library.records(Student, "students WHERE number LIKE ?", [digits])
        others = [student for student in others if not is_roll_number(student.number)]
    return next((s for s in others if s.id != besides and id_key(s.number) == key), None)


def add_student(
    library: Library,
    class_id: int | None,
    name: str,
    *,
    number: str = "",
    email: str = "",
    uid: str | None = None,
) -> Student:
    """Two students may have one name, but not one id."""
    name = clean_name(name)
    with library.operation(tr("Add the student {name}", name=name)) as operation:
        _require_free(library, number, [class_id] if class_id else [])
        row = operation.insert("students", uid=uid or new_uid(), name=name, number=number, email=email)
        if class_id is not None:
            join_class(library, row, class_id)
        return get_student(library, row)


def join_class(library: Library, student_id: int, class_id: int) -> None:
    """The student stays in their other classes, with their work there."""
    with library.operation(tr("Add a student to a class")) as operation:
        # One who comes back joins anew, since practice goes by the class that was joined last.
        operation.execute(f"DELETE FROM enrolments WHERE {_ENROLMENT} AND has_left", [student_id, class_id])
        operation.execute(
            "INSERT OR IGNORE INTO enrolments (student_id, class_id) VALUES (?, ?)", [student_id, class_id]
        )


def rejoin_class(library: Library, student_ids: Sequence[int], class_id: int) -> None:
    caption = tr_count(len(student_ids), "Put a student back in a class", "Put students back in a class")
    with library.operation(caption):
        for student_id in student_ids:
            join_class(library, student_id, class_id)


def leave_class(library: Library, student_ids: Sequence[int], class_id: int) -> None:
    """Their work and grades stay in it. One who has none there, and another class, leaves no trace."""
    has_work = " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} JOIN assignments AS a ON a.id = assignment_id "
        "WHERE student_id = ?1 AND a.class_id = ?2)"
        for table in WORK_TABLES
    )
    has_another = "EXISTS (SELECT 1 FROM enrolments WHERE student_id = ?1 AND class_id != ?2)"
    caption = tr_count(len(student_ids), "Take a student out of a class", "Take students out of a class")
    with library.operation(caption) as operation:
        pairs = [(student_id, class_id) for student_id in student_ids]
        operation.executemany(
            f"DELETE FROM enrolments WHERE {_ENROLMENT} AND {has_another} AND NOT ({has_work})", pairs
        )
        operation.executemany(f"UPDATE enrolments SET has_left = 1 WHERE {_ENROLMENT}", pairs)


def class_sizes(library: Library) -> dict[int, int]:
    return dict(
        library.query("SELECT class_id, count(*) FROM enrolments WHERE NOT has_left GROUP BY class_id")
    )


def assignments_handed_in(library: Library, class_id: int) -> dict[int, int]:
    """How many of the class's assignments each student has a take for."""
    sql = (
        "SELECT student_id, count(DISTINCT assignment_id) FROM takes "
        "WHERE assignment_id IN (SELECT id FROM assignments WHERE class_id = ?) GROUP BY student_id"
    )
    return dict(library.query(sql, [class_id]))


def update_student(library: Library, student: Student) -> None:
    """Saves its name, number and email."""
    name = clean_name(student.name)
    with library.operation(tr("Edit the student {name}", name=name)) as operation:
        # An id that two had before this was refused must not stop a correction of the name.
        if id_key(student.number) != id_key(get_student(library, student.id).number):
            sql = "SELECT class_id FROM enrolments WHERE student_id = ? AND NOT has_left"
            _require_free(library, student.number, library.column(sql, [student.id]), student.id)
        operation.update("students", student.id, name=name, number=student.number, email=student.email)


def _require_free(library: Library, number: str, class_ids: list[int], besides: int | None = None) -> None:
    if holder := holder_of_id(library, number, class_ids, besides):
        raise IdTakenError(holder)
