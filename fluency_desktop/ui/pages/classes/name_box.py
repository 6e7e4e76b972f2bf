"""A field that offers the names that there are, and takes a new one."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from fluency_desktop.ui.widgets.basics import combo
from fluency_desktop.ui.widgets.forms import name_field


def name_box(name: str, example: str) -> QComboBox:
    box = combo(name)
    field = name_field(example=example)
    field.setStyleSheet("padding: 0")
    box.setLineEdit(field)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setCompleter(None)  # type: ignore[arg-type]  # or typing “Week 1” would end as “Week 10”
    return box


def offer(box: QComboBox, names: list[str]) -> None:
    if names != [box.itemText(index) for index in range(box.count())]:
        typed = box.currentText()
        with QSignalBlocker(box):
            box.clear()
            box.addItems(names)
            box.setEditText(typed)
