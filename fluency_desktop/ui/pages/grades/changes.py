"""Shows the teacher what her exported grades would become, and updates them if she agrees."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from fluency_desktop.library.grading.grades import Grade, accept_changes
from fluency_desktop.messages.grades import change_text, grade_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import colours


def offer_changes(context: Context, parent: QWidget, assignment_id: int, grades: Sequence[Grade]) -> None:
    def colour(grade: Grade) -> str | None:
        return None if grade.would_change else colours().muted

    table = Table[Grade](
        tr("What would change"),
        [
            Column(tr("Student"), lambda grade: grade.student.name, colour=colour),
            Column(tr("Exported"), lambda grade: _with_score(grade_text(grade), grade), 130, colour=colour),
            Column(tr("Would be"), lambda g: _with_score(change_text(g), g.today or g), 170, colour=colour),
        ],
        sortable=False,
    )
    table.set_rows(sorted(grades, key=lambda grade: not grade.would_change))
    table.setMinimumHeight(250)
    note = Label(
        tr(
            "Labels, anchors, rules or takes have changed since the export. To update only some students, "
            "cancel and choose them in the list."
        ),
        wrap=True,
    )
    title = tr("Update the exported grades?")
    if dialogs.Dialog(parent, title, note, (table, 1), accept=tr("Update them"), width=560).ask():
        update_grades(context, assignment_id, grades)


def update_grades(context: Context, assignment_id: int, grades: Sequence[Grade]) -> None:
    context.tasks.write(
        partial(accept_changes, context.library, assignment_id, grades),
        lambda _: context.notify(tr("Updated. Export the grades again."), (tr("Undo"), context.undo)),
    )


def _with_score(text: str, grade: Grade) -> str:
    return text if grade.score is None else tr("{grade} ({score:.2f})", grade=text, score=grade.score)
