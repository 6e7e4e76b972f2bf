"""Tells the user about an unexpected error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from fluency_desktop import problems
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.widgets.basics import Button, Label
from fluency_desktop.ui.widgets.dialogs import Dialog
from fluency_desktop.ui.widgets.theme import Appearance, apply_theme

_ADVICE = tr_later(
    "This is a fault in the app, not in what you did. Everything already saved is safe. "
    "If it happens again, restart the app, and send these details with your report."
)
_NOTE = tr_later("They hold no names, texts or sound, and are kept in the library folder as {log}.")


class CopyButton(Button):
    def __init__(self, title: str) -> None:
        super().__init__(title, self._copy, icon="file")
        self.content = ""

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.content)
        self.set(tr("Copied"), "check")


class ProblemDialog(Dialog):
    def __init__(self, parent: QWidget | None, outline: str) -> None:
        details = QPlainTextEdit(f"{problems.about()}\n{outline}", readOnly=True)
        details.setAccessibleName(tr("Details"))
        details.setFixedHeight(140)
        note = Label(tr(_NOTE, log=problems.LOG_NAME), "caption", wrap=True)
        items = Label(tr(_ADVICE), wrap=True), details, note
        super().__init__(
            parent, tr("Something went wrong"), *items, accept=tr("Close"), cancel=None, width=560
        )
        self.copy_button = CopyButton(tr("Copy the details"))
        self.copy_button.content = details.toPlainText()
        self.buttons.insertWidget(0, self.copy_button)
        self.accept_button.setFocus()


class _DialogOpener(QObject):
    arrived = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._dialog: ProblemDialog | None = None
        self.arrived.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def _show(self, outline: str) -> None:
        """One at a time, and never modal, so that an error that keeps coming cannot trap the user."""
        if not (self._dialog and shiboken6.isValid(self._dialog)):
            parent = QApplication.activeModalWidget() or QApplication.activeWindow()
            self._dialog = ProblemDialog(parent, outline)
            self._dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._dialog.show()


class _DialogHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._opener = _DialogOpener()

    def emit(self, record: logging.LogRecord) -> None:
        self._opener.arrived.emit(record.msg)


@contextmanager
def problems_shown(home: Path) -> Iterator[None]:
    """Logs and shows every unexpected error. One that ends the app is shown first."""
    handler = _DialogHandler()
    with problems.logged(home):
        problems.LOGGER.addHandler(handler)
        try:
            try:
                yield
            finally:
                problems.LOGGER.removeHandler(handler)
        except Exception as error:
            problems.record(error)
            apply_theme(Appearance.SYSTEM)
            ProblemDialog(None, problems.outline(error)).ask()
            raise SystemExit(1) from error
