"""A class's assignments, each with how much of it is in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from fluency_desktop.library.classes.assignments import (
    Assignment,
    AssignmentSummary,
    delete_assignment,
)
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.texts import count_texts
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages import homework
from fluency_desktop.ui.pages.classes.forms import ask_assignment
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Button,
    Card,
    ElidedLabel,
    Label,
    column,
    row,
)
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.ui.widgets.theme import Tone


class AssignmentCard(Card):
    def __init__(
        self,
        context: Context,
        page: QWidget,
        assignment: Assignment,
        summary: AssignmentSummary,
        is_archived: bool,
        import_into: Callable[[], object],
    ) -> None:
        self._context, self._page, self.assignment, self._summary = context, page, assignment, summary
        self.content = assignment, summary, is_archived
        bar = QProgressBar(maximum=max(summary.asked, 1), value=summary.students)
        bar.setAccessibleName(tr("Students who have handed in"))
        count = tr("{handed_in} of {students} handed in", handed_in=summary.students, students=summary.asked)
        caption = Label(count, "caption")
        bar.setFixedWidth(max(124, caption.sizeHint().width()))
        handed_in = column(STRETCH, caption, bar, STRETCH, gap=5)
        self.send_home = partial(homework.send_home, context, page, assignment)
        self.edit = partial(ask_assignment, context, page, assignment.class_id or 0, assignment.id)
        review = partial(context.go, "review", Selection(assignment.class_id, assignment.id))
        self.record_button = Button(
            tr("Record"), partial(context.go, "record", assignment), icon="microphone"
        )
        buttons = [] if is_archived else [self.record_button]
        if summary.takes:
            buttons += (
                Button(tr("Review"), review),
                Button(tr("Grades"), partial(context.go, "grades", assignment)),
            )
        elif not is_archived:
            buttons += Button(tr("Send home…"), self.send_home), Button(tr("Import…"), import_into)
        for button in buttons:
            button.setMinimumWidth(112)
        new_work = (
            (tr("Import recordings…"), import_into),
            (tr("Send home as a homework file…"), self.send_home),
        )
        more = with_menu(
            Button(
                tr("More for {assignment}", assignment=assignment.name), role="quiet", icon="more", bare=True
            ),
            (tr("Edit…"), self.edit),
            *(() if is_archived else new_work),
            None,
            (tr("Delete…"), self._delete),
        )
        texts = summary.texts
        what = tr("{texts} · {first}", texts=count_texts(texts), first=texts[0]) if texts else tr("No text")
        self.badges = _badges(assignment, summary)
        names = column(ElidedLabel(assignment.name, "heading"), ElidedLabel(what, "muted"), gap=2)
        if self.badges:
            names.addLayout(column(4, row(*self.badges, STRETCH, gap=4), gap=0))
        super().__init__(row((names, 1), 8, handed_in, 8, *buttons, more), margin=14)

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


def _badges(assignment: Assignment, summary: AssignmentSummary) -> list[Badge]:
    badges = []
    if limit := assignment.time_limit:
        badges.append(Badge(tr("Timed, {seconds:g} s", seconds=limit), Tone.INFO))
    if assignment.is_for_some:
        badges.append(Badge(tr("Some students")))
    if assignment.due:
        badges.append(Badge(tr("Due {day}", day=day(assignment.due))))
    if summary.late:
        badges.append(Badge(tr_count(summary.late, "{count} late", "{count} late"), Tone.WARNING))
    return badges
