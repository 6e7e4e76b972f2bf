"""Choosing a microphone, and checking its level and the room's noise."""

from PySide6.QtWidgets import QWidget

from fluency_desktop.audio import devices
from fluency_desktop.audio.listening import Quality
from fluency_desktop.audio.record import Captured
from fluency_desktop.messages.microphone import microphone_advice
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.widgets.basics import Banner, Button, Label, column, combo, row
from fluency_desktop.ui.widgets.dialogs import Dialog
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.recording import LevelMeter, LiveWaveform, Recorder
from fluency_desktop.ui.widgets.theme import Tone

_LONGEST_CHECK = 10.0


def _microphones() -> list[str]:
    devices.rescan()
    return list(devices.microphones())


class MicrophoneBox(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.box = combo(tr("Microphone"))
        self.box.activated.connect(lambda: context.prefer(microphone=self.box.currentData()))
        again = Button(tr("Look for microphones again"), self.look, icon="loop", bare=True)
        self.setLayout(row((self.box, 1), again, gap=6))
        self._show([])

    def look(self) -> None:
        # Without a sound system the list stays empty; recording then says why.
        self._context.tasks.run(
            _microphones, self._show, lambda _error: self._show([]), owner=self, key="list"
        )

    def _show(self, names: list[str]) -> None:
        chosen = self._context.preferences.microphone
        self.box.clear()
        self.box.addItem(tr("The computer’s usual microphone"), None)
        for name in names:
            self.box.addItem(name, name)
        if chosen and chosen not in names:
            self.box.addItem(tr("{microphone} (not plugged in)", microphone=chosen), chosen)
        self.box.setCurrentIndex(max(0, self.box.findData(chosen)))


class MicrophoneCheck(Dialog):
    """Nothing that it hears is stored."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, tr("Check your microphone"), accept=tr("Done"), cancel=None, width=500)
        self._context = context
        self.recorder, self.microphones = Recorder(context, self), MicrophoneBox(context)
        self.start_button = Button(tr("Start the check"), self._toggle, icon="microphone")
        self.verdict = Banner(closable=False)
        self.body.insertLayout(
            1,
            column(
                self.microphones,
                Label(tr("Press Start, say this in your normal voice, then stay quiet:"), "muted", wrap=True),
                Label(tr("Hello! I am ready to read."), "reading"),
                (LiveWaveform(self.recorder), 1),
                self.verdict,
            ),
            1,
        )
        self.buttons.insertWidget(0, self.start_button)
        self.buttons.insertWidget(1, LevelMeter(self.recorder))
        self.setMinimumHeight(370)
        self.recorder.heard.connect(self._listen)
        self.recorder.captured.connect(self._advise)
        self.recorder.failed.connect(lambda error: self.verdict.say(explain(error), Tone.ERROR))
        self.recorder.changed.connect(self._show_state)
        self.finished.connect(self._finish)
        self.microphones.look()
        self.start_button.setFocus()

    def _toggle(self) -> None:
        if self.recorder.recording:
            self.recorder.stop()
        else:
            self.verdict.hide()
            self.recorder.start(quiet_limit=1.5)

    def _listen(self) -> None:
        if (recording := self.recorder.recording) and recording.levels.seconds > _LONGEST_CHECK:
            recording.stop()

    def _advise(self, captured: Captured) -> None:
        quality = captured.levels.quality()
        is_good = quality is Quality.GOOD and not captured.problem
        self.verdict.say(
            f"{captured.problem} {microphone_advice(quality)}".strip(),
            Tone.SUCCESS if is_good else Tone.WARNING,
        )
        announce(self, self.verdict.text())

    def _show_state(self) -> None:
        if self.recorder.recording:
            self.start_button.set(tr("Stop"), "stop", "live")
        else:
            self.start_button.set(tr("Check again"), "microphone", "normal")

    def _finish(self) -> None:
        self.recorder.stop()
        self._context.prefer(is_microphone_checked=True)
