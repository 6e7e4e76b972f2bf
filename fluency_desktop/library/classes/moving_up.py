"""Moves students to another class. Each stays one person, and their work stays with the class that set it."""

from collections.abc import Sequence
from enum import Enum, auto

from fluency_desktop.library.classes.classes import (
    SchoolClass,
    add_class,
    archive_class,
    find_class,
    get_class,
)
from fluency_desktop.library.classes.students import join_class, leave_class
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr, tr_count


class Afterwards(Enum):
    ARCHIVE = auto()  # the old class, as at the end of a year
    LEAVE = auto()  # they leave it, and it goes on
    STAY = auto()  # they are in both


def move_students(
    library: Library, student_ids: Sequence[int], class_id: int, to_name: str, afterwards: Afterwards
) -> SchoolClass:
    """A class that is new takes the old one's anchors, so that the two years' scores can be compared."""
    old = get_class(library, class_id)
    with library.operation(tr_count(len(student_ids), "Move a student", "Move students")) as operation:
        if afterwards is Afterwards.ARCHIVE:
            archive_class(library, class_id)
        if not (new := find_class(library, to_name)):
            new = add_class(library, to_name)
            operation.update("classes", new.id, anchor_set_id=old.anchor_set_id)
        if new.id == class_id:
            raise LibraryError(tr("They are in {name} already. Choose another class.", name=old.name))
        for student_id in student_ids:
            join_class(library, student_id, new.id)
        if afterwards is Afterwards.LEAVE:
            leave_class(library, student_ids, class_id)
        return get_class(library, new.id)
