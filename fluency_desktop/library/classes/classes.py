"""Classes."""

from collections.abc import Collection
from itertools import chain, count

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import (
    MAX_NAME_CHARACTERS,
    clean_name,
    name_order,
    new_uid,
    same_name,
)
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr


class SchoolClass(Record, frozen=True):
    id: int
    uid: str
    name: str
    anchor_set_id: int | None  # None: the bundled set
    archived: bool


def list_classes(library: Library, *, also: int | None = None) -> list[SchoolClass]:
    """Those in use. `also` is listed even if it is archived, for a page that was asked to show it."""
    return [found for found in all_classes(library) if not found.archived or found.id == also]


def all_classes(library: Library) -> list[SchoolClass]:
    """The archived ones come last."""
    listed = library.records(SchoolClass, "classes")
    return sorted(listed, key=lambda found: (found.archived, name_order(found.name), -found.id))


def get_class(library: Library, class_id: int) -> SchoolClass:
    return library.record(SchoolClass, "classes", class_id)


def find_class(library: Library, name: str) -> SchoolClass | None:
    """Among those in use: an archived class leaves its name free for next year's."""
    return next((found for found in list_classes(library) if same_name(found.name, name)), None)


def add_class(library: Library, name: str, *, uid: str | None = None) -> SchoolClass:
    name = clean_name(name)
    with library.operation(tr("Add the class {name}", name=name)) as operation:
        _require_free(library, name)
        return get_class(library, operation.insert("classes", uid=uid or new_uid(), name=name))


def rename_class(library: Library, class_id: int, name: str) -> None:
    name = clean_name(name)
    with library.operation(tr("Rename a class")) as operation:
        if not get_class(library, class_id).archived:
            _require_free(library, name, class_id)
        operation.update("classes", class_id, name=name)


def archive_class(library: Library, class_id: int) -> None:
    """It leaves the lists of classes, and keeps all that it holds."""
    with library.operation(tr("Archive {name}", name=get_class(library, class_id).name)) as operation:
        operation.update("classes", class_id, archived=True)


def bring_back_class(library: Library, class_id: int) -> SchoolClass:
    """It is numbered, if another class has taken its name."""
    name = get_class(library, class_id).name
    with library.operation(tr("Bring back {name}", name=name)) as operation:
        taken = [other.name for other in list_classes(library) if other.id != class_id]
        operation.update("classes", class_id, archived=False, name=free_name(name, taken))
        return get_class(library, class_id)


def free_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or else “7B (2)”."""
    numbered = (f"{name[: MAX_NAME_CHARACTERS - 8]} ({number})" for number in count(2))
    return next(n for n in chain([name], numbered) if not any(same_name(n, other) for other in taken))


def _require_free(library: Library, name: str, class_id: int | None = None) -> None:
    if (other := find_class(library, name)) and other.id != class_id:
        raise LibraryError(tr("There is already a class called “{name}”. Choose another name.", name=name))
