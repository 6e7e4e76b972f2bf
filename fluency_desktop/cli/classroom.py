"""`fluency import` and `fluency export`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fluency_desktop.errors import FluencyError
from fluency_desktop.wording import counted

if TYPE_CHECKING:
    from fluency_desktop.exchange.importing.plan import Plan
    from fluency_desktop.exchange.importing.run import Report

ClassName = Annotated[str, typer.Option("--class", metavar="NAME", help="The class.")]


def import_recordings(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Recordings, folders, zips or hand-in files.")
    ],
    class_name: ClassName,
    assignment: Annotated[str, typer.Option(metavar="NAME", help="The assignment; a new one is made.")],
    text: Annotated[
        list[str] | None,
        typer.Option(help="What was read. Repeat it for an assignment of several sentences."),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The class list, as CSV or xlsx.")
    ] = None,
) -> None:
    """Import a class's recordings into the library, and score them."""
    from tqdm import tqdm

    from fluency_desktop.exchange.formats.rosters import read_roster
    from fluency_desktop.exchange.formats.sentence_text import checked_sentence
    from fluency_desktop.exchange.importing.delivery import Delivery
    from fluency_desktop.exchange.importing.enrolment import enrol
    from fluency_desktop.exchange.importing.plan import plan_import
    from fluency_desktop.exchange.importing.run import run_import
    from fluency_desktop.library.storage.names import clean_name
    from fluency_desktop.library.storage.store import Library
    from fluency_desktop.library.upkeep.backup import back_up_automatically

    names = clean_name(class_name), clean_name(assignment)
    texts = [checked_sentence(each) for each in text or [] if each.strip()]
    entries = read_roster(roster) if roster else []
    with closing(Delivery(sources)) as delivery:
        if not delivery.recordings and not delivery.hand_ins:
            reasons = [f"Skipped {path}: {reason}" for path, reason in delivery.skipped]
            raise FluencyError("\n".join([*reasons, "No recordings were found, so nothing was imported."]))
        with Library() as library, tqdm(desc="Scoring", unit="take", disable=None, leave=False) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            if entries:
                enrol(library, names[0], entries)
            plan = plan_import(library, delivery, *names)
            report = run_import(library, plan, texts, progress)
            back_up_automatically(library)
    _describe(plan, report)
    if report.unreadable or not (report.added or report.known):
        raise typer.Exit(1)


def export_results(
    output: Annotated[Path, typer.Argument(metavar="OUT.csv", help="A CSV file, or an .xlsx workbook.")],
    class_name: ClassName,
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Only this assignment.")] = None,
    grades: Annotated[bool, typer.Option("--grades", help="A row a student, not a row a take.")] = False,
) -> None:
    """Write a class's scores and grades, a row a take."""
    from fluency_desktop.exchange.exporting import results
    from fluency_desktop.library.classes.assignments import list_assignments
    from fluency_desktop.library.classes.classes import find_class, list_classes
    from fluency_desktop.library.grading.grades import grade_sheet
    from fluency_desktop.library.storage.names import same_name
    from fluency_desktop.library.storage.store import Library

    with Library() as library:
        if not (school_class := find_class(library, class_name)):
            raise _unknown("class", class_name, [found.name for found in list_classes(library)])
        listed = list_assignments(library, school_class.id)
        chosen = [found for found in listed if assignment is None or same_name(found.name, assignment)]
        if assignment is not None and not chosen:
            raise _unknown("assignment", assignment, [found.name for found in listed])
        sheets = [grade_sheet(library, found.id) for found in chosen]
        count = results.export_results(library, sheets, output, by_student=grades)
    typer.echo(f"Saved the results of {counted(count, 'take')} in {output}.")
    if held := sum(grade.is_held for sheet in sheets for grade in sheet.grades):
        typer.echo(f"{counted(held, 'grade')} left blank, held for your decision on the Grades page.")
    if any(sheet.moved for sheet in sheets):
        typer.echo("Scores that were exported before are unchanged. Update them on the Grades page.")


def _describe(plan: "Plan", report: "Report") -> None:
    lines = [f"Skipped {path}: {reason}" for path, reason in report.skipped]
    lines += [f"No score for {path}: {reason}" for path, reason in report.unscored]
    for sender in plan.questions():
        names = {student.id: student.name for student in sender.destination.students}
        likely = " or ".join(names[student] for student in sender.suggestions)
        doubt = f"uncertain, perhaps {likely}" if likely else "no student of the class is named"
        lines += [f"Not matched: {take.file.path} ({doubt})" for take in sender.takes]
    lines += [f"Missing: {student.name}" for student in plan.missing()]
    lines.append(report.summary())
    if plan.questions():
        lines.append("Takes that were not matched have no student. Choose one on the Review page.")
    for line in lines:
        typer.echo("".join(c if c.isprintable() else " " for c in line))


def _unknown(what: str, name: str, known: list[str]) -> FluencyError:
    others = f"There is: {', '.join(known)}." if known else "Import some recordings first."
    return FluencyError(f"There is no {what} called “{name}”. {others}")
