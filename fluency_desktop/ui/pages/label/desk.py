"""Where a take is heard and labelled. Its speaker and the app's score are hidden unless asked for."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QStackedWidget, QWidget

from fluency_desktop.library.anchors.activation import ENOUGH_TO_JUDGE
from fluency_desktop.library.anchors.listening import ListeningExample
from fluency_desktop.library.takes.labelling import Answer
from fluency_desktop.messages.scale import score_text
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr, tr_count, tr_in
from fluency_desktop.ui.pages.label.answers import ComparisonAnswers, ScaleAnswers
from fluency_desktop.ui.pages.label.queue import LabelQueue
from fluency_desktop.ui.pages.label.rubric import Rubric
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    boxed,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.take.timeline import Timeline
from fluency_desktop.ui.widgets.theme import Tone

_TEXT_SHOWN = 150
_LONG_SECONDS = 20


class LabelDesk(QWidget):
    preview_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._examples: dict[int, list[ListeningExample]] = {}
        self._example_follows = False
        self.queue, self.rubric, self.timeline = LabelQueue(context, self), Rubric(context), Timeline(context)
        self.scale, self.comparison = ScaleAnswers(), ComparisonAnswers(context)
        self.progress, self.speaker, self.app_score = (
            ElidedLabel("", "muted"),
            ElidedLabel("", "strong"),
            Badge(),
        )
        self.text, self.last = Label("", "reading", wrap=True), Badge()
        self.text.setMinimumHeight(36)
        self.long_take = Label(
            tr("Answer as soon as you are sure. You need not hear it to the end."), "muted", wrap=True
        )
        self.show_name, self.show_score = QCheckBox(tr("Show name")), QCheckBox(tr("Show score"))
        self.compare = QCheckBox(tr("Compare two"))
        self.compare.setToolTip(tr("Say which of two readings is more fluent, instead of giving a score"))
        self.undo_button = Button(tr("Undo"), self.go_back, icon="undo")
        self.undo_button.setToolTip(tr("Take back your last label (Backspace)"))
        skip = Button(tr("Skip"), self.queue.skip, icon="right")
        skip.setToolTip(tr("Leave this take for later (S)"))
        self.timeline.play_button.setToolTip(tr_in("key", "Space"))
        self.timeline.extra_buttons.addWidget(skip)
        self.timeline.extra_buttons.addWidget(self.last)
        self._answers = QStackedWidget()
        self._answers.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._answers.addWidget(self.scale)
        self._answers.addWidget(self.comparison)
        self._next_step = Button("", self._take_next_step, role="primary")
        self.finished = EmptyState("label", "", "", self._next_step)
        who = row(self.speaker, self.app_score, STRETCH)
        # In a low window a long text scrolls, and the answers stay in reach.
        take = scrolling(column(who, self.text, self.long_take, (self.timeline, 1), gap=6))
        self._work = boxed(column((take, 1), self._answers, gap=10))
        self._stage = QStackedWidget()
        for view in (self._work, self.finished):
            self._stage.addWidget(view)
        top = row((self.progress, 1), self.compare, self.show_name, self.show_score, self.undo_button, gap=12)
        self.setLayout(row((Card(top, (self._stage, 1)), 1), self.rubric, gap=12))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(
            tr("The take to label. Space plays it, 1 to 5 labels it, S skips and Backspace undoes.")
        )
        self.last.hide()

        self.queue.moved.connect(self._show_current)
        self.queue.counted.connect(self._show_counts)
        for answers in (self.scale, self.comparison):
            answers.given.connect(self.label)
        for box in (self.compare, self.show_name, self.show_score):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for box in (self.show_name, self.show_score):
            box.toggled.connect(self._show_identity)
        self.compare.toggled.connect(self._set_comparing)
        context.player.moved.connect(self._note_ending)
        context.player.stopped.connect(self._follow_with_example)

    @property
    def is_comparing(self) -> bool:
        return self._answers.currentWidget() is self.comparison

    def take_keys_from(self, page: QWidget) -> None:
        def when_shown(action: partial[None]) -> None:
            if self.isVisible():
                action()

        keys = {str(k): partial(self._key_label, k) for k in BUCKETS}
        keys |= {
            "H": partial(self.queue.add_half),
            "S": partial(self.queue.skip),
            "Backspace": partial(self.go_back),
            "U": partial(self.go_back),
        }
        bind_keys(page, {key: partial(when_shown, action) for key, action in keys.items()})
        # Only here, since these keys have their own meaning in a list or on a button.
        arrows = {"Left": Answer.MORE_FLUENT, "Down": Answer.SAME, "Right": Answer.LESS_FLUENT}
        own = {key: partial(self._key_answer, answer) for key, answer in arrows.items()}
        own |= {
            "Space": partial(self.timeline.toggle_play),
            "E": partial(self.comparison.example.play.toggle_clip),
        }
        bind_keys(self, own, with_children=False)

    def show_examples(self, examples: dict[int, list[ListeningExample]]) -> None:
        self._examples = examples
        self._offer_examples()

    def label(self, value: float) -> None:
        self.queue.label(value)

    def go_back(self) -> None:
        if self.is_comparing and self.comparison.is_under_way:
            self.comparison.begin()
        else:
            self.queue.go_back()

    def play(self) -> None:
        if self.isVisible() and self.queue.current:
            self.timeline.play()

    def _set_comparing(self, is_comparing: bool) -> None:
        self._answers.setCurrentWidget(self.comparison if is_comparing else self.scale)
        self.comparison.begin()
        self.setFocus()
        self.play()

    def _key_label(self, value: int) -> None:
        if not self.is_comparing:
            self.label(value)

    def _key_answer(self, answer: Answer) -> None:
        if self.is_comparing and self.queue.current:
            self.comparison.answer(answer)

    def _offer_examples(self) -> None:
        """Never the take in front: that would give away another rater's label."""
        current = self.queue.current.take.id if self.queue.current else 0
        best = {k: next(e for e in found if e.take_id != current) for k, found in self._examples.items()}
        self.rubric.show_examples(best)
        self.comparison.show_examples(best)

    def _show_current(self) -> None:
        current = self.queue.current
        self._example_follows = False
        if self.isVisible():
            self._context.player.stop()
        self.timeline.show_take(current.drawn if current else None)
        self._answers.setEnabled(current is not None)
        self._stage.setCurrentWidget(self._work if current or self.queue.is_loading else self.finished)
        text = " ".join((current.take.text or tr("Free speech")).split()) if current else ""
        self.text.setText(text if len(text) <= _TEXT_SHOWN else text[:_TEXT_SHOWN].rsplit(" ", 1)[0] + " …")
        self.long_take.setVisible(current is not None and current.drawn.duration > _LONG_SECONDS)
        self._offer_examples()
        self.comparison.begin()
        self._show_identity()
        self.play()

    def _show_identity(self) -> None:
        take = self.queue.current.take if self.queue.current else None
        is_named = take and self.show_name.isChecked()
        self.speaker.setText((take.student_name or tr("Unknown student")) if take and is_named else "")
        self.speaker.setVisible(bool(is_named))
        score = take.score if take and self.show_score.isChecked() else None
        self.app_score.set(
            "" if score is None else tr("The app says {score}", score=score_text(score)), Tone.INFO
        )

    def _show_counts(self) -> None:
        queue, done = self.queue, sum(self.queue.labelled.values())
        self.progress.setText(
            tr("{labelled} labelled · {waiting} waiting", labelled=done, waiting=queue.waiting)
        )
        self.scale.show_counts(queue.labelled)
        self.last.set(tr("Last: {score:g}", score=queue.last[1]) if queue.last else "")
        self.undo_button.setEnabled(queue.can_go_back or self.is_comparing)
        self._show_identity()
        if queue.skipped:
            words = (
                tr("That was the last one"),
                tr_count(len(queue.skipped), "You skipped {count} take.", "You skipped {count} takes."),
                tr("Hear them again"),
            )
        elif done >= ENOUGH_TO_JUDGE:
            words = (tr("All labelled"), tr("See what your scale would do."), tr("See the preview"))
        elif done:
            words = (
                tr("All labelled"),
                tr(
                    "The app needs at least {least} labels. Yours are kept: go on when you have more "
                    "readings.",
                    least=ENOUGH_TO_JUDGE,
                ),
                tr("Import recordings"),
            )
        else:
            words = (
                tr("Nothing to label yet"),
                tr("Import a class’s recordings, then label about 30. The app learns your scale from them."),
                tr("Import recordings"),
            )
        self.finished.title.setText(words[0])
        self.finished.text.setText(words[1])
        self._next_step.set(words[2])

    def _take_next_step(self) -> None:
        if self.queue.skipped:
            self.queue.revisit_skipped()
        elif sum(self.queue.labelled.values()) >= ENOUGH_TO_JUDGE:
            self.preview_wanted.emit()
        else:
            self._context.go("classes")

    def _note_ending(self, source: object, seconds: float) -> None:
        current = self.queue.current
        self._example_follows = bool(
            current and source is current.drawn and seconds > current.drawn.duration - 0.3
        )

    def _follow_with_example(self) -> None:
        """When comparing, the example is played as soon as the take has been heard to its end."""
        follows, self._example_follows = self._example_follows, False
        if follows and self.is_comparing and not self.comparison.search.is_between:
            self._context.tasks.post(self._play_example_if_quiet)

    def _play_example_if_quiet(self) -> None:
        if self.isVisible() and not self._context.player.is_playing:
            self.comparison.example.play.toggle_clip()
