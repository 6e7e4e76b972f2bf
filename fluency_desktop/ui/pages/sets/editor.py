"""Edits one sentence of a set: its text, how its words are said, its pauses and its demo reading."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListView, QListWidget, QListWidgetItem, QPlainTextEdit

from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.text.prompt import Break, Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.samples import Samples
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats import sentence_text
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.messages.texts import optional_note_for_teacher
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.lesson import DemoSound
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import demo_sound
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Button, Card, ElidedLabel, Label, boxed, row
from fluency_desktop.ui.widgets.recording import RecordButton
from fluency_desktop.ui.widgets.theme import colours, font

# What a sentence becomes. It runs in a task, on the sentence as it is stored by then.
Edit = Callable[[StoredSentence], list[StoredSentence]]

_PAUSE_MARK = "  ‖"


class _TextField(QPlainTextEdit):
    finished = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


class SentenceEditor(Card):
    edited = Signal(str, object)  # the sentence's uid, and an Edit

    def __init__(self, context: Context) -> None:
        self._context = context
        self._sentence: StoredSentence | None = None
        self._prompt: Prompt | None = None
        self.text, self.words = _TextField(), _word_strip()
        self.text.setAccessibleName(tr("The text"))
        self.text.setTabChangesFocus(True)
        self.text.setAcceptDrops(False)
        self.text.setFont(font(15))
        self.text.setFixedHeight(62)
        self.said_as, self.pause = QLineEdit(), QCheckBox(tr("Pause after it"))
        self.said_as.setAccessibleName(tr("Say the word as"))
        self.said_as.setMaxLength(100)
        self.split = Button(tr("Split before it"), self._split)
        self.listen = Button(tr("Listen"), self._listen, icon="play")
        self.record = RecordButton(context, tr("Record mine"))
        self.remove = Button(
            tr("Remove my reading"), self._remove_demo, role="quiet", icon="trash", bare=True
        )
        self._demo_note = ElidedLabel("", "muted")
        self.optional_note = ElidedLabel("", "caption")
        self._word_tools = boxed(row(Label(tr("Say it as")), (self.said_as, 1), 6, self.pause, 6, self.split))
        self.from_file = Button(
            tr("Use a recording from a file"), self._open_demo, role="quiet", icon="folder", bare=True
        )
        super().__init__(
            self.text,
            Label(tr("Choose a word to fix how it is said, to mark a pause, or to split there."), "caption"),
            self.words,
            self.optional_note,
            self._word_tools,
            row(
                Label(tr("Demo reading"), "strong"),
                (self._demo_note, 1),
                self.remove,
                self.from_file,
                self.listen,
                self.record,
            ),
            margin=14,
        )
        self.body.setSpacing(8)
        self.text.finished.connect(self.save_text)
        self.words.currentRowChanged.connect(self._show_word)
        self.said_as.editingFinished.connect(self._respell)
        self.pause.clicked.connect(self._mark_pause)
        self.record.recorded.connect(lambda samples: self._keep_demo(lambda: samples))

    def show_sentence(self, sentence: StoredSentence, prompt: Prompt) -> None:
        is_same = self._sentence is not None and self._sentence.uid == sentence.uid
        if not is_same:
            self.save_text()
        word = self.words.currentRow() if is_same else -1
        if not self.text.document().isModified() or not is_same:
            self.text.setPlainText(sentence.text)
        self._sentence, self._prompt = sentence, prompt
        self.record.prompt = prompt
        self.optional_note.setText(optional_note_for_teacher(sentence.text))
        self.optional_note.setVisible(prompt.has_optional)
        slanted = self.words.font()
        slanted.setItalic(True)
        with QSignalBlocker(self.words):
            self.words.clear()
            for number, each in enumerate(prompt.words):
                said = f" ({sentence.said_as[number]})" if number in sentence.said_as else ""
                has_pause = each.break_after is not Break.NONE and number < len(prompt.words) - 1
                item = QListWidgetItem(each.text + said + (_PAUSE_MARK if has_pause else ""), self.words)
                if said or number in sentence.pauses_after:
                    item.setForeground(QColor(colours().accent_text))
                elif each.optional:
                    item.setForeground(QColor(colours().muted))
                if each.optional:
                    item.setFont(slanted)
                    item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tr("Optional"))
            self.words.setCurrentRow(min(word, len(prompt.words) - 1))
        self._show_word()
        self._demo_note.setText(tr("Your own reading") if sentence.demo_audio else tr("The app’s voice"))
        self.remove.setVisible(bool(sentence.demo_audio))

    def save_text(self) -> None:
        if self.text.document().isModified():
            self.text.document().setModified(False)
            typed = self.text.toPlainText()
            self._edit(lambda sentence: [sentence_text.rewritten(sentence, typed)])

    def _edit(self, edit: Edit) -> None:
        if self._sentence:
            self.edited.emit(self._sentence.uid, edit)

    def _show_word(self) -> None:
        number = self.words.currentRow()
        self._word_tools.setEnabled(number >= 0)
        if not (self._sentence and self._prompt) or number < 0:
            self.said_as.clear()
            self.said_as.setPlaceholderText("")
            self.pause.setChecked(False)
            return
        word, is_marked = self._prompt.words[number], number in self._sentence.pauses_after
        self.said_as.setText(self._sentence.said_as.get(number, ""))
        self.said_as.setPlaceholderText(tr("{word}  (spell it as it sounds)", word=word.spoken))
        self.pause.setChecked(word.break_after is not Break.NONE)
        # Punctuation and the teacher's own reading make their pauses themselves.
        self.pause.setEnabled(is_marked or word.break_after is Break.NONE)
        self.split.setEnabled(number > 0)

    def _respell(self) -> None:
        number, typed = self.words.currentRow(), self.said_as.text().strip()

        def respelt(sentence: StoredSentence) -> list[StoredSentence]:
            if typed:
                Prompt.from_text(typed)
            said_as = {word: said for word, said in (sentence.said_as | {number: typed}).items() if said}
            return [replace(sentence, said_as=said_as)]

        if self.said_as.isModified() and number >= 0:
            self.said_as.setModified(False)
            self._edit(respelt)

    def _mark_pause(self) -> None:
        word = {self.words.currentRow()}
        self._edit(lambda s: [replace(s, pauses_after=tuple(sorted(set(s.pauses_after) ^ word)))])

    def _split(self) -> None:
        number = self.words.currentRow()
        self.words.setCurrentRow(-1)
        self._edit(lambda sentence: list(sentence_text.split_before(sentence, number)))

    def _listen(self) -> None:
        context = self._context

        def play(sound: DemoSound | None) -> None:
            if sound:
                context.player.play(sound.samples, source=self)
            else:
                context.notify(
                    tr("New text needs a voice, or your own reading."),
                    (tr("Get a voice"), partial(context.go, "settings")),
                )

        if context.player.source is self:
            context.player.stop()
        elif self._sentence:
            context.tasks.run(partial(demo_sound, context, self._sentence), play, owner=self, key="listen")

    def _open_demo(self) -> None:
        if path := dialogs.open_file(self, tr("Choose your reading of this text"), dialogs.recording_kinds()):
            self._keep_demo(partial(decode, path))

    def _keep_demo(self, sound: Callable[[], Samples]) -> None:
        """Only the sound is kept, since it goes home to learners: a file may also hold tags or video."""
        context = self._context

        def with_demo(sentence: StoredSentence) -> list[StoredSentence]:
            samples, plain = sound(), replace(sentence, demo_analysis=None)
            analysis = context.worker.analyse(samples, plain.prompt())
            if analysis.status is not Status.SCORED:
                raise FluencyError(
                    tr("That recording was not kept as the demo reading. {reason}", reason=analysis.message)
                )
            [audio] = context.library.store_audio([to_flac(samples)])
            return [replace(plain, demo_audio=audio, demo_analysis=analysis)]

        self._edit(with_demo)

    def _remove_demo(self) -> None:
        self._edit(lambda sentence: [replace(sentence, demo_audio=None, demo_analysis=None)])


def _word_strip() -> QListWidget:
    strip = QListWidget()
    strip.setAccessibleName(tr("Its words"))
    strip.setFlow(QListView.Flow.LeftToRight)
    strip.setWrapping(True)
    strip.setResizeMode(QListView.ResizeMode.Adjust)
    strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    strip.setSpacing(2)
    strip.setFixedHeight(78)
    return strip
