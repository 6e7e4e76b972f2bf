"""Brings a class up to date with a class list. Nobody is ever removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.known_students import known_students
from fluency_desktop.exchange.importing.matching import Matcher, Person
from fluency_desktop.library.classes import aliases
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.classes import SchoolClass, add_class, find_class
from fluency_desktop.library.classes.students import (
    IdTakenError,
    Student,
    add_student,
    former_students,
    get_student,
    is_roll_number,
    join_class,
    list_students,
    update_student,
)
from fluency_desktop.library.storage.names import same_name
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr


@dataclass
class Enrolment:
    added: int = 0  # to their class
    known: int = 0  # were in it already
    elsewhere: int = 0  # of those added, the ones who are in another class too
    # Each was left without the id that the other has.
    refused_ids: list[tuple[ListedStudent, Student]] = field(default_factory=list)


def matcher_for(students: Sequence[Student]) -> Matcher:
    return Matcher(Person(student.id, student.name, student.number, student.email) for student in students)


def class_named(library: Library, name: str) -> SchoolClass:
    with library.operation(tr("Add a class")):
        return find_class(library, name) or add_class(library, name)


def of_class(entries: Sequence[ListedStudent], name: str) -> list[ListedStudent]:
    """Those whom a list of several classes puts in this one, as a list of their own."""
    return [e._replace(class_name="") for e in entries if e.class_name and same_name(e.class_name, name)]


def enrol(library: Library, class_name: str, entries: Sequence[ListedStudent]) -> Enrolment:
    """`class_name` is for those without a class. New classes are made. A list again changes nothing."""
    classes: dict[str, list[ListedStudent]] = {} if entries else {class_name: []}
    for entry in entries:
        classes.setdefault(entry.class_name or class_name, []).append(entry)
    outcome = Enrolment()
    with library.operation(tr("Add a class list")):
        for name, own in classes.items():
            _enrol_in(library, class_named(library, name).id, own, outcome)
    return outcome


def give_id(library: Library, student_id: int, entry: ListedStudent, outcome: Enrolment) -> None:
    """Unless the student has one, or another student has this one."""
    if entry.number and not (student := get_student(library, student_id)).number:
        try:
            update_student(library, replace(student, number=entry.number))
        except IdTakenError as error:
            outcome.refused_ids.append((entry, error.holder))


def _enrol_in(library: Library, class_id: int, entries: Sequence[ListedStudent], outcome: Enrolment) -> None:
    known = known_students(library, class_id, entries)
    members = {student.id for student in list_students(library, class_id)}
    former = {student.id for student in former_students(library, class_id)}
    unlisted = {*aliases.students_known_as(library, AliasKind.UNLISTED).values()}
    # Roll numbers are the latest list's. All are given up first, since students may swap them.
    for position, student in known.items():
        number = "" if entries[position].number and is_roll_number(student.number) else student.number
        name = entries[position].name if student.id in unlisted else student.name
        email = student.email or entries[position].email
        update_student(library, replace(student, name=name, number=number, email=email))
        aliases.set_unlisted(library, student.id, False)
        outcome.known += student.id in members
        outcome.elsewhere += student.id not in members | former
        join_class(library, student.id, class_id)
    for position, entry in enumerate(entries):
        student = known.get(position) or add_student(library, class_id, entry.name, email=entry.email)
        give_id(library, student.id, entry, outcome)
        if entry.canvas_id:
            aliases.add_alias(library, student.id, Alias(AliasKind.CANVAS, entry.canvas_id))
    outcome.added += len(list_students(library, class_id)) - len(members)
