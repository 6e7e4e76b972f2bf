"""Sets the goal of a class or of one student, and the US grade to compare with."""

import time
from datetime import date, datetime
from functools import partial

from babel.dates import get_month_names
from msgspec.structs import replace
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QWidget

from fluency_desktop.library.classes.students import Student
from fluency_desktop.library.growth import goals
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.goals import US_MEDIANS, Goal
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.messages.growth import figure_text, medians_credit
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import current_locale, tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Button, Label, column, combo, row
from fluency_desktop.ui.widgets.forms import DayField, labelled
from fluency_desktop.ui.widgets.scope import fill


class GoalDialog(dialogs.Dialog):
    def __init__(
        self, context: Context, parent: QWidget, growth: ClassGrowth, student: Student | None
    ) -> None:
        """A student's starts from the class's."""
        class_id, student_id = growth.school_class.id, student.id if student else None
        due = goals.end_of_school_year(time.time(), goals.USUAL_FIRST_MONTH)
        self._context, self._none = context, Goal(class_id, student_id, due)
        goal = growth.goals.in_force(class_id, student_id) or self._none
        self.rate = _Figure(goal.words_a_minute, 0, goals.MOST_WORDS_A_MINUTE, 0)
        self.accuracy = _Figure(goal.accuracy and 100 * goal.accuracy, 0, 100, 0)
        self.fluency = _Figure(goal.fluency, BUCKETS[0], BUCKETS[-1], 1)
        self.due = DayField(date.fromtimestamp(goal.due))
        self.due.setDateRange(QDate(2000, 1, 1), QDate(2100, 1, 1))
        self.grade, self.first_month = combo(tr("US medians")), combo(tr("The school year starts in"))
        grades = ((_grade_name(grade), grade) for grade in US_MEDIANS)
        fill(self.grade, [(tr("Do not show them"), None), *grades], goal.us_grade)
        months = get_month_names("wide", "stand-alone", current_locale())
        fill(self.first_month, ((months[month], month) for month in range(1, 13)), goal.first_month)
        self.first_month.setEnabled(bool(goal.us_grade))
        self.grade.currentIndexChanged.connect(lambda index: self.first_month.setEnabled(index > 0))
        about = (
            tr("It takes the place of the class’s goal for this student.")
            if student
            else tr("It holds for every student who has no goal of their own.")
        )
        super().__init__(
            parent,
            tr("Goal for {name}", name=(student or growth.school_class).name),
            Label(about, "muted", wrap=True),
            _pair((tr("Words correct a minute"), self.rate), (tr("To be reached by"), self.due)),
            _pair(
                (tr("Words read correctly, in %"), self.accuracy), (tr("Fluency, from 1 to 5"), self.fluency)
            ),
            6,
            labelled(tr("US medians beside timed readings"), self.grade),
            labelled(tr("The school year starts in"), self.first_month),
            Label(medians_credit(), "caption", wrap=True),
            accept=tr("Save"),
            width=560,
        )
        self.remove_button = Button(tr("Remove this goal"), self._remove, role="quiet", icon="trash")
        self.buttons.insertWidget(0, self.remove_button)
        self.remove_button.setVisible(bool(growth.goals.own(class_id, student_id)))
        self.accepted.connect(self._save)

    def _save(self) -> None:
        percent, day = self.accuracy.figure(), self.due.value()
        goal = replace(
            self._none,
            due=datetime(day.year, day.month, day.day, 12).timestamp(),
            words_a_minute=self.rate.figure(),
            accuracy=percent and percent / 100,
            fluency=self.fluency.figure(),
            us_grade=self.grade.currentData(),
            first_month=self.first_month.currentData(),
        )
        self._context.tasks.write(partial(goals.set_goal, self._context.library, goal))

    def _remove(self) -> None:
        self._context.tasks.write(partial(goals.set_goal, self._context.library, self._none))
        self.reject()


class _Figure(QDoubleSpinBox):
    """Its least value stands for no goal."""

    def __init__(self, value: float | None, least: float, most: float, decimals: int) -> None:
        super().__init__(decimals=decimals, minimum=least, maximum=most, singleStep=10**-decimals)
        self.setSpecialValueText(tr("No goal"))
        self.setValue(value or least)

    def figure(self) -> float | None:
        return self.value() if self.value() > self.minimum() else None


def _pair(*fields: tuple[str, QWidget]) -> QHBoxLayout:
    return row(*((column(labelled(title, field)), 1) for title, field in fields), gap=14)


def _grade_name(grade: int) -> str:
    autumn, winter, spring = (figure_text(Metric.TIMED_RATE, median) for median in US_MEDIANS[grade])
    return tr(
        "Grade {grade}: {autumn} in autumn, {winter} in winter, {spring} in spring",
        grade=grade,
        autumn=autumn,
        winter=winter,
        spring=spring,
    )
