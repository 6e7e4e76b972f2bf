"""Says why the chosen students have no grade yet, and takes the teacher's decision."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFrame

from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.grading.grades import Grade, decide
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.messages.grades import change_text, grade_note
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import listing, number, tr, tr_count
from fluency_desktop.ui.pages.grades.changes import update_grades
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Button, ElidedLabel, Label, column, row
from fluency_desktop.ui.widgets.menus import with_menu

_SCORES_LISTED = 12


class DecisionBar(QFrame):
    listen_requested = Signal(int)  # a held student

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self._context = context
        self._assignment: Assignment | None = None
        self._grades: list[Grade] = []
        self.title, self.reason = ElidedLabel("", "strong"), Label("", "muted", wrap=True)
        self.as_read = Button(tr("Grade what was scored"), partial(self._decide, Choice.AS_READ))
        self.as_lowest = Button(tr("Count gaps as 1"), partial(self._decide, Choice.MISSING_AS_LOWEST))
        self.reopen = Button(tr("Take my decision back"), partial(self._decide, None), icon="undo")
        self.update_button = Button("", self._update)
        self._other = with_menu(
            Button(tr("Other…")),
            (tr("Give my own score…"), self._ask_score),
            (tr("Give no grade"), partial(self._decide, Choice.NO_GRADE)),
        )
        self._listen = Button(tr("Listen"), self._review, role="quiet", icon="review")
        top = row((column(self.title, self.reason, gap=1), 1), self._listen)
        self.setLayout(
            column(
                top,
                row(self.as_read, self.as_lowest, self.reopen, self.update_button, self._other, STRETCH),
                gap=8,
                margin=12,
            )
        )
        self.hide()

    def show_grades(self, assignment: Assignment, grades: list[Grade]) -> None:
        self._assignment, self._grades = assignment, grades
        self.setVisible(bool(grades))
        if not grades:
            return
        notes = {grade_note(grade) for grade in grades}
        self.title.setText(
            grades[0].student.name
            if len(grades) == 1
            else tr_count(len(grades), "{count} student", "{count} students")
        )
        held = [grade for grade in grades if grade.is_held]
        concerns = "; ".join(concern_reasons(c for grade in held for c in grade.situation.concerns))
        several = (
            tr("Deciding for all of them also settles this: {reasons}.", reasons=concerns)
            if concerns
            else tr("Decide for all of them.")
        )
        self.reason.setText(notes.pop() or _workings(grades) if len(notes) == 1 else several)
        moved = [grade for grade in grades if grade.would_change]
        self.update_button.setVisible(bool(moved))
        if len(moved) == 1:
            self.update_button.set(tr("Update to {grade}", grade=change_text(moved[0])))
        else:
            self.update_button.set(tr_count(len(moved), "Update {count} grade", "Update {count} grades"))
        self.as_read.setVisible(any(grade.counted for grade in held))
        self.as_lowest.setVisible(any(grade.gaps for grade in held))
        self.reopen.setVisible(any(grade.decision for grade in grades))
        self._listen.setVisible(len(grades) == 1 and bool(grades[0].takes))

    def _decide(self, choice: Choice | None, score: float | None = None) -> None:
        grades = self._grades
        if choice in (Choice.AS_READ, Choice.MISSING_AS_LOWEST):
            grades = [g for g in grades if g.is_held and (g.counted or choice is Choice.MISSING_AS_LOWEST)]
        if assignment := self._assignment:
            self._context.tasks.write(
                partial(decide, self._context.library, assignment.id, grades, choice, score)
            )

    def _ask_score(self) -> None:
        field = QDoubleSpinBox(minimum=BUCKETS[0], maximum=BUCKETS[-1], singleStep=0.25)
        field.setAccessibleName(tr("Score"))
        field.setValue(self._grades[0].score or 3)
        note = Label(
            tr("A score from 1 to 5 for the whole assignment. The table turns it into a grade."), wrap=True
        )
        if dialogs.Dialog(
            self, tr("Your score for {students}", students=self.title.text()), note, field, accept=tr("Save")
        ).ask():
            self._decide(Choice.OWN_SCORE, field.value())

    def _update(self) -> None:
        if self._assignment:
            update_grades(self._context, self._assignment.id, [g for g in self._grades if g.would_change])

    def _review(self) -> None:
        if self._grades[0].is_held:
            self.listen_requested.emit(self._grades[0].student.id)
        elif assignment := self._assignment:
            self._context.go(
                "review", Selection(assignment.class_id, assignment.id, self._grades[0].student.id)
            )


def _workings(grades: list[Grade]) -> str:
    if len(grades) > 1:
        return tr("Nothing is amiss.")
    rules = grades[0].rules
    scores = [
        number(take.worth(rules), ".2f")
        if take.teachers_score is None
        else tr("{score:.2f} (yours)", score=take.worth(rules))
        for take in grades[0].counted
    ]
    if len(scores) > _SCORES_LISTED:
        scores[_SCORES_LISTED:] = ["…"]
    if rules.accuracy_weight:
        return tr("From {scores}, with accuracy weighed in", scores=listing(scores, "unit-short"))
    return tr("From {scores}", scores=listing(scores, "unit-short"))
