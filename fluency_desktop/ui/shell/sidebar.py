"""The list of pages at the left of the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QWidget

from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.registry import PageEntry, Section
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Label, boxed, column, row
from fluency_desktop.ui.widgets.theme import ICONS


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(
        self, pages: Sequence[PageEntry], toggle_lock: Callable[[], object], show_help: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setAccessibleName(tr("Pages"))
        self.setFixedWidth(184)
        self.buttons = {page.key: self._button(page, number) for number, page in enumerate(pages, 1)}
        self.lock_button = Button("", toggle_lock, role="navigation", icon="lock")
        self.help_button = Button(tr("Help"), show_help, role="navigation", icon="info")
        self.help_button.setShortcut("F1")
        self._sections: dict[Section, QWidget] = {}
        titles = {Section.LEARNER: tr("Learner"), Section.TEACHER: tr("Teacher"), Section.FOOT: ""}
        for section, title in titles.items():
            heading = Label(title.upper())
            heading.setContentsMargins(11, 14, 0, 4)
            buttons = [self.buttons[page.key] for page in pages if page.section is section]
            self._sections[section] = boxed(column(*([heading] if title else []), *buttons, gap=2))
        logo = Label()
        logo.setPixmap(QIcon(str(ICONS / "app.svg")).pixmap(30, 30))
        brand = row(6, logo, Label("Fluency", "brand"), STRETCH, gap=10)
        learner, teacher, foot = self._sections.values()
        last = self.help_button, self.lock_button
        self.setLayout(column(8, brand, 4, learner, teacher, STRETCH, foot, *last, gap=2, margin=12))

    def mark(self, key: str) -> None:
        for other, button in self.buttons.items():
            button.setChecked(other == key)

    def show_lock(self, *, has_pin: bool, is_locked: bool) -> None:
        self.lock_button.set(tr("Teacher…") if is_locked else tr("Lock for learners"))
        self.lock_button.setVisible(has_pin)
        for section in (Section.TEACHER, Section.FOOT):
            self._sections[section].setVisible(not is_locked)

    def _button(self, page: PageEntry, number: int) -> Button:
        button = Button(
            tr(page.title), partial(self.chosen.emit, page.key), role="navigation", icon=page.icon
        )
        button.setCheckable(True)
        if number < 10:
            button.setShortcut(f"Ctrl+{number}")
            button.setToolTip(button.shortcut().toString(button.shortcut().SequenceFormat.NativeText))
        return button
