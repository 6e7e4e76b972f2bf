"""The score-to-grade table and the rules beside it. Each change shows in the grades at once."""

import math
from collections import Counter
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.grading.grades import GradeSheet
from fluency_desktop.library.grading.rules import DEFAULT_RULES, TABLES, Retakes, Rules, Sentences, Step
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, Card, Label, combo, row
from fluency_desktop.ui.widgets.tables import Column, Index, RowsModel, TableView
from fluency_desktop.ui.widgets.theme import Tone, colours

_RETAKES = {Retakes.BEST: "The best take counts", Retakes.LATEST: "The latest take counts"}
_SENTENCES = {
    Sentences.MEAN: "Average of the sentences",
    Sentences.MEDIAN: "Median of the sentences",
    Sentences.LOWEST: "The lowest sentence",
}
_FIELDS = ("score", "points", "name")


class _StepsModel(RowsModel[Step]):
    edited = Signal(int, str, str)  # the row, the field, and what was typed

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < len(_FIELDS) else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return super().data(index, Qt.ItemDataRole.DisplayRole if role == Qt.ItemDataRole.EditRole else role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index):
            self.edited.emit(index.row(), _FIELDS[index.column()], value)
        return True


class RulesCard(Card):
    changed = Signal(object)  # the new rules

    def __init__(self) -> None:
        self._rules = DEFAULT_RULES
        self._counts: Counter[Step | None] = Counter()
        self.presets, self.retakes, self.sentences = (
            combo("Kind of grade"),
            combo("Retakes"),
            combo("Sentences"),
        )
        self.presets.setPlaceholderText("Your own table")
        self.presets.addItems(list(TABLES))
        self.retakes.addItems(list(_RETAKES.values()))
        self.sentences.addItems(list(_SENTENCES.values()))
        self.model = _StepsModel(
            [
                Column("From", lambda step: f"{step.score:.2f}"),
                Column("Points", lambda step: f"{step.points:g}"),
                Column("Name", lambda step: step.name),
                Column(
                    "Students",
                    lambda s: str(self._counts[s] or ""),
                    numeric=True,
                    colour=lambda _: colours().muted,
                ),
            ]
        )
        self.table = TableView("The grade that each score earns", self.model)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(3, QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setDefaultSectionSize(29)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        triggers = QAbstractItemView.EditTrigger
        self.table.setEditTriggers(
            self.table.editTriggers() | triggers.SelectedClicked | triggers.AnyKeyPressed
        )
        self.problem, self.out_of = Banner(closable=False), Button("", self._ask_full_mark)
        tools = row(
            Label("Double-click to edit", "caption"),
            STRETCH,
            Button("Add a row", self._add_step, role="quiet", icon="plus", bare=True),
            Button("Remove the chosen row", self._remove_step, role="quiet", icon="minus", bare=True),
            gap=0,
        )
        kind = row((self.presets, 1), self.out_of)
        items = kind, (self.table, 1), self.problem, tools, self.retakes, self.sentences
        super().__init__(*items, title="From score to grade", margin=14)
        self.body.setSpacing(7)
        self.setFixedWidth(304)
        self.presets.setMinimumContentsLength(8)
        self.presets.textActivated.connect(
            lambda name: self._change(steps=TABLES[name].steps, out_of=TABLES[name].out_of)
        )
        self.retakes.activated.connect(lambda index: self._change(retakes=list(_RETAKES)[index]))
        self.sentences.activated.connect(lambda index: self._change(sentences=list(_SENTENCES)[index]))
        self.model.edited.connect(self._edit_step)

    def show_sheet(self, sheet: GradeSheet) -> None:
        self._rules = rules = sheet.rules
        self._counts = Counter(grade.step for grade in sheet.grades)
        if list(rules.steps) != self.model.rows:
            self.model.set_rows(rules.steps)
        self.table.viewport().update()
        tables = [(table.steps, table.out_of) for table in TABLES.values()]
        _select(self.presets, tables, (rules.steps, rules.out_of))
        _select(self.retakes, list(_RETAKES), rules.retakes)
        _select(self.sentences, list(_SENTENCES), rules.sentences)
        self.sentences.setVisible(len(sheet.sentences) > 1)
        self.out_of.set(f"Out of {rules.out_of:g}")

    def _change(self, **fields: Any) -> None:
        rules: Rules = replace(self._rules, **fields)
        rules = replace(rules, steps=tuple(sorted(rules.steps, key=lambda step: -step.score)))
        try:
            rules.check()
        except FluencyError as error:
            self.problem.say(str(error), Tone.ERROR)
        else:
            self.problem.hide()
            self._rules = rules
            self.changed.emit(rules)

    def _edit_step(self, number: int, field: str, typed: str) -> None:
        value = typed.strip() if field == "name" else self._number(typed)
        if value is not None:
            steps = list(self._rules.steps)
            steps[number] = replace(steps[number], **{field: value})
            self._change(steps=tuple(steps))

    def _add_step(self) -> None:
        """Halfway between the chosen row and the one above it."""
        steps, number = self._rules.steps, max(0, self.table.currentIndex().row())
        lower, upper = steps[number], steps[number - 1] if number else Step(BUCKETS[-1], self._rules.out_of)
        between = Step(round((lower.score + upper.score) / 2, 2), round((lower.points + upper.points) / 2, 2))
        self._change(steps=(*steps, between))

    def _remove_step(self) -> None:
        steps, number = list(self._rules.steps), self.table.currentIndex().row()
        if number >= 0 and len(steps) > 1:
            del steps[number]
            self._change(steps=(*steps[:-1], replace(steps[-1], score=BUCKETS[0])))

    def _ask_full_mark(self) -> None:
        old = self._rules.out_of
        typed = dialogs.ask_text(self, "Full mark", "The points in the table are scaled to it.", f"{old:g}")
        if typed and (new := self._number(typed)) is not None:
            steps = tuple(
                replace(step, points=round(step.points * new / old, 2)) for step in self._rules.steps
            )
            self._change(steps=steps, out_of=new)

    def _number(self, typed: str) -> float | None:
        with suppress(ValueError):
            if math.isfinite(number := float(typed.replace(",", "."))):
                return round(number, 2)
        self.problem.say(f"“{typed}” is not a number.", Tone.ERROR)
        return None


def _select(box: QComboBox, options: list[Any], chosen: object) -> None:
    box.setCurrentIndex(options.index(chosen) if chosen in options else -1)
