"""The Review page."""

from collections.abc import Callable
from functools import cached_property, partial

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fluency_desktop.library.classes.students import Student, get_student
from fluency_desktop.library.storage.store import Change
from fluency_desktop.library.takes.overview import Overview, StudentProgress, class_overview, student_progress
from fluency_desktop.library.takes.review import Selection, Show, count_to_check, held_still, ordered_ids
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.review.overview import OverviewTab
from fluency_desktop.ui.pages.review.students import StudentsTab
from fluency_desktop.ui.pages.review.take_detail import TakeDetail
from fluency_desktop.ui.pages.review.take_list import TakeList
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets.basics import STRETCH, Button, EmptyState, Header, boxed, row
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.scope import Scope, ScopePicker

TAKES, OVERVIEW, STUDENTS = range(3)


class ReviewPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._student_id: int | None = None
        self._listed: object = None
        self._holds_still = False  # while she works down the list, an edit moves no row
        self.picker, self.tabs, self._stack = ScopePicker(), QTabBar(), QStackedWidget()
        self.take_list = TakeList(context.library)
        self.detail = TakeDetail(context, self.take_list.selected_ids)

        self.student_filter = Button("", lambda: self._only_student(None), role="quiet", icon="close")
        self.student_filter.hide()
        self.detail.setMinimumWidth(540)
        self.empty = EmptyState(
            "review",
            tr("No takes here yet"),
            tr(
                "Drop a download from Moodle, Canvas or Drive on this window, or any folder of recordings. "
                "Each take appears here with its score."
            ),
            Button(tr("Import recordings"), lambda: context.go("classes"), role="primary", icon="download"),
        )
        self._takes = boxed(row((self.take_list, 40), (self.detail, 60), gap=12))
        self._no_class = EmptyState(
            "people", tr("Choose a class"), tr("Pick one at the top right to see how it is doing.")
        )
        for view in (boxed(row()), self._takes, self.empty, self._no_class):
            self._stack.addWidget(view)
        for title in (tr("Takes"), tr("Class overview"), tr("Students")):
            self.tabs.addTab(title)
        self.tabs.setAccessibleName(tr("Views of the class"))
        self.lay_out(
            Header(
                tr("Review"),
                tr("Listen, check and correct. Your score always wins over the app’s."),
                self.picker,
            ),
            row(self.tabs, STRETCH, self.student_filter),
            (self._stack, 1),
        )
        self.tabs.currentChanged.connect(self._tab_chosen)
        self.picker.changed.connect(lambda: self._only_student(None))
        self.take_list.query_changed.connect(self.refresh)
        self.take_list.chosen.connect(lambda: self.detail.load(self.take_list.current_id))

        self.take_list.table.activated.connect(self.detail.view.toggle_play)
        deleting = dict.fromkeys(("Del", "Backspace"), self.detail.delete)
        bind_keys(self.take_list.table, {"Space": self.detail.view.toggle_play, **deleting})
        self.detail.marker.bind_keys(self.take_list.table, with_arrows=True)
        bind_keys(self.detail.view.text, {"Esc": self.take_list.table.setFocus})
        bind_keys(
            self._takes,
            {"Ctrl+Down": partial(self.take_list.step, 1), "Ctrl+Up": partial(self.take_list.step, -1)},
        )
        self.setFocusProxy(self.take_list.table)

    @cached_property
    def overview(self) -> OverviewTab:
        self._stack.addWidget(tab := OverviewTab())
        return tab

    @cached_property
    def students(self) -> StudentsTab:
        self._stack.addWidget(tab := StudentsTab(self.context))
        tab.takes_wanted.connect(self._show_takes_of)
        return tab

    def is_affected_by(self, change: Change) -> bool:
        return change.touches(
            "takes",
            "scores",
            "students",
            "enrolments",
            "chosen_students",
            "classes",
            "assignments",
            "sentences",
        )

    def reveal(self, what: Selection) -> None:
        self.picker.wanted = what
        self.take_list.search.clear()
        self.take_list.kind.setCurrentIndex(list(Show).index(what.show))
        self.tabs.setCurrentIndex(TAKES)
        self._only_student(
            None if what.student_id is None else get_student(self.context.library, what.student_id)
        )

    def leave(self) -> None:
        self.detail.save_comment()
        self._holds_still, self._is_stale = False, True

    def refresh(self) -> None:
        library, wanted, tab = self.context.library, self.picker.wanted, self.tabs.currentIndex()
        order, listed, shown = self.take_list.order, self._listed, self.take_list.takes.ids
        is_held = self._holds_still
        narrowing = {
            "student_id": self._student_id,
            "show": self.take_list.kind.currentData(),
            "search": self.take_list.search.text(),
        }

        def load() -> tuple[Scope, Callable[[], None]]:
            scope = Scope.load(library, wanted)
            class_id, assignment_id = scope.selection.class_id, scope.selection.assignment_id
            if tab == TAKES:
                selection = replace(scope.selection, **narrowing)
                ids = ordered_ids(library, selection, order)
                if is_held and listed == (selection, order):
                    ids = held_still(library, shown, ids)
                is_empty = not ids and selection == scope.selection
                to_check = count_to_check(library, selection)
                return scope, partial(self._show_takes, ids, to_check, is_empty, (selection, order))
            if class_id is None:
                return scope, partial(
                    self._stack.setCurrentWidget, self._no_class if scope.classes else self.empty
                )
            if tab == OVERVIEW:
                return scope, partial(self._show_overview, class_overview(library, class_id, assignment_id))
            return scope, partial(self._show_students, student_progress(library, class_id))

        def show(loaded: tuple[Scope, Callable[[], None]]) -> None:
            self.picker.show_scope(loaded[0])
            self.picker.assignments.setEnabled(tab != STUDENTS)
            loaded[1]()

        self.context.tasks.run(load, show, owner=self, key="view")

    def _show_takes(self, ids: list[int], to_check: int, is_empty: bool, query: object) -> None:
        self._stack.setCurrentWidget(self.empty if is_empty else self._takes)
        is_new_list, self._listed = query != self._listed, query
        self._holds_still = self.isVisible()
        self.take_list.show_ids(ids, to_check, from_top=is_new_list)
        self.detail.load(self.take_list.current_id)

    def _show_overview(self, overview: Overview) -> None:
        self.overview.show_overview(overview)
        self._stack.setCurrentWidget(self.overview)

    def _show_students(self, students: list[StudentProgress]) -> None:
        self.students.show_students(students)
        self._stack.setCurrentWidget(self.students)

    def _tab_chosen(self) -> None:
        self.context.player.stop()
        self._holds_still = False
        self.student_filter.setVisible(self._student_id is not None and self.tabs.currentIndex() == TAKES)
        self.refresh()

    def _only_student(self, student: Student | None) -> None:
        self._student_id = student.id if student else None
        self.student_filter.set(tr("Only {student}", student=student.name[:40]) if student else "")
        self._tab_chosen()

    def _show_takes_of(self, student: Student) -> None:
        self.reveal(Selection(self.picker.classes.currentData(), student_id=student.id))
