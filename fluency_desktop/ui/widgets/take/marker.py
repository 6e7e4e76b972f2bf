"""Marks the words of the take in an `AnalysisView`, by pointer or by key, while it plays."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from fluency_desktop.analysis.records import WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.word_marks import clear_marks, mark_words, set_last_word
from fluency_desktop.messages.takes import mark_meaning, mark_name, marked_note, word_finding
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Button, row
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.take.analysis_view import AnalysisView
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.theme import colours, font

MARK_KEYS = {
    WordMark.CORRECT: "C",
    WordMark.MISREAD: "M",
    WordMark.SKIPPED: "S",
    WordMark.TOLD: "T",
    WordMark.SELF_CORRECTED: "F",
}
_LAST_WORD_KEY = "L"


class _KeyButton(Button):
    """It shows its key beside its name, and is down while the chosen words have the teacher's mark."""

    def __init__(self, text: str, key: str, meaning: str, action: Callable[[], object]) -> None:
        super().__init__(text, action)
        self._key = key
        self.setCheckable(True)
        self.setToolTip(tr("{meaning} Key: {key}", meaning=meaning, key=key))
        self.setObjectName("key")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setFont(font(11, QFont.Weight.Bold))
            painter.setPen(QColor(colours().accent_text))
            place = self.rect().adjusted(0, 0, -7, 0)
            painter.drawText(
                place,
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter,
                self._key,
            )


