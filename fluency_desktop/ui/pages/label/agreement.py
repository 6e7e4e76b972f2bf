"""How well raters agree with each other and with the app."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget

from fluency_desktop.library.takes.labelling import Judge, Pairing
from fluency_desktop.messages.agreement import Metric, metrics
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.widgets.basics import Banner, Card, EmptyState, Label, Stat, boxed, column, row
from fluency_desktop.ui.widgets.charts import AgreementPlot
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone


def _name(judge: str | Judge) -> str:
    return (
        {Judge.APP: tr("The app"), Judge.ALL_RATERS: tr("All raters")}[judge]
        if isinstance(judge, Judge)
        else judge
    )


def _title(pairing: Pairing) -> str:
    return f"{_name(pairing.first)}  ↔  {_name(pairing.second)}"


def _column(metric: Metric) -> Column[Pairing]:
    return Column(metric.name, lambda pairing: metric.text(pairing.agreement), 100)


class AgreementTab(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table[Pairing](
            tr("Pairs of raters"),
            [
                Column(tr("Between"), _title),
                Column(tr("Takes"), lambda pairing: number(pairing.agreement.count), 70),
                *map(_column, metrics()[:2]),
            ],
            sortable=False,
        )
        self.plot, self.stats = AgreementPlot(), [Stat(metric.name) for metric in metrics()]
        self.disputes = Banner(closable=False)
        figures = QGridLayout()
        figures.setSpacing(12)
        for place, (stat, metric) in enumerate(zip(self.stats, metrics(), strict=True)):
            words = column(stat, Label(metric.meaning, "caption", wrap=True), gap=0)
            stat.caption.setProperty("role", "strong")
            figures.addWidget(Card(words, margin=14), place // 2, place % 2)
        rule = Label(
            tr(
                "Two raters’ labels are averaged. If they are more than 1 apart, a third rater is asked, and "
                "the closest two are averaged."
            ),
            "caption",
            wrap=True,
        )
        note = Label(
            tr(
                "Dots in the band are less than half a point apart. The app’s scores are those of the "
                "anchors in use, which may include these takes; the preview has a fair test."
            ),
            "caption",
            wrap=True,
        )
        left = column(figures, self.disputes, (Card((self.table, 1), rule, margin=12), 1))
        self._plot_card = Card((self.plot, 1), note, title=tr("Take by take"))
        self.addWidget(
            EmptyState(
                "target",
                tr("No labels yet"),
                tr("Label some takes, and see here how far the app agrees with you."),
            )
        )
        self.addWidget(boxed(row((left, 1), (self._plot_card, 1), gap=12)))
        self.table.current_changed.connect(self._show_pairing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.setColumnHidden(self.table.records.columnCount() - 1, self.width() < 980)
        super().resizeEvent(event)

    def show_pairings(self, pairings: list[Pairing], disputed: int) -> None:
        current = self.table.current()
        self.setCurrentIndex(int(bool(pairings)))
        self.table.set_rows(pairings)
        if not (
            current
            and self.table.select_first(
                lambda pairing: (pairing.first, pairing.second) == (current.first, current.second)
            )
        ):
            self.table.select_first(lambda _: True)
        self.disputes.hide()
        if disputed:
            self.disputes.say(
                tr_count(
                    disputed,
                    "A third rater is needed for {count} take.",
                    "A third rater is needed for {count} takes.",
                ),
                Tone.WARNING,
            )

    def _show_pairing(self, pairing: Pairing) -> None:
        for stat, metric in zip(self.stats, metrics(), strict=True):
            stat.set(metric.text(pairing.agreement))
        self.plot.show_points(pairing.points, _name(pairing.first), _name(pairing.second))
