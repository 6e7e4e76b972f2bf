"""A practice: the open lesson, and each take's way from the microphone or a file into the library."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.record import Captured
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.practice import Exercise, exercise_of, save_practice
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.demo import DemoReader
from fluency_desktop.ui.session.events import Event
from fluency_desktop.ui.session.lesson import Lesson, phrase_of
from fluency_desktop.ui.session.results import Result, example_result, new_result, stored_result
from fluency_desktop.ui.session.services import Services

Retry = Callable[[], object]


class Stage(Enum):
    READY = auto()
    RECORDING = auto()
    SCORING = auto()
    RESULT = auto()


class Practice:
    def __init__(self, services: Services, learner: int | None) -> None:
        self.changed = Event[[]]()  # the stage or the result
        self.left_set = Event[[]]()  # a text that is no part of the chosen set is about to open
        self.profile_made = Event[[int]]()  # a take was saved with no learner, so it went to this profile
        self.warned = Event[[str]]()
        self.failed = Event[[Exception, Retry | None]]()
        self.learner, self.stage = learner, Stage.READY
        self.result: Result | None = None
        self.demo, self.drafts = DemoReader(services), Drafts(services.library.home)
        self._services = services
        self._being_recorded: tuple[Lesson, Draft] | None = None
        self.demo.failed.connect(self._fail)
        services.recorder.captured.connect(self._captured)
        services.recorder.failed.connect(self._not_captured)

    @property
    def lesson(self) -> Lesson:
        return self.demo.lesson

    @property
    def is_recording(self) -> bool:
        return self._services.recorder.recording is not None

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

        def found(exercise: Exercise) -> None:
            self._open_alone(exercise, tr("From your history"))
            self.show_take(take_id)

        self._services.background.run(partial(exercise_of, self._services.library, take_id), found)

    def show_take(self, take_id: int) -> None:
        """An earlier take of the open lesson."""
        work = partial(stored_result, self._services, self.lesson, take_id)
        self.demo.when_loaded(partial(self._show, self.lesson, work))

    def record(self) -> None:
        if self._services.player.is_muted:  # something is being recorded already
            return
        self.demo.stop()
        draft = self._new_draft()
        self._being_recorded = self.lesson, draft

        def prepare() -> None:
            # Without its spare copy on disk the take can still be made.
            with suppress(OSError):
                self.drafts.begin(draft)

        self._services.recorder.start(self.lesson.prompt, copy=self.drafts.audio(draft), prepare=prepare)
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
        lesson = self._open_alone(draft.exercise, tr("Interrupted take"))
        self.demo.when_loaded(partial(self._score, lesson, draft, partial(decode, self.drafts.audio(draft))))

    def discard(self, draft: Draft) -> None:
        self._services.background.write(partial(self.drafts.discard, draft))

    def change_learner(self, learner: int | None, *, keep_result: bool = False) -> None:
        self.learner = learner
        if not keep_result:
            self._services.player.stop()
            self._enter(Stage.READY)

    def _enter(self, stage: Stage, result: Result | None = None) -> None:
        self.stage, self.result = stage, result
        self.changed.emit()

    def _open_alone(self, exercise: Exercise, caption: str) -> Lesson:
        self.left_set.emit()
        self.open(Lesson(exercise, caption))
        return self.lesson

    def _new_draft(self) -> Draft:
        return Draft(self.lesson.exercise, self.learner)

    def _captured(self, captured: Captured) -> None:
        if self._being_recorded:
            self._score(*self._being_recorded, lambda: captured.samples)
        if captured.problem:
            self.warned.emit(captured.problem)

    def _not_captured(self, error: Exception) -> None:
        if self._being_recorded:
            self.discard(self._being_recorded[1])
        self._fail(error)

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
        """The result is drawn without waiting for this: until it is done, the draft stands in."""
        samples = result.drawn.samples
        if samples is None:
            return

        def save() -> int:
            owner = save_practice(
                self._services.library,
                draft.learner,
                draft.exercise,
                original or to_flac(samples),
                result.analysis,
                uid=draft.uid,
                recorded=draft.recorded,
                flag=result.flag,
                file_name=original.name if original else "",
            )
            self.drafts.discard(draft)
            return owner

        def saved(owner: int) -> None:
            if self.learner is None:
                self.learner = owner
                self.profile_made.emit(owner)

        retry = partial(self._save, draft, result, original)
        self._services.background.write(save, saved, lambda error: self._fail(error, retry))
