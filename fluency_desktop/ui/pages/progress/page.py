"""The Progress page: a learner's week, her bests, her scores over time, and how each text has gone."""

from statistics import fmean

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QTabWidget, QWidget

from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes import practice
from fluency_desktop.library.takes.habits import Habits, habits_of
from fluency_desktop.library.takes.practice import (
    WEAKEST,
    PracticeTake,
    Standing,
    weakest,
)
from fluency_desktop.messages.dates import moment
from fluency_desktop.messages.scale import stage_text
from fluency_desktop.messages.takes import status_name
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.pages.progress.first_and_latest import FirstAndLatest
from fluency_desktop.ui.pages.progress.history import History
from fluency_desktop.ui.pages.progress.plot import ScorePlot
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Button,
    Card,
    EmptyState,
    Header,
    Label,
    Stat,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.daily_goal import Week
from fluency_desktop.ui.widgets.learners import LearnerBox
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.take.score import score_colour

_RECENT = 10


def _outcome(found: PracticeTake) -> str:
    if found.score is not None:
        return stage_text(found.score)
    return tr("Demo played back") if found.flag else status_name(found.status)


class ProgressPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.learners = LearnerBox(context)
        self.learners.setMinimumWidth(240)
        self._history = History.of([])
        self.weakest_button = Button(
            tr("Practise my weakest"), lambda: context.go("practice", WEAKEST), role="primary", icon="target"
        )
        self.recent, self.change = Stat(tr("Recent average")), Stat(tr("Since your first takes"))
        self.count, self.days = Stat(tr("Scored takes")), Stat(tr("Days practised"))
        self.best, self.most = Stat(tr("Best score")), Stat(tr("Most takes in a day"))
        self.run, self.week = Stat(tr("Most days in a row")), Week()
        self.pair = FirstAndLatest(context)
        self.plot = ScorePlot()
        score_width = max(self.fontMetrics().horizontalAdvance(stage_text(b)) for b in BUCKETS) + 32
        self.sentences = Table[Standing](
            tr("Best and latest score for each text"),
            [
                Column(tr("Text"), lambda s: s.latest.text or tr("Free speech")),
                Column(
                    tr("Best"),
                    lambda s: stage_text(s.best),
                    score_width,
                    lambda s: s.best,
                    lambda s: score_colour(s.best),
                ),
                Column(
                    tr("Latest"),
                    lambda s: _outcome(s.latest),
                    score_width,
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
                Column(
                    tr("Score"),
                    _outcome,
                    max(170, score_width),
                    lambda t: t.score,
                    lambda t: score_colour(t.score),
                ),
                Column(tr("When"), lambda t: moment(t.recorded), 156, lambda t: t.recorded),
            ],
        )
        tabs = self._tabs = QTabWidget()
        tabs.addTab(self.sentences, tr("Each text"))
        tabs.addTab(self.takes, tr("Every take"))
        tabs.setCornerWidget(Label(tr("Double-click a row to hear it and try again"), "caption"))
        tables = Card(tabs, margin=14)
        tables.body.setContentsMargins(16, 4, 14, 8)
        tabs.setMinimumHeight(150)
        tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        bests = Card(
            row(self.best, self.most, self.run, self.days, gap=14), STRETCH, title=tr("Your bests"), margin=14
        )
        week = Card(self.week, title=tr("Your stars"), margin=14)
        legend = Label(tr("A dot is one take. The line is your average."), "caption")
        plot = Card(
            (row((self.plot, 1), column(self.recent, self.change, self.count, STRETCH, gap=4), gap=14), 1),
            title=tr("Your scores over time"),
            actions=(legend,),
            margin=14,
        )
        grid = QGridLayout()
        grid.setSpacing(12)
        for place, card in enumerate((bests, week, plot, self.pair)):
            grid.addWidget(card, *divmod(place, 2))
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 1)
        start = Button(
            tr("Start practising"), lambda: context.go("practice"), role="primary", icon="microphone"
        )
        self.empty = Card(
            EmptyState(
                "progress", tr("No takes yet"), tr("Read a sentence, and your scores appear here."), start
            )
        )
        self._full, self._stack = scrolling(column((grid, 1), (tables, 1))), QStackedWidget()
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
        self.sentences.current_changed.connect(self._compare)
        self.takes.opened.connect(lambda found: context.go("practice", found))
        self._learner = context.preferences.learner
        context.preferences_changed.connect(self._follow_learner)

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("takes", "scores")

    def refresh(self) -> None:
        library, learner = self.context.library, self.context.preferences.learner
        self.context.tasks.run(
            lambda: (History.of(practice.history(library, learner)), habits_of(library, learner)),
            lambda found: self._show(*found),
            owner=self,
            key="takes",
        )

    def _follow_learner(self) -> None:
        if self._learner != self.context.preferences.learner:
            self._learner = self.context.preferences.learner
            self._stack.setCurrentIndex(0)  # until hers have loaded
            self.refresh()

    def _compare(self, standing: Standing) -> None:
        self.pair.show_takes(self._history.firsts[standing.latest.text], standing.latest)

    def _show(self, history: History, habits: Habits) -> None:
        self._history, scores = history, history.scores
        self.week.show_habits(habits)
        self.best.set(number(max(scores), ".1f") if scores else "–")
        self.most.set(number(habits.most_in_a_day))
        self.run.set(number(habits.most_days_in_a_row))
        self._stack.setCurrentWidget(self._full if history.takes else self.empty)
        self.weakest_button.setEnabled(bool(weakest(history.standings)))
        self.recent.set(number(fmean(scores[-_RECENT:]), ".1f") if scores else "–")
        ends = min(_RECENT, len(scores) // 2)
        self.change.set(
            number(fmean(scores[-ends:]) - fmean(scores[:ends]), "+z.1f").replace("-", "−") if ends else "–"
        )
        self.count.set(number(len(scores)))
        self.days.set(number(len(habits.takes)))
        self.plot.show_history(history)
        self.sentences.set_rows(sorted(history.standings.values(), key=lambda s: -s.latest.recorded))
        self.pair.setVisible(bool(scores))
        if not self.sentences.select_first(lambda s: s.count > 1 and s.latest.text is not None):
            self.sentences.select_first(lambda _: True)
        self.takes.set_rows(history.takes[::-1])
        if history.takes and not scores:
            self._tabs.setCurrentWidget(self.takes)  # which says why
