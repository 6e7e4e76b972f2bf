"""The Growth page: how a class and each of its students read over time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fluency_desktop.exchange.exporting.growth import export_growth
from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.library.classes.assignments import get_assignment, last_handed_in
from fluency_desktop.library.classes.classes import SchoolClass, all_classes
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.storage.store import Library
from fluency_desktop.messages.growth import held_note, metric_name
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.growth.grid import GridTab
from fluency_desktop.ui.pages.growth.over_time import OverTimeTab
from fluency_desktop.ui.pages.growth.words import WordsTab
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, EmptyState, Header, boxed, combo, row
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.notices import showing
from fluency_desktop.ui.widgets.scope import fill
from fluency_desktop.ui.widgets.theme import Tone


class GrowthPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.growth: ClassGrowth | None = None
        self._class_id: int | None = None
        self._metric: Metric | None = None
        self.class_box, self.metric_box = combo(tr("Class")), combo(tr("What is followed"))
        self.metric_box.setMinimumContentsLength(24)
        self.class_box.activated.connect(lambda _: self._choose(self.class_box.currentData(), self._metric))
        self.metric_box.activated.connect(
            lambda _: self._choose(self._class_id, self.metric_box.currentData())
        )
        self.export_button = with_menu(
            Button(tr("Export"), role="primary", icon="upload"),
            (tr("A one-page class summary…"), self._save_summary),
            (tr("Excel workbook of every assignment…"), self._save_workbook),
        )
        self._actions = boxed(row(self.class_box, self.export_button))
        self.over_time, self.grid, self.words = OverTimeTab(context), GridTab(context), WordsTab(context)
        self._views = self.over_time, self.grid, self.words
        self.tabs, self._stack, self.held = QTabBar(), QStackedWidget(), Banner(closable=False)
        self.tabs.setAccessibleName(tr("Views of the class"))
        for title in (tr("Over time"), tr("Every assignment"), tr("Hard words")):
            self.tabs.addTab(title)
        self.empty = EmptyState(
            "growth",
            tr("No readings to follow yet"),
            tr(
                "Give the class a one-minute reading every few weeks. Each reader’s growth appears here, "
                "with who may need help and which words to practise."
            ),
            Button(tr("Choose a passage"), partial(context.go, "sets"), role="primary", icon="book"),
        )
        for view in (QWidget(), self.empty, *self._views):
            self._stack.addWidget(view)
        self._choices = boxed(row(self.tabs, STRETCH, self.metric_box))
        self._choices.hide()
        header = Header(
            tr("Growth"), tr("From the takes that count in Grades, with your marks."), self._actions
        )
        self.lay_out(header, self._choices, self.held, (self._stack, 1))
        self.tabs.currentChanged.connect(self._show_view)

    def refresh(self) -> None:
        load = partial(_load, self.context.library, self._class_id, self._metric)
        self.context.tasks.run(load, self._show, owner=self, key="growth")

    def _choose(self, class_id: int | None, metric: Metric | None) -> None:
        self._class_id, self._metric = class_id, metric
        self.refresh()

    def _show(self, loaded: tuple[list[SchoolClass], ClassGrowth | None]) -> None:
        classes, growth = loaded
        self.growth, has_results = growth, bool(growth and growth.results)
        self._actions.setVisible(bool(growth))
        self._choices.setVisible(has_results)
        self.export_button.setEnabled(has_results)
        self.held.hide()
        if growth:
            self._class_id = growth.school_class.id
            fill(self.class_box, ((_title(found), found.id) for found in classes), self._class_id)
            fill(self.metric_box, ((metric_name(each), each) for each in growth.metrics), growth.metric)
            if growth.held:
                decide = partial(self._decide, growth.held[-1].occasion.id)
                self.held.say(held_note(growth), Tone.WARNING, (tr("Decide in Grades"), decide))
        self._show_view()

    def _show_view(self) -> None:
        if self.growth and self.growth.results:
            view = self._views[self.tabs.currentIndex()]
            self.metric_box.setEnabled(view is not self.words)
            view.show_growth(self.growth)
            self._stack.setCurrentWidget(view)
        else:
            self._stack.setCurrentWidget(self.empty)

    def _decide(self, assignment_id: int) -> None:
        load = partial(get_assignment, self.context.library, assignment_id)
        self.context.tasks.run(load, partial(self.context.go, "grades"), owner=self)

    def _save_summary(self) -> None:
        from fluency_desktop.ui.pages.growth.summary import print_summary

        self._save(".pdf", tr("PDF file (*.pdf)"), print_summary)

    def _save_workbook(self) -> None:
        self._save(".xlsx", tr("Excel workbook (*.xlsx)"), export_growth)

    def _save(self, suffix: str, kinds: str, write: Callable[[Library, ClassGrowth, Path], None]) -> None:
        if not (growth := self.growth):
            return
        context, name = self.context, safe_stem(tr("{title} - growth", title=growth.school_class.name))
        if path := dialogs.save_file(self, tr("Export"), name + suffix, kinds):
            context.tasks.run_bulk(
                tr("Exporting"),
                lambda _: write(context.library, growth, path),
                lambda _: context.notify(tr("Saved “{file}”.", file=path.name), showing(path.parent)),
            )


def _title(school_class: SchoolClass) -> str:
    return tr("{name} (archived)", name=school_class.name) if school_class.archived else school_class.name


def _load(
    library: Library, class_id: int | None, metric: Metric | None
) -> tuple[list[SchoolClass], ClassGrowth | None]:
    """At first, the class that takes came in for last."""
    if not (classes := all_classes(library)):
        return [], None
    if class_id not in [found.id for found in classes]:
        latest = last_handed_in(library)
        class_id = latest.class_id if latest else None
    return classes, ClassGrowth(library, class_id or classes[0].id, metric)
