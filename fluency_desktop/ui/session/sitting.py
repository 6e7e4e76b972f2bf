"""A sitting: a class reads an assignment to the teacher, one student after another."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.audio.listening import Quality
from fluency_desktop.audio.record import Captured
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.library.anchors.anchor_sets import anchor_set_of, scorer_for
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.takes.drafts import Draft
from fluency_desktop.library.takes.measuring import expected, flag_for
from fluency_desktop.library.takes.practice import Exercise, class_exercises
from fluency_desktop.library.takes.roll import Outcome, Roll, Turn, load_roll, set_absent
from fluency_desktop.messages.microphone import microphone_advice
from fluency_desktop.reasons import Reason
from fluency_desktop.ui.session.events import Event
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.session.takes import Retry, Stage, Takes

# The teacher is there to end a take, and may still be saying what to do.
_QUIET_LIMIT = 25.0
# A key that was meant to stop a take, just as it stopped by itself, must not begin the next student's.
SETTLING_SECONDS = 0.7
_WORTH_KEEPING_SECONDS = 5.0


@dataclass(frozen=True)
class Interrupted:
    draft: Draft
    name: str
    seconds: float


@dataclass(eq=False)
class _Edit:
    """A change to a turn that the library may not show yet. The next key cannot wait for the disk."""

    assignment_id: int | None
    student_id: int | None
    apply: Callable[[Turn], Turn]
    is_saved: bool = False


class Sitting:
    def __init__(self, services: Services) -> None:
        self.changed = Event[[]]()
        self.warned = Event[[str]]()
        self.failed = Event[[Exception, Retry | None]]()
        self.roll: Roll | None = None
        self.stage, self.place = Stage.READY, 0  # which of the assignment's texts
        self.unscored: Outcome | None = None  # of the take just made, if it got no score
        self.interrupted: list[Interrupted] = []
        self._services, self._takes = services, Takes(services)
        self._assignment_id: int | None = None
        self._student_id: int | None = None
        self._prompts: list[Prompt] = []
        self._edits: list[_Edit] = []
        self._is_cancelled = self._is_going_through_again = False
        self._ended = -SETTLING_SECONDS
        self._takes.captured.connect(self._captured)
        self._takes.failed.connect(self._fail)

    @property
    def turn(self) -> Turn | None:
        """None when nobody is left."""
        return self.roll.turn_of(self._student_id) if self.roll else None

    @property
    def upcoming(self) -> Turn | None:
        """Whom `go_on` would record."""
        if self.roll and self.stage is Stage.RESULT and not self.unscored:
            return self.roll.due_after(self._student_id)
        return self.turn

    @property
    def prompt(self) -> Prompt | None:
        return self._prompts[self.place] if self._prompts else None

    @property
    def is_busy(self) -> bool:
        return self.stage in (Stage.RECORDING, Stage.SCORING)

    def open(self, assignment_id: int | None) -> None:
        """At the first student who is still to read. Opening the same one again only reads it afresh."""
        if assignment_id != self._assignment_id:
            self.cancel()
            self._assignment_id, self._student_id, self.roll = assignment_id, None, None
            self._enter(Stage.READY)
        if assignment_id is None:
            return
        library, saved = self._services.library, [edit for edit in self._edits if edit.is_saved]

        def read() -> tuple[Roll, list[Prompt]]:
            roll = load_roll(library, assignment_id)
            # Loaded now, so that the first result does not wait for it.
            scorer_for(library, anchor_set_of(library, None, assignment_id))
            return roll, [sentence.prompt() for sentence in roll.sentences]

        def show(found: tuple[Roll, list[Prompt]]) -> None:
            if assignment_id == self._assignment_id:
                self._edits = [edit for edit in self._edits if edit not in saved]
                self._show_roll(*found)

        self._services.background.run(read, show, key="roll")

    def choose(self, student_id: int | None) -> None:
        if not self.is_busy:
            self._begin_turn(student_id)

    def skip(self) -> None:
        """To the next student, without recording."""
        if self.roll and (turn := self.turn):
            following = self.roll.due_after(turn.student.id) or (turn if turn.is_due else None)
            self.choose(following.student.id if following else None)

    def go_on(self) -> None:
        """The one key: it stops a take, or begins the next."""
        if self.stage is Stage.RECORDING:
            self._services.recorder.stop()
        elif not self.is_busy and time.monotonic() - self._ended >= SETTLING_SECONDS:
            if self.stage is Stage.RESULT and not self.unscored:
                self.skip()
            self._record()

    def record_again(self) -> None:
        """From the first text."""
        if self.stage is Stage.RESULT and not self.unscored:
            self.place, self._is_going_through_again = 0, True
        self._record()

    def cancel(self) -> None:
        """Ends a take without scoring it. Unless it had hardly begun, it is offered as `interrupted`."""
        if self.stage is Stage.RECORDING:
            self._is_cancelled = True
            self._services.recorder.stop()

    def toggle_absent(self) -> None:
        """Of the `upcoming` student."""
        if self.is_busy or not (self.roll and (turn := self.upcoming)) or turn.is_done:
            return
        is_absent, assignment_id = turn.is_due, self.roll.assignment.id
        marked = time.time() if is_absent else None
        edit = self._edit(assignment_id, turn.student.id, lambda own: replace(own, absent=marked))

        def refused(error: Exception) -> None:
            self._saved(edit)
            self.failed.emit(error, None)

        write = partial(set_absent, self._services.library, assignment_id, turn.student.id, is_absent)
        self._services.background.write(write, lambda _: self._saved(edit), refused)
        if is_absent and turn.student.id == self._student_id:
            self.skip()
        self.changed.emit()

    def look_for_interrupted(self) -> None:
        """Once, before anything is recorded: the takes that a crash left."""
        library, drafts = self._services.library, self._takes.drafts

        def find() -> list[Interrupted]:
            return [
                Interrupted(d, get_student(library, d.learner).name, len(self._takes.samples_of(d)) / RATE)
                for d in drafts.interrupted(library)
                if d.is_in_class and d.learner
            ]

        def offer(found: list[Interrupted]) -> None:
            self.interrupted = found
            self.changed.emit()

        self._services.background.run(find, offer)

    def recover(self, interrupted: Interrupted) -> None:
        """It goes to the student and the assignment that it was begun for, whichever are open."""
        if not self.is_busy:
            self.interrupted.remove(interrupted)
            draft = interrupted.draft
            if (place := self._place_of(draft)) is not None:
                self._begin_turn(draft.learner)
                self.place = place
            self._score(draft, partial(self._takes.samples_of, draft))
            self.changed.emit()

    def discard(self, interrupted: Interrupted) -> None:
        self.interrupted.remove(interrupted)
        self._takes.discard(interrupted.draft)
        self.changed.emit()

    def _enter(self, stage: Stage, unscored: Outcome | None = None) -> None:
        self.stage, self.unscored = stage, unscored
        self.changed.emit()

    def _show_roll(self, roll: Roll, prompts: list[Prompt]) -> None:
        self.roll, self._prompts = roll, prompts
        for edit in self._edits:
            self._apply(edit)
        self.place = min(self.place, max(0, len(prompts) - 1))
        turn = self.turn
        if self.is_busy or (turn and (self.unscored or self._is_going_through_again)):
            self.changed.emit()
        else:
            turn = turn or self.roll.due_after(None)
            self._begin_turn(turn.student.id if turn else None)

    def _begin_turn(self, student_id: int | None) -> None:
        self._student_id, self._is_going_through_again = student_id, False
        turn = self.turn
        self.place = turn.unread[0] if turn and turn.unread else 0
        self._enter(Stage.RESULT if turn and turn.is_done else Stage.READY)

    def _exercises(self) -> list[Exercise]:
        return class_exercises(self.roll.assignment, self.roll.sentences) if self.roll else []

    def _place_of(self, draft: Draft) -> int | None:
        """None if it is no take of the open assignment."""
        keys = [(exercise.assignment_id, exercise.text) for exercise in self._exercises()]
        key = draft.exercise.assignment_id, draft.exercise.text
        if key in keys[self.place : self.place + 1]:  # two of the texts may be the same
            return self.place
        return keys.index(key) if key in keys else None

    def _record(self) -> None:
        if (turn := self.turn) and not self.is_busy and self._takes.can_record:
            self._is_cancelled = False
            draft = Draft(self._exercises()[self.place], turn.student.id, is_in_class=True)
            self._takes.record(draft, self.prompt, _QUIET_LIMIT)
            self._enter(Stage.RECORDING)

    def _captured(self, draft: Draft, captured: Captured) -> None:
        seconds = len(captured.samples) / RATE
        if not self._is_cancelled:
            self._ended = time.monotonic()
            self._score(draft, lambda: captured.samples)
            if captured.problem:
                self.warned.emit(captured.problem)
            return
        if seconds < _WORTH_KEEPING_SECONDS:
            self._takes.discard(draft)
        else:

            def offer(name: str) -> None:
                self.interrupted.append(Interrupted(draft, name, seconds))
                self.changed.emit()

            library = self._services.library
            self._services.background.run(lambda: get_student(library, draft.learner or 0).name, offer)
        self._return_to_turn()

    def _return_to_turn(self) -> None:
        """After a take that came to nothing. One who was reading again keeps the result that they had."""
        if self._is_going_through_again and self.place:
            self._enter(Stage.READY)
        else:
            self._begin_turn(self._student_id)

    def _fail(self, error: Exception, retry: Retry | None = None) -> None:
        if self.stage is Stage.RECORDING and not self._services.recorder.recording:
            self._return_to_turn()
            if self._is_cancelled:
                return
        self.failed.emit(error, retry)

    def _score(self, draft: Draft, load: Callable[[], Samples]) -> None:
        library, exercise = self._services.library, draft.exercise

        def is_shown() -> bool:
            return self._place_of(draft) is not None and draft.learner == self._student_id

        def measure() -> tuple[Samples, Measured, Outcome]:
            samples = load()
            choices = [expected(library, exercise.sentence)] if exercise.sentence else []
            measured = self._services.worker.measure(samples, choices)
            scorer = scorer_for(library, anchor_set_of(library, draft.learner, exercise.assignment_id))
            score = scorer.score(vector).value if (vector := measured.analysis.vector) else None
            return samples, measured, Outcome.of_new(measured.analysis, score, flag_for(measured))

        def keep(found: tuple[Samples, Measured, Outcome]) -> None:
            samples, measured, outcome = found
            if outcome.reason is Reason.NO_SPEECH:  # the student had not begun, and is still to read
                self._takes.discard(draft)
                refused(DeviceError(microphone_advice(Quality.NO_VOICE)), None)
                return
            change = partial(_with_outcome, self._place_of(draft), outcome)
            edit = self._edit(exercise.assignment_id, draft.learner, change)
            if is_shown() and self.stage is Stage.SCORING:
                self._show_outcome(outcome)
            self._takes.save(
                draft, samples, measured.analysis, flag_for(measured), lambda _: self._saved(edit)
            )

        def refused(error: Exception, retry: Retry | None) -> None:
            if is_shown() and self.stage is Stage.SCORING:
                self._return_to_turn()
            self.failed.emit(error, retry)

        if is_shown() and not self._services.recorder.recording:
            self._enter(Stage.SCORING)
        self._services.background.run(measure, keep, lambda e: refused(e, partial(self._score, draft, load)))

    def _show_outcome(self, outcome: Outcome) -> None:
        if outcome.score is None:
            self._enter(Stage.RESULT, outcome)
        elif self._is_going_through_again and self.place + 1 < len(self._prompts):
            self.place += 1
            self._enter(Stage.READY)
        else:
            self._begin_turn(self._student_id)

    def _edit(
        self, assignment_id: int | None, student_id: int | None, apply: Callable[[Turn], Turn]
    ) -> _Edit:
        self._edits.append(edit := _Edit(assignment_id, student_id, apply))
        self._apply(edit)
        return edit

    def _apply(self, edit: _Edit) -> None:
        if self.roll and self.roll.assignment.id == edit.assignment_id:
            turns = [edit.apply(t) if t.student.id == edit.student_id else t for t in self.roll.turns]
            self.roll = replace(self.roll, turns=turns)

    def _saved(self, edit: _Edit) -> None:
        edit.is_saved = True
        self.open(self._assignment_id)


def _with_outcome(place: int | None, outcome: Outcome, turn: Turn) -> Turn:
    """A take without a score leaves an earlier one standing."""
    stands = outcome.score is not None or place in turn.unread
    outcomes = tuple(outcome if stands and n == place else found for n, found in enumerate(turn.outcomes))
    return Turn(turn.student, outcomes, None)
