"""Shows what a set would do to the scores, before it is put to use."""

from collections.abc import Collection, Sequence

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from fluency_desktop.library.anchors.activation import ENOUGH_TO_JUDGE, MOVED, Comparison, Preview, preview
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.messages.agreement import metrics
from fluency_desktop.translation import number, tr, tr_count, tr_later
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Banner,
    Card,
    Label,
    Stat,
    clear,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.charts import BucketBars
from fluency_desktop.ui.widgets.dialogs import Dialog
from fluency_desktop.ui.widgets.theme import Tone

_VERDICTS = {
    1: (tr_later("These anchors agree better with your labels."), Tone.SUCCESS),
    0: (tr_later("These anchors agree with your labels about as well as the present ones."), Tone.INFO),
    -1: (tr_later("These anchors agree less well with your labels than the present ones."), Tone.WARNING),
    None: (tr_later("Label at least {enough} takes of these classes to see which agrees better."), Tone.INFO),
}


class ActivationDialog(Dialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        set_id: int | None,
        title: str,
        classes: Sequence[SchoolClass],
        ticked: Collection[int],
    ) -> None:
        self._context, self._set_id = context, set_id
        self.preview: Preview | None = None
        self.verdict = Banner(closable=False)
        self.classes = {found.id: QCheckBox(found.name.replace("&", "&&")) for found in classes}
        for class_id, box in self.classes.items():
            box.setChecked(class_id in ticked)
            box.toggled.connect(self._load)
        self.average, self.rising, self.falling = (
            Stat(tr("Average score")),
            Stat(tr("go up")),
            Stat(tr("go down")),
        )
        for stat in (self.rising, self.falling):
            stat.setToolTip(tr("Takes that move by {points} or more", points=MOVED))
        self.bars, self._metrics = BucketBars(tr("Takes in each bucket with these anchors")), QGridLayout()
        self._metrics.setVerticalSpacing(12)
        self._metrics.setHorizontalSpacing(16)
        self._method = Label("", "caption", wrap=True)
        choice = Card(scrolling(column(*self.classes.values(), STRETCH)), title=tr("Classes"), margin=14)
        choice.setFixedWidth(190)
        figures = row(self.average, self.rising, self.falling, STRETCH, gap=24)
        movement = Card(figures, (self.bars, 1), title=tr("How scores would move"), margin=14)
        agreeing = Card(self._metrics, STRETCH, self._method, title=tr("Agreement with you"), margin=14)
        agreeing.setFixedWidth(250)
        movement.setMinimumHeight(310)
        super().__init__(
            parent,
            title,
            self.verdict,
            (row(choice, (movement, 1), agreeing, gap=12), 1),
            Label(
                tr("Your own scores and grades that you have exported do not change. You can undo this."),
                "muted",
            ),
            accept=tr("Use these anchors"),
            width=940,
        )
        self._load()

    @property
    def class_ids(self) -> list[int]:
        return [class_id for class_id, box in self.classes.items() if box.isChecked()]

    def _load(self) -> None:
        library, set_id, class_ids = self._context.library, self._set_id, self.class_ids
        self.accept_button.setEnabled(False)
        self.verdict.say(tr("Working out the new scores…"), Tone.NEUTRAL)
        self._context.tasks.run(
            lambda: preview(library, set_id, class_ids),
            self._show,
            lambda error: self.verdict.say(explain(error), Tone.ERROR),
            owner=self,
            key="preview",
        )

    def _show(self, found: Preview) -> None:
        self.preview = found
        self.accept_button.setEnabled(bool(self.class_ids))
        verdict, tone = _VERDICTS[found.comparison.gain if found.comparison else None]
        self.verdict.say(tr(verdict, enough=ENOUGH_TO_JUDGE), tone)
        if not self.class_ids:
            self.verdict.say(tr("Tick the classes that should use these anchors."), Tone.INFO)
        self.average.set(
            tr("{now:.1f} → {new:.1f}", now=found.now.mean(), new=found.then.mean())
            if len(found.now)
            else "–"
        )
        self.rising.set(number(found.rising))
        self.falling.set(number(found.falling))
        self.bars.show_counts(found.buckets_then, found.buckets_now)
        self._show_metrics(found.comparison)

    def _show_metrics(self, comparison: Comparison | None) -> None:
        clear(self._metrics)
        self._metrics.setColumnStretch(0, 1)
        for place, heading in enumerate((tr("Now"), tr("New")), 1):
            self._metrics.addWidget(Label(heading, "caption"), 0, place)
        for place, metric in enumerate(metrics(), 1):
            name = Label(metric.name)
            name.setToolTip(metric.meaning)
            self._metrics.addWidget(name, place, 0)
            self._metrics.addWidget(
                Label(metric.text(comparison.now) if comparison else "–", "muted"), place, 1
            )
            self._metrics.addWidget(
                Label(metric.text(comparison.then) if comparison else "–", "strong"), place, 2
            )
        self._method.setText(
            tr_count(
                comparison.now.count,
                "On {count} take that you rated. It was scored without the anchors of its own speaker, so "
                "the test is fair.",
                "On {count} takes that you rated. Each was scored without the anchors of its own speaker, so "
                "the test is fair.",
            )
            if comparison
            else tr("These classes have no labels yet.")
        )
