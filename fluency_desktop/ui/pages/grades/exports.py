"""The ways out: spreadsheets, the teacher's own gradebook, reports for students, and files for research."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fluency_desktop.exchange.exporting import research
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.formats.saving import new_folder, safe_stem
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.grading.grades import GradeSheet, grade_sheet
from fluency_desktop.library.takes.records import Take, labelled_takes, list_takes
from fluency_desktop.progress import Progress
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.grades.gradebook import fill_gradebook
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.notices import showing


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
        fill_gradebook(self._context, self._parent, self._sheet, self._announce)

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
                    self._parent, tr("No labels yet"), tr("Label some takes under Grade like me first.")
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

    def _with_held_note(self, text: str) -> str:
        held = sum(grade.is_held or grade.is_waiting for grade in self._sheet.grades)
        note = tr_count(
            held,
            "Left blank: {count} grade that is held or waiting.",
            "Left blank: {count} grades that are held or waiting.",
        )
        return f"{text} {note}" if held else text

    def _announce(self, text: str, folder: Path) -> None:
        self._context.notify(text, showing(folder))
