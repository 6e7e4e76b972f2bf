"""Each student of a class, and how their scores have moved."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.takes.overview import StudentProgress
from fluency_desktop.messages.scale import score_text
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.pages.classes.erasure import ask_and_delete_student
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, ElidedLabel, Stat, row
from fluency_desktop.ui.widgets.charts import TrendChart
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.take.score import score_colour
from fluency_desktop.ui.widgets.theme import colours


def _latest(progress: StudentProgress) -> str:
    return "–" if progress.latest is None else score_text(progress.latest)


def _change(progress: StudentProgress) -> str:
    if progress.change is None:
        return "–"
    return (
        number(progress.change, "+.1f").replace("-", "−") if round(progress.change, 1) else number(0, ".1f")
    )


def _change_colour(progress: StudentProgress) -> str:
    change = round(progress.change or 0, 1)
    return colours().success if change > 0 else colours().error if change < 0 else colours().muted


class StudentsTab(QWidget):
    takes_wanted = Signal(object)  # the student

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.table = Table[StudentProgress](
            tr("Students"),
            [
                Column(tr("Student"), lambda p: p.student.name, None, lambda p: name_order(p.student.name)),
                Column(tr("Takes"), lambda p: number(p.takes), 72, lambda p: p.takes),
                Column(tr("Latest"), _latest, 112, lambda p: p.latest, lambda p: score_colour(p.latest)),
                Column(tr("Change"), _change, 82, lambda p: p.change, _change_colour),
            ],
        )
        self.name, self.chart = ElidedLabel("", "heading"), TrendChart()
        self.latest, self.change = Stat(tr("Latest assignment")), Stat(tr("Since the first"))
        self.takes, self.practice = Stat(tr("Handed in")), Stat(tr("Practice takes"))
        more = with_menu(
            Button(tr("More"), role="quiet", icon="more", bare=True),
            (tr("Delete this student…"), self.delete_student),
        )
        self._detail = Card(
            row((self.name, 1), Button(tr("Show takes"), self._show_takes, icon="review"), more),
            row(self.latest, self.change, self.takes, self.practice, STRETCH, gap=26),
            (self.chart, 1),
        )
        self.setLayout(row((Card(self.table, margin=12), 43), (self._detail, 57), gap=12))
        self.table.current_changed.connect(self._show_student)
        self.table.opened.connect(self._show_takes)

    def show_students(self, students: list[StudentProgress]) -> None:
        current = self.table.current()
        self.table.set_rows(students)
        self._detail.setVisible(bool(students))
        if not (current and self.table.select_first(lambda p: p.student.id == current.student.id)):
            self.table.select_first(lambda _: True)

    def delete_student(self) -> None:
        if current := self.table.current():
            ask_and_delete_student(self._context, self, current.student.id)

    def _show_student(self, progress: StudentProgress) -> None:
        self.name.setText(progress.student.name)
        self.latest.set(_latest(progress))
        self.change.set(_change(progress))
        self.takes.set(number(progress.takes))
        self.practice.set(number(progress.practice_takes))
        self.chart.show_trend([(step.name, step.mean, step.class_mean) for step in progress.results])

    def _show_takes(self) -> None:
        if current := self.table.current():
            self.takes_wanted.emit(current.student)
