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
from fluency_desktop.translation import tr, tr_in
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Button, ElidedLabel, Label, column, row
from fluency_desktop.ui.widgets.charts import BucketMark
from fluency_desktop.ui.widgets.clips import ClipButton


class ScaleAnswers(QWidget):
    given = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {k: Button("", partial(self.given.emit, k)) for k in BUCKETS}
        self._counts = {k: Label("", "caption") for k in BUCKETS}
        for k, button in self.buttons.items():
            name = Label(bucket_name(k), "strong")
            for label in (name, self._counts[k]):
                label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            button.setLayout(
                column(STRETCH, row(BucketMark(k, 32)), 4, name, self._counts[k], STRETCH, gap=1)
            )
            button.setAccessibleName(tr("{bucket} {rating}", bucket=k, rating=bucket_name(k)))
            button.setToolTip(rubric(k))
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        question = row(
            Label(tr("How fluent is it?"), "heading"), STRETCH, Label(tr("Press 1 to 5"), "caption")
        )
        self.setLayout(column(question, (row(*((button, 1) for button in self.buttons.values())), 1), gap=8))

    def show_counts(self, counts: Mapping[int, int]) -> None:
        for bucket, label in self._counts.items():
            label.setText(tr("{count} so far", count=counts.get(bucket, 0)))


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

    given = Signal(int)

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
        self.setLayout(column(row(self.question, STRETCH, self._step), examples, choices, gap=8))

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
        if not self._examples or (self.search.is_between and answer is Answer.SAME):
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
        self.buttons[Answer.SAME].setVisible(not is_between)
        self.question.setText(
            tr("It lies between these. Which is nearer?") if is_between else tr("Which is more fluent?")
        )
        texts = (
            (tr("←  Nearer A"), "", tr("Nearer B  →"))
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
