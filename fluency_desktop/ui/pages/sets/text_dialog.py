"""Takes a text, pasted or from a file, and shows how it will be split before anything is saved."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QRadioButton, QWidget

from fluency_desktop.exchange.formats import sentence_text
from fluency_desktop.messages.texts import count_texts
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Label, row
from fluency_desktop.ui.widgets.forms import PasteDialog, file_kinds, name_field
from fluency_desktop.ui.widgets.tables import Column, Table


class TextDialog(PasteDialog[str]):
    def __init__(
        self, context: Context, parent: QWidget, set_name: str = "", path: Path | None = None
    ) -> None:
        self.by_sentence, self.by_paragraph = (
            QRadioButton(tr("Sentences")),
            QRadioButton(tr("Whole paragraphs")),
        )
        self.by_sentence.setChecked(True)
        self.by_sentence.setMinimumHeight(34)
        super().__init__(
            context,
            parent,
            tr("Add to {set_name}", set_name=set_name) if set_name else tr("New sentence set"),
            name=name_field(set_name, tr("Unit 3: At the market")),
            subject=tr("Text"),
            preview=Table(
                tr("How it is split"), [Column(tr("Each is read on its own"), str)], sortable=False
            ),
            opener=(tr("Open a Word, text or CSV file…"), file_kinds(tr("Texts"), sentence_text.FILE_KINDS)),
            accept=tr("Add them") if set_name else tr("Create the set"),
            width=820,
            choices=[row(Label(tr("Split into")), self.by_sentence, self.by_paragraph, STRETCH, gap=12)],
        )
        self.pasted.setPlaceholderText(tr("Type or paste the text."))
        self.by_sentence.toggled.connect(self._read_paste)
        if path:
            self.open_path(path)

    def _read_file(self, path: Path) -> None:
        read = partial(sentence_text.read_text, path)
        self._context.tasks.run(read, self.pasted.setPlainText, self._unreadable, owner=self, key="text")

    def _read_paste(self) -> None:
        text, whole = self.pasted.toPlainText(), self.by_paragraph.isChecked()
        self._read(lambda: sentence_text.split_text(text, by_paragraph=whole) if text.strip() else [])

    def _summary(self) -> str:
        return count_texts(self.rows)
