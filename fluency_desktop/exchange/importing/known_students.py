"""Which students of a class list are in the library already, in that class or in another."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.formats.rosters.cells import is_spoilt_id
from fluency_desktop.exchange.importing.matching import Matcher, Person, name_key, words
from fluency_desktop.library.classes import aliases
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.merging import ALIKE, likeness
from fluency_desktop.library.classes.students import (
    Student,
    classes_of_students,
    enrolled_students,
    former_students,
    id_key,
    is_roll_number,
    list_students,
)
from fluency_desktop.library.storage.store import Library


def known_students(library: Library, class_id: int, entries: Sequence[ListedStudent]) -> dict[int, Student]:
    """By the position of their entry. Ids are tried on the whole list first, since names repeat."""
    members = [*list_students(library, class_id), *former_students(library, class_id)]
    # A rounded id that an earlier list left gives way to the real one.
    free = {s.id: replace(s, number="") if _is_rounded(s.number) else s for s in members}
    by_alias = aliases.aliases_of_class(library, class_id)
    matcher = Matcher(Person(s.id, s.name) for s in members)
    by_email = {student.email.casefold(): student.id for student in members if student.email}
    known: dict[int, Student] = {}
    for position, entry in enumerate(entries):
        found = by_alias.get(Alias(AliasKind.CANVAS, entry.canvas_id)) or by_email.get(entry.email.casefold())
        if found in free:
            known[position] = free.pop(found)
    everyone = _Everyone(library, {student.id for student in members})
    for position, entry in enumerate(entries):
        if position not in known and (student := everyone.identified(entry)):
            known[position] = free.pop(student.id, student)
    listed = Counter(name_key(entry.name) for entry in entries)
    for position, entry in enumerate(entries):
        if position in known:
            continue
        namesakes = [free[found] for found in sorted(matcher.spelt(entry.name)) if found in free]
        namesakes.sort(key=lambda student: words(student.name) != words(entry.name))
        is_only = len(namesakes) == 1 == listed[name_key(entry.name)]
        for student in namesakes:
            # One who has come from another class has a new place on this one's list.
            is_renumbered = is_only and is_roll_number(student.number) and everyone.has_moved(student)
            if is_renumbered or not (entry.number and student.number):
                known[position] = free.pop(student.id)
                break
    for position, entry in enumerate(entries):
        if position not in known and (student := everyone.formerly_called(entry)):
            known[position] = student
    return known


class _Everyone:
    """The students of every class, under their own ids and those of any duplicates merged into them."""

    def __init__(self, library: Library, members: set[int]) -> None:
        self._students = {student.id: student for student in enrolled_students(library)}
        self._members, self._classes = members, classes_of_students(library)
        self._by_canvas = aliases.students_known_as(library, AliasKind.CANVAS)
        self._names = {student.id: [student.name] for student in self._students.values()}
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_email: dict[str, list[int]] = defaultdict(list)
        self._by_former_name: dict[str, int] = {}
        for student in sorted(self._students.values(), key=lambda student: student.id not in members):
            self._by_id[id_key(student.number)].append(student.id)
            self._by_email[student.email.casefold()].append(student.id)
        for name, student_id in aliases.students_known_as(library, AliasKind.FORMER_NAME).items():
            self._names.setdefault(student_id, []).append(name)
            self._by_former_name[name_key(name)] = student_id
        for number, student_id in aliases.students_known_as(library, AliasKind.FORMER_ID).items():
            self._by_id[id_key(number)].append(student_id)
        for email, student_id in aliases.students_known_as(library, AliasKind.FORMER_EMAIL).items():
            self._by_email[email.casefold()].append(student_id)

    def identified(self, entry: ListedStudent) -> Student | None:
        """The name must agree too: lists count their rows, and twins share their parents' address."""

        def is_named(student_id: int) -> bool:
            return any(name_key(name) == name_key(entry.name) for name in self._names.get(student_id, ()))

        def is_alike(student_id: int) -> bool:
            return any(likeness(name, entry.name) >= ALIKE for name in self._names.get(student_id, ()))

        numbered = self._by_id[id_key(entry.number)] if entry.number else []
        if is_roll_number(entry.number):
            numbered = [student_id for student_id in numbered if student_id in self._members]
        addressed = self._by_email[entry.email.casefold()] if entry.email else []
        on_canvas = [self._by_canvas.get(entry.canvas_id, 0)]
        found = [
            *filter(is_named, [*numbered, *addressed]),
            *filter(is_alike, on_canvas if is_roll_number(entry.number) else [*numbered, *on_canvas]),
        ]
        return self._students.get(min(found, key=lambda row: row not in self._members, default=0))

    def formerly_called(self, entry: ListedStudent) -> Student | None:
        student_id = self._by_former_name.get(name_key(entry.name), 0)
        student = self._students.get(student_id) if student_id in self._members else None
        return None if student and student.number and entry.number else student

    def has_moved(self, student: Student) -> bool:
        return len(self._classes.get(student.id, ())) > 1


def _is_rounded(number: str) -> bool:
    return "e+" in number.lower() and is_spoilt_id(number)
