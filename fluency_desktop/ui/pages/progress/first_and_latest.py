"""A learner's first and latest reading of one text, side by side."""

from PySide6.QtWidgets import QFrame

from fluency_desktop.library.takes.practice import PracticeTake
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.scale import stage_name
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Button, Card, ElidedLabel, Label, column, row
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.theme import Tone


class _Side(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._audio = context.library.audio
        self.setProperty("role", "well")
        self.when, self.score, self._stage = Label("", "caption"), Label("", "figure"), Label(wrap=True)
        self.play = ClipButton(context, tr("Listen"))
        self.setLayout(column(self.when, self.score, self._stage, STRETCH, 4, self.play, gap=1, margin=10))

    def show_take(self, take: PracticeTake, when: str) -> None:
        self.when.setText(when)
        self.score.setText(number(take.value or 0, ".1f"))
        self._stage.setText(stage_name(take.value or 0))
        self.play.name_clip(tr("Listen"), self._audio.path(take.audio))
        self.play.setAccessibleDescription(when)


class FirstAndLatest(Card):
    def __init__(self, context: Context) -> None:
        self._take: PracticeTake | None = None
        self.text, self.gain = ElidedLabel("", "muted"), Badge()
        self.first, self.latest, self._invitation = _Side(context), _Side(context), QFrame()
        self.again_button = Button(
            tr("Try again"), lambda: context.go("practice", self._take), icon="microphone"
        )
        invite = Label(tr("Read it again, and hear what changes."), "muted", wrap=True)
        self._invitation.setProperty("role", "well")
        self._invitation.setLayout(column(invite, STRETCH, self.again_button, gap=1, margin=10))
        sides = row((self.first, 1), (self.latest, 1), (self._invitation, 1))
        super().__init__(self.text, (sides, 1), title=tr("First and latest"), actions=(self.gain,), margin=14)
        self.body.setSpacing(6)

    def show_takes(self, first: PracticeTake, latest: PracticeTake) -> None:
        self._take = latest
        self.text.setText(latest.text[:300] if latest.text else tr("Free speech"))
        self.first.show_take(first, tr("First: {day}", day=day(first.recorded)))
        self.latest.show_take(latest, tr("Latest: {day}", day=day(latest.recorded)))
        self.latest.setHidden(first == latest)
        self._invitation.setHidden(first != latest)
        gain = round(latest.value or 0, 1) - round(first.value or 0, 1)
        self.gain.set(number(gain, "+.1f") if gain > 0 else "", Tone.SUCCESS)
