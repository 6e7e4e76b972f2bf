"""Chooses a class, and one of its assignments."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from fluency_desktop.library.classes.assignments import Assignment, last_handed_in, list_assignments
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.basics import combo, row

_PRACTICE = "practice"


def fill(box: QComboBox, entries: Iterable[tuple[str, object]], chosen: object) -> None:
    """Leaves a list that has not changed alone, since it may be open."""
    entries = list(entries)
    if entries != [(box.itemText(n), box.itemData(n)) for n in range(box.count())]:
        box.clear()
        for text, value in entries:
            box.addItem(text, value)
    box.setCurrentIndex(next((n for n, (_, value) in enumerate(entries) if value == chosen), 0))


@dataclass(frozen=True)
class Scope:
    selection: Selection
    classes: list[SchoolClass]
    assignments: list[Assignment]

    @classmethod
    def load(cls, library: Library, wanted: Selection | None) -> Scope:
        """Drops a choice that has been deleted. With none made, it takes the latest hand-in's class."""
        classes = list_classes(library, also=wanted.class_id if wanted else None)
        if wanted is None:
            latest = last_handed_in(library)
            wanted = Selection(latest.class_id if latest else classes[0].id if classes else None)
        if wanted.class_id not in [found.id for found in classes]:
            return cls(Selection(practice=wanted.practice), classes, [])
        assignments = list_assignments(library, wanted.class_id)
        assignment_id = wanted.assignment_id if wanted.assignment_id in [a.id for a in assignments] else None
        return cls(Selection(wanted.class_id, assignment_id, practice=wanted.practice), classes, assignments)


class ScopePicker(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted: Selection | None = None
        self.classes, self.assignments = combo(tr("Class")), combo(tr("Assignment"))
        self.setLayout(row(self.classes, self.assignments))
        self.classes.currentIndexChanged.connect(self._class_chosen)
        self.assignments.currentIndexChanged.connect(self._assignment_chosen)
        self._is_filling = False

    def show_scope(self, scope: Scope) -> None:
        chosen = scope.selection
        self._is_filling = True
        fill(
            self.classes,
            [(tr("All classes"), None), *((c.name, c.id) for c in scope.classes)],
            chosen.class_id,
        )
        newest_first = ((a.name, a.id) for a in reversed(scope.assignments))
        fill(
            self.assignments,
            [(tr("All assignments"), None), *newest_first, (tr("Practice"), _PRACTICE)],
            _PRACTICE if chosen.practice else chosen.assignment_id,
        )
        self._is_filling = False
        if scope.classes or self.wanted:
            self.wanted = chosen

    def _class_chosen(self) -> None:
        self._choose(Selection(self.classes.currentData()))

    def _assignment_chosen(self) -> None:
        value = self.assignments.currentData()
        is_practice = value == _PRACTICE
        self._choose(
            Selection(self.classes.currentData(), None if is_practice else value, practice=is_practice)
        )

    def _choose(self, selection: Selection) -> None:
        if not self._is_filling:
            self.wanted = selection
            self.changed.emit()
