"""Asks whose a take is, what it is for, what was read in it, or where."""

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from fluency_desktop.analysis.records import Span
from fluency_desktop.library.classes.sentences import sentences_of_assignment
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.takes import measuring
from fluency_desktop.library.takes.moving import destinations, move_takes
from fluency_desktop.library.takes.records import Take, get_takes, set_student
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label, combo
from fluency_desktop.ui.widgets.scope import fill


def _ask_which(parent: QWidget, title: str, box: QComboBox, accept: str, *hints: QWidget) -> int | None:
    """The first entry only asks for a choice."""
    dialog = dialogs.Dialog(parent, title, box, *hints, accept=accept)
    box.currentIndexChanged.connect(lambda number: dialog.accept_button.setEnabled(number > 0))
    dialog.accept_button.setEnabled(box.currentIndex() > 0)
    return box.currentData() if dialog.ask() else None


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
    if (student_id := _ask_which(parent, tr("Who is speaking?"), box, tr("Save"))) is not None:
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


def move_to_assignment(context: Context, parent: QWidget, ids: list[int]) -> None:
    if not (takes := get_takes(context.library, ids)):
        return
    if not (places := destinations(context.library, takes)):
        dialogs.tell(
            parent, tr("No other assignment"), tr("Add one to this class on the Classes page first.")
        )
        return
    box = combo(tr("Assignment"))
    entries = [
        (each.name if group.id == takes[0].class_id else f"{group.name} · {each.name}", each.id)
        for group, each in places
    ]
    fill(box, [(tr("Choose an assignment"), None), *entries], None)
    title = tr_count(len(takes), "Move {count} take", "Move {count} takes")
    hint = tr("A take is scored again, against that assignment’s text. Your score and comment go with it.")
    if (to := _ask_which(parent, title, box, tr("Move"), Label(hint, "caption", wrap=True))) is None:
        return
    message = tr_count(
        len(takes),
        "{count} take is now in {assignment}.",
        "{count} takes are now in {assignment}.",
        assignment=box.currentText(),
    )
    worker = context.worker if len(ids) == 1 else context.bulk_worker
    context.tasks.run_bulk(
        tr("Scoring again"),
        lambda progress: move_takes(context.library, ids, to, worker.measure, progress),
        lambda _: context.notify(message, (tr("Undo"), context.undo)),
    )


def choose_stretch(context: Context, take: Take, stretch: Span | None) -> None:
    message = tr("The stretch was scored.") if stretch else tr("The whole take was scored again.")
    context.tasks.run_bulk(
        tr("Scoring again"),
        lambda _: measuring.choose_stretch(context.library, take.id, stretch, context.worker.measure),
        lambda _: context.notify(message, (tr("Undo"), context.undo)),
    )
