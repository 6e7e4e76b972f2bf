"""A learner's scores over time."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from fluency_desktop.messages.dates import day
from fluency_desktop.messages.scale import stage_name
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.pages.progress.history import History
from fluency_desktop.ui.widgets.basics import (
    column,
)
from fluency_desktop.ui.widgets.theme import colours, font, translucent

_MOST_DOTS = 600


class ScorePlot(QWidget):
    """A dot for each take, in order and dated below, and a line for the average of the last few."""

    def __init__(self) -> None:
        super().__init__()
        self._history = History.of([])
        self.plot = pyqtgraph.PlotWidget(background=None, enableMenu=False)
        self.plot.setObjectName("plot")
        self.plot.setFrameShape(QFrame.Shape.NoFrame)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setAntialiasing(True)
        self.plot.setYRange(0.85, 5.2, padding=0)
        names = {bucket: f"{stage_name(bucket)}  {number(bucket)}" for bucket in BUCKETS}
        self.plot.getAxis("left").setTicks([[*names.items()]])
        self.plot.getAxis("left").setWidth(
            max(map(QFontMetrics(font(12)).horizontalAdvance, names.values())) + 12
        )
        self.setLayout(column(self.plot))
        self.setMinimumHeight(140)
        self.setSizePolicy(
            QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored
        )  # pyqtgraph asks for much
        self.setAccessibleName(tr("Scores over time"))

    def show_history(self, history: History) -> None:
        self._history, theme = history, colours()
        self.plot.clear()
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(QColor(Qt.GlobalColor.transparent))
            axis.setTickPen(QColor(Qt.GlobalColor.transparent))
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(12), tickLength=0, tickAlpha=0, tickTextOffset=6)
        for bucket in BUCKETS:
            self.plot.addLine(y=bucket, pen=theme.line)
        if not (count := len(history.scores)):
            self.plot.getAxis("bottom").setTicks([[]])
            return
        scores, places = np.array(history.scores), np.arange(count)
        shown = places[:: -(-count // _MOST_DOTS)]
        sums, first = np.cumsum([0, *scores]), np.maximum(0, places + 1 - max(5, count // 20))
        average = (sums[places + 1] - sums[first]) / (places + 1 - first)
        line = pyqtgraph.mkPen(theme.accent_text, width=2.5)
        wash = translucent(theme.accent_text, 0.07)
        self.plot.plot(shown, average[shown], pen=line, fillLevel=1, brush=wash, antialias=True)
        dots = translucent(theme.accent_text, 0.45)
        self.plot.addItem(pyqtgraph.ScatterPlotItem(shown, scores[shown], size=7, pen=None, brush=dots))
        ticks: list[tuple[int, str]] = []
        for start, recorded in history.days.items():
            if not ticks or start - ticks[-1][0] >= count / 5:
                ticks.append((start, day(recorded)))
        self.plot.getAxis("bottom").setTicks([ticks])
        self.plot.setXRange(0, max(count - 1, 4), padding=0.06)
        self.setAccessibleDescription(
            tr_count(
                count,
                "{count} score. The average went from {first:.1f} to {last:.1f}.",
                "{count} scores. The average went from {first:.1f} to {last:.1f}.",
                first=average[0],
                last=average[-1],
            )
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self.layout():
            self.show_history(self._history)
