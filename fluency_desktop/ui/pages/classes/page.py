"""The Classes page: class lists and assignments, and the way in for recordings."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLayout, QStackedWidget, QTabWidget, QWidget

from fluency_desktop.exchange.class_files.records import SUFFIX as CLASS_SUFFIX
from fluency_desktop.exchange.homework.packs import HAND_IN_SUFFIX
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import likeliest_class
from fluency_desktop.exchange.importing.run import Report
from fluency_desktop.exchange.importing.sources import RECORDING_SUFFIXES, Skipped
from fluency_desktop.library.classes.assignments import Assignment, AssignmentSummary, summarise_assignments
from fluency_desktop.library.classes.classes import (
    SchoolClass,
    all_classes,
    archive_class,
    bring_back_class,
    find_class,
    rename_class,
)
from fluency_desktop.library.classes.students import (
    WORK_TABLES,
    class_sizes,
)
from fluency_desktop.library.storage.store import Change, Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.progress import Progress
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.classes import erasure, forms, handing_over
from fluency_desktop.ui.pages.classes.assignments import AssignmentCard
from fluency_desktop.ui.pages.classes.import_view import ImportView
from fluency_desktop.ui.pages.classes.moving import MoveDialog
from fluency_desktop.ui.pages.classes.preview import reasons_table
from fluency_desktop.ui.pages.classes.roster import ROSTER_SUFFIXES, RosterDialog
from fluency_desktop.ui.pages.classes.students_tab import Members, StudentsTab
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
from fluency_desktop.ui.widgets.theme import Tone

_IMPORT_SUFFIXES = (".zip", HAND_IN_SUFFIX, *sorted(RECORDING_SUFFIXES))
_CARDS_AT_FIRST = 12
_ARCHIVE = -1  # the list's entry that stands for all the archived classes


@dataclass(frozen=True)
class _Shown:
    classes: list[SchoolClass] = field(default_factory=list)
    sizes: dict[int, int] = field(default_factory=dict)
    current: SchoolClass | None = None
    members: Members = field(default_factory=Members)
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
            None,
            (tr("A colleague’s class file…"), self._open_class_file),
        )

    def _class_panel(self) -> QLayout:
        self.class_name, self._card_list = ElidedLabel("", "figure"), column(gap=8)
        self._students_tab, self.archived = StudentsTab(self.context), Banner(closable=False)
        self._students_tab.move_requested.connect(self.move_students)
        self.students, self._hint = self._students_tab.table, boxed(column(_drop_hint(), 8, gap=0))
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(column(10, self._hint, self._card_list, STRETCH, gap=0)), "")
        self.tabs.addTab(self._students_tab, "")
        self.more = with_menu(
            Button(tr("More for this class"), role="quiet", icon="more", bare=True),
            (tr("Rename the class…"), self._rename),
            (tr("Move to next year’s class…"), self.move_students),
            (tr("Hand to a colleague…"), self._hand_over),
            (tr("Archive the class…"), self._archive),
            None,
            (tr("Delete the class…"), self._delete_class),
        )
        self._archiving = self.more.menu().actions()[3]
        self._additions = boxed(
            row(
                Button(tr("Add students"), self.add_students, icon="people"),
                Button(tr("New assignment"), self.new_assignment, icon="plus"),
            )
        )
        top = row((self.class_name, 1), self._additions, self.more)
        return column(top, self.archived, (self.tabs, 1), gap=4)

    def is_affected_by(self, change: Change) -> bool:
        return change.touches(
            "classes", "enrolments", "assignments", "chosen_students", "sentences", "students", *WORK_TABLES
        )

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
        elif suffixes == {CLASS_SUFFIX} and not self._is_importing:
            for path in paths:
                self._open_class_file(path)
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
            if shown.current and shown.current.archived:
                shown = _Shown()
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
            forms.ask_assignment(self.context, self, current.id)

    def move_students(self, chosen: list[int] | None = None) -> None:
        """With nobody chosen, the whole class."""
        if current := (shown := self._shown).current:
            students = shown.members.present
            MoveDialog(self.context, self, current, shown.classes, students, chosen, self._choose).ask()

    def _take_roster(self, path: Path) -> None:
        """It starts a new class, unless it is named after one, or the class in view has nobody yet."""
        library, shown = self.context.library, self._shown
        empty = (
            shown.current if shown.current and not (shown.current.archived or shown.members.present) else None
        )

        def ask(found: SchoolClass | None) -> None:
            self._ask_roster(found.name if found else "", path)

        self.context.tasks.run(lambda: find_class(library, path.stem) or empty, ask, owner=self)

    def _ask_roster(self, class_name: str, path: Path | None) -> None:
        dialog = RosterDialog(self.context, self, class_name, path)
        dialog.enrolled.connect(self._choose)
        if dialog.ask() and class_name:
            self.tabs.setCurrentIndex(1)

    def _choose(self, wanted: int | str | None) -> None:
        if wanted == _ARCHIVE:
            wanted = next((found.id for found in self._shown.classes if found.archived), None)
        self._wanted, self._shows_all = wanted, False
        self.refresh()

    def _show(self, shown: _Shown) -> None:
        self._shown, current = shown, shown.current
        self.classes.show_entries(_entries(shown), current.id if current else None)
        if not current:
            return
        self._wanted = current.id
        self.class_name.setText(current.name)
        for part in self._additions, self._hint, self._archiving:
            part.setVisible(not current.archived)
        self.archived.hide()
        if current.archived:
            bring_back = partial(bring_back_class, self.context.library, current.id)
            self.archived.say(
                tr("This class is archived. Its takes and grades are kept, and it is set no new work."),
                Tone.INFO,
                (tr("Bring it back"), partial(self.context.tasks.write, bring_back)),
            )
        self.tabs.setTabText(0, tr("Assignments  {count}", count=len(shown.assignments)))
        self.tabs.setTabText(1, tr("Students  {count}", count=len(shown.members.present)))
        self._students_tab.show_members(shown.members)
        self._show_cards()

    def _show_cards(self) -> None:
        listed = self._shown.assignments
        is_archived = bool(self._shown.current and self._shown.current.archived)
        wanted = [(*pair, is_archived) for pair in listed[: None if self._shows_all else _CARDS_AT_FIRST]]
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

    def _open_class_file(self, path: Path | None = None) -> None:
        handing_over.open_class(self.context, self, self._choose, path)

    def _hand_over(self) -> None:
        if current := self._shown.current:
            handing_over.save_class(self.context, self, current)

    def _archive(self) -> None:
        context, current = self.context, self._shown.current
        effect = tr(
            "It leaves your lists of classes, and its name is free for a new one. Nothing is deleted, and "
            "you can bring it back."
        )
        if current and dialogs.confirm(self, tr("Archive {name}?", name=current.name), effect, tr("Archive")):
            context.tasks.write(
                partial(archive_class, context.library, current.id), lambda _: self._choose(None), owner=self
            )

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


def _entries(shown: _Shown) -> list[tuple[int, str, str]]:
    """The archived classes are one entry, until one of them is chosen."""
    entries = [
        (c.id, c.name, tr_count(shown.sizes.get(c.id, 0), "{count} student", "{count} students"))
        for c in shown.classes
        if not c.archived
    ]
    archived = [(found.id, found.name, tr("Archived")) for found in shown.classes if found.archived]
    if archived and shown.current and not shown.current.archived:
        archived = [(_ARCHIVE, tr("Archived"), tr_count(len(archived), "{count} class", "{count} classes"))]
    return entries + archived


def _load(library: Library, wanted: int | str | None) -> _Shown:
    listed = all_classes(library)
    named = find_class(library, wanted) if isinstance(wanted, str) else None
    if not (current := named or next((c for c in listed if c.id == wanted), next(iter(listed), None))):
        return _Shown()
    members, assignments = Members.load(library, current.id), summarise_assignments(library, current.id)
    return _Shown(listed, class_sizes(library), current, members, assignments)
