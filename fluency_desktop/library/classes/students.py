"""Students, and the classes that they are in."""

from collections.abc import Iterable

from fluency_desktop.library.storage.names import clean_name, name_order, new_uid
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr


class Student(Record, frozen=True):
    id: int
    uid: str
    name: str
    number: str  # the school's id, as text
    email: str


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


def add_student(
    library: Library,
    class_id: int | None,
    name: str,
    *,
    number: str = "",
    email: str = "",
    uid: str | None = None,
) -> Student:
    """Two students may have one name."""
    name = clean_name(name)
    with library.operation(tr("Add the student {name}", name=name)) as operation:
        row = operation.insert("students", uid=uid or new_uid(), name=name, number=number, email=email)
        if class_id is not None:
            join_class(library, row, class_id)
        return get_student(library, row)


def join_class(library: Library, student_id: int, class_id: int) -> None:
    """The student stays in their other classes, with their work there."""
    with library.operation(tr("Add a student to a class")) as operation:
        operation.execute(
            "INSERT OR IGNORE INTO enrolments (student_id, class_id) VALUES (?, ?)", [student_id, class_id]
        )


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
        operation.update("students", student.id, name=name, number=student.number, email=student.email)
