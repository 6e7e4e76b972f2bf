"""Asks before a student or a class is deleted, and says exactly what goes and what stays."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from fluency_desktop.library.upkeep.erasure import Erasure, erase, plan_class_erasure, plan_student_erasure
from fluency_desktop.messages.dates import moment
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs

_BACKUPS_LISTED = 8


def ask_and_delete_student(context: Context, parent: QWidget, student_id: int) -> None:
    _ask(context, parent, lambda: plan_student_erasure(context.library, student_id))


def ask_and_delete_class(context: Context, parent: QWidget, class_id: int) -> None:
    _ask(context, parent, lambda: plan_class_erasure(context.library, class_id))


def _ask(context: Context, parent: QWidget, planning: Callable[[], Erasure]) -> None:
    def confirm(plan: Erasure) -> None:
        if dialogs.confirm(
            parent,
            tr("Delete {name}?", name=plan.name),
            _consequences(plan),
            tr("Delete for good"),
            danger=True,
        ):
            context.player.stop()
            context.tasks.run_bulk(
                tr("Deleting {name}", name=plan.name),
                lambda progress: erase(context.library, plan, progress),
                lambda _: context.notify(tr("{name} was deleted.", name=plan.name)),
            )

    context.tasks.run(planning, confirm, owner=parent)


def _consequences(plan: Erasure) -> str:
    takes = tr_count(plan.takes, "{count} take", "{count} takes")
    students = tr_count(len(plan.student_ids), "{count} student", "{count} students")
    paragraphs = [
        tr(
            "This deletes {contents}, with their audio, scores, labels and comments. It cannot be undone.",
            contents=listing([takes] if plan.class_id is None else [students, takes]),
        )
    ]
    if len(plan.classes) > 1:
        paragraphs.append(
            tr(
                "{student} is in {classes}, and is deleted from each of them.",
                student=plan.name,
                classes=listing(plan.classes),
            )
        )
    if plan.staying:
        paragraphs.append(
            tr_count(
                plan.staying,
                "{count} student is in another class too, and stays there. Only their takes for this class "
                "go.",
                "{count} students are in another class too, and stay there. Only their takes for this class "
                "go.",
            )
        )
    if plan.anchors:
        paragraphs.append(
            tr_count(
                plan.anchors,
                "It also removes {count} anchor from every version of {sets}. The scale that it helped to "
                "set is kept.",
                "It also removes {count} anchors from every version of {sets}. The scale that they helped "
                "to set is kept.",
                sets=listing(plan.anchor_sets),
            )
        )
    lines = [
        tr("{file} ({made}, with audio)", file=backup.path, made=moment(backup.created))
        for backup in plan.backups
    ]
    if (more := len(lines) - _BACKUPS_LISTED) > 0:
        lines[_BACKUPS_LISTED:] = [
            tr_count(
                more,
                "and {count} more, listed on the Backup page",
                "and {count} more, listed on the Backup page",
            )
        ]
    if plan.own_backups:
        paragraphs.append(tr("They go from the app’s automatic backups too. Any that is damaged is deleted."))
    paragraphs.append(
        "\n•  ".join([tr("These backups of yours still hold them, until you delete the files:"), *lines])
        if lines
        else tr("No backup that you saved here holds them.")
    )
    paragraphs.append(tr("Files that you have exported or copied elsewhere are not touched."))
    return "\n\n".join(paragraphs)
