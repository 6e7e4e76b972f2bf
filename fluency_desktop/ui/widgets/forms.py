"""Fields with their titles, and the dialog that reads pasted text or a file."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QDateEdit, QLineEdit, QPlainTextEdit, QWidget

from fluency_desktop.library.storage.names import MAX_NAME_CHARACTERS
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Button, Item, Label, column, row
from fluency_desktop.ui.widgets.tables import Table
from fluency_desktop.ui.widgets.theme import Tone


def labelled(title: str, field: QWidget) -> Item:
    field.setAccessibleName(field.accessibleName() or title)
    return column(Label(title, "strong"), field, gap=4)


def name_field(text: str = "", example: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setMaxLength(MAX_NAME_CHARACTERS)
    field.setPlaceholderText(example and tr("For example, {name}", name=example))
    return field


class DayField(QDateEdit):
    def __init__(self, day: date) -> None:
        super().__init__(QDate(day.year, day.month, day.day))
        self.setCalendarPopup(True)
        self.setDisplayFormat(QLocale().dateFormat(QLocale.FormatType.LongFormat))
        for weekday in Qt.DayOfWeek:  # Qt's weekends are bright red
            self.calendarWidget().setWeekdayTextFormat(weekday, QTextCharFormat())

    def value(self) -> date:
        day = self.date()
        return date(day.year(), day.month(), day.day())


def file_kinds(title: str, suffixes: Sequence[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)});;" + tr("All files") + " (*)"


class PasteDialog[Row](dialogs.Dialog):
    """Text at the left, typed or from a file; at the right, how it was understood. Nothing is saved yet."""

    def __init__(
        self,
        context: Context,
        parent: QWidget,
        title: str,
        *,
        name: QLineEdit,
        subject: str,
        preview: Table[Row],
        opener: tuple[str, str],
        accept: str,
        width: int,
        choices: Sequence[Item] = (),
        preview_share: int = 1,
    ) -> None:
        """An empty `name` is asked for. `opener` is a button's text, and the kinds of file that it offers."""
        self._context, self._is_new = context, not name.text()
        self.rows: list[Row] = []
        self.name, self.preview = name, preview
        self.pasted, self.found, self.problem = QPlainTextEdit(), Label("", "strong"), Banner()
        self.pasted.setAccessibleName(subject)
        self.pasted.setTabChangesFocus(True)
        open_button = Button(opener[0], lambda: self._choose_file(opener[1]), icon="file")
        sides = row(
            (column(Label(subject, "strong"), (self.pasted, 1), open_button, gap=6), 1),
            (column(self.found, (preview, 1), *choices, gap=6), preview_share),
            gap=14,
        )
        naming = [labelled(tr("Name"), name)] if self._is_new else []
        super().__init__(parent, title, *naming, (sides, 1), self.problem, accept=accept, width=width)
        self.setMinimumHeight(500)
        name.textChanged.connect(self._enable)
        self.pasted.textChanged.connect(self._read_paste)
        self._show_rows([])

    def open_path(self, path: Path) -> None:
        if not self.name.text():
            self.name.setText(path.stem)
        self._read_file(path)

    def _read_file(self, path: Path) -> None:
        raise NotImplementedError

    def _read_paste(self) -> None:
        raise NotImplementedError

    def _summary(self) -> str:
        raise NotImplementedError

    def _choose_file(self, kinds: str) -> None:
        if path := dialogs.open_file(self, tr("Open a file"), kinds):
            self.open_path(path)

    def _read(self, reader: Callable[[], list[Row]]) -> None:
        self.accept_button.setEnabled(False)
        self._context.tasks.run(reader, self._show_rows, self._unreadable, owner=self, key="text")

    def _show_rows(self, rows: list[Row]) -> None:
        self.rows = rows
        self.problem.hide()
        self.preview.set_rows(rows)
        self.found.setText(self._summary() if rows else tr("Preview"))
        self._enable()

    def _unreadable(self, error: Exception) -> None:
        self._show_rows([])
        self._failed(error)
        self.accept_button.setEnabled(False)

    def _failed(self, error: Exception) -> None:
        self.problem.say(explain(error), Tone.ERROR)

    def _enable(self) -> None:
        self.accept_button.setEnabled(bool(self.name.text().strip()) and bool(self.rows))
