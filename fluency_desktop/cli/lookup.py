"""Finds the class and the assignment that a command names, and prints lines that hold users' text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import listing, tr, tr_count

if TYPE_CHECKING:
    from fluency_desktop.library.classes.assignments import Assignment
    from fluency_desktop.library.classes.classes import SchoolClass
    from fluency_desktop.library.storage.store import Library


def class_called(library: Library, name: str) -> SchoolClass:
    from fluency_desktop.library.classes.classes import all_classes
    from fluency_desktop.library.storage.names import same_name

    # An archived class can be exported too, unless one in use has taken its name.
    classes = all_classes(library)
    if found := next((known for known in classes if same_name(known.name, name)), None):
        return found
    problem = tr("There is no class called “{name}”.", name=name)
    raise _with_choices(problem, [known.name for known in classes])


def assignment_called(library: Library, class_id: int, name: str) -> Assignment:
    from fluency_desktop.library.classes.assignments import find_assignment, list_assignments

    if found := find_assignment(library, class_id, name):
        return found
    problem = tr("There is no assignment called “{name}”.", name=name)
    raise _with_choices(problem, [known.name for known in list_assignments(library, class_id)])


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo("".join(c if c.isprintable() else " " for c in line))


def _with_choices(problem: str, known: list[str]) -> FluencyError:
    choices = tr_count(len(known), "There is: {names}.", "There are: {names}.", names=listing(known))
    return FluencyError(" ".join([problem, choices if known else tr("Import some recordings first.")]))
