"""The list at the side of a page, from which one class or one set is chosen."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from fluency_desktop.ui.widgets.basics import boxed, column, row
from fluency_desktop.ui.widgets.tables import Index
from fluency_desktop.ui.widgets.theme import colours, font

_KEY, _CAPTION = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleDescriptionRole


class NameList(QListWidget):
    chosen = Signal(object)  # the entry's key

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedWidth(200)
        self.setItemDelegate(_TwoLines(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(5, 5, 5, 5)
        self.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(_KEY)) if item else None)

    def show_entries(self, entries: Sequence[tuple[object, str, str]], current: object) -> None:
        """Each is a key, a name and a caption."""
        with QSignalBlocker(self):
            self.clear()
            for key, name, caption in entries:
                item = QListWidgetItem(name, self)
                item.setData(_KEY, key)
                item.setData(_CAPTION, caption)
                if key == current:
                    self.setCurrentItem(item)


class ListAndPanel(QWidget):
    """The list beside a panel about the chosen entry. Without entries, `empty` stands in for both."""

    def __init__(self, name: str, panel: QLayout, empty: QWidget, actions: QWidget) -> None:
        """`actions` are hidden while `empty` shows, which has its own."""
        super().__init__()
        self.names, self._empty, self._actions = NameList(name), empty, actions
        self._filled = boxed(row(self.names, (panel, 1), gap=18))
        self.setLayout(column(empty, self._filled))
        for widget in (empty, self._filled):
            widget.hide()

    def show_entries(self, entries: Sequence[tuple[object, str, str]], current: object) -> None:
        self._empty.setVisible(not entries)
        for widget in (self._filled, self._actions):
            widget.setVisible(bool(entries))
        self.names.show_entries(entries, current)


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 54)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = colours(), option.rect.adjusted(1, 1, -1, -1)
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_chosen or option.state & QStyle.StateFlag.State_MouseOver:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(theme.focus) if has_focus else QColor(Qt.GlobalColor.transparent))
            painter.setBrush(QColor(theme.accent_soft if is_chosen else theme.well))
            painter.drawRoundedRect(box, 7, 7)
        for text, type_face, colour, baseline in (
            (
                index.data(),
                font(13, QFont.Weight.DemiBold),
                theme.accent_text if is_chosen else theme.text,
                22,
            ),
            (index.data(_CAPTION), font(12), theme.muted, 40),
        ):
            painter.setFont(type_face)
            painter.setPen(QColor(colour))
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width() - 20)
            painter.drawText(box.left() + 11, box.top() + baseline, fitted)
        painter.restore()
