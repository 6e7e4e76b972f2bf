"""The picture of a take, alone or above the demo reading, to zoom, scroll and pick words from.

It paints itself instead of using pyqtgraph, whose import would double the time that the window takes to open.
"""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.records import Span
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.lanes import Lane, paint_axis, paint_lane, paint_links, paint_pace
from fluency_desktop.ui.widgets.theme import colours, font, translucent

_GUTTER, _WORDS, _AXIS, _LINKS = 54, 22, 17, 16
_SHORTEST_VIEW = 0.5
_LEAST_HEIGHT, _STRIP_HEIGHT = 104, 74
_DRAG_PIXELS = 5


@dataclass(frozen=True)
class Selection:
    take: DrawnTake  # the one that it was made in
    span: Span
    words: range  # empty for a stretch without words
    dragged: Span | None = None  # as the pointer went, where `span` has snapped to words

    def span_in(self, take: DrawnTake) -> Span | None:
        return self.span if take is self.take else take.span_of(self.words)


class Waveform(QWidget):
    picked = Signal()  # the user has finished choosing a selection, or has cleared it
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.take: DrawnTake | None = None
        self.demo: DrawnTake | None = None
        self.selection: Selection | None = None
        self.view = Span(0.0, 1.0)
        self._stretch, self._links = 1.0, (np.zeros(1), np.zeros(1))
        self._cursor: tuple[DrawnTake, float] | None = None
        self._pressed: tuple[Lane, float] | None = None
        self._picture: tuple[object, QPixmap] | None = None
        self.is_strip = False  # it may be too low for the pace, under a text that needs the room
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Waveform"))
        self.setAccessibleDescription(
            tr(
                "Left and Right play a word, and Shift adds one. "
                "Up and Down change between you and the demo. Plus and Minus zoom."
            )
        )

    def show_takes(self, take: DrawnTake | None, demo: DrawnTake | None = None) -> None:
        if take is not self.take:
            self.selection = self._cursor = None
        self.take, self.demo, self._picture = take, demo, None
        self._link(take, demo)
        self.setMinimumHeight(160 if demo else _STRIP_HEIGHT if self.is_strip else _LEAST_HEIGHT)
        self.fit()

    def redraw(self) -> None:
        """After its take's marks have changed."""
        self._picture = None
        self.update()

    @property
    def extent(self) -> float:
        """Long enough for both readings, which are drawn as if they began together."""
        if not self.take:
            return 1.0
        demo_end = (self.demo.duration - self._demo_time(0.0)) * self._stretch if self.demo else 0.0
        return max(self.take.duration, demo_end, _SHORTEST_VIEW)

    def fit(self) -> None:
        self.set_view(0.0, self.extent)

    def set_view(self, start: float, length: float) -> None:
        length = min(max(length, _SHORTEST_VIEW), self.extent)
        start = min(max(start, 0.0), self.extent - length)
        self.view = Span(start, start + length)
        self.view_changed.emit()
        self.update()

    def zoom(self, factor: float, around: float | None = None) -> None:
        if around is None:
            chosen = self.selection and self.take and self.selection.span_in(self.take)
            focus = chosen or self.view
            around = (focus.start + focus.end) / 2
        length = min(max(self.view.duration / factor, _SHORTEST_VIEW), self.extent)
        self.set_view(around - (around - self.view.start) * length / self.view.duration, length)

    def select(self, selection: Selection | None) -> None:
        self.selection = selection
        if selection and self.take and (span := selection.span_in(self.take)):
            if not self.lanes()[0].shows_words and selection.words:
                self.set_view(span.start - 1, max(span.duration + 2, 6))
            elif span.start < self.view.start or span.end > self.view.end:
                self.set_view(span.start - 0.3, max(self.view.duration, span.duration + 0.6))
        self.update()

    def set_cursor(self, take: DrawnTake | None, seconds: float = 0.0) -> None:
        self._cursor = (take, seconds) if take else None
        if take and take is self.take and not self.view.start <= seconds <= self.view.end:
            self.set_view(seconds - self.view.duration / 20, self.view.duration)
        self.update()

    def lanes(self) -> list[Lane]:
        if not self.take:
            return []
        theme, area = colours(), self._area()
        scale, height = area.width() / self.view.duration, area.height() - _AXIS

        def strip(top: float, size: float) -> QRectF:
            return QRectF(area.left(), area.top() + top, area.width(), size)

        if not self.demo:
            words = _WORDS if self.take.analysis else 0
            wave = height - words - self._pace_height()
            return [
                Lane(
                    self.take,
                    tr("Voice"),
                    theme.accent_text,
                    strip(0, wave),
                    strip(wave, words),
                    self.view.start,
                    scale,
                )
            ]
        wave = (height - 2 * _WORDS - _LINKS) / 2
        upper = strip(0, wave), strip(wave, _WORDS)
        lower = strip(height - wave, wave), strip(height - wave - _WORDS, _WORDS)
        name = tr("Demo,\nzoomed") if self._stretch > 1 else tr("Demo")
        return [
            Lane(self.take, tr("Me"), theme.accent_text, *upper, self.view.start, scale),
            Lane(
                self.demo,
                name,
                theme.demo,
                *lower,
                self._demo_time(self.view.start),
                scale * self._stretch,
            ),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (lanes := self.lanes()):
            return
        state = (self.view, self.size(), self.devicePixelRatioF(), colours())
        if not self._picture or self._picture[0] != state:
            self._picture = state, self._draw(lanes)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[1])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QColor(colours().focus))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setClipRect(self._area())
            for lane in lanes:
                if self.selection and (span := self.selection.span_in(lane.take)):
                    painter.setPen(QPen(QColor(lane.colour), 2 if lane.take is self.selection.take else 1))
                    painter.setBrush(translucent(lane.colour, 0.1))
                    painter.drawRoundedRect(lane.box(span, lane.whole).adjusted(0, 1, 0, 0), 5, 5)
                if self._cursor and self._cursor[0] is lane.take:
                    x = lane.x(self._cursor[1])
                    painter.setPen(QPen(QColor(colours().live), 2))
                    painter.drawLine(QLineF(x, lane.whole.top(), x, lane.whole.bottom()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (lanes := self.lanes()) and event.button() is Qt.MouseButton.LeftButton:
            lane = min(lanes, key=lambda lane: abs(lane.whole.center().y() - event.position().y()))
            self._pressed = lane, event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            self.selection = self._dragged(*self._pressed, event.position().x())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            (lane, origin), self._pressed = self._pressed, None
            self.selection = self._dragged(lane, origin, event.position().x())
            self.set_cursor(None if self.selection else lane.take, self._clamped(lane, origin))
            self.picked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if not self.take:
            return
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.set_view(
                self.view.start - (turn.x() or turn.y()) / 900 * self.view.duration, self.view.duration
            )
        else:
            self.zoom(1.25 ** (turn.y() / 120), self.lanes()[0].seconds(event.position().x()))

    def event(self, event: QEvent) -> bool:
        # While it has the focus its keys come before the page's shortcuts.
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, chosen = Qt.Key, self.selection
        match event.key():
            case key.Key_Plus | key.Key_Equal | key.Key_Minus:
                self.zoom(0.5 if event.key() == key.Key_Minus else 2)
            case key.Key_Left | key.Key_Right if self.take:
                extends = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                self._step(chosen.take if chosen else self.take, event.key() == key.Key_Right, extends)
            case key.Key_Up | key.Key_Down if chosen and self.take and self.demo:
                self.pick_words(self.take if event.key() == key.Key_Up else self.demo, chosen.words)
            case key.Key_Return | key.Key_Enter if chosen:
                self.picked.emit()
            case key.Key_Escape if chosen:
                self.select(None)
                self.picked.emit()
            case _:
                super().keyPressEvent(event)

    def pick_words(self, take: DrawnTake, words: range) -> None:
        if span := take.span_of(words):
            self.select(Selection(take, span, words))
            self.picked.emit()

    @property
    def resume_at(self) -> float:
        return self._cursor[1] if self._cursor and self._cursor[0] is self.take else 0.0

    def _step(self, take: DrawnTake, forward: bool, extends: bool) -> None:
        if not len(take.word_numbers):
            self.set_view(
                self.view.start + (0.25 if forward else -0.25) * self.view.duration, self.view.duration
            )
            return
        now = self.selection.words if self.selection and self.selection.words else range(-1, 0)
        numbers = np.sort(take.word_numbers)
        beyond = numbers[numbers >= now.stop] if forward else numbers[numbers < now.start][::-1]
        if len(beyond):
            word = int(beyond[0])
            kept = now if extends and now.start >= 0 else range(word, word + 1)
            self.pick_words(take, range(min(word, kept.start), max(word + 1, kept.stop)))

    def _dragged(self, lane: Lane, origin: float, x: float) -> Selection | None:
        start, end = sorted((self._clamped(lane, origin), self._clamped(lane, x)))
        if abs(x - origin) < _DRAG_PIXELS:
            word = lane.take.word_at(start) if lane.shows_words else None
            words = range(0) if word is None else range(word, word + 1)
            return Selection(lane.take, span, words) if (span := lane.take.span_of(words)) else None
        words = lane.take.words_between(start, end)
        return Selection(lane.take, lane.take.span_of(words) or Span(start, end), words, Span(start, end))

    @staticmethod
    def _clamped(lane: Lane, x: float) -> float:
        return min(max(lane.seconds(x), 0.0), lane.take.duration)

    def _link(self, take: DrawnTake | None, demo: DrawnTake | None) -> None:
        """A demo that is far shorter than the take is drawn magnified, or its words could not be read."""
        self._stretch, self._links = 1.0, (np.zeros(1), np.zeros(1))
        if take and demo:
            _, mine, theirs = np.intersect1d(take.word_numbers, demo.word_numbers, return_indices=True)
            if len(mine):
                order = np.argsort(mine)
                starts, others = take.word_starts[mine[order]], demo.word_starts[theirs[order]]
                self._stretch = max(
                    1.0, np.floor(1.6 * np.ptp(starts) / max(np.ptp(demo.word_starts), 1.0)) / 2
                )
                self._links = starts, others - starts / self._stretch

    def _demo_time(self, seconds: float) -> float:
        """The moment of the demo reading that matches this moment of the take."""
        return seconds / self._stretch + float(np.interp(seconds, *self._links))

    def _area(self) -> QRectF:
        gutter = _GUTTER if self.take and self.take.analysis else 2
        return QRectF(self.rect()).adjusted(gutter, 2, -2, -2)

    def _pace_height(self) -> float:
        has_pace = self.take and self.take.analysis and self.take.analysis.syllable_times and not self.demo
        return min(52.0, self.height() * 0.22) if has_pace and self.height() >= _LEAST_HEIGHT else 0.0

    def _draw(self, lanes: list[Lane]) -> QPixmap:
        picture, area = QPixmap(self.size() * self.devicePixelRatioF()), self._area()
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        names = [(lane.name, lane.colour, lane.wave) for lane in lanes if lane.take.analysis]
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(area)
            for lane in lanes:
                paint_lane(painter, lane)
            if self.demo:
                paint_links(painter, *lanes)
            elif height := self._pace_height():
                box = QRectF(area.left(), lanes[0].words.bottom() + 3, area.width(), height - 3)
                paint_pace(painter, lanes[0], box)
                names.append((tr("Pace"), colours().muted, box))
            paint_axis(painter, lanes[0], area.adjusted(0, area.height() - _AXIS, 0, 0))
            painter.setClipping(False)
            painter.setFont(font(12, QFont.Weight.DemiBold))
            for name, colour, box in names:
                painter.setPen(QColor(colour))
                painter.drawText(
                    QRectF(4, box.top(), _GUTTER, box.height()), Qt.AlignmentFlag.AlignVCenter, name
                )
        return picture
