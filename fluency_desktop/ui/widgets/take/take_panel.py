"""The tabs under a score: the text, the waveform, the measurements, and a passage's weakest sentences."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.messages.scale import Naming, score_text, stage_name
from fluency_desktop.messages.takes import counted_pauses, status_name
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Label,
    boxed,
    clear,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake, ScoredSentence
from fluency_desktop.ui.widgets.take.reading_text import ReadingText
from fluency_desktop.ui.widgets.take.score import AnchorPlot, score_colour
from fluency_desktop.ui.widgets.take.timeline import Timeline

TEXT, WAVEFORM, COMPARISON, SENTENCES, DETAILS = range(5)


def measurements(analysis: Analysis) -> list[tuple[str, str, str]]:
    """The name, value and meaning of each figure that was measured."""
    if not (m := analysis.measures):
        return []
    mid_phrase = counted_pauses(analysis) if analysis.text else None
    rows = (
        (
            tr("Speech rate"),
            m.speech_rate,
            tr_later("{value:.1f} syllables/s"),
            tr("With the pauses counted in"),
        ),
        (
            tr("Articulation rate"),
            m.articulation_rate,
            tr_later("{value:.1f} syllables/s"),
            tr("With the pauses left out"),
        ),
        (tr("Words a minute"), m.words_per_minute, "{value:.0f}", tr("Words of the text, right or wrong")),
        (tr("Words correct"), m.words_correct, "{value}", tr("Not misread, skipped or told")),
        (
            tr("Words correct a minute"),
            m.words_correct_per_minute,
            "{value:.0f}",
            tr("With the pauses counted in"),
        ),
        (
            tr("Mean length of run"),
            m.mean_length_of_run,
            tr_later("{value:.1f} syllables"),
            tr("Said between one pause and the next"),
        ),
        (tr("Pauses"), len(analysis.pauses), "{value}", tr("Silences inside the reading")),
        (tr("Pauses in mid-phrase"), mid_phrase, "{value}", tr("Where the text has no break")),
        (tr("Break share"), m.break_share, "{value:.0%}", tr("The part of the reading that is silence")),
        (
            tr("Break similarity"),
            m.break_similarity,
            "{value:.2f}",
            tr("How like the reference breaks the pauses are in length"),
        ),
        (
            tr("Break position similarity"),
            m.break_position_similarity,
            "{value:.2f}",
            tr("The same, in place"),
        ),
        (
            tr("Pronunciation"),
            m.pronunciation,
            "{value:.2f}",
            tr("How well the sounds match what was expected"),
        ),
        (tr("Pitch"), m.pitch_median, tr_later("{value:.0f} Hz"), tr("The middle of the voice")),
        (
            tr("Pitch range"),
            m.pitch_range,
            tr_later("{value:.1f} semitones"),
            tr("How far the voice rises and falls"),
        ),
    )
    return [
        (name, tr(form, value=value), meaning) for name, value, form, meaning in rows if value is not None
    ]


def _score_or_status(naming: Naming, row: ScoredSentence) -> str:
    if row.score is not None:
        return score_text(row.score, naming)
    return status_name(row.sentence.status) if row.sentence.span else tr("Not read")


class TakePanel(QTabWidget):
    """It keeps `text` in step: words light up as they sound, and a word clicked there plays here.

    With `above`, which holds the text, its first tab is that over a strip of the waveform.
    """

    def __init__(
        self, context: Context, text: ReadingText, above: QWidget | None = None, naming: Naming = stage_name
    ) -> None:
        super().__init__()
        self._text = text
        self._take: DrawnTake | None = None
        self._demo: DrawnTake | None = None
        self._has_text_tab = above is not None
        self._preferred_tab = COMPARISON
        self.timeline, self.anchors, self._figures = Timeline(context), AnchorPlot(naming), QGridLayout()
        self._figures.setVerticalSpacing(4)
        self._figures.setColumnStretch(0, 1)
        self.sentences = Table[ScoredSentence](
            tr("Sentences, the weakest first"),
            [
                Column(
                    tr("Score"),
                    partial(_score_or_status, naming),
                    190,
                    lambda r: r.score or 0,
                    lambda r: score_colour(r.score),
                ),
                Column(tr("No."), lambda r: str(r.number), 56, lambda r: r.number),
                Column(tr("Sentence (click to hear it)"), lambda r: r.sentence.text or tr("Free speech")),
            ],
        )
        self.sentences.verticalHeader().setDefaultSectionSize(30)
        details = row((scrolling(column(row(self._figures, 8), STRETCH)), 4), (self.anchors, 5), gap=14)
        # One timeline serves the first three tabs, and moves to whichever is open.
        self._holders = [column(*filter(None, [above]), gap=4), column(), column()]
        for layout in (*self._holders, details):
            layout.setContentsMargins(0, 8, 0, 0)
        self.addTab(boxed(self._holders[TEXT]), tr("Running record"))
        self.addTab(boxed(self._holders[WAVEFORM]), tr("Waveform"))
        self.addTab(boxed(self._holders[COMPARISON]), tr("Me and the demo"))
        self.addTab(self.sentences, tr("Weakest sentences"))
        self.addTab(boxed(details), tr("Details"))
        self.tabBar().setAccessibleName(tr("Views of the reading"))
        self.currentChanged.connect(self._tab_chosen)
        self.sentences.clicked.connect(lambda: self._play_sentence(self.sentences.current()))
        self.sentences.opened.connect(self._play_sentence)
        self.timeline.word_reached.connect(text.light)
        self.timeline.selection_changed.connect(self._show_selection)
        text.words_chosen.connect(self._play_words)
        self.show_take(None)

    def show_take(self, take: DrawnTake | None, demo: DrawnTake | None = None) -> None:
        self._take, self._demo = take, demo if take and len(take.word_numbers) else None
        analysis = take.analysis if take else None
        self.blockSignals(True)
        self.setTabVisible(TEXT, bool(self._has_text_tab and analysis and analysis.text))
        self.setTabVisible(COMPARISON, self._demo is not None)
        self.setTabVisible(SENTENCES, bool(take and take.sentences))
        self.setTabVisible(DETAILS, bool(analysis and analysis.measures))
        self._open_first_of(self._preferred_tab, TEXT, WAVEFORM)
        self.blockSignals(False)
        self.sentences.set_rows(sorted(take.sentences if take else [], key=lambda row: row.score or 0))
        self.anchors.show_take(take)
        self._show_timeline()
        self._fill_tab()

    def show_marks(self) -> None:
        """After its take's marks have changed. Whatever is playing plays on."""
        self.timeline.waveform.redraw()
        if self.currentIndex() == DETAILS:
            self._fill_tab()

    def sizeHint(self) -> QSize:
        """It takes what room there is, and never makes its page scroll for more."""
        return self.minimumSizeHint()

    def show_timeline(self) -> None:
        if self.currentIndex() > COMPARISON:
            self._open_first_of(COMPARISON, TEXT, WAVEFORM)

    def _open_first_of(self, *tabs: int) -> None:
        self.setCurrentIndex(next(filter(self.isTabVisible, tabs)))

    def _tab_chosen(self, index: int) -> None:
        self._preferred_tab = index
        if index <= COMPARISON:
            self._show_timeline()
        self._fill_tab()

    def _show_timeline(self) -> None:
        self.timeline.waveform.is_strip = self.currentIndex() == TEXT
        self.timeline.show_take(self._take, self._demo if self.currentIndex() == COMPARISON else None)

    def _fill_tab(self) -> None:
        if self.currentIndex() == DETAILS and self._take and self._take.analysis:
            clear(self._figures)
            for number, (name, value, meaning) in enumerate(measurements(self._take.analysis)):
                label = ElidedLabel(name, "muted")
                label.setToolTip(meaning)
                self._figures.addWidget(label, number, 0)
                self._figures.addWidget(Label(value, "strong"), number, 1)
        elif self.currentIndex() < len(self._holders) or not self.timeline.parent():
            self._holders[self.currentIndex() % len(self._holders)].addWidget(self.timeline, 1)

    def _show_selection(self) -> None:
        chosen = self.timeline.waveform.selection
        self._text.choose(chosen.words if chosen else range(0))

    def _play_words(self, words: range) -> None:
        self._text.choose(words)
        if not (self.timeline.plays_on and self.timeline.is_running):
            self.timeline.play_words(words)

    def _play_sentence(self, row: ScoredSentence | None) -> None:
        if row:
            words = range(row.sentence.first_word, row.sentence.stop_word)
            if row.sentence.span:
                self.timeline.play_span(row.sentence.span, words)
            self._text.choose(words)
