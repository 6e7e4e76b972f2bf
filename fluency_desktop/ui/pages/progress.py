"""The Progress page: a learner's scores over time, and their best and latest for each sentence."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from statistics import fmean

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QWidget

from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes import practice
from fluency_desktop.library.takes.practice import (
    WEAKEST,
    PracticeTake,
    Standing,
    standings,
    weakest,
)
from fluency_desktop.messages.dates import day, moment
from fluency_desktop.messages.scale import bucket_name, score_text
from fluency_desktop.messages.takes import status_name
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets.basics import (
    Button,
    Card,
    EmptyState,
    Header,
    Label,
    Stat,
    boxed,
    column,
    row,
)
from fluency_desktop.ui.widgets.learners import LearnerBox
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.take.score import score_colour
from fluency_desktop.ui.widgets.theme import colours, font, translucent

_RECENT = 10
_MOST_DOTS = 600


@dataclass(frozen=True)
class History:
    """A learner's takes, oldest first, with what the page shows of the scored ones."""

    takes: list[PracticeTake]
    standings: dict[str | None, Standing]
    scores: list[float]
    days: dict[int, float]  # where each day starts in `scores`, and when

    @classmethod
    def of(cls, takes: list[PracticeTake]) -> History:
        scored = [found for found in takes if found.score is not None]
        days: dict[int, float] = {}
        first = 0
        while first < len(scored):
            days[first] = scored[first].recorded
            its_date = date.fromtimestamp(days[first])
            first = bisect_right(
                scored, its_date, first, key=lambda found: date.fromtimestamp(found.recorded)
            )
        return cls(takes, standings(scored), [found.value or 0 for found in scored], days)


def _outcome(found: PracticeTake) -> str:
    if found.score is not None:
        return score_text(found.score)
    return tr("Demo played back") if found.flag else status_name(found.status)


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
        self.plot.getAxis("left").setTicks([[(b, f"{bucket_name(b)}  {number(b)}") for b in BUCKETS]])
        self.plot.getAxis("left").setWidth(84)
        self.setLayout(column(self.plot))
        self.setMinimumHeight(140)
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
            if not ticks or start - ticks[-1][0] >= count / 9:
                ticks.append((start, day(recorded)))
        self.plot.getAxis("bottom").setTicks([ticks])
        self.plot.setXRange(0, max(count - 1, 4), padding=0.035)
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


class ProgressPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.learners = LearnerBox(context)
        self.learners.setFixedWidth(240)
        self.weakest_button = Button(
            tr("Practise my weakest"), lambda: context.go("practice", WEAKEST), role="primary", icon="target"
        )
        self.recent, self.change = Stat(tr("Recent average")), Stat(tr("Since your first takes"))
        self.count, self.days = Stat(tr("Scored takes")), Stat(tr("Days practised"))
        self.plot = ScorePlot()
        self.sentences = Table[Standing](
            tr("Best and latest score for each text"),
            [
                Column(tr("Text"), lambda s: s.latest.text or tr("Free speech")),
                Column(
                    tr("Best"),
                    lambda s: score_text(s.best),
                    124,
                    lambda s: s.best,
                    lambda s: score_colour(s.best),
                ),
                Column(
                    tr("Latest"),
                    lambda s: _outcome(s.latest),
                    124,
                    lambda s: s.latest.score,
                    lambda s: score_colour(s.latest.score),
                ),
                Column(tr("Takes"), lambda s: number(s.count), 70, lambda s: s.count),
                Column(
                    tr("Last read"), lambda s: moment(s.latest.recorded), 156, lambda s: s.latest.recorded
                ),
            ],
        )
        self.takes = Table[PracticeTake](
            tr("Every take"),
            [
                Column(tr("Text"), lambda t: t.text or tr("Free speech")),
                Column(tr("Score"), _outcome, 170, lambda t: t.score, lambda t: score_colour(t.score)),
                Column(tr("When"), lambda t: moment(t.recorded), 156, lambda t: t.recorded),
            ],
        )
        tabs = self._tabs = QTabWidget()
        tabs.addTab(self.sentences, tr("Each text"))
        tabs.addTab(self.takes, tr("Every take"))
        tabs.setCornerWidget(Label(tr("Double-click a row to hear it and try again"), "caption"))
        tables = Card(tabs, margin=14)
        tables.body.setContentsMargins(16, 4, 14, 8)
        figures = row(
            *((Card(stat, margin=14), 1) for stat in (self.recent, self.change, self.count, self.days)),
            gap=12,
        )
        legend = Label(tr("A dot is one take. The line is your average."), "caption")
        plot = Card((self.plot, 1), title=tr("Your scores over time"), actions=(legend,), margin=14)
        start = Button(
            tr("Start practising"), lambda: context.go("practice"), role="primary", icon="microphone"
        )
        self.empty = Card(
            EmptyState(
                "progress", tr("No takes yet"), tr("Read a sentence, and your scores appear here."), start
            )
        )
        self._full, self._stack = boxed(column(figures, (plot, 1), (tables, 1))), QStackedWidget()
        for widget in (QWidget(), self.empty, self._full):
            self._stack.addWidget(widget)
        self.lay_out(
            Header(
                tr("Progress"),
                tr("Every take is saved on this computer."),
                self.learners,
                self.weakest_button,
            ),
            (self._stack, 1),
        )
        self.sentences.opened.connect(lambda standing: context.go("practice", standing.latest))
        self.takes.opened.connect(lambda found: context.go("practice", found))
        self._learner = context.preferences.learner
        context.preferences_changed.connect(self._follow_learner)

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("takes", "scores")

    def refresh(self) -> None:
        library, learner = self.context.library, self.context.preferences.learner
        self.context.tasks.run(
            lambda: History.of(practice.history(library, learner)), self._show, owner=self, key="takes"
        )

    def _follow_learner(self) -> None:
        if self._learner != self.context.preferences.learner:
            self._learner = self.context.preferences.learner
            self.refresh()

    def _show(self, history: History) -> None:
        scores = history.scores
        self._stack.setCurrentWidget(self._full if history.takes else self.empty)
        self.weakest_button.setEnabled(bool(weakest(history.standings)))
        self.recent.set(score_text(fmean(scores[-_RECENT:])) if scores else "–")
        ends = min(_RECENT, len(scores) // 2)
        self.change.set(
            number(fmean(scores[-ends:]) - fmean(scores[:ends]), "+z.1f").replace("-", "−") if ends else "–"
        )
        self.count.set(number(len(scores)))
        self.days.set(number(len(history.days)))
        self.plot.show_history(history)
        self.sentences.set_rows(sorted(history.standings.values(), key=lambda s: -s.latest.recorded))
        self.takes.set_rows(history.takes[::-1])
        if history.takes and not scores:
            self._tabs.setCurrentWidget(self.takes)  # which says why
