"""Where a student reads: their name, the text or their result, and the teacher's buttons."""

from PySide6.QtWidgets import QStackedWidget

from fluency_desktop.library.takes.roll import Roll, Turn
from fluency_desktop.translation import listing, tr
from fluency_desktop.ui.pages.record.result import ResultView
from fluency_desktop.ui.pages.record.roll_list import student_label
from fluency_desktop.ui.session.sitting import Sitting
from fluency_desktop.ui.session.takes import Stage
from fluency_desktop.ui.widgets.basics import (
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    boxed,
    column,
    restyle,
    row,
)
from fluency_desktop.ui.widgets.large_text import LargeText
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.recording import Clock, LevelMeter, Recorder
from fluency_desktop.ui.widgets.theme import Tone


class Desk(Card):
    def __init__(self, sitting: Sitting, recorder: Recorder) -> None:
        self._sitting, self._recorder = sitting, recorder
        self._reader: tuple[int, bool] | None = None  # each reading begins at the top of the text
        self.text, self.result = LargeText(), ResultView()
        self.review_button = Button(tr("Review"), icon="review")
        self.grades_button = Button(tr("Grades"), icon="grades")
        self.finished = EmptyState("success", "", "", self.review_button, self.grades_button)
        self._views = QStackedWidget()
        for view in (self.text, self.result, self.finished):
            self._views.addWidget(view)
        self.clock, self._meter = Clock(recorder), LevelMeter(recorder)
        self.name, self.status = ElidedLabel("", "title"), ElidedLabel("", "muted")
        self.trouble = Label("", "strong", wrap=True)
        self.trouble.setProperty("tone", Tone.WARNING.value)
        self.trouble.setMargin(8)
        self.trouble.setStyleSheet("border-radius: 8px")
        self.go_button = Button("", sitting.go_on, role="primary", icon="microphone")
        restyle(self.go_button, large=True)
        self.result.again_button.clicked.connect(lambda: sitting.record_again())
        self.absent_button = Button("", sitting.toggle_absent, role="quiet")
        self.skip_button = Button("", sitting.skip, role="quiet")
        self.cancel_button = Button(tr("Cancel (Esc)"), sitting.cancel, role="quiet")
        buttons = self.absent_button, self.skip_button, self.cancel_button
        who = column(self.name, self.status, gap=0)
        self._bar = boxed(row(self.clock, 8, (who, 1), self._meter, 4, *buttons, 4, self.go_button, gap=2))
        self._bar.setMinimumHeight(self.clock.height())
        super().__init__((self._views, 1), self.trouble, self._bar, margin=18)
        for widget in (self.trouble, self._meter, self.cancel_button):
            widget.hide()
        recorder.heard.connect(self._show_status)

    def show_sitting(self, roll: Roll) -> None:
        sitting, stage = self._sitting, self._sitting.stage
        turn, upcoming = sitting.turn, sitting.upcoming
        self._bar.setVisible(turn is not None)
        if not turn:
            self._show_finished(roll)
            return
        if stage is Stage.RESULT:
            self._show_result(roll, turn)
        else:
            prompt = sitting.prompt
            self.text.show_large(
                prompt.text
                if prompt
                else tr("Talk about anything: your day, a film, a place that you like."),
                [word.text for word in prompt.words] if prompt else [],
            )
            if (reader := (turn.student.id, sitting.is_busy)) != self._reader:
                self._reader = reader
                self.text.verticalScrollBar().setValue(0)
            self._views.setCurrentWidget(self.text)
        is_between = stage is Stage.RESULT and not sitting.unscored
        name = student_label(roll, upcoming) if upcoming else ""
        if is_between:
            name = tr("Next: {name}", name=name) if upcoming else tr("Nobody is left")
        self.name.setText(name)
        self.clock.set_limit(roll.assignment.time_limit)
        self.clock.setVisible(stage is not Stage.SCORING and upcoming is not None)
        self._meter.setVisible(stage is Stage.RECORDING)
        self.cancel_button.setVisible(stage is Stage.RECORDING)
        for button in (self.absent_button, self.skip_button):
            button.setVisible(not sitting.is_busy and upcoming is not None)
        self.absent_button.setEnabled(bool(upcoming and not upcoming.is_done))
        self.absent_button.set(
            tr("Here (A)") if upcoming and upcoming.is_absent and not upcoming.is_due else tr("Absent (A)")
        )
        self.skip_button.set(tr("Next (N)") if is_between else tr("Skip (N)"))
        self.go_button.setEnabled(stage is not Stage.SCORING)
        if sitting.is_busy:
            self.go_button.set(tr("Stop (Space)"), "stop", "live")
        elif upcoming:
            self.go_button.set(tr("Record (Space)"), "microphone", "primary")
        else:
            self.go_button.set(tr("Finish (Space)"), "check", "primary")
        self._show_status()

    def _show_result(self, roll: Roll, turn: Turn) -> None:
        if unscored := self._sitting.unscored:
            self.result.show_unscored(turn.student.name, unscored, self._sitting.place not in turn.unread)
        else:
            outcomes = [outcome for outcome in turn.outcomes if outcome]
            self.result.show_done(turn.student.name, outcomes, roll.assignment.time_limit is not None)
        self._views.setCurrentWidget(self.result)

    def _show_finished(self, roll: Roll) -> None:
        absent = [student_label(roll, turn) for turn in roll.turns if turn.is_absent]
        self.finished.title.setText(
            tr("Everyone who is here has read") if absent else tr("Everyone has read")
        )
        self.finished.text.setText(
            tr("Absent: {names}. They come up again on another day.", names=listing(absent))
            if absent
            else tr("To record someone again, choose their name.")
        )
        self._views.setCurrentWidget(self.finished)

    def _show_status(self) -> None:
        sitting, recording, listener = self._sitting, self._recorder.recording, self._recorder.listener
        texts = len(sitting.roll.sentences) if sitting.roll else 0
        facts = []
        if texts > 1 and sitting.stage is not Stage.RESULT:
            facts.append(tr("Text {number} of {total}", number=sitting.place + 1, total=texts))
        if sitting.stage is Stage.SCORING:
            facts.append(tr("Counting the words…"))
        elif recording and not recording.is_live:
            facts.append(tr("Get ready…"))
        elif listener:
            facts.append(tr("Begin when you are ready.") if listener.began is None else tr("Listening…"))
        elif sitting.upcoming and sitting.prompt and sitting.prompt.time_limit:
            facts.append(tr("The clock starts at the first word."))
        self.status.setText("  ·  ".join(facts))
        self.status.setVisible(bool(facts))
        if (trouble := self._recorder.trouble_text()) != self.trouble.text():
            self.trouble.setText(trouble)
            self.trouble.setVisible(bool(trouble))
            announce(self, trouble)
