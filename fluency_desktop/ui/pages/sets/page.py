"""The Sentence sets page: the teacher's own texts, ready to practise and to assign."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLayout, QWidget

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats import sentence_text
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import (
    Assignment,
    assign_sentences,
)
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.classes.passages import TEST_SECONDS
from fluency_desktop.library.classes.sentences import SentenceSet, StoredSentence
from fluency_desktop.library.storage.store import Change, Library
from fluency_desktop.messages.texts import count_texts
from fluency_desktop.translation import listing, number, tr
from fluency_desktop.ui.pages import homework
from fluency_desktop.ui.pages.sets.editor import Edit, SentenceEditor
from fluency_desktop.ui.pages.sets.passages import choose_passage
from fluency_desktop.ui.pages.sets.text_dialog import TextDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    Button,
    ElidedLabel,
    EmptyState,
    Header,
    column,
    combo,
    row,
)
from fluency_desktop.ui.widgets.forms import labelled, name_field
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.name_list import ListAndPanel
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import colours

# Changes a set's list in place, given the position of the chosen sentence.
Rearrangement = Callable[[list[StoredSentence], int], object]


@dataclass(frozen=True)
class _Shown:
    sets: list[SentenceSet] = field(default_factory=list)
    sizes: dict[int, str] = field(default_factory=dict)
    current: SentenceSet | None = None
    sentences: list[StoredSentence] = field(default_factory=list)
    classes: list[SchoolClass] = field(default_factory=list)


class SetsPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._shown = _Shown()
        self._wanted: int | None = None
        self.editor = SentenceEditor(context)
        self.editor.edited.connect(self._edit)
        empty = EmptyState(
            "book",
            tr("Read your own texts"),
            tr(
                "Paste a story or open a Word, text or CSV file. It is split into sentences that you can "
                "edit, record and assign. Practice already has sentences and passages at three levels."
            ),
            Button(tr("New set"), self.new_set, role="primary", icon="plus"),
        )
        new = Button(tr("New set"), self.new_set, role="primary", icon="plus")
        self.sets = ListAndPanel(tr("Sentence sets"), self._set_panel(), empty, new)
        self.sets.names.chosen.connect(self._choose)
        self.passages_button = Button(tr("One-minute passages…"), self.assign_passage, icon="book")
        header = Header(
            tr("Sentence sets"),
            tr("Your own texts, for practice and for assignments."),
            self.passages_button,
            new,
        )
        self.lay_out(header, (self.sets, 1))

    def _set_panel(self) -> QLayout:
        self.set_name = ElidedLabel("", "figure")
        self.table: Table[tuple[int, StoredSentence]] = Table(
            tr("Texts"),
            [
                Column(
                    "", lambda entry: number(entry[0]), 44, colour=lambda _: colours().muted, numeric=True
                ),
                Column(tr("Text"), lambda entry: entry[1].text),
                Column(
                    tr("Yours"), lambda entry: _marks(entry[1]), 190, colour=lambda _: colours().accent_text
                ),
            ],
            sortable=False,
        )
        self.table.current_changed.connect(lambda entry: self._open(entry[1]))
        self.arrange = with_menu(
            Button(tr("Arrange")),
            (tr("Move up"), partial(self._rearrange, partial(_move, -1))),
            (tr("Move down"), partial(self._rearrange, partial(_move, 1))),
            (tr("Join with the next"), partial(self._rearrange, _join)),
            None,
            (tr("Delete this text"), partial(self._rearrange, list.pop)),
        )
        more = with_menu(
            Button(tr("More for this set"), role="quiet", icon="more", bare=True),
            (tr("Rename the set…"), self._rename),
            (tr("Delete the set"), self._delete),
        )
        add, assign = (
            Button(tr("Add text"), self.add_text, icon="plus"),
            Button(tr("Assign…"), self.assign, icon="people"),
        )
        return column(
            row((self.set_name, 1), add, self.arrange, assign, more), (self.table, 1), self.editor, gap=10
        )

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("sentence_sets", "sentences", "classes")

    def refresh(self) -> None:
        self.context.tasks.run(
            partial(_load, self.context.library, self._wanted), self._show, owner=self, key="sets"
        )

    def leave(self) -> None:
        self.editor.save_text()

    def take_files(self, paths: list[Path]) -> bool:
        if is_text := paths[0].suffix.lower() in sentence_text.FILE_KINDS:
            self.new_set(paths[0])
        return is_text

    def new_set(self, path: Path | None = None) -> None:
        dialog = TextDialog(self.context, self, "", path)
        if dialog.ask():
            texts = [StoredSentence(text) for text in dialog.rows]
            add = partial(sentences.add_sentence_set, self.context.library, dialog.name.text(), texts)
            self.context.tasks.write(add, lambda added: self._choose(added.id), owner=self)

    def add_text(self) -> None:
        if (current := self._shown.current) and (
            dialog := TextDialog(self.context, self, current.name)
        ).ask():
            added = [StoredSentence(text) for text in dialog.rows]
            self._change(None, lambda listed, _: listed.extend(added))

    def reveal(self, what: SentenceSet) -> None:
        self._choose(what.id)

    def assign(self) -> None:
        if current := self._shown.current:
            self._assign(current.name, self._shown.sentences)

    def assign_passage(self) -> None:
        if passage := choose_passage(self, tr("Assign…")):
            self._assign(passage.title, [StoredSentence(passage.text)], TEST_SECONDS)

    def _assign(self, title: str, texts: list[StoredSentence], time_limit: float | None = None) -> None:
        context = self.context
        if not self._shown.classes:
            context.notify(tr("Make a class first."), (tr("Go to Classes"), partial(context.go, "classes")))
            return
        choices, name = combo(tr("Class")), name_field(title)
        for school_class in self._shown.classes:
            choices.addItem(school_class.name, school_class.id)
        fields = labelled(tr("Class"), choices), labelled(tr("Name of the assignment"), name)
        if dialogs.Dialog(self, tr("Assign {name}", name=title), *fields, accept=tr("Assign")).ask():
            add = partial(
                assign_sentences, context.library, choices.currentData(), name.text(), texts, time_limit
            )
            context.tasks.write(add, self._announce, owner=self)

    def _announce(self, made: Assignment) -> None:
        self.context.notify(
            tr("{assignment} is assigned.", assignment=made.name),
            (tr("Send it home…"), partial(homework.send_home, self.context, self, made)),
        )

    def _choose(self, set_id: int) -> None:
        self._wanted = set_id
        self.refresh()

    def _show(self, shown: _Shown) -> None:
        chosen, is_same, self._shown = self.table.current(), self._shown.current == shown.current, shown
        entries = [(found.id, found.name, shown.sizes[found.id]) for found in shown.sets]
        self._wanted = shown.current.id if shown.current else None
        self.sets.show_entries(entries, self._wanted)
        if not shown.current:
            return
        self.set_name.setText(shown.current.name)
        self.table.set_rows(list(enumerate(shown.sentences, 1)))
        self.editor.setVisible(bool(shown.sentences))
        self.arrange.setEnabled(bool(shown.sentences))
        place, uid = (chosen[0], chosen[1].uid) if chosen and is_same else (1, "")
        if not self.table.select_first(lambda entry: entry[1].uid == uid):
            self.table.select_first(lambda entry: entry[0] >= min(place, len(shown.sentences)))

    def _open(self, sentence: StoredSentence) -> None:
        shown = partial(self.editor.show_sentence, sentence)
        self.context.tasks.run(sentence.prompt, shown, owner=self, key="sentence")

    def _edit(self, uid: str, edit: Edit) -> None:
        def apply(listed: list[StoredSentence], place: int) -> None:
            listed[place : place + 1] = edit(listed[place])

        self._change(uid, apply)

    def _rearrange(self, rearrange: Rearrangement) -> None:
        if chosen := self.table.current():
            self._change(chosen[1].uid, rearrange)

    def _change(self, uid: str | None, rearrange: Rearrangement) -> None:
        library, current = self.context.library, self._shown.current

        def work() -> None:
            # An edit that ends as another set is chosen still belongs to the sentence's own set.
            if set_id := sentences.set_of_sentence(library, uid) if uid else current and current.id:
                listed = sentences.sentences_of_set(library, set_id)
                rearrange(listed, next((n for n, each in enumerate(listed) if each.uid == uid), 0))
                sentences.save_set_sentences(library, set_id, listed)

        def failed(error: Exception) -> None:
            self.context.report(error)
            self.refresh()

        self.context.tasks.write(work, failed=failed, owner=self)

    def _rename(self) -> None:
        current = self._shown.current
        if current and (
            name := dialogs.ask_text(
                self, tr("Rename the set"), tr("Name"), current.name, action=tr("Rename")
            )
        ):
            self.context.tasks.write(
                partial(sentences.rename_sentence_set, self.context.library, current.id, name)
            )

    def _delete(self) -> None:
        if current := self._shown.current:
            self.context.tasks.write(
                partial(sentences.delete_sentence_set, self.context.library, current.id),
                lambda _: self.context.notify(
                    tr("Deleted {name}.", name=current.name), (tr("Undo"), self.context.undo)
                ),
            )


def _marks(sentence: StoredSentence) -> str:
    marks = (
        (tr("Demo"), sentence.demo_audio),
        (tr("Spelling"), sentence.said_as),
        (tr("Pauses"), sentence.pauses_after),
    )
    return listing((name for name, found in marks if found), "unit-short")


def _move(by: int, listed: list[StoredSentence], place: int) -> None:
    listed.insert(max(0, place + by), listed.pop(place))


def _join(listed: list[StoredSentence], place: int) -> None:
    if place + 1 == len(listed):
        raise FluencyError(tr("This is the last sentence, so there is none to join it with."))
    listed[place : place + 2] = [sentence_text.joined(listed[place], listed[place + 1])]


def _load(library: Library, wanted: int | None) -> _Shown:
    listed = sentences.list_sentence_sets(library)
    if not (current := next((found for found in listed if found.id == wanted), next(iter(listed), None))):
        return _Shown(classes=list_classes(library))
    stored = {found.id: sentences.sentences_of_set(library, found.id) for found in listed}
    sizes = {set_id: count_texts([each.text for each in found]) for set_id, found in stored.items()}
    return _Shown(listed, sizes, current, stored[current.id], list_classes(library))
