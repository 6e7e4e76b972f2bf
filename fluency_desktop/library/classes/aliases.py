"""What other systems call a student, so that a question about a name is asked only once."""

from enum import StrEnum
from typing import NamedTuple

from fluency_desktop.library.storage.store import Library


class AliasKind(StrEnum):
    NAME = "name"  # as it was written in a file's name
    CANVAS = "canvas"
    MOODLE = "moodle"
    PROFILE = "profile"  # the learner's profile at home, and the name that they signed
    UNLISTED = "unlisted"  # marks a student who came from a download, and is on no class list yet
    # Of a duplicate that was merged into the student. Backups and class files may still have its uid.
    MERGED = "merged"
    FORMER_NAME = "former_name"
    FORMER_ID = "former_id"
    FORMER_EMAIL = "former_email"


class Alias(NamedTuple):
    kind: AliasKind
    value: str


def aliases_of_class(library: Library, class_id: int, assignment_id: int | None = None) -> dict[Alias, int]:
    """The student of each alias, where it has been given to several the last."""
    rows = library.query(
        "SELECT kind, value, student_id FROM student_aliases JOIN enrolments USING (student_id) "
        "WHERE class_id = ? AND (assignment_id IS NULL OR assignment_id = ?) ORDER BY student_aliases.id",
        [class_id, assignment_id],
    )
    return {Alias(AliasKind(kind), value): student for kind, value, student in rows}


def add_alias(library: Library, student_id: int, alias: Alias, assignment_id: int | None = None) -> None:
    with library.operation() as operation:
        scope = assignment_id if alias.kind is AliasKind.MOODLE else None
        last = library.value(
            "SELECT student_id FROM student_aliases WHERE kind = ? AND value = ? AND assignment_id IS ? "
            "ORDER BY id DESC",
            [*alias, scope],
        )
        if last != student_id:
            operation.insert("student_aliases", student_id=student_id, assignment_id=scope, **alias._asdict())


def unlisted_students(library: Library, class_id: int) -> set[int]:
    known = aliases_of_class(library, class_id)
    return {student for alias, student in known.items() if alias.kind is AliasKind.UNLISTED}


def set_unlisted(library: Library, student_id: int, is_unlisted: bool) -> None:
    with library.operation() as operation:
        if is_unlisted:
            add_alias(library, student_id, Alias(AliasKind.UNLISTED, str(student_id)))
        else:
            sql = "DELETE FROM student_aliases WHERE kind = ? AND student_id = ?"
            operation.execute(sql, [AliasKind.UNLISTED, student_id])


def students_known_as(library: Library, kind: AliasKind) -> dict[str, int]:
    """In any class, by the alias's value."""
    sql = "SELECT value, student_id FROM student_aliases WHERE kind = ? ORDER BY id"
    return dict(library.query(sql, [kind]))
