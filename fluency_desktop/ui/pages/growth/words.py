"""The words that a class gets wrong, which become a practice set."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from fluency_desktop.library.classes.sentences import SentenceSet
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.hard_words import (
    LATEST_ASSIGNMENTS,
    HardWord,
    add_practice_set,
    hard_words,
)
from fluency_desktop.library.storage.names import MAX_NAME_CHARACTERS
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button, Card, EmptyState, Label, combo, row
from fluency_desktop.ui.widgets.scope import fill
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import colours

_USUAL_WORDS = 10


class WordsTab(Card):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._growth: ClassGrowth | None = None
        self._words: list[HardWord] = []
        self.source = combo(tr("Assignment"))
        self.source.setMinimumContentsLength(22)
        self.table = Table[HardWord](
            tr("Hard words"),
            [
                Column(tr("Word"), lambda hard: hard.word, 170),
                Column(
                    tr("Students who missed it"),
                    lambda hard: tr("{some} of {total}", some=hard.wrong, total=hard.reached),
                    180,
                    lambda hard: hard.wrong,
                ),
                Column(tr("Sentence"), lambda hard: hard.sentence.text, colour=lambda _: colours().muted),
            ],
            many=True,
        )
        self.make_button = Button(tr("Make a practice set"), self._make_set, role="primary", icon="book")
        self.hint, self._stack = Label("", "muted", wrap=True), QStackedWidget()
        self._none = EmptyState("success", tr("No word was missed by more than one student"))
        for view in (self.table, self._none):
            self._stack.addWidget(view)
        super().__init__(row(self.source, 6, (self.hint, 1), self.make_button), (self._stack, 1), margin=14)
        self.source.activated.connect(self._load)
        self.table.selectionModel().selectionChanged.connect(self._show_hint)

    def show_growth(self, growth: ClassGrowth) -> None:
        self._growth = growth
        each = ((occasion.name, occasion.id) for occasion in growth.latest_occasions)
        fill(self.source, [(tr("The latest assignments"), None), *each], self.source.currentData())
        self._load()

    def _load(self) -> None:
        if growth := self._growth:
            latest = [occasion.id for occasion in growth.latest_occasions[:LATEST_ASSIGNMENTS]]
            chosen = [self.source.currentData()] if self.source.currentData() else latest
            self.make_button.setEnabled(False)
            load = partial(hard_words, self._context.library, chosen)
            self._context.tasks.run(load, self._show_words, owner=self, key="words")

    def _show_words(self, words: list[HardWord]) -> None:
        if words != self._words:
            self._words = words
            self.table.set_rows(words)
        self._stack.setCurrentWidget(self.table if words else self._none)
        self.make_button.setEnabled(bool(words))
        self._show_hint()

    def _chosen(self) -> list[HardWord]:
        return self.table.selected() or self._words[:_USUAL_WORDS]

    def _show_hint(self) -> None:
        count = len(self._chosen())
        if self.table.selected():
            hint = tr_count(
                count,
                "The set will have the {count} word that you chose, in its sentence.",
                "The set will have the {count} words that you chose, in their sentences.",
            )
        else:
            hint = tr_count(
                count,
                "The set will have this {count} word in its sentence.",
                "The set will have the {count} hardest words in their sentences, or those that you choose.",
            )
        self.hint.setText(hint if count else "")

    def _make_set(self) -> None:
        if self._growth:
            name = tr("Hard words of {name}", name=self._growth.school_class.name)[:MAX_NAME_CHARACTERS]
            add = partial(add_practice_set, self._context.library, name, self._chosen())
            self._context.tasks.write(add, self._show_set, owner=self)

    def _show_set(self, made: SentenceSet) -> None:
        self._context.go("sets", made)
        self._context.notify(tr("“{name}” is ready in Practice, and to assign.", name=made.name))