class Marker(QWidget):
    """A mark shows at once, and is saved behind.

    It goes on the chosen words. While the take plays, that is the word just heard, until she picks another.
    """

    settled = Signal()  # no mark is waiting to be saved

    def __init__(self, context: Context, view: AnalysisView) -> None:
        super().__init__()
        self._context, self._view, self._text = context, view, view.text
        self._take_id: int | None = None
        self._is_pinned = False
        self._doubt: int | None = None  # the one that she stepped to last
        self._begun = self._saved = 0
        self.buttons = {
            mark: _KeyButton(mark_name(mark), key, mark_meaning(mark), partial(self._toggle, mark))
            for mark, key in MARK_KEYS.items()
        }
        self.last_word = _KeyButton(
            tr("Last word"),
            _LAST_WORD_KEY,
            tr("The last word read. The rest count for nothing."),
            self._toggle_end,
        )
        keys = [*self.buttons.values(), self.last_word]
        self._halves = row(row(*keys[:3], gap=3), row(*keys[3:], gap=3), gap=3)
        self.setLayout(row(self._halves, STRETCH, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.next_doubt = Button("", partial(self.step_doubt, 1), role="quiet", icon="target")
        self.next_doubt.setToolTip(tr("Hear the words that the app is least sure of. Shift+N goes back."))
        view.above_text.insertWidget(0, self)
        view.timeline.plays_on = True
        view.timeline.extra_buttons.addWidget(self.next_doubt)
        self._text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._text.customContextMenuRequested.connect(self._open_menu)
        self._text.viewport().installEventFilter(self)
        self._text.installEventFilter(self)
        self._text.choice_changed.connect(self._show_state)
        context.player.moved.connect(self._follow)
        context.player.started.connect(self._unpin)
        self._bind_arrows(self._text, "Left", "Right", "Shift+Left", "Shift+Right", "Up", "Down")
        taking_back = dict.fromkeys(("Del", "Backspace"), self.take_back)
        bind_keys(self._text, {**taking_back, "Return": self.hear, "Enter": self.hear})

    @property
    def record(self) -> RunningRecord | None:
        record = self._view.take.record if self._view.take else None
        return record if record and record.words and self._take_id is not None else None

    @property
    def edition(self) -> int | None:
        """What is read from the library is up to date only if this is the same number before and after."""
        return self._saved if self._saved == self._begun else None

    def show_take(self, take_id: int | None) -> None:
        """Once the view shows it."""
        if take_id != self._take_id:
            self._take_id, self._is_pinned, self._doubt = take_id, False, None
        self._show_state()

    def bind_keys(self, widget: QWidget, *, with_arrows: bool = False) -> None:
        """Lets its keys work while this widget has the focus."""
        bind_keys(
            widget,
            {
                **{key: partial(self.mark, mark) for mark, key in MARK_KEYS.items()},
                _LAST_WORD_KEY: self.end_here,
                "N": partial(self.step_doubt, 1),
                "Shift+N": partial(self.step_doubt, -1),
            },
        )
        if with_arrows:
            self._bind_arrows(widget, "Left", "Right")

    def mark(self, mark: WordMark | None) -> None:
        if record := self._ready():
            words = self._text.chosen
            marked = record.with_mark(words, mark)
            self._save(marked, partial(mark_words, words=words, mark=mark), marked_note(marked, words))

    def end_here(self) -> None:
        if self._ready():
            self._end_at(self._text.chosen[-1])

    def take_back(self) -> None:
        """Her marks on the chosen words, or else the end that she put there."""
        if record := self._ready():
            if record.marks.keys().isdisjoint(self._text.chosen) and record.last_word in self._text.chosen:
                self._end_at(None)
            else:
                self.mark(None)

    def take_all_back(self) -> None:
        if record := self.record:
            self._save(RunningRecord(record.found), clear_marks, tr("Your marks were taken back."))

    def hear(self) -> None:
        if self._text.chosen:
            self._view.timeline.play_around(self._text.chosen)

    def step_doubt(self, by: int) -> None:
        if not ((record := self.record) and (left := set(record.doubtful))):
            return
        order = record.apps_doubts[::by]
        done = order.index(self._doubt) + 1 if self._doubt in order else 0
        self._doubt = next(word for word in order[done:] + order[:done] if word in left)
        self._choose(range(self._doubt, self._doubt + 1))
        self.hear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Its buttons take two lines where one is too short for their names."""
        needed = sum(key.sizeHint().width() + 3 for key in self.findChildren(_KeyButton))
        way = self._halves.Direction
        self._halves.setDirection(way.LeftToRight if needed <= self.width() else way.TopToBottom)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.ignore()  # a text claims the arrow keys, even where it has no use for them
            return True
        if isinstance(event, QMouseEvent) and event.button() is not Qt.MouseButton.NoButton:
            if event.button() is not Qt.MouseButton.LeftButton:
                return True
            self._is_pinned |= kind is QEvent.Type.MouseButtonPress
            if kind is QEvent.Type.MouseButtonDblClick:
                self._flip()
                return True
        return False

    def _ready(self) -> RunningRecord | None:
        """If there is a word to mark."""
        if self.record and not self._text.chosen:
            self._context.notify(tr("First click a word, or play the take."))
        self._show_state()
        return self.record if self._text.chosen else None

    def _flip(self) -> None:
        if record := self._ready():
            is_right = record.words[self._text.chosen[0]].status is WordStatus.READ
            is_unjudged = not (record.was_followed or record.is_marked)
            self.mark(WordMark.MISREAD if is_right or is_unjudged else WordMark.CORRECT)

    def _toggle(self, mark: WordMark) -> None:
        self.mark(mark if self.buttons[mark].isChecked() else None)

    def _toggle_end(self) -> None:
        if self.last_word.isChecked():
            self.end_here()
        else:
            self._end_at(None)

    def _end_at(self, word: int | None) -> None:
        if record := self.record:
            ended = record.ending_at(word)
            note = tr("The reading ends with “{word}”.", word=ended.words[ended.reached - 1].text)
            self._save(ended, partial(set_last_word, word=word), note)

    def _save(self, record: RunningRecord, write: Callable[[Library, int], object], note: str) -> None:
        context, take_id = self._context, self._take_id
        self._is_pinned = False
        self._take_focus()
        if take_id is None or record == self.record:
            return

        def ended(error: Exception | None = None) -> None:
            self._saved += 1
            if error:
                context.report(error)
            else:
                context.notify(note, (tr("Undo"), context.undo))
            if self.edition is not None:
                self.settled.emit()

        self._begun += 1
        self._view.show_record(record)
        self._show_state()
        context.tasks.write(lambda: write(context.library, take_id), lambda _: ended(), ended, owner=self)

    def _bind_arrows(self, widget: QWidget, *keys: str) -> None:
        """Unlike the marks, they repeat while they are held down."""
        for key in keys:
            shortcut = QShortcut(QKeySequence(key), widget)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(partial(self._move, key))

    def _move(self, key: str) -> None:
        if not (record := self.record):
            return
        now, is_back = self._text.chosen, key.endswith(("Left", "Up"))
        if not now:
            word = 0
        elif key in ("Up", "Down"):
            word = self._text.word_in_next_line(now[0], is_back=is_back)
        else:
            word = max(0, now[0] - 1) if is_back else min(now[-1] + 1, len(record.words) - 1)
        kept = now if now and key in ("Shift+Left", "Shift+Right") else range(word, word + 1)
        words = range(min(word, kept.start), max(word + 1, kept.stop))
        self._choose(words)
        self._text.words_chosen.emit(words)

    def _choose(self, words: range) -> None:
        self._is_pinned = True
        self._text.choose(words)
        self._take_focus()
        if record := self.record:
            announce(self._text, word_finding(record, words[0]))

    def _take_focus(self) -> None:
        """Then Delete is about the mark, and not about the take."""
        if self._text.isVisible():
            self._text.setFocus()

    def _unpin(self) -> None:
        self._is_pinned = False

    def _follow(self, source: DrawnTake, seconds: float) -> None:
        if source is self._view.take and self._view.timeline.is_running and not self._is_pinned:
            word = source.word_heard_by(seconds)
            if word is not None and self._text.chosen != range(word, word + 1):
                self._text.choose(range(word, word + 1))

    def _open_menu(self, point: QPoint) -> None:
        if not self.record or (word := self._text.word_under(point)) is None:
            return
        self._choose(self._text.chosen if word in self._text.chosen else range(word, word + 1))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for mark in WordMark:
            menu.addAction(mark_name(mark), partial(self.mark, mark))
        menu.addSeparator()
        menu.addAction(tr("Last word"), self.end_here)
        menu.addAction(tr("Take my mark back"), self.take_back)
        menu.popup(self._text.viewport().mapToGlobal(point))

    def _show_state(self) -> None:
        record, chosen = self.record, self._text.chosen
        marks = {record.marks.get(word) for word in chosen} if record else set()
        for mark, button in self.buttons.items():
            button.setChecked(marks == {mark})
        self.last_word.setChecked(bool(record and chosen and record.last_word == chosen[-1]))
        self.setVisible(record is not None)
        left = len(record.doubtful) if record else 0
        self.next_doubt.setVisible(bool(left))
        self.next_doubt.set(tr_count(left, "{count} word to check (N)", "{count} words to check (N)"))
