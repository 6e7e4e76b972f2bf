"""The class at a glance: its scores, the work that is missing, and the words that trip many up."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QStackedWidget, QWidget

from fluency_desktop.library.takes.overview import MissingWork, Overview
from fluency_desktop.messages.scale import score_text
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    Stat,
    clear,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.charts import BucketBars
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.wording import counted


def _lack(work: MissingWork) -> str:
    return counted(work.missing, "sentence") if work.missing else "All of it"


class OverviewTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mean, self.handed_in = Stat("Class average"), Stat("Students have handed in")
        self.takes, self.to_check = Stat("Takes"), Stat("To check by ear")
        self.bars = BucketBars("Takes in each bucket")
        self.missing = Table[MissingWork](
            "Missing work",
            [
                Column("Student", lambda work: work.student),
                Column("Assignment", lambda work: work.assignment),
                Column("Missing", _lack, 104),
            ],
        )
        self._missing_or_none = QStackedWidget()
        self._missing_or_none.addWidget(EmptyState("success", "Nothing is missing"))
        self._missing_or_none.addWidget(self.missing)
        self.words = QGridLayout()
        self.words.setHorizontalSpacing(22)
        self.words.setVerticalSpacing(7)
        self._about_words = Label("", "caption", wrap=True)
        stats = [
            (Card(stat, margin=14), 1) for stat in (self.mean, self.handed_in, self.takes, self.to_check)
        ]
        words = scrolling(column(row(self.words, 6), STRETCH))
        left = column(
            (Card(self.bars, title="Scores"), 1),
            (Card(self._about_words, (words, 1), title="Words that many stumble on"), 1),
        )
        right = Card((self._missing_or_none, 1), title="Missing work")
        self.setLayout(column(row(*stats, gap=12), (row((left, 1), (right, 1), gap=12), 1)))

    def show_overview(self, overview: Overview) -> None:
        self.mean.set("–" if overview.mean is None else score_text(overview.mean))
        self.handed_in.set(f"{overview.handed_in:,} of {overview.students:,}")
        self.takes.set(f"{overview.takes:,}")
        self.to_check.set(f"{overview.to_check:,}")
        self.bars.show_counts(overview.distribution)
        self.missing.set_rows(overview.missing)
        self._missing_or_none.setCurrentIndex(int(bool(overview.missing)))
        self._about_words.setText(
            "Students who skipped the word, repeated it or stopped before it."
            if overview.stumbles
            else "No word has tripped up more than one student."
        )
        clear(self.words)
        lines = (len(overview.stumbles) + 1) // 2
        for number, stumble in enumerate(overview.stumbles):
            bar = QProgressBar()
            bar.setRange(0, max(overview.handed_in, stumble.students))
            bar.setValue(stumble.students)
            bar.setAccessibleName(f"{stumble.word}: {counted(stumble.students, 'student')}")
            word = ElidedLabel(stumble.word, "strong")
            word.setFixedSize(78, 18)
            bar.setMinimumWidth(16)
            entry = row(word, (bar, 1), Label(str(stumble.students), "muted"))
            self.words.addLayout(entry, number % lines, number // lines)
