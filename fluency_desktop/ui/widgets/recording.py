"""Recording in the window: the button, the level meter and the live waveform."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.records import Analysis, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.audio.record import Captured, Recording, silent_microphone
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button, row
from fluency_desktop.ui.widgets.take.lanes import BAR_PITCH, paint_bars
from fluency_desktop.ui.widgets.theme import colours

# Seconds of quiet. The first is enough only once the last word has been read: a learner may stop to think.
QUIET_AT_END, QUIET_IN_TEXT, QUIET_IN_TALK, QUIET_FROM_START = 0.8, 6.0, 4.0, 15.0
_FASTEST_SYLLABLES = 8
# Finding the end of a longer take would cost about as much as waiting, and hold up its score.
_LONGEST_ASKED_SECONDS = 180


def reached_the_end(analysis: Analysis) -> bool:
    last = [word for word in analysis.words if not word.optional][-2:]
    return analysis.status is Status.SCORED and all(word.status is not WordStatus.SKIPPED for word in last)


class Recorder(QObject):
    """Makes one take at a time, never while anything plays, and stops it when the reading ends."""

    changed = Signal()  # it has started or ended
    heard = Signal()  # `recording.levels` has grown
    captured = Signal(object)
    failed = Signal(Exception)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self._context = context
        self._prompt: Prompt | None = None
        self._quiet_limit = QUIET_IN_TALK
        self._has_asked = False
        self._is_asking = False
        self._clock = QTimer(self, interval=33)
        self._clock.timeout.connect(self._tick)

    def start(
        self,
        prompt: Prompt | None = None,
        *,
        copy: Path | None = None,
        prepare: Callable[[], object] = lambda: None,
        quiet_limit: float | None = None,
    ) -> None:
        """`prepare` runs off the UI thread, before the microphone opens."""
        context, player = self._context, self._context.player
        if player.is_muted:
            return
        player.stop()
        player.is_muted = True
        recording = self.recording = Recording(context.preferences.microphone, copy)
        self._prompt, self._has_asked = prompt, False
        self._quiet_limit = quiet_limit or (QUIET_IN_TEXT if prompt else QUIET_IN_TALK)

        def record() -> Captured:
            try:
                prepare()
                player.wait_for_silence()
                return recording.run()
            finally:
                player.is_muted = False

        context.tasks.run(record, self._ended, self._ended, owner=self)
        self._clock.start()
        self.changed.emit()

    def stop(self) -> None:
        if self.recording:
            self.recording.stop()

    def _ended(self, outcome: Captured | Exception) -> None:
        self._clock.stop()
        self.recording = None
        if isinstance(outcome, Exception):
            self.failed.emit(outcome)
        elif outcome.is_silent and len(outcome.samples) > 8000:
            self.failed.emit(DeviceError(silent_microphone()))
        elif outcome.is_silent:
            self.failed.emit(
                DeviceError(outcome.problem or tr("That was too short. Press Record, then read."))
            )
        else:
            self.captured.emit(outcome)
        self.changed.emit()

    def _tick(self) -> None:
        if not (recording := self.recording):
            return
        self.heard.emit()
        quiet, seconds = recording.levels.quiet_seconds(), recording.levels.seconds
        if seconds > QUIET_FROM_START if quiet is None else quiet > self._quiet_limit:
            recording.stop()
        elif quiet is None or quiet < QUIET_AT_END:
            self._has_asked = False
        elif (prompt := self._prompt) and not (self._has_asked or self._is_asking):
            self._has_asked = True
            least = sum(word.syllables for word in prompt.words if not word.optional) / _FASTEST_SYLLABLES
            # A reader who is quiet before a last blank may be thinking what to say.
            if least <= seconds - quiet <= _LONGEST_ASKED_SECONDS and not prompt.ends_in_blank:
                self._ask_whether_done(recording, prompt)

    def _ask_whether_done(self, recording: Recording, prompt: Prompt) -> None:
        def answered(outcome: Analysis | Exception) -> None:
            """After an error the take goes on, and ends after a longer quiet."""
            self._is_asking = False
            if self._has_asked and isinstance(outcome, Analysis) and reached_the_end(outcome):
                recording.stop()

        self._is_asking = True
        self._context.tasks.run(
            lambda: self._context.worker.analyse(recording.samples(), prompt), answered, answered, owner=self
        )


class _RecorderView(QWidget):
    def __init__(self, recorder: Recorder, name: str) -> None:
        super().__init__()
        self._recorder = recorder
        self.setAccessibleName(name)
        recorder.heard.connect(self.update)
        recorder.changed.connect(self.update)

    def recent_peaks(self, count: int) -> list[float]:
        return self._recorder.recording.levels.peaks[-count:] if self._recorder.recording else []


class LevelMeter(_RecorderView):
    """Rising bars, from 60 dB below full scale to clipping."""

    _BARS = 10

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder, tr("Microphone level"))
        self.setFixedSize(6 * self._BARS, 22)

    @property
    def level(self) -> float:
        return float(np.clip(1 + np.log10(max(self.recent_peaks(6), default=0) + 1e-9) / 3, 0, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, lit = colours(), round(self.level * self._BARS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for bar in range(self._BARS):
                colour = theme.line if bar >= lit else theme.error if bar == self._BARS - 1 else theme.success
                height = 7 + 1.5 * bar
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(6 * bar, self.height() - height - 1, 4, height), 2, 2)


class LiveWaveform(_RecorderView):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder, tr("Your voice, as it is recorded"))
        self.setMinimumHeight(70)

    def paintEvent(self, event: QPaintEvent) -> None:
        count = self.width() // BAR_PITCH
        peaks = np.array(self.recent_peaks(count))
        xs = BAR_PITCH * np.arange(float(count))
        with QPainter(self) as painter:
            rest, box = xs[len(peaks) :], QRectF(self.rect())
            paint_bars(painter, rest, np.zeros(len(rest)), box, QColor(colours().outline))
            paint_bars(
                painter, xs[: len(peaks)], peaks / peaks.max(initial=0.25), box, QColor(colours().accent_text)
            )


class RecordButton(QWidget):
    """A button and a meter, to record something other than a take, such as a teacher's demo reading."""

    recorded = Signal(object)  # the samples

    def __init__(self, context: Context, title: str = "") -> None:
        super().__init__()
        self.prompt: Prompt | None = None  # with one, recording ends as soon as it has been read
        self._context, self._title = context, title or tr("Record")
        self.recorder = Recorder(context, self)
        self.button, self._meter = (
            Button(self._title, self.toggle, icon="microphone"),
            LevelMeter(self.recorder),
        )
        self.setLayout(row(self.button, self._meter))
        self.recorder.changed.connect(self._show_state)
        self.recorder.captured.connect(self._deliver)
        self.recorder.failed.connect(context.report)
        self._meter.hide()

    def toggle(self) -> None:
        if self.recorder.recording:
            self.recorder.stop()
        else:
            self.recorder.start(self.prompt)

    def hideEvent(self, event: QHideEvent) -> None:
        self.recorder.stop()

    def _show_state(self) -> None:
        if self.recorder.recording:
            self.button.set(tr("Stop"), "stop", "live")
        else:
            self.button.set(self._title, "microphone", "normal")
        self._meter.setVisible(self.recorder.recording is not None)

    def _deliver(self, captured: Captured) -> None:
        if captured.problem:
            self._context.report(DeviceError(captured.problem))
        self.recorded.emit(captured.samples)
