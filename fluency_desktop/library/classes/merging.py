"""Makes one student of two who are the same person."""

from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from fluency_desktop.library.classes.aliases import (
    Alias,
    AliasKind,
    add_alias,
    set_unlisted,
    students_known_as,
)
from fluency_desktop.library.classes.secret_pictures import drop_secrets_before_merge
from fluency_desktop.library.classes.students import (
    Student,
    enrolled_students,
    get_student,
    id_key,
    is_roll_number,
)
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library, Operation
from fluency_desktop.translation import tr

ALIKE = 80  # of two names, out of 100
_GRADE_TABLES = ("standing_grades", "grade_decisions")
_GRADED = " UNION ".join(f"SELECT assignment_id FROM {t} WHERE student_id = {{who}}" for t in _GRADE_TABLES)
_BOTH_GRADED = f"id IN ({_GRADED.format(who='?1')}) AND id IN ({_GRADED.format(who='?2')})"
_OWN = "assignment_id = :assignment AND student_id = :student"


def likeness(name: str, other: str) -> float:
    """How near each word of the shorter name comes to one of the other's, at worst."""
    fewer, more = sorted((utils.default_process(name_order(n)).split() for n in (name, other)), key=len)
    return min((max(fuzz.ratio(word, rival) for rival in more) for word in fewer), default=0)


def likeliest_first(library: Library, student: Student) -> list[tuple[Student, bool]]:
    """Everyone else, each with whether they look like the same person."""

    def rank(other: Student) -> float:
        has_id = _school_id(student) and _school_id(student) == _school_id(other)
        has_address = student.email and student.email.casefold() == other.email.casefold()
        alike = likeness(student.name, other.name)
        return 200 * bool(has_id) + 100 * bool(has_address) + alike * (alike >= ALIKE)

    ranked = [(other, rank(other)) for other in enrolled_students(library) if other.id != student.id]
    return [(other, bool(value)) for other, value in sorted(ranked, key=lambda pair: -pair[1])]


def sharing_an_id(library: Library, students: Sequence[Student]) -> tuple[Student, Student] | None:
    """The first of them whose id another has too, as an earlier release allowed, with that other."""
    holders: dict[str, list[Student]] = {}
    for student in enrolled_students(library):
        holders.setdefault(_school_id(student), []).append(student)
    pairs = ((s, other) for s in students if _school_id(s) for other in holders.get(_school_id(s), ()))
    return next(((student, other) for student, other in pairs if other.id != student.id), None)


def graded_twice(library: Library, first_id: int, second_id: int) -> list[str]:
    """The names of the assignments for which each has an exported grade or a decision."""
    sql = f"SELECT name FROM assignments WHERE {_BOTH_GRADED} ORDER BY id"
    return library.column(sql, [first_id, second_id])


def merge_students(library: Library, kept_id: int, duplicate_id: int) -> Student:
    """All that is the duplicate's becomes the other's, in one step of undo."""
    if kept_id == duplicate_id:
        raise LibraryError(tr("Choose two different students."))
    with library.operation(tr("Merge two students")) as operation:
        kept, duplicate = get_student(library, kept_id), get_student(library, duplicate_id)
        both = [kept_id, duplicate_id]
        for assignment_id in library.column(f"SELECT id FROM assignments WHERE {_BOTH_GRADED}", both):
            _keep_one_grade(library, operation, assignment_id, both)
        operation.execute(
            "UPDATE enrolments SET has_left = 0 WHERE student_id = ?1 "
            "AND class_id IN (SELECT class_id FROM enrolments WHERE student_id = ?2 AND NOT has_left)",
            both,
        )
        is_unlisted = {*both} <= {*students_known_as(library, AliasKind.UNLISTED).values()}
        drop_secrets_before_merge(library, *both)
        for table, column in _student_columns(library):
            # Where a table has room for only one of the two rows, the kept student's stays.
            operation.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", both)
        operation.delete("students", duplicate_id)
        set_unlisted(library, kept_id, is_unlisted)
        _keep_details(library, operation, kept, duplicate)
        return get_student(library, kept_id)


def _school_id(student: Student) -> str:
    return "" if is_roll_number(student.number) else id_key(student.number)


def _student_columns(library: Library) -> list[tuple[str, str]]:
    """Read from the schema, so that a new table is never forgotten. `kept_scores` has no foreign key."""
    with library.reading() as connection:
        return [*schema.columns_referring_to(connection, "students"), ("kept_scores", "student_id")]


def _keep_one_grade(library: Library, operation: Operation, assignment_id: int, both: list[int]) -> None:
    """An exported grade comes first, then one that rests on takes, then the one that was exported last."""
    claim = f"""SELECT EXISTS (SELECT 1 FROM standing_grades WHERE {_OWN}),
        EXISTS (SELECT 1 FROM takes WHERE {_OWN}),
        (SELECT coalesce(max(id), 0) FROM exported_grades WHERE {_OWN})"""
    own = [{"assignment": assignment_id, "student": student_id} for student_id in both]
    (*_, exported), winner = max(((library.query(claim, o)[0], o) for o in own), key=lambda pair: pair[0])
    loser = own[1] if winner is own[0] else own[0]
    for table in _GRADE_TABLES:
        operation.execute(f"DELETE FROM {table} WHERE {_OWN}", loser)
    # The history of exports keeps both, and its last row must be the grade that stands.
    operation.execute(
        "INSERT INTO exported_grades (assignment_id, student_id, score, grade, exported) "
        "SELECT assignment_id, student_id, score, grade, exported FROM exported_grades "
        f"WHERE id = :exported AND id < (SELECT max(id) FROM exported_grades WHERE {_OWN})",
        loser | {"exported": exported},
    )


def _keep_details(library: Library, operation: Operation, kept: Student, duplicate: Student) -> None:
    """What the duplicate was called is remembered, so that the next class list does not add them again."""
    is_better = not kept.number or (_school_id(duplicate) and not _school_id(kept))
    number = duplicate.number if is_better else kept.number
    operation.update("students", kept.id, number=number, email=kept.email or duplicate.email)
    former = {
        AliasKind.MERGED: duplicate.uid,
        AliasKind.FORMER_NAME: duplicate.name,
        AliasKind.FORMER_ID: kept.number if is_better else duplicate.number,
        AliasKind.FORMER_EMAIL: duplicate.email,
    }
    for kind, value in former.items():
        if value:
            add_alias(library, kept.id, Alias(kind, value))
