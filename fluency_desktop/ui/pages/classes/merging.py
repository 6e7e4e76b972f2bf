"""Asks which two students are one person, and says what merging them does."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from fluency_desktop.library.classes import merging
from fluency_desktop.library.classes.students import Student, classes_of_students
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import listing, tr
from fluency_desktop.ui.pages.classes.forms import SavingDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Banner, Label, column
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone


@dataclass(frozen=True)
class _Other:
    student: Student
    classes: str
    is_likely: bool


def ask_and_merge(context: Context, parent: QWidget, student: Student, other: Student | None = None) -> None:
    load = partial(_others, context.library, student)
    context.tasks.run(
        load, lambda others: MergeDialog(context, parent, student, others, other).ask(), owner=parent
    )


class MergeDialog(SavingDialog):
    def __init__(
        self, context: Context, parent: QWidget, student: Student, others: list[_Other], other: Student | None
    ) -> None:
        self._student, self._others = student, others
        self.search = QLineEdit(placeholderText=tr("Search by name or id"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search by name or id"))
        self.table = Table[_Other](
            tr("Students"),
            [
                Column(tr("Name"), lambda found: found.student.name),
                Column(tr("ID"), lambda found: found.student.number, 110),
                Column(tr("Classes"), lambda found: found.classes),
                Column("", lambda found: tr("Looks the same") if found.is_likely else "", 140),
            ],
            sortable=False,
        )
        self.keeps_first, self.keeps_other = QRadioButton(), QRadioButton()
        self.keeps_first.setChecked(True)
        self.warning = Banner(closable=False)
        effect = tr("They become one student, with the takes, grades and classes of both.")
        super().__init__(
            context,
            parent,
            tr("Who is the same person as {name}?", name=student.name),
            Label(effect, "muted", wrap=True),
            self.search,
            (self.table, 1),
            column(self.keeps_first, self.keeps_other, gap=6),
            self.warning,
            accept=tr("Merge"),
            width=700,
        )
        self.setMinimumHeight(540)
        self.search.textChanged.connect(self._filter)
        self.table.current_changed.connect(self._show_choice)
        self._filter("")
        # A look-alike may be a sister, so only the teacher's own choice is made for her.
        self.table.select_first(lambda found: found.student == other)

    def accept(self) -> None:
        if other := self.table.current():
            ids = [self._student.id, other.student.id][:: 1 if self.keeps_first.isChecked() else -1]
            self.save(partial(merging.merge_students, self.context.library, *ids), self._announce)

    def _filter(self, typed: str) -> None:
        words = name_order(typed).split()
        known_as = (
            (found, name_order(f"{found.student.name} {found.student.number}")) for found in self._others
        )
        self.table.set_rows([found for found, text in known_as if all(word in text for word in words)])
        self._show_choice(None)

    def _show_choice(self, other: _Other | None) -> None:
        self.accept_button.setEnabled(other is not None)
        self.warning.hide()
        for button, student in (self.keeps_first, self._student), (self.keeps_other, other and other.student):
            button.setVisible(other is not None)
            button.setText(_keeping(student).replace("&", "&&") if student else "")
        if other:
            both = partial(merging.graded_twice, self.context.library, self._student.id, other.student.id)
            self.context.tasks.run(both, self._warn, owner=self, key="graded")

    def _warn(self, assignments: list[str]) -> None:
        if assignments and self.table.current():
            warning = tr(
                "Each has a grade or a decision for {assignments}. Only one can stay: look at Grades "
                "afterwards.",
                assignments=listing(assignments),
            )
            self.warning.say(warning, Tone.WARNING)

    def _announce(self, kept: Student) -> None:
        self.context.notify(tr("Merged into {name}.", name=kept.name), (tr("Undo"), self.context.undo))


def _keeping(student: Student) -> str:
    if student.number:
        return tr("Keep the name {name}, with the id {id}", name=student.name, id=student.number)
    return tr("Keep the name {name}", name=student.name)


def _others(library: Library, student: Student) -> list[_Other]:
    classes = classes_of_students(library)
    return [
        _Other(other, listing(classes.get(other.id, {}).values(), "unit-short"), is_likely)
        for other, is_likely in merging.likeliest_first(library, student)
    ]
