"""Asks before a student or a class is deleted, and says exactly what goes and what stays."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from fluency_desktop.library.upkeep.erasure import Erasure, erase, plan_class_erasure, plan_student_erasure
from fluency_desktop.messages.dates import moment
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.wording import counted

_BACKUPS_LISTED = 8


def ask_and_delete_student(context: Context, parent: QWidget, student_id: int) -> None:
    _ask(context, parent, lambda: plan_student_erasure(context.library, student_id))


def ask_and_delete_class(context: Context, parent: QWidget, class_id: int) -> None:
    _ask(context, parent, lambda: plan_class_erasure(context.library, class_id))


def _ask(context: Context, parent: QWidget, planning: Callable[[], Erasure]) -> None:
    def confirm(plan: Erasure) -> None:
        if dialogs.confirm(
            parent, f"Delete {plan.name}?", _consequences(plan), "Delete for good", danger=True
        ):
            context.player.stop()
            context.tasks.write(
                lambda: erase(context.library, plan), lambda _: context.notify(f"{plan.name} was deleted.")
            )

    context.tasks.run(planning, confirm, owner=parent)


def _consequences(plan: Erasure) -> str:
    students = "" if plan.class_id is None else f"{counted(len(plan.student_ids), 'student')} and "
    paragraphs = [
        f"This deletes {students}{counted(plan.takes, 'recording')}, with their audio, scores, labels "
        "and comments. It cannot be undone."
    ]
    if plan.anchors:
        paragraphs.append(
            f"It also removes {counted(plan.anchors, 'anchor')} from every version of "
            f"{', '.join(plan.anchor_sets)}. Classes that use those anchors are scored again."
        )
    lines = [
        f"•  {backup.path} ({moment(backup.created)}, with audio)"
        for backup in plan.backups
        if backup.has_audio
    ]
    if len(lines) > _BACKUPS_LISTED:
        lines[_BACKUPS_LISTED:] = [f"•  and {len(lines) - _BACKUPS_LISTED} more, listed on the Backup page"]
    if copies := [backup for backup in plan.backups if not backup.has_audio]:
        lines.append(
            f"•  {counted(len(copies), 'automatic backup')} in {copies[0].path.parent}, the latest of "
            f"{moment(copies[0].created)} (names and scores, but no audio)"
        )
    paragraphs.append(
        "\n".join(["These backups still hold them, until you delete the files:", *lines])
        if lines
        else "No backup made here holds them."
    )
    paragraphs.append("Files that you have exported or copied elsewhere are not touched.")
    return "\n\n".join(paragraphs)
