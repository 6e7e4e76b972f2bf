"""Chooses one of the bundled passages, with its text in view."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fluency_desktop.library.classes.passages import Passage, bundled_passages, word_count
from fluency_desktop.translation import number, tr, tr_later
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label, column, row
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import font

_LEVELS = {
    1: tr_later("Level 1: very short sentences, and nearly all words of one syllable."),
    2: tr_later("Level 2: short sentences of everyday words."),
    3: tr_later("Level 3: sentences of about ten words, many with two parts."),
    4: tr_later("Level 4: longer sentences, and some less common words."),
    5: tr_later("Level 5: long sentences, and a wide vocabulary."),
    6: tr_later("Level 6: complex sentences, with formal and abstract words."),
}


def choose_passage(parent: QWidget, action: str = "") -> Passage | None:
    dialog = PassageDialog(parent, action or tr("Use this passage"))
    return dialog.table.current() if dialog.ask() else None


class PassageDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, action: str) -> None:
        self.table = Table[Passage](
            tr("Passages"),
            [
                Column(tr("Level"), lambda passage: number(passage.level), 56),
                Column(tr("Title"), lambda passage: passage.title),
                Column(tr("Words"), lambda passage: number(word_count(passage.text)), 66, numeric=True),
            ],
            sortable=False,
        )
        self.table.setFixedWidth(340)
        self.level, self.text = Label("", "strong", wrap=True), QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(tr("The text"))
        self.text.setFont(font(15))
        self.text.setTabChangesFocus(True)
        caveat = tr(
            "These passages are not a standardised test, and a level is not a school grade. To follow "
            "growth, stay at one level and use a passage that the reader has not seen."
        )
        super().__init__(
            parent,
            tr("Passages for a one-minute reading"),
            (row(self.table, (column(self.level, (self.text, 1), gap=8), 1), gap=16), 1),
            Label(caveat, "caption", wrap=True),
            accept=action,
            width=920,
        )
        self.setMinimumHeight(580)
        self.table.current_changed.connect(self._show)
        self.table.opened.connect(self.accept)
        self.table.set_rows(bundled_passages())
        self.table.select_first(lambda _: True)

    def _show(self, passage: Passage) -> None:
        self.level.setText(tr(_LEVELS[passage.level]))
        self.text.setPlainText(passage.text)
