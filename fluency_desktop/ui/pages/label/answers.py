"""The two ways to give a label: straight from the scale, or by comparing with examples."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from fluency_desktop.library.anchors.listening import ListeningExample, Origin
from fluency_desktop.library.takes.labelling import Answer, BucketSearch
from fluency_desktop.messages.anchors import origin_name
from fluency_desktop.messages.scale import bucket_name, rubric
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import number, tr, tr_in
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Button,
    ElidedLabel,
    Item,
    Label,
    boxed,
    column,
    row,
)
from fluency_desktop.ui.widgets.charts import BucketMark
from fluency_desktop.ui.widgets.clips import ClipButton


def _shown_as(label: float) -> float:
    """A quarter point, which comparing can give, counts with the whole point beside it."""
    return round(label) if label % 0.5 else label


class ScaleAnswers(QWidget):
    given = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[float, Label] = {}
        self.buttons = {
            k: self._choice(k, row(BucketMark(k, 32)), 4, Label(bucket_name(k), "strong")) for k in BUCKETS
        }
        for k, button in self.buttons.items():
            button.setAccessibleName(tr("{bucket} {rating}", bucket=k, rating=bucket_name(k)))
            button.setToolTip(rubric(k))
        self.halves = {
            k + 0.5: self._choice(k + 0.5, Label(number(k + 0.5, "g"), "strong")) for k in BUCKETS[:-1]
        }
        for value, button in self.halves.items():
            button.setAccessibleName(number(value, "g"))
        choices = row(gap=5)
        for value, button in sorted([*self.halves.items(), *self.buttons.items()]):
            choices.addWidget(button, 2 if value % 1 else 5)
        keys = ElidedLabel(tr("Press 1 to 5. H then adds half a point."), "caption")
        keys.setAlignment(Qt.AlignmentFlag.AlignTrailing | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(row(Label(tr("How fluent is it?"), "heading"), (keys, 1)), (choices, 1), gap=8))

    def show_counts(self, counts: Mapping[float, int]) -> None:
        for value, label in self._counts.items():
            given = sum(count for near, count in counts.items() if _shown_as(near) == value)
            whole, half = tr("{count} so far", count=given), tr("×{count}", count=given) if given else ""
            label.setText(half if value % 1 else whole)

    def _choice(self, value: float, *face: Item) -> Button:
        button, self._counts[value] = Button("", partial(self.given.emit, value)), Label("", "caption")
        button.setLayout(inside := column(STRETCH, *face, self._counts[value], STRETCH, gap=1))
        for label in button.findChildren(Label):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        button.setMinimumHeight(inside.sizeHint().height() + 20)
        return button


class _Example(QFrame):
    def __init__(self, context: Context, name: str) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self.play, self.origin = ClipButton(context, name), Badge()
        self._text = ElidedLabel("", "muted")
        self.setLayout(row(self.play, (self._text, 1), self.origin, margin=8))

    def show_example(self, name: str, example: ListeningExample) -> None:
        self.play.name_clip(name, example.path)
        self._text.setText(example.text)
        self.origin.set(origin_name(example.origin) if example.origin is Origin.SYNTHETIC else "")


class ComparisonAnswers(QWidget):
    """An example's bucket is not shown: the question is only which of the two is more fluent."""

    given = Signal(float)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.search = BucketSearch()
        self._examples: Mapping[int, ListeningExample] = {}
        self._asked = 1
        self.question, self._step = Label("", "heading"), Label("", "caption")
        self.example, self.other = _Example(context, tr("Example")), _Example(context, tr("Example"))
        self.buttons = {answer: Button("", partial(self.answer, answer)) for answer in Answer}
        for button in self.buttons.values():
            button.setMinimumHeight(44)
        choices = row(*((button, 1) for button in self.buttons.values()))
        examples = row((self.other, 1), (self.example, 1))
        keyed = boxed(column(examples, choices, gap=8))
        keyed.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as the arrow keys lie, in any language
        self.setLayout(column(row(self.question, STRETCH, self._step), keyed, gap=8))

    @property
    def is_under_way(self) -> bool:
        return self._asked > 1

    def begin(self) -> None:
        self.search, self._asked = BucketSearch(), 1
        self._ask()

    def show_examples(self, examples: Mapping[int, ListeningExample]) -> None:
        """One that is being compared with stays until the next question."""
        is_first, self._examples = not self._examples, examples
        if is_first:
            self._ask()

    def answer(self, answer: Answer) -> None:
        if not self._examples:
            return
        self.search, self._asked = self.search.answered(answer), self._asked + 1
        if self.search.found:
            self.given.emit(self.search.found)
            return
        self._ask()
        if not self.search.is_between:
            self.example.play.toggle_clip()

    def _ask(self) -> None:
        search, is_between = self.search, self.search.is_between
        self._step.setText(tr("Question {number} · use the arrow keys", number=self._asked))
        self.other.setVisible(is_between)
        self.question.setText(
            tr("It lies between these. Which is nearer?") if is_between else tr("Which is more fluent?")
        )
        texts = (
            (tr("←  Nearer A"), tr("↓  In the middle"), tr("Nearer B  →"))
            if is_between
            else (tr("←  This take"), tr("↓  The same"), tr("The example  →"))
        )
        for button, text in zip(self.buttons.values(), texts, strict=True):
            button.set(text)
        if self._examples and is_between:
            self.other.show_example(tr_in("first example", "A"), self._examples[search.low])
            self.example.show_example(tr_in("second example", "B"), self._examples[search.high])
        elif self._examples:
            self.example.show_example(tr("Example"), self._examples[search.against])
