"""What a set would do to the scores. The guided path and the board both show this before a set is used."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from fluency_desktop.library.anchors.activation import MOVED, Advice, Comparison, MovedTake, Preview, Readers
from fluency_desktop.library.takes.records import Take, get_takes
from fluency_desktop.messages.agreement import Metric, metrics, plain_metrics
from fluency_desktop.messages.learning import advice_text, readers_text
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Banner,
    Button,
    Card,
    ElidedLabel,
    Label,
    Stat,
    boxed,
    clear,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.charts import BucketBars
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.theme import Tone

_TONES = {Advice.USE: Tone.SUCCESS, Advice.ALIKE: Tone.INFO, Advice.TOO_FEW: Tone.INFO}


def change(now: str, then: str) -> str:
    return tr("{now} → {new}", now=now, new=then)


def _score_change(now: float, then: float) -> str:
    return change(number(now, ".1f"), number(then, ".1f"))


def _metric_change(metric: Metric, comparison: Comparison | None) -> str:
    return change(metric.text(comparison.now), metric.text(comparison.then)) if comparison else "–"


class AgreementCard(Card):
    def __init__(self) -> None:
        self.stats = [Stat(metric.meaning) for metric in plain_metrics()]
        self.method, self._figures = Label("", "caption", wrap=True), QGridLayout()
        self.details, self.details_button = boxed(self._figures), Button(tr("Details"), role="quiet")
        self.details_button.setCheckable(True)
        self.details_button.toggled.connect(self.details.setVisible)
        self.shares = [(QProgressBar(), Label("", "muted")) for _ in range(2)]
        self.shares[0][0].setProperty("role", "before")
        bars = QGridLayout()
        for place, (title, (bar, count)) in enumerate(zip((tr("Now"), tr("New")), self.shares, strict=True)):
            bar.setAccessibleName(title)
            for side, part in enumerate((Label(title, "strong"), bar, count)):
                bars.addWidget(part, place, side)
        self._bars = boxed(bars)
        self.details_button.toggled.connect(self._bars.setHidden)
        for grid in (bars, self._figures):
            grid.setContentsMargins(0, 0, 0, 0)
        bars.setSpacing(12)
        self._figures.setColumnStretch(0, 1)
        super().__init__(
            row(*((stat, 1) for stat in self.stats)),
            STRETCH,
            self._bars,
            self.details,
            STRETCH,
            self.method,
            title=tr("Agreement with you, now → new"),
            actions=(self.details_button,),
            margin=14,
        )
        self.details.hide()

    def show_comparison(self, comparison: Comparison | None) -> None:
        for stat, metric in zip(self.stats, plain_metrics(), strict=True):
            stat.set(_metric_change(metric, comparison))
        sides = (comparison.now, comparison.then) if comparison else (None, None)
        for (bar, count), side in zip(self.shares, sides, strict=True):
            close, takes = (round(side.fine * side.count), side.count) if side else (0, 0)
            bar.setRange(0, max(1, takes))
            bar.setValue(close)
            count.setText(
                tr_count(
                    takes, "close on {some} of {count} take", "close on {some} of {count} takes", some=close
                )
            )
        clear(self._figures)
        for place, metric in enumerate(metrics()):
            self._figures.addWidget(ElidedLabel(metric.meaning, "muted"), place, 0)
            self._figures.addWidget(Label(_metric_change(metric, comparison), "strong"), place, 1)
        self.method.setText(
            tr("The test is fair: each take was scored without your labels for its reader.")
            if comparison
            else tr("These classes have no labels yet.")
        )


class ReadersCard(Card):
    def __init__(self, context: Context, title: str) -> None:
        self._context = context
        self.average, self.about, self._rows = (
            Label("", "figure"),
            Label("", "muted", wrap=True),
            column(gap=4),
        )
        self.clips: list[ClipButton] = []
        super().__init__(self.about, self._rows, STRETCH, title=title, actions=(self.average,), margin=14)
        self.body.setSpacing(6)

    def show_readers(self, readers: Readers | None, takes: dict[int, Take]) -> None:
        clear(self._rows)
        self.clips = []
        self.average.setText(_score_change(readers.now, readers.then) if readers else "")
        self.about.setText(readers_text(readers))
        for moved in readers.takes if readers else ():
            if take := takes.get(moved.take_id):
                self._add(take, moved)

    def _add(self, take: Take, moved: MovedTake) -> None:
        name = take.student_name or tr("Unknown student")
        clip = ClipButton(self._context, tr("Hear {student}", student=name), bare=True)
        clip.path = self._context.library.audio.path(take.audio)
        self.clips.append(clip)
        given = "" if moved.label is None else tr("You gave {score:g}", score=moved.label)
        score = Label(_score_change(moved.now, moved.then), "strong")
        self._rows.addLayout(row(clip, (ElidedLabel(name), 1), Label(given, "muted"), score, gap=10))


class PreviewPanel(QWidget):
    loaded = Signal()  # `preview` has changed, perhaps to None

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.preview: Preview | None = None
        self.verdict, self.agreement = Banner(closable=False), AgreementCard()
        self.weakest = ReadersCard(context, tr("The weakest readers"))
        self.strongest = ReadersCard(context, tr("The strongest readers"))
        self.bars, self.moving = BucketBars(tr("Takes at each score")), Label("", "muted")
        self.moving.setToolTip(tr("Takes that move by {points} or more", points=MOVED))
        movement = Card((self.bars, 1), title=tr("How scores would move"), actions=(self.moving,), margin=14)
        self._cards = scrolling(
            column(
                (row((self.agreement, 1), (movement, 1), gap=12), 1),
                row((self.weakest, 1), (self.strongest, 1), gap=12),
            )
        )
        self.setLayout(column(self.verdict, (self._cards, 1)))

    @property
    def is_recommended(self) -> bool:
        return self.preview is not None and self.preview.advice is Advice.USE

    def load(self, work: Callable[[], Preview]) -> None:
        """Until it is done there is no preview, so that nothing is used on the strength of an older one."""
        library = self._context.library

        def read() -> tuple[Preview, dict[int, Take]]:
            found = work()
            ids = [take.take_id for end in (found.weakest, found.strongest) if end for take in end.takes]
            return found, {take.id: take for take in get_takes(library, ids)}

        self.preview = None
        self._cards.setEnabled(False)
        self.verdict.say(tr("Working out the new scores…"), Tone.NEUTRAL)
        self.loaded.emit()
        self._context.tasks.run(
            read,
            lambda found: self._show(*found),
            lambda error: self.verdict.say(explain(error), Tone.ERROR),
            owner=self,
            key="preview",
        )

    def _show(self, found: Preview, takes: dict[int, Take]) -> None:
        self.preview = found
        self._cards.setEnabled(True)
        self.verdict.say(advice_text(found), _TONES.get(found.advice, Tone.WARNING))
        announce(self.verdict, self.verdict.text())
        self.agreement.show_comparison(found.comparison)
        self.moving.setText(
            tr("Takes up: {rising} · Takes down: {falling}", rising=found.rising, falling=found.falling)
        )
        self.bars.show_counts(found.buckets_then, found.buckets_now)
        self.weakest.show_readers(found.weakest, takes)
        self.strongest.show_readers(found.strongest, takes)
        self.loaded.emit()
