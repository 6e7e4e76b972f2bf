"""The dialogs that add and edit students and assignments."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.classes.assignments import Assignment, assign_sentences, edit_assignment
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import Student, update_student
from fluency_desktop.library.takes.measuring import follow_new_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.classes.text_chooser import TextChooser
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Label
from fluency_desktop.ui.widgets.forms import labelled, name_field
from fluency_desktop.ui.widgets.theme import Tone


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
