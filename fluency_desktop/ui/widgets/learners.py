"""Chooses whose practice the learner's pages show."""

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from fluency_desktop.library.classes.students import add_student, get_student, update_student
from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes.practice import FIRST_LEARNER, Learner, is_unnamed, list_learners
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.classes.erasure import ask_and_delete_student
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Button, ElidedLabel, boxed, combo, row


class LearnerBox(QWidget):
    """The choice is `context.preferences.learner`, where None is the profile that the first take makes."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._learners: list[Learner] = []
        self.box, menu = combo(tr("Who is practising")), QMenu(self)
        menu.addAction(tr("Add a learner…"), self.add)
        self._rename = menu.addAction(tr("Change the name…"), self.rename)
        self._delete = menu.addAction(tr("Delete this learner…"), self._ask_to_delete)
        more = Button(tr("Add or change a learner"), icon="person", bare=True)
        more.setMenu(menu)
        self.name = ElidedLabel("", "heading")
        self.done_button = Button(tr("I am done"), context.sign_out, icon="lock")
        self._anyone = boxed(row((self.box, 1), more, gap=6))
        self._signed_in = boxed(row((self.name, 1), self.done_button, gap=6))
        self.setLayout(row(self._anyone, self._signed_in, gap=0))
        self.box.activated.connect(lambda: context.prefer(learner=self.box.currentData()))
        context.changed.connect(self._library_changed)
        context.preferences_changed.connect(self._show_choice)
        context.lock_changed.connect(self._show_choice)
        context.lock_changed.connect(self._load)
        self._show_choice()
        self._load()

    @property
    def learner(self) -> Learner | None:
        return next(
            (found for found in self._learners if found.id == self._context.preferences.learner), None
        )

    def add(self) -> None:
        context = self._context
        if name := dialogs.ask_text(self, tr("Add a learner"), tr("Name"), action=tr("Add")):
            context.tasks.write(
                lambda: add_student(context.library, None, name),
                lambda added: context.prefer(learner=added.id),
            )

    def rename(self) -> None:
        library, learner = self._context.library, self.learner
        if not learner:
            self.add()
        elif name := dialogs.ask_text(
            self, tr("Change the name"), tr("Name"), learner.name, action=tr("Save")
        ):
            self._context.tasks.write(
                lambda: update_student(library, replace(get_student(library, learner.id), name=name))
            )

    def _ask_to_delete(self) -> None:
        if self.learner:
            ask_and_delete_student(self._context, self, self.learner.id)

    def _library_changed(self, change: Change) -> None:
        if change.touches("students", "classes", "enrolments"):
            self._load()

    def _load(self) -> None:
        context, chosen = self._context, self._context.preferences.learner

        def show(learners: list[Learner]) -> None:
            self._learners = learners
            profiles = [learner for learner in learners if learner.class_name is None]
            self.box.clear()
            if not profiles:
                self.box.addItem(tr(FIRST_LEARNER), None)
            for learner in learners:
                self.box.addItem(" · ".join(filter(None, (learner.name, learner.class_name))), learner.id)
            if not self.learner and chosen == context.preferences.learner:
                context.prefer(learner=profiles[0].id if profiles and not context.is_guarded else None)
            self._show_choice()

        context.tasks.run(lambda: list_learners(context.library), show, owner=self, key="learners")

    def _show_choice(self) -> None:
        learner, is_locked = self.learner, self._context.is_locked
        self._anyone.setHidden(self._context.is_guarded)
        self._signed_in.setHidden(not self._context.is_guarded)
        self.name.setText(learner.name if learner else "")
        self.box.setCurrentIndex(max(0, self.box.findData(learner.id)) if learner else 0)
        self._rename.setEnabled(not is_locked or not learner or is_unnamed(learner.name))
        self._delete.setEnabled(not is_locked and learner is not None and learner.class_name is None)
