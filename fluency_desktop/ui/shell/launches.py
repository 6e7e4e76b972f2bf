"""One window for each library: a later launch hands its files to the first, and ends.

It leaves them as a note in a folder that the first watches, so no socket is opened.
"""

import json
import platform
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QEvent, QFileSystemWatcher, QLockFile, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from fluency_desktop.paths import APP_NAME
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.theme import Appearance, apply_theme

FOLDER = "launches"
PATIENCE_SECONDS = 20.0
_RETRY_SECONDS = 0.04
# A library on a network drive may be open on another computer, whose window must not take our files.
_ENDING = f".{zlib.crc32(platform.node().encode()):x}"
_NO_ANSWER = tr_later(
    "Another window is using this library, perhaps on another computer, and does not answer. "
    "Close it, or wait a moment, and try again."
)


class Application(QApplication):
    """macOS starts no second process: it sends each double-clicked file as an event."""

    files_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.files_opened.emit([Path(event.file())])
            return True
        return super().event(event)


class Launches(QObject):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._folder = home / FOLDER
        self._lock = QLockFile(str(self._folder / "window.lock"))
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._read_notes)
        self._waiting: list[Path] = []
        self._receiver: tuple[QWidget, Callable[[Sequence[Path]], object]] | None = None
        # A file manager may start a launch for each of the files that were opened together.
        self._gathering = QTimer(self, singleShot=True, interval=250)
        self._gathering.timeout.connect(self._deliver)

    def is_first(self, files: Sequence[Path]) -> bool:
        """If not, the window that is open has taken the files, or the user has been told why it has not."""
        # A folder that cannot be written is for the library to explain.
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._is_taken() and self._offer([path.absolute() for path in files]):
                return False
            self._watcher.addPath(str(self._folder))
            self._read_notes()
        self._waiting[:0] = files
        return True

    def deliver_to(self, window: QWidget, open_files: Callable[[Sequence[Path]], object]) -> None:
        """This launch's own files, and from now on those of later ones."""
        self._receiver = window, open_files
        if self._waiting:
            QTimer.singleShot(0, self, self._deliver)

    def receive(self, files: Sequence[Path]) -> None:
        self._waiting += files
        self._gathering.start()

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._gathering.stop()
        self._lock.unlock()

    def _is_taken(self) -> bool:
        return not self._lock.tryLock(0) and self._lock.error() is QLockFile.LockError.LockFailedError

    def _offer(self, files: Sequence[Path]) -> bool:
        """False if the other window closed without taking them."""
        if sys.platform == "win32":
            import ctypes

            # Windows lets a window come to the front only by leave of the program that the user started.
            ctypes.windll.user32.AllowSetForegroundWindow(-1)
        draft = self._folder / uuid4().hex
        draft.write_text(json.dumps([str(path) for path in files]), "ascii")
        note, deadline = draft.rename(draft.with_suffix(_ENDING)), time.monotonic() + PATIENCE_SECONDS
        while note.exists() and (is_taken := self._is_taken()) and time.monotonic() < deadline:
            time.sleep(_RETRY_SECONDS)
        try:
            note.unlink()
        except FileNotFoundError:
            return True
        if is_taken:
            apply_theme(Appearance.SYSTEM)
            dialogs.tell(None, tr("{app} is already open", app=APP_NAME), tr(_NO_ANSWER))
        return is_taken

    def _read_notes(self) -> None:
        for note in self._folder.glob(f"*{_ENDING}"):
            try:
                is_awaited = time.time() - note.stat().st_mtime < 2 * PATIENCE_SECONDS
                content = note.read_bytes()
                note.unlink()
            except OSError:  # on Windows, a virus scanner may hold a new file for a moment
                QTimer.singleShot(500, self, self._read_notes)
                return
            if is_awaited:
                self.receive([Path(name) for name in json.loads(content)])

    def _deliver(self) -> None:
        if not self._receiver:
            return
        window, open_files = self._receiver
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        if isinstance(question := QApplication.activeModalWidget(), QDialog):
            # The page must not change under a question that is about it.
            question.activateWindow()
            question.finished.connect(lambda: self._gathering.start())
        else:
            window.activateWindow()
            files, self._waiting = self._waiting, []
            open_files(files)
