"""A list of anchors, or of suggestions: click to listen, drag to move."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fluency_desktop.library.anchors.corpus import is_altered
from fluency_desktop.library.anchors.curation import Tile
from fluency_desktop.messages.anchors import tile_note, tile_speaker, tile_warning
from fluency_desktop.messages.scale import bucket_name
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import listing, tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import plain_tooltip
from fluency_desktop.ui.widgets.clips import toggle_clip
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.tables import Index
from fluency_desktop.ui.widgets.theme import colours, font, paint_icon, translucent

TILE_HEIGHT = 50
TILE_TYPE = "application/x-fluency-anchor"
_SIDE_BUTTON = 30


def dragged_tile(event: QDropEvent) -> Tile | None:
    data = event.mimeData()
    return data.tile if isinstance(data, TileData) else None


class TileData(QMimeData):
    def __init__(self, tile: Tile) -> None:
        super().__init__()
        self.tile = tile
        self.setData(TILE_TYPE, b"")


class TileList(QListWidget):
    placed = Signal(object, int)  # a tile, and the bucket that it should be in
    removed = Signal(object)

    def __init__(self, context: Context, bucket: int, name: str) -> None:
        super().__init__()
        self.context, self.bucket = context, bucket
        self.tiles: Sequence[Tile] = ()
        self.is_editable = False
        self.setAccessibleName(name)
        self.setProperty("role", "plain")
        self.setItemDelegate(_TilePainter(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setDropIndicatorShown(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        for signal in (context.player.started, context.player.stopped):
            signal.connect(self._redraw)
        keys = {str(k): partial(self._place, k) for k in BUCKETS} | {"Return": partial(self._place, bucket)}
        bind_keys(self, {**keys, "Space": self.listen, "Del": self._remove, "Backspace": self._remove})

    @property
    def current(self) -> Tile | None:
        return self.tiles[self.currentRow()] if 0 <= self.currentRow() < len(self.tiles) else None

    def show_tiles(self, tiles: Sequence[Tile], *, editable: bool) -> None:
        self.is_editable = editable
        mode = QAbstractItemView.DragDropMode
        self.setDragDropMode(mode.DragDrop if editable else mode.NoDragDrop)
        if tiles == self.tiles:
            return
        number, scrolled, self.tiles = self.currentRow(), self.verticalScrollBar().value(), tiles
        self.clear()
        for tile in tiles:
            speaker, warning, note = tile_speaker(tile), tile_warning(tile), tile_note(tile)
            item = QListWidgetItem(listing(filter(None, (speaker, warning, note)), "unit-short"), self)
            lines = (speaker, tile.text[:300], warning, note)
            item.setToolTip(plain_tooltip("\n".join(filter(None, lines))))
        if self.window().focusWidget() is self:
            self.setCurrentRow(min(number, len(tiles) - 1))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def listen(self) -> None:
        if (tile := self.current) and tile.audio:
            toggle_clip(self.context, self, tile.audio)
        elif tile and is_altered(tile.key or ""):
            self.context.notify(
                tr("This is a corpus reading, made more halting by computer. It has no audio.")
            )
        elif tile:
            self.context.notify(tr("The audio of this anchor is not on this computer."))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_editable and not self.tiles:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                box = QRectF(0.5, 0.5, self.viewport().width() - 1, 2 * TILE_HEIGHT - 4)
                painter.setPen(QPen(QColor(colours().outline), 1, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(box, 8, 8)
                painter.setPen(QColor(colours().muted))
                painter.setFont(font(12))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, tr("Drag a take here,\nor label more"))

    def mimeTypes(self) -> list[str]:
        return [TILE_TYPE]

    def startDrag(self, actions: Qt.DropAction) -> None:
        if tile := self.current:
            drag = QDrag(self)
            drag.setMimeData(TileData(tile))
            drag.setPixmap(self.viewport().grab(self.visualItemRect(self.currentItem())))
            drag.setHotSpot(QPoint(24, TILE_HEIGHT // 2))
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(self.is_editable and dragged_tile(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if tile := dragged_tile(event):
            event.accept()
            self.placed.emit(tile, self.bucket)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_click = (
            event.button() is Qt.MouseButton.LeftButton and self.indexAt(point).row() == self.currentRow()
        )
        super().mouseReleaseEvent(event)
        if not (is_click and (tile := self.current)):
            return
        if not self.is_editable or point.x() < self.viewport().width() - _SIDE_BUTTON:
            self.listen()
        elif tile.key is None:
            self._place(self.bucket)
        else:
            self._remove()

    def _redraw(self) -> None:
        self.viewport().update()

    def _place(self, bucket: int) -> None:
        if self.is_editable and self.current:
            self.placed.emit(self.current, bucket)

    def _remove(self) -> None:
        if self.is_editable and self.current and self.current.key:
            self.removed.emit(self.current)

    def _show_menu(self, point: QPoint) -> None:
        if not (tile := self.current):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Listen\tSpace"), self.listen)
        for k in BUCKETS if self.is_editable else ():
            if k != self.bucket or not tile.key:
                title = (
                    tr("Move to {rating}\t{key}", rating=bucket_name(k), key=k)
                    if tile.key
                    else tr("Add to {rating}\t{key}", rating=bucket_name(k), key=k)
                )
                menu.addAction(title, partial(self.placed.emit, tile, k))
        if self.is_editable and tile.key:
            menu.addAction(tr("Remove\tDel"), partial(self.removed.emit, tile))
        menu.popup(self.viewport().mapToGlobal(point))


class _TilePainter(QStyledItemDelegate):
    def __init__(self, tiles: TileList) -> None:
        super().__init__(tiles)
        self._list = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, TILE_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, tile = colours(), self._list.tiles[index.row()]
        box = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -4.5)
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        is_active = has_focus or bool(option.state & QStyle.StateFlag.State_MouseOver)
        is_playing = tile.audio is not None and self._list.context.player.source == tile.audio
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill = theme.warning_soft if tile.misfit else theme.well if tile.key else theme.card
        edge = theme.focus if has_focus else theme.outline if is_active or not tile.key else fill
        painter.setPen(QPen(QColor(edge), 1, Qt.PenStyle.SolidLine if tile.key else Qt.PenStyle.DashLine))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, 8, 8)
        colour = theme.bucket(tile.bucket) if tile.audio else theme.faint
        disc = QRectF(box.left() + 7, box.center().y() - 13, 26, 26)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, 1 if is_playing else 0.15))
        painter.drawEllipse(disc)
        glyph = "stop" if is_playing else "play" if tile.audio else "anchor"
        paint_icon(painter, glyph, theme.card if is_playing else colour, disc.adjusted(6, 6, -6, -6))
        has_button = self._list.is_editable and (is_active or not tile.key)
        if has_button:
            button = QRectF(box.right() - 23, box.center().y() - 8, 16, 16)
            paint_icon(
                painter,
                "close" if tile.key else "plus",
                theme.muted if tile.key else theme.accent_text,
                button,
            )
        left, width = disc.right() + 7, box.width() - 44 - (22 if has_button else 0)
        second = (
            tile_warning(tile) or tile_note(tile) or " ".join(tile.text[:80].split()) or tr("Free speech")
        )
        for text, top, weight, tint in (
            (tile_speaker(tile), 6, QFont.Weight.DemiBold, theme.text),
            (second, 23, QFont.Weight.Normal, theme.warning if tile.misfit else theme.muted),
        ):
            painter.setFont(font(12, weight))
            painter.setPen(QColor(tint))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))
            painter.drawText(QRectF(left, box.top() + top, width, 17), Qt.AlignmentFlag.AlignVCenter, shown)
        painter.restore()
