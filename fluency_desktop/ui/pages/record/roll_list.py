"""The class down the side of the Record page. Students see it too, so it shows no score."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHeaderView, QProgressBar

from fluency_desktop.library.takes.roll import Roll, Turn
from fluency_desktop.messages.dates import day
from fluency_desktop.translation import tr, tr_count, tr_in
from fluency_desktop.ui.widgets.basics import Card, Label
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import colours

_WIDTH_IN_DIGITS = 32


def student_label(roll: Roll, turn: Turn) -> str:
    """Two students of one name are told apart by their numbers."""
    student = turn.student
    is_shared = sum(other.student.name == student.name for other in roll.turns) > 1
    return f"{student.name} ({student.number})" if is_shared and student.number else student.name


def _state(turn: Turn) -> str:
    total = len(turn.outcomes)
    if turn.is_done:
        return tr_in("a student’s turn", "Done")
    if turn.absent is not None:
        return tr("Absent {day}", day=day(turn.absent)) if turn.is_due else tr("Absent")
    if read := total - len(turn.unread):
        return tr("{read} of {total}", read=read, total=total)
    return tr_in("a student’s turn", "Again") if any(turn.outcomes) else ""


class RollList(Card):
    chosen = Signal(int)  # the student

    def __init__(self) -> None:
        self._roll: Roll | None = None
        columns: list[Column[Turn]] = [
            Column(tr("Student"), lambda turn: student_label(self._roll, turn) if self._roll else ""),
            Column(
                tr("Status"),
                _state,
                colour=lambda turn: colours().success if turn.is_done else colours().warning,
                numeric=True,
            ),
        ]
        self.table = Table(tr("Students"), columns, sortable=False)
        header = self.table.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(60)  # rows
        self.summary, self._bar = Label("", "strong", wrap=True), QProgressBar()
        self._bar.setAccessibleName(tr("Students who have read"))
        super().__init__(self.summary, self._bar, (self.table, 1), margin=12)
        self.setMaximumWidth(_WIDTH_IN_DIGITS * self.fontMetrics().horizontalAdvance("0"))
        # Not the current row, which Qt moves by itself when the list gets the focus.
        self.table.selectionModel().selectionChanged.connect(self._choose)

    def show_roll(self, roll: Roll, current: Turn | None) -> None:
        done, absent = (sum(t.is_done for t in roll.turns), sum(t.is_absent for t in roll.turns))
        counts = [tr("{read} of {total} done", read=done, total=len(roll.turns))]
        counts += [tr_count(absent, "{count} absent", "{count} absent")] if absent else []
        self.summary.setText("  ·  ".join(counts))
        self._bar.setRange(0, len(roll.turns))
        self._bar.setValue(done)
        with QSignalBlocker(self):
            if roll != self._roll:
                self._roll = roll
                self.table.set_rows(roll.turns)
            if current:
                self.table.selectRow(roll.turns.index(current))
            else:
                self.table.clearSelection()

    def _choose(self) -> None:
        for turn in self.table.selected():
            self.chosen.emit(turn.student.id)
