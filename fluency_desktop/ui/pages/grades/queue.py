"""The queue of held grades: it plays the place in question, and one key answers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.grading.grades import GradeSheet
from fluency_desktop.library.grading.questions import Question, questions
from fluency_desktop.library.storage.store import Library
from fluency_desktop.messages.concerns import concern_name
from fluency_desktop.messages.grades import request_text
from fluency_desktop.messages.scale import bucket_name
from fluency_desktop.messages.takes import first_concern
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import listing, number, tr, tr_count
from fluency_desktop.ui.pages.grades.question_card import Loaded, QuestionCard, load
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Card, EmptyState, Label, boxed, row
from fluency_desktop.ui.widgets.keys import bind_keys
from fluency_desktop.ui.widgets.tables import Column, Table


class Queue(QWidget):
    answered = Signal()  # it now waits for a new sheet
    closed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._sheet: GradeSheet | None = None
        self._wanted: int | None = None  # the student to show next
        self._is_writing = self._is_ready = False
        self._answers: list[tuple[int, str | None]] = []  # the student, and the step of undo
        columns: list[Column[Question]] = [
            Column(tr("Student"), lambda question: question.grade.student.name, 132),
            Column(tr("Why"), _why),
        ]
        self.list = Table(tr("Held students"), columns, sortable=False)
        self.list.current_changed.connect(self._choose)
        self.left, self.card = Label("", "heading"), QuestionCard(context)
        self.accept = Button("", self._accept, role="primary", icon="check")
        self.lowest = Button(tr("Gaps as 1 (G)"), self._count_gaps)
        self.ask = Button(tr("Ask again (R)"), self._ask, icon="microphone")
        scores = [self._score_button(bucket) for bucket in BUCKETS]
        answers = row(
            self.accept,
            self.lowest,
            STRETCH,
            Label(tr("Your score"), "strong"),
            row(*scores, gap=3),
            STRETCH,
            self.ask,
        )
        keys = Label(
            tr("Space plays the place again. Up and Down choose a student. Backspace undoes an answer."),
            "caption",
            wrap=True,
        )
        back = Button(tr("Back to the grades (Esc)"), self.closed.emit, role="quiet", icon="close", bare=True)
        side = Card(row(self.left, STRETCH, back), (self.list, 1), keys, margin=14)
        side.setFixedWidth(290)
        self._work = boxed(row(side, (Card((self.card, 1), answers, margin=14), 1), gap=12))
        self.copy = Button(tr("Copy the requests"), self._copy_requests, icon="edit")
        self.back = Button(tr("Back to the grades"), self.closed.emit, role="primary")
        self.done = EmptyState("success", tr("Nothing is held"), "", self.copy, self.back)
        self.setLayout(row(self._work, self.done))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        bind_keys(
            self,
            {
                "A": self._accept,
                "G": self._count_gaps,
                "R": self._ask,
                "O": self.card.play_twin,
                "S": self.card.score_place,
                "Backspace": self._take_back,
                "Esc": self.closed.emit,
                **{str(bucket): partial(self._rescore, bucket) for bucket in BUCKETS},
            },
        )
        listening = {"Left": partial(self.card.step, -1), "Right": partial(self.card.step, 1)}
        bind_keys(self._work, {"Space": self.card.toggle_play, **listening})

    def start(self, sheet: GradeSheet, student_id: int | None = None) -> None:
        self._wanted, self._answers, self._sheet = student_id, [], None
        self.show_sheet(sheet)

    def stop(self) -> None:
        self._is_ready = False
        self.list.set_rows([])
        self.card.show_question(None)

    def show_sheet(self, sheet: GradeSheet) -> None:
        if self._is_writing:  # it was read before the answer
            return
        is_new = not self._sheet or self._work.isHidden()
        self._sheet, asked, place = sheet, questions(sheet), max(0, self.list.currentIndex().row())
        self._work.setVisible(bool(asked))
        self.done.setVisible(not asked)
        if not asked:
            self._finish(sheet)
            return
        self.left.setText(tr_count(len(asked), "{count} student left", "{count} students left"))
        self.list.set_rows(asked)
        if not self.list.select_first(lambda question: question.grade.student.id == self._wanted):
            self.list.select_first(lambda question: question is asked[place if place < len(asked) else 0])
        if is_new or not self._work.isAncestorOf(self.window().focusWidget() or self):
            self.list.setFocus()

    def _finish(self, sheet: GradeSheet) -> None:
        self.stop()
        waiting = [grade.student.name for grade in sheet.grades if grade.is_waiting]
        self.copy.setVisible(bool(waiting))
        self.done.text.setText(
            tr(
                "Waiting for another take from {students}. The app sends nothing, so tell them yourself.",
                students=listing(waiting),
            )
            if waiting
            else tr("You have dealt with every concern in this assignment.")
        )
        self.back.setFocus()

    def _choose(self, question: Question) -> None:
        self._wanted, shown = question.grade.student.id, self.card.shown
        self._is_ready = False
        if shown and _is_same(shown.question, question):  # whatever is playing plays on
            self._allow(question)
        else:
            self._context.tasks.run(
                partial(load, self._context.library, question), self._show, owner=self, key="question"
            )

    def _show(self, loaded: Loaded) -> None:
        if self.isVisible() and self.list.current() is loaded.question:
            self.card.show_question(loaded)
            self._allow(loaded.question)

    def _allow(self, question: Question) -> None:
        """No key answers a question that is not yet on screen."""
        self._is_ready = not self._is_writing
        self.accept.set(tr("Accept (A)") if question.concerns else tr("Grade what was scored (A)"))
        self.accept.setVisible(question.can_accept)
        self.lowest.setVisible(question.has_gaps)

    def _accept(self) -> None:
        self._answer(Question.accept, lambda question: question.can_accept)

    def _count_gaps(self) -> None:
        self._answer(Question.count_gaps_as_lowest, lambda question: question.has_gaps)

    def _ask(self) -> None:
        self._answer(Question.ask_again)

    def _rescore(self, score: float) -> None:
        self._answer(partial(Question.rescore, score=score))

    def _answer(
        self, answer: Callable[[Question, Library], None], applies: Callable[[Question], bool] = bool
    ) -> None:
        library, question = self._context.library, self.list.current()
        if not (self._is_ready and question and applies(question)):
            return

        def write() -> None:
            answer(question, library)
            self._answers.append((question.grade.student.id, library.next_undo))

        self._write(write)

    def _take_back(self) -> None:
        library = self._context.library
        if self._answers and not self._is_writing and self._answers[-1][1] == library.next_undo:
            self._wanted = self._answers.pop()[0]
            self._write(library.undo)

    def _write(self, change: Callable[[], object]) -> None:
        def end(_: object) -> None:
            self._is_writing = False
            self.answered.emit()

        def fail(error: Exception) -> None:
            self._context.report(error)
            end(None)

        self._is_writing, self._is_ready = True, False
        self._context.player.stop()
        self._context.tasks.write(change, end, fail, owner=self)

    def _score_button(self, bucket: int) -> Button:
        button = Button(number(bucket), partial(self._rescore, bucket))
        meaning = tr("{bucket} {rating}", bucket=bucket, rating=bucket_name(bucket))
        button.setProperty("bare", True)
        button.setAccessibleName(tr("Your score: {meaning}", meaning=meaning))
        button.setToolTip(meaning)
        return button

    def _copy_requests(self) -> None:
        if self._sheet:
            requests = [request_text(grade) for grade in self._sheet.grades if grade.is_waiting]
            QGuiApplication.clipboard().setText("\n".join(requests))
            self._context.notify(tr("Copied. Paste each line into a message to its student."))


def _is_same(shown: Question, now: Question) -> bool:
    return (shown.grade.student, shown.take, shown.grade.situation) == (
        now.grade.student,
        now.take,
        now.grade.situation,
    )


def _why(question: Question) -> str:
    if question.concerns:
        return listing(map(concern_name, question.concerns), "unit-short")
    return (question.take and first_concern(question.take)) or tr("Work missing")
