"""The step between dropping files and importing them: where they go, what was read, and the preview."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.analysis.text.prompt import TextError, check_can_be_timed
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import Plan, plan_import
from fluency_desktop.exchange.importing.run import Report, run_import
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import (
    Assignment,
    assignment_by_uid,
    get_assignment,
    list_assignments,
)
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.store import Library
from fluency_desktop.progress import Progress
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.pages.classes.name_box import name_box, offer
from fluency_desktop.ui.pages.classes.preview import Preview
from fluency_desktop.ui.pages.classes.roster import RosterDialog
from fluency_desktop.ui.pages.classes.text_chooser import TextChooser
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, Button, Card, Header, Label, column, row
from fluency_desktop.ui.widgets.forms import labelled
from fluency_desktop.ui.widgets.theme import Tone


@dataclass(frozen=True)
class _Loaded:
    plan: Plan
    classes: list[str]
    assignments: list[str]
    texts: list[StoredSentence]
    assignment: Assignment | None
    timed_otherwise: int  # hand-ins that were read with another time limit than their assignment has now


class ImportView(QWidget):
    closed = Signal()
    imported = Signal(object)  # the Report

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._delivery: Delivery | None = None
        self._plan: Plan | None = None
        self._timed_otherwise = 0
        self.class_name = name_box(tr("Class"), tr("7B English"))
        self.assignment_name = name_box(tr("Assignment"), tr("Week 1"))
        self.texts, self.preview, self.advice = (
            TextChooser(context, is_narrow=True),
            Preview(context),
            Banner(closable=False),
        )
        self.are_late = QCheckBox(tr("Mark the new takes as late"))
        self.are_late.hide()
        self.roster_button = Button(tr("Add a class list…"), self.add_roster, icon="people")
        self.import_button = Button(tr("Import"), self._start, role="primary", icon="download")
        self.header = Header(tr("Import"), "", Button(tr("Cancel"), self.close_import), self.import_button)
        self._form = Card(
            labelled(tr("Class"), self.class_name),
            self.roster_button,
            2,
            labelled(tr("Assignment"), self.assignment_name),
            self.are_late,
            2,
            Label(tr("What was read"), "strong"),
            (self.texts, 1),
        )
        self._form.setFixedWidth(290)
        right = column(self.advice, (self.preview, 1))
        self.setLayout(column(self.header, (row(self._form, (right, 1), gap=12), 1)))
        self._replan_soon = QTimer(self, singleShot=True, interval=200)
        self._replan_soon.timeout.connect(self.replan)
        for box in (self.class_name, self.assignment_name):
            box.currentTextChanged.connect(self._destination_changed)
        self.preview.changed.connect(self._summarise)

    def begin(self, delivery: Delivery, source: str, class_name: str, assignment_name: str) -> None:
        self._release()
        self._delivery = delivery
        self.header.subtitle.setText(
            tr("From {source}. Nothing is saved until you press Import.", source=source)
        )
        self._form.setVisible(bool(delivery.recordings))
        self.class_name.setEditText(class_name)
        self.assignment_name.setEditText(assignment_name)
        self.texts.show_sentences([])
        self.texts.time_limit.set(None)
        self.are_late.setChecked(False)
        self.replan()

    def close_import(self) -> None:
        self._release()
        self.closed.emit()

    def add_roster(self, path: Path | None = None) -> None:
        dialog = RosterDialog(self._context, self, self.class_name.currentText().strip(), path)
        dialog.enrolled.connect(self.class_name.setEditText)
        dialog.ask()

    def replan(self) -> None:
        self._replan_soon.stop()
        self.import_button.setEnabled(False)
        if self._delivery:
            names = self.class_name.currentText().strip(), self.assignment_name.currentText().strip()
            load = partial(_load, self._context.library, self._delivery, *names)
            self._context.tasks.run(load, self._show, owner=self, key="plan")

    def _destination_changed(self) -> None:
        self.import_button.setEnabled(False)
        self._replan_soon.start()

    def _show(self, loaded: _Loaded) -> None:
        if not self._delivery:
            return
        if self._plan:
            loaded.plan.keep_answers(self._plan)
        self._plan = loaded.plan
        offer(self.class_name, loaded.classes)
        offer(self.assignment_name, loaded.assignments)
        if loaded.texts or self.texts.lines.isReadOnly():
            self.texts.show_sentences(loaded.texts, fixed=bool(loaded.texts))
            self.texts.time_limit.set(loaded.assignment.time_limit if loaded.assignment else None)
        # A file's own time may be that of its download, so only the teacher knows.
        due = loaded.assignment.due if loaded.assignment else None
        self.are_late.setVisible(due is not None and due < time.time())
        self._timed_otherwise = loaded.timed_otherwise
        self.preview.show_plan(loaded.plan)

    def _summarise(self) -> None:
        if not (plan := self._plan) or not self._delivery:
            return
        count, questions = self.preview.new_takes(), len(plan.questions())
        is_named = not self._delivery.recordings or bool(plan.class_name and plan.assignment_name)
        self.import_button.set(
            tr_count(count, "Import {count} recording", "Import {count} recordings")
            if count
            else tr("Import")
        )
        self.import_button.setEnabled(is_named and bool(plan.senders) and not self._replan_soon.isActive())
        homework = dict.fromkeys(
            s.destination.title for s in plan.senders if s.destination is not plan.destination
        )
        where = [tr("Homework goes to {assignments}.", assignments=listing(homework))] if homework else []
        if self._timed_otherwise:
            where.append(
                tr_count(
                    self._timed_otherwise,
                    "{count} hand-in was read before the time limit was changed, and may stop too soon.",
                    "{count} hand-ins were read before the time limit was changed, and may stop too soon.",
                )
            )
        if not plan.senders:
            self.advice.say(tr("There is nothing here that can be imported."), Tone.ERROR)
        elif not is_named:
            self.advice.say(tr("Name the class and the assignment that these recordings belong to."))
        elif questions:
            need = tr_count(
                questions,
                "{count} name to check. Any that you leave are imported without a student.",
                "{count} names to check. Any that you leave are imported without a student.",
            )
            self.advice.say(" ".join([need, *where]), Tone.WARNING)
        elif not count:
            self.advice.say(tr("All of these recordings are in the library already."))
        else:
            self.advice.say(" ".join([tr("Every recording has its student."), *where]), Tone.SUCCESS)

    def _start(self) -> None:
        self._context.tasks.run(self.texts.reader(), self._run, owner=self, key="start")

    def _run(self, texts: list[StoredSentence]) -> None:
        context, plan, delivery = self._context, self._plan, self._delivery
        if not (plan and delivery):
            return
        is_fixed = self.texts.lines.isReadOnly() or not delivery.recordings
        new_texts, limit = ([], None) if is_fixed else (texts, self.texts.time_limit.value())
        try:
            check_can_be_timed(limit, has_text=bool(texts))
        except TextError as error:
            self.advice.say(str(error), Tone.ERROR)
            return
        if delivery.recordings and not texts and not self._is_free_speech():
            return
        if self.are_late.isChecked() and not self.are_late.isHidden():
            for sender in plan.senders:
                sender.takes = [take.as_late() for take in sender.takes]

        def work(progress: Progress) -> Report:
            # One engine in memory is enough, unless somebody practises meanwhile, which wakes the other.
            context.worker.rest()
            context.voice_worker.rest()
            try:
                return run_import(
                    context.library, plan, new_texts, progress, context.bulk_worker.measure, limit
                )
            finally:
                context.bulk_worker.rest()

        self._delivery = None
        task = context.tasks.run_bulk(tr("Importing and scoring"), work, self.imported.emit, owner=self)

        def finished() -> None:
            delivery.close()
            if task.is_cancelled:
                context.notify(
                    tr("Stopped. What was imported is kept; import the same files again to finish.")
                )

        task.finished.connect(finished)
        self.close_import()

    def _is_free_speech(self) -> bool:
        return dialogs.confirm(
            self,
            tr("Import without the text?"),
            tr(
                "Without it, the app cannot check what was read or find skipped words, and each grade waits "
                "for your decision. You can add the text to the assignment later."
            ),
            tr("Import as free speech"),
        )

    def _release(self) -> None:
        self._context.player.stop()
        if self._delivery:
            self._delivery.close()
        self._delivery = self._plan = None


def _load(library: Library, delivery: Delivery, class_name: str, assignment_name: str) -> _Loaded:
    plan = plan_import(library, delivery, class_name, assignment_name)
    class_id, assignment_id = plan.destination.class_id, plan.destination.assignment_id
    handed = [(assignment_by_uid(library, h.contents.assignment), h.contents) for h in delivery.hand_ins]
    return _Loaded(
        plan,
        [found.name for found in list_classes(library)],
        [found.name for found in reversed(list_assignments(library, class_id))] if class_id else [],
        sentences.sentences_of_assignment(library, assignment_id) if assignment_id else [],
        get_assignment(library, assignment_id) if assignment_id else None,
        sum(found is not None and found.time_limit != contents.time_limit for found, contents in handed),
    )
