"""The ways out: spreadsheets, the teacher's own gradebook, reports for students, and files for research."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from fluency_desktop.exchange.exporting import gradebooks, research
from fluency_desktop.exchange.exporting.gradebooks import Filled, Gradebook
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.formats.saving import new_folder, safe_stem
from fluency_desktop.exchange.importing.downloads import Origin
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.grading.grades import GradeSheet, grade_sheet
from fluency_desktop.library.takes.records import Take, labelled_takes, list_takes
from fluency_desktop.progress import Progress
from fluency_desktop.translation import listing, tr, tr_count, tr_in
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label, combo
from fluency_desktop.ui.widgets.forms import file_kinds

_NAMES_LISTED = 6


class Exports:
    """Exports the grades exactly as they are on screen."""

    def __init__(self, context: Context, parent: QWidget, sheet: GradeSheet) -> None:
        self._context, self._library, self._parent, self._sheet = context, context.library, parent, sheet
        self._title = f"{sheet.school_class.name} - {sheet.assignment.name}"

    def workbook(self) -> None:
        self._table(self._title, ".xlsx", lambda: [self._sheet])

    def grades_csv(self) -> None:
        self._table(tr("{title} - grades", title=self._title), ".csv", lambda: [self._sheet], by_student=True)

    def takes_csv(self) -> None:
        self._table(tr("{title} - takes", title=self._title), ".csv", lambda: [self._sheet])

    def whole_class(self) -> None:
        library, school_class = self._library, self._sheet.school_class
        self._table(
            school_class.name,
            ".xlsx",
            lambda: [grade_sheet(library, found.id) for found in list_assignments(library, school_class.id)],
        )

    def gradebook(self) -> None:
        title = tr("Choose the worksheet that you downloaded from Moodle, or the gradebook from Canvas")
        if path := dialogs.open_file(self._parent, title, file_kinds(tr("CSV files"), [".csv"])):
            opened = partial(self._choose_column, path)
            self._context.tasks.run(partial(gradebooks.open_gradebook, path), opened, owner=self._parent)

    def reports(self) -> None:
        from fluency_desktop.ui.pages.grades.report import export_reports

        self._folder(
            tr("{title} - reports", title=self._title),
            partial(export_reports, self._library, self._sheet),
            lambda count, name: tr_count(
                count,
                "Saved {count} report in “{folder}”.",
                "Saved {count} reports in “{folder}”.",
                folder=name,
            ),
        )

    def textgrids(self) -> None:
        def write(folder: Path, progress: Progress) -> int:
            takes = list_takes(self._library, assignment_id=self._sheet.assignment.id)
            return research.export_textgrids(self._library, takes, folder, progress)

        self._folder(
            tr("{title} - TextGrids", title=self._title),
            write,
            lambda count, name: tr_count(
                count,
                "Saved {count} TextGrid in “{folder}”.",
                "Saved {count} TextGrids in “{folder}”.",
                folder=name,
            ),
        )

    def labelled_takes(self) -> None:
        def ask(takes: list[Take]) -> None:
            if takes:
                self._folder(
                    tr("All classes - labelled takes"),
                    partial(research.export_labelled, self._library, takes),
                    lambda count, name: tr_count(
                        count,
                        "Saved {count} labelled take in “{folder}”.",
                        "Saved {count} labelled takes in “{folder}”.",
                        folder=name,
                    ),
                )
            else:
                dialogs.tell(
                    self._parent, tr("No labels yet"), tr("Label some takes on the Label page first.")
                )

        self._context.tasks.run(partial(labelled_takes, self._library), ask, owner=self._parent)

    def _table(
        self, name: str, suffix: str, sheets: Callable[[], list[GradeSheet]], *, by_student: bool = False
    ) -> None:
        kinds = tr("Excel workbook (*.xlsx)") if suffix == ".xlsx" else tr("CSV file (*.csv)")
        if path := dialogs.save_file(self._parent, tr("Export"), safe_stem(name) + suffix, kinds):
            self._context.tasks.run_bulk(
                tr("Exporting"),
                lambda _: export_results(self._library, sheets(), path, by_student=by_student),
                lambda _: self._announce(
                    self._with_held_note(tr("Saved “{file}”.", file=path.name)), path.parent
                ),
            )

    def _folder(
        self, name: str, write: Callable[[Path, Progress], int], saved: Callable[[int, str], str]
    ) -> None:
        """`saved` words the outcome, from the number of things written and the folder's name."""
        if parent := dialogs.open_folder(
            self._parent, tr("Choose where to put the folder “{folder}”", folder=name)
        ):

            def work(progress: Progress) -> None:
                folder = new_folder(parent, name)
                outcome = saved(write(folder, progress), folder.name)
                self._context.tasks.post(partial(self._announce, outcome, folder))

            self._context.tasks.run_bulk(tr("Exporting “{folder}”", folder=name), work)

    def _choose_column(self, path: Path, book: Gradebook) -> None:
        name, column = self._sheet.assignment.name, None
        if book.origin is Origin.CANVAS and (column := book.column_for(name)) is None and book.assignments():
            choices = combo(tr("The column for these grades"))
            choices.addItem(tr("A new column: {assignment}", assignment=name), None)
            for number, heading in book.assignments().items():
                choices.addItem(heading, number)
            question = Label(
                tr("The gradebook has no assignment called “{assignment}”.", assignment=name), wrap=True
            )
            if not dialogs.Dialog(
                self._parent, tr("Which column takes the grades?"), question, choices, accept=tr("Next")
            ).ask():
                return
            column = choices.currentData()
        fill = partial(gradebooks.fill, self._library, book, self._sheet, column)
        self._context.tasks.run(fill, partial(self._save_filled, path, book.origin), owner=self._parent)

    def _save_filled(self, source: Path, origin: Origin, filled: Filled) -> None:
        lines = [
            self._with_held_note(
                tr_count(
                    len(filled.written), "{count} grade can be filled in.", "{count} grades can be filled in."
                )
            )
        ]
        if filled.replaced:
            lines.append(
                tr_count(
                    filled.replaced,
                    "{count} of them takes the place of another grade in the file.",
                    "{count} of them take the place of other grades in the file.",
                )
            )
        if names := [grade.student.name for grade in filled.not_found]:
            if len(names) > _NAMES_LISTED:
                names[_NAMES_LISTED:] = [tr_in("more students", "others")]
            lines.append(
                tr(
                    "No row is surely that of {students}. Enter these grades by hand.",
                    students=listing(names),
                )
            )
        title, text = tr("Grades for {platform}", platform=origin.title()), "\n\n".join(lines)
        if not filled.written:
            dialogs.tell(self._parent, title, text)
        elif dialogs.confirm(self._parent, title, text, tr("Save a copy…")) and (
            path := dialogs.save_file(
                self._parent, title, tr("{file} - graded", file=source.stem) + ".csv", tr("CSV file (*.csv)")
            )
        ):
            self._context.tasks.write(
                partial(gradebooks.save_filled, self._library, filled, self._sheet, path),
                lambda _: self._announce(
                    tr("Saved “{file}”. Upload it to {platform}.", file=path.name, platform=origin.title()),
                    path.parent,
                ),
            )

    def _with_held_note(self, text: str) -> str:
        held = sum(grade.is_held for grade in self._sheet.grades)
        note = tr_count(held, "Left blank: {count} held grade.", "Left blank: {count} held grades.")
        return f"{text} {note}" if held else text

    def _announce(self, text: str, folder: Path) -> None:
        self._context.notify(text, (tr("Show"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))))
