"""The Practice page: listen, read, see what to fix, try again."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import Tip
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.anchors.anchor_sets import scorer_for
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes.drafts import Draft
from fluency_desktop.library.takes.practice import PracticeTake
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.practice.cards import FeedbackCard, ReadingCard
from fluency_desktop.ui.pages.practice.picker import Picker
from fluency_desktop.ui.pages.practice.services import window_services
from fluency_desktop.ui.pages.practice.stage import LiveCard, StepsCard
from fluency_desktop.ui.session.lesson import Lesson
from fluency_desktop.ui.session.practice import Practice
from fluency_desktop.ui.session.takes import Stage
from fluency_desktop.ui.shell.context import Context, explain
from fluency_desktop.ui.shell.demo_readings import download_title, download_voice
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.shell.registry import HOMEWORK
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Button, Card, Label, column, row, scrolling, tab_through
from fluency_desktop.ui.widgets.keys import bind_page_keys
from fluency_desktop.ui.widgets.microphone import MicrophoneCheck
from fluency_desktop.ui.widgets.recording import Recorder, show_failure
from fluency_desktop.ui.widgets.take.take_panel import TakePanel
from fluency_desktop.ui.widgets.theme import Tone


class PracticePage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._learner, self._accent = context.preferences.learner, context.preferences.accent
        self._interrupted: list[Draft] = []
        self.recorder = Recorder(context, self)
        self.practice = Practice(window_services(context, self, self.recorder), self._learner)
        self.picker, self.banner = Picker(context), Banner()
        self.reading, self.feedback = ReadingCard(self.practice, self.recorder), FeedbackCard()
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
        self._show_stage()
        context.tasks.run(lambda: self.practice.drafts.interrupted(context.library), self._resume, owner=self)

    def _connect(self) -> None:
        reading, feedback, practice, timeline = (
            self.reading,
            self.feedback,
            self.practice,
            self.panel.timeline,
        )
        self.picker.chosen.connect(lambda exercise, caption: self.practice.open(Lesson(exercise, caption)))
        self.picker.loaded.connect(self._show_standing)
        self.picker.own_text_button.clicked.connect(lambda: self.ask_for_text())
        self.picker.change_button.clicked.connect(self._change_text)
        self.picker.talk_button.clicked.connect(lambda: practice.open_text(None))
        reading.record_button.clicked.connect(self.toggle_recording)
        reading.previous_button.clicked.connect(lambda: self.picker.step(-1))
        reading.next_button.clicked.connect(lambda: self.picker.step(1))
        reading.back_button.clicked.connect(
            lambda: self.practice.open(self.practice.lesson.whole or self.practice.lesson)
        )
        reading.open_button.clicked.connect(self._choose_file)
        reading.microphone_button.clicked.connect(self.check_microphone)
        reading.text.words_chosen.connect(self._hear_in_demo)
        feedback.tip_played.connect(self._play_tip)
        feedback.phrase_wanted.connect(practice.open_phrase)
        feedback.free_speech_wanted.connect(lambda: practice.open_text(None, practice.samples))
        feedback.other_text_wanted.connect(lambda: self.ask_for_text(practice.samples))
        feedback.next_wanted.connect(self._go_on)
        self.steps.example_wanted.connect(self.show_example)
        self.steps.last_take_wanted.connect(self._show_last_take)
        timeline.selection_changed.connect(self._offer_phrase)
        self.recorder.changed.connect(lambda: self.picker.setEnabled(not self.recorder.recording))
        self.recorder.captured.connect(self.context.take_ended)
        practice.text_kept.connect(self.picker.point_at_own_text)
        practice.demo.voice_missing.connect(self._offer_voice)
        practice.changed.connect(self._show_stage)
        practice.left_set.connect(self.picker.deselect)
        practice.profile_made.connect(self._take_profile)
        practice.warned.connect(lambda text: self.banner.say(text, Tone.WARNING))
        practice.failed.connect(partial(show_failure, self.banner))
        self.context.preferences_changed.connect(self._follow_preferences)
        self.context.lock_changed.connect(self._follow_lock)
        self.context.voices_changed.connect(self.practice.demo.reload)
        bind_page_keys(self, {"Space": self.toggle_recording})
        for keys, button in (
            ("L", reading.listen_button),
            ("S", reading.slow_button),
            ("P", timeline.play_button),
            ("Ctrl+O", reading.open_button),
            ("Ctrl+Left", reading.previous_button),
            ("Ctrl+Right", reading.next_button),
        ):
            bind_page_keys(self, {keys: button.click})
            native = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
            button.setToolTip(tr("{action} ({keys})", action=button.accessibleName(), keys=native))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.context.worker.is_resting:
            self.context.tasks.run(self.context.worker.warm_up, owner=self)

    def refresh(self) -> None:
        self.picker.load()

    def is_affected_by(self, change: Change) -> bool:
        class_work = "classes", "enrolments", "chosen_students"
        return change.touches(
            "sentences", "sentence_sets", "own_texts", "assignments", "takes", "scores", *class_work
        )

    def reveal(self, what: Assignment | PracticeTake | str) -> None:
        """Homework, an earlier take, or the key of a set."""
        if isinstance(what, PracticeTake):
            self.practice.open_take(what.id)
        else:
            self.picker.open(what if isinstance(what, str) else f"homework:{what.id}")

    def take_files(self, paths: list[Path]) -> bool:
        if self.recorder.recording:
            self.banner.say(tr("Finish this take first, then open the file."), Tone.WARNING)
        elif paths[0].suffix.lower() == HOMEWORK:
            for path in paths:
                self.picker.open_homework(path)
        elif self.context.is_locked and paths[0].resolve().is_relative_to(self.context.home.resolve()):
            self.banner.say(tr("Only a teacher can open the app’s own files."), Tone.WARNING)
        elif not self.picker.contents:
            self.picker.loaded.connect(
                partial(self.take_files, paths), Qt.ConnectionType.SingleShotConnection
            )
        elif self.practice.lesson.exercise.class_id:
            text = tr(
                "Work for class is read here, into the microphone. To score a file, choose another set."
            )
            self.banner.say(text, Tone.WARNING)
        else:
            self.banner.hide()
            self.practice.score_file(paths[0])
            if len(paths) > 1:
                self.banner.say(
                    tr(
                        "Only “{name}” was opened. A teacher imports many at once under Classes.",
                        name=paths[0].name,
                    )
                )
        return True

    def leave(self) -> None:
        self.practice.stop()

    def toggle_recording(self) -> None:
        if self.practice.is_recording:
            self.practice.stop()
        elif not self.practice.is_test_over and self._is_ready_for_test():
            self.banner.hide()
            # Otherwise the focus would slip from a control that is now disabled, and Enter press another.
            self.setFocus()
            self.practice.record()

    def _is_ready_for_test(self) -> bool:
        """The name is often still that of the learner before, and a test is read only once."""
        exercise, learner = self.practice.lesson.exercise, self.picker.learners.learner
        if not (exercise.is_test and learner):
            return True
        text = tr("You have one try, and it goes to your teacher. The text shows as soon as you start.")
        return dialogs.confirm(self, tr("Are you {name}?", name=learner.name), text, tr("Yes, start"))

    def ask_for_text(self, samples: Samples | None = None, instead_of: str | None = None) -> None:
        field = QPlainTextEdit(instead_of or "")
        field.setAccessibleName(tr("The text to read"))
        field.setTabChangesFocus(True)
        hint = Label(tr("Type or paste a sentence or a passage."), "muted")
        dialog = dialogs.Dialog(
            self, tr("Read your own text"), hint, field, accept=tr("Use this text"), width=520
        )
        field.setFocus()
        if dialog.ask():
            self.use_text(field.toPlainText(), samples, instead_of)

    def _change_text(self) -> None:
        self.ask_for_text(instead_of=self.picker.own_text)

    def use_text(self, text: str, samples: Samples | None = None, instead_of: str | None = None) -> None:
        """It is kept among the learner's own. With samples, they are scored against it."""
        learner = self.practice.learner

        def use(prompt: Prompt) -> None:
            if learner and learner != self.practice.learner:
                return
            self.banner.hide()
            self.practice.open_text(prompt, samples)
            self.practice.keep_text(prompt.text, instead_of)

        def refuse(error: Exception) -> None:
            self.banner.say(explain(error), Tone.WARNING)

        self.context.tasks.run(partial(Prompt.from_text, text.strip()), use, refuse, owner=self, key="text")

    def show_example(self, example: Example) -> None:
        self.banner.hide()
        self.practice.open_example(example)

    def check_microphone(self) -> None:
        self.banner.hide()
        self.practice.demo.stop()
        MicrophoneCheck(self.context, self).ask()

    def _resume(self, interrupted: list[Draft]) -> None:
        for draft in interrupted:
            if draft.exercise.class_id and not draft.is_in_class:
                self.practice.recover(draft)  # to delete it would give a second try at a test
        self._interrupted = interrupted
        self._greet()

    def _point_to_record(self) -> None:
        def go() -> None:
            self.banner.hide()
            self.context.go("record")

        text = tr("A reading in class was interrupted last time. The teacher can keep it, under Record.")
        self.banner.say(text, Tone.WARNING, *([] if self.context.is_locked else [(tr("Go to Record"), go)]))

    def _greet(self) -> None:
        own = [draft for draft in self._interrupted if not draft.exercise.class_id]
        if self.context.is_guarded:
            own = [
                draft for draft in own if draft.learner and draft.learner == self.context.preferences.learner
            ]
        if own:
            self._offer_draft(own[0])
        elif any(draft.is_in_class for draft in self._interrupted):
            self._point_to_record()
        elif not self.context.preferences.is_microphone_checked:
            text = tr("Welcome! Before you start, take ten seconds to check your microphone.")
            self.banner.say(
                text, Tone.INFO, (tr("Check it now"), self.check_microphone), (tr("Skip"), self._skip_check)
            )

    def _skip_check(self) -> None:
        self.context.prefer(is_microphone_checked=True)
        self.banner.hide()

    def _offer_draft(self, draft: Draft) -> None:
        def answer(keep: bool) -> None:
            self.banner.hide()
            if keep:
                self.practice.recover(draft)
            else:
                self.practice.discard(draft)
            self._interrupted.remove(draft)
            self._greet()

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

    def _choose_file(self) -> None:
        if path := dialogs.open_file(self, tr("Open a recording of this text"), dialogs.recording_kinds()):
            self.take_files([path])

    def _follow_preferences(self) -> None:
        preferences = self.context.preferences
        if preferences.accent != self._accent:
            self.practice.demo.reload()
        if preferences.learner != self._learner:
            # The first take makes the first profile; its result stays.
            chosen = self.picker.learners.learner
            is_student = chosen is not None and chosen.class_name is not None
            if self._learner is None and not (is_student or self.context.is_guarded):
                self.practice.change_learner(preferences.learner, keep_result=True)
                self.picker.load()
            else:
                self._start_afresh()
        self._learner, self._accent = preferences.learner, preferences.accent

    def _follow_lock(self) -> None:
        if self.context.is_guarded:
            self._start_afresh()
        else:
            self.banner.hide()
            self._greet()

    def _start_afresh(self) -> None:
        """Leaves nothing of the learner before on the page."""
        self.practice.change_learner(self.context.preferences.learner)
        self.picker.start_again()
        self.banner.hide()
        self._greet()
        if self.isVisible():
            self.setFocus()

    def _take_profile(self, learner: int) -> None:
        if not self.context.is_guarded:
            self.context.prefer(learner=learner)

    def _show_stage(self) -> None:
        result = self.practice.result
        shown: QWidget
        if result:
            shown = self.feedback
            self.feedback.show_result(result)
            self.panel.show_take(result.drawn, self.practice.lesson.demo)
        elif self.practice.stage is Stage.READY:
            shown = self.steps
            self._show_standing()
        else:
            shown = self.live
            self.live.show_state()
            if not self.live.isHidden():
                return
        if not result:
            self.panel.show_take(None)
        for card in (self.steps, self.live, self.feedback, self._panel_card):
            if card is not shown:
                card.hide()
        self.reading.show_text(result)
        shown.show()
        self._panel_card.setVisible(result is not None)
        if result:
            tab_through(self.reading.microphone_button, *self.feedback.buttons)

    def _show_standing(self) -> None:
        practice, learner = self.practice, self.picker.learners.learner
        exercise = practice.lesson.exercise
        practice.read = self.picker.contents.read if self.picker.contents else set()
        if exercise.class_id:
            self.steps.show_class_work(
                exercise, learner.name if learner else "", exercise.sentence_id in practice.read
            )
        else:
            self.steps.show_standing(self.picker.standing(exercise.text))
        self.reading.show_state()

    def _show_last_take(self) -> None:
        if standing := self.picker.standing(self.practice.lesson.exercise.text):
            self.practice.show_take(standing.latest.id)

    def _go_on(self) -> None:
        if self.practice.lesson.whole:
            self.practice.open(self.practice.lesson.whole)
        else:
            self.picker.step(1)

    def _hear_in_demo(self, words: range) -> None:
        if not self.practice.result and self.practice.lesson.demo:
            self.practice.demo.play(1.0, words)

    def _play_tip(self, tip: Tip) -> None:
        self.panel.show_timeline()
        self.panel.timeline.play_span(tip.span, tip.words)

    def _offer_phrase(self) -> None:
        chosen, prompt = self.panel.timeline.waveform.selection, self.practice.lesson.prompt
        self.phrase_button.setVisible(bool(chosen and prompt and 1 < len(chosen.words) < len(prompt.words)))

    def _practise_selection(self) -> None:
        if chosen := self.panel.timeline.waveform.selection:
            self.practice.open_phrase(chosen.words)
