"""A class's students, and the chart of the class or of one of them."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.library.growth.class_growth import ClassGrowth, Reader
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.trends import Trend
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.messages.growth import (
    change_text,
    class_figures,
    figure_text,
    medians_credit,
    worry_advice,
    worry_names,
)
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.pages.growth.goal_dialog import GoalDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Banner,
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    Stat,
    row,
)
from fluency_desktop.ui.widgets.growth_chart import GrowthChart
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone, colours


class OverTimeTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._metric = context, Metric.FLUENCY
        self._growth: ClassGrowth | None = None
        self._reader: Reader | None = None
        self.table = Table[Reader](tr("Students"), self._columns())
        self.class_button = Button(tr("Whole class"), self._show_class, role="quiet", icon="people")
        self.class_button.setCheckable(True)
        self.only_behind, self.all_years = QCheckBox(tr("Only those behind")), QCheckBox(tr("All years"))
        self.name, self.chart, self.worries = (
            ElidedLabel("", "heading"),
            GrowthChart(),
            Banner(closable=False),
        )
        self.stats = [Stat("") for _ in range(4)]
        self.credit = Label(medians_credit(), "caption", wrap=True)
        self.goal_button = Button(tr("Goal…"), self._ask_goal, icon="target")
        self.takes_button = Button(tr("Show takes"), self._show_takes, role="quiet", icon="review")
        self.nobody = EmptyState("success", tr("Nobody seems to be falling behind"))
        choices = row(self.class_button, STRETCH, self.only_behind)
        students = Card(choices, (self.table, 1), (self.nobody, 1), margin=12)
        detail = Card(
            row((self.name, 1), self.all_years, 6, self.takes_button, self.goal_button),
            row(*self.stats, STRETCH, gap=26),
            self.worries,
            (self.chart, 1),
            self.credit,
        )
        self.setLayout(row((students, 47), (detail, 53), gap=12))
        self.table.current_changed.connect(self._show_reader)
        self.table.opened.connect(self._show_takes)
        self.only_behind.toggled.connect(self._list)
        self.all_years.toggled.connect(lambda: self._show_reader(self._reader))

    def show_growth(self, growth: ClassGrowth) -> None:
        self._growth, self._metric = growth, growth.metric
        self._list()

    def _columns(self) -> list[Column[Reader]]:
        return [
            Column(tr("Student"), lambda r: r.student.name, None, lambda r: name_order(r.student.name)),
            Column(tr("Latest"), lambda r: figure_text(self._metric, r.latest), 70, lambda r: r.latest),
            Column(tr("Change"), lambda r: change_text(self._metric, r.change), 78, lambda r: r.change),
            Column(
                tr("Note"),
                lambda r: worry_names(r.worries),
                160,
                lambda r: -len(r.worries),
                lambda _: colours().warning,
            ),
        ]

    def _list(self) -> None:
        if growth := self._growth:
            chosen = self._reader and self._reader.student.id
            readers = growth.behind if self.only_behind.isChecked() else growth.readers
            self.table.set_rows(readers)
            self.table.setVisible(bool(readers))
            self.nobody.setVisible(not readers)
            if not self.table.select_first(lambda reader: reader.student.id == chosen):
                self._show_reader(None)

    def _show_class(self) -> None:
        self.table.selectionModel().clear()
        self._show_reader(None)

    def _show_reader(self, reader: Reader | None) -> None:
        """None is the whole class."""
        if not (growth := self._growth):
            return
        self._reader, student_id = reader, reader.student.id if reader else None
        self.class_button.setChecked(not reader)
        self.takes_button.setVisible(bool(reader))
        self.name.setText(reader.student.name if reader else growth.school_class.name)
        figures = _figures(reader, growth.metric) if reader else class_figures(growth)
        for stat, (figure, caption) in zip(self.stats, figures, strict=True):
            stat.set(figure)
            stat.caption.setText(caption)
        self.worries.hide()
        if reader and reader.worries:
            self.worries.say(worry_advice(reader.worries), Tone.WARNING)
        if self.all_years.isChecked():
            load = partial(growth.trend_of_all_years, self._context.library, student_id)
        else:
            load = partial(growth.trend, student_id)
        self._context.tasks.run(load, self._show_trend, owner=self, key="trend")

    def _show_trend(self, trend: Trend) -> None:
        self.chart.show_trend(trend, self._reader.student.name if self._reader else tr("Class median"))
        self.credit.setVisible(bool(trend.medians))

    def _ask_goal(self) -> None:
        if self._growth:
            student = self._reader.student if self._reader else None
            GoalDialog(self._context, self, self._growth, student).ask()

    def _show_takes(self) -> None:
        if self._growth and self._reader:
            self._context.go("review", Selection(self._growth.school_class.id, None, self._reader.student.id))


def _figures(reader: Reader, metric: Metric) -> list[tuple[str, str]]:
    goal = figure_text(metric, reader.aim.goal if reader.aim else None)
    return [
        (figure_text(metric, reader.latest), tr("Latest")),
        (change_text(metric, reader.change), tr("Since the first in this class")),
        (goal, tr("Their own goal") if reader.has_own_goal else tr("Goal")),
        (number(len(reader.points)), tr("Readings in this class")),
    ]
