"""The exercise in hand: its prompt and its demo reading, which load behind the page."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import Samples
from fluency_desktop.audio.stretch import SLOW_SPEED, slowed
from fluency_desktop.library.takes.practice import Exercise
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import DemoSound, demo_sound
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake

# A longer text would keep the voice busy for seconds, so it is spoken only on request.
_SPOKEN_AHEAD_CHARACTERS = 700


@dataclass(eq=False)
class Lesson:
    exercise: Exercise
    caption: str
    whole: "Lesson | None" = None  # for a phrase, the lesson that it was cut from
    prompt: Prompt | None = None
    sound: DemoSound | None = None
    demo: DrawnTake | None = None
    is_loaded: bool = False


class Tutor(QObject):
    """Loads lessons, and reads them aloud."""

    progressed = Signal()  # more of the lesson has loaded, or the voice has started or stopped
    word_reached = Signal(object)
    voice_missing = Signal()
    failed = Signal(Exception)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.lesson = Lesson(Exercise(None), "")
        self.speed: float | None = None  # while it speaks, or is about to
        self._context = context
        self._is_busy = self._is_asked = False
        self._waiting: list[Callable[[], object]] = []
        self._wish: Callable[[], object] | None = None
        context.player.moved.connect(self._moved)
        context.player.stopped.connect(self._stopped)

    def open(self, lesson: Lesson) -> None:
        self.hush()
        self._context.player.stop()
        self.lesson, self._waiting, self._is_asked = lesson, [], False
        if not lesson.is_loaded:
            self._context.tasks.run(
                lesson.exercise.prompt, self._take_prompt, self._give_up, owner=self, key="prompt"
            )

    def when_loaded(self, action: Callable[[], object]) -> None:
        if self.lesson.is_loaded:
            action()
        else:
            self._waiting.append(action)

    def reload_demo(self) -> None:
        if not self.lesson.whole and self.lesson.prompt:
            self.lesson.sound = self.lesson.demo = None
            self._load_sound()

    def speak(self, speed: float = 1.0, words: range | None = None) -> None:
        """Asking again for what is being said stops it."""
        is_repeat = self.speed == speed and words is None
        self.hush()
        if is_repeat or self._context.player.is_muted:
            return
        self.speed, self._is_asked = speed, True
        if self.lesson.sound:
            self._play(self.lesson.sound, speed, words)
        else:
            self._wish = lambda: self._play(self.lesson.sound, speed, words)
            if self.lesson.prompt:
                self._load_sound()
        self.progressed.emit()

    def hush(self) -> None:
        self._wish = self.speed = None
        if self._context.player.source is self:
            self._context.player.stop()
        self.progressed.emit()

    def _take_prompt(self, prompt: Prompt | None) -> None:
        if (prompt.text if prompt else None) == self.lesson.exercise.text:
            self.lesson.prompt = prompt
            self.progressed.emit()
            self._load_sound()

    def _load_sound(self) -> None:
        """One at a time, so that leafing through a set never queues up the voice."""
        lesson, context = self.lesson, self._context
        sentence = lesson.exercise.sentence
        if not sentence or (len(sentence.text) > _SPOKEN_AHEAD_CHARACTERS and not self._is_asked):
            self._finish()
        elif not self._is_busy:
            self._is_busy = True

            def arrived(outcome: DemoSound | Exception | None) -> None:
                self._is_busy = False
                if lesson is not self.lesson:
                    if self.lesson.prompt and (self._wish or not self.lesson.is_loaded):
                        self._load_sound()
                elif isinstance(outcome, Exception):
                    self._give_up(outcome)
                else:
                    self._take_sound(outcome)

            context.tasks.run(
                lambda: lesson.sound or demo_sound(context, sentence), arrived, arrived, owner=self
            )

    def _take_sound(self, sound: DemoSound | None) -> None:
        lesson, worker = self.lesson, self._context.worker
        lesson.sound, wish, self._wish = sound, self._wish, None
        if wish:
            wish()
        if not sound:
            self._finish()
            return

        def measured(demo: DrawnTake | Exception) -> None:
            # Without word times the demo can still be heard.
            lesson.demo = demo if isinstance(demo, DrawnTake) and len(demo.word_numbers) else None
            if lesson is self.lesson:
                self._finish()

        self._context.tasks.run(
            lambda: DrawnTake(sound.samples, worker.analyse(sound.samples, lesson.prompt)),
            measured,
            measured,
            owner=self,
            key="demo",
        )
        self.progressed.emit()

    def _give_up(self, error: Exception) -> None:
        self.hush()
        self.failed.emit(error)
        self._finish()

    def _finish(self) -> None:
        self.lesson.is_loaded, waiting, self._waiting = True, self._waiting, []
        self.progressed.emit()
        for action in waiting:
            action()

    def _play(self, sound: DemoSound | None, speed: float, words: range | None) -> None:
        if not sound:
            self.hush()
            self.voice_missing.emit()
            return
        lesson = self.lesson
        span = lesson.demo.span_of(words) if words and lesson.demo else None

        def start(samples: Samples) -> None:
            if lesson is self.lesson and self.speed == speed:
                first, last = (span.start / speed - 0.03, span.end / speed + 0.03) if span else (0.0, None)
                self._context.player.play(samples, first, last, source=self)

        if speed == SLOW_SPEED:
            self._context.tasks.run(lambda: slowed(sound.samples), start, owner=self, key="slow")
        else:
            start(sound.samples)

    def _moved(self, source: object, seconds: float) -> None:
        if source is self and self.speed and self.lesson.demo:
            self.word_reached.emit(self.lesson.demo.word_at(seconds * self.speed, slack=0.1))

    def _stopped(self, source: object) -> None:
        if source is self:
            self.speed = None
            self.word_reached.emit(None)
            self.progressed.emit()
