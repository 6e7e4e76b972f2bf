"""The students of a class by its assignments."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from fluency_desktop.library.growth.class_growth import ClassGrowth, Column, Reader, Standing
from fluency_desktop.library.growth.trends import points_of
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.growth import cell_text, figure_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Card, Label, plain_tooltip
from fluency_desktop.ui.widgets.tables import Index, TableView
from fluency_desktop.ui.widgets.theme import Tone, colours

_ROOT, _Role = QModelIndex(), Qt.ItemDataRole
_TONES = {Standing.AT_GOAL: Tone.SUCCESS, Standing.LOW: Tone.WARNING}
_SIGNS = {Standing.AT_GOAL: "✓", Standing.LOW: "!"}
_NAME_LETTERS, _ROW_LETTERS = 24, 102
_COLUMN_LETTERS = 17, 26  # the least, and the most where a few columns share the row


class GridModel(QAbstractTableModel):
    """Its first row is the class's."""

    def __init__(self, fitted: Callable[[str], str]) -> None:
        """`fitted` cuts a name short for its column, since Qt would cut the date off too."""
        super().__init__()
        self.fitted = fitted
        self.growth: ClassGrowth | None = None
        self.readers: list[Reader | None] = []
        self.columns: list[Column] = []

    def show_growth(self, growth: ClassGrowth) -> None:
        self.beginResetModel()
        self.growth, self.readers, self.columns = growth, [None, *growth.readers], growth.columns
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.readers)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if not self.growth or role not in (_Role.DisplayRole, _Role.ForegroundRole, _Role.BackgroundRole):
            return None
        text, tone = self._cell(self.growth, self.readers[index.row()], self.columns[index.column()])
        if role == _Role.DisplayRole:
            return text
        return tone and QColor(colours().tone(tone) if role == _Role.ForegroundRole else colours().wash(tone))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical and section < len(self.readers):
            reader = self.readers[section]
            text = reader.student.name if reader else tr("Class median")
        elif orientation is Qt.Orientation.Horizontal and section < len(self.columns):
            name, when = self.columns[section].occasion.name, day(self.columns[section].when)
            text = f"{self.fitted(name) if role == _Role.DisplayRole else name}\n{when}"
        else:
            return None
        return text if role == _Role.DisplayRole else plain_tooltip(text)

    @staticmethod
    def _cell(growth: ClassGrowth, reader: Reader | None, column: Column) -> tuple[str, Tone | None]:
        if not reader:
            return figure_text(growth.metric, column.median), Tone.INFO
        if not (result := reader.results.get(column.occasion.id)):
            if reader.student.id in column.absent:
                return tr("Absent"), None
            return cell_text(growth.metric, None) if column.is_for(reader.student.id) else "", None
        text = cell_text(growth.metric, result)
        if not (points := points_of([result], growth.metric)):
            return text, Tone.NEUTRAL
        standing = growth.standing(reader, points[0])
        return (f"{text} {_SIGNS[standing]}", _TONES[standing]) if standing else (text, None)


class _Washed(QStyledItemDelegate):
    """The style sheet leaves a cell's own background out."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if wash := index.data(_Role.BackgroundRole):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(wash)
            painter.drawRoundedRect(option.rect.adjusted(4, 3, -4, -4), 6, 6)
            painter.restore()
        super().paint(painter, option, index)


class GridTab(Card):
    def __init__(self, context: Context) -> None:
        self._context, self.model = context, GridModel(self._fitted)
        self.table = TableView(tr("Students by assignments"), self.model)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.setItemDelegate(_Washed(self.table))
        self.table.setCornerButtonEnabled(False)
        names = self.table.verticalHeader()
        names.show()
        names.setHighlightSections(False)
        names.setFixedWidth(_NAME_LETTERS * self.table.fontMetrics().averageCharWidth())
        names.setTextElideMode(Qt.TextElideMode.ElideRight)
        key = tr(
            "✓ At the goal.  ! Under the line to the goal, or far below the class.  – Nothing handed in.  "
            "Double-click a result to hear it."
        )
        super().__init__((self.table, 1), Label(key, "caption", wrap=True), margin=12)
        self.table.activated.connect(self._open)

    def show_growth(self, growth: ClassGrowth) -> None:
        """Another class starts at its latest assignments."""
        before, bars = self.model.growth, (self.table.horizontalScrollBar(), self.table.verticalScrollBar())
        is_same = before and before.school_class.id == growth.school_class.id
        places = [bar.value() for bar in bars] if is_same else [2**30, 0]
        letters = max(_COLUMN_LETTERS[0], min(_COLUMN_LETTERS[1], _ROW_LETTERS // (len(growth.columns) or 1)))
        self.table.horizontalHeader().setDefaultSectionSize(
            letters * self.table.fontMetrics().averageCharWidth()
        )
        self.model.show_growth(growth)
        self.table.updateGeometries()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)

    def _fitted(self, name: str) -> str:
        header = self.table.horizontalHeader()
        room = header.defaultSectionSize() - 3 * header.fontMetrics().averageCharWidth()
        return header.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)

    def _open(self, index: QModelIndex) -> None:
        reader, occasion = self.model.readers[index.row()], self.model.columns[index.column()].occasion
        self._context.go(
            "review", Selection(occasion.class_id, occasion.id, reader.student.id if reader else None)
        )
