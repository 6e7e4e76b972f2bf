"""The left of the Practice page: the learner, the set, and its sentences with their best scores."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fluency_desktop.library.classes.assignments import get_assignment
from fluency_desktop.library.classes.bundled import BundledSet
from fluency_desktop.library.takes.levels import next_text
from fluency_desktop.library.takes.own_texts import delete_own_text
from fluency_desktop.library.takes.practice import (
    OWN_TEXTS,
    WEAKEST,
    Exercise,
    Standing,
    history,
)
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.scale import stage_text
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.pages.practice.cheers import cheer, has_new_best
from fluency_desktop.ui.pages.practice.contents import Contents, read_contents
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Button, Card, Label, column, combo, row
from fluency_desktop.ui.widgets.daily_goal import Today
from fluency_desktop.ui.widgets.learners import LearnerBox
from fluency_desktop.ui.widgets.tables import Index
from fluency_desktop.ui.widgets.take.score import score_colour
from fluency_desktop.ui.widgets.theme import colours, font, paint_icon, translucent

_BEST, _IS_READ = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


def _title(exercise: Exercise) -> str:
    if exercise.is_test:
        return tr("Timed reading, {seconds:g} seconds", seconds=exercise.time_limit)
    return " ".join(exercise.text[:160].split()) if exercise.text else tr("Free speech")


class Picker(QWidget):
    chosen = Signal(object, str)  # an exercise and its caption
    loaded = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.contents: Contents | None = None
        self._wants_first = True
        self._open_text: str | None = None  # to be marked in the list; with `_wants_first`, opened too
        self.learners, self.sets, self.list = LearnerBox(context), combo(tr("Sentence set")), QListWidget()
        self.list.setAccessibleName(tr("Texts"))
        self.list.setProperty("role", "plain")
        self.list.setItemDelegate(_SentenceDelegate(self.list))
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.summary = Label("", "caption", wrap=True)
        self.summary.setContentsMargins(4, 0, 4, 0)
        self.change_button = Button(tr("Change this text"), role="quiet", icon="edit", bare=True)
        self.delete_button = Button(
            tr("Delete this text"), self._delete_text, role="quiet", icon="trash", bare=True
        )
        self.change_button.hide()
        self.delete_button.hide()
        about = row((self.summary, 1), self.change_button, self.delete_button, gap=0)
        self.hand_in_button = Button(tr("Hand in…"), self._hand_in, role="primary", icon="upload")
        self.hand_in_button.hide()
        self.own_text_button = Button(tr("My own text"), role="quiet", icon="edit")
        self.talk_button = Button(tr("Just talk"), role="quiet", icon="microphone")
        homework = Button(tr("Open a homework file…"), self.open_homework, icon="download")
        others = row(self.own_text_button, self.talk_button, gap=0)
        self.card = Card(self.sets, about, (self.list, 1), self.hand_in_button, others, margin=8)
        self.card.body.setSpacing(6)
        self.today, self.for_me_button = (
            Today(),
            Button(tr("Choose a text for me"), self.choose_for_her, icon="target"),
        )
        goal = Card(self.today, self.for_me_button, margin=8)
        goal.body.setSpacing(6)
        self.setLayout(
            column(Label(tr("Practice"), "title"), self.learners, goal, (self.card, 1), homework, gap=8)
        )
        self.setFixedWidth(256)
        self.sets.activated.connect(lambda: self.open(self.sets.currentData()))
        # Not the current row, which Qt moves by itself when the list gets the focus.
        self.list.itemSelectionChanged.connect(self._emit_chosen)
        self.list.itemSelectionChanged.connect(self._offer_changes)

    def open(self, key: str) -> None:
        """Opens a set at its first sentence that has no score yet."""
        self._context.prefer(sentence_set=key)
        self.start_again()
        self.list.setFocus()

    def start_again(self) -> None:
        self._wants_first, self._open_text = True, None
        self.load()

    def choose_for_her(self) -> None:
        """Opens another text at the learner's level."""
        context, learner, place = self._context, self._context.preferences.learner, self._selected_row()
        besides = self.contents.exercises[place].text if self.contents and place >= 0 else None

        def show(chosen: tuple[BundledSet, str]) -> None:
            if self.isEnabled():  # she may have begun to record meanwhile
                context.prefer(sentence_set=f"bundled:{chosen[0].key}")
                self._wants_first, self._open_text = True, chosen[1]
                self.load()

        context.tasks.run(
            lambda: next_text(history(context.library, learner), besides), show, owner=self, key="level"
        )

    def point_at_own_text(self, text: str) -> None:
        """Shows where the open text is kept, without opening it again."""
        self._context.prefer(sentence_set=OWN_TEXTS)
        self._open_text = text
        self.load()

    @property
    def own_text(self) -> str | None:
        """The selected text, if it is one of the learner's own."""
        if self.contents and self.contents.chosen.key == OWN_TEXTS and (place := self._selected_row()) >= 0:
            return self.contents.exercises[place].text
        return None

    def load(self) -> None:
        library, preferences = self._context.library, self._context.preferences
        before = None if self._wants_first else self.contents
        is_new_learner = bool(
            self.contents and self.contents.learner != preferences.learner and not self._open_text
        )
        read = partial(
            read_contents,
            library,
            preferences.learner,
            preferences.sentence_set,
            before,
            is_new_learner=is_new_learner,
        )
        self._context.tasks.run(read, self._show, owner=self, key="contents")

    def standing(self, text: str | None) -> Standing | None:
        return self.contents.standings.get(text) if self.contents else None

    def step(self, places: int) -> None:
        if count := self.list.count():
            self.list.setCurrentRow((self.list.currentRow() + places) % count)

    def deselect(self) -> None:
        """The page has moved to a text that is not in the list."""
        self._wants_first, self._open_text = False, None
        self.list.clearSelection()

    def open_homework(self, path: Path | None = None) -> None:
        from fluency_desktop.ui.pages import homework  # late, to keep the start short

        homework.open_homework(self._context, self, path)

    def _hand_in(self) -> None:
        from fluency_desktop.ui.pages import homework

        context, learner = self._context, self._context.preferences.learner
        if self.contents and (homework_id := self.contents.chosen.assignment_id) and learner:
            context.tasks.run(
                lambda: get_assignment(context.library, homework_id),
                lambda assignment: homework.hand_in(context, self, assignment, learner),
                owner=self,
            )

    def _delete_text(self) -> None:
        context, text = self._context, self.own_text
        learner, note = context.preferences.learner, tr("Your takes of it stay in Progress.")
        if (
            text
            and learner
            and dialogs.confirm(self, tr("Delete this text?"), note, tr("Delete"), danger=True)
        ):
            context.tasks.write(partial(delete_own_text, context.library, learner, text))

    def _offer_changes(self) -> None:
        for button in (self.change_button, self.delete_button):
            button.setVisible(self.own_text is not None)

    def _show(self, contents: Contents) -> None:
        before, self.contents, place = self.contents, contents, self._selected_row()
        self.today.show_habits(contents.habits)
        if before and before.learner == contents.learner:
            self._cheer(before, contents)
        if not before or before.collections != contents.collections:
            self.sets.clear()
            for collection in contents.collections:
                self.sets.addItem(collection.name, collection.key)
        self.sets.setCurrentIndex(contents.collections.index(contents.chosen))
        self.hand_in_button.setVisible(
            bool(contents.chosen.assignment_id and not contents.chosen.is_class_work)
        )
        self.hand_in_button.setEnabled(self._context.preferences.learner is not None)
        bests = [
            found.best if (found := contents.standings.get(e.text)) else None for e in contents.exercises
        ]
        are_read = [contents.is_read(exercise) for exercise in contents.exercises]
        self.list.blockSignals(True)
        if not before or before.exercises != contents.exercises:
            self.list.clear()
            self.list.addItems([_title(exercise) for exercise in contents.exercises])
        for line, best in enumerate(bests):
            item = self.list.item(line)
            item.setData(_BEST, best)
            item.setData(_IS_READ, are_read[line])
            spoken = (
                tr("{sentence} Best score {score}", sentence=item.text(), score=stage_text(best))
                if best
                else tr("{sentence} Done", sentence=item.text())
                if are_read[line]
                else item.text()
            )
            item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
        is_other = before is not None and before.chosen.key != contents.chosen.key
        # Class work is closed when the learner changes.
        was_closed = before is not None and before.learner != contents.learner and before.chosen.is_class_work
        if is_first := self._wants_first or is_other or was_closed:
            place = are_read.index(False) if False in are_read else 0
        is_new = is_first or not before or before.exercises[place:][:1] != contents.exercises[place:][:1]
        texts = [exercise.text for exercise in contents.exercises]
        if self._open_text and self._open_text in texts:
            place, is_new = texts.index(self._open_text), self._wants_first
        if place >= 0:
            self.list.setCurrentRow(min(place, len(bests) - 1))
        self.list.blockSignals(False)
        self._wants_first, self._open_text = False, None
        self._offer_changes()
        if is_other:
            self._context.prefer(sentence_set=contents.chosen.key)
        empty = (
            tr("Texts that you found hard will be listed here.")
            if contents.chosen.key == WEAKEST
            else tr("This set is empty.")
        )
        read = tr("{read} of {total} read", read=sum(are_read), total=len(bests))
        if contents.chosen.due:
            read = "  ·  ".join([read, tr("Due {day}", day=day(contents.chosen.due))])
        self.summary.setText(read if bests else empty)
        if is_new:
            self._emit_chosen()
        self.loaded.emit()

    def _cheer(self, before: Contents, now: Contents) -> None:
        is_new_best = before.chosen.key == now.chosen.key and has_new_best(before.standings, now.standings)
        if said := cheer(before.habits, now.habits, is_new_best=is_new_best):
            self._context.notify(said)

    def _selected_row(self) -> int:
        return next((index.row() for index in self.list.selectedIndexes()), -1)

    def _emit_chosen(self) -> None:
        if self.contents and (place := self._selected_row()) >= 0:
            caption = tr("{number} of {total}", number=place + 1, total=len(self.contents.exercises))
            self.chosen.emit(self.contents.exercises[place], caption)


