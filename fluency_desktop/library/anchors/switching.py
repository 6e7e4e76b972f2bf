"""Puts classes on another scale in one step, and back in one, on any later day."""

from collections.abc import Collection

from msgspec import Struct

from fluency_desktop.library.anchors.anchor_sets import activate, set_title
from fluency_desktop.library.anchors.learning import learn_set
from fluency_desktop.library.classes.classes import SchoolClass, get_class
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr


class InUse(Struct, frozen=True):
    school_class: SchoolClass
    title: str
    earlier_title: str  # of the set that `go_back` returns it to


def sets_in_use(library: Library, classes: Collection[SchoolClass]) -> list[InUse]:
    return [
        InUse(found, set_title(library, found.anchor_set_id), set_title(library, _earlier(library, found.id)))
        for found in classes
    ]


def use_set(library: Library, set_id: int | None, class_ids: Collection[int]) -> None:
    """A return to the bundled set leaves nothing to go back from."""
    with library.operation(tr("Use {anchor_set}", anchor_set=set_title(library, set_id))) as operation:
        for class_id in class_ids:
            if (present := get_class(library, class_id).anchor_set_id) != set_id:
                operation.update("classes", class_id, earlier_anchor_set_id=set_id and present)
        activate(library, set_id, class_ids)


def use_labels(library: Library, class_ids: Collection[int]) -> None:
    """Learns a set from these classes' labels, and scores them with it."""
    with library.operation(tr("Use my scale")):
        use_set(library, learn_set(library, tr("My scale"), class_ids), class_ids)


def go_back(library: Library, class_ids: Collection[int]) -> None:
    """Each class to the set that it had before, and from there to the bundled one. No set is lost."""
    with library.operation(tr("Go back to the earlier scale")) as operation:
        for class_id in class_ids:
            activate(library, _earlier(library, class_id), [class_id])
            operation.update("classes", class_id, earlier_anchor_set_id=None)


def _earlier(library: Library, class_id: int) -> int | None:
    sql = "SELECT earlier_anchor_set_id FROM classes WHERE id = ? AND anchor_set_id NOT NULL"
    set_id: int | None = library.value(sql, [class_id])
    return set_id
