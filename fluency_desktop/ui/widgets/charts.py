"""Small charts on the 1–5 scale. Each also describes itself in words, for a screen reader."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from fluency_desktop.messages.scale import bucket_name
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import listing, number, tr, tr_count
from fluency_desktop.ui.widgets.take.score import scale_share
from fluency_desktop.ui.widgets.theme import BUCKET_FILLS, colours, font, translucent

_CENTRE = Qt.AlignmentFlag.AlignCenter


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(220, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def _describe(self, text: str) -> None:
        self.setAccessibleDescription(text)
        self.update()


def _write(
    painter: QPainter, text: str, x: float, y: float, room: float = 90, *, strong: bool = False
) -> None:
    """Centred on the point, and cut short to fit the room."""
    painter.setFont(font(12, QFont.Weight.DemiBold if strong else QFont.Weight.Normal))
    painter.setPen(QColor(colours().text if strong else colours().muted))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))
    painter.drawText(QRectF(x - room / 2, y - 10, room, 20), _CENTRE, shown)


def _rule(painter: QPainter, line: QLineF) -> None:
    painter.setPen(QPen(QColor(colours().line), 1))
    painter.drawLine(line)


def _legend(painter: QPainter, right: float, entries: Sequence[tuple[str, QColor]]) -> None:
    painter.setFont(font(12))
    for text, colour in reversed(entries):
        width = min(170, painter.fontMetrics().horizontalAdvance(text) + 4)
        _write(painter, text, right - width / 2, 9, width)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(QRectF(right - width - 14, 4, 10, 10), 3, 3)
        right -= width + 30


class BucketBars(Chart):
    """How many takes each bucket holds, perhaps beside how many it held before."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.show_counts(dict.fromkeys(BUCKETS, 0))

    def show_counts(self, counts: Mapping[int, int], before: Mapping[int, int] | None = None) -> None:
        self.counts, self._before = counts, before
        self._describe(
            listing(
                (tr("{count} {rating}", count=counts[k], rating=bucket_name(k)) for k in BUCKETS),
                "unit-short",
            )
        )

    def draw(self, painter: QPainter) -> None:
        theme = colours()
        plot = QRectF(self.rect()).adjusted(0, 40 if self._before else 22, 0, -26)
        series = [self._before, self.counts] if self._before else [self.counts]
        tallest = max(1, *(count for counts in series for count in counts.values()))
        slot = plot.width() / len(BUCKETS)
        width = min(64.0, slot * 0.72 / len(series))
        grey = translucent(theme.faint, 0.45)
        for bucket in BUCKETS:
            middle = plot.left() + (bucket - 0.5) * slot
            for index, counts in enumerate(series):
                is_now = counts is self.counts
                x = middle + (index - (len(series) - 1) / 2) * (width + 3)
                height = max(2.0, plot.height() * counts[bucket] / tallest)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(BUCKET_FILLS[bucket - 1]) if is_now else grey)
                painter.drawRoundedRect(QRectF(x - width / 2, plot.bottom() - height, width, height), 5, 5)
                _write(painter, number(counts[bucket]), x, plot.bottom() - height - 11, strong=is_now)
            _write(
                painter,
                tr("{bucket} {rating}", bucket=bucket, rating=bucket_name(bucket)),
                middle,
                plot.bottom() + 15,
                slot,
            )
        if self._before:
            _legend(painter, plot.right(), [(tr("Scores as they are now"), grey)])


