"""A practice: the open lesson, and the result of each take of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.record import Captured
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.drafts import Draft
from fluency_desktop.library.takes.practice import Exercise, exercise_of, save_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.demo import DemoReader
from fluency_desktop.ui.session.events import Event
from fluency_desktop.ui.session.lesson import Lesson, phrase_of
from fluency_desktop.ui.session.results import Result, example_result, new_result, stored_result
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.session.takes import Retry, Stage, Takes


class Practice:
    def __init__(self, services: Services, learner: int | None) -> None:
        self.changed = Event[[]]()  # the stage or the result
        self.left_set = Event[[]]()  # a text that is no part of the chosen set is about to open
        self.profile_made = Event[[int]]()  # work was saved with no learner, so it went to this profile
        self.text_kept = Event[[str]]()
        self.warned = Event[[str]]()
        self.failed = Event[[Exception, Retry | None]]()
        self.learner, self.stage = learner, Stage.READY
        self.result: Result | None = None
        self.read: set[int | None] = set()  # the sentences of class work that the learner has read
        self.demo, self._takes = DemoReader(services), Takes(services)
        self.drafts = self._takes.drafts
        self._services = services
        self._being_recorded = self.lesson
        self.demo.failed.connect(self._fail)
        self._takes.captured.connect(self._captured)
        self._takes.failed.connect(self._fail)

    @property
    def lesson(self) -> Lesson:
        return self.demo.lesson

    @property
    def is_recording(self) -> bool:
        return self._services.recorder.recording is not None

    @property
    def is_test_over(self) -> bool:
        """A test is read once, unless it gets no score or the teacher asks for another take."""
        exercise = self.lesson.exercise
        is_read = exercise.sentence_id in self.read or bool(self.result and self.result.drawn.score)
        return exercise.is_test and (is_read or self.stage is Stage.SCORING)

    @property
    def samples(self) -> Samples | None:
        return self.result.drawn.samples if self.result else None

    def open(self, lesson: Lesson) -> None:
        self._services.recorder.stop()
        self.demo.open(lesson)
        self._enter(Stage.READY)

    def open_text(self, prompt: Prompt | None, samples: Samples | None = None) -> None:
        """The learner's own text, or free speech without one. Samples become a take of it."""
        if prompt:
            self._open_alone(Exercise(StoredSentence(prompt.text, uid="")), tr("Your own text"))
        else:
            self._open_alone(Exercise(None), tr("Free speech"))
        if samples is not None:
            self.demo.when_loaded(lambda: self._score(self.lesson, self._new_draft(), lambda: samples))

    def keep_text(self, text: str, instead_of: str | None = None) -> None:
        """Among the learner's own texts."""
        learner, lesson = self.learner, self.lesson

        def kept(owner: int) -> None:
            self._adopt_profile(learner, owner)
            if lesson is self.lesson:
                self.text_kept.emit(text)

        self._services.background.write(
            partial(save_text, self._services.library, learner, text, instead_of), kept
        )

    def open_phrase(self, words: range) -> None:
        if phrase := phrase_of(self.lesson, words):
            self.open(phrase)
            if phrase.sound:
                self.demo.play()

    def open_example(self, example: Example) -> None:
        """It is scored, but not saved."""
        lesson = self._open_alone(Exercise(StoredSentence(example.text, uid="")), tr("Example"))
        work = partial(example_result, self._services, lesson, example)
        self.demo.when_loaded(partial(self._show, lesson, work))

    def open_take(self, take_id: int) -> None:
        """Opens the text of an earlier take, with that take's result."""
        learner = self.learner

        def found(exercise: Exercise) -> None:
            if learner == self.learner:
                self._open_alone(exercise, tr("From your history"))
                self.show_take(take_id)

        self._services.background.run(partial(exercise_of, self._services.library, take_id), found)

    def show_take(self, take_id: int) -> None:
        """An earlier take of the open lesson."""
        work = partial(stored_result, self._services, self.lesson, take_id)
        self.demo.when_loaded(partial(self._show, self.lesson, work))

    def record(self) -> None:
        if self._takes.can_record and not self.is_test_over:
            self.demo.stop()
            self._being_recorded = self.lesson
            self._takes.record(self._new_draft(), self.lesson.prompt)
            self._enter(Stage.RECORDING)

    def stop(self) -> None:
        """Ends the demo, and a take that is being recorded, which is then scored."""
        self.demo.stop()
        self._services.recorder.stop()

    def score_file(self, path: Path) -> None:
        self.demo.when_loaded(
            lambda: self._score(self.lesson, self._new_draft(), partial(decode, path), path)
        )

    def recover(self, draft: Draft) -> None:
        """Class work is saved without being shown, since another learner may be at the computer."""
        load = partial(self._takes.samples_of, draft)
        if draft.exercise.class_id:
            self._score(Lesson(draft.exercise, ""), draft, load)
        else:
            lesson = self._open_alone(draft.exercise, tr("Interrupted take"))
            self.demo.when_loaded(partial(self._score, lesson, draft, load))

    def discard(self, draft: Draft) -> None:
        self._takes.discard(draft)

    def change_learner(self, learner: int | None, *, keep_result: bool = False) -> None:
        """The lesson closes, so that neither its text nor a result that is on its way reaches the next."""
        self.learner = learner
        if self.lesson.exercise.class_id or not keep_result:
            self._services.player.stop()
            self.open(Lesson(Exercise(None), ""))

    def _adopt_profile(self, saved_for: int | None, owner: int) -> None:
        # Work that is saved after its learner has signed out must not sign her in again.
        if saved_for is None and self.learner is None:
            self.learner = owner
            self.profile_made.emit(owner)

    def _enter(self, stage: Stage, result: Result | None = None) -> None:
        self.stage, self.result = stage, result
        self.changed.emit()

    def _open_alone(self, exercise: Exercise, caption: str) -> Lesson:
        self.left_set.emit()
        self.open(Lesson(exercise, caption))
        return self.lesson

    def _new_draft(self) -> Draft:
        return Draft(self.lesson.exercise, self.learner)

    def _captured(self, draft: Draft, captured: Captured) -> None:
        self._score(self._being_recorded, draft, lambda: captured.samples)
        if captured.problem:
            self.warned.emit(captured.problem)

    def _fail(self, error: Exception, retry: Retry | None = None) -> None:
        self.failed.emit(error, retry)
        if not (self.result or self.is_recording):
            self._enter(Stage.READY)

    def _score(
        self, lesson: Lesson, draft: Draft, load: Callable[[], Samples], original: Path | None = None
    ) -> None:
        self._show(
            lesson,
            lambda: new_result(self._services, lesson, load(), draft.learner, draft.recorded),
            lambda result: self._save(draft, result, original),
            can_retry=original is None,
        )

    def _show(
        self,
        lesson: Lesson,
        work: Callable[[], Result],
        save: Callable[[Result], object] = lambda _result: None,
        *,
        can_retry: bool = False,
    ) -> None:
        """A result is saved even if the learner has moved on, but then it is not shown."""

        def done(result: Result) -> None:
            save(result)
            if lesson is self.lesson and not self.is_recording:
                self._enter(Stage.RESULT, result)

        retry = partial(self._show, lesson, work, save, can_retry=True) if can_retry else None
        if lesson is self.lesson:
            self._enter(Stage.SCORING)
        self._services.background.run(work, done, lambda error: self._fail(error, retry))

    def _save(self, draft: Draft, result: Result, original: Path | None) -> None:
        def saved(owner: int) -> None:
            if not draft.exercise.class_id:
                self._adopt_profile(draft.learner, owner)

        if (samples := result.drawn.samples) is not None:
            self._takes.save(draft, samples, result.analysis, result.flag, saved, original)
