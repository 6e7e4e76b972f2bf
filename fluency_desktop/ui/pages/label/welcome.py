"""What the guided path is, for a teacher who has yet to give a label."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.anchors.activation import ENOUGH_TO_JUDGE
from fluency_desktop.messages.learning import USUAL_LABELS
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, Card, Glyph, Label, boxed, column, row
from fluency_desktop.ui.widgets.theme import Tone


def _step(icon: str, title: str, text: str) -> Card:
    return Card(Glyph(icon, Tone.INFO, 28), Label(title, "heading"), Label(text, "muted", wrap=True), STRETCH)


class Welcome(QWidget):
    started = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.shortage = Banner(closable=False)
        self.start = Button(tr("Start"), self.started.emit, role="primary", icon="play")
        self.start.setProperty("large", True)
        steps = (
            _step(
                "speaker",
                tr("1. Label"),
                tr(
                    "Hear about {usual} takes, and label each with the score that you would give. Your label "
                    "counts as that take’s score. You can stop, and go on another day.",
                    usual=USUAL_LABELS,
                ),
            ),
            _step(
                "search",
                tr("2. Preview"),
                tr(
                    "See whether the app has come closer to you, and hear what would happen to your weakest "
                    "and strongest readers."
                ),
            ),
            _step(
                "check",
                tr("3. Use it"),
                tr(
                    "The app scores your classes on your scale. Your own scores and exported grades do not "
                    "change, and you can go back later."
                ),
            ),
        )
        why = tr(
            "Out of the box, the app scores as a panel of experts does. If you are stricter or more lenient, "
            "or listen for other things, it can learn your scale in about ten minutes."
        )
        middle = boxed(
            column(
                STRETCH,
                Label(tr("Would you give other scores than the app does?"), "figure", wrap=True),
                Label(why, wrap=True),
                6,
                row(*((step, 1) for step in steps), gap=12),
                self.shortage,
                6,
                row(self.start, STRETCH),
                STRETCH,
                STRETCH,
            )
        )
        middle.setMaximumWidth(860)
        self.setLayout(row(STRETCH, (middle, 100), STRETCH))
        self.setFocusProxy(self.start)

    def show_supply(self, takes: int) -> None:
        """`takes` is how many there are to label."""
        self.start.setEnabled(takes > 0)
        self.shortage.hide()
        if takes >= USUAL_LABELS:
            return
        if not takes:
            text = tr("There are no takes to label here yet. Import or record a class’s readings first.")
        elif takes < ENOUGH_TO_JUDGE:
            text = tr_count(
                takes,
                "There is only {count} take to label here, and the app needs at least {least}. Add more "
                "readings, or start now and go on when you have them.",
                "There are only {count} takes to label here, and the app needs at least {least}. Add more "
                "readings, or start now and go on when you have them.",
                least=ENOUGH_TO_JUDGE,
            )
        else:
            text = tr_count(
                takes,
                "There is {count} take to label here. That makes a start, but about {usual} work better.",
                "There are {count} takes to label here. That makes a start, but about {usual} work better.",
                usual=USUAL_LABELS,
            )
        self.shortage.say(text, Tone.INFO, (tr("Import recordings"), lambda: self._context.go("classes")))
