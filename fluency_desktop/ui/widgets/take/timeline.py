"""A waveform with the buttons that play it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollBar, QWidget

from fluency_desktop.analysis.records import Span
from fluency_desktop.translation import tr, tr_in
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button, ElidedLabel, column, row
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.lanes import clock
from fluency_desktop.ui.widgets.take.waveform import Selection, Waveform

# A little air around a word, so that its first and last sounds are whole.
_MARGIN = 0.03


class Timeline(QWidget):
    word_reached = Signal(object)  # the number of the word that is sounding, or None
    selection_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._player = context.player
        self.waveform = Waveform()
        self.plays_on = False  # Play goes on from a chosen word, as marking needs, and not from the start
        self.is_running = False  # it is playing on to the end, and not just a selection
        self.play_button = Button(tr("Play"), self.toggle_play, icon="play")
        self.demo_button = Button(tr("Demo"), lambda: self._toggle(self.waveform.demo), icon="play")
        self.loop_button = Button(tr("Loop"), self._loop_changed, role="quiet", icon="loop", bare=True)
        self.loop_button.setCheckable(True)
        self._clock, self._hint = ElidedLabel("", "muted"), ElidedLabel("", "caption")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._zoom_out = Button(
            tr("Zoom out"), lambda: self.waveform.zoom(0.5), role="quiet", icon="minus", bare=True
        )
        self._zoom_in = Button(
            tr("Zoom in"), lambda: self.waveform.zoom(2), role="quiet", icon="plus", bare=True
        )
        self._fit = Button(tr("Show all"), self.waveform.fit, role="quiet", icon="fit", bare=True)
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._scroll.setAccessibleName(tr("Scroll the waveform"))
        self.extra_buttons = row()
        controls = row(
            self.play_button, self.demo_button, self.loop_button, self._clock, self.extra_buttons,
            (self._hint, 1), row(self._zoom_out, self._zoom_in, self._fit, gap=0), gap=6,
        )  # fmt: skip
        self.setLayout(column((self.waveform, 1), self._scroll, 4, controls, gap=0))
        self.waveform.picked.connect(self._play_selection)
        self.waveform.view_changed.connect(self._follow_view)
        self._scroll.valueChanged.connect(self._scrolled)
        self._player.moved.connect(self._moved)
        self._player.started.connect(self._show_state)
        self._player.stopped.connect(self._stopped)
        self.show_take(None)

    def show_take(self, take: DrawnTake | None, demo: DrawnTake | None = None) -> None:
        if self._is_mine(self._player.source) and self._player.source not in (take, demo):
            self._player.stop()
        self.waveform.show_takes(take, demo)
        self.play_button.setEnabled(take is not None and take.samples is not None)
        self.demo_button.setVisible(demo is not None)
        has_words = bool(take and len(take.word_numbers))
        is_explained = has_words and not self.waveform.is_strip
        self._hint.setText(tr("Click a word to hear it. Line: pitch.") if is_explained else "")
        if take and take.samples is None:
            self._hint.setText(tr("The sound of this take is missing."))
        self._show_time(0.0)
        self._show_state()
        self.selection_changed.emit()

    def play(self) -> None:
        """From the beginning."""
        if take := self.waveform.take:
            self._play(take, Span(0.0, take.duration))

    def toggle_play(self) -> None:
        self._toggle(self.waveform.take)

    def play_words(self, words: range) -> None:
        """In the take, or in the demo reading if the take left them out."""
        takes = (self.waveform.take, self.waveform.demo)
        if found := next((take for take in takes if take and take.span_of(words)), None):
            self.waveform.pick_words(found, words)
        else:
            self.play_around(words)

    def play_around(self, words: range) -> None:
        """With a word on either side."""
        if (take := self.waveform.take) and (span := take.span_around(words)):
            self.play_span(span, words)

    def play_span(self, span: Span, words: range) -> None:
        if take := self.waveform.take:
            self.waveform.select(Selection(take, span, words))
            self._play_selection()

    def _toggle(self, take: DrawnTake | None) -> None:
        if not take:
            return
        if self._player.source is take:
            position = self.waveform.resume_at
            self._player.stop()
            self.waveform.set_cursor(take if position and not self.waveform.selection else None, position)
            return
        chosen = self.waveform.selection
        # A single word was heard when it was clicked; Play then means the whole take.
        keeps_to_selection = chosen and (len(chosen.words) != 1 or self.loop_button.isChecked())
        if chosen and keeps_to_selection and (span := chosen.span_in(take)):
            self._play(take, span)
        elif chosen and self.plays_on:
            self.waveform.select(None)
            self._play(take, Span(chosen.span.start, take.duration))
        else:
            start = self.waveform.resume_at if take is self.waveform.take else 0.0
            self._play(take, Span(start, take.duration))

    def _play_selection(self) -> None:
        self.selection_changed.emit()
        if chosen := self.waveform.selection:
            self._play(chosen.take, chosen.span)
        elif (take := self.waveform.take) and self._player.source is take:
            self._play(take, Span(self.waveform.resume_at, take.duration))
        else:
            self._show_time(self.waveform.resume_at)

    def _play(self, take: DrawnTake, span: Span) -> None:
        if take.samples is not None:
            loop = self.loop_button.isChecked()
            self._player.play(take.samples, span.start - _MARGIN, span.end + _MARGIN, source=take, loop=loop)
            self.is_running = span.end >= take.duration and not self.waveform.selection

    def _loop_changed(self) -> None:
        source, chosen = self._player.source, self.waveform.selection
        if self._is_mine(source):
            self._player.stop()
        if self.loop_button.isChecked():
            self._toggle(chosen.take if chosen else self.waveform.take)

    def _is_mine(self, source: object) -> bool:
        return source is not None and source in (self.waveform.take, self.waveform.demo)

    def _moved(self, source: DrawnTake, seconds: float) -> None:
        if self._is_mine(source):
            self.waveform.set_cursor(source, seconds)
            self.word_reached.emit(source.word_at(seconds, slack=0.1))
            if source is self.waveform.take:
                self._show_time(seconds)

    def _stopped(self, source: object) -> None:
        if self._is_mine(source):
            self.is_running = False
            self.waveform.set_cursor(None)
            self.word_reached.emit(None)
            self._show_state()

    def _show_state(self) -> None:
        source, take, demo = self._player.source, self.waveform.take, self.waveform.demo
        is_playing = take is not None and source is take
        self.play_button.set(
            tr("Me")
            if demo
            else tr_in("button that interrupts playing", "Pause")
            if is_playing
            else tr("Play"),
            "pause" if is_playing else "play",
        )
        self.demo_button.set(tr("Demo"), "pause" if demo and source is demo else "play")

    def _show_time(self, seconds: float) -> None:
        take = self.waveform.take
        self._clock.setText(f"{clock(seconds)} / {clock(take.duration)}" if take else "")

    def _follow_view(self) -> None:
        view, hidden = self.waveform.view, round((self.waveform.extent - self.waveform.view.duration) * 1000)
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, hidden)
        self._scroll.setPageStep(round(view.duration * 1000))
        self._scroll.setSingleStep(round(view.duration * 100))
        self._scroll.setValue(round(view.start * 1000))
        self._scroll.blockSignals(False)
        self._scroll.setVisible(hidden > 0)

    def _scrolled(self, milliseconds: int) -> None:
        self.waveform.set_view(milliseconds / 1000, self.waveform.view.duration)
