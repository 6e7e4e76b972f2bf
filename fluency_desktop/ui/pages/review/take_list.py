"""The list of takes. It holds their ids, and reads only the rows that come into view."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fluency_desktop.analysis.records import Status
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take, get_takes
from fluency_desktop.library.takes.review import Order, Show, SortBy
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.scale import score_text
from fluency_desktop.messages.takes import first_concern
from fluency_desktop.translation import listing, number, tr, tr_count, tr_later
from fluency_desktop.ui.widgets.basics import STRETCH, Card, ElidedLabel, combo, plain_tooltip, row
from fluency_desktop.ui.widgets.tables import Index, TableView
from fluency_desktop.ui.widgets.take.score import score_colour
from fluency_desktop.ui.widgets.theme import colours, font, icon, paint_icon, translucent

_COLUMNS = (
    (tr_later("Student"), SortBy.STUDENT),
    (tr_later("Text"), SortBy.TEXT),
    (tr_later("Date"), SortBy.RECORDED),
    (tr_later("Score"), SortBy.SCORE),
)
_SHOWS = {
    Show.ALL: tr_later("All takes"),
    Show.TO_CHECK: tr_later("To check"),
    Show.UNSCORED: tr_later("Unscored"),
    Show.MINE: tr_later("With my score"),
    Show.COMMENTED: tr_later("With a comment"),
    Show.LATE: tr_later("Late"),
}
_TEXT, _DATE, _SCORE = 1, 2, 3
_BLOCK, _BLOCKS_KEPT = 50, 20
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def _cell(take: Take, column: int) -> str:
    if column == _SCORE:
        value = "" if take.result is None else score_text(take.result)
        whose = tr("your score") if take.teachers_score else tr("your marks") if take.marked else ""
        late = tr("late") if take.is_late else ""
        return listing(filter(None, (value, whose, first_concern(take), late)), "unit-short")
    if column == _DATE:
        return day(take.recorded)
    if column == _TEXT:
        unknown = tr("Free speech") if take.status is Status.SCORED else "–"
        return " ".join((take.text or unknown)[:300].split())
    return take.student_name or take.file_name or tr("Unknown")


class TakesModel(QAbstractTableModel):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self.ids: list[int] = []
        self._blocks: dict[int, dict[int, Take]] = {}

    def set_ids(self, ids: list[int]) -> None:
        self._blocks.clear()
        if ids != self.ids:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()

    def take(self, number: int) -> Take | None:
        """None if it was deleted a moment ago."""
        block = number // _BLOCK
        if block not in self._blocks:
            if len(self._blocks) > _BLOCKS_KEPT:
                self._blocks.clear()
            found = get_takes(self._library, self.ids[block * _BLOCK : (block + 1) * _BLOCK])
            self._blocks[block] = {take.id: take for take in found}
        return self._blocks[block].get(self.ids[number])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ForegroundRole and index.column() in (_TEXT, _DATE):
            return QColor(colours().muted)
        if role in (_Role.DisplayRole, _Role.ToolTipRole) and (take := self.take(index.row())):
            text = _cell(take, index.column())
            return text if role == _Role.DisplayRole else plain_tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return tr(_COLUMNS[section][0])
        return None


class _ScoreCell(QStyledItemDelegate):
    """The score that counts, with a pencil for the teacher's work, a warning, and a clock if it is late."""

    def __init__(self, model: TakesModel) -> None:
        super().__init__(model)
        self._model = model

    def displayText(self, value: Any, locale: Any) -> str:
        return ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (take := self._model.take(index.row())):
            return
        theme, concern = colours(), first_concern(take)
        if take.result is None:
            text, colour = concern, theme.warning
        else:
            text, colour = number(take.result, ".1f"), score_colour(take.result)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(12, QFont.Weight.DemiBold))
        width = max(38, painter.fontMetrics().horizontalAdvance(text) + 14)
        pill = QRectF(option.rect.left() + 8, option.rect.center().y() - 10, width, 21)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, 0.13))
        painter.drawRoundedRect(pill, 10, 10)
        painter.setPen(QColor(colour))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
        marks = [("edit", theme.muted)] if take.teachers_score or take.marked else []
        marks += [("warning", theme.warning)] if concern and take.result is not None else []
        marks += [("clock", theme.warning)] if take.is_late else []
        for place, (name, tint) in enumerate(marks):
            paint_icon(painter, name, tint, QRectF(pill.right() + 5 + 19 * place, pill.top() + 3, 15, 15))
        painter.restore()


