"""How far the app has come towards the teacher, while she labels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QProgressBar

from fluency_desktop.library.anchors.learning import Learning, Stage, Step, progress
from fluency_desktop.messages.agreement import plain_metrics
from fluency_desktop.messages.learning import USUAL_LABELS, stage_text, stage_title
from fluency_desktop.translation import listing, tr
from fluency_desktop.ui.pages.anchors.preview import change
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, Label, Stat, column, restyle, row
from fluency_desktop.ui.widgets.charts import Chart
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.theme import Tone, colours, translucent

_LEAST_SPAN = 0.3  # of the shares drawn, so that a wobble does not look like growth


class AgreementCurve(Chart):
    """The share of takes within half a point of the teacher, from no labels to all of them."""

    def __init__(self) -> None:
        super().__init__(tr("Agreement with you, by the number of labels"))
        self.setFixedSize(130, 48)
        self._steps: Sequence[Step] = ()

    def show_steps(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        points = (tr("{labels}: {share:.0%}", labels=s.labels, share=s.agreement.fine) for s in steps)
        self._describe(listing(points, "unit-short"))

    def draw(self, painter: QPainter) -> None:
        if not self._steps:
            return
        plot, colour = QRectF(self.rect()).adjusted(4, 5, -5, -5), colours().accent_text
        shares = [step.agreement.fine for step in self._steps]
        middle, span = (max(shares) + min(shares)) / 2, max(_LEAST_SPAN, max(shares) - min(shares))
        points = [
            QPointF(
                plot.left() + plot.width() * step.labels / self._steps[-1].labels,
                plot.center().y() - plot.height() * (share - middle) / span,
            )
            for step, share in zip(self._steps, shares, strict=True)
        ]
        painter.setPen(QColor("transparent"))
        painter.setBrush(translucent(colour, 0.12))
        floor = [QPointF(x, self.height()) for x in (plot.right(), plot.left())]
        painter.drawPolygon(QPolygonF([*points, *floor]))
        painter.setPen(QPen(QColor(colour), 2))
        painter.drawPolyline(points)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(points[-1], 2.5, 2.5)


class ProgressStrip(Card):
    preview_wanted = Signal()

    def __init__(self, context: Context) -> None:
        self._context = context
        self.learning: Learning | None = None
        self._class_ids: list[int] = []
        self._is_working = self._is_stale = False
        self.headline, self.advice = Label("", "heading"), Label("", "muted", wrap=True)
        self._bar, self.curve = QProgressBar(), AgreementCurve()
        self._bar.setAccessibleName(tr("Labels so far"))
        self._bar.setRange(0, USUAL_LABELS)
        self._bar.setFixedWidth(120)
        self.close_share = Stat(plain_metrics()[0].meaning)
        self.close_share.setToolTip(tr("With the experts’ scale → with yours"))
        self.next = Button(tr("See the preview"), lambda: self.preview_wanted.emit())
        words = column(row(self.headline, self._bar, STRETCH, gap=14), self.advice, gap=2)
        super().__init__(row((words, 1), self.curve, self.close_share, self.next, gap=16), margin=12)
        self.setMinimumHeight(76)

    def follow(self, class_ids: list[int]) -> None:
        """One reckoning at a time, so that quick labelling never crowds out the next take."""
        self._class_ids, self._is_stale = class_ids, self._is_working
        if not self._is_working:
            self._is_working, library = True, self._context.library
            self._context.tasks.run(lambda: progress(library, class_ids), self._show, self._fail, owner=self)

    def _fail(self, error: Exception) -> None:
        self._is_working = False
        self._context.report(error)

    def _show(self, found: Learning) -> None:
        before, self.learning, self._is_working = self.learning, found, False
        is_done = found.stage is Stage.ENOUGH
        self.headline.setText(stage_title(found))
        self.advice.setText(stage_text(found))
        self._bar.setValue(min(found.labels, USUAL_LABELS))
        self._bar.setVisible(not is_done and found.labels < USUAL_LABELS)
        self.curve.show_steps(found.curve)
        for part in (self.curve, self.close_share):
            part.setVisible(bool(found.curve))
        if found.curve:
            text = plain_metrics()[0].text
            self.close_share.set(change(text(found.curve[0].agreement), text(found.curve[-1].agreement)))
        self.next.setEnabled(bool(found.curve))
        is_next = bool(found.curve) and found.stage is not Stage.HELPING
        self.next.set(tr("See the preview"), role="primary" if is_next else "normal")
        restyle(self, tone=Tone.SUCCESS.value if is_done else "")
        if before and before.stage is not found.stage:
            announce(self, self.advice.text())
        if self._is_stale:
            self.follow(self._class_ids)
