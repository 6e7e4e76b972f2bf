"""Everything that was found in one take, for a teacher to see and hear."""

from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.messages.takes import accuracy_text, counted_pauses, pauses_caption
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Banner, Stat, boxed, column, row
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.reading_text import ReadingText
from fluency_desktop.ui.widgets.take.score import ScoreDial
from fluency_desktop.ui.widgets.take.take_panel import TakePanel
from fluency_desktop.ui.widgets.theme import Tone


class KeyFigures(QWidget):
    """The three figures that stand beside a score."""

    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.pace, self.pauses = Stat(tr("of words right")), Stat(""), Stat("")
        self.free_speech = Badge(tr("Free speech"), Tone.INFO)
        self.free_speech.setToolTip(tr("Scored without a text, so the score is less certain."))
        self.setLayout(row(self.free_speech, self.accuracy, self.pace, self.pauses, STRETCH, gap=22))

    def show_analysis(self, analysis: Analysis | None) -> None:
        self.setVisible(bool(analysis and analysis.measures))
        if not (analysis and (measures := analysis.measures)):
            return
        is_free = analysis.text is None
        self.free_speech.setVisible(is_free)
        self.accuracy.setVisible(measures.accuracy is not None)
        self.accuracy.set(accuracy_text(measures.accuracy or 0))
        words = measures.words_correct_per_minute
        self.pace.set(number(measures.speech_rate, ".1f") if words is None else number(words, ".0f"))
        self.pace.caption.setText(tr("syllables a second") if words is None else tr("correct a minute"))
        self.pauses.set(number(counted_pauses(analysis)))
        self.pauses.caption.setText(pauses_caption(analysis))


class AnalysisView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.take: DrawnTake | None = None
        self.dial, self.figures, self.banner = ScoreDial(120), KeyFigures(), Banner(closable=False)
        self.text = ReadingText(15, most_lines=4)
        self.panel = TakePanel(context, self.text)
        self.timeline = self.panel.timeline
        beside = column(STRETCH, self.figures, self.banner, self.text, STRETCH, gap=8)
        self._content = boxed(column(row(self.dial, (beside, 1), gap=18), (self.panel, 1), gap=2))
        self.setLayout(column(self._content))
        self.clear()

    def show_take(self, take: DrawnTake | None) -> None:
        self.take, analysis = take, take.analysis if take else None
        self._content.setVisible(take is not None)
        self.dial.show_score(take.score if take else None)
        self.figures.show_analysis(analysis)
        self.banner.hide()
        if analysis and analysis.status is not Status.SCORED:
            self.banner.say(analysis.message, Tone.WARNING)
        self.text.setVisible(bool(analysis and analysis.text))
        if analysis and analysis.text:
            self.text.show_text(analysis.text, [word.text for word in analysis.words], analysis)
        self.panel.show_take(take)

    def clear(self) -> None:
        self.show_take(None)

    def toggle_play(self) -> None:
        self.timeline.toggle_play()
