"""What stands under the text before there is a result: the first steps, and the live take."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from fluency_desktop.library.classes.bundled import examples
from fluency_desktop.library.takes.practice import Exercise, Standing
from fluency_desktop.messages.scale import stage_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, Glyph, Label, boxed, column, row
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.recording import LiveWaveform, Recorder
from fluency_desktop.ui.widgets.take.lanes import clock
from fluency_desktop.ui.widgets.theme import Tone


def _centred(label: Label) -> Label:
    label.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
    return label


class StepsCard(Card):
    example_wanted = Signal(object)
    last_take_wanted = Signal()

    def __init__(self) -> None:
        steps = []
        for icon, title, text in (
            ("speaker", tr("1. Listen"), tr("Hear the demo. The words light up as it reads.")),
            ("microphone", tr("2. Read"), tr("Press Record or the space bar. It stops when you finish.")),
            ("tip", tr("3. Get better"), tr("See your score and what to fix. Then try again.")),
        ):
            step = QFrame()
            step.setProperty("role", "well")
            labels = _centred(Label(title, "heading")), _centred(Label(text, "muted", wrap=True))
            step.setLayout(column(row(Glyph(icon, Tone.INFO, 34)), 4, *labels, STRETCH, gap=4, margin=20))
            steps.append((step, 1))
        self.standing = _centred(Label("", "muted", wrap=True))
        self.last_button = Button(tr("See my last take"), icon="review")
        self.example_button = Button(tr("Try an example"), icon="play")
        buttons = row(STRETCH, self.last_button, self.example_button, STRETCH)
        self._steps, self.heading = boxed(row(*steps, gap=12)), _centred(Label("", "title", wrap=True))
        super().__init__(STRETCH, self._steps, 10, self.heading, self.standing, buttons, STRETCH, margin=20)
        self.last_button.clicked.connect(self.last_take_wanted)
        entries = (
            (tr("{title} (synthetic)", title=tr(e.title)), partial(self.example_wanted.emit, e))
            for e in examples()
        )
        with_menu(self.example_button, *entries)

    def show_standing(self, standing: Standing | None) -> None:
        self._show_parts("", has_steps=True)
        self.last_button.setVisible(standing is not None)
        self.standing.setText(
            tr(
                "Your best: {best}  ·  Latest: {latest}",
                best=stage_text(standing.best),
                latest=stage_text(standing.latest.score or 0),
            )
            if standing
            else tr("No microphone? Try an example, or drop a recording on this window.")
        )

    def show_class_work(self, exercise: Exercise, name: str, is_read: bool) -> None:
        """Without scores or earlier takes, which are the teacher's to give back."""
        if not exercise.is_test:
            text = tr("Each take goes to your teacher. Not you? Choose your own name first.")
        elif is_read:
            text = tr("You have read this, and your teacher has it. It is read only once.")
        else:
            text = tr(
                "You have {seconds:g} seconds from your first word, and one try. Read as well as you can. "
                "You do not have to reach the end.",
                seconds=exercise.time_limit,
            )
        self._show_parts(tr("Reading as {name}", name=name), has_steps=not exercise.is_test)
        self.last_button.hide()
        self.standing.setText(text)

    def _show_parts(self, heading: str, *, has_steps: bool) -> None:
        self._steps.setVisible(has_steps)
        self.heading.setText(heading)
        self.heading.setVisible(bool(heading))
        self.example_button.setVisible(not heading)


class LiveCard(Card):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.status, self.hint = _centred(Label("", "title")), _centred(Label("", "muted", wrap=True))
        waveform = LiveWaveform(recorder)
        waveform.setMaximumHeight(200)
        super().__init__(STRETCH, self.status, self.hint, (waveform, 4), STRETCH, margin=20)
        recorder.heard.connect(self.show_state)

    def show_state(self) -> None:
        recording = self._recorder.recording
        status, hint = tr("Listening…"), ""
        if not recording:
            status = tr("Working out your score…")
        elif not recording.is_live:
            status = tr("Get ready…")
        elif trouble := self._recorder.trouble_text():
            hint = trouble
        elif self._recorder.listener and self._recorder.listener.limit:
            hint = tr("It stops when the time is up.")
        else:
            hint = tr("{time}  ·  It stops when you finish.", time=clock(recording.levels.seconds))
        self.status.setText(status)
        self.hint.setText(hint)
