"""A class's assignments, each with how much of it is in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import (
    Assignment,
    AssignmentSummary,
    delete_assignment,
)
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages import homework
from fluency_desktop.ui.pages.classes.forms import AssignmentDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, ElidedLabel, Label, boxed, column, row
from fluency_desktop.ui.widgets.menus import with_menu


class AssignmentCard(Card):
    def __init__(
        self,
        context: Context,
        page: QWidget,
        assignment: Assignment,
        summary: AssignmentSummary,
        class_size: int,
        import_into: Callable[[], object],
    ) -> None:
        self._context, self._page, self.assignment, self._summary = context, page, assignment, summary
        self.content = assignment, summary, class_size
        text = (
            tr_count(
                summary.sentences,
                "{count} sentence · {first}",
                "{count} sentences · {first}",
                first=summary.first_text,
            )
            if summary.sentences
            else tr("No text")
        )
        bar = QProgressBar()
        bar.setAccessibleName(tr("Students who have handed in"))
        bar.setRange(0, max(class_size, 1))
        bar.setValue(min(summary.students, class_size))
        handed_in = boxed(
            column(
                Label(
                    tr(
                        "{handed_in} of {students} handed in", handed_in=summary.students, students=class_size
                    ),
                    "caption",
                ),
                bar,
                gap=5,
            )
        )
        handed_in.setFixedWidth(124)
        self.send_home = partial(homework.send_home, context, page, assignment)
        review = partial(context.go, "review", Selection(assignment.class_id, assignment.id))
        buttons = (
            [Button(tr("Review"), review), Button(tr("Grades"), partial(context.go, "grades", assignment))]
            if summary.takes
            else [Button(tr("Send home…"), self.send_home), Button(tr("Import…"), import_into)]
        )
        for button in buttons:
            button.setMinimumWidth(112)
        more = with_menu(
            Button(
                tr("More for {assignment}", assignment=assignment.name), role="quiet", icon="more", bare=True
            ),
            (tr("Edit…"), self.edit),
            (tr("Import recordings…"), import_into),
            (tr("Send home as a homework file…"), self.send_home),
            None,
            (tr("Delete…"), self._delete),
        )
        names = column(ElidedLabel(assignment.name, "heading"), ElidedLabel(text, "muted"), gap=2)
        super().__init__(
            row((names, 1), 8, column(STRETCH, handed_in, STRETCH, gap=0), 8, *buttons, more), margin=14
        )

    def edit(self) -> None:
        context, page, assignment = self._context, self._page, self.assignment
        context.tasks.run(
            lambda: sentences.sentences_of_assignment(context.library, assignment.id),
            lambda texts: AssignmentDialog(context, page, assignment.class_id or 0, assignment, texts).ask(),
            owner=page,
        )

    def _delete(self) -> None:
        context, assignment = self._context, self.assignment
        loss = tr_count(
            self._summary.takes,
            "Its {count} take, with its labels and grade, goes with it.",
            "Its {count} takes, with their labels and grades, go with it.",
        )
        if not self._summary.takes or dialogs.confirm(
            self._page,
            tr("Delete {assignment}?", assignment=assignment.name),
            loss,
            tr("Delete"),
            danger=True,
        ):
            context.tasks.write(
                lambda: delete_assignment(context.library, assignment.id),
                lambda _: context.notify(
                    tr("Deleted {assignment}.", assignment=assignment.name), (tr("Undo"), context.undo)
                ),
            )
