"""Loads a lesson's prompt and demo reading in the background, and plays the demo."""

from collections.abc import Callable

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import Samples
from fluency_desktop.audio.stretch import SLOW_SPEED, slowed
from fluency_desktop.library.takes.practice import Exercise
from fluency_desktop.ui.session.events import Event
from fluency_desktop.ui.session.lesson import DemoSound, Lesson
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake

# A longer text would keep the voice busy for seconds, so it is spoken only on request.
_SPOKEN_AHEAD_CHARACTERS = 700


class DemoReader:
    def __init__(self, services: Services) -> None:
        self.changed = Event[[]]()  # more of the lesson has loaded, or the demo has started or stopped
        self.word_reached = Event[[int | None]]()
        self.voice_missing = Event[[]]()
        self.failed = Event[[Exception]]()
        self.lesson = Lesson(Exercise(None), "")
        self.speed: float | None = None  # while it plays, or is about to
        self._services = services
        self._is_loading_sound = self._is_requested = False
        self._waiting: list[Callable[[], object]] = []
        self._play_once_loaded: Callable[[], object] | None = None
        services.player.moved.connect(self._moved)
        services.player.stopped.connect(self._stopped)

    def open(self, lesson: Lesson) -> None:
        self.stop()
        self._services.player.stop()
        self.lesson, self._waiting, self._is_requested = lesson, [], False
        if not lesson.is_loaded:
            self._services.background.run(
                lesson.exercise.prompt, self._prompt_loaded, self._fail, key="prompt"
            )

    def when_loaded(self, action: Callable[[], object]) -> None:
        if self.lesson.is_loaded:
            action()
        else:
            self._waiting.append(action)

    def reload(self) -> None:
        if not self.lesson.whole and self.lesson.prompt:
            self.lesson.sound = self.lesson.demo = None
            self._load_sound()

    def play(self, speed: float = 1.0, words: range | None = None) -> None:
        """Asking again for what is playing stops it."""
        is_repeat = self.speed == speed and words is None
        self.stop()
        if is_repeat or self._services.player.is_muted or self.lesson.exercise.is_test:
            return
        self.speed, self._is_requested = speed, True
        if self.lesson.sound:
            self._play(self.lesson.sound, speed, words)
        else:
            self._play_once_loaded = lambda: self._play(self.lesson.sound, speed, words)
            if self.lesson.prompt:
                self._load_sound()
        self.changed.emit()

    def stop(self) -> None:
        self._play_once_loaded = self.speed = None
        if self._services.player.source is self:
            self._services.player.stop()
        self.changed.emit()

    def _prompt_loaded(self, prompt: Prompt | None) -> None:
        if (prompt.text if prompt else None) == self.lesson.exercise.text:
            self.lesson.prompt = prompt
            self.changed.emit()
            self._load_sound()

    def _load_sound(self) -> None:
        """One at a time, so that leafing through a set never queues up the voice."""
        lesson, services = self.lesson, self._services
        sentence = lesson.exercise.sentence
        if not sentence or (len(sentence.text) > _SPOKEN_AHEAD_CHARACTERS and not self._is_requested):
            self._finish()
        elif not self._is_loading_sound:
            self._is_loading_sound = True

            def arrived(outcome: DemoSound | Exception | None) -> None:
                self._is_loading_sound = False
                if lesson is not self.lesson:
                    if self.lesson.prompt and (self._play_once_loaded or not self.lesson.is_loaded):
                        self._load_sound()
                elif isinstance(outcome, Exception):
                    self._fail(outcome)
                else:
                    self._sound_loaded(outcome)

            services.background.run(lambda: lesson.sound or services.demo_sound(sentence), arrived, arrived)

    def _sound_loaded(self, sound: DemoSound | None) -> None:
        lesson, worker = self.lesson, self._services.worker
        lesson.sound, play, self._play_once_loaded = sound, self._play_once_loaded, None
        if play:
            play()
        if not sound:
            self._finish()
            return

        def measured(demo: DrawnTake | Exception) -> None:
            # Without word times the demo can still be heard.
            lesson.demo = demo if isinstance(demo, DrawnTake) and len(demo.word_numbers) else None
            if lesson is self.lesson:
                self._finish()

        self._services.background.run(
            lambda: DrawnTake(sound.samples, worker.analyse(sound.samples, lesson.prompt)),
            measured,
            measured,
            key="demo",
        )
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self.failed.emit(error)
        self._finish()

    def _finish(self) -> None:
        self.lesson.is_loaded, waiting, self._waiting = True, self._waiting, []
        self.changed.emit()
        for action in waiting:
            action()

    def _play(self, sound: DemoSound | None, speed: float, words: range | None) -> None:
        if not sound:
            self.stop()
            self.voice_missing.emit()
            return
        lesson = self.lesson
        span = lesson.demo.span_of(words) if words and lesson.demo else None

        def start(samples: Samples) -> None:
            if lesson is self.lesson and self.speed == speed:
                first, last = (span.start / speed - 0.03, span.end / speed + 0.03) if span else (0.0, None)
                self._services.player.play(samples, first, last, source=self)

        if speed == SLOW_SPEED:
            self._services.background.run(lambda: slowed(sound.samples), start, key="slow")
        else:
            start(sound.samples)

    def _moved(self, source: object, seconds: float) -> None:
        if source is self and self.speed and self.lesson.demo:
            self.word_reached.emit(self.lesson.demo.word_at(seconds * self.speed, slack=0.1))

    def _stopped(self, source: object) -> None:
        if source is self:
            self.speed = None
            self.word_reached.emit(None)
            self.changed.emit()
