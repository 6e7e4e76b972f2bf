"""The fields that say how long an assignment's reading lasts, when it is due and whom it is for."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QSpinBox, QWidget

from fluency_desktop.analysis.text.prompt import TIME_LIMITS
from fluency_desktop.library.classes.passages import TEST_SECONDS
from fluency_desktop.library.classes.students import Student
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Label, column, row
from fluency_desktop.ui.widgets.forms import DayField

_ID = Qt.ItemDataRole.UserRole
_USUAL_DAYS = 7


class TimeLimitField(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.is_timed, self.seconds = QCheckBox(tr("Time limit (seconds)")), QSpinBox()
        self.seconds.setEnabled(False)
        self.seconds.setAccessibleName(tr("Seconds"))
        self.seconds.setRange(*TIME_LIMITS)
        self.seconds.setSingleStep(TIME_LIMITS[0])
        self.is_timed.toggled.connect(self.seconds.setEnabled)
        self.setToolTip(tr("The clock starts at the first word. Words that are not reached are no fault."))
        self.setLayout(row(self.is_timed, self.seconds, STRETCH))
        self.seconds.setMinimumWidth(1)  # the label comes first, in a narrow form
        self.set(None)

    def set(self, seconds: float | None) -> None:
        self._shown = seconds
        self.is_timed.setChecked(seconds is not None)
        self.seconds.setValue(round(seconds or TEST_SECONDS))

    def value(self) -> float | None:
        if not self.is_timed.isChecked():
            return None
        # The command line can set a part of a second.
        return self._shown if round(self._shown or 0) == self.seconds.value() else self.seconds.value()


class DueField(QWidget):
    def __init__(self, due: float | None) -> None:
        super().__init__()
        self.is_due = QCheckBox(tr("Due date"))
        self.day = DayField(date.fromtimestamp(due) if due else date.today() + timedelta(_USUAL_DAYS))
        self.day.setAccessibleName(tr("The last day"))
        self.day.setEnabled(False)
        self.is_due.toggled.connect(self.day.setEnabled)
        self.is_due.setChecked(due is not None)
        self.setLayout(column(self.is_due, self.day, gap=6))

    def value(self) -> date | None:
        return self.day.value() if self.is_due.isChecked() else None


class StudentTicks(QWidget):
    changed = Signal()

    def __init__(self, students: Sequence[Student], ticked: Collection[int]) -> None:
        super().__init__()
        self.list, self._count = QListWidget(), Label("", "caption")
        self.list.setAccessibleName(tr("Students"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.ensurePolished()  # or its rows are laid out without their padding
        names = [student.name for student in students]
        self._items = [QListWidgetItem(distinct_name(student, names), self.list) for student in students]
        for item, student in zip(self._items, students, strict=True):
            item.setData(_ID, student.id)
        self.list.itemChanged.connect(self._count_ticks)
        everyone = Button(tr("Everyone"), lambda: self.tick([s.id for s in students]), role="quiet")
        nobody = Button(tr("Nobody"), lambda: self.tick([]), role="quiet")
        self.setLayout(column((self.list, 1), row(self._count, STRETCH, everyone, nobody, gap=0), gap=2))
        self.tick(ticked)

    def tick(self, ids: Collection[int]) -> None:
        for item in self._items:
            item.setCheckState(Qt.CheckState.Checked if item.data(_ID) in ids else Qt.CheckState.Unchecked)

    def ticked(self) -> list[int]:
        return [item.data(_ID) for item in self._items if item.checkState() is Qt.CheckState.Checked]

    def _count_ticks(self) -> None:
        self._count.setText(tr("{some} of {total}", some=len(self.ticked()), total=len(self._items)))
        self.changed.emit()


def distinct_name(student: Student, names: Sequence[str]) -> str:
    """With the id or the address, where `names` has that name more than once."""
    detail = student.number or student.email
    return f"{student.name} ({detail})" if detail and names.count(student.name) > 1 else student.name
