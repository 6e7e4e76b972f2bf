"""A class's students, and what can be done with those who are selected."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.classes import students
from fluency_desktop.library.classes.assignments import assignments_asked
from fluency_desktop.library.classes.merging import sharing_an_id
from fluency_desktop.library.classes.students import Student
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.pages.classes import erasure
from fluency_desktop.ui.pages.classes.forms import StudentDialog
from fluency_desktop.ui.pages.classes.merging import ask_and_merge
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, column, row
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone, colours


@dataclass(frozen=True)
class Members:
    class_id: int = 0
    present: list[Student] = field(default_factory=list)
    former: list[Student] = field(default_factory=list)
    # By student: how many assignments they have handed in and were set, and their classes.
    handed_in: dict[int, int] = field(default_factory=dict)
    asked: dict[int, int] = field(default_factory=dict)
    classes: dict[int, dict[int, str]] = field(default_factory=dict)
    sharing_an_id: tuple[Student, Student] | None = None

    @classmethod
    def load(cls, library: Library, class_id: int) -> Members:
        present = students.list_students(library, class_id)
        return cls(
            class_id,
            present,
            students.former_students(library, class_id),
            students.assignments_handed_in(library, class_id),
            assignments_asked(library, class_id),
            students.classes_of_students(library),
            sharing_an_id(library, present),
        )


class StudentsTab(QWidget):
    move_requested = Signal(object)  # the students' ids

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._members, self.advice = context, Members(), Banner(closable=False)
        self.table = Table[Student](
            tr("Students"),
            [
                Column(tr("Name"), self._name, sort_key=lambda s: name_order(s.name), colour=self._colour),
                Column(tr("ID"), lambda student: student.number, 120),
                Column(tr("Email"), lambda student: student.email),
                Column(tr("Other classes"), self._other_classes),
                Column(
                    tr("Handed in"),
                    self._handed_in,
                    110,
                    lambda student: self._members.handed_in.get(student.id, 0),
                    numeric=True,
                ),
            ],
            many=True,
        )
        self.move_button = Button(tr("Move…"), self._move, icon="right")
        self.merge_button = Button(tr("Merge…"), self._merge, icon="people")
        self.leave_button = Button(tr("Take out of the class"), self._leave_or_return)
        self.edit_button = Button(tr("Edit…"), lambda: self._edit(self.table.selected()[0]), icon="edit")
        self.delete_button = Button(tr("Delete…"), self._delete, role="danger", icon="trash")
        buttons = row(
            self.move_button,
            self.merge_button,
            self.leave_button,
            STRETCH,
            self.edit_button,
            self.delete_button,
        )
        self.setLayout(column(10, self.advice, (self.table, 1), buttons, gap=8))
        self.table.opened.connect(self._edit)
        self.table.selectionModel().selectionChanged.connect(self._enable)

    def show_members(self, members: Members) -> None:
        selected, self._members = self.table.current(), members
        self.table.set_rows([*members.present, *members.former])
        self.table.select_first(lambda student: bool(selected and student.id == selected.id))
        self._enable()
        self.advice.hide()
        if pair := members.sharing_an_id:
            first, second = pair
            said = tr(
                "{first} and {second} both have the id {id}. Merge them, or correct one id.",
                first=first.name,
                second=second.name,
                id=first.number,
            )
            self.advice.say(
                said, Tone.WARNING, (tr("Merge…"), partial(ask_and_merge, self._context, self, *pair))
            )

    def _name(self, student: Student) -> str:
        return tr("{name} (left)", name=student.name) if student in self._members.former else student.name

    def _colour(self, student: Student) -> str | None:
        return colours().muted if student in self._members.former else None

    def _other_classes(self, student: Student) -> str:
        classes = self._members.classes.get(student.id, {}).items()
        return listing((name for row, name in classes if row != self._members.class_id), "unit-short")

    def _handed_in(self, student: Student) -> str:
        some, total = self._members.handed_in.get(student.id, 0), self._members.asked.get(student.id)
        return tr("{some} of {total}", some=some, total=total) if total else ""

    def _selected_members(self) -> list[int]:
        return [student.id for student in self.table.selected() if student not in self._members.former]

    def _enable(self) -> None:
        count, members = len(self.table.selected()), self._selected_members()
        self.move_button.setEnabled(bool(members))
        self.merge_button.setEnabled(count in (1, 2))
        self.leave_button.setEnabled(bool(count))
        self.leave_button.set(
            tr("Take out of the class") if members or not count else tr("Put back in the class")
        )
        for button in self.edit_button, self.delete_button:
            button.setEnabled(count == 1)

    def _move(self) -> None:
        self.move_requested.emit(self._selected_members())

    def _merge(self) -> None:
        ask_and_merge(self._context, self, *self.table.selected())

    def _leave_or_return(self) -> None:
        context, class_id = self._context, self._members.class_id
        leaving, ids = self._selected_members(), [student.id for student in self.table.selected()]
        if not leaving:
            context.tasks.write(partial(students.rejoin_class, context.library, ids, class_id))
            return
        said = tr_count(
            len(leaving),
            "{count} student has left the class. Their work is kept.",
            "{count} students have left the class. Their work is kept.",
        )
        context.tasks.write(
            partial(students.leave_class, context.library, leaving, class_id),
            lambda _: context.notify(said, (tr("Undo"), context.undo)),
        )

    def _edit(self, student: Student) -> None:
        StudentDialog(self._context, self, student).ask()

    def _delete(self) -> None:
        erasure.ask_and_delete_student(self._context, self, self.table.selected()[0].id)
