"""The score-to-grade table and the rules beside it. Each change shows in the grades at once."""

import math
from collections import Counter
from contextlib import suppress
from typing import Any

from babel.numbers import parse_decimal
from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.grading.grades import GradeSheet
from fluency_desktop.library.grading.rules import DEFAULT_RULES, Preset, Retakes, Rules, Sentences, Step
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import current_locale, number, tr, tr_in, tr_later
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, Card, Label, combo, row
from fluency_desktop.ui.widgets.tables import Column, Index, RowsModel, TableView
from fluency_desktop.ui.widgets.theme import Tone, colours

_PRESETS = {
    Preset.PERCENT: tr_later("Percent"),
    Preset.OUT_OF_TEN: tr_later("Out of 10"),
    Preset.OUT_OF_FIVE: tr_later("Out of 5"),
    Preset.LETTERS: tr_later("Letters"),
    Preset.PASS_OR_NOT_YET: tr_later("Pass or not yet"),
}
_RETAKES = {
    Retakes.BEST: tr_later("The best take counts"),
    Retakes.LATEST: tr_later("The latest take counts"),
}
_SENTENCES = {
    Sentences.MEAN: tr_later("Average of the sentences"),
    Sentences.MEDIAN: tr_later("Median of the sentences"),
    Sentences.LOWEST: tr_later("The lowest sentence"),
}
_ACCURACY_WEIGHTS = {
    0.0: tr_later("Fluency alone"),
    0.25: tr_later("Fluency 75%, accuracy 25%"),
    0.5: tr_later("Fluency and accuracy alike"),
    0.75: tr_later("Fluency 25%, accuracy 75%"),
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
            combo(tr("Kind of grade")),
            combo(tr("Retakes")),
            combo(tr("Sentences")),
        )
        self.weights = combo(tr("What a take is graded on"))
        self.weights.addItems([*map(tr, _ACCURACY_WEIGHTS.values())])
        self.weights.setToolTip(
            tr("For accuracy, every word right is 5, and each tenth of the words wrong costs 1.")
        )
        self.weights.activated.connect(
            lambda index: self._change(accuracy_weight=[*_ACCURACY_WEIGHTS][index])
        )
        self.presets.setPlaceholderText(tr("Your own table"))
        self.presets.addItems([*map(tr, _PRESETS.values())])
        self.retakes.addItems([*map(tr, _RETAKES.values())])
        self.sentences.addItems([*map(tr, _SENTENCES.values())])
        self.model = _StepsModel(
            [
                Column(tr_in("lowest score", "From"), lambda step: number(step.score, ".2f")),
                Column(tr("Points"), lambda step: number(step.points, "g")),
                Column(tr("Name"), lambda step: step.name),
                Column(
                    tr("Students"),
                    lambda s: number(self._counts[s]) if self._counts[s] else "",
                    numeric=True,
                    colour=lambda _: colours().muted,
                ),
            ]
        )
        self.table = TableView(tr("The grade that each score earns"), self.model)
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
            Label(tr("Double-click to edit"), "caption"),
            STRETCH,
            Button(tr("Add a row"), self._add_step, role="quiet", icon="plus", bare=True),
            Button(tr("Remove the chosen row"), self._remove_step, role="quiet", icon="minus", bare=True),
            gap=0,
        )
        kind = row((self.presets, 1), self.out_of)
        items = kind, (self.table, 1), self.problem, tools, self.weights, self.retakes, self.sentences
        super().__init__(*items, title=tr("From score to grade"), margin=14)
        self.body.setSpacing(7)
        self.setFixedWidth(304)
        self.presets.setMinimumContentsLength(8)
        self.presets.activated.connect(self._take_preset)
        self.retakes.activated.connect(lambda index: self._change(retakes=list(_RETAKES)[index]))
        self.sentences.activated.connect(lambda index: self._change(sentences=list(_SENTENCES)[index]))
        self.model.edited.connect(self._edit_step)

    def show_sheet(self, sheet: GradeSheet) -> None:
        self._rules = rules = sheet.rules
        self._counts = Counter(rules.step_for(g.score) for g in sheet.grades if g.score is not None)
        if list(rules.steps) != self.model.rows:
            self.model.set_rows(rules.steps)
        self.table.viewport().update()
        tables = [(table.steps, table.out_of) for table in map(Preset.rules, _PRESETS)]
        _select(self.presets, tables, (rules.steps, rules.out_of))
        _select(self.retakes, list(_RETAKES), rules.retakes)
        _select(self.sentences, list(_SENTENCES), rules.sentences)
        _select(self.weights, list(_ACCURACY_WEIGHTS), rules.accuracy_weight)
        self.sentences.setVisible(len(sheet.sentences) > 1)
        self.out_of.set(tr("Out of {out_of:g}", out_of=rules.out_of))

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

    def _take_preset(self, index: int) -> None:
        table = list(_PRESETS)[index].rules()
        self._change(steps=table.steps, out_of=table.out_of)

    def _edit_step(self, place: int, field: str, typed: str) -> None:
        value = typed.strip() if field == "name" else self._number(typed)
        if value is not None:
            steps = list(self._rules.steps)
            steps[place] = replace(steps[place], **{field: value})
            self._change(steps=tuple(steps))

    def _add_step(self) -> None:
        """Halfway between the chosen row and the one above it."""
        steps, place = self._rules.steps, max(0, self.table.currentIndex().row())
        lower, upper = steps[place], steps[place - 1] if place else Step(BUCKETS[-1], self._rules.out_of)
        between = Step(round((lower.score + upper.score) / 2, 2), round((lower.points + upper.points) / 2, 2))
        self._change(steps=(*steps, between))

    def _remove_step(self) -> None:
        steps, place = list(self._rules.steps), self.table.currentIndex().row()
        if place >= 0 and len(steps) > 1:
            del steps[place]
            self._change(steps=(*steps[:-1], replace(steps[-1], score=BUCKETS[0])))

    def _ask_full_mark(self) -> None:
        old = self._rules.out_of
        typed = dialogs.ask_text(
            self, tr("Full mark"), tr("The points in the table are scaled to it."), number(old, "g")
        )
        if typed and (new := self._number(typed)) is not None:
            steps = tuple(
                replace(step, points=round(step.points * new / old, 2)) for step in self._rules.steps
            )
            self._change(steps=steps, out_of=new)

    def _number(self, typed: str) -> float | None:
        with suppress(ValueError):
            # Strict, or “3,5” would be read as 35 where the comma separates thousands.
            if math.isfinite(value := float(parse_decimal(typed.strip(), current_locale(), strict=True))):
                return round(value, 2)
        self.problem.say(tr("“{typed}” is not a number.", typed=typed), Tone.ERROR)
        return None


def _select(box: QComboBox, options: list[Any], chosen: object) -> None:
    box.setCurrentIndex(options.index(chosen) if chosen in options else -1)
