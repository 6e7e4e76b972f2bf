"""Asks whose a take is, what was read in it, or where."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fluency_desktop.analysis.records import Span
from fluency_desktop.library.classes.sentences import sentences_of_assignment
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.takes import measuring
from fluency_desktop.library.takes.records import Take, set_student
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label, combo
from fluency_desktop.ui.widgets.scope import fill


def correct_student(context: Context, parent: QWidget, take: Take) -> None:
    students = list_students(context.library, take.class_id)
    if not students:
        dialogs.tell(
            parent, tr("No students yet"), tr("Add the students of this class on the Classes page first.")
        )
        return
    box = combo(tr("Student"))
    entries = [
        (f"{s.name} ({s.number or s.email})" if s.number or s.email else s.name, s.id) for s in students
    ]
    fill(box, [(tr("Choose a student"), None), *entries], take.student_id)
    dialog = dialogs.Dialog(parent, tr("Who is speaking?"), box, accept=tr("Save"))
    box.currentIndexChanged.connect(lambda number: dialog.accept_button.setEnabled(number > 0))
    dialog.accept_button.setEnabled(box.currentIndex() > 0)
    if dialog.ask() and (student_id := box.currentData()) is not None:
        message = tr("The take is now under {student}.", student=box.currentText())
        context.tasks.write(
            lambda: set_student(context.library, take.id, student_id),
            lambda _: context.notify(message, (tr("Undo"), context.undo)),
        )


def correct_text(context: Context, parent: QWidget, take: Take, ids: list[int]) -> None:
    sentences = sentences_of_assignment(context.library, take.assignment_id or 0)
    box, editor = combo(tr("Sentence of the assignment")), QPlainTextEdit(take.text or "")
    editor.setAccessibleName(tr("The text that was read"))
    editor.setTabChangesFocus(True)
    editor.setMaximumHeight(130)
    entries = [(f"{number}. {s.text[:120]}", s.id) for number, s in enumerate(sentences, 1)]
    fill(box, [(tr("Choose one of the assignment’s sentences"), None), *entries], take.sentence_id)
    box.currentIndexChanged.connect(
        lambda number: editor.setPlainText(sentences[number - 1].text) if number else None
    )
    hint = Label(tr("Leave it empty to score free speech, which is less certain."), "caption")
    title = (
        tr("What was read?")
        if len(ids) == 1
        else tr_count(
            len(ids), "What was read in this {count} take?", "What was read in these {count} takes?"
        )
    )
    items = [box, editor, hint] if sentences else [editor, hint]
    if not dialogs.Dialog(parent, title, *items, accept=tr("Score again"), width=540).ask():
        return
    text, sentence = editor.toPlainText(), sentences[box.currentIndex() - 1] if box.currentIndex() else None
    worker = context.worker if len(ids) == 1 else context.bulk_worker
    context.tasks.run_bulk(
        tr("Scoring again"),
        lambda progress: measuring.correct_text(
            context.library, ids, text, sentence, worker.measure, progress
        ),
        lambda _: context.notify(
            tr_count(len(ids), "{count} take scored again.", "{count} takes scored again."),
            (tr("Undo"), context.undo),
        ),
    )


def choose_stretch(context: Context, take: Take, stretch: Span | None) -> None:
    message = tr("The stretch was scored.") if stretch else tr("The whole take was scored again.")
    context.tasks.run_bulk(
        tr("Scoring again"),
        lambda _: measuring.choose_stretch(context.library, take.id, stretch, context.worker.measure),
        lambda _: context.notify(message, (tr("Undo"), context.undo)),
    )
