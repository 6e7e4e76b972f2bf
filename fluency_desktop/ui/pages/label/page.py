"""The Label page."""

from functools import cached_property

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fluency_desktop.library.anchors.listening import listening_examples
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.library.takes.labelling import count_disputed, pairings
from fluency_desktop.library.takes.labels import Rater, add_rater, list_raters, rename_rater
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.translation import tr, tr_in
from fluency_desktop.ui.pages.label.agreement import AgreementTab
from fluency_desktop.ui.pages.label.desk import LabelDesk
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Header, Label, combo, row
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.scope import Scope, ScopePicker, fill

RATE, COMPARE, AGREEMENT = range(3)


class LabelPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._rater_id: int | None = None
        self.picker, self.tabs, self._stack = ScopePicker(), QTabBar(), QStackedWidget()
        self.desk, self.raters = LabelDesk(context), combo(tr("Rater"))
        for title in (tr("Rate 1 to 5"), tr("Compare two"), tr("Agreement")):
            self.tabs.addTab(title)
        self.tabs.setAccessibleName(tr("Ways to label"))
        self._stack.addWidget(self.desk)
        more = with_menu(
            Button(tr("Add or rename a rater"), role="quiet", icon="person", bare=True),
            (tr("Add a rater…"), self.add_rater),
            (tr("Rename this rater…"), self.rename_rater),
        )
        self.lay_out(
            Header(
                tr_in("verb", "Label"),
                tr("Rate takes by ear, so that the app can learn to score as you do."),
                self.picker,
            ),
            row(self.tabs, STRETCH, Label(tr("Labelling as"), "muted"), self.raters, more),
            (self._stack, 1),
        )
        self.setFocusProxy(self.desk)
        self.desk.take_keys_from(self)
        self.tabs.currentChanged.connect(self._tab_chosen)
        self.picker.changed.connect(self._start_again)
        self.raters.activated.connect(lambda: self.choose_rater(self.raters.currentData()))

    @cached_property
    def agreement(self) -> AgreementTab:
        self._stack.addWidget(tab := AgreementTab())
        return tab

    def reveal(self, what: Selection) -> None:
        self.picker.wanted = what
        self._start_again()

    def refresh(self) -> None:
        library, wanted = self.context.library, self.picker.wanted
        self.context.tasks.run(
            lambda: (Scope.load(library, wanted), list_raters(library)),
            lambda loaded: self._show(*loaded),
            owner=self,
            key="scope",
        )

    def choose_rater(self, rater_id: int) -> None:
        self._rater_id = rater_id
        self.desk.last.hide()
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

    def _show(self, scope: Scope, raters: list[Rater]) -> None:
        library, selection, tasks = self.context.library, scope.selection, self.context.tasks
        self.picker.show_scope(scope)
        fill(self.raters, [(rater.name, rater.id) for rater in raters], self._rater_id)
        if self.tabs.currentIndex() == AGREEMENT:
            tasks.run(
                lambda: (pairings(library, selection), count_disputed(library, selection)),
                lambda found: self.agreement.show_pairings(*found),
                owner=self,
                key="agreement",
            )
            return
        self.desk.queue.open(self.raters.currentData(), selection)
        set_id = _anchors_of(scope.classes, selection)
        tasks.run(
            lambda: listening_examples(library, set_id), self.desk.show_examples, owner=self, key="examples"
        )

    def _tab_chosen(self, tab: int) -> None:
        self.context.player.stop()
        self._stack.setCurrentWidget(self.agreement if tab == AGREEMENT else self.desk)
        self.desk.set_comparing(tab == COMPARE)
        self.desk.play()
        self._start_again()

    def _start_again(self) -> None:
        if self.desk.isVisible():
            self.desk.setFocus()
        self.refresh()


def _anchors_of(classes: list[SchoolClass], selection: Selection) -> int | None:
    """For all classes together, the set that they share, if they do."""
    sets = {found.anchor_set_id for found in classes if selection.class_id in (None, found.id)}
    return sets.pop() if len(sets) == 1 else None
