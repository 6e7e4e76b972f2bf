"""A class's assignments, each with how much of it is in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import Assignment, delete_assignment, list_assignments
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.ui.pages import homework
from fluency_desktop.ui.pages.classes.forms import AssignmentDialog
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, ElidedLabel, Label, boxed, column, row
from fluency_desktop.ui.widgets.menus import with_menu
from fluency_desktop.wording import counted


class Turnout(Record, frozen=True):
    id: int
    sentences: int
    first_text: str | None
    students: int
    takes: int


def turnouts(library: Library, class_id: int) -> list[tuple[Assignment, Turnout]]:
    """The newest first."""
    source = """(SELECT id,
        (SELECT count(*) FROM sentences WHERE assignment_id = a.id) AS sentences,
        (SELECT text FROM sentences WHERE assignment_id = a.id ORDER BY position) AS first_text,
        (SELECT count(DISTINCT student_id) FROM takes WHERE assignment_id = a.id) AS students,
        (SELECT count(*) FROM takes WHERE assignment_id = a.id) AS takes
        FROM assignments AS a WHERE class_id = ?)"""
    found = {turnout.id: turnout for turnout in library.records(Turnout, source, [class_id])}
    return [(a, found[a.id]) for a in reversed(list_assignments(library, class_id)) if a.id in found]


class AssignmentCard(Card):
    def __init__(
        self,
        context: Context,
        page: QWidget,
        assignment: Assignment,
        turnout: Turnout,
        class_size: int,
        import_into: Callable[[], object],
    ) -> None:
        self._context, self._page, self.assignment, self._turnout = context, page, assignment, turnout
        self.content = assignment, turnout, class_size
        text = (
            f"{counted(turnout.sentences, 'sentence')} · {turnout.first_text}"
            if turnout.sentences
            else "No text"
        )
        bar = QProgressBar()
        bar.setAccessibleName("Students who have handed in")
        bar.setRange(0, max(class_size, 1))
        bar.setValue(min(turnout.students, class_size))
        handed_in = boxed(
            column(Label(f"{turnout.students} of {class_size} handed in", "caption"), bar, gap=5)
        )
        handed_in.setFixedWidth(124)
        self.send_home = partial(homework.send_home, context, page, assignment)
        review = partial(context.go, "review", Selection(assignment.class_id, assignment.id))
        buttons = (
            [Button("Review", review), Button("Grades", partial(context.go, "grades", assignment))]
            if turnout.takes
            else [Button("Send home…", self.send_home), Button("Import…", import_into)]
        )
        for button in buttons:
            button.setMinimumWidth(112)
        more = with_menu(
            Button(f"More for {assignment.name}", role="quiet", icon="more", bare=True),
            ("Edit…", self.edit),
            ("Import recordings…", import_into),
            ("Send home as a homework file…", self.send_home),
            None,
            ("Delete…", self._delete),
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
        loss = f"Its {counted(self._turnout.takes, 'recording')}, with their labels and grades, go with it."
        if not self._turnout.takes or dialogs.confirm(
            self._page, f"Delete {assignment.name}?", loss, "Delete", danger=True
        ):
            context.tasks.write(
                lambda: delete_assignment(context.library, assignment.id),
                lambda _: context.notify(f"Deleted {assignment.name}.", ("Undo", context.undo)),
            )
