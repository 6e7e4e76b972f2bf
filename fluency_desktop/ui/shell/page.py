"""What every page of the window is."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Item, column


class Page(QWidget):
    """Built when it is first opened. It loads what it shows in `refresh`, never in `__init__`."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)  # given later, it would have every widget of the page styled again
        self.context = context
        self._is_stale = True
        self._refresh_soon = QTimer(self, singleShot=True, interval=40)
        self._refresh_soon.timeout.connect(self._refresh_if_shown)
        context.changed.connect(self._library_changed)

    def lay_out(self, *items: Item) -> None:
        layout = column(*items)
        layout.setContentsMargins(22, 16, 22, 16)
        self.setLayout(layout)

    def refresh(self) -> None:
        """Called when the page is first shown, and after the library changes, though only while it shows."""

    def is_affected_by(self, change: Any) -> bool:
        return True

    def reveal(self, what: Any) -> None:
        """Shows the thing that another page passed to `context.go`."""

    def take_files(self, paths: list[Path]) -> bool:
        """Files were dropped on the window. False leaves them to another page."""
        return False

    def leave(self) -> None:
        """Another page is about to show, or the window to close."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh_if_shown()

    def _library_changed(self, change: object) -> None:
        if self.is_affected_by(change):
            self._is_stale = True
            if not self._refresh_soon.isActive():
                self._refresh_soon.start()

    def _refresh_if_shown(self) -> None:
        if self._is_stale and self.isVisible():
            self._is_stale = False
            self.refresh()
