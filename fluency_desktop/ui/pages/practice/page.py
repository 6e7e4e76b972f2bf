"""The Practice page: listen, read, see what to fix, try again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QPlainTextEdit, QWidget

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import Tip
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.anchors.anchor_sets import scorer_for
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes.drafts import Draft
from fluency_desktop.library.takes.practice import Exercise, PracticeTake, exercise_of
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.practice.cards import FeedbackCard, ReadingCard
from fluency_desktop.ui.pages.practice.lesson import Lesson, Tutor
from fluency_desktop.ui.pages.practice.picker import Picker
from fluency_desktop.ui.pages.practice.results import Result, phrase_of
from fluency_desktop.ui.pages.practice.stage import LiveCard, StepsCard
from fluency_desktop.ui.pages.practice.taker import Taker
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.shell.demo_readings import download_title, download_voice
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.shell.registry import HOMEWORK
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Button, Card, Label, column, row, scrolling, tab_through
from fluency_desktop.ui.widgets.microphone import MicrophoneCheck
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.take.take_panel import TakePanel
from fluency_desktop.ui.widgets.theme import Tone


class PracticePage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.result: Result | None = None
        self._learner, self._accent = context.preferences.learner, context.preferences.accent
        self.tutor, self.taker = Tutor(context, self), Taker(context, self)
        self.recorder = self.taker.recorder
        self.picker, self.banner = Picker(context), Banner()
        self.reading, self.feedback = ReadingCard(self.tutor, self.recorder), FeedbackCard()
        self.steps, self.live = StepsCard(), LiveCard(self.recorder)
        self.panel = TakePanel(context, self.reading.text)
        self._panel_card = Card(self.panel, margin=12)
        self._panel_card.body.setContentsMargins(16, 4, 14, 10)
        self.phrase_button = Button(
            tr("Practise this"), self._practise_selection, role="quiet", icon="target"
        )
        self.panel.timeline.extra_buttons.addWidget(self.phrase_button)
        cards = column(
            self.banner,
            self.reading,
            (self.steps, 1),
            (self.live, 1),
            self.feedback,
            (self._panel_card, 1),
            gap=10,
        )
        self.lay_out(row(self.picker, (scrolling(cards), 1), gap=14))
        self._connect()
        # Loaded now, so that the first take does not wait for it.
        context.tasks.run(partial(scorer_for, context.library, None))
        self._show_stage(self.steps)
        context.tasks.run(lambda: self.taker.drafts.interrupted(context.library), self._greet, owner=self)

    def _connect(self) -> None:
        reading, feedback, taker, timeline = self.reading, self.feedback, self.taker, self.panel.timeline
        self.picker.chosen.connect(lambda exercise, caption: self.open_lesson(Lesson(exercise, caption)))
        self.picker.loaded.connect(self._show_standing)
        self.picker.own_text_button.clicked.connect(lambda: self.ask_for_text())
        self.picker.talk_button.clicked.connect(self.talk_freely)
        reading.record_button.clicked.connect(self.toggle_recording)
        reading.previous_button.clicked.connect(lambda: self.picker.step(-1))
        reading.next_button.clicked.connect(lambda: self.picker.step(1))
        reading.back_button.clicked.connect(lambda: self.open_lesson(self.lesson.whole or self.lesson))
        reading.open_button.clicked.connect(self._choose_file)
        reading.microphone_button.clicked.connect(self.check_microphone)
        reading.text.words_chosen.connect(self._hear_in_demo)
        feedback.tip_played.connect(self._play_tip)
        feedback.phrase_wanted.connect(self.practise_phrase)
        feedback.free_speech_wanted.connect(self._score_as_free_speech)
        feedback.other_text_wanted.connect(lambda: self.ask_for_text(self._samples))
        feedback.next_wanted.connect(self._go_on)
        self.steps.example_wanted.connect(self.show_example)
        self.steps.last_take_wanted.connect(self._show_last_take)
        timeline.selection_changed.connect(self._offer_phrase)
        self.tutor.voice_missing.connect(self._offer_voice)
        self.tutor.failed.connect(self._fail)
        self.recorder.changed.connect(lambda: self.picker.setEnabled(not self.recorder.recording))
        taker.working.connect(self._show_live)
        taker.judged.connect(self._show_result)
        taker.warned.connect(lambda text: self.banner.say(text, Tone.WARNING))
        taker.failed.connect(self._fail)
        self.context.preferences_changed.connect(self._follow_preferences)
        self.context.voices_changed.connect(self.tutor.reload_demo)
        QShortcut(QKeySequence("Space"), self, self._space_pressed, autoRepeat=False)
        for keys, button in (
            ("L", reading.listen_button),
            ("S", reading.slow_button),
            ("P", timeline.play_button),
            ("Ctrl+O", reading.open_button),
            ("Ctrl+Left", reading.previous_button),
            ("Ctrl+Right", reading.next_button),
        ):
            shortcut = QShortcut(QKeySequence(keys), self, button.click)
            native = shortcut.key().toString(QKeySequence.SequenceFormat.NativeText)
            button.setToolTip(tr("{action} ({keys})", action=button.accessibleName(), keys=native))

    @property
    def lesson(self) -> Lesson:
        return self.tutor.lesson

    @property
    def _samples(self) -> Samples | None:
        return self.result.drawn.samples if self.result else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.context.worker.is_resting:
            self.context.tasks.run(self.context.worker.warm_up, owner=self)

    def refresh(self) -> None:
        self.picker.load()

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("sentences", "sentence_sets", "assignments", "takes", "scores")

    def reveal(self, what: Assignment | PracticeTake | str) -> None:
        """Homework, an earlier take, or the key of a set."""
        if isinstance(what, PracticeTake):
            self.context.tasks.run(
                lambda: exercise_of(self.context.library, what.id),
                lambda exercise: self._open_own(
                    exercise, tr("From your history"), partial(self._recall, what.id)
                ),
                owner=self,
            )
        else:
            self.picker.open(what if isinstance(what, str) else f"homework:{what.id}")

    def take_files(self, paths: list[Path]) -> bool:
        if self.recorder.recording:
            self.banner.say(tr("Finish this take first, then open the file."), Tone.WARNING)
        elif paths[0].suffix.lower() == HOMEWORK:
            for path in paths:
                self.picker.open_homework(path)
        elif not self.picker.contents:
            self.picker.loaded.connect(
                partial(self.take_files, paths), Qt.ConnectionType.SingleShotConnection
            )
        else:
            self.banner.hide()
            self.tutor.when_loaded(lambda: self.taker.open_file(self.lesson, paths[0]))
            if len(paths) > 1:
                self.banner.say(
                    tr(
                        "Only “{name}” was opened. A teacher imports many at once under Classes.",
                        name=paths[0].name,
                    )
                )
        return True

    def leave(self) -> None:
        self.tutor.hush()
        self.recorder.stop()

    def open_lesson(self, lesson: Lesson) -> None:
        self.recorder.stop()
        self.tutor.open(lesson)
        self._show_stage(self.steps)
        self._show_standing()

    def toggle_recording(self) -> None:
        if self.recorder.recording:
            self.recorder.stop()
        elif not self.context.player.is_muted:
            self.tutor.hush()
            self.banner.hide()
            # Otherwise the focus would slip from a control that is now disabled, and Space press another.
            self.setFocus()
            self.taker.record(self.lesson)
            self._show_live()

    def ask_for_text(self, samples: Samples | None = None) -> None:
        field = QPlainTextEdit()
        field.setAccessibleName(tr("The text to read"))
        field.setTabChangesFocus(True)
        hint = Label(tr("Type or paste a sentence or a passage."), "muted")
        dialog = dialogs.Dialog(
            self, tr("Read your own text"), hint, field, accept=tr("Use this text"), width=520
        )
        field.setFocus()
        if dialog.ask():
            self.use_text(field.toPlainText(), samples)

    def use_text(self, text: str, samples: Samples | None = None) -> None:
        """With samples, they are scored against it."""

        def use(prompt: Prompt) -> None:
            self.banner.hide()
            self._open_own(Exercise(StoredSentence(prompt.text, uid="")), tr("Your own text"))
            self._score_again(samples)

        def refuse(error: Exception) -> None:
            self.banner.say(explain(error), Tone.WARNING)

        self.context.tasks.run(partial(Prompt.from_text, text.strip()), use, refuse, owner=self, key="text")

    def talk_freely(self) -> None:
        self._open_own(Exercise(None), tr("Free speech"))

    def show_example(self, example: Example) -> None:
        self.banner.hide()
        exercise = Exercise(StoredSentence(example.text, uid=""))
        self._open_own(exercise, tr("Example"), lambda: self.taker.show_example(self.lesson, example))

    def practise_phrase(self, words: range) -> None:
        if phrase := phrase_of(self.lesson, words):
            self.open_lesson(phrase)
            if phrase.sound:
                self.tutor.speak()

    def check_microphone(self) -> None:
        self.banner.hide()
        self.tutor.hush()
        MicrophoneCheck(self.context, self).ask()

    def _open_own(self, exercise: Exercise, caption: str, then: Callable[[], object] = lambda: None) -> None:
        self.picker.deselect()
        self.open_lesson(Lesson(exercise, caption))
        self.tutor.when_loaded(then)

    def _greet(self, interrupted: list[Draft]) -> None:
        if interrupted:
            self._offer_draft(interrupted)
        elif not self.context.preferences.is_microphone_checked:
            text = tr("Welcome! Before you start, take ten seconds to check your microphone.")
            self.banner.say(
                text, Tone.INFO, (tr("Check it now"), self.check_microphone), (tr("Skip"), self._skip_check)
            )

    def _skip_check(self) -> None:
        self.context.prefer(is_microphone_checked=True)
        self.banner.hide()

    def _offer_draft(self, drafts: list[Draft]) -> None:
        draft = drafts[0]

        def answer(keep: bool) -> None:
            self.banner.hide()
            if keep:
                self._open_own(
                    draft.exercise, tr("Interrupted take"), lambda: self.taker.recover(self.lesson, draft)
                )
            else:
                self.context.tasks.write(partial(self.taker.drafts.discard, draft))
            self._greet(drafts[1:])

        self.banner.say(
            tr("A take was interrupted last time. What was recorded is still here."),
            Tone.WARNING,
            (tr("Score and keep it"), partial(answer, True)),
            (tr("Delete it"), partial(answer, False)),
        )

    def _offer_voice(self) -> None:
        accent = self.context.preferences.accent

        def download() -> None:
            self.banner.hide()
            download_voice(self.context, accent)

        text = tr(
            "To hear new text, the app needs its voice, once. You can record and get a score without it."
        )
        self.banner.say(text, Tone.INFO, (download_title(accent), download))

    def _space_pressed(self) -> None:
        """Space keeps its usual meaning on a control that was reached with the keyboard."""
        focus = QApplication.focusWidget()
        if self.recorder.recording or not isinstance(focus, QAbstractButton | QComboBox):
            self.toggle_recording()
        elif isinstance(focus, QComboBox):
            focus.showPopup()
        else:
            focus.click()

    def _choose_file(self) -> None:
        if path := dialogs.open_file(self, tr("Open a recording of this text"), dialogs.recording_kinds()):
            self.take_files([path])

    def _follow_preferences(self) -> None:
        preferences = self.context.preferences
        if preferences.accent != self._accent:
            self.tutor.reload_demo()
        if preferences.learner != self._learner:
            self.picker.load()
            # The first take makes the first profile; its result stays.
            chosen = self.picker.learners.learner
            if self._learner is not None or (chosen and chosen.class_name is not None):
                self.context.player.stop()
                self._show_stage(self.steps)
                self.setFocus()
        self._learner, self._accent = preferences.learner, preferences.accent

    def _show_stage(self, stage: QWidget, result: Result | None = None) -> None:
        self.result = result
        if not result:
            self.panel.show_take(None)
        for card in (self.steps, self.live, self.feedback, self._panel_card):
            if card is not stage:
                card.hide()
        self.reading.show_text(result)
        stage.show()
        self._panel_card.setVisible(result is not None)

    def _show_live(self) -> None:
        self.live.show_state()
        if self.live.isHidden():
            self._show_stage(self.live)

    def _show_result(self, lesson: Lesson, result: Result) -> None:
        if lesson is self.lesson and not self.recorder.recording:
            self.feedback.show_result(result)
            self.panel.show_take(result.drawn, lesson.demo)
            self._show_stage(self.feedback, result)
            tab_through(self.reading.microphone_button, *self.feedback.buttons)

    def _fail(self, error: Exception, again: Callable[[], object] | None = None) -> None:
        def retry() -> None:
            self.banner.hide()
            if again:
                again()

        self.banner.say(explain(error), Tone.ERROR, *([(tr("Try again"), retry)] if again else []))
        announce(self.banner, self.banner.text())
        if not (self.result or self.recorder.recording):
            self._show_stage(self.steps)

    def _show_standing(self) -> None:
        self.steps.show_standing(self.picker.standing(self.lesson.exercise.text))

    def _show_last_take(self) -> None:
        if standing := self.picker.standing(self.lesson.exercise.text):
            self.tutor.when_loaded(partial(self._recall, standing.latest.id))

    def _recall(self, take_id: int) -> None:
        self.taker.show_take(self.lesson, take_id)

    def _score_as_free_speech(self) -> None:
        samples = self._samples
        self.talk_freely()
        self._score_again(samples)

    def _score_again(self, samples: Samples | None) -> None:
        if samples is not None:
            self.tutor.when_loaded(lambda: self.taker.use_samples(self.lesson, samples))

    def _go_on(self) -> None:
        if self.lesson.whole:
            self.open_lesson(self.lesson.whole)
        else:
            self.picker.step(1)

    def _hear_in_demo(self, words: range) -> None:
        if not self.result and self.lesson.demo:
            self.tutor.speak(1.0, words)

    def _play_tip(self, tip: Tip) -> None:
        self.panel.show_timeline()
        self.panel.timeline.play_span(tip.span, tip.words)

    def _offer_phrase(self) -> None:
        chosen, prompt = self.panel.timeline.waveform.selection, self.lesson.prompt
        self.phrase_button.setVisible(bool(chosen and prompt and 1 < len(chosen.words) < len(prompt.words)))

    def _practise_selection(self) -> None:
        if chosen := self.panel.timeline.waveform.selection:
            self.practise_phrase(chosen.words)
