"""Classes."""

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, name_order, new_uid, same_name
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr


class SchoolClass(Record, frozen=True):
    id: int
    uid: str
    name: str
    anchor_set_id: int | None  # None: the bundled set


def list_classes(library: Library) -> list[SchoolClass]:
    return sorted(library.records(SchoolClass, "classes"), key=lambda found: name_order(found.name))


def get_class(library: Library, class_id: int) -> SchoolClass:
    return library.record(SchoolClass, "classes", class_id)


def find_class(library: Library, name: str) -> SchoolClass | None:
    return next((found for found in list_classes(library) if same_name(found.name, name)), None)


def add_class(library: Library, name: str) -> SchoolClass:
    name = clean_name(name)
    with library.operation(tr("Add the class {name}", name=name)) as operation:
        _require_free(library, name)
        return get_class(library, operation.insert("classes", uid=new_uid(), name=name))


def rename_class(library: Library, class_id: int, name: str) -> None:
    name = clean_name(name)
    with library.operation(tr("Rename a class")) as operation:
        _require_free(library, name, class_id)
        operation.update("classes", class_id, name=name)


def _require_free(library: Library, name: str, class_id: int | None = None) -> None:
    if (other := find_class(library, name)) and other.id != class_id:
        raise LibraryError(tr("There is already a class called “{name}”. Choose another name.", name=name))
