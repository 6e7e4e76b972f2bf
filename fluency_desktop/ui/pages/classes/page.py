"""The Classes page: class lists and assignments, and the way in for recordings."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLayout, QStackedWidget, QTabWidget, QWidget

from fluency_desktop.exchange.homework.packs import HAND_IN_SUFFIX
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import likeliest_class
from fluency_desktop.exchange.importing.run import Report
from fluency_desktop.exchange.importing.sources import RECORDING_SUFFIXES, Skipped
from fluency_desktop.library.classes.assignments import Assignment, AssignmentSummary, summarise_assignments
from fluency_desktop.library.classes.classes import SchoolClass, find_class, list_classes, rename_class
from fluency_desktop.library.classes.students import (
    Student,
    assignments_handed_in,
    class_sizes,
    list_students,
)
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Change, Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.progress import Progress
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.classes import erasure, forms
from fluency_desktop.ui.pages.classes.assignments import AssignmentCard
from fluency_desktop.ui.pages.classes.import_view import ImportView
from fluency_desktop.ui.pages.classes.preview import reasons_table
from fluency_desktop.ui.pages.classes.roster import ROSTER_SUFFIXES, RosterDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Banner,
    Button,
    ButtonRole,
    ElidedLabel,
    EmptyState,
    Glyph,
    Header,
    boxed,
    clear,
    column,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.forms import file_kinds
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.name_list import ListAndPanel
from fluency_desktop.ui.widgets.notices import Action
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone

_IMPORT_SUFFIXES = (".zip", HAND_IN_SUFFIX, *sorted(RECORDING_SUFFIXES))
_CARDS_AT_FIRST = 12


@dataclass(frozen=True)
class _Shown:
    classes: list[SchoolClass] = field(default_factory=list)
    sizes: dict[int, int] = field(default_factory=dict)
    current: SchoolClass | None = None
    students: list[Student] = field(default_factory=list)
    handed_in: dict[int, int] = field(default_factory=dict)  # assignments, by student
    assignments: list[tuple[Assignment, AssignmentSummary]] = field(default_factory=list)


class ClassesPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self._shown = _Shown()
        self._wanted: int | str | None = None  # a class, by id or by name
        self._shows_all = False
        self.cards: list[AssignmentCard] = []
        self.outcome, self._views = Banner(), QStackedWidget()
        empty = EmptyState(
            "people",
            tr("Start with your first class"),
            tr(
                "Paste a class list, or go straight to the recordings: drop a download from Moodle, Canvas "
                "or Google Drive, a folder or some voice notes anywhere on this window."
            ),
            Button(tr("New class"), self.new_class, role="primary", icon="plus"),
            self._import_button("normal"),
        )
        actions = boxed(
            row(Button(tr("New class"), self.new_class, icon="plus"), self._import_button("primary"))
        )
        self.classes = ListAndPanel(tr("Classes"), self._class_panel(), empty, actions)
        self.classes.names.chosen.connect(self._choose)
        header = Header(
            tr("Classes"), tr("Your students, their assignments, and the recordings they hand in."), actions
        )
        self._views.addWidget(boxed(column(header, self.outcome, (self.classes, 1))))
        self.lay_out(self._views)

    @cached_property
    def import_view(self) -> ImportView:
        self._views.addWidget(view := ImportView(self.context))
        view.closed.connect(lambda: self._views.setCurrentIndex(0))
        view.imported.connect(self._imported)
        return view

    @property
    def _is_importing(self) -> bool:
        return self._views.currentIndex() > 0

    def _import_button(self, role: ButtonRole) -> Button:
        return with_menu(
            Button(tr("Import recordings"), role=role, icon="download"),
            (tr("A zip, recordings or hand-in files…"), self._choose_files),
            (tr("A folder…"), self._choose_folder),
        )

    def _class_panel(self) -> QLayout:
        self.class_name, self._card_list = ElidedLabel("", "figure"), column(gap=8)
        self.students: Table[Student] = Table(
            tr("Students"),
            [
                Column(
                    tr("Name"),
                    lambda student: student.name,
                    sort_key=lambda student: name_order(student.name),
                ),
                Column(tr("ID"), lambda student: student.number, 120),
                Column(tr("Email"), lambda student: student.email),
                Column(
                    tr("Handed in"),
                    self._handed_in,
                    110,
                    lambda s: self._shown.handed_in.get(s.id, 0),
                    numeric=True,
                ),
            ],
        )
        self.students.opened.connect(partial(forms.edit_student, self.context, self))
        self._student_buttons = [
            Button(tr("Edit…"), self._edit_student, icon="edit"),
            Button(tr("Delete…"), self._delete_student, role="danger", icon="trash"),
        ]
        self.students.current_changed.connect(self._enable_student_buttons)
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(column(10, _drop_hint(), 8, self._card_list, STRETCH, gap=0)), "")
        self.tabs.addTab(
            boxed(column(10, (self.students, 1), 8, row(STRETCH, *self._student_buttons), gap=0)), ""
        )
        more = with_menu(
            Button(tr("More for this class"), role="quiet", icon="more", bare=True),
            (tr("Rename the class…"), self._rename),
            (tr("Delete the class…"), self._delete_class),
        )
        top = row(
            (self.class_name, 1),
            Button(tr("Add students"), self.add_students, icon="people"),
            Button(tr("New assignment"), self.new_assignment, icon="plus"),
            more,
        )
        return column(top, (self.tabs, 1), gap=2)

    def is_affected_by(self, change: Change) -> bool:
        return change.touches("classes", "students", "enrolments", "assignments", "sentences", "takes")

    def refresh(self) -> None:
        if self._is_importing:
            self.import_view.replan()
        load = partial(_load, self.context.library, self._wanted)
        self.context.tasks.run(load, self._show, owner=self, key="classes")

    def take_files(self, paths: list[Path]) -> bool:
        suffixes = {path.suffix.lower() for path in paths if not path.is_dir()}
        if len(paths) == 1 and suffixes & set(ROSTER_SUFFIXES):
            if self._is_importing:
                self.import_view.add_roster(paths[0])
            else:
                self._take_roster(paths[0])
        elif len(paths) == 1 and any(
            s == ".docx" or (".fluency" in s and s != HAND_IN_SUFFIX) for s in suffixes
        ):
            return False
        else:
            self.start_import(paths)
        return True

    def start_import(self, paths: list[Path], assignment_name: str = "") -> None:
        library, wanted = self.context.library, self._wanted
        source = (
            tr("“{file}”", file=paths[0].name)
            if len(paths) == 1
            else tr_count(len(paths), "{count} file", "{count} files")
        )
        fallback = paths[0].stem if len(paths) == 1 and paths[0].suffix.lower() in ("", ".zip") else ""

        def look(progress: Progress) -> tuple[_Shown, Delivery]:
            delivery = Delivery(paths, progress)
            likely = None if assignment_name else likeliest_class(library, delivery)
            # Loaded here, since files can be dropped before the page has ever shown.
            return _load(library, likely or wanted), delivery

        def preview(found: tuple[_Shown, Delivery]) -> None:
            shown, delivery = found
            # An assignment that was set and is still empty is the one that is being waited for.
            waiting = (assignment.name for assignment, summary in shown.assignments[:1] if not summary.takes)
            name = assignment_name or next(waiting, fallback)
            self.outcome.hide()
            self.import_view.begin(delivery, source, shown.current.name if shown.current else "", name)
            self._views.setCurrentWidget(self.import_view)

        self.context.tasks.run_bulk(tr("Looking through {source}", source=source), look, preview, owner=self)

    def new_class(self) -> None:
        self._ask_roster("", None)

    def add_students(self) -> None:
        self._ask_roster(self._shown.current.name if self._shown.current else "", None)

    def new_assignment(self) -> None:
        if current := self._shown.current:
            self.tabs.setCurrentIndex(0)
            forms.AssignmentDialog(self.context, self, current.id).ask()

    def _take_roster(self, path: Path) -> None:
        """It starts a new class, unless it is named after one, or the class in view has nobody yet."""
        library, shown = self.context.library, self._shown
        empty = shown.current if not shown.students else None

        def ask(found: SchoolClass | None) -> None:
            self._ask_roster(found.name if found else "", path)

        self.context.tasks.run(lambda: find_class(library, path.stem) or empty, ask, owner=self)

    def _ask_roster(self, class_name: str, path: Path | None) -> None:
        dialog = RosterDialog(self.context, self, class_name, path)
        dialog.enrolled.connect(self._choose)
        if dialog.ask() and class_name:
            self.tabs.setCurrentIndex(1)

    def _choose(self, wanted: int | str | None) -> None:
        self._wanted, self._shows_all = wanted, False
        self.refresh()

    def _show(self, shown: _Shown) -> None:
        selected, self._shown = self.students.current(), shown
        entries = [
            (c.id, c.name, tr_count(shown.sizes.get(c.id, 0), "{count} student", "{count} students"))
            for c in shown.classes
        ]
        self.classes.show_entries(entries, shown.current.id if shown.current else None)
        if not shown.current:
            return
        self._wanted = shown.current.id
        self.class_name.setText(shown.current.name)
        self.tabs.setTabText(0, tr("Assignments  {count}", count=len(shown.assignments)))
        self.tabs.setTabText(1, tr("Students  {count}", count=len(shown.students)))
        self.students.set_rows(shown.students)
        self.students.select_first(lambda student: bool(selected and student.id == selected.id))
        self._enable_student_buttons()
        self._show_cards()

    def _show_cards(self) -> None:
        listed = self._shown.assignments
        size = len(self._shown.students)
        wanted = [(*pair, size) for pair in listed[: None if self._shows_all else _CARDS_AT_FIRST]]
        # Cards are slow to make, and during an import only one of them changes.
        kept = {card.content: card for card in self.cards if card.content in wanted}
        for card in kept.values():
            self._card_list.removeWidget(card)
        clear(self._card_list)
        self.cards = [
            kept.get(content)
            or AssignmentCard(self.context, self, *content, partial(self._choose_files, content[0].name))
            for content in wanted
        ]
        for card in self.cards:
            self._card_list.addWidget(card)
        if len(listed) > len(wanted):
            self._card_list.addWidget(
                Button(tr("Show all {count}", count=len(listed)), self._show_all, role="quiet")
            )

    def _show_all(self) -> None:
        self._shows_all = True
        self._show_cards()

    def _imported(self, report: Report) -> None:
        problems = report.skipped + report.unscored
        actions: list[Action] = []
        if problems:
            actions.append((tr("Details"), partial(self._show_problems, problems)))
        if assignment := report.assignment:
            review = Selection(assignment.class_id, assignment.id)
            actions.append((tr("Review"), partial(self.context.go, "review", review)))
            self._choose(assignment.class_id)
        self.tabs.setCurrentIndex(0)
        self.outcome.say(report.summary(), Tone.SUCCESS if report.added else Tone.INFO, *actions)

    def _show_problems(self, problems: list[Skipped]) -> None:
        table = reasons_table()
        table.set_rows(problems)
        table.setMinimumHeight(320)
        dialogs.Dialog(self, tr("Skipped, or imported without a score"), table, cancel=None, width=820).ask()

    def _choose_files(self, assignment_name: str = "") -> None:
        kinds = file_kinds(tr("Downloads and recordings"), _IMPORT_SUFFIXES)
        if paths := dialogs.open_files(self, tr("Import recordings"), kinds):
            self.start_import(paths, assignment_name)

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, tr("Import a folder of recordings")):
            self.start_import([folder])

    def _handed_in(self, student: Student) -> str:
        total = len(self._shown.assignments)
        return (
            tr("{some} of {total}", some=self._shown.handed_in.get(student.id, 0), total=total)
            if total
            else ""
        )

    def _enable_student_buttons(self) -> None:
        for button in self._student_buttons:
            button.setEnabled(self.students.current() is not None)

    def _edit_student(self) -> None:
        if student := self.students.current():
            forms.edit_student(self.context, self, student)

    def _delete_student(self) -> None:
        if student := self.students.current():
            erasure.ask_and_delete_student(self.context, self, student.id)

    def _rename(self) -> None:
        current = self._shown.current
        if current and (
            name := dialogs.ask_text(
                self, tr("Rename the class"), tr("Name"), current.name, action=tr("Rename")
            )
        ):
            self.context.tasks.write(lambda: rename_class(self.context.library, current.id, name))

    def _delete_class(self) -> None:
        if current := self._shown.current:
            erasure.ask_and_delete_class(self.context, self, current.id)


def _drop_hint() -> QFrame:
    hint = QFrame()
    hint.setProperty("role", "banner")
    hint.setProperty("tone", Tone.INFO.value)
    text = ElidedLabel(
        tr("Drop a zip from Moodle, Canvas or Drive, a folder, voice notes or hand-in files here.")
    )
    hint.setLayout(row(Glyph("download", Tone.INFO), (text, 1), gap=10, margin=13))
    return hint


def _load(library: Library, wanted: int | str | None) -> _Shown:
    listed = list_classes(library)
    named = find_class(library, wanted) if isinstance(wanted, str) else None
    if not (current := named or next((c for c in listed if c.id == wanted), next(iter(listed), None))):
        return _Shown()
    students, handed_in = list_students(library, current.id), assignments_handed_in(library, current.id)
    return _Shown(
        listed, class_sizes(library), current, students, handed_in, summarise_assignments(library, current.id)
    )