class AgreementPlot(Chart):
    """One judge's ratings against another's. Inside the band they are less than half a point apart."""

    def __init__(self) -> None:
        super().__init__(tr("Agreement plot"))
        self.show_points(np.empty((0, 2)), "", "")

    def show_points(self, points: NDArray[np.float64], across: str, up: str) -> None:
        places, counts = np.unique(points.round(1) @ [1, 1j], return_counts=True)
        self._points = {(at.real, at.imag): n for at, n in zip(places.tolist(), counts.tolist(), strict=True)}
        self._names = across, up
        self._describe(
            tr_count(
                len(points),
                "{count} take: {across} across, {up} up",
                "{count} takes: {across} across, {up} up",
                across=across,
                up=up,
            )
        )

    def draw(self, painter: QPainter) -> None:
        theme = colours()
        side = min(self.width() - 76, self.height() - 66)
        plot = QRectF((self.width() - side) / 2 + 20, 14, side, side)

        def at(x: float, y: float) -> QPointF:
            return QPointF(plot.left() + scale_share(x) * side, plot.bottom() - scale_share(y) * side)

        for k in BUCKETS:
            _rule(painter, QLineF(at(k, 1), at(k, 5)))
            _rule(painter, QLineF(at(1, k), at(5, k)))
            _write(painter, str(k), at(k, 1).x(), plot.bottom() + 20)
            _write(painter, str(k), plot.left() - 22, at(1, k).y())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(theme.accent_text, 0.1))
        painter.drawPolygon(QPolygonF([at(1, 1), at(1, 1.5), at(4.5, 5), at(5, 5), at(5, 4.5), at(1.5, 1)]))
        most = max(self._points.values(), default=1)
        for (x, y), count in self._points.items():
            gap = abs(x - y)
            colour = theme.accent_text if gap < 0.5 else theme.error if gap >= 1.5 else theme.faint
            radius = 4.5 + (math.sqrt(count) - 1) * min(2.5, 9 / math.sqrt(most))
            painter.setBrush(translucent(colour, 0.7))
            painter.drawEllipse(at(x, y), radius, radius)
        _write(painter, self._names[0], plot.center().x(), plot.bottom() + 40, side, strong=True)
        painter.translate(plot.left() - 44, plot.center().y())
        painter.rotate(-90)
        _write(painter, self._names[1], 0, 0, side, strong=True)


class TrendChart(Chart):
    """A student's scores from one assignment to the next, beside the class's."""

    def __init__(self) -> None:
        super().__init__(tr("Progress over the assignments"))
        self.show_trend([])

    def show_trend(self, steps: Sequence[tuple[str, float, float]]) -> None:
        """Each step is a name, the student's score and the class's."""
        self.steps = steps
        scores = (tr("{assignment}: {score:.1f}", assignment=name, score=score) for name, score, _ in steps)
        self._describe(listing(scores, "unit-short"))

    def draw(self, painter: QPainter) -> None:
        theme, plot = colours(), QRectF(self.rect()).adjusted(26, 44, -4, -34)
        for k in BUCKETS:
            y = plot.bottom() - scale_share(k) * plot.height()
            _rule(painter, QLineF(plot.left(), y, plot.right(), y))
            _write(painter, str(k), 8, y, 16)
        if not self.steps:
            _write(painter, tr("No scored hand-ins yet"), plot.center().x(), plot.center().y() - 20, 300)
            return
        slot = plot.width() / len(self.steps)

        def at(index: int, score: float) -> QPointF:
            return QPointF(
                plot.left() + (index + 0.5) * slot, plot.bottom() - scale_share(score) * plot.height()
            )

        own = [at(index, step[1]) for index, step in enumerate(self.steps)]
        others = [at(index, step[2]) for index, step in enumerate(self.steps)]
        painter.setPen(QPen(QColor(theme.faint), 1.5, Qt.PenStyle.DashLine))
        painter.drawPolyline(others)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.faint))
        for point in others:
            painter.drawEllipse(point, 3, 3)
        painter.setPen(QPen(QColor(theme.accent_text), 2.5))
        painter.drawPolyline(own)
        every = math.ceil(70 / slot)
        for index, ((name, score, _), point) in enumerate(zip(self.steps, own, strict=True)):
            painter.setPen(QPen(QColor(theme.card), 2))
            painter.setBrush(QColor(BUCKET_FILLS[nearest_bucket(score) - 1]))
            painter.drawEllipse(point, 6, 6)
            if index % every == 0:
                _write(painter, number(score, ".1f"), point.x(), point.y() - 17, strong=True)
                _write(painter, name, point.x(), plot.bottom() + 20, slot * every - 6)
        entries = [
            (tr("This student"), QColor(theme.accent_text)),
            (tr("Class average"), QColor(theme.faint)),
        ]
        _legend(painter, plot.right(), entries)


class BucketMark(QWidget):
    """A bucket's number on its colour."""

    def __init__(self, bucket: int, side: int = 26) -> None:
        super().__init__()
        self._bucket = bucket
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().bucket(self._bucket)))
            painter.drawRoundedRect(self.rect(), self.width() * 0.3, self.width() * 0.3)
            painter.setPen(QColor(colours().card))
            painter.setFont(font(self.width() // 2 + 1, QFont.Weight.Bold))
            painter.drawText(self.rect(), _CENTRE, str(self._bucket))
