"""The class at a glance: its scores, the work that is missing, and the words that trip many up."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QStackedWidget, QWidget

from fluency_desktop.library.takes.overview import MissingWork, Overview
from fluency_desktop.messages.scale import score_text
from fluency_desktop.translation import number, tr, tr_count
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


def _missing_part(work: MissingWork) -> str:
    return tr_count(work.missing, "{count} text", "{count} texts") if work.missing else tr("All of it")


class OverviewTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mean, self.handed_in = Stat(tr("Class average")), Stat(tr("Students have handed in"))
        self.takes, self.to_check = Stat(tr("Takes")), Stat(tr("To check by ear"))
        self.bars = BucketBars(tr("Takes at each score"))
        self.missing = Table[MissingWork](
            tr("Missing work"),
            [
                Column(tr("Student"), lambda work: work.student),
                Column(tr("Assignment"), lambda work: work.assignment),
                Column(tr("Missing"), _missing_part, 104),
            ],
        )
        self._missing_or_none = QStackedWidget()
        self._missing_or_none.addWidget(EmptyState("success", tr("Nothing is missing")))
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
            (Card(self.bars, title=tr("Scores")), 1),
            (Card(self._about_words, (words, 1), title=tr("Words that many stumble on")), 1),
        )
        right = Card((self._missing_or_none, 1), title=tr("Missing work"))
        self.setLayout(column(row(*stats, gap=12), (row((left, 1), (right, 1), gap=12), 1)))

    def show_overview(self, overview: Overview) -> None:
        self.mean.set("–" if overview.mean is None else score_text(overview.mean))
        self.handed_in.set(tr("{some} of {total}", some=overview.handed_in, total=overview.students))
        self.takes.set(number(overview.takes))
        self.to_check.set(number(overview.to_check))
        self.bars.show_counts(overview.distribution)
        self.missing.set_rows(overview.missing)
        self._missing_or_none.setCurrentIndex(int(bool(overview.missing)))
        self._about_words.setText(
            tr("Students who got the word wrong, repeated it or stopped before it.")
            if overview.stumbles
            else tr("No word has tripped up more than one student.")
        )
        clear(self.words)
        lines = (len(overview.stumbles) + 1) // 2
        for place, stumble in enumerate(overview.stumbles):
            bar = QProgressBar()
            bar.setRange(0, max(overview.handed_in, stumble.students))
            bar.setValue(stumble.students)
            bar.setAccessibleName(
                tr_count(
                    stumble.students, "{word}: {count} student", "{word}: {count} students", word=stumble.word
                )
            )
            word = ElidedLabel(stumble.word, "strong")
            word.setFixedSize(78, 18)
            bar.setMinimumWidth(16)
            entry = row(word, (bar, 1), Label(number(stumble.students), "muted"))
            self.words.addLayout(entry, place % lines, place // lines)
