"""Notices that nobody is at the computer."""

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QApplication

from fluency_desktop.ui.shell.player import Player

IDLE_MS = 3 * 60_000
_INPUT = {QEvent.Type.MouseButtonPress, QEvent.Type.KeyRelease, QEvent.Type.Wheel, QEvent.Type.TouchBegin}


class IdleWatch(QObject):
    left = Signal()

    def __init__(self, player: Player, parent: QObject) -> None:
        super().__init__(parent)
        self._player = player
        self.timer = QTimer(self, interval=IDLE_MS)
        self.timer.timeout.connect(self._time_is_up)
        # A filter on the whole application would run Python for every paint of every widget.
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self._watch)
            self._watch(app.focusWindow())

    def set_watching(self, is_watching: bool) -> None:
        if is_watching:
            self.timer.start()
        else:
            self.timer.stop()

    def note_use(self) -> None:
        self.set_watching(self.timer.isActive())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.note_use()
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def _time_is_up(self) -> None:
        if not self._player.is_muted:  # one who is recording touches nothing
            self.left.emit()
