"""The dialogs that add and edit students and assignments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.library.classes import assignments
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_of_assignment
from fluency_desktop.library.classes.students import Student, list_students, update_student
from fluency_desktop.library.takes.measuring import follow_new_text, follow_time_limit
from fluency_desktop.progress import Progress
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.classes.terms import DueField, StudentTicks
from fluency_desktop.ui.pages.classes.text_chooser import TextChooser
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Item, Label, column, row
from fluency_desktop.ui.widgets.forms import labelled, name_field
from fluency_desktop.ui.widgets.theme import Tone


class SavingDialog(dialogs.Dialog):
    """It stays open, with all that was typed, until the library has taken the change."""

    def __init__(
        self, context: Context, parent: QWidget, title: str, *items: Item, accept: str, width: int = 440
    ) -> None:
        self.context, self.problem = context, Banner()
        super().__init__(parent, title, *items, self.problem, accept=accept, width=width)

    def save[T](self, work: Callable[[], T], saved: Callable[[T], object] = lambda _: None) -> None:
        def done(result: T) -> None:
            dialogs.Dialog.accept(self)
            saved(result)

        def failed(error: Exception) -> None:
            self.problem.say(explain(error), Tone.ERROR)
            self.accept_button.setEnabled(True)

        self.accept_button.setEnabled(False)
        self.context.tasks.write(work, done, failed, owner=self)


@dataclass(frozen=True)
class _Before:
    class_id: int
    students: list[Student]
    assignment: Assignment | None = None
    texts: Sequence[StoredSentence] = ()
    chosen: set[int] | None = None


def ask_assignment(
    context: Context, parent: QWidget, class_id: int, assignment_id: int | None = None
) -> None:
    """Without an id, for a new one."""
    library = context.library

    def load() -> _Before:
        students = list_students(library, class_id)
        if assignment_id is None:
            return _Before(class_id, students)
        return _Before(
            class_id,
            students,
            assignments.get_assignment(library, assignment_id),
            sentences_of_assignment(library, assignment_id),
            assignments.chosen_students(library, assignment_id),
        )

    context.tasks.run(load, lambda before: AssignmentDialog(context, parent, before).ask(), owner=parent)


class AssignmentDialog(SavingDialog):
    def __init__(self, context: Context, parent: QWidget, before: _Before) -> None:
        self._before, assignment = before, before.assignment
        self.name = name_field(assignment.name if assignment else "", tr("Week 1"))
        self.texts, self.due = TextChooser(context), DueField(assignment.due if assignment else None)
        self.texts.show_sentences(before.texts)
        self.texts.time_limit.set(assignment.time_limit if assignment else None)
        self.texts.titled.connect(lambda title: self.name.setText(self.name.text() or title))
        self.is_for_some = QCheckBox(tr("Only for some students"))
        self.is_for_some.setChecked(before.chosen is not None)
        everyone = [student.id for student in before.students]
        self.students = StudentTicks(before.students, everyone if before.chosen is None else before.chosen)
        self.students.setEnabled(self.is_for_some.isChecked())
        self.is_for_some.toggled.connect(self.students.setEnabled)
        self.is_for_some.toggled.connect(lambda is_on: self.students.tick([] if is_on else everyone))
        what = column(
            labelled(tr("Name"), self.name), Label(tr("What is to be read"), "strong"), (self.texts, 1)
        )
        whom = column(self.due, 4, self.is_for_some, (self.students, 1), gap=8)
        title = tr("Edit the assignment") if assignment else tr("New assignment")
        sides = row((what, 5), (whom, 3), gap=22)
        super().__init__(context, parent, title, (sides, 1), accept=tr("Save"), width=860)
        self.setMinimumHeight(540)

    def accept(self) -> None:
        library, before, step = self.context.library, self._before, object()
        name, read_texts, limit = self.name.text(), self.texts.reader(), self.texts.time_limit.value()
        due, chosen = self.due.value(), self.students.ticked() if self.is_for_some.isChecked() else None

        def save() -> list[StoredSentence]:
            """Returns the sentences that may have takes already."""
            row = before.assignment.id if before.assignment else None
            terms = assignments.Terms(limit, due, chosen)
            return assignments.save_assignment(library, before.class_id, row, name, read_texts(), terms, step)

        self.save(save, partial(self._score_again, limit, step))

    def _score_again(self, limit: float | None, step: object, texts: list[StoredSentence]) -> None:
        """It joins the edit's `step` of undo."""
        context, assignment = self.context, self._before.assignment
        earlier = [replace(sentence, time_limit=limit) for sentence in self._before.texts]
        edited = [sentence.uid for sentence in texts if sentence not in earlier]
        if not assignment or not (edited or limit != assignment.time_limit):
            return

        def again(progress: Progress) -> None:
            library, measure = context.library, context.bulk_worker.measure
            if edited:
                follow_new_text(library, assignment.id, edited, measure, progress, step)
            if limit != assignment.time_limit:
                follow_time_limit(library, assignment.id, measure, progress, step)

        def warn_if_stopped() -> None:
            if task.is_cancelled:
                said = tr("Stopped. Some takes are still scored as before the edit.")
                context.notify(said, (tr("Undo"), context.undo))

        task = context.tasks.run_bulk(tr("Scoring the takes again"), again)
        task.finished.connect(warn_if_stopped)


class StudentDialog(SavingDialog):
    def __init__(self, context: Context, parent: QWidget, student: Student) -> None:
        self._student = student
        self.name, self.number, self.email = map(name_field, (student.name, student.number, student.email))
        fields = map(
            labelled,
            (tr("Name"), tr("Student ID"), tr("Email")),
            (self.name, self.number, self.email),
            strict=True,
        )
        super().__init__(context, parent, tr("Edit the student"), *fields, accept=tr("Save"))

    def accept(self) -> None:
        number, email = self.number.text().strip(), self.email.text().strip()
        edited = replace(self._student, name=self.name.text(), number=number, email=email)
        self.save(partial(update_student, self.context.library, edited))
