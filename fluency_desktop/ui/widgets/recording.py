"""Recording in the window: the button, the level meter, the clock and the live waveform."""

from collections.abc import Callable
from math import ceil
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QHideEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.audio.record import Captured, Recording, permission_advice, silent_microphone
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.listener import Listener, Trouble
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets.basics import Banner, Button, row
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.take.lanes import BAR_PITCH, clock, paint_bars
from fluency_desktop.ui.widgets.theme import Tone, colours, font


def show_failure(banner: Banner, error: Exception, retry: Callable[[], object] | None = None) -> None:
    def try_again() -> None:
        banner.hide()
        if retry:
            retry()

    banner.say(explain(error), Tone.ERROR, *([(tr("Try again"), try_again)] if retry else []))
    announce(banner, banner.text())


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
        self.listener: Listener | None = None  # of `recording`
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
        self.listener = Listener(recording.levels, prompt, quiet_limit)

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

    def trouble_text(self) -> str:
        """What is wrong with the take so far, if anything."""
        trouble = self.listener.trouble if self.listener else None
        if trouble is Trouble.NO_SOUND:
            return tr("No sound is coming from the microphone. {advice}", advice=permission_advice())
        return tr("No voice has been heard yet. Move closer to the microphone.") if trouble else ""

    def _ended(self, outcome: Captured | Exception) -> None:
        self._clock.stop()
        self.recording = self.listener = None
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
        if not ((recording := self.recording) and (listener := self.listener)):
            return
        if listener.follow():
            self._context.tasks.run(
                lambda: self._context.worker.follow(recording.samples(), listener.prompt),
                listener.learn,
                lambda _error: listener.learn(None),
                owner=self,
            )
        if listener.is_over:
            recording.stop()
        self.heard.emit()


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


class Clock(_RecorderView):
    """The time that a timed reading has left, or that another has taken. It waits for the first speech."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder, tr("Clock"))
        self._limit: float | None = None
        self._font = font(15, QFont.Weight.DemiBold)
        side = QFontMetrics(self._font).horizontalAdvance(clock(0)) + 26
        self.setFixedSize(side, side)

    def set_limit(self, seconds: float | None) -> None:
        self._limit = seconds
        self.update()

    def text(self) -> str:
        return clock(ceil(max(0.0, self._limit - self._seconds)) if self._limit else int(self._seconds))

    @property
    def _seconds(self) -> float:
        return self._recorder.listener.seconds if self._recorder.listener else 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, ring = colours(), QRectF(self.rect()).adjusted(3, 3, -3, -3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.line), 4))
            painter.drawEllipse(ring)
            if self._limit and self._seconds < self._limit:
                painter.setPen(QPen(QColor(theme.accent_text), 4))
                painter.drawArc(ring, 90 * 16, round(360 * 16 * (1 - self._seconds / self._limit)))
            painter.setFont(self._font)
            painter.setPen(QColor(theme.text))
            painter.drawText(ring, Qt.AlignmentFlag.AlignCenter, self.text())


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
