"""The guided path: label takes, preview the scale that they give, and use it."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fluency_desktop.library.anchors.listening import listening_examples
from fluency_desktop.library.anchors.switching import InUse, sets_in_use
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.labelling import count_disputed, pairings
from fluency_desktop.library.takes.labels import Rater, add_rater, has_labels, list_raters, rename_rater
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.label.agreement import AgreementTab
from fluency_desktop.ui.pages.label.desk import LabelDesk
from fluency_desktop.ui.pages.label.progress import ProgressStrip
from fluency_desktop.ui.pages.label.using import InUseStep, PreviewStep
from fluency_desktop.ui.pages.label.welcome import Welcome
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Header, Label, boxed, column, combo, row
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.scope import Scope, ScopePicker, fill

LABEL, PREVIEW, IN_USE, DETAILS = range(4)


@dataclass(frozen=True)
class _Loaded:
    scope: Scope
    raters: list[Rater]
    uses: list[InUse]  # for each class in the scope
    has_labels: bool

    @classmethod
    def read(cls, library: Library, wanted: Selection | None) -> _Loaded:
        """At first all classes, since a teacher has one scale and it learns best from many readers."""
        scope = Scope.load(library, wanted or Selection())
        classes = [found for found in scope.classes if scope.selection.class_id in (None, found.id)]
        return cls(scope, list_raters(library), sets_in_use(library, classes), has_labels(library))

    @property
    def classes(self) -> list[SchoolClass]:
        return [use.school_class for use in self.uses]


class LabelPage(Page):
    """Where she stands is read from the library, so the path resumes on any day."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._rater_id: int | None = None
        self._has_step = self._has_started = False
        self.picker, self.tabs, self._stack = ScopePicker(), QTabBar(), QStackedWidget()
        self.welcome, self.strip, self.desk = Welcome(context), ProgressStrip(context), LabelDesk(context)
        self.raters = combo(tr("Rater"))
        for title in (tr("1. Label"), tr("2. Preview"), tr("3. Use it"), tr("Details")):
            self.tabs.addTab(title)
        self.tabs.setAccessibleName(tr("Steps"))
        self._labelling = boxed(column(self.strip, (self.desk, 1)))
        for view in (QWidget(), self.welcome, self._labelling):
            self._stack.addWidget(view)
        more = with_menu(
            Button(tr("Add or rename a rater"), role="quiet", icon="person", bare=True),
            (tr("Add a rater…"), self.add_rater),
            (tr("Rename this rater…"), self.rename_rater),
        )
        self._who = boxed(row(Label(tr("Labelling as"), "muted"), self.raters, more))
        keeps_room = self._who.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self._who.setSizePolicy(keeps_room)
        self.lay_out(
            Header(
                tr("Make it grade like me"),
                tr("Label takes by ear, and the app learns to score as you do."),
                self.picker,
            ),
            row(self.tabs, STRETCH, self._who),
            (self._stack, 1),
        )
        self.desk.take_keys_from(self)
        self.tabs.currentChanged.connect(self._step_chosen)
        self.picker.changed.connect(self._start_again)
        self.raters.activated.connect(lambda: self.choose_rater(self.raters.currentData()))
        self.welcome.started.connect(self.start)
        self.desk.queue.counted.connect(lambda: self.welcome.show_supply(self.desk.queue.waiting))
        for part in (self.strip, self.desk):
            part.preview_wanted.connect(lambda: self.tabs.setCurrentIndex(PREVIEW))

    @cached_property
    def preview(self) -> PreviewStep:
        self._stack.addWidget(step := PreviewStep(self.context))
        step.labels_wanted.connect(self.start)
        step.used.connect(lambda: self.tabs.setCurrentIndex(IN_USE))
        return step

    @cached_property
    def in_use(self) -> InUseStep:
        self._stack.addWidget(step := InUseStep(self.context))
        step.preview_wanted.connect(lambda: self.tabs.setCurrentIndex(PREVIEW))
        return step

    @cached_property
    def agreement(self) -> AgreementTab:
        self._stack.addWidget(tab := AgreementTab())
        return tab

    def reveal(self, what: Selection) -> None:
        self.picker.wanted = what
        self._start_again()

    def refresh(self) -> None:
        library, wanted = self.context.library, self.picker.wanted
        self.context.tasks.run(lambda: _Loaded.read(library, wanted), self._show, owner=self, key="scope")

    def start(self) -> None:
        self._has_started = True
        self.tabs.setCurrentIndex(LABEL)
        self.refresh()

    def choose_rater(self, rater_id: int) -> None:
        self._rater_id = rater_id
        self._start_again()

    def add_rater(self) -> None:
        prompt = tr("Each rater labels alone, without seeing the others’ labels.")
        if name := dialogs.ask_text(self, tr("Add a rater"), prompt, action=tr("Add")):
            self.context.tasks.write(
                lambda: add_rater(self.context.library, name),
                lambda rater: self.choose_rater(rater.id),
                owner=self,
            )

    def rename_rater(self) -> None:
        rater_id = self.raters.currentData()
        if name := dialogs.ask_text(
            self, tr("Rename this rater"), tr("Name"), self.raters.currentText(), action=tr("Rename")
        ):
            self.context.tasks.write(lambda: rename_rater(self.context.library, rater_id, name))

    def _show(self, loaded: _Loaded) -> None:
        library, selection = self.context.library, loaded.scope.selection
        self.picker.show_scope(loaded.scope)
        fill(self.raters, [(rater.name, rater.id) for rater in loaded.raters], self._rater_id)
        if not self._has_step and loaded.has_labels and any(found.anchor_set_id for found in loaded.classes):
            self.tabs.setCurrentIndex(IN_USE)
        self._has_step, step = True, self.tabs.currentIndex()
        # A scale is learnt from whole classes and from all raters.
        self.picker.assignments.setVisible(step in (LABEL, DETAILS))
        self._who.setVisible(step == LABEL)
        if step == LABEL:
            self._show_labelling(loaded)
        elif step == PREVIEW:
            self.preview.load(loaded.classes)
            self._bring(self.preview)
        elif step == IN_USE:
            self.in_use.show_uses(loaded.uses)
            self._bring(self.in_use)
        else:
            self._bring(self.agreement)
            self.context.tasks.run(
                lambda: (pairings(library, selection), count_disputed(library, selection)),
                lambda found: self.agreement.show_pairings(*found),
                owner=self,
                key="agreement",
            )

    def _show_labelling(self, loaded: _Loaded) -> None:
        library = self.context.library
        self._has_started |= loaded.has_labels
        self.desk.queue.open(self.raters.currentData(), loaded.scope.selection)
        class_ids = [found.id for found in loaded.classes]
        self.strip.follow(class_ids)
        sets = {found.anchor_set_id for found in loaded.classes}
        shared = sets.pop() if len(sets) == 1 else None
        self.context.tasks.run(
            lambda: listening_examples(library, shared, class_ids),
            self.desk.show_examples,
            owner=self,
            key="examples",
        )
        self._bring(self._labelling if self._has_started else self.welcome)

    def _bring(self, view: QWidget) -> None:
        if view is self._stack.currentWidget():
            return
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(self.desk if view is self._labelling else view)
        if self.isVisible():
            self.setFocus()
        self.desk.play()

    def _step_chosen(self) -> None:
        self._has_step = True
        self.context.player.stop()
        self.refresh()

    def _start_again(self) -> None:
        if self.desk.isVisible():
            self.desk.setFocus()
        self.refresh()
