"""Students, and the classes that they are in."""

from fluency_desktop.library.storage.names import clean_name, name_order, new_uid
from fluency_desktop.library.storage.store import Library, Record


class Student(Record, frozen=True):
    id: int
    uid: str
    class_id: int | None  # None: a learner's own profile
    name: str
    number: str  # the school's id, as text
    email: str


def list_students(library: Library, class_id: int | None) -> list[Student]:
    """The students of a class, or with None the learners' own profiles."""
    students = library.records(Student, "students WHERE class_id IS ?", [class_id])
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
    name = clean_name(name, "student")
    with library.operation(f"Add {name}") as operation:
        row = operation.insert(
            "students", uid=uid or new_uid(), class_id=class_id, name=name, number=number, email=email
        )
        return get_student(library, row)


def update_student(library: Library, student: Student) -> None:
    """Saves its name, number and email."""
    name = clean_name(student.name, "student")
    with library.operation(f"Edit {name}") as operation:
        operation.update("students", student.id, name=name, number=student.number, email=student.email)
