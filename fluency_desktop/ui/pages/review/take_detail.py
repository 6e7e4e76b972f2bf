"""One take in full, with the teacher's own score and comment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.concerns import Concern, concerns_in
from fluency_desktop.library.anchors.anchor_sets import set_title
from fluency_desktop.library.grading.situation import HOLDING_CONCERNS
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.places import places_of
from fluency_desktop.library.takes.records import (
    MAX_COMMENT_CHARACTERS,
    Take,
    accept_concerns,
    delete_takes,
    get_takes,
    reopen,
    set_comment,
    set_override,
)
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.messages.concerns import concern_advice, concern_reasons
from fluency_desktop.messages.dates import moment
from fluency_desktop.messages.scale import bucket_name
from fluency_desktop.messages.takes import copy_text, second_voice_advice, stretch_text
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import number, tr, tr_count, tr_in
from fluency_desktop.ui.pages.review import corrections
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Banner,
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    boxed,
    column,
    plain_tooltip,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.take.analysis_view import AnalysisView
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.marker import Marker
from fluency_desktop.ui.widgets.take.stored_take import drawn_from
from fluency_desktop.ui.widgets.theme import Tone
from fluency_desktop.ui.widgets.why import WhyButton


@dataclass(frozen=True)
class _Loaded:
    take: Take
    drawn: DrawnTake
    record: RunningRecord
    scored_with: str
    caution: str


def _load(library: Library, take_id: int, shown: _Loaded | None) -> _Loaded | None:
    """An edit that leaves the analysis and the score alone keeps the drawing, and whatever is playing."""
    if not (found := get_takes(library, [take_id])):
        return None
    take, record = found[0], running_record(library, take_id)
    is_current = take.score_model == current_model() if take.score is not None else False
    if shown and (shown.take.id, shown.take.score, shown.record.found) == (take.id, take.score, record.found):
        drawn = shown.drawn
    else:
        drawn = drawn_from(library, take, record)
    scored_with = tr(
        "Scored with {anchor_set}, by model {model}",
        anchor_set=set_title(library, take.score_anchor_set_id),
        model=take.score_model,
    )
    caution = _caution(library, take, record.found, is_current)
    return _Loaded(take, drawn, record, "" if take.score is None else scored_with, caution)


def _caution(library: Library, take: Take, analysis: Analysis, is_current: bool) -> str:
    if take.set_aside:
        return tr("You asked for another take. This one counts for nothing.")
    concerns = set(take.concerns) - {Concern.UNSCORED}
    has_two_voices = Concern.ANOTHER_VOICE in concerns and take.student_id is not None
    twins = [place.twin for place in places_of(library, take, analysis, concerns) if place.twin]
    sentences = [
        concern_advice(concerns - {Concern.ANOTHER_VOICE} if has_two_voices else concerns),
        *map(copy_text, twins[:1]),
        second_voice_advice(analysis.candidates) if has_two_voices else "",
    ]
    if advice := " ".join(filter(None, sentences)):
        return advice
    if accepted := concern_reasons(concerns_in(take.accepted)):
        return tr("You have heard and accepted this: {reasons}.", reasons="; ".join(accepted))
    if take.score is not None and not is_current:
        return tr(
            "An earlier model scored this {score:.1f}. That stands until it is measured again.",
            score=take.score,
        )
    return ""


class TakeDetail(Card):
    def __init__(self, context: Context, selected_ids: Callable[[], list[int]]) -> None:
        self._pages = QStackedWidget()
        super().__init__(self._pages, margin=14)
        self._context, self._selected_ids = context, selected_ids
        self._shown: _Loaded | None = None
        self._wanted: int | None = None
        self._unsaved: tuple[int, str] | None = None
        self.name, self.about = ElidedLabel("", "heading"), ElidedLabel("", "caption")
        self.verdict, self.caution, self.view = Badge(), Banner(closable=False), AnalysisView(context)
        self.late, self.marker = Badge(), Marker(context, self.view)
        self.late.setToolTip(tr("It came after the due date. That does not change its grade."))
        self.marker.bind_keys(self.view)
        self.marker.settled.connect(lambda: self.load(self._wanted))
        bind_keys(self.view.text, {"Space": self.view.toggle_play})
        self.score_buttons = {
            k: self._score_button(number(k), tr("{bucket} {rating}", bucket=k, rating=bucket_name(k)), k)
            for k in BUCKETS
        }
        self.half = self._score_button("+½", tr("Half a point more"), None)
        self.why, self.comment = WhyButton(context), QLineEdit()
        self.comment.setPlaceholderText(tr("Comment for the student"))
        self.comment.setAccessibleName(tr("Comment for the student"))
        self.comment.setMaxLength(MAX_COMMENT_CHARACTERS)
        self._saving = QTimer(self, singleShot=True, interval=500)
        self._saving.timeout.connect(self.save_comment)
        self.comment.textEdited.connect(self._comment_edited)
        self.comment.editingFinished.connect(self.save_comment)
        for line in (self.name, self.about):  # so that a badge moves nothing when it comes
            line.setMinimumHeight(self.late.sizeHint().height())
        titles = column(row(self.name, self.late, STRETCH), row(self.verdict, (self.about, 1)), gap=0)
        heading = row((titles, 1), self.why, *self._menus(), gap=4)
        marks = row(*self.score_buttons.values(), self.half, gap=3)
        footer = row(Label(tr("Your score"), "strong"), marks, 4, (self.comment, 1))
        self._pages.addWidget(
            EmptyState("search", tr("No take matches"), tr("Try another search or filter."))
        )
        # The caution comes and goes with her marks. Above the text, it would shift the words.
        middle = scrolling(column((self.view, 1), self.caution, gap=4))
        self._pages.addWidget(boxed(column(heading, (middle, 1), footer, gap=8)))

    @property
    def take(self) -> Take | None:
        return self._shown.take if self._shown else None

    def load(self, take_id: int | None) -> None:
        if not self.take or self.take.id != take_id:
            self.save_comment()
            self.view.text.choose(
                range(0)
            )  # a key that comes before the next take shows must not mark this one
        library, shown, self._wanted = self._context.library, self._shown, take_id
        self._context.tasks.run(
            lambda: None if take_id is None else _load(library, take_id, shown),
            partial(self._show, edition=self.marker.edition),
            owner=self,
            key="take",
        )

    def save_comment(self) -> None:
        if unsaved := self._unsaved:
            self._unsaved = None
            self._context.tasks.write(lambda: set_comment(self._context.library, *unsaved))

    def correct_student(self) -> None:
        if self.take:
            corrections.correct_student(self._context, self, self.take)

    def correct_text(self) -> None:
        if self.take:
            corrections.correct_text(self._context, self, self.take, self._selected_ids())

    def move_to_assignment(self) -> None:
        corrections.move_to_assignment(self._context, self, self._selected_ids())

    def score_selection(self) -> None:
        if not self.take:
            return
        if selection := self.view.timeline.waveform.selection:
            corrections.choose_stretch(self._context, self.take, selection.dragged or selection.span)
        else:
            self._context.notify(tr("First drag over the learner’s reading on the waveform."))

    def score_whole(self) -> None:
        if self.take:
            corrections.choose_stretch(self._context, self.take, None)

    def delete(self) -> None:
        context, ids = self._context, self._selected_ids()
        message = tr_count(len(ids), "The take was deleted.", "{count} takes were deleted.")
        title = tr_count(len(ids), "Delete {count} take?", "Delete {count} takes?")
        question = title, tr("Their scores, labels and comments go with them."), tr("Delete")
        if ids and (len(ids) == 1 or dialogs.confirm(self, *question, danger=True)):
            context.tasks.write(
                lambda: delete_takes(context.library, ids),
                lambda _: context.notify(message, (tr("Undo"), context.undo)),
            )

    def _show(self, loaded: _Loaded | None, edition: int | None = None) -> None:
        """`edition` is the marker's, from before the take was read."""
        before, self._shown = self._shown, loaded
        self._pages.setCurrentIndex(int(loaded is not None))
        if not loaded:
            self.view.clear()
            self.marker.show_take(None)
            return
        take = loaded.take
        if self.view.take is not loaded.drawn:
            self.view.show_take(loaded.drawn)
        elif edition is not None and edition == self.marker.edition:
            self.view.show_record(loaded.record)
        self.marker.show_take(take.id)
        self.late.set(tr("Late") if take.is_late else "", Tone.WARNING)
        self.why.show_take(take)
        self.name.setText(take.student_name or tr("Unknown student"))
        chosen = tr("Your stretch: {times}", times=stretch_text(take.stretch)) if take.stretch else ""
        about = (take.assignment_name or tr("Practice"), moment(take.recorded), chosen, take.file_name)
        self.about.setText(" · ".join(filter(None, about)))
        self.about.setToolTip(plain_tooltip(f"{self.about.text()}\n{loaded.scored_with}".strip()))
        self.caution.hide()
        if loaded.caution:
            self.caution.say(
                loaded.caution, Tone.WARNING if take.concerns else Tone.INFO, *self._answers(take)
            )
        if take.override:
            self.verdict.set(tr("Your score counts: {score:g}", score=take.override), Tone.INFO)
        else:
            self.verdict.set(tr("Label counts: {score:g}", score=take.label) if take.label else "", Tone.INFO)
        self._show_override(take.override)
        is_same = before is not None and before.take.id == take.id
        # What is being typed is newer than what was read; only an undo may replace it.
        is_typing = self._unsaved or (self.comment.hasFocus() and self.comment.isModified())
        if not (is_same and is_typing) and self.comment.text() != take.comment:
            self.comment.setText(take.comment)
            self.comment.setCursorPosition(0)
        self._promote.setEnabled(loaded.drawn.score is not None)
        self._selection.setEnabled(loaded.drawn.samples is not None)
        self._whole.setEnabled(take.stretch is not None)
        self._unmark.setEnabled(loaded.record.is_marked)

    def _answers(self, take: Take) -> list[tuple[str, Callable[[], object]]]:
        library, write = self._context.library, self._context.tasks.write
        if take.score is not None and (concerns := HOLDING_CONCERNS.intersection(take.concerns)):
            return [(tr("Accept"), lambda: write(lambda: accept_concerns(library, take.id, concerns)))]
        if take.accepted or take.set_aside:
            return [(tr("Take that back"), lambda: write(lambda: reopen(library, take.id)))]
        return []

    def _show_override(self, value: float | None) -> None:
        self._override = value
        for bucket, button in self.score_buttons.items():
            button.setChecked(value is not None and int(value) == bucket)
        self.half.setChecked(value is not None and value % 1 > 0)
        self.half.setEnabled(value is not None and value < BUCKETS[-1])

    def _score_button(self, text: str, meaning: str, bucket: int | None) -> Button:
        button = Button(text, lambda: self._give_score(bucket))
        button.setProperty("bare", True)
        button.setCheckable(True)
        button.setAccessibleName(tr("Your score: {meaning}", meaning=meaning))
        button.setToolTip(tr("{meaning}. Click again to take it back.", meaning=meaning))
        return button

    def _give_score(self, bucket: int | None) -> None:
        """None is the half point."""
        if not (take := self.take):
            return
        now = self._override or 0
        value = (
            int(now) + (0 if now % 1 else 0.5) if bucket is None else None if int(now) == bucket else bucket
        )
        self._show_override(value)

        def failed(error: Exception) -> None:
            self._show(self._shown)
            self._context.report(error)

        self._context.tasks.write(
            lambda: set_override(self._context.library, take.id, value), None, failed, owner=self
        )

    def _comment_edited(self, text: str) -> None:
        if self.take:
            if self._unsaved and self._unsaved[0] != self.take.id:
                self.save_comment()
            self._unsaved = self.take.id, text
            self._saving.start()

    def _menus(self) -> list[Button]:
        correct, more = (
            Button(tr_in("verb", "Correct"), icon="edit"),
            Button(tr("More"), role="quiet", icon="more", bare=True),
        )
        corrections_menu, others = QMenu(correct), QMenu(more)
        corrections_menu.addAction(tr("Student…"), self.correct_student)
        corrections_menu.addAction(tr("Text…"), self.correct_text)
        corrections_menu.addAction(tr("Assignment…"), self.move_to_assignment)
        corrections_menu.addSeparator()
        self._selection = corrections_menu.addAction(tr("Score the selected stretch"), self.score_selection)
        self._whole = corrections_menu.addAction(tr("Score the whole take"), self.score_whole)
        corrections_menu.addSeparator()
        self._unmark = corrections_menu.addAction(tr("Take all my marks back"), self.marker.take_all_back)
        self._promote = others.addAction(
            tr("Make it an anchor…"), lambda: self._context.go("anchors", self.take)
        )
        others.addAction(tr("Delete"), self.delete)
        correct.setMenu(corrections_menu)
        more.setMenu(others)
        return [correct, more]
