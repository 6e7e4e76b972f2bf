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
from fluency_desktop.library.takes.practice import (
    WEAKEST,
    PracticeTake,
    Standing,
    history,
    standings,
    weakest,
)
from fluency_desktop.messages.dates import moment
from fluency_desktop.messages.scale import score_text
from fluency_desktop.messages.takes import status_name
from fluency_desktop.scoring.scale import BUCKET_NAMES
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
_FREE_SPEECH = "Free speech"


@dataclass(frozen=True)
class Journey:
    tries: list[PracticeTake]
    standings: dict[str | None, Standing]
    scores: list[float]
    days: dict[date, int]  # where each day starts in `scores`

    @classmethod
    def of(cls, tries: list[PracticeTake]) -> "Journey":
        scored = [found for found in tries if found.score is not None]
        days: dict[date, int] = {}
        first = 0
        while first < len(scored):
            days[day := date.fromtimestamp(scored[first].recorded)] = first
            first = bisect_right(scored, day, first, key=lambda found: date.fromtimestamp(found.recorded))
        return cls(tries, standings(scored), [found.value or 0 for found in scored], days)


def _outcome(found: PracticeTake) -> str:
    if found.score is not None:
        return score_text(found.score)
    return "Demo played back" if found.flag else status_name(found.status)


