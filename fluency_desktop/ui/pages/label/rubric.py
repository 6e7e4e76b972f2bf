"""What each score means, with a reading to listen to."""

from collections.abc import Mapping

from fluency_desktop.library.anchors.listening import Listening, Origin
from fluency_desktop.messages.scale import rubric
from fluency_desktop.scoring.scale import BUCKET_NAMES, BUCKETS
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Card, Label, column, row, scrolling
from fluency_desktop.ui.widgets.charts import BucketMark
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.theme import Tone

_SYNTHETIC = "A computer voice. Real readings take its place as you label them."


class Rubric(Card):
    def __init__(self, context: Context) -> None:
        self.buttons = {
            k: ClipButton(context, f"Hear an example of {BUCKET_NAMES[k]}", bare=True) for k in BUCKETS
        }
        self.origins = {k: Badge() for k in BUCKETS}
        entries = column(gap=6)
        for k in reversed(BUCKETS):
            words = column(
                row(Label(BUCKET_NAMES[k], "strong"), self.origins[k], STRETCH),
                Label(rubric(k), "caption", wrap=True),
                STRETCH,
                gap=3,
            )
            mark, play = column(BucketMark(k), STRETCH), column(self.buttons[k], STRETCH)
            entries.addLayout(row(mark, (words, 1), play, gap=10), 1)
        hint = Label("Judge how it flows, not the accent.", "muted", wrap=True)
        super().__init__(hint, 6, (scrolling(entries), 1), title="The scale")
        self.setFixedWidth(320)

    def show_examples(self, examples: Mapping[int, Listening]) -> None:
        for bucket, example in examples.items():
            is_synthetic = example.origin is Origin.SYNTHETIC
            self.buttons[bucket].path = example.path
            self.origins[bucket].set(example.origin.value, Tone.NEUTRAL if is_synthetic else Tone.INFO)
            self.origins[bucket].setToolTip(_SYNTHETIC if is_synthetic else "")
