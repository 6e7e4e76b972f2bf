"""The Record page: choose an assignment, then hear each student with one key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QAbstractSlider, QStackedWidget, QWidget

from fluency_desktop.audio import devices
from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.library.classes.assignments import Assignment, list_assignments
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.practice.services import window_services
from fluency_desktop.ui.pages.record import printouts
from fluency_desktop.ui.pages.record.desk import Desk
from fluency_desktop.ui.pages.record.roll_list import RollList
from fluency_desktop.ui.session.sitting import Interrupted, Sitting
from fluency_desktop.ui.session.takes import Stage
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Button, EmptyState, Header, boxed, combo, row
from fluency_desktop.ui.widgets.keys import bind_page_keys
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.microphone import MicrophoneCheck
from fluency_desktop.ui.widgets.recording import Recorder, show_failure
from fluency_desktop.ui.widgets.scope import fill
from fluency_desktop.ui.widgets.take.lanes import clock
from fluency_desktop.ui.widgets.theme import Tone


@dataclass(frozen=True)
class _Choice:
    classes: list[SchoolClass]
    school_class: SchoolClass | None
    assignments: list[Assignment]  # of that class, newest first
    assignment: Assignment | None

    @classmethod
    def load(cls, library: Library, class_id: int | None, assignment_id: int | None) -> _Choice:
        """That class or else that assignment, as far as they still exist; otherwise the newest."""
        classes = list_classes(library)
        every = sorted((a for c in classes for a in list_assignments(library, c.id)), key=lambda a: -a.id)
        if class_id not in [found.id for found in classes]:
            first = next((a for a in every if a.id == assignment_id), every[0] if every else None)
            class_id = first.class_id if first else classes[0].id if classes else None
        own = [assignment for assignment in every if assignment.class_id == class_id]
        chosen = next((a for a in own if a.id == assignment_id), own[0] if own else None)
        return cls(classes, next((c for c in classes if c.id == class_id), None), own, chosen)


def _find_microphone() -> None:
    devices.rescan()
    if not devices.microphones():
        raise devices.DeviceError(tr("No microphone was found. Plug one in before you begin."))


class RecordPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._class_id: int | None = None
        self._choice = _Choice([], None, [], None)
        self._offered: Interrupted | None = None
        self.recorder = Recorder(context, self)
        self.sitting = Sitting(window_services(context, self, self.recorder))
        self.classes, self.assignments = combo(tr("Class")), combo(tr("Assignment"))
        self.print_button = with_menu(
            Button(tr("Print"), icon="print"),
            (tr("The text, for the reader…"), partial(self._print, for_teacher=False)),
            (tr("The teacher’s copy, with word counts…"), partial(self._print, for_teacher=True)),
        )
        self.microphone_button = Button(
            tr("Choose and check the microphone"), self._check_microphone, icon="settings", bare=True
        )
        tools = self.classes, self.assignments, self.print_button, self.microphone_button
        self.header = Header(tr("Record"), tr("Hear a class read, one student after another."), *tools)
        self.banner, self.offer = Banner(), Banner(closable=False)
        self.roll, self.desk = RollList(), Desk(self.sitting, self.recorder)
        self._work = boxed(row((self.roll, 1), (self.desk, 3), gap=12))
        to_classes = Button(tr("Go to Classes"), lambda: context.go("classes"), role="primary", icon="people")
        self.empty, self._views = EmptyState("stopwatch", "", "", to_classes), QStackedWidget()
        for view in (boxed(row()), self._work, self.empty):
            self._views.addWidget(view)
        self.lay_out(self.header, self.banner, self.offer, (self._views, 1))
        self._connect()
        self.sitting.look_for_interrupted()

    def _connect(self) -> None:
        sitting, desk = self.sitting, self.desk
        self.classes.activated.connect(lambda: self._choose(self.classes.currentData(), None))
        self.assignments.activated.connect(lambda: self._choose(None, self.assignments.currentData()))
        self.roll.chosen.connect(sitting.choose)
        desk.review_button.clicked.connect(lambda: self._review(None))
        desk.result.review_button.clicked.connect(
            lambda: self._review(sitting.turn.student.id if sitting.turn else None)
        )
        desk.grades_button.clicked.connect(lambda: self.context.go("grades", self._choice.assignment))
        sitting.changed.connect(self._show_sitting)
        sitting.warned.connect(lambda text: self.banner.say(text, Tone.WARNING))
        sitting.failed.connect(partial(show_failure, self.banner))
        scroll = QAbstractSlider.SliderAction

        def press(button: Button) -> Callable[[], object]:
            return lambda: button.click() if button.isVisible() else None

        bind_page_keys(
            self,
            {
                "Space": press(desk.go_button),
                "R": sitting.record_again,
                "A": press(desk.absent_button),
                "N": press(desk.skip_button),
                "Esc": sitting.cancel,
                "PgDown": partial(desk.text.verticalScrollBar().triggerAction, scroll.SliderPageStepAdd),
                "PgUp": partial(desk.text.verticalScrollBar().triggerAction, scroll.SliderPageStepSub),
            },
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.context.worker.is_resting:
            self.context.tasks.run(self.context.worker.warm_up, owner=self)
        self.context.tasks.run(_find_microphone, None, partial(show_failure, self.banner), owner=self)

    def refresh(self) -> None:
        wanted = self._class_id, self.context.preferences.assignment_to_record
        load = partial(_Choice.load, self.context.library, *wanted)
        self.context.tasks.run(load, self._show_choice, owner=self, key="choice")

    def reveal(self, what: Assignment) -> None:
        self._choose(None, what.id)

    def take_files(self, paths: list[Path]) -> bool:
        if self.recorder.recording:
            self.banner.say(tr("Finish this take first, then open the file."), Tone.WARNING)
        return self.recorder.recording is not None

    def leave(self) -> None:
        self.sitting.cancel()

    def _choose(self, class_id: int | None, assignment_id: int | None) -> None:
        self._class_id = class_id
        self.context.prefer(assignment_to_record=assignment_id)
        if assignment_id != (self._choice.assignment and self._choice.assignment.id):
            self.sitting.open(None)  # no key may record for the one before while this loads
        self.refresh()

    def _show_choice(self, choice: _Choice) -> None:
        self._choice, chosen = choice, choice.assignment.id if choice.assignment else None
        fill(
            self.classes,
            ((c.name, c.id) for c in choice.classes),
            choice.school_class and choice.school_class.id,
        )
        fill(self.assignments, ((a.name, a.id) for a in choice.assignments), chosen)
        self.classes.setVisible(bool(choice.classes))
        self.assignments.setVisible(bool(choice.assignments))
        self.context.prefer(assignment_to_record=chosen)
        self.sitting.open(chosen)
        if not chosen:
            self._show_empty(
                tr("Nothing to record yet"),
                tr(
                    "Under Classes, add a class with its students and an assignment. "
                    "Give it a time limit for a one-minute test."
                ),
            )

    def _show_empty(self, title: str, text: str) -> None:
        self.empty.title.setText(title)
        self.empty.text.setText(text)
        self._views.setCurrentWidget(self.empty)

    def _show_sitting(self) -> None:
        sitting, roll = self.sitting, self.sitting.roll
        self._show_offer()
        for control in (self.header, self.roll):
            if sitting.is_busy and control.isAncestorOf(self.window().focusWidget() or self):
                self.setFocus()
            control.setEnabled(not sitting.is_busy)
        # An error with a way out stays, since that may be the only way to save a take.
        if sitting.stage is Stage.RECORDING and not self.banner.buttons:
            self.banner.hide()
        self.print_button.setVisible(bool(roll and roll.sentences))
        if not roll:
            self._views.setCurrentIndex(0)
        elif not roll.turns:
            self._show_empty(
                tr("This class has no students yet"),
                tr("Add them under Classes, or drop a class list on this window."),
            )
        else:
            self.roll.show_roll(roll, sitting.turn)
            self.desk.show_sitting(roll)
            self._views.setCurrentWidget(self._work)

    def _show_offer(self) -> None:
        first = None if self.sitting.is_busy else next(iter(self.sitting.interrupted), None)
        if first and first is not self._offered:
            self.offer.say(
                tr(
                    "{name}’s reading was interrupted after {time}.",
                    name=first.name,
                    time=clock(first.seconds),
                ),
                Tone.WARNING,
                (tr("Score and keep it"), partial(self.sitting.recover, first)),
                (tr("Delete it"), partial(self.sitting.discard, first)),
            )
        self._offered = first
        self.offer.setVisible(first is not None)

    def _check_microphone(self) -> None:
        self.banner.hide()
        MicrophoneCheck(self.context, self).ask()

    def _review(self, student_id: int | None) -> None:
        if assignment := self._choice.assignment:
            self.context.go("review", Selection(assignment.class_id, assignment.id, student_id))

    def _print(self, *, for_teacher: bool) -> None:
        if not ((roll := self.sitting.roll) and (school_class := self._choice.school_class)):
            return
        name = roll.assignment.name
        stem = safe_stem(tr("{assignment}, teacher’s copy", assignment=name) if for_teacher else name)
        kinds = tr("PDF ({pattern})", pattern="*.pdf")
        if not (path := dialogs.save_file(self, tr("Save a copy to print"), f"{stem}.pdf", kinds)):
            return

        def write() -> None:
            prompts = [sentence.prompt() for sentence in roll.sentences]
            if for_teacher:
                printouts.print_for_teacher(path, roll.assignment, school_class.name, prompts)
            else:
                printouts.print_for_reader(path, roll.assignment, prompts)

        def saved(_: None) -> None:
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))
            self.context.notify(tr("Saved “{name}”.", name=path.name), (tr("Open"), show))

        self.context.tasks.run(write, saved, owner=self)
