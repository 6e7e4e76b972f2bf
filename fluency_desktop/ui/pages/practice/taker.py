"""Takes a recording from the microphone, a file or a draft, through its score, into the library."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.record import Captured
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.practice import save_practice
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.practice.lesson import Lesson
from fluency_desktop.ui.pages.practice.results import Result, judge, recall
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.recording import Recorder


class Taker(QObject):
    working = Signal()
    judged = Signal(object, object)  # the lesson and the result
    warned = Signal(str)
    failed = Signal(Exception, object)  # with a way to try again, if there is one

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.recorder, self.drafts = Recorder(context, self), Drafts(context.home)
        self._context = context
        self._live: tuple[Lesson, Draft] | None = None
        self.recorder.captured.connect(self._captured)
        self.recorder.failed.connect(self._not_captured)

    def record(self, lesson: Lesson) -> None:
        draft = self._draft(lesson)
        self._live = lesson, draft

        def prepare() -> None:
            # Without its spare copy on disk the take can still be made.
            with suppress(OSError):
                self.drafts.begin(draft)

        self.recorder.start(lesson.prompt, copy=self.drafts.audio(draft), prepare=prepare)

    def open_file(self, lesson: Lesson, path: Path) -> None:
        self._judge(lesson, self._draft(lesson), partial(decode, path), path)

    def use_samples(self, lesson: Lesson, samples: Samples) -> None:
        self._judge(lesson, self._draft(lesson), lambda: samples)

    def recover(self, lesson: Lesson, draft: Draft) -> None:
        self._judge(lesson, draft, partial(decode, self.drafts.audio(draft)))

    def show_example(self, lesson: Lesson, example: Example) -> None:
        note = tr("Synthetic example")
        self._run(lesson, lambda: judge(self._context, lesson, decode(example.path), None, 0.0, note))

    def show_take(self, lesson: Lesson, take_id: int) -> None:
        self._run(lesson, partial(recall, self._context, lesson, take_id))

    def _draft(self, lesson: Lesson) -> Draft:
        return Draft(lesson.exercise, self._context.preferences.learner)

    def _captured(self, captured: Captured) -> None:
        if self._live:
            self._judge(*self._live, lambda: captured.samples)
        if captured.problem:
            self.warned.emit(captured.problem)

    def _not_captured(self, error: Exception) -> None:
        if self._live:
            self._context.tasks.write(partial(self.drafts.discard, self._live[1]))
        self.failed.emit(error, None)

    def _judge(
        self, lesson: Lesson, draft: Draft, load: Callable[[], Samples], original: Path | None = None
    ) -> None:
        self._run(
            lesson,
            lambda: judge(self._context, lesson, load(), draft.learner, draft.recorded),
            lambda result: self._save(draft, result, original),
            can_retry=original is None,
        )

    def _run(
        self,
        lesson: Lesson,
        work: Callable[[], Result],
        keep: Callable[[Result], object] = lambda _result: None,
        *,
        can_retry: bool = False,
    ) -> None:
        def done(result: Result) -> None:
            keep(result)
            self.judged.emit(lesson, result)

        again = partial(self._run, lesson, work, keep, can_retry=True) if can_retry else None
        self.working.emit()
        self._context.tasks.run(work, done, lambda error: self.failed.emit(error, again), owner=self)

    def _save(self, draft: Draft, result: Result, original: Path | None) -> None:
        """The result is drawn without waiting for this: until it is done, the draft stands in."""
        context, samples = self._context, result.drawn.samples
        if samples is None:
            return

        def save() -> int:
            owner = save_practice(
                context.library,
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
            if context.preferences.learner is None:
                context.prefer(learner=owner)

        again = partial(self._save, draft, result, original)
        context.tasks.write(save, saved, lambda error: self.failed.emit(error, again), owner=self)
