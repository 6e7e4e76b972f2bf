"""`fluency roster`, and the class list of `fluency import`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fluency_desktop.cli.lookup import print_lines
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import listing, tr, tr_count, tr_later

if TYPE_CHECKING:
    from fluency_desktop.exchange.formats.rosters.records import Roster, Spot

Columns = Annotated[
    str,
    typer.Option(
        metavar="ROLES",
        show_default=False,
        help=tr_later(
            "What the class list's columns are, in order: name, first, last, id, email, class or ignore."
        ),
    ),
]


def add_roster(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=tr_later("The class list, as CSV or xlsx."))],
    class_name: Annotated[
        str,
        typer.Option(
            "--class", metavar="NAME", show_default=False, help=tr_later("The class, if the list names none.")
        ),
    ] = "",
    columns: Columns = "",
    only: Annotated[
        str,
        typer.Option(
            metavar="NAME", show_default=False, help=tr_later("Take just this one of the list's classes.")
        ),
    ] = "",
    preview: Annotated[
        bool, typer.Option("--preview", help=tr_later("List the students, and save nothing."))
    ] = False,
) -> None:
    from fluency_desktop.exchange.importing.enrolment import enrol, of_class
    from fluency_desktop.exchange.importing.roster_notes import outcome_lines, refused_id_lines
    from fluency_desktop.library.storage.store import Library

    roster = read_settled(file, columns)
    students, class_name = roster.students, class_name or only or roster.class_name
    if only and roster.classes:
        require_class(roster, only)
        students = of_class(students, only)
    if preview:
        shown = (filter(None, (s.class_name, s.name, s.number, s.email)) for s in students)
        print_lines([*(" · ".join(parts) for parts in shown), *described(roster)])
        return
    if not class_name and not all(student.class_name for student in students):
        raise FluencyError(tr("The list does not give every student a class. Name one with --class."))
    with Library() as library:
        outcome = enrol(library, class_name, students)
    print_lines(
        [*described(roster, with_classes=not only), *refused_id_lines(outcome), *outcome_lines(outcome)]
    )


def read_settled(path: Path, columns: str) -> Roster:
    """A command cannot ask which column is which, so it refuses to guess."""
    from fluency_desktop.exchange.formats.rosters import read_roster
    from fluency_desktop.exchange.formats.rosters.records import Role
    from fluency_desktop.exchange.importing.roster_notes import doubt_text

    typed = [word.strip().lower() or Role.IGNORED for word in columns.split(",")] if columns else []
    if unknown := [word for word in typed if word not in [*Role]]:
        raise FluencyError(
            tr("--columns takes {roles}, and not “{word}”.", roles=listing(Role, "or"), word=unknown[0])
        )
    roster = read_roster(path, [*map(Role, typed)])
    if roster.doubt:
        lines = [
            tr(
                "Column {number}: {cells}",
                number=number,
                cells=listing(filter(None, [heading, *samples]), "unit-short"),
            )
            for number, (heading, samples, _) in enumerate(roster.columns, 1)
        ]
        advice = tr(
            "Say what each column is with --columns, choosing from {roles}. The best guess is: {guess}",
            roles=listing(Role),
            guess=",".join(column.role for column in roster.columns),
        )
        raise FluencyError("\n".join([doubt_text(roster.doubt), *lines, advice]))
    if not roster.students:
        raise FluencyError(tr("Those columns of “{name}” hold no students.", name=roster.name))
    return roster


def require_class(roster: Roster, name: str) -> None:
    from fluency_desktop.exchange.importing.enrolment import of_class

    if roster.classes and not of_class(roster.students, name):
        raise FluencyError(
            tr(
                "“{file}” lists the classes {classes}, and not “{name}”. Name one of them, or put everyone "
                "in one class by leaving their column out of --columns.",
                file=roster.name,
                classes=listing(roster.classes),
                name=name,
            )
        )


def described(roster: Roster, *, with_classes: bool = True) -> list[str]:
    from fluency_desktop.exchange.importing.roster_notes import notes, why_text

    lines = []
    for entry in roster.entries:
        where, text = _where(entry.spot), entry.spot.text[:80]
        if entry.left_out:
            lines.append(
                tr("{where}, left out ({why}): {text}", where=where, why=why_text(entry.left_out), text=text)
            )
        elif entry.is_odd:
            lines.append(
                tr("{where}, taken as a student, though unlike the others: {text}", where=where, text=text)
            )
    sizes = Counter(student.class_name for student in roster.students if student.class_name and with_classes)
    lines += [
        tr_count(size, "Class {name}: {count} student", "Class {name}: {count} students", name=name)
        for name, size in sizes.items()
    ]
    return lines + notes(roster)


def _where(spot: Spot) -> str:
    if spot.sheet:
        return tr("Sheet {sheet}, line {line}", sheet=spot.sheet, line=spot.line)
    return tr("Class list, line {line}", line=spot.line)
