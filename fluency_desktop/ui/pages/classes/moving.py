"""Moves students to another class, as at the end of a year."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.library.classes.moving_up import Afterwards, move_students
from fluency_desktop.library.classes.students import Student
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.classes.forms import SavingDialog
from fluency_desktop.ui.pages.classes.name_box import name_box, offer
from fluency_desktop.ui.pages.classes.terms import StudentTicks
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Label, column, row
from fluency_desktop.ui.widgets.forms import labelled


class MoveDialog(SavingDialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        school_class: SchoolClass,
        classes: Sequence[SchoolClass],
        students: Sequence[Student],
        chosen: Collection[int] | None,
        moved: Callable[[int], object],
    ) -> None:
        """With nobody `chosen`, the whole class moves up. `moved` is given the new class's id."""
        self._class, self._moved = school_class, moved
        self.students = StudentTicks(students, chosen or [student.id for student in students])
        self.target = name_box(tr("Their new class"), tr("8B English"))
        offer(self.target, [other.name for other in classes if not other.archived and other != school_class])
        self.afterwards = {
            Afterwards.ARCHIVE: QRadioButton(tr("Its year is over: archive it")),
            Afterwards.LEAVE: QRadioButton(tr("It goes on without them")),
            Afterwards.STAY: QRadioButton(tr("They stay in it too")),
        }
        self.afterwards[
            Afterwards.LEAVE if chosen and not school_class.archived else Afterwards.ARCHIVE
        ].click()
        old = (
            [] if school_class.archived else [Label(tr("The old class"), "strong"), *self.afterwards.values()]
        )
        promise = tr(
            "Each student keeps one history. Their takes and grades stay with the class that set the work."
        )
        where = column(
            labelled(tr("Their new class"), self.target),
            Label(tr("Type a new name, or choose one of your classes."), "caption", wrap=True),
            8,
            *old,
            STRETCH,
            Label(promise, "muted", wrap=True),
            gap=8,
        )
        title = tr("Move students from {name}", name=school_class.name)
        sides = row((self.students, 1), (where, 1), gap=22)
        super().__init__(context, parent, title, (sides, 1), accept=tr("Move"), width=680)
        self.setMinimumHeight(480)
        self.students.changed.connect(self._enable)
        self.target.currentTextChanged.connect(self._enable)
        self.target.setFocus()
        self._enable()

    def accept(self) -> None:
        ids, name = self.students.ticked(), self.target.currentText()
        afterwards = next(choice for choice, button in self.afterwards.items() if button.isChecked())
        move = partial(move_students, self.context.library, ids, self._class.id, name, afterwards)
        self.save(move, partial(self._announce, len(ids)))

    def _enable(self) -> None:
        self.accept_button.setEnabled(bool(self.students.ticked() and self.target.currentText().strip()))

    def _announce(self, count: int, new: SchoolClass) -> None:
        said = tr_count(
            count, "{count} student is now in {name}.", "{count} students are now in {name}.", name=new.name
        )
        self.context.notify(said, (tr("Undo"), self.context.undo))
        if not self.afterwards[Afterwards.LEAVE].isChecked():
            self._moved(new.id)
