"""The names of a class, large enough for a child to find her own."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.takes.practice import Learner, list_learners
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, EmptyState, Label, column, combo, row
from fluency_desktop.ui.widgets.keys import bind_keys

_LETTERS, _LINES = 16, 3  # the least room for a name
_SCROLL_BAR = 16


class NameChooser(QWidget):
    chosen = Signal(object)  # a learner

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._learners: list[Learner] = []
        self.classes, self.list = combo(tr("Class")), QListWidget()
        self.list.setObjectName("names")
        self.list.setAccessibleName(tr("Who are you?"))
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setSpacing(5)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.new_button = Button(tr("I am new"), self._add, icon="plus")
        self._empty = EmptyState("person", tr("No names yet"), tr("Press “I am new” to add yours."))
        self._empty.hide()
        top = row(Label(tr("Who are you?"), "title"), STRETCH, self.classes, self.new_button)
        top.setContentsMargins(5, 0, _SCROLL_BAR + 5, 0)
        self.setLayout(column(top, (self.list, 1), (self._empty, 1)))
        self.classes.activated.connect(self._show_class)
        self.list.itemClicked.connect(self._choose)
        bind_keys(self.list, dict.fromkeys(("Return", "Enter", "Space"), self._choose))

    def load(self) -> None:
        context = self._context
        context.tasks.run(lambda: list_learners(context.library), self._show, owner=self, key="names")

    def _show(self, learners: list[Learner]) -> None:
        self._learners, before = learners, self.classes.currentText()
        self.classes.clear()
        for name in sorted(dict.fromkeys(learner.class_name for learner in learners), key=lambda n: not n):
            self.classes.addItem(name or tr("No class"), name)
        self.classes.setCurrentIndex(max(0, self.classes.findText(before)))
        self.classes.setVisible(self.classes.count() > 1)
        self.list.setVisible(bool(learners))
        self._empty.setVisible(not learners)
        self._show_class()

    def _show_class(self) -> None:
        shown = [learner for learner in self._learners if learner.class_name == self.classes.currentData()]
        self.list.clear()
        for learner in shown:
            item = QListWidgetItem(learner.name, self.list)
            item.setData(Qt.ItemDataRole.UserRole, learner.id)
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fit_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_names()

    def _fit_names(self) -> None:
        """Equal columns that fill the width, with room for all but a very long name."""
        self.list.ensurePolished()
        metrics, gap = self.list.fontMetrics(), 2 * self.list.spacing()
        items = [self.list.item(place) for place in range(self.list.count())]
        least, room = _LETTERS * metrics.averageCharWidth(), self.width() - _SCROLL_BAR
        longest = max((metrics.horizontalAdvance(item.text()) for item in items), default=0)
        columns = max(1, room // (max(least, min(longest + 2 * metrics.height(), 2 * least)) + gap))
        for item in items:
            item.setSizeHint(QSize(room // columns - gap, _LINES * metrics.height()))

    def _choose(self, item: QListWidgetItem | None = None) -> None:
        if item := item or self.list.currentItem():
            chosen = item.data(Qt.ItemDataRole.UserRole)
            self.chosen.emit(next(learner for learner in self._learners if learner.id == chosen))

    def _add(self) -> None:
        context = self._context
        if name := dialogs.ask_text(self, tr("I am new"), tr("Name"), action=tr("Next")):
            context.tasks.write(
                lambda: add_student(context.library, None, name),
                lambda added: self.chosen.emit(Learner(added.id, added.name, None)),
                owner=self,
            )
