"""The Grades page: what each student would get, what waits for the teacher, and the ways out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.classes.assignments import (
    Assignment,
    classes_with_assignments,
    last_handed_in,
    list_assignments,
)
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.grading.grades import Grade, GradeSheet
from fluency_desktop.library.grading.questions import questions
from fluency_desktop.library.grading.quick_sheet import quick_sheet
from fluency_desktop.library.grading.rules import Rules, save_rules
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.grades import change_text, grade_note, grade_text
from fluency_desktop.messages.scale import score_name
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.pages.grades.changes import offer_changes
from fluency_desktop.ui.pages.grades.decision_bar import DecisionBar
from fluency_desktop.ui.pages.grades.exports import Exports
from fluency_desktop.ui.pages.grades.queue import Queue
from fluency_desktop.ui.pages.grades.rules_card import RulesCard
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets.basics import (
    Banner,
    Button,
    Card,
    EmptyState,
    Header,
    Stat,
    boxed,
    combo,
    row,
)
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.scope import fill
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.take.score import score_colour
from fluency_desktop.ui.widgets.theme import Tone, colours


@dataclass(frozen=True)
class _Shown:
    classes: list[SchoolClass] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    sheet: GradeSheet | None = None


class GradesPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.sheet: GradeSheet | None = None
        self._shown = _Shown()
        self._wanted: tuple[int | None, int | None] = None, None
        self.class_box, self.assignment_box = combo(tr("Class")), combo(tr("Assignment"))
        self.class_box.activated.connect(lambda _: self._choose(self.class_box.currentData(), None))
        self.assignment_box.activated.connect(lambda _: self._choose(None, self.assignment_box.currentData()))
        self.export_button = self._export_button()
        self._actions = boxed(row(self.class_box, self.assignment_box, self.export_button))
        self.moved, self.unclaimed = Banner(closable=False), Banner(closable=False)
        self.graded, self.held = Stat(tr("Graded")), Stat(tr("Held for you"))
        self.absent, self.mean = Stat(tr("Nothing in")), Stat(tr("Mean score"))
        self.select_held = Button(tr("Select held"), self._select_held, role="quiet", icon="flag")
        self.to_hear, self.queue = Banner(closable=False), Queue(context)
        self.queue.answered.connect(self.refresh)
        self.queue.closed.connect(self.close_queue)
        self.table: Table[Grade] = Table(tr("Grades"), _columns(), many=True)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.decisions, self.rules = DecisionBar(context), RulesCard()
        self.decisions.listen_requested.connect(self.open_queue)
        self.table.opened.connect(lambda grade: self.open_queue(grade.student.id) if grade.is_held else None)
        self.rules.changed.connect(self._save_rules)
        figures = row(
            6, *((stat, 1) for stat in (self.graded, self.held, self.absent, self.mean)), self.select_held
        )
        self._filled = boxed(
            row((Card(figures, (self.table, 1), self.decisions, margin=14), 1), self.rules, gap=12)
        )
        self._empty = EmptyState(
            "grades",
            tr("No grades yet"),
            tr(
                "Import a class’s recordings, and their grades appear here, ready for Excel, Moodle or "
                "Canvas."
            ),
            Button(tr("Import recordings"), partial(context.go, "classes"), role="primary", icon="download"),
        )
        header = Header(tr("Grades"), tr("Your own scores win over the app’s."), self._actions)
        self._banners = self.to_hear, self.moved, self.unclaimed
        self.lay_out(header, *self._banners, (self._empty, 1), (self._filled, 1), (self.queue, 1))
        self._filled.hide()
        self.queue.hide()

    def _export_button(self) -> Button:
        def entry(title: str, export: Callable[[Exports], None]) -> tuple[str, Callable[[], object]]:
            return title, lambda: export(Exports(self.context, self, self.sheet)) if self.sheet else None

        return with_menu(
            Button(tr("Export"), role="primary", icon="upload"),
            entry(tr("Excel workbook…"), Exports.workbook),
            entry(tr("Excel workbook of all assignments…"), Exports.whole_class),
            entry(tr("CSV, a row a student…"), Exports.grades_csv),
            entry(tr("CSV, a row a take…"), Exports.takes_csv),
            None,
            entry(tr("Fill in a Moodle worksheet or Canvas gradebook…"), Exports.gradebook),
            entry(tr("A one-page PDF for each student, to send home…"), Exports.reports),
            None,
            entry(tr("Praat TextGrids…"), Exports.textgrids),
            entry(tr("All labelled takes, for a study…"), Exports.labelled_takes),
        )

    def refresh(self) -> None:
        load = partial(_load, self.context.library, *self._wanted)
        self.context.tasks.run(load, self._show, owner=self, key="grades")

    def reveal(self, what: Assignment) -> None:
        self._choose(what.class_id, what.id)

    def open_queue(self, student_id: int | None = None) -> None:
        if self.sheet:
            for widget in (self._filled, *self._banners):
                widget.hide()
            self.queue.show()
            self.queue.start(self.sheet, student_id)

    def close_queue(self) -> None:
        self.leave()
        self.table.setFocus()

    def leave(self) -> None:
        if not self.queue.isHidden():
            self.queue.stop()
            self.queue.hide()
            self._show(self._shown)

    def _choose(self, class_id: int | None, assignment_id: int | None) -> None:
        self._wanted = class_id or self._wanted[0], assignment_id
        self.refresh()

    def _show(self, shown: _Shown) -> None:
        earlier, self.sheet, self._shown = self.sheet, shown.sheet, shown
        self._empty.setVisible(not shown.sheet)
        self._actions.setVisible(bool(shown.sheet))
        if not shown.sheet:
            self.queue.stop()
            self.queue.hide()
        self._filled.setVisible(bool(shown.sheet) and self.queue.isHidden())
        for banner in self._banners:
            banner.hide()
        if not (sheet := shown.sheet):
            return
        self._wanted = sheet.school_class.id, sheet.assignment.id
        fill(self.class_box, ((found.name, found.id) for found in shown.classes), sheet.school_class.id)
        fill(self.assignment_box, ((a.name, a.id) for a in shown.assignments), sheet.assignment.id)
        if not self.queue.isHidden():
            self.queue.show_sheet(sheet)
            return
        is_same = earlier and earlier.assignment.id == sheet.assignment.id
        selected = {grade.student.id for grade in self.table.selected()} if is_same else set()
        self.table.set_rows(sheet.grades)
        self._select(lambda grade: grade.student.id in selected)
        self.rules.show_sheet(sheet)
        self._show_figures(sheet)

    def _show_figures(self, sheet: GradeSheet) -> None:
        scores = [grade.score for grade in sheet.grades if grade.score is not None]
        held, absent = sum(g.is_held for g in sheet.grades), sum(not g.takes for g in sheet.grades)
        self.graded.set(tr("{some}/{total}", some=len(scores), total=len(sheet.grades)))
        self.held.set(number(held))
        self.absent.set(number(absent))
        self.mean.set(number(fmean(scores), ".2f") if scores else "–")
        self.select_held.setEnabled(bool(held))
        if asked := len(questions(sheet)):
            self.to_hear.say(
                tr_count(
                    asked,
                    "{count} student has work that the app cannot vouch for.",
                    "{count} students have work that the app cannot vouch for.",
                ),
                Tone.WARNING,
                (tr("Listen and decide"), self.open_queue),
            )
        if changed := len(sheet.changed):
            self.moved.say(
                tr_count(
                    changed,
                    "{count} exported grade would be different today. It stays until you update it.",
                    "{count} exported grades would be different today. They stay until you update them.",
                ),
                Tone.INFO,
                (
                    tr("See what would change…"),
                    partial(offer_changes, self.context, self, sheet.assignment.id, sheet.moved),
                ),
            )
        if sheet.unclaimed:
            review = partial(self.context.go, "review", Selection(sheet.school_class.id, sheet.assignment.id))
            self.unclaimed.say(
                tr_count(
                    len(sheet.unclaimed),
                    "{count} take without a student, counting for nobody.",
                    "{count} takes without a student, counting for nobody.",
                ),
                Tone.WARNING,
                (tr("Settle in Review"), review),
            )

    def _select(self, matches: Callable[[Grade], bool]) -> None:
        selection, model = QItemSelection(), self.table.records
        for place, grade in enumerate(model.rows):
            if matches(grade):
                selection.select(model.index(place, 0), model.index(place, 0))
        flag = QItemSelectionModel.SelectionFlag
        self.table.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)
        self._show_selection()

    def _select_held(self) -> None:
        self.table.select_first(lambda grade: grade.is_held)
        self._select(lambda grade: grade.is_held)

    def _show_selection(self) -> None:
        if self.sheet:
            self.decisions.show_grades(self.sheet.assignment, self.table.selected())

    def _save_rules(self, rules: Rules) -> None:
        if self.sheet:
            self.context.tasks.write(
                partial(save_rules, self.context.library, self.sheet.assignment.id, rules)
            )


def _columns() -> list[Column[Grade]]:
    return [
        Column(
            tr("Student"), lambda grade: grade.student.name, 160, lambda grade: name_order(grade.student.name)
        ),
        Column(
            tr("Score"),
            lambda grade: (
                ""
                if grade.score is None
                else tr("{score:.2f}  {rating}", score=grade.score, rating=score_name(grade.score))
            ),
            118,
            lambda grade: grade.score,
            lambda grade: score_colour(grade.score),
        ),
        Column(tr("Grade"), grade_text, 72, lambda grade: grade.step and grade.step.points),
        Column(
            tr("Note"), lambda grade: _note(grade)[0], colour=lambda grade: colours().tone(_note(grade)[1])
        ),
    ]


def _note(grade: Grade) -> tuple[str, Tone]:
    notes, tone = [grade_note(grade)], Tone.WARNING if grade.is_held else Tone.NEUTRAL
    if grade.exported and grade.exported.grade != grade.text:
        notes, tone = [tr("Was exported as {grade}", grade=grade.exported.grade), *notes], Tone.WARNING
    elif grade.exported:
        notes.append(tr("Exported {day}", day=day(grade.exported.exported)))
    if grade.would_change:
        notes, tone = [tr("Would now be {grade}", grade=change_text(grade)), *notes], Tone.INFO
    ready = tr_count(grade.takes_counted, "From {count} take", "From {count} takes")
    late = tr("Late") if grade.is_late else ""
    return " · ".join(filter(None, [late, " · ".join(filter(None, notes)) or ready])), tone


def _load(library: Library, class_id: int | None, assignment_id: int | None) -> _Shown:
    """At first, the assignment that takes came in for last."""
    with_work = classes_with_assignments(library)
    listed = [found for found in list_classes(library, also=class_id) if found.id in with_work]
    if not listed:
        return _Shown()
    if class_id not in with_work or class_id is None:
        latest = last_handed_in(library)
        class_id, assignment_id = (latest.class_id, latest.id) if latest else (listed[0].id, None)
    assignments = list_assignments(library, class_id or listed[0].id)[::-1]
    current = next((found for found in assignments if found.id == assignment_id), assignments[0])
    return _Shown(listed, assignments, quick_sheet(library, current.id))
