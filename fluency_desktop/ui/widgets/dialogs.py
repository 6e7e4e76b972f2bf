"""Questions and file choosers. Call them as `dialogs.confirm(...)`, so that a test can answer them."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Item, Label, column, row

_RECORDINGS = "*.wav *.flac *.mp3 *.m4a *.aac *.ogg *.opus *.webm *.amr *.3gp *.wma *.mp4 *.mov *.qta"


class Dialog(QDialog):
    """A title, a column of content, and buttons. `accept_button` is the one that Enter presses."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        *items: Item,
        accept: str = "",
        cancel: str | None = "",
        danger: bool = False,
        width: int = 440,
    ) -> None:
        """The buttons say OK and Cancel unless they are named. `cancel=None` leaves that one out."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.accept_button = Button(accept or tr("OK"), self.accept, role="danger" if danger else "primary")
        self.accept_button.setDefault(not danger)
        cancelling = [] if cancel is None else [Button(cancel or tr("Cancel"), self.reject)]
        self.buttons = row(STRETCH, *cancelling, self.accept_button)
        self.body = column(Label(title, "heading", wrap=True), *items, 4, self.buttons, margin=22)
        self.setLayout(self.body)
        self.setMinimumWidth(width)

    def showEvent(self, event: QShowEvent) -> None:
        # Qt sizes a dialog for the width that it would like, which cuts off text wrapped at another.
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        super().showEvent(event)

    def ask(self) -> bool:
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted


def tell(parent: QWidget | None, title: str, text: str) -> None:
    Dialog(parent, title, Label(text, wrap=True), cancel=None).ask()


def confirm(parent: QWidget | None, title: str, text: str, action: str, *, danger: bool = False) -> bool:
    return Dialog(parent, title, Label(text, wrap=True), accept=action, danger=danger).ask()


def ask_text(
    parent: QWidget | None,
    title: str,
    prompt: str,
    text: str = "",
    *,
    action: str = "",
    secret: bool = False,
) -> str | None:
    """None when the user cancels. An empty answer cannot be given."""
    field = QLineEdit(text)
    field.setAccessibleName(prompt)
    field.setMaxLength(200)
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    dialog = Dialog(parent, title, Label(prompt, "muted", wrap=True), field, accept=action)
    field.textChanged.connect(lambda typed: dialog.accept_button.setEnabled(bool(typed.strip())))
    dialog.accept_button.setEnabled(bool(text.strip()))
    field.selectAll()
    field.setFocus()
    return field.text().strip() if dialog.ask() else None


def recording_kinds() -> str:
    return ";;".join([tr("Recordings") + f" ({_RECORDINGS})", tr("All files") + " (*)"])


def open_file(parent: QWidget | None, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(name) if name else None


def open_files(parent: QWidget | None, title: str, kinds: str = "") -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def open_folder(parent: QWidget | None, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def save_file(parent: QWidget | None, title: str, name: str, kinds: str = "") -> Path | None:
    """A name typed without an ending gets that of the suggested `name`, before the overwrite question."""
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    chooser = QFileDialog(parent, title, str(documents / name), kinds)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(Path(name).suffix)
    chosen = Path(chooser.selectedFiles()[0]) if chooser.exec() else None
    chooser.deleteLater()
    return chosen
