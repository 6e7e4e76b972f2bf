"""`fluency import` and `fluency export`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fluency_desktop.cli.lookup import assignment_called, class_called, print_lines
from fluency_desktop.cli.roster import Columns, described, read_settled, require_class
from fluency_desktop.cli.scoring import TimeLimit
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import listing, tr, tr_count, tr_later

if TYPE_CHECKING:
    from fluency_desktop.exchange.importing.plan import Plan
    from fluency_desktop.exchange.importing.run import Report
    from fluency_desktop.exchange.importing.sources import Skipped

ClassName = Annotated[str, typer.Option("--class", metavar="NAME", help=tr_later("The class."))]


def import_recordings(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help=tr_later("Recordings, folders, zips or hand-in files.")),
    ],
    class_name: ClassName,
    assignment: Annotated[
        str, typer.Option(metavar="NAME", help=tr_later("The assignment; a new one is made."))
    ],
    text: Annotated[
        list[str] | None,
        typer.Option(help=tr_later("What was read. Repeat it for an assignment of several sentences.")),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help=tr_later("The class list, as CSV or xlsx."))
    ] = None,
    columns: Columns = "",
    time_limit: TimeLimit = None,
) -> None:
    from tqdm import tqdm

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
    if listed := read_settled(roster, columns) if roster else None:
        require_class(listed, names[0])
    with closing(Delivery(sources)) as delivery:
        if not delivery.recordings and not delivery.hand_ins:
            nothing = tr("No recordings were found, so nothing was imported.")
            raise FluencyError("\n".join([*_skipped_lines(delivery.skipped), nothing]))
        with (
            Library() as library,
            tqdm(desc=tr("Scoring"), unit=tr("take"), disable=None, leave=False) as bar,
        ):

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            if listed:
                enrol(library, names[0], listed.students)
            plan = plan_import(library, delivery, *names)
            report = run_import(library, plan, texts, progress, time_limit=time_limit)
            back_up_automatically(library)
    print_lines(described(listed) if listed else [])
    _describe(plan, report)
    if report.unreadable or not (report.added or report.known):
        raise typer.Exit(1)


def export_results(
    output: Annotated[
        Path, typer.Argument(metavar="OUT.csv", help=tr_later("A CSV file, or an .xlsx workbook."))
    ],
    class_name: ClassName,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help=tr_later("Only this assignment."))
    ] = None,
    grades: Annotated[
        bool, typer.Option("--grades", help=tr_later("A row a student, not a row a take."))
    ] = False,
    update: Annotated[
        bool,
        typer.Option("--update", help=tr_later("Accept the changes to grades that were exported before.")),
    ] = False,
) -> None:
    from fluency_desktop.exchange.exporting import results
    from fluency_desktop.library.classes.assignments import list_assignments
    from fluency_desktop.library.grading.grades import accept_changes, grade_sheet
    from fluency_desktop.library.storage.store import Library
    from fluency_desktop.messages.grades import change_line

    with Library() as library:
        class_id = class_called(library, class_name).id
        if assignment is None:
            chosen = list_assignments(library, class_id)
        else:
            chosen = [assignment_called(library, class_id, assignment)]
        sheets = [grade_sheet(library, found.id) for found in chosen]
        changes = [change_line(grade) for sheet in sheets for grade in sheet.changed]
        if update:
            for sheet in sheets:
                accept_changes(library, sheet.assignment.id, sheet.moved)
            sheets = [grade_sheet(library, found.id) for found in chosen]
        count = results.export_results(library, sheets, output, by_student=grades)
    typer.echo(
        tr_count(
            count,
            "Saved the results of {count} take in {path}.",
            "Saved the results of {count} takes in {path}.",
            path=output,
        )
    )
    if held := sum(grade.is_held for sheet in sheets for grade in sheet.grades):
        typer.echo(
            tr_count(
                held,
                "{count} grade left blank, held for your decision on the Grades page.",
                "{count} grades left blank, held for your decision on the Grades page.",
            )
        )
    if waiting := sum(grade.is_waiting for sheet in sheets for grade in sheet.grades):
        typer.echo(
            tr_count(
                waiting,
                "{count} grade left blank, waiting for another take.",
                "{count} grades left blank, waiting for another take.",
            )
        )
    if changes and update:
        print_lines([tr("These exported grades were updated:"), *changes])
    elif changes:
        kept = tr(
            "These exported grades stay as they were. To update them, add --update or use the Grades page:"
        )
        print_lines([kept, *changes])


def _describe(plan: Plan, report: Report) -> None:
    lines = _skipped_lines(report.skipped)
    lines += [tr("No score for {path}: {reason}", path=path, reason=why) for path, why in report.unscored]
    for sender in plan.questions():
        names = {student.id: student.name for student in sender.destination.students}
        likely = listing((names[student] for student in sender.suggestions), "or")
        lines += [
            tr("Not matched: {path} (uncertain, perhaps {names})", path=take.file.path, names=likely)
            if likely
            else tr("Not matched: {path} (no student of the class is named)", path=take.file.path)
            for take in sender.takes
        ]
    lines += [tr("Missing: {student}", student=student.name) for student in plan.missing()]
    lines.append(report.summary())
    if plan.questions():
        lines.append(tr("Takes that were not matched have no student. Choose one on the Review page."))
    print_lines(lines)


def _skipped_lines(skipped: list[Skipped]) -> list[str]:
    return [tr("Skipped {path}: {reason}", path=path, reason=reason) for path, reason in skipped]
