"""The dialog that reads a class list, shows what became of each row, and asks which column is which."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QScrollArea, QWidget

from fluency_desktop.exchange.formats.rosters import ListedStudent, parse_roster, read_roster
from fluency_desktop.exchange.formats.rosters.records import Doubt, Entry, ListColumn, Role, Roster, Spot
from fluency_desktop.exchange.importing import roster_notes
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol, of_class
from fluency_desktop.library.storage.names import same_name
from fluency_desktop.translation import listing, tr, tr_count, tr_later
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Banner,
    Button,
    ElidedLabel,
    boxed,
    clear,
    column,
    combo,
    row,
    tab_through,
)
from fluency_desktop.ui.widgets.forms import PasteDialog, file_kinds, name_field
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone, colours

ROSTER_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_ROLES = {
    Role.NAME: tr_later("Whole name"),
    Role.FIRST: tr_later("First name"),
    Role.LAST: tr_later("Last name"),
    Role.NUMBER: tr_later("Student ID"),
    Role.EMAIL: tr_later("Email"),
    Role.CLASS: tr_later("Class"),
    Role.IGNORED: tr_later("Not used"),
}
_CLASS_COLUMN, _MOST_PICKERS = 2, 30


class RosterDialog(PasteDialog[Entry]):
    enrolled = Signal(str)  # the class's name

    def __init__(
        self, context: Context, parent: QWidget, class_name: str = "", path: Path | None = None
    ) -> None:
        self.roster: Roster | None = None
        self._reader: Callable[[Sequence[Role], Collection[Spot]], Roster] | None = None
        self._roles: list[Role] = []
        self._overruled: frozenset[Spot] = frozenset()
        self._suggested_name = ""
        self.pickers, self.advice = ColumnPickers(), Banner(closable=False)
        self.classes = combo(tr("Which classes to take"))
        self.overrule_button = Button(tr("Leave this row out"), self._overrule, role="quiet")
        columns = [
            Column[Entry](tr("Name"), _name, colour=_colour),
            Column[Entry](tr("ID"), lambda e: "" if e.left_out else e.student.number, 105),
            Column[Entry](tr("Class"), lambda e: "" if e.left_out else e.student.class_name, 70),
            Column[Entry](tr("Note"), _note, 195, colour=_colour),
        ]
        super().__init__(
            context,
            parent,
            tr("Add students to {class_name}", class_name=class_name) if class_name else tr("New class"),
            name=name_field(class_name, tr("7B English")),
            subject=tr("Students"),
            preview=Table(tr("The students who were found"), columns, sortable=False),
            opener=(tr("Open a CSV or Excel file…"), file_kinds(tr("Class lists"), ROSTER_SUFFIXES)),
            accept=tr("Add them") if class_name else tr("Create the class"),
            width=880,
            choices=[row((self.classes, 1), STRETCH, self.overrule_button)],
            preview_share=2,
        )
        self.setMinimumHeight(640)
        for widget in (self.pickers, self.advice):
            self.body.insertWidget(self.body.indexOf(self.problem), widget)
        self.pasted.setPlaceholderText(
            tr("Type the names, one on each line, or paste rows from a spreadsheet.")
        )
        self.pasted.setTabStopDistance(110)
        self.pickers.changed.connect(self._use_pickers)
        self.classes.activated.connect(self._show_chosen)
        self.preview.current_changed.connect(self._offer_overruling)
        self.preview.opened.connect(self._overrule)
        self._start(None)
        if path:
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if self.name.text() in ("", self._suggested_name):
            self._suggest_name(path.stem)
        self._read_file(path)

    def accept(self) -> None:
        students = self._students()
        name = self.name.text() if self._needs_name() else ""
        saved = partial(self._saved, name or self._shown_class(students))
        self.accept_button.setEnabled(False)
        self._context.tasks.write(
            partial(enrol, self._context.library, name, students), saved, self._not_saved, owner=self
        )

    def _shown_class(self, students: list[ListedStudent]) -> str:
        return self.name.text() if of_class(students, self.name.text()) else students[0].class_name

    def _saved(self, class_name: str, outcome: Enrolment) -> None:
        if self.rows:
            said = " ".join(roster_notes.outcome_lines(outcome))
            self._context.notify(said, (tr("Undo"), self._context.undo))
        if refused := roster_notes.refused_id_lines(outcome):
            dialogs.tell(self, tr("Some ids were left out"), "\n".join(refused))
        self.enrolled.emit(class_name)
        super().accept()

    def _not_saved(self, error: Exception) -> None:
        self._failed(error)
        self._enable()

    def _read_file(self, path: Path) -> None:
        with QSignalBlocker(self.pasted):
            self.pasted.clear()
        self._start(partial(read_roster, path))

    def _read_paste(self) -> None:
        text = self.pasted.toPlainText()
        # Rows of a spreadsheet stay rows.
        wrap = QPlainTextEdit.LineWrapMode
        self.pasted.setLineWrapMode(wrap.NoWrap if "\t" in text else wrap.WidgetWidth)
        self._start(partial(parse_roster, text) if text.strip() else None)

    def _start(self, reader: Callable[[Sequence[Role], Collection[Spot]], Roster] | None) -> None:
        self._reader, self._roles, self._overruled = reader, [], frozenset()
        if not reader:
            self._show_roster(None)
        self._read_again()

    def _read_again(self) -> None:
        reader, choices = self._reader, (self._roles, self._overruled)
        if reader:
            self.accept_button.setEnabled(False)
        self._context.tasks.run(
            lambda: reader(*choices) if reader else None,
            self._show_roster,
            self._unreadable,
            owner=self,
            key="text",
        )

    def _unreadable(self, error: Exception) -> None:
        self._show_roster(None)
        self.pickers.setVisible(bool(self._roles))
        super()._unreadable(error)

    def _show_roster(self, roster: Roster | None) -> None:
        self.roster = roster
        if roster:
            self.pickers.show_columns(roster.columns)
            tab_through(self.overrule_button, *self.pickers.boxes, self.accept_button)
        self.pickers.setVisible(bool(roster and len(roster.columns) > 1))
        self._offer_classes(roster.classes if roster else [])
        self.advice.hide()
        if roster and roster.doubt:
            answers = [(tr("That is right"), self._use_pickers)] if roster.doubt is not Doubt.NO_NAMES else []
            question = [roster_notes.doubt_text(roster.doubt), tr("Say above which column is which.")]
            self.advice.say(" ".join(question), Tone.WARNING, *answers)
        elif roster and (notes := roster_notes.notes(roster)):
            self.advice.say("\n".join(notes), Tone.WARNING)
        self._show_chosen()

    def _offer_classes(self, names: list[str]) -> None:
        self.classes.setVisible(bool(names))
        if names == [self.classes.itemData(n) for n in range(1, self.classes.count())]:
            return
        self.classes.clear()
        self.classes.addItem(tr_count(len(names), "The {count} class", "All {count} classes"), "")
        for name in names:
            self.classes.addItem(tr("Only {name}", name=name), name)
            if not self._is_new and same_name(name, self.name.text()):
                self.classes.setCurrentIndex(self.classes.count() - 1)

    def _show_chosen(self) -> None:
        roster, only, current = self.roster, self.classes.currentData() or "", self.preview.current()
        if roster and (name := only or roster.class_name) and self.name.text() in ("", self._suggested_name):
            self._suggest_name(name)
        entries = roster.entries if roster else []
        self._show_rows([entry for entry in entries if not only or entry.student.class_name == only])
        self.preview.setColumnHidden(_CLASS_COLUMN, not (roster and roster.classes))
        self.preview.select_first(lambda entry: bool(current and entry.spot == current.spot))
        self._offer_overruling()
        self.name.setEnabled(self._needs_name())
        if self._is_new:
            self.accept_button.set(tr("Create the class") if self._needs_name() else tr("Create the classes"))

    def _suggest_name(self, name: str) -> None:
        self._suggested_name = name
        self.name.setText(name)

    def _use_pickers(self) -> None:
        self._roles, self._overruled = self.pickers.roles(), frozenset()
        self._read_again()

    def _offer_overruling(self) -> None:
        entry = self.preview.current()
        self.overrule_button.setEnabled(entry is not None)
        self.overrule_button.set(
            tr("This is a student") if entry and entry.left_out else tr("Leave this row out")
        )

    def _overrule(self) -> None:
        if entry := self.preview.current():
            self._overruled ^= {entry.spot}
            self._read_again()

    def _students(self) -> list[ListedStudent]:
        students = [entry.student for entry in self.rows if not entry.left_out]
        return of_class(students, only) if (only := self.classes.currentData()) else students

    def _needs_name(self) -> bool:
        students = self._students()
        return not students or not all(student.class_name for student in students)

    def _summary(self) -> str:
        count, odd = len(self._students()), sum(entry.is_odd for entry in self.rows)
        parts = [tr_count(count, "{count} student found", "{count} students found")]
        if left_out := len(self.rows) - count:
            parts.append(tr_count(left_out, "{count} row left out", "{count} rows left out"))
        if odd:
            parts.append(tr_count(odd, "{count} to check", "{count} to check"))
        return listing(parts, "unit-short")

    def _enable(self) -> None:
        is_settled = bool(self._students() and self.roster and not self.roster.doubt)
        is_named = bool(self.name.text().strip()) or not self._needs_name()
        self.accept_button.setEnabled(is_named and (is_settled or (self._is_new and not self._reader)))


class ColumnPickers(QScrollArea):
    """For each column of the list, its first cells and what it is taken for."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[QComboBox] = []
        self._columns: list[ListColumn] = []
        self._places: list[int] = []
        self._cards = row(gap=8)
        self.setWidget(boxed(self._cards))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(94)

    def roles(self) -> list[Role]:
        chosen = {n: Role(box.currentData()) for n, box in zip(self._places, self.boxes, strict=True)}
        return [chosen.get(n, listed.role) for n, listed in enumerate(self._columns)]

    def show_columns(self, columns: list[ListColumn]) -> None:
        is_same = [listed[:2] for listed in columns] == [listed[:2] for listed in self._columns]
        self._columns = columns
        if not is_same:
            clear(self._cards)
            self._places = [n for n, listed in enumerate(columns) if any(listed[:2])][:_MOST_PICKERS]
            self.boxes = [self._add_card(n + 1, columns[n]) for n in self._places]
            self._cards.addStretch(1)
        for n, box in zip(self._places, self.boxes, strict=True):
            box.setCurrentIndex(box.findData(columns[n].role.value))

    def _add_card(self, number: int, listed: ListColumn) -> QComboBox:
        box = combo(tr("What column {number} is", number=number))
        box.setMinimumContentsLength(8)
        for role, title in _ROLES.items():
            box.addItem(tr(title), role.value)
        box.activated.connect(lambda: self.changed.emit())
        heading = ElidedLabel(listed.heading or tr("Column {number}", number=number), "strong")
        card = boxed(
            column(heading, ElidedLabel(listing(listed.samples, "unit-short"), "muted"), box, STRETCH, gap=3)
        )
        card.setFixedWidth(132)
        self._cards.addWidget(card)
        return box


def _name(entry: Entry) -> str:
    return entry.spot.text if entry.left_out else entry.student.name


def _note(entry: Entry) -> str:
    if entry.left_out:
        return tr("Left out: {why}", why=roster_notes.why_text(entry.left_out))
    return tr("Is this a student?") if entry.is_odd else ""


def _colour(entry: Entry) -> str | None:
    return colours().muted if entry.left_out else colours().tone(Tone.WARNING) if entry.is_odd else None
