"""Shows what an upload to Moodle or Canvas will do to each student, and saves the file for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.exchange.exporting import gradebook_notes as notes
from fluency_desktop.exchange.exporting import gradebooks
from fluency_desktop.exchange.exporting.gradebooks import Fate, Filled, Gradebook, Outcome
from fluency_desktop.exchange.importing.downloads import Origin
from fluency_desktop.library.grading.grades import GradeSheet
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Label, boxed, column, combo
from fluency_desktop.ui.widgets.forms import file_kinds, labelled
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone, colours


def fill_gradebook(
    context: Context, parent: QWidget, sheet: GradeSheet, announce: Callable[[str, Path], None]
) -> None:
    """`announce` is given the outcome in words, and the saved file's folder."""

    def ask(book: Gradebook) -> None:
        platform, preview = book.origin.title(), UploadPreview(context, book, sheet)
        title = tr("Grades for {platform}", platform=platform)
        dialog = dialogs.Dialog(parent, title, (preview, 1), accept=tr("Save the file…"), width=760)
        dialog.setMinimumHeight(580)
        preview.start(dialog.accept_button)
        name = tr("{file} - graded", file=book.path.stem) + ".csv"
        if not (dialog.ask() and (filled := preview.filled)):
            return
        if path := dialogs.save_file(parent, title, name, tr("CSV file (*.csv)")):
            saved = tr("Saved “{file}”. Upload it to {platform}.", file=path.name, platform=platform)
            context.tasks.write(
                partial(gradebooks.save_filled, context.library, filled, sheet, path),
                lambda _: announce(saved, path.parent),
            )

    prompt = tr("Choose the worksheet that you downloaded from Moodle, or the gradebook from Canvas")
    if source := dialogs.open_file(parent, prompt, file_kinds(tr("CSV files"), [".csv"])):
        context.tasks.run(partial(gradebooks.open_gradebook, source), ask, owner=parent)


class UploadPreview(QWidget):
    def __init__(self, context: Context, book: Gradebook, sheet: GradeSheet) -> None:
        super().__init__()
        self._context, self._book, self._sheet = context, book, sheet
        self.filled: Filled | None = None
        self.target = combo(tr("The column for these grades"))
        self._offer_columns()
        self.summary, self.advice = Label("", "strong", wrap=True), Banner(closable=False)
        self.comments_note = Label("", "muted", wrap=True)
        self.with_comments = QCheckBox(tr("Send my comments too"))
        self.table: Table[Outcome] = Table(
            tr("What the upload will do"),
            [
                Column(tr("Student"), lambda outcome: outcome.grade.student.name, 200),
                Column(tr("Grade"), lambda outcome: outcome.value, 90),
                Column(tr("In the file"), notes.fate_text, colour=_colour),
            ],
            sortable=False,
        )
        choice = boxed(column(labelled(tr("The column for these grades"), self.target)))
        comments = column(self.with_comments, self.comments_note, gap=2)
        self.setLayout(column(choice, self.summary, (self.table, 1), comments, self.advice, gap=10))
        choice.setVisible(book.origin is Origin.CANVAS)
        self.with_comments.hide()
        self.target.currentIndexChanged.connect(self._fill)
        self.with_comments.toggled.connect(self._fill)

    def start(self, save_button: QWidget) -> None:
        """The button is enabled while there is something to save."""
        self._save_button = save_button
        self._fill()

    def _offer_columns(self) -> None:
        name = self._sheet.assignment.name
        self.target.addItem(tr("A new column: {assignment}", assignment=name), None)
        for number, heading in self._book.headings().items():
            self.target.addItem(heading, number)
        if (found := self._book.column_for(name)) is not None:
            self.target.setCurrentIndex(self.target.findData(found))

    def _fill(self) -> None:
        self._save_button.setEnabled(False)
        arguments = self._context.library, self._book, self._sheet, self.target.currentData()
        fill = partial(gradebooks.fill, *arguments, resave_feedback=self.with_comments.isChecked())
        self._context.tasks.run(fill, self._show, self._failed, owner=self, key="fill")

    def _show(self, filled: Filled) -> None:
        self.filled = filled
        self.summary.setText(" ".join(notes.summary(filled)))
        self.table.set_rows(sorted(filled.outcomes, key=_urgency))
        self.with_comments.setVisible(bool(filled.resaved))
        self.comments_note.setText(notes.comments_note(filled))
        self.comments_note.setVisible(bool(filled.comments))
        if filled.is_empty:
            self.advice.say(tr("There is nothing to upload."))
        else:
            warnings = notes.warnings(filled)
            text = "\n".join([notes.how_to_upload(filled), *warnings])
            self.advice.say(text, Tone.WARNING if warnings else Tone.INFO)
        self._save_button.setEnabled(not filled.is_empty)

    def _failed(self, error: Exception) -> None:
        self.filled = None
        self.summary.setText("")
        self.table.set_rows([])
        self.advice.say(explain(error), Tone.ERROR)


def _urgency(outcome: Outcome) -> tuple[bool, ...]:
    """What the teacher must act on comes first."""
    fate = outcome.fate
    return not notes.is_left_out(outcome), fate is not Fate.STALE, fate is Fate.SAME, not outcome.before


def _colour(outcome: Outcome) -> str | None:
    if notes.is_left_out(outcome) or outcome.fate is Fate.STALE:
        return colours().tone(Tone.WARNING)
    return colours().muted if outcome.fate is Fate.SAME else None
