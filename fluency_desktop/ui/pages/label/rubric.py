"""What each score means, with a reading to listen to."""

from collections.abc import Mapping

from fluency_desktop.library.anchors.listening import ListeningExample, Origin
from fluency_desktop.messages.anchors import origin_name
from fluency_desktop.messages.scale import bucket_name, rubric
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Card, Label, column, row, scrolling
from fluency_desktop.ui.widgets.charts import BucketMark
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.theme import Tone

_SYNTHETIC = tr_later("A computer voice. Real readings take its place as you label them.")


class Rubric(Card):
    def __init__(self, context: Context) -> None:
        self.buttons = {
            k: ClipButton(context, tr("Hear an example of {rating}", rating=bucket_name(k)), bare=True)
            for k in BUCKETS
        }
        self.origins = {k: Badge() for k in BUCKETS}
        entries = column(gap=6)
        for k in reversed(BUCKETS):
            words = column(
                row(Label(bucket_name(k), "strong"), self.origins[k], STRETCH),
                Label(rubric(k), "caption", wrap=True),
                STRETCH,
                gap=3,
            )
            mark, play = column(BucketMark(k), STRETCH), column(self.buttons[k], STRETCH)
            entries.addLayout(row(mark, (words, 1), play, gap=10), 1)
        hint = Label(tr("Judge how it flows, not the accent."), "muted", wrap=True)
        super().__init__(hint, 6, (scrolling(entries), 1), title=tr("The scale"))
        self.setFixedWidth(41 * self.fontMetrics().averageCharWidth())

    def show_examples(self, examples: Mapping[int, ListeningExample]) -> None:
        for bucket, example in examples.items():
            is_synthetic = example.origin is Origin.SYNTHETIC
            self.buttons[bucket].path = example.path
            self.origins[bucket].set(origin_name(example.origin), Tone.NEUTRAL if is_synthetic else Tone.INFO)
            self.origins[bucket].setToolTip(tr(_SYNTHETIC) if is_synthetic else "")
