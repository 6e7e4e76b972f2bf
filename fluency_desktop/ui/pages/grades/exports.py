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
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label, combo
from fluency_desktop.wording import counted

_NAMES_LISTED = 6


class Exports:
    """Exports the grades exactly as they are on screen."""

    def __init__(self, context: Context, parent: QWidget, sheet: GradeSheet) -> None:
        self._context, self._library, self._parent, self._sheet = context, context.library, parent, sheet
        self._title = f"{sheet.school_class.name} - {sheet.assignment.name}"

    def workbook(self) -> None:
        self._table(self._title, ".xlsx", lambda: [self._sheet])

    def grades_csv(self) -> None:
        self._table(f"{self._title} - grades", ".csv", lambda: [self._sheet], by_student=True)

    def takes_csv(self) -> None:
        self._table(f"{self._title} - takes", ".csv", lambda: [self._sheet])

    def whole_class(self) -> None:
        library, school_class = self._library, self._sheet.school_class
        self._table(
            school_class.name,
            ".xlsx",
            lambda: [grade_sheet(library, found.id) for found in list_assignments(library, school_class.id)],
        )

    def gradebook(self) -> None:
        title = "Choose the worksheet that you downloaded from Moodle, or the gradebook from Canvas"
        if path := dialogs.open_file(self._parent, title, "CSV files (*.csv);;All files (*)"):
            opened = partial(self._choose_column, path)
            self._context.tasks.run(partial(gradebooks.open_gradebook, path), opened, owner=self._parent)

    def reports(self) -> None:
        from fluency_desktop.ui.pages.grades.report import export_reports

        self._folder("reports", "report", partial(export_reports, self._library, self._sheet))

    def textgrids(self) -> None:
        def write(folder: Path, progress: Progress) -> int:
            takes = list_takes(self._library, assignment_id=self._sheet.assignment.id)
            return research.export_textgrids(self._library, takes, folder, progress)

        self._folder("TextGrids", "TextGrid", write)

    def labelled_takes(self) -> None:
        def ask(takes: list[Take]) -> None:
            if takes:
                self._title = "All classes"
                self._folder(
                    "labelled takes", "labelled take", partial(research.export_labelled, self._library, takes)
                )
            else:
                dialogs.tell(self._parent, "No labels yet", "Label some takes on the Label page first.")

        self._context.tasks.run(partial(labelled_takes, self._library), ask, owner=self._parent)

    def _table(
        self, name: str, suffix: str, sheets: Callable[[], list[GradeSheet]], *, by_student: bool = False
    ) -> None:
        kinds = "Excel workbook (*.xlsx)" if suffix == ".xlsx" else "CSV file (*.csv)"
        if path := dialogs.save_file(self._parent, "Export", safe_stem(name) + suffix, kinds):
            self._context.tasks.run_bulk(
                "Exporting",
                lambda _: export_results(self._library, sheets(), path, by_student=by_student),
                lambda _: self._announce(f"Saved “{path.name}”.{self._held_note()}", path.parent),
            )

    def _folder(self, name: str, noun: str, write: Callable[[Path, Progress], int]) -> None:
        if parent := dialogs.open_folder(self._parent, f"Choose where to put the folder of {name}"):

            def work(progress: Progress) -> None:
                folder = new_folder(parent, f"{self._title} - {name}")
                saved = f"Saved {counted(write(folder, progress), noun)} in “{folder.name}”."
                self._context.tasks.post(partial(self._announce, saved, folder))

            self._context.tasks.run_bulk(f"Exporting {name}", work)

    def _choose_column(self, path: Path, book: Gradebook) -> None:
        name, column = self._sheet.assignment.name, None
        if book.origin is Origin.CANVAS and (column := book.column_for(name)) is None and book.assignments():
            choices = combo("The column for these grades")
            choices.addItem(f"A new column: {name}", None)
            for number, heading in book.assignments().items():
                choices.addItem(heading, number)
            question = Label(f"The gradebook has no assignment called “{name}”.", wrap=True)
            if not dialogs.Dialog(
                self._parent, "Which column takes the grades?", question, choices, accept="Next"
            ).ask():
                return
            column = choices.currentData()
        fill = partial(gradebooks.fill, self._library, book, self._sheet, column)
        self._context.tasks.run(fill, partial(self._save_filled, path, book.origin), owner=self._parent)

    def _save_filled(self, source: Path, origin: Origin, filled: Filled) -> None:
        lines = [f"{counted(len(filled.written), 'grade')} can be filled in.{self._held_note()}"]
        if filled.replaced:
            lines.append(f"{filled.replaced} of them take the place of other grades in the file.")
        if names := [grade.student.name for grade in filled.not_found]:
            listed = ", ".join(names[:_NAMES_LISTED]) + (" and others" if len(names) > _NAMES_LISTED else "")
            lines.append(f"No row is surely that of {listed}. Enter these grades by hand.")
        title, text = f"Grades for {origin.title()}", "\n\n".join(lines)
        if not filled.written:
            dialogs.tell(self._parent, title, text)
        elif dialogs.confirm(self._parent, title, text, "Save a copy…") and (
            path := dialogs.save_file(self._parent, title, f"{source.stem} - graded.csv", "CSV file (*.csv)")
        ):
            self._context.tasks.write(
                partial(gradebooks.save_filled, self._library, filled, self._sheet, path),
                lambda _: self._announce(f"Saved “{path.name}”. Upload it to {origin.title()}.", path.parent),
            )

    def _held_note(self) -> str:
        held = sum(grade.is_held for grade in self._sheet.grades)
        return f" Left blank: {counted(held, 'held grade')}." if held else ""

    def _announce(self, text: str, folder: Path) -> None:
        self._context.notify(text, ("Show", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))))
