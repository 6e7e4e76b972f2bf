"""Everything that was found in one take, for a teacher to see and hear."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.messages.scale import score_name
from fluency_desktop.messages.takes import accuracy_text, counted_pauses, pauses_caption
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Banner, Stat, boxed, column, row
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.record_text import RecordText
from fluency_desktop.ui.widgets.take.score import ScoreDial
from fluency_desktop.ui.widgets.take.take_panel import TakePanel
from fluency_desktop.ui.widgets.theme import Tone

_GAP = 22


class KeyFigures(QWidget):
    """The three figures that stand beside a score. The last gives way where there is no room."""

    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.pace, self.pauses = Stat(""), Stat(""), Stat("")
        self.free_speech = Badge(tr("Free speech"), Tone.INFO)
        self.free_speech.setToolTip(tr("Scored without a text, so the score is less certain."))
        self._has_pauses = False
        self.setLayout(row(self.free_speech, self.pace, self.accuracy, self.pauses, STRETCH, gap=_GAP))

    def show_record(self, record: RunningRecord | None) -> None:
        self.setVisible(bool(record and (record.found.measures or record.is_marked)))
        if not record:
            return
        analysis, (correct, per_minute, accuracy) = record.recounted, record.figures
        self.free_speech.setVisible(analysis.text is None)
        self.accuracy.setVisible(accuracy is not None)
        if accuracy is not None:
            self.accuracy.set(accuracy_text(accuracy))
            self.accuracy.caption.setText(
                tr_count(
                    record.counts.reached,
                    "{some} of {count} word right",
                    "{some} of {count} words right",
                    some=correct,
                )
            )
        if per_minute is not None:
            self.pace.set(number(per_minute, ".0f"))
            self.pace.caption.setText(tr("correct a minute"))
            self.pace.setToolTip(tr("Words correct, over {seconds:.1f} s", seconds=record.counts.seconds))
        elif analysis.measures:
            self.pace.set(number(analysis.measures.speech_rate, ".1f"))
            self.pace.caption.setText(tr("syllables a second"))
            self.pace.setToolTip("")
        self.pauses.set(number(counted_pauses(analysis)))
        self.pauses.caption.setText(pauses_caption(analysis))
        self._has_pauses = analysis.measures is not None
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._width_without_pauses(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        room = self.width() - self._width_without_pauses()
        self.pauses.setVisible(self._has_pauses and room >= self.pauses.sizeHint().width())

    def _width_without_pauses(self) -> int:
        shown = (part for part in (self.free_speech, self.pace, self.accuracy) if not part.isHidden())
        return sum(part.sizeHint().width() + _GAP for part in shown)


class AnalysisView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.take: DrawnTake | None = None
        self.dial, self.rating = ScoreDial(score_name, 52), Stat("")
        self.figures, self.banner, self.text = KeyFigures(), Banner(closable=False), RecordText()
        self.above_text = column(self.text, gap=4)
        self.panel = TakePanel(context, self.text, boxed(self.above_text), score_name)
        self.timeline = self.panel.timeline
        self._score = boxed(row(self.dial, self.rating, gap=8))
        top = row(self._score, (self.figures, 1), (self.banner, 1), gap=_GAP)
        self._content = boxed(column(top, (self.panel, 1), gap=0))
        self.setLayout(column(self._content))
        self.clear()

    def show_take(self, take: DrawnTake | None) -> None:
        self.take, score = take, take.score if take else None
        self._content.setVisible(take is not None)
        self.dial.show_score(score)
        self.rating.setToolTip(self.dial.toolTip())
        self.rating.set(score_name(score.value) if score else tr("No score"))
        self.rating.caption.setText(
            tr("likely {low:.1f} to {high:.1f}", low=score.low, high=score.high)
            if score
            else tr("for fluency")
        )
        self._show_marks()
        self.panel.show_take(take)

    def show_record(self, record: RunningRecord) -> None:
        """Other marks on the take that it shows. Whatever is playing plays on."""
        if not (self.take and (shown := self.take.record)):
            return
        if (shown.marks, shown.last_word) != (record.marks, record.last_word):
            self.take.lay_marks(RunningRecord(shown.found, record.marks, record.last_word))
            self._show_marks()
            self.panel.show_marks()

    def clear(self) -> None:
        self.show_take(None)

    def toggle_play(self) -> None:
        self.timeline.toggle_play()

    def _show_marks(self) -> None:
        record = self.take.record if self.take else None
        self.figures.show_record(record)
        self.banner.hide()
        if record and record.found.status is not Status.SCORED and not record.is_marked:
            self.banner.say(record.found.message, Tone.WARNING)
        self._score.setVisible(self.banner.isHidden())
        if record:
            self.text.show_record(record)
