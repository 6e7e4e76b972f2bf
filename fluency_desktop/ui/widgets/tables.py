"""A table of records, described by its columns. Only the rows in view are ever formatted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from fluency_desktop.ui.widgets.basics import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class Column[Row]:
    title: str
    text: Callable[[Row], str]
    width: int | None = None  # None shares the space that is left
    sort_key: Callable[[Row], Any] | None = None  # by default the text; None values sort last
    colour: Callable[[Row], str | None] | None = None
    numeric: bool = False

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class RowsModel[Row](QAbstractTableModel):
    def __init__(self, columns: Sequence[Column[Row]]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: list[Row] = []
        self._order: tuple[int, bool] | None = None

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = self._sorted(rows)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, record = self.columns[index.column()], self.rows[index.row()]
        if role == _Role.DisplayRole:
            return column.text(record)
        if role == _Role.TextAlignmentRole:
            return column.alignment
        if role == _Role.ForegroundRole and column.colour and (colour := column.colour(record)):
            return QColor(colour)
        return plain_tooltip(column.text(record)[:600]) if role == _Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == _Role.DisplayRole:
            return self.columns[section].title
        return self.columns[section].alignment if role == _Role.TextAlignmentRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order is Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self.set_rows(self.rows)

    def _sorted(self, rows: Sequence[Row]) -> list[Row]:
        if not self._order:
            return list(rows)
        column = self.columns[self._order[0]]
        key = column.sort_key or (lambda record: column.text(record).casefold())
        keys = [key(record) for record in rows]
        known = (number for number, value in enumerate(keys) if value is not None)
        places = sorted(known, key=keys.__getitem__, reverse=self._order[1])
        return [rows[n] for n in places] + [rows[n] for n, value in enumerate(keys) if value is None]


class TableView(QTableView):
    """The app's look and keys for any model. Tab leaves the table; Enter activates a row."""

    def __init__(self, name: str, model: QAbstractItemModel, *, many: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setModel(model)
        model.setParent(self)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        mode = QAbstractItemView.SelectionMode
        self.setSelectionMode(mode.ExtendedSelection if many else mode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(36)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() is QAbstractItemView.State.EditingState
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.currentIndex().isValid()
            and not is_editing
        ):
            self.activated.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class Table[Row](TableView):
    current_changed = Signal(object)  # the record
    opened = Signal(object)  # the record, on Enter or a double click

    def __init__(
        self, name: str, columns: Sequence[Column[Row]], *, sortable: bool = True, many: bool = False
    ) -> None:
        self.records = RowsModel(columns)
        super().__init__(name, self.records, many=many)
        self.setSortingEnabled(sortable)
        for number, column in enumerate(columns):
            if column.width is None:
                self.horizontalHeader().setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
            else:
                self.setColumnWidth(number, column.width)
        self.selectionModel().currentRowChanged.connect(self._announce)
        self.activated.connect(lambda index: self.opened.emit(self.records.rows[index.row()]))

    def set_rows(self, rows: Sequence[Row]) -> None:
        position = self.verticalScrollBar().value()
        self.records.set_rows(rows)
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def current(self) -> Row | None:
        index = self.currentIndex()
        return self.records.rows[index.row()] if index.isValid() else None

    def selected(self) -> list[Row]:
        spans = self.selectionModel().selection()
        numbers = {
            n for i in range(spans.count()) for n in range(spans.at(i).top(), spans.at(i).bottom() + 1)
        }
        return [self.records.rows[number] for number in sorted(numbers)]

    def select_first(self, matches: Callable[[Row], bool]) -> bool:
        number = next((n for n, record in enumerate(self.records.rows) if matches(record)), None)
        if number is not None:
            self.setCurrentIndex(self.records.index(number, 0))
        return number is not None

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.current_changed.emit(self.records.rows[index.row()])