class ScorePlot(QWidget):
    """A dot for each try, in order and dated below, and a line for the average of the last few."""

    def __init__(self) -> None:
        super().__init__()
        self._journey = Journey.of([])
        self.plot = pyqtgraph.PlotWidget(background=None, enableMenu=False)
        self.plot.setObjectName("plot")
        self.plot.setFrameShape(QFrame.Shape.NoFrame)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setAntialiasing(True)
        self.plot.setYRange(0.85, 5.2, padding=0)
        self.plot.getAxis("left").setTicks([[(b, f"{name}  {b}") for b, name in BUCKET_NAMES.items()]])
        self.plot.getAxis("left").setWidth(84)
        self.setLayout(column(self.plot))
        self.setMinimumHeight(140)
        self.setAccessibleName("Scores over time")

    def show_journey(self, journey: Journey) -> None:
        self._journey, theme = journey, colours()
        self.plot.clear()
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(QColor(Qt.GlobalColor.transparent))
            axis.setTickPen(QColor(Qt.GlobalColor.transparent))
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(12), tickLength=0, tickAlpha=0, tickTextOffset=6)
        for bucket in BUCKET_NAMES:
            self.plot.addLine(y=bucket, pen=theme.line)
        if not (count := len(journey.scores)):
            self.plot.getAxis("bottom").setTicks([[]])
            return
        scores, places = np.array(journey.scores), np.arange(count)
        shown = places[:: -(-count // _MOST_DOTS)]
        sums, first = np.cumsum([0, *scores]), np.maximum(0, places + 1 - max(5, count // 20))
        average = (sums[places + 1] - sums[first]) / (places + 1 - first)
        line = pyqtgraph.mkPen(theme.accent_text, width=2.5)
        wash = translucent(theme.accent_text, 0.07)
        self.plot.plot(shown, average[shown], pen=line, fillLevel=1, brush=wash, antialias=True)
        dots = translucent(theme.accent_text, 0.45)
        self.plot.addItem(pyqtgraph.ScatterPlotItem(shown, scores[shown], size=7, pen=None, brush=dots))
        ticks: list[tuple[int, str]] = []
        for day, start in journey.days.items():
            if not ticks or start - ticks[-1][0] >= count / 9:
                ticks.append((start, f"{day.day} {day:%b}"))
        self.plot.getAxis("bottom").setTicks([ticks])
        self.plot.setXRange(0, max(count - 1, 4), padding=0.035)
        self.setAccessibleDescription(
            f"{count} scores. The average went from {average[0]:.1f} to {average[-1]:.1f}."
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self.layout():
            self.show_journey(self._journey)


class ProgressPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.learners = LearnerBox(context)
        self.learners.setFixedWidth(240)
        self.weakest_button = Button(
            "Practise my weakest", lambda: context.go("practice", WEAKEST), role="primary", icon="target"
        )
        self.recent, self.change = Stat("Recent average"), Stat("Since your first tries")
        self.count, self.days = Stat("Scored tries"), Stat("Days practised")
        self.plot = ScorePlot()
        self.sentences = Table[Standing](
            "Best and latest score for each sentence",
            [
                Column("Sentence", lambda s: s.latest.text or _FREE_SPEECH),
                Column(
                    "Best",
                    lambda s: score_text(s.best),
                    124,
                    lambda s: s.best,
                    lambda s: score_colour(s.best),
                ),
                Column(
                    "Latest",
                    lambda s: _outcome(s.latest),
                    124,
                    lambda s: s.latest.score,
                    lambda s: score_colour(s.latest.score),
                ),
                Column("Tries", lambda s: str(s.count), 70, lambda s: s.count),
                Column("Last read", lambda s: moment(s.latest.recorded), 156, lambda s: s.latest.recorded),
            ],
        )
        self.tries = Table[PracticeTake](
            "Every try",
            [
                Column("Sentence", lambda t: t.text or _FREE_SPEECH),
                Column("Score", _outcome, 170, lambda t: t.score, lambda t: score_colour(t.score)),
                Column("When", lambda t: moment(t.recorded), 156, lambda t: t.recorded),
            ],
        )
        tabs = self._tabs = QTabWidget()
        tabs.addTab(self.sentences, "Each sentence")
        tabs.addTab(self.tries, "Every try")
        tabs.setCornerWidget(Label("Double-click a row to hear it and try again", "caption"))
        tables = Card(tabs, margin=14)
        tables.body.setContentsMargins(16, 4, 14, 8)
        figures = row(
            *((Card(stat, margin=14), 1) for stat in (self.recent, self.change, self.count, self.days)),
            gap=12,
        )
        legend = Label("A dot is one try. The line is your average.", "caption")
        plot = Card((self.plot, 1), title="Your scores over time", actions=(legend,), margin=14)
        start = Button("Start practising", lambda: context.go("practice"), role="primary", icon="microphone")
        self.empty = Card(
            EmptyState("progress", "No tries yet", "Read a sentence, and your scores appear here.", start)
        )
        self._full, self._stack = boxed(column(figures, (plot, 1), (tables, 1))), QStackedWidget()
        for widget in (QWidget(), self.empty, self._full):
            self._stack.addWidget(widget)
        self.lay_out(
            Header("Progress", "Every try is saved on this computer.", self.learners, self.weakest_button),
            (self._stack, 1),
        )
        self.sentences.opened.connect(lambda standing: context.go("practice", standing.latest))
        self.tries.opened.connect(lambda found: context.go("practice", found))
        self._learner = context.preferences.learner
        context.preferences_changed.connect(self._follow_learner)

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("takes", "scores")

    def refresh(self) -> None:
        library, learner = self.context.library, self.context.preferences.learner
        self.context.tasks.run(
            lambda: Journey.of(history(library, learner)), self._show, owner=self, key="tries"
        )

    def _follow_learner(self) -> None:
        if self._learner != self.context.preferences.learner:
            self._learner = self.context.preferences.learner
            self.refresh()

    def _show(self, journey: Journey) -> None:
        scores = journey.scores
        self._stack.setCurrentWidget(self._full if journey.tries else self.empty)
        self.weakest_button.setEnabled(bool(weakest(journey.standings)))
        self.recent.set(score_text(fmean(scores[-_RECENT:])) if scores else "–")
        ends = min(_RECENT, len(scores) // 2)
        self.change.set(
            f"{fmean(scores[-ends:]) - fmean(scores[:ends]):+z.1f}".replace("-", "−") if ends else "–"
        )
        self.count.set(f"{len(scores):,}")
        self.days.set(f"{len(journey.days):,}")
        self.plot.show_journey(journey)
        self.sentences.set_rows(sorted(journey.standings.values(), key=lambda s: -s.latest.recorded))
        self.tries.set_rows(journey.tries[::-1])
        if journey.tries and not scores:
            self._tabs.setCurrentWidget(self.tries)  # which says why
