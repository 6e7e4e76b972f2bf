"""Saves a class for a colleague, and opens one that a colleague saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fluency_desktop.exchange.class_files.merging import Outcome, merge_class_file, preview_merge
from fluency_desktop.exchange.class_files.reading import Received, read_class_file
from fluency_desktop.exchange.class_files.records import SUFFIX
from fluency_desktop.exchange.class_files.writing import write_class_file
from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.exchange.importing.roster_notes import refused_id_lines
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.library.takes.measuring import outdated_takes, update_library
from fluency_desktop.progress import Progress
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.forms import file_kinds


def save_class(context: Context, parent: QWidget, school_class: SchoolClass) -> None:
    title = tr("Hand {name} to a colleague", name=school_class.name)
    contents = tr(
        "The file holds this class’s students, assignments, recordings, marks and grades. Your colleague "
        "drops it on their window, and it joins what they have. You keep the class too."
    )
    privacy = tr("It has names and voices in it and is not encrypted, so pass it on privately.")
    if not dialogs.confirm(parent, title, f"{contents}\n\n{privacy}", tr("Save the file…")):
        return
    if not (path := dialogs.save_file(parent, title, safe_stem(school_class.name) + SUFFIX, _kinds())):
        return

    def saved(lost: int) -> None:
        if not lost:
            context.notify(tr("Saved “{name}”.", name=path.name))
            return
        gaps = tr_count(
            lost,
            "{count} recording is no longer in the library’s audio folder. Its score goes without it.",
            "{count} recordings are no longer in the library’s audio folder. Their scores go without them.",
        )
        dialogs.tell(parent, tr("The class is saved, with gaps"), gaps)

    write = partial(write_class_file, context.library, school_class.id, path)
    context.tasks.run_bulk(tr("Saving {name}", name=school_class.name), write, saved, owner=parent)


def open_class(
    context: Context, parent: QWidget, show: Callable[[int], object], path: Path | None = None
) -> None:
    """Without a path, it asks for one. `show` is given the class's id."""
    library = context.library
    if not (chosen := path or dialogs.open_file(parent, tr("Open a colleague’s class"), _kinds())):
        return

    def look(progress: Progress) -> tuple[Received, Outcome]:
        received = read_class_file(chosen, progress)
        return received, preview_merge(library, received)

    def ask(found: tuple[Received, Outcome]) -> None:
        received, outcome = found
        name, effects = outcome.school_class.name, _effects(outcome, received.contents.name)
        if outcome.changes_nothing:
            show(outcome.school_class.id)
            dialogs.tell(parent, tr("{name} is here already", name=name), effects)
        elif dialogs.confirm(parent, tr("Add {name} to your library?", name=name), effects, tr("Add")):
            merge = partial(merge_class_file, library, received)
            context.tasks.run_bulk(tr("Adding {name}", name=name), merge, merged, owner=parent)

    def merged(outcome: Outcome) -> None:
        show(outcome.school_class.id)
        context.notify(tr("Added {name}.", name=outcome.school_class.name), (tr("Undo"), context.undo))
        context.tasks.run(partial(outdated_takes, library), measure_again, owner=parent)

    def measure_again(outdated: list[int]) -> None:
        """The colleague may have another version of the app."""
        if outdated:
            update = partial(update_library, library, context.bulk_worker.measure)
            context.tasks.run_bulk(tr("Scoring the takes again"), update)

    context.tasks.run_bulk(
        tr("Looking through {source}", source=tr("“{file}”", file=chosen.name)), look, ask, owner=parent
    )


def _kinds() -> str:
    return file_kinds(tr("Classes"), [SUFFIX])


def _effects(outcome: Outcome, name_in_file: str) -> str:
    students, assignments, takes = (
        outcome.enrolment.added,
        outcome.added["assignments"],
        outcome.added["takes"],
    )
    new = [
        *[tr_count(students, "{count} student", "{count} students")] * bool(students),
        *[tr_count(assignments, "{count} assignment", "{count} assignments")] * bool(assignments),
        *[tr_count(takes, "{count} take", "{count} takes")] * bool(takes),
    ]
    if new:
        lines = [tr("This adds {contents}.", contents=listing(new))]
    elif outcome.changes_nothing:
        lines = [tr("The file has nothing to add.")]
    else:
        lines = [tr("It has no new students, assignments or takes, only details that you lack.")]
    if outcome.is_new and outcome.school_class.name != name_in_file:
        lines.append(tr("You have another class called {name}, which stays apart.", name=name_in_file))
    if count := outcome.enrolment.elsewhere:
        lines.append(
            tr_count(
                count,
                "{count} student is in one of your classes too, and keeps one history.",
                "{count} students are in your classes too, and each keeps one history.",
            )
        )
    if count := outcome.completed:
        lines.append(
            tr_count(
                count,
                "{count} take that you have gains your colleague’s score, marks or comment.",
                "{count} takes that you have gain your colleague’s scores, marks or comments.",
            )
        )
    if count := outcome.differing:
        lines.append(
            tr_count(
                count,
                "{count} take or grade is marked differently in the file. Yours stays as it is.",
                "{count} takes or grades are marked differently in the file. Yours stay as they are.",
            )
        )
    return "\n\n".join([*lines, *filter(None, ["\n".join(refused_id_lines(outcome.enrolment))])])
