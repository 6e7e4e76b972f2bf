"""The two cards at the top of the Practice page: the text with its buttons, and the score with its tips."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.tips import MOST_TIPS, Tip
from fluency_desktop.audio.stretch import SLOW_SPEED
from fluency_desktop.messages.concerns import concern_advice
from fluency_desktop.messages.scale import stage_name, stage_text
from fluency_desktop.messages.takes import word_figures
from fluency_desktop.messages.texts import optional_note_for_learner
from fluency_desktop.messages.tips import comparison_text, praise_text, tip_text
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.lesson import Lesson
from fluency_desktop.ui.session.practice import Practice
from fluency_desktop.ui.session.results import Result
from fluency_desktop.ui.session.takes import Stage
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Button,
    Card,
    ElidedLabel,
    Glyph,
    Label,
    clear,
    column,
    restyle,
    row,
)
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.recording import Clock, LevelMeter, Recorder
from fluency_desktop.ui.widgets.take.reading_text import ReadingText
from fluency_desktop.ui.widgets.take.score import ScoreDial
from fluency_desktop.ui.widgets.theme import Tone

_SHORT_TEXT = 150


class ReadingCard(Card):
    def __init__(self, practice: Practice, recorder: Recorder) -> None:
        super().__init__(margin=14)
        self._practice, self._demo, self._recorder = practice, practice.demo, recorder
        demo = practice.demo
        self._shown: tuple[Lesson, bool] | None = None
        self.has_result = False
        self.caption, self._source = Label("", "caption"), ElidedLabel("", "caption")
        self.text = ReadingText(24, most_lines=3)
        self.optional_note = Label("", "caption")
        self.optional_note.setContentsMargins(5, 0, 0, 6)
        self.back_button = Button(tr("Back to the whole text"), role="quiet", icon="undo")
        self.previous_button = Button(tr("Previous text"), role="quiet", icon="left", bare=True)
        self.next_button = Button(tr("Next text"), role="quiet", icon="right", bare=True)
        self.listen_button = Button(tr("Listen"), demo.play, icon="speaker")
        self.slow_button = Button(tr("Slow"), partial(demo.play, SLOW_SPEED), icon="speaker")
        self.record_button = Button(tr("Record"), role="primary", icon="microphone")
        self.record_button.setMinimumWidth(140)
        for button in (self.listen_button, self.slow_button, self.record_button):
            restyle(button, large=True)
        self.record_button.setToolTip(tr("Record or stop (Space)"))
        self.meter, self.clock = LevelMeter(recorder), Clock(recorder)
        self.microphone_button = Button(
            tr("Choose and check the microphone"), role="quiet", icon="settings", bare=True
        )
        self.open_button = Button(tr("Open a file"), role="quiet", icon="folder")
        self.body.setSpacing(2)
        self.body.setContentsMargins(20, 8, 14, 14)
        self.body.addLayout(
            row(
                self.caption,
                6,
                (self._source, 1),
                self.back_button,
                self.previous_button,
                self.next_button,
                gap=2,
            )
        )
        self.body.addWidget(self.text)
        self.body.addWidget(self.optional_note)
        self.body.addSpacing(2)
        self.body.addLayout(
            row(
                self.listen_button, self.slow_button, self.record_button, 4, self.meter, 4, self.clock,
                STRETCH, self.open_button, self.microphone_button,
            )
        )  # fmt: skip
        demo.changed.connect(self.show_state)
        demo.word_reached.connect(self.text.light)
        recorder.changed.connect(self.show_state)

    def show_text(self, result: Result | None = None) -> None:
        lesson = self._demo.lesson
        text = lesson.exercise.text or tr("Talk about anything: your day, a film, a place that you like.")
        # Also after a take without a score, or that would be a way to study it.
        is_waiting = self._practice.stage is Stage.READY or (result and not result.drawn.score)
        is_covered = lesson.exercise.is_test and is_waiting
        if is_covered:
            text = tr("A timed reading. Its text shows while you record.")
        self.has_result = result is not None
        self._shown = lesson, lesson.prompt is not None
        if len(text) <= _SHORT_TEXT:
            self.text.set_size(24 if len(text) < _SHORT_TEXT / 2 else 21, 3)
        else:
            lines = 40 if self._practice.stage is Stage.RECORDING else 9  # nobody can scroll while reading
            self.text.set_size(*((16, 3) if result else (20, lines)))
        words = [word.text for word in lesson.prompt.words] if lesson.prompt and not is_covered else []
        fits = result and len(result.analysis.words) == len(words)
        self.text.show_text(text, words, result.analysis if result and fits else None)
        self.optional_note.setText(optional_note_for_learner(text) if words and not result else "")
        self.optional_note.setVisible(bool(self.optional_note.text()))
        self.show_state()

    def show_state(self) -> None:
        lesson, speed, is_recording = (
            self._demo.lesson,
            self._demo.speed,
            self._recorder.recording is not None,
        )
        if self._shown != (lesson, lesson.prompt is not None):
            self.show_text()
            return
        self.caption.setText(lesson.caption)
        exercise = lesson.exercise
        if not lesson.sound or exercise.is_test:
            source = tr("Preparing the voice…") if speed else ""
        else:
            source = (
                tr("Demo: your teacher") if lesson.sound.source == "teacher" else tr("Demo: synthetic voice")
            )
        self._source.setText(source and f"·   {source}")
        self.back_button.setVisible(lesson.whole is not None)
        for button, title, its_speed in (
            (self.listen_button, tr("Listen"), 1.0),
            (self.slow_button, tr("Slow"), SLOW_SPEED),
        ):
            button.set(title, "stop" if speed == its_speed else "speaker")
            button.setEnabled(not is_recording and exercise.text is not None and not exercise.is_test)
        for button in (
            self.back_button,
            self.previous_button,
            self.next_button,
            self.open_button,
            self.microphone_button,
        ):
            button.setEnabled(not is_recording)
        if is_recording:
            self.record_button.set(tr("Stop"), "stop", "live")
        else:
            self.record_button.set(
                tr("Try again") if self.has_result else tr("Record"), "microphone", "primary"
            )
        self.record_button.setEnabled(is_recording or not self._practice.is_test_over)
        self.meter.setVisible(is_recording)
        self.clock.set_limit(exercise.time_limit)
        self.clock.setVisible(is_recording and exercise.time_limit is not None)
        self.open_button.setVisible(not (is_recording or exercise.class_id))


class FeedbackCard(Card):
    tip_played = Signal(object)
    phrase_wanted = Signal(object)  # a range of words
    free_speech_wanted = Signal()
    other_text_wanted = Signal()
    next_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(margin=10)
        self.dial = ScoreDial(stage_name)
        self.headline, self.facts = Label("", "heading", wrap=True), Label("", "muted", wrap=True)
        self.badge, self._tips = Badge(), column(gap=4)
        self.tip_labels: list[Label] = []
        self.buttons: list[Button] = []
        words = column(
            STRETCH, row((self.headline, 1), self.badge), self.facts, 4, self._tips, STRETCH, gap=2
        )
        self.body.addLayout(row(6, self.dial, (words, 1), 4, gap=18))

    def show_result(self, result: Result) -> None:
        analysis, said, score = result.analysis, result.feedback, result.drawn.score
        self.dial.show_score(score)
        is_free = analysis.text is None and score is not None
        self.badge.set(
            " · ".join(filter(None, (tr("Free speech") if is_free else "", result.note))), Tone.INFO
        )
        clear(self._tips)
        self.tip_labels, self.buttons = [], []
        if not score:
            self.headline.setText(tr("No score this time"))
            self.facts.setText(
                analysis.message or tr("An earlier model scored this take, and its sound is gone.")
            )
            if analysis.status is Status.DIFFERENT_TEXT:
                self.buttons = [
                    Button(tr("I read something else…"), self.other_text_wanted.emit, icon="edit"),
                    Button(tr("Score it as free speech"), self.free_speech_wanted.emit),
                ]
                self._tips.addLayout(row(*self.buttons, STRETCH))
        elif result.flag:
            self.headline.setText(tr("This sounds like the demo, not like you"))
            self.facts.setText(
                tr("It does not count for your progress. Read it in your own voice, with nothing playing.")
            )
        else:
            # Praise would claim more than an analysis with a concern knows.
            self.headline.setText(
                tr("This score is less sure than usual.") if analysis.concerns else praise_text(said.praise)
            )
            self.facts.setText(
                "  ·  ".join(
                    filter(
                        None,
                        (
                            *(word_figures(analysis.measures) if analysis.measures else ()),
                            comparison_text(said.comparison),
                        ),
                    )
                )
            )
            for tip in said.tips:
                self._add_tip(tip, len(analysis.words))
            if analysis.concerns and len(said.tips) < MOST_TIPS:
                advice = tr("Check the text, and read all of it close to the microphone.")
                self._add_line(" ".join([concern_advice(analysis.concerns[:1]), advice]), "info")
            elif said.next_step:
                self._add_tip(said.next_step, len(analysis.words))
            elif not said.tips:
                text = (
                    tr("Nothing to fix. Well done!")
                    if nearest_bucket(score.value) == BUCKETS[-1]
                    else tr("Say it again, and try to keep going.")
                )
                self._add_line(
                    text, "star", Button(tr("Next"), self.next_wanted.emit, role="quiet", icon="right")
                )
        spoken = (
            stage_text(score.value) if score else "",
            self.headline.text(),
            *(t.text() for t in self.tip_labels),
        )
        announce(self, " ".join(filter(None, spoken)))

    def _add_tip(self, tip: Tip, word_count: int) -> None:
        buttons = [
            Button(tr("Hear it"), partial(self.tip_played.emit, tip), role="quiet", icon="play", bare=True)
        ]
        if 1 < len(tip.words) < word_count:
            buttons.append(
                Button(
                    tr("Practise"), partial(self.phrase_wanted.emit, tip.words), role="quiet", icon="target"
                )
            )
        self._add_line(tip_text(tip), "tip", *reversed(buttons))

    def _add_line(self, text: str, icon: str, *buttons: Button) -> None:
        line, label = QFrame(), Label(text, wrap=True)
        line.setProperty("role", "well")
        label.setMinimumHeight(34)
        glyph = Glyph(icon, {"tip": Tone.WARNING, "star": Tone.SUCCESS}.get(icon, Tone.NEUTRAL))
        line.setLayout(row(10, glyph, 8, (label, 1), *buttons, gap=0))
        self.tip_labels.append(label)
        self.buttons += buttons
        self._tips.addWidget(line)
