"""Who was matched, who is missing and what was skipped, with the questions that an import has."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabWidget

from fluency_desktop.audio.decode import decode
from fluency_desktop.exchange.importing.plan import Answer, Plan, Sender
from fluency_desktop.exchange.importing.sources import Skipped
from fluency_desktop.library.classes.students import Student
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button, Card, ElidedLabel, boxed, clear, column, combo, row
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone, colours

_SHOWN_SUGGESTIONS = 2
_LONGEST_BUTTON = 22


def title_of(student: Student, classmates: list[Student]) -> str:
    """With what tells two students of one name apart."""
    namesakes = [other for other in classmates if other.name == student.name]
    mark = student.number or student.email or namesakes.index(student) + 1
    return f"{student.name} ({mark})" if len(namesakes) > 1 else student.name


def reasons_table() -> Table[Skipped]:
    table: Table[Skipped] = Table(
        tr("Files and reasons"),
        [Column(tr("File"), lambda s: _name_first(s.path), 280), Column(tr("Why"), lambda s: s.reason)],
    )
    table.setWordWrap(True)
    table.verticalHeader().setDefaultSectionSize(46)
    return table


class Question(QFrame):
    """Asks whose the chosen recordings are."""

    answered = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self._context = context
        self._sender: Sender | None = None
        self.title, self._suggestions = ElidedLabel("", "strong"), row()
        self.suggestions: list[Button] = []
        self.choices = combo(tr("Whose it is"))
        self.choices.activated.connect(lambda index: self._answer(self.choices.itemData(index)))
        listen = Button(tr("Listen"), self._listen, icon="play")
        self.setLayout(
            column(self.title, row(listen, self._suggestions, (self.choices, 1)), gap=8, margin=12)
        )

    def ask(self, sender: Sender) -> None:
        self._sender, students = sender, sender.destination.students
        titles = {student.id: title_of(student, students) for student in students}
        is_open = sender.answer is Answer.OPEN
        self.title.setText(
            tr("Whose is “{sender}”?", sender=sender.label)
            if is_open
            else tr("“{sender}” goes to", sender=sender.label)
        )
        clear(self._suggestions)
        self.suggestions = [
            Button(_shortened(titles[student]), partial(self._answer, student), icon="person")
            for student in sender.suggestions[:_SHOWN_SUGGESTIONS]
            if is_open
        ]
        for button in self.suggestions:
            self._suggestions.addWidget(button)
        self.choices.clear()
        self.choices.addItem(
            tr("Someone else…") if self.suggestions else tr("Decide later, in Review"), Answer.OPEN
        )
        if sender.name:
            self.choices.addItem(tr("A new student: {name}", name=sender.name), Answer.NEW_STUDENT)
        self.choices.addItem(tr("Nobody: leave it out"), Answer.SKIP)
        self.choices.insertSeparator(self.choices.count())
        for student, title in titles.items():
            self.choices.addItem(title, student)
        answers = [self.choices.itemData(index) for index in range(self.choices.count())]
        self.choices.setCurrentIndex(answers.index(sender.answer) if sender.answer in answers else 0)
        self.show()

    def _answer(self, answer: int | Answer) -> None:
        if self._sender:
            self._context.player.stop()
            self._sender.answer, self._sender.is_question = answer, True
            self.answered.emit()

    def _listen(self) -> None:
        player = self._context.player
        if player.source is self:
            player.stop()
        elif self._sender:
            file = self._sender.takes[0].file
            self._context.tasks.run(
                lambda: decode(file.read()),
                lambda sound: player.play(sound, source=self),
                owner=self,
                key="sound",
            )


class Preview(Card):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        self._plan: Plan | None = None
        self._new: dict[Sender, int] = {}
        self.senders: Table[Sender] = Table(
            tr("Recordings"),
            [
                Column(tr("In the download"), lambda sender: sender.label),
                Column(tr("Student"), _student),
                Column(tr("Takes"), lambda s: number(len(s.takes)), 70, lambda s: len(s.takes), numeric=True),
                Column(
                    tr("Status"),
                    lambda s: self._status(s)[0],
                    130,
                    colour=lambda s: colours().tone(self._status(s)[1]),
                ),
            ],
        )
        self.missing: Table[Student] = Table(
            tr("Missing students"),
            [Column(tr("Nothing handed in"), lambda s: s.name), Column(tr("ID"), lambda s: s.number, 140)],
        )
        self.skipped = reasons_table()
        self.question, self.tabs = Question(context), QTabWidget()
        for page in (
            boxed(column(10, self.question, 2, (self.senders, 1), gap=0)),
            self.missing,
            self.skipped,
        ):
            self.tabs.addTab(page, "")
        super().__init__((self.tabs, 1), margin=14)
        self.senders.current_changed.connect(self.question.ask)
        self.question.answered.connect(self._answered)

    def show_plan(self, plan: Plan) -> None:
        self._plan = plan
        self._count()
        self.senders.set_rows(sorted(plan.senders, key=lambda sender: not sender.is_question))
        self.skipped.set_rows(plan.skipped)
        self.question.hide()
        self.senders.select_first(lambda sender: sender.answer is Answer.OPEN)
        self.tabs.setCurrentIndex(0 if plan.senders else 2)

    def new_takes(self) -> int:
        return sum(count for sender, count in self._new.items() if sender.answer is not Answer.SKIP)

    def _answered(self) -> None:
        current = self.senders.current()
        self._count()
        self.senders.viewport().update()
        if not self.senders.select_first(lambda sender: sender.answer is Answer.OPEN) and current:
            self.question.ask(current)

    def _count(self) -> None:
        if plan := self._plan:
            self._new = {sender: len(sender.new_takes()) for sender in plan.senders}
            self.missing.set_rows(missing := plan.missing())
            self.tabs.setTabText(0, tr("Handed in  {count}", count=len(plan.senders)))
            self.tabs.setTabText(1, tr("Missing  {count}", count=len(missing)))
            self.tabs.setTabText(2, tr("Skipped  {count}", count=len(plan.skipped)))
            self.changed.emit()

    def _status(self, sender: Sender) -> tuple[str, Tone]:
        if sender.answer is Answer.OPEN:
            return (tr("Check the name") if sender.name else tr("No name")), Tone.WARNING
        if sender.answer is Answer.SKIP:
            return tr("Left out"), Tone.NEUTRAL
        if not self._new.get(sender):
            return tr("Already here"), Tone.NEUTRAL
        return (
            (tr("New student"), Tone.INFO)
            if sender.answer is Answer.NEW_STUDENT
            else (tr("Matched"), Tone.SUCCESS)
        )


def _student(sender: Sender) -> str:
    students = sender.destination.students
    if sender.answer is Answer.NEW_STUDENT:
        return sender.name
    return next((title_of(student, students) for student in students if student.id == sender.answer), "–")


def _shortened(text: str, longest: int = _LONGEST_BUTTON) -> str:
    """In the middle, since the end may be what tells two students apart."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def _name_first(path: str) -> str:
    folders, _, name = path.rpartition("/")
    folder = folders.partition("/")[2]  # without what was dropped, which all of them share
    return tr("{file}\u2028in {folder}", file=name, folder=_shortened(folder, 34)) if folder else name
