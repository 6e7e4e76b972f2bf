"""One held student's question: the reason, the take, and the place in it to listen to."""

from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from fluency_desktop.analysis.records import Span
from fluency_desktop.concerns import Concern
from fluency_desktop.library.grading.questions import Question
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.places import Place, places_of
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.messages.concerns import concern_advice, concern_name
from fluency_desktop.messages.dates import moment
from fluency_desktop.messages.grades import grade_note, grade_text
from fluency_desktop.messages.takes import copy_text, stretch_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.review.corrections import choose_stretch
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    Badge,
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    boxed,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.take.analysis_view import AnalysisView
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.stored_take import drawn_from
from fluency_desktop.ui.widgets.theme import Tone
from fluency_desktop.ui.widgets.why import WhyButton


@dataclass(frozen=True)
class Loaded:
    question: Question
    drawn: DrawnTake | None = None
    places: list[Place] = field(default_factory=list)


def load(library: Library, question: Question) -> Loaded:
    if not (take := question.take or question.stand_in):
        return Loaded(question)
    record = running_record(library, take.id)
    places = places_of(library, take, record.analysis, question.concerns or take.found)
    return Loaded(question, drawn_from(library, take, record), places)


class QuestionCard(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.shown: Loaded | None = None
        self._number = 0
        self.name, self.about = ElidedLabel("", "heading"), ElidedLabel("", "caption")
        self.exported, self.reason, self.view = Badge(), Banner(closable=False), AnalysisView(context)
        self.label, self.where = Badge(), ElidedLabel("", "muted")
        self.why = WhyButton(context)
        self.twin = Button(tr("Hear the other (O)"), self.play_twin, icon="play")
        self.only_this = Button(tr("Score only this (S)"), self.score_place, icon="target")
        self._steps = [
            Button(tr("Previous place (Left)"), lambda: self.step(-1), role="quiet", icon="left", bare=True),
            Button(tr("Next place (Right)"), lambda: self.step(1), role="quiet", icon="right", bare=True),
        ]
        self._no_take = EmptyState(
            "flag", tr("There is no take to hear"), tr("Grade the work that came in, or ask for the rest.")
        )
        self._places = boxed(row((self.where, 1), self.twin, self.only_this, row(*self._steps, gap=0)))
        heading = row((column(self.name, self.about, gap=1), 1), self.label, self.exported, self.why)
        middle = scrolling(column(self.reason, self._places, (self.view, 1), (self._no_take, 1), gap=6))
        self.setLayout(column(heading, (middle, 1), gap=8))

    @property
    def place(self) -> Place | None:
        return self.shown.places[self._number] if self.shown and self.shown.places else None

    def show_question(self, loaded: Loaded | None) -> None:
        """It plays the first place."""
        self._context.player.stop()
        self.shown, self._number = loaded, 0
        self.view.show_take(loaded.drawn if loaded else None)
        if not loaded:
            return
        grade, take = loaded.question.grade, loaded.question.take or loaded.question.stand_in
        self.why.show_take(take)
        self.name.setText(grade.student.name)
        self.about.setText(" · ".join(filter(None, [moment(take.recorded), take.file_name])) if take else "")
        self.exported.set(tr("Exported as {grade}", grade=grade_text(grade)) if grade.step else "", Tone.INFO)
        self.label.set(
            tr("Label counts: {score:g}", score=take.label) if take and take.label else "", Tone.INFO
        )
        self.view.setVisible(take is not None)
        self._places.setVisible(bool(loaded.places))
        self._no_take.setVisible(take is None)
        self.reason.say(concern_advice(loaded.question.concerns) or grade_note(grade), Tone.WARNING)
        if loaded.places:
            self.step(0)
        else:
            self.view.timeline.play()

    def step(self, by: int) -> None:
        if not (self.shown and self.shown.places):
            return
        count = len(self.shown.places)
        self._number = (self._number + by) % count
        place = self.shown.places[self._number]
        where = tr("{concern}, {times}.", concern=concern_name(place.concern), times=stretch_text(place.span))
        if place.twin:
            where = copy_text(place.twin)
        counter = tr("Place {number} of {count}:", number=self._number + 1, count=count)
        self.where.setText(" ".join([counter, where]) if count > 1 else where)
        self.twin.setVisible(place.twin is not None)
        self.only_this.setVisible(place.concern is Concern.ANOTHER_VOICE)
        for button in self._steps:
            button.setVisible(count > 1)
        self._play(place.span)

    def toggle_play(self) -> None:
        if self._context.player.is_playing:
            self._context.player.stop()
        elif self.place:
            self._play(self.place.span)
        else:
            self.view.timeline.play()

    def play_twin(self) -> None:
        library, place = self._context.library, self.place
        if not (place and (twin := place.twin)):
            return

        def play(drawn: DrawnTake) -> None:
            span = place.twins_span or Span(0.0, drawn.duration)
            if drawn.samples is None:
                self._context.notify(tr("The sound of this take is missing."))
            elif self.place is place:
                self._context.player.play(drawn.samples, span.start, span.end, source=twin)

        self._context.tasks.run(
            lambda: drawn_from(library, twin, running_record(library, twin.id)), play, owner=self, key="twin"
        )

    def score_place(self) -> None:
        """Or the stretch that the teacher has dragged over instead."""
        take, chosen = self.shown and self.shown.question.take, self.view.timeline.waveform.selection
        if take and self.place and self.place.concern is Concern.ANOTHER_VOICE:
            choose_stretch(self._context, take, (chosen and chosen.dragged) or self.place.span)

    def _play(self, span: Span) -> None:
        if self.shown and (drawn := self.shown.drawn):
            self.view.panel.show_timeline()
            self.view.timeline.play_span(span, drawn.words_between(span.start, span.end))
