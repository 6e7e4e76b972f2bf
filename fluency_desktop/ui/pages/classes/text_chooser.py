"""Chooses what an assignment asks for: texts that are typed or taken from a set, and a time limit."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fluency_desktop.exchange.formats.sentence_text import from_lines
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.passages import TEST_SECONDS
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.classes.terms import TimeLimitField
from fluency_desktop.ui.pages.sets.passages import choose_passage
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button, column, combo, row

Offer = tuple[str, list[StoredSentence]]


class TextChooser(QWidget):
    titled = Signal(str)  # a passage was chosen

    def __init__(self, context: Context, *, is_narrow: bool = False) -> None:
        super().__init__()
        self._known: list[StoredSentence] = []
        self._offers: list[Offer] = []
        self.sets, self.lines = combo(tr("Take the sentences of a set")), QPlainTextEdit()
        self.sets.setPlaceholderText(tr("Take from a sentence set…"))
        self.lines.setAccessibleName(tr("The sentences, one on each line"))
        self.lines.setPlaceholderText(tr("Or type them here, one sentence or passage on each line."))
        self.lines.setTabChangesFocus(True)
        self.lines.setAcceptDrops(False)
        self.sets.activated.connect(self._take_set)
        self.passages = Button(tr("One-minute passages…"), self._take_passage, icon="book")
        self.time_limit = TimeLimitField()
        sources = (column if is_narrow else row)((self.sets, int(not is_narrow)), self.passages, gap=6)
        self.setLayout(column(sources, (self.lines, 1), self.time_limit, gap=6))
        context.tasks.run(lambda: _offers(context.library), self._show_offers, owner=self)

    def show_sentences(self, shown: Sequence[StoredSentence], *, fixed: bool = False) -> None:
        self._known = list(shown)
        self.lines.setPlainText("\n".join(" ".join(sentence.text.split()) for sentence in shown))
        self.lines.setReadOnly(fixed)
        self.sets.setVisible(not fixed)
        self.passages.setVisible(not fixed)
        self.time_limit.setEnabled(not fixed)
        self.sets.setCurrentIndex(-1)

    def reader(self) -> Callable[[], list[StoredSentence]]:
        """To be called in a task, since it checks how every word is said."""
        text, known = self.lines.toPlainText(), list(self._known)
        return lambda: from_lines(text, known)

    def _show_offers(self, offers: list[Offer]) -> None:
        self._offers = offers
        self.sets.addItems([name for name, _ in offers])

    def _take_set(self, index: int) -> None:
        self._take(self._offers[index][1])
        self.sets.setCurrentIndex(index)

    def _take_passage(self) -> None:
        if passage := choose_passage(self):
            self._take([StoredSentence(passage.text)])
            self.time_limit.set(TEST_SECONDS)
            self.titled.emit(passage.title)

    def _take(self, taken: list[StoredSentence]) -> None:
        earlier = self._known
        # A sentence that is here already keeps its identity, and so its takes, and gains the set's marks.
        uids = {sentence.text: sentence.uid for sentence in earlier}
        self.show_sentences([replace(s, uid=uids.get(s.text, s.uid)) for s in taken])
        self._known += earlier


def _offers(library: Library) -> list[Offer]:
    own = [(s.name, sentences.sentences_of_set(library, s.id)) for s in sentences.list_sentence_sets(library)]
    return own + [
        (tr(found.name), [StoredSentence(text) for text in found.texts]) for found in bundled_sets()
    ]
