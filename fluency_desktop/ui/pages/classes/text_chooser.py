"""Chooses what an assignment asks for: sentences that are typed, or taken from a set."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fluency_desktop.exchange.formats.sentence_text import from_lines
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import column, combo

Offer = tuple[str, list[StoredSentence]]


class TextChooser(QWidget):
    def __init__(self, context: Context) -> None:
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
        self.setLayout(column(self.sets, (self.lines, 1), gap=6))
        context.tasks.run(lambda: _offers(context.library), self._show_offers, owner=self)

    def show_sentences(self, shown: Sequence[StoredSentence], *, fixed: bool = False) -> None:
        self._known = list(shown)
        self.lines.setPlainText("\n".join(" ".join(sentence.text.split()) for sentence in shown))
        self.lines.setReadOnly(fixed)
        self.sets.setVisible(not fixed)
        self.sets.setCurrentIndex(-1)

    def reader(self) -> Callable[[], list[StoredSentence]]:
        """To be called in a task, since it checks how every word is said."""
        text, known = self.lines.toPlainText(), list(self._known)
        return lambda: from_lines(text, known)

    def _show_offers(self, offers: list[Offer]) -> None:
        self._offers = offers
        self.sets.addItems([name for name, _ in offers])

    def _take_set(self, index: int) -> None:
        earlier, taken = self._known, self._offers[index][1]
        # A sentence that is here already keeps its identity, and so its takes, and gains the set's marks.
        uids = {sentence.text: sentence.uid for sentence in earlier}
        self.show_sentences([replace(s, uid=uids.get(s.text, s.uid)) for s in taken])
        self._known += earlier
        self.sets.setCurrentIndex(index)


def _offers(library: Library) -> list[Offer]:
    own = [(s.name, sentences.sentences_of_set(library, s.id)) for s in sentences.list_sentence_sets(library)]
    return own + [
        (tr(found.name), [StoredSentence(text) for text in found.texts]) for found in bundled_sets()
    ]
