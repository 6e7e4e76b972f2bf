"""The daily goal: a star for each of today's takes, and a ring for each of the last seven days."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.takes.habits import DAILY_GOAL, Habits
from fluency_desktop.messages.dates import weekday
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.basics import Label, column, row
from fluency_desktop.ui.widgets.theme import BUCKET_FILLS, colours, paint_icon

_GOLD = BUCKET_FILLS[2]


def _so_far(takes: int) -> str:
    return tr("{some} of {total}", some=min(takes, DAILY_GOAL), total=DAILY_GOAL)


class _Star(QWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.share = 0.0
        self.setFixedSize(side, side)

    def fill(self, share: float) -> None:
        self.share = min(max(share, 0), 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_star(painter, QRectF(self.rect()))

    def _paint_star(self, painter: QPainter, box: QRectF) -> None:
        name, colour = ("full_star", _GOLD) if self.share == 1 else ("star", colours().faint)
        paint_icon(painter, name, colour, box)


class _Ring(_Star):
    def paintEvent(self, event: QPaintEvent) -> None:
        ring = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().line), 3))
            painter.drawEllipse(ring)
            painter.setPen(QPen(QColor(_GOLD), 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawArc(ring, 90 * 16, -round(360 * 16 * self.share))
            if self.share == 1:
                self._paint_star(painter, ring.adjusted(4, 4, -4, -4))


class Today(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.stars, self.label = [_Star(22) for _ in range(DAILY_GOAL)], Label("", "strong", wrap=True)
        self.setLayout(row(*self.stars, 6, (self.label, 1), gap=1))
        self.setToolTip(tr("Each reading wins a star."))

    def show_habits(self, habits: Habits) -> None:
        takes = habits.takes_today
        for place, star in enumerate(self.stars):
            star.fill(takes - place)
        self.label.setText(
            tr("Done today!")
            if takes >= DAILY_GOAL
            else tr("{some} of {total} today", some=takes, total=DAILY_GOAL)
        )


class Week(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.days = [(_Ring(34), Label("", "caption")) for _ in range(7)]
        for _, name in self.days:
            name.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(*((column(row(ring), name, gap=2), 1) for ring, name in self.days), gap=4))

    def show_habits(self, habits: Habits) -> None:
        for (ring, name), (day, takes) in zip(self.days, habits.last_week, strict=True):
            ring.fill(takes / DAILY_GOAL)
            ring.setAccessibleName(_so_far(takes))
            ring.setToolTip(_so_far(takes))
            name.setText(tr("Today") if day == habits.today else weekday(day))