class TakeList(Card):
    query_changed = Signal()  # the filter or the order
    chosen = Signal()

    def __init__(self, library: Library) -> None:
        self.search, self.kind = QLineEdit(), combo(tr("Which takes to show"))
        self.doubtful_first, self.count = (
            QCheckBox(tr("Takes to check first")),
            ElidedLabel("", "caption"),
        )
        self.takes = TakesModel(library)
        self.table = TableView(tr("Takes"), self.takes, many=True)
        super().__init__(
            row((self.search, 1), self.kind),
            row(self.doubtful_first, STRETCH, self.count),
            (self.table, 1),
            margin=12,
        )
        self.search.setPlaceholderText(tr("Search names and text"))
        self.search.setAccessibleName(tr("Search names, texts and comments"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(200)
        self.search.addAction(icon("search", colours().faint), QLineEdit.ActionPosition.LeadingPosition)
        self.kind.setMinimumContentsLength(8)
        self.setMinimumWidth(280)
        for show, title in _SHOWS.items():
            self.kind.addItem(tr(title), show)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, width in ((_DATE, 66), (_SCORE, 112)):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.table.setColumnWidth(column, width)
        self.table.setItemDelegateForColumn(_SCORE, _ScoreCell(self.takes))
        typing = QTimer(self, singleShot=True, interval=30)
        typing.timeout.connect(self.query_changed)
        self.search.textChanged.connect(lambda: typing.start())
        for signal in (
            self.kind.currentIndexChanged,
            self.doubtful_first.toggled,
            header.sortIndicatorChanged,
        ):
            signal.connect(self.query_changed)
        self.table.selectionModel().currentRowChanged.connect(self.chosen)

    @property
    def order(self) -> Order:
        header = self.table.horizontalHeader()
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        return Order(_COLUMNS[header.sortIndicatorSection()][1], descending, self.doubtful_first.isChecked())

    @property
    def current_id(self) -> int | None:
        index = self.table.currentIndex()
        return self.takes.ids[index.row()] if index.isValid() else None

    def selected_ids(self) -> list[int]:
        spans = self.table.selectionModel().selection()
        ranges = [spans.at(number) for number in range(spans.count())]
        ids = [take for span in ranges for take in self.takes.ids[span.top() : span.bottom() + 1]]
        return ids or ([] if self.current_id is None else [self.current_id])

    def show_ids(self, ids: list[int], to_check: int, *, from_top: bool) -> None:
        """After an edit it stays with the same take, or with the one that took its place."""
        current, number = self.current_id, max(0, self.table.currentIndex().row())
        scrolled = self.table.verticalScrollBar().value()
        self.takes.set_ids(ids)
        counts = [tr_count(len(ids), "{count} take", "{count} takes")]
        counts += [tr_count(to_check, "{count} to check", "{count} to check")] if to_check else []
        self.count.setText(" · ".join(counts))
        self.table.viewport().update()
        if ids and (from_top or not self.table.currentIndex().isValid()):
            self.table.updateGeometries()
            self.table.verticalScrollBar().setValue(scrolled)
            number = 0 if from_top else ids.index(current) if current in ids else min(number, len(ids) - 1)
            self._choose(number)

    def step(self, by: int) -> None:
        if 0 <= (number := self.table.currentIndex().row() + by) < len(self.takes.ids):
            self._choose(number)

    def _choose(self, number: int) -> None:
        flag = QItemSelectionModel.SelectionFlag
        self.table.selectionModel().setCurrentIndex(
            self.takes.index(number, 0), flag.ClearAndSelect | flag.Rows
        )
        self.table.scrollTo(self.table.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.setColumnHidden(_DATE, self.width() < 400)
        self.table.setColumnHidden(_TEXT, self.width() < 340)
        super().resizeEvent(event)
