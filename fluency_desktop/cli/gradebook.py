"""`fluency gradebook`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fluency_desktop.cli.lookup import assignment_called, class_called, print_lines
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import listing, tr, tr_later

if TYPE_CHECKING:
    from fluency_desktop.exchange.exporting.gradebooks import Gradebook


def fill_gradebook(
    download: Annotated[
        Path, typer.Argument(metavar="FILE", help=tr_later("Your Moodle worksheet or Canvas gradebook."))
    ],
    output: Annotated[Path, typer.Argument(metavar="OUT.csv", help=tr_later("The file to upload."))],
    class_name: Annotated[str, typer.Option("--class", metavar="NAME", help=tr_later("The class."))],
    assignment: Annotated[str, typer.Option(metavar="NAME", help=tr_later("The assignment."))],
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=tr_later("The Canvas assignment, if it has another name there.")),
    ] = None,
    resave_feedback: Annotated[
        bool,
        typer.Option(
            "--resave-feedback",
            help=tr_later("Send your comments even if Moodle then saves other feedback as plain text."),
        ),
    ] = False,
) -> None:
    from fluency_desktop.exchange.exporting import gradebook_notes as notes
    from fluency_desktop.exchange.exporting.gradebooks import Fate, fill, open_gradebook, save_filled
    from fluency_desktop.library.grading.grades import grade_sheet
    from fluency_desktop.library.storage.store import Library

    book = open_gradebook(download)
    with Library() as library:
        chosen = assignment_called(library, class_called(library, class_name).id, assignment)
        sheet = grade_sheet(library, chosen.id)
        place = _column(book, column, chosen.name)
        filled = fill(library, book, sheet, place, resave_feedback=resave_feedback)
        if not filled.is_empty:
            save_filled(library, filled, sheet, output)
    lines = [
        tr("{student}: {outcome}", student=outcome.grade.student.name, outcome=notes.fate_text(outcome))
        for outcome in filled.outcomes
        if outcome.fate is not Fate.FILLED or outcome.before
    ]
    lines += notes.summary(filled)
    if filled.is_empty:
        print_lines([*lines, tr("There is nothing to upload, so no file was saved.")])
        raise typer.Exit(1)
    lines.append(notes.comments_note(filled))
    if filled.comments and not filled.has_comments:
        lines.append(tr("Your comments are left out. To send them, add --resave-feedback."))
    lines += [tr("Saved {path}.", path=output), notes.how_to_upload(filled), *notes.warnings(filled)]
    print_lines(filter(None, lines))


def _column(book: Gradebook, asked: str | None, assignment: str) -> int | None:
    """None for a new one."""
    name = assignment if asked is None else asked
    whole = (number for number, heading in book.headings().items() if heading == asked)
    found = book.column_for(name) or next(whole, None)
    if found is None and (asked is not None or book.columns_called(name)):
        if not (headings := book.headings()):
            raise FluencyError(tr("This file has no assignments to choose from. Leave out --column."))
        raise FluencyError(
            tr(
                "No one column of the gradebook is called “{name}”. Give --column one of these: {names}.",
                name=name,
                names=listing(headings.values(), "unit-short"),
            )
        )
    return found
