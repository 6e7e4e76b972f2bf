"""How the window reports what happens behind a page: a passing note, and the progress of long work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QDesktopServices
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from fluency_desktop.translation import number, tr
from fluency_desktop.ui.shell.tasks import Task
from fluency_desktop.ui.widgets.basics import Button, ElidedLabel, Label, row

Action = tuple[str, Callable[[], object]]
_MARGIN = 14


def showing(folder: Path) -> Action:
    """For a note that something was saved there."""
    return tr("Show"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def announce(widget: QWidget, text: str) -> None:
    """Has a screen reader say it."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Toast(QFrame):
    """Floats for a few seconds over the page's heading, where it covers no control."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self.label, self.button = Label(wrap=True), Button("", self._act)
        self.label.setMinimumHeight(34)
        self._action: Action | None = None
        layout = row((self.label, 1), self.button)
        layout.setContentsMargins(16, 5, 10, 5)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self._area = parent
        parent.installEventFilter(self)
        self.hide()

    def say(self, text: str, action: Action | None = None) -> None:
        self._action = action
        self.label.setText(text)
        self.button.set(action[0] if action else "")
        self.button.setVisible(action is not None)
        self._place()
        self.show()
        self.raise_()
        self._timer.start((8000 if action else 3000) + 40 * len(text))
        announce(self, text)

    def withdraw(self, *actions: Callable[[], object]) -> None:
        """Hides the note if its button does one of these."""
        if self._action and self._action[1] in actions:
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        wanted = self.label.fontMetrics().horizontalAdvance(self.label.text())
        wanted += self.button.sizeHint().width() if self._action else 0
        start, stop = self._free_stretch()
        width = min(wanted + 44, stop - start, 720)
        self.resize(width, self.heightForWidth(width))
        self.move(start if self.isRightToLeft() else stop - width, _MARGIN)

    def _free_stretch(self) -> tuple[int, int]:
        """The widest that lies between the controls at the top of the page."""
        area, foot = self._area, _MARGIN + self.label.minimumHeight()
        taken = [(area.width(), area.width())]
        for control in area.findChildren(QWidget):
            takes_focus = control.focusPolicy() & Qt.FocusPolicy.TabFocus
            if takes_focus and control.isVisible() and control is not self.button:
                corner = control.mapTo(area, QPoint())
                if 0 < corner.y() < foot:
                    taken.append((corner.x(), corner.x() + control.width()))
        stretches, reached = [], 0
        for left, right in sorted(taken):
            stretches.append((reached + _MARGIN, left - _MARGIN))
            reached = max(reached, right)
        start, stop = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
        return start, max(stop, start + self.minimumSizeHint().width())

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action[1]()


class Activity(QFrame):
    """One bulk task's title, progress and Cancel button. It appears only if the task takes a while."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.setObjectName("activity")
        self._task = task
        self.bar, self._count = QProgressBar(), Label("", "muted")
        self.bar.setRange(0, 0)
        self.bar.setAccessibleName(task.title)
        self.cancel_button = Button(tr("Cancel"), self._cancel, role="quiet")
        layout = row(
            ElidedLabel(task.title, "strong"), (self.bar, 1), self._count, self.cancel_button, gap=14
        )
        layout.setContentsMargins(22, 4, 14, 4)
        self.setLayout(layout)
        task.progressed.connect(self._advance)
        task.finished.connect(self.deleteLater)
        self.hide()
        QTimer.singleShot(250, self, self.show)

    def _advance(self, done: int, total: int) -> None:
        self.bar.setRange(0, 1000 if total else 0)
        if total:
            self.bar.setValue(1000 * done // total)
            self._count.setText(
                tr("{done} of {total}", done=done, total=total)
                if total < 100_000
                else number(done / total, ".0%")
            )

    def _cancel(self) -> None:
        self._task.cancel()
        self.cancel_button.set(tr("Stopping…"))
        self.cancel_button.setEnabled(False)
