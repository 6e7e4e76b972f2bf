"""The dialogs that add and edit class lists, students and assignments."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fluency_desktop.exchange.formats.rosters import ListedStudent, parse_roster, read_roster
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol
from fluency_desktop.library.classes.assignments import Assignment, assign_sentences, edit_assignment
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import Student, update_student
from fluency_desktop.library.takes.measuring import follow_new_text
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.classes.text_chooser import TextChooser
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Label
from fluency_desktop.ui.widgets.forms import PasteDialog, file_kinds, labelled, name_field
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone

ROSTER_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


class RosterDialog(PasteDialog[ListedStudent]):
    enrolled = Signal(str)  # the class's name

    def __init__(
        self, context: Context, parent: QWidget, class_name: str = "", path: Path | None = None
    ) -> None:
        columns = [
            Column[ListedStudent](tr("Name"), lambda e: e.name),
            Column[ListedStudent](tr("ID"), lambda e: e.number, 110),
        ]
        super().__init__(
            context,
            parent,
            tr("Add students to {class_name}", class_name=class_name) if class_name else tr("New class"),
            name=name_field(class_name, tr("7B English")),
            subject=tr("Students"),
            preview=Table(tr("The students who were found"), columns, sortable=False),
            opener=(tr("Open a CSV or Excel file…"), file_kinds(tr("Class lists"), ROSTER_SUFFIXES)),
            accept=tr("Add them") if class_name else tr("Create the class"),
            width=700,
        )
        self.pasted.setPlaceholderText(
            tr("Type the names, one on each line, or paste rows from a spreadsheet.")
        )
        self.pasted.setTabStopDistance(150)
        if path:
            self.open_path(path)

    def accept(self) -> None:
        name, entries = self.name.text(), self.rows
        self._context.tasks.write(
            lambda: enrol(self._context.library, name, entries), self._saved, self._failed, owner=self
        )

    def _saved(self, outcome: Enrolment) -> None:
        if self.rows:
            added = tr_count(outcome.added, "Added {count} student.", "Added {count} students.")
            known = tr_count(
                outcome.known, "{count} was in the class already.", "{count} were in the class already."
            )
            self._context.notify(
                f"{added} {known}" if outcome.known else added, (tr("Undo"), self._context.undo)
            )
        self.enrolled.emit(self.name.text())
        super().accept()

    def _read_file(self, path: Path) -> None:
        self.pasted.clear()
        self._read(partial(read_roster, path))

    def _read_paste(self) -> None:
        text = self.pasted.toPlainText()
        self._read(lambda: parse_roster(text) if text.strip() else [])

    def _summary(self) -> str:
        return tr_count(len(self.rows), "{count} student found", "{count} students found")

    def _is_enough(self) -> bool:
        return bool(self.rows) or self._is_new


class AssignmentDialog(dialogs.Dialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        class_id: int,
        assignment: Assignment | None = None,
        texts: Sequence[StoredSentence] = (),
    ) -> None:
        self._context, self._class_id, self._assignment, self._before = context, class_id, assignment, texts
        self.name = name_field(assignment.name if assignment else "", tr("Week 1"))
        self.texts, self.problem = TextChooser(context), Banner()
        self.texts.show_sentences(texts)
        super().__init__(
            parent,
            tr("Edit the assignment") if assignment else tr("New assignment"),
            labelled(tr("Name"), self.name),
            Label(tr("What is to be read"), "strong"),
            (self.texts, 1),
            self.problem,
            accept=tr("Save"),
            width=600,
        )
        self.setMinimumHeight(480)

    def accept(self) -> None:
        library, name, read_texts = self._context.library, self.name.text(), self.texts.reader()

        def save() -> list[StoredSentence]:
            """Returns the sentences that may have takes already."""
            if self._assignment:
                return edit_assignment(library, self._assignment.id, name, read_texts())
            assign_sentences(library, self._class_id, name, read_texts())
            return []

        def failed(error: Exception) -> None:
            self.problem.say(explain(error), Tone.ERROR)
            self.accept_button.setEnabled(True)

        self.accept_button.setEnabled(False)
        self._context.tasks.write(save, self._saved, failed, owner=self)

    def _saved(self, texts: list[StoredSentence]) -> None:
        context = self._context
        edited = [sentence.uid for sentence in texts if sentence not in self._before]
        if self._assignment and edited:
            again = partial(
                follow_new_text, context.library, self._assignment.id, edited, context.bulk_worker.measure
            )
            context.tasks.run_bulk(tr("Scoring against the new text"), again)
        super().accept()


def edit_student(context: Context, parent: QWidget, student: Student) -> None:
    name, number, email = (name_field(text) for text in (student.name, student.number, student.email))
    fields = labelled(tr("Name"), name), labelled(tr("Student ID"), number), labelled(tr("Email"), email)
    if dialogs.Dialog(parent, tr("Edit the student"), *fields, accept=tr("Save")).ask():
        edited = replace(student, name=name.text(), number=number.text().strip(), email=email.text().strip())
        context.tasks.write(lambda: update_student(context.library, edited))