class _SentenceDelegate(QStyledItemDelegate):
    """The number, two lines of the text, and the best score or a tick."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 48)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box, best = colours(), option.rect.adjusted(0, 1, 0, -1), index.data(_BEST)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_selected or option.state & QStyle.StateFlag.State_MouseOver:
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.setPen(translucent(theme.accent_text, 0.6))
            painter.setBrush(QColor(theme.accent_soft if is_selected else theme.well))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        painter.setFont(font(12, QFont.Weight.DemiBold))
        mark = QRect(box.left() + 5, box.center().y() - 10, 31, 22)
        if best is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(score_colour(best), 0.14))
            painter.drawRoundedRect(mark, 7, 7)
        painter.setPen(QColor(score_colour(best)))
        if best is None and index.data(_IS_READ):
            paint_icon(painter, "check", theme.success, QRectF(mark).adjusted(6.5, 2, -6.5, -2))
        else:
            shown = number(index.row() + 1) if best is None else number(best, ".1f")
            painter.drawText(mark, Qt.AlignmentFlag.AlignCenter, shown)
        painter.setFont(font(13))
        painter.setPen(QColor(theme.text))
        area, metrics, words = box.adjusted(43, 0, -5, 0), painter.fontMetrics(), index.data().split()
        fitting = 1
        while (
            fitting < len(words) and metrics.horizontalAdvance(" ".join(words[: fitting + 1])) <= area.width()
        ):
            fitting += 1
        lines = (" ".join(words[:fitting]), " ".join(words[fitting:]))
        text = "\n".join(
            metrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width()) for line in lines if line
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()
