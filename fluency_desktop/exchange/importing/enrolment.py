"""Brings a class up to date with a class list. Nobody is ever removed."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.formats.rosters.cells import is_spoilt_id
from fluency_desktop.exchange.importing.matching import Matcher, Person, words
from fluency_desktop.library.classes import aliases
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.classes import SchoolClass, add_class, find_class
from fluency_desktop.library.classes.students import Student, add_student, list_students, update_student
from fluency_desktop.library.storage.names import same_name
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr


class Enrolment(NamedTuple):
    added: int
    known: int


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
    with library.operation(tr("Add a class list")):
        known = sum(_enrol_in(library, class_named(library, name).id, own) for name, own in classes.items())
    return Enrolment(len(entries) - known, known)


def _enrol_in(library: Library, class_id: int, entries: Sequence[ListedStudent]) -> int:
    """Returns how many were in the class already."""
    known = _known_students(library, class_id, entries)
    unlisted = aliases.unlisted_students(library, class_id)
    for position, entry in enumerate(entries):
        if student := known.get(position):
            student = replace(
                student,
                name=entry.name if student.id in unlisted else student.name,
                number=student.number or entry.number,
                email=student.email or entry.email,
            )
            update_student(library, student)
            aliases.set_unlisted(library, student.id, False)
        else:
            student = add_student(library, class_id, entry.name, number=entry.number, email=entry.email)
        if entry.canvas_id:
            aliases.add_alias(library, student.id, Alias(AliasKind.CANVAS, entry.canvas_id))
    return len(known)


def _known_students(library: Library, class_id: int, entries: Sequence[ListedStudent]) -> dict[int, Student]:
    """By the position of their entry. Ids are tried on the whole list first, since names repeat."""
    # A rounded id that an earlier list left gives way to the real one.
    students = [
        replace(s, number="") if _is_rounded(s.number) else s for s in list_students(library, class_id)
    ]
    free = {student.id: student for student in students}
    by_alias, matcher = aliases.aliases_of_class(library, class_id), matcher_for(students)
    by_email = {student.email.casefold(): student.id for student in students if student.email}
    known: dict[int, Student] = {}
    for position, entry in enumerate(entries):
        found = by_alias.get(Alias(AliasKind.CANVAS, entry.canvas_id)) or by_email.get(entry.email.casefold())
        if found in free:
            known[position] = free.pop(found)
    for needs_number in (True, False):
        for position, entry in enumerate(entries):
            if position in known:
                continue
            # A number alone proves nothing: many lists just count their rows.
            namesakes = [free[found] for found in sorted(matcher.spelt(entry.name)) if found in free]
            namesakes.sort(key=lambda student: words(student.name) != words(entry.name))
            for student in namesakes:
                has_number = bool(entry.number) and student.number.lstrip("0") == entry.number.lstrip("0")
                if has_number or not (needs_number or (entry.number and student.number)):
                    known[position] = free.pop(student.id)
                    break
    return known


def _is_rounded(number: str) -> bool:
    return "e+" in number.lower() and is_spoilt_id(number)
