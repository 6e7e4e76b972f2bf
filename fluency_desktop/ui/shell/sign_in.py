"""Stands in for the learner's pages on a locked computer, until she has given her name and her pictures."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from math import ceil

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from fluency_desktop.library.classes import secret_pictures
from fluency_desktop.library.classes.secret_pictures import Access, Picture
from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes.practice import Learner
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.name_chooser import NameChooser
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Button,
    Card,
    Glyph,
    Label,
    column,
    restyle,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.keys import bind_page_keys
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.picture_pad import PicturePad
from fluency_desktop.ui.widgets.theme import Tone


class Step(Enum):
    NAME = auto()
    ENTER = auto()
    WAIT = auto()
    ASK_TEACHER = auto()
    CHOOSE = auto()
    REMEMBER = auto()
    REPEAT = auto()


class SignIn(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.step = Step.NAME
        self._learner: Learner | None = None
        self._new_secret: tuple[Picture, ...] = ()
        self._has_teacher = False
        self._turn = 0  # counts the names chosen, so that a late answer never reaches the next child
        self._wait = QTimer(self, singleShot=True)
        self.names, self.pad, self._sign = NameChooser(context), PicturePad(), Glyph("lock", Tone.INFO, 72)
        self.name, self.request = Label("", "title", wrap=True), Label("", "reading", wrap=True)
        self.hint = Label("", "muted", wrap=True)
        for label in (self.name, self.request, self.hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.back_button = Button(tr("Not me"), self.start, icon="people")
        self.teacher_button = Button("", self._ask_for_pin, icon="lock")
        self.next_button = Button(tr("Next"), partial(self._go, Step.REPEAT), role="primary", icon="check")
        buttons = row(STRETCH, self.back_button, self.teacher_button, self.next_button, STRETCH)
        card = Card(self.name, row(self._sign), self.request, self.hint, self.pad, 8, buttons, margin=24)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.names)
        self._stack.addWidget(scrolling(column(STRETCH, row(STRETCH, (card, 2), STRETCH), STRETCH)))
        self.lay_out(self._stack)
        self.names.chosen.connect(self._greet)
        self.pad.entered.connect(self._take_pictures)
        self._wait.timeout.connect(self._look_at_wait)
        bind_page_keys(self, {"Esc": self.start})

    def refresh(self) -> None:
        self.names.load()

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("students", "classes", "enrolments")

    def start(self) -> None:
        self._learner, self._new_secret, self._has_teacher, self.step = None, (), False, Step.NAME
        self._turn += 1
        self._wait.stop()
        self._stack.setCurrentWidget(self.names)

    def _ask[T](self, work: Callable[[int], T], done: Callable[[T], object]) -> None:
        """`work` is given the learner's id. As writes, guesses are counted one after another."""
        turn = self._turn

        def failed(error: Exception) -> None:
            self.start()
            self.context.report(error)

        if self._learner:
            self.context.tasks.write(
                partial(work, self._learner.id),
                lambda answer: done(answer) if turn == self._turn else None,
                failed,
                owner=self,
            )

    def _greet(self, learner: Learner) -> None:
        def begin(access: Access) -> None:
            if access is Access.BY_SECRET:
                self._look_at_wait()
            else:
                self._go(Step.CHOOSE if access is Access.UNCLAIMED else Step.ASK_TEACHER)

        self.start()
        self._learner = learner
        self.name.setText(learner.name)
        self._ask(partial(secret_pictures.access_to, self.context.library), begin)

    def _look_at_wait(self, hint: str = "") -> None:
        def show(seconds: float) -> None:
            if not seconds:
                self._go(Step.ENTER, hint)
                return
            minutes = ceil(seconds / 60)
            self._wait.start(ceil(1000 * (seconds - 60 * (minutes - 1))))
            self._go(Step.WAIT, tr_count(minutes, "Try in {count} minute.", "Try in {count} minutes."))

        self._ask(partial(secret_pictures.seconds_to_wait, self.context.library), show)

    def _go(self, step: Step, hint: str = "") -> None:
        request, usual_hint = {
            Step.ENTER: (tr("Press your 3 pictures"), ""),
            Step.WAIT: (tr("Wait a little"), ""),
            Step.ASK_TEACHER: (tr("Ask your teacher"), tr("Then you can choose your secret pictures.")),
            Step.CHOOSE: (tr("Choose 3 secret pictures"), tr("Do not show your friends.")),
            Step.REMEMBER: (tr("Remember them!"), tr("First, second, third.")),
            Step.REPEAT: (tr("Press them again"), tr("First, second, third.")),
        }[step]
        self.step, has_pad = step, step not in (Step.WAIT, Step.ASK_TEACHER)
        self.request.setText(request)
        self.hint.setText(hint or usual_hint)
        restyle(self.hint, role="alert" if hint else "muted")
        if step is not Step.REMEMBER:
            self.pad.start(shows_pictures=step is Step.CHOOSE)
        self.pad.setVisible(has_pad)
        self._sign.setVisible(not has_pad)
        self._sign.set("clock" if step is Step.WAIT else "lock", Tone.INFO)
        self.teacher_button.set(tr("Teacher…") if step is Step.ASK_TEACHER else tr("I forgot"))
        self.teacher_button.setVisible(step in (Step.ENTER, Step.WAIT, Step.ASK_TEACHER))
        self.next_button.setVisible(step is Step.REMEMBER)
        self._stack.setCurrentIndex(1)
        self.setFocus()  # a ring left on a picture would give it away
        announce(self, " ".join([request, self.hint.text()]))

    def _take_pictures(self, pictures: tuple[Picture, ...]) -> None:
        library = self.context.library
        if self.step is Step.CHOOSE:
            self._new_secret = pictures
            self._go(Step.REMEMBER)
        elif self.step is Step.ENTER:
            self._ask(
                partial(secret_pictures.try_secret, library, pictures=pictures),
                lambda is_right: (
                    self._let_in() if is_right else self._look_at_wait(tr("Not right. Try again."))
                ),
            )
        elif pictures == self._new_secret:
            choose = partial(secret_pictures.choose_secret, library, with_teacher=self._has_teacher)
            self._ask(partial(choose, pictures=pictures), lambda _: self._let_in())
        else:
            self._go(Step.CHOOSE, tr("Not the same. Choose again."))

    def _let_in(self) -> None:
        if self._learner:
            self.context.prefer(learner=self._learner.id)

    def _ask_for_pin(self) -> None:
        """The teacher is there while the pictures are chosen, so the name is never open to a classmate."""

        def checked(is_right: bool) -> None:
            if is_right:
                self._has_teacher = True
                self._turn += 1
                self._wait.stop()
                self._go(Step.CHOOSE)
            else:
                self.context.notify(tr("That is not the PIN."))

        prompt = tr("Teacher: enter your PIN, and {name} can choose new pictures.", name=self.name.text())
        if typed := dialogs.ask_text(self, tr("Ask your teacher"), prompt, action=tr("Next"), secret=True):
            self._ask(lambda _: self.context.pin.matches(typed), checked)
