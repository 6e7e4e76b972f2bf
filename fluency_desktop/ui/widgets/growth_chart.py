"""One figure over time, with its goal and what it is compared with. The window and the PDFs draw it alike."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import compress, pairwise
from typing import NamedTuple

from babel.dates import format_skeleton
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QToolTip

from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import DAY
from fluency_desktop.library.growth.trends import Point, Trend
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.growth import figure_text, metric_name
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import current_locale, listing, number, tr, tr_count
from fluency_desktop.ui.widgets.basics import plain_tooltip
from fluency_desktop.ui.widgets.charts import Chart
from fluency_desktop.ui.widgets.theme import colours, font, translucent

_PIXELS = 11
# Readings further apart than this, as over a summer, are joined by dots.
_LONG_GAP = 70 * DAY
_NEAR = 24  # how close the pointer must come to a reading
_Align, _Style = Qt.AlignmentFlag, Qt.PenStyle


class _Stroke(NamedTuple):
    name: str
    pen: QPen


class GrowthChart(Chart):
    def __init__(self) -> None:
        super().__init__(tr("Growth over time"))
        self._places: list[QPointF] = []
        self.show_trend(Trend(Metric.FLUENCY), "")

    def show_trend(self, trend: Trend, name: str) -> None:
        self.trend, self._name, self._places = trend, name, []
        self._describe(listing((self._about(point) for point in trend.points[-12:]), "unit-short"))

    def draw(self, painter: QPainter) -> None:
        self._places = paint_trend(painter, QRectF(self.rect()), self.trend, self._name)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip and self._places):
            return super().event(event)
        gaps = [QLineF(place, event.pos()).length() for place in self._places]
        text = self._about(self.trend.points[gaps.index(min(gaps))]) if min(gaps) < _NEAR else ""
        QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
        return True

    def _about(self, point: Point) -> str:
        metric = self.trend.metric
        name = point.occasion.name if point.occasion else metric_name(metric)
        return tr(
            "{name}, {day}: {figure}", name=name, day=day(point.when), figure=figure_text(metric, point.value)
        )


def paint_trend(painter: QPainter, box: QRectF, trend: Trend, name: str) -> list[QPointF]:
    """`name` is that of its own line. Returns where each of its points is."""
    painter.save()
    painter.setFont(font(_PIXELS))
    places = []
    if trend.points:
        places = _Plot(painter, box, trend, name).paint()
    else:
        painter.setPen(QColor(colours().muted))
        painter.drawText(box, _Align.AlignCenter, tr("No results yet"))
    painter.restore()
    return places


class _Plot:
    def __init__(self, painter: QPainter, box: QRectF, trend: Trend, name: str) -> None:
        self._painter, self._box, self._trend, self._name = painter, box, trend, name
        self._line = painter.fontMetrics().height()
        marks = [(p.when, p.value) for p in (*trend.points, *trend.others)]
        marks += [(p.when, edge) for p in trend.points for edge in p.spread or ()]
        marks += [mark for medians in trend.medians for mark in medians.line]
        marks += [(trend.aim.due, trend.aim.goal)] if trend.aim else []
        times, values = zip(*marks, strict=True)
        margin = max(0.04 * (max(times) - min(times)), 3 * DAY)
        self._start, self._end = min(times) - margin, max(times) + margin
        self._levels = _levels(trend.metric, min(values), max(values))
        self._area, self._written = box, list[QRectF]()

    def paint(self) -> list[QPointF]:
        trend, theme = self._trend, colours()
        own = _Stroke(self._name, _pen(theme.accent_text, 2.4))
        others = _Stroke(tr("Class median"), _pen(theme.faint, 1.5))
        spread = _Stroke(tr("Middle half of the class"), _pen(translucent(theme.accent_text, 0.14), 9))
        aim = _Stroke(tr("Line to the goal"), _pen(theme.success, 1.5, _Style.DashLine))
        grades = listing((number(grade) for grade, _ in trend.medians), "unit-short")
        us_name = tr_count(
            len(trend.medians), "US median, grade {grades}", "US medians, grades {grades}", grades=grades
        )
        medians = _Stroke(us_name, _pen(theme.warning, 1.5, _Style.DotLine))
        has_band = sum(bool(point.spread) for point in trend.points) > 1
        drawn = True, has_band, trend.others, trend.aim, trend.medians
        self._axes(self._legend(list(compress((own, spread, others, aim, medians), drawn))))
        self._band(spread.pen.color())
        self._join(trend.others, others.pen, 2)
        self._painter.setPen(medians.pen)
        for _, line in trend.medians:
            self._painter.drawPolyline([self._at(*mark) for mark in line])
        if trend.aim:
            end = self._at(trend.aim.due, trend.aim.goal)
            self._painter.setPen(aim.pen)
            if trend.aim.start < trend.aim.due:
                self._painter.drawLine(self._at(trend.aim.start, trend.aim.first), end)
            self._dot(end, theme.success, 4)
        self._join(trend.points, own.pen, 3.6 if len(trend.points) < 40 else 2.4)
        self._figures()
        return [self._at(point.when, point.value) for point in trend.points]

    def _at(self, when: float, value: float) -> QPointF:
        area, low, high = self._area, self._levels[0], self._levels[-1]
        return QPointF(
            area.left() + area.width() * (when - self._start) / (self._end - self._start),
            area.bottom() - area.height() * (value - low) / (high - low),
        )

    def _legend(self, strokes: Sequence[_Stroke]) -> float:
        """Returns its bottom."""
        painter, box, line = self._painter, self._box, self._line
        left, top = box.left(), box.top()
        for name, pen in strokes:
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width() / 2))
            width = painter.fontMetrics().horizontalAdvance(name) + 26
            if left + width > box.right():
                left, top = box.left(), top + line + 2
            painter.setPen(pen)
            painter.drawLine(QLineF(left, top + line / 2, left + 20, top + line / 2))
            painter.setPen(QColor(colours().muted))
            painter.drawText(QRectF(left + 26, top, width, line), _Align.AlignLeft, name)
            left += width + 16
        return top + line

    def _axes(self, top: float) -> None:
        painter, metric, line = self._painter, self._trend.metric, self._line
        names = [
            figure_text(metric, v) if metric is Metric.ACCURACY else number(v, "g") for v in self._levels
        ]
        room = max(map(painter.fontMetrics().horizontalAdvance, names)) + 8
        area = self._area = self._box.adjusted(room, top - self._box.top() + 1.7 * line, 0, -line - 6)
        for level, name in zip(self._levels, names, strict=True):
            height = self._at(0, level).y()
            painter.setPen(_pen(colours().line, 1))
            painter.drawLine(QLineF(area.left(), height, area.right(), height))
            painter.setPen(QColor(colours().muted))
            painter.drawText(QRectF(0, height - line / 2, area.left() - 7, line), _Align.AlignRight, name)
        free = -math.inf
        for when, name in _dates(self._start, self._end, self._trend.points):
            middle, half = self._at(when, 0).x(), painter.fontMetrics().horizontalAdvance(name) / 2
            if middle - half > free and middle + half <= area.right():
                painter.drawText(QRectF(middle - half, area.bottom() + 6, 2 * half + 2, line), name)
                free = middle + half + 12

    def _band(self, colour: QColor) -> None:
        spreads = [(point.when, *point.spread) for point in self._trend.points if point.spread]
        self._painter.setPen(_Style.NoPen)
        self._painter.setBrush(colour)
        lower = [self._at(when, low) for when, low, _ in spreads]
        upper = [self._at(when, high) for when, _, high in reversed(spreads)]
        self._painter.drawPolygon(QPolygonF([*lower, *upper]))

    def _join(self, points: Sequence[Point], pen: QPen, radius: float) -> None:
        across_a_gap = _pen(pen.color(), 1.2, _Style.DotLine)
        for first, second in pairwise(points):
            self._painter.setPen(across_a_gap if second.when - first.when > _LONG_GAP else pen)
            self._painter.drawLine(self._at(first.when, first.value), self._at(second.when, second.value))
        for point in points:
            self._dot(self._at(point.when, point.value), pen.color(), radius)

    def _dot(self, centre: QPointF, colour: QColor | str, radius: float) -> None:
        self._painter.setPen(_Style.NoPen)
        self._painter.setBrush(QColor(colour))
        self._painter.drawEllipse(centre, radius, radius)

    def _figures(self) -> None:
        """Of the latest reading, the goal and the first, in that order and as far as they have room."""
        trend, theme, last, first = self._trend, colours(), self._trend.points[-1], self._trend.points[0]
        labels = [
            (figure_text(trend.metric, p.value), self._at(p.when, p.value), theme.text) for p in (last, first)
        ]
        if aim := trend.aim:
            goal = tr("Goal {figure}", figure=figure_text(trend.metric, aim.goal))
            labels.insert(1, (goal, self._at(aim.due, aim.goal), theme.success))
        self._painter.setFont(font(_PIXELS, QFont.Weight.Bold))
        has_fallen = len(trend.points) > 1 and trend.points[-2].value > last.value
        for place, (text, point, colour) in enumerate(labels[: len(trend.points) + bool(aim)]):
            self._write(text, point, colour, is_beside=has_fallen and not place)

    def _write(self, text: str, point: QPointF, colour: str, *, is_beside: bool) -> None:
        """Over the point, or under it if another label is there. Beside it, a falling line misses it."""
        width = self._painter.fontMetrics().horizontalAdvance(text) + 4
        left = max(self._area.left(), min(point.x() - width / 2, self._area.right() - width))
        corners = [(left, point.y() - self._line - 5), (left, point.y() + 6)]
        if is_beside and point.x() + 5 + width <= self._area.right():
            corners.insert(0, (point.x() + 5, point.y() - self._line / 2))
        for corner in corners:
            box = QRectF(*corner, width, self._line)
            if not any(box.intersects(other) for other in self._written):
                self._written.append(box)
                self._painter.setPen(QColor(colour))
                self._painter.drawText(box, _Align.AlignCenter, text)
                return


def _pen(colour: QColor | str, width: float, style: Qt.PenStyle = _Style.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap)


def _levels(metric: Metric, least: float, most: float) -> list[float]:
    """A rate starts from nought, so that a small change never looks like a large one."""
    if metric is Metric.FLUENCY:
        return list(BUCKETS)
    if metric is Metric.ACCURACY:
        step = next(percent for percent in (5, 10, 25) if 1 - 4 * percent / 100 <= least)
        return [(100 - step * n) / 100 for n in range(4, -1, -1)]
    step = next((step for step in (10, 20, 25, 40, 50) if 5 * step >= most), 100 * math.ceil(most / 500))
    return [step * n for n in range(max(2, math.ceil(most / step)) + 1)]


def _dates(start: float, end: float, points: Sequence[Point]) -> Iterator[tuple[float, str]]:
    """Over a few weeks, the days of the readings; else months, or years."""
    if end - start < _LONG_GAP:
        yield from ((point.when, day(point.when)) for point in points)
        return
    first, last = (12 * then.year + then.month for then in map(datetime.fromtimestamp, (start, end)))
    every = next((months for months in (1, 3, 6) if last - first <= 12 * months), 12)
    for count in range(first, last):
        if count % every == 0:
            then = datetime(count // 12, count % 12 + 1, 1)
            skeleton = "y" if every == 12 else "MMM" if every == 1 else "yMMM"
            yield then.timestamp(), format_skeleton(skeleton, then, locale=current_locale())
