"""Asks which classes should use a set from the board, with the preview of what it would do."""

from collections.abc import Collection, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.library.anchors.activation import preview
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.messages.learning import what_stays
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.anchors.preview import PreviewPanel
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Card, Label, column, row, scrolling
from fluency_desktop.ui.widgets.dialogs import Dialog
from fluency_desktop.ui.widgets.theme import Tone


class ActivationDialog(Dialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        set_id: int | None,
        title: str,
        classes: Sequence[SchoolClass],
        ticked: Collection[int],
    ) -> None:
        self._context, self._set_id = context, set_id
        self.panel = PreviewPanel(context)
        self.classes = {found.id: QCheckBox(found.name.replace("&", "&&")) for found in classes}
        for class_id, box in self.classes.items():
            box.setChecked(class_id in ticked)
            box.toggled.connect(self._load)
        choice = Card(scrolling(column(*self.classes.values(), STRETCH)), title=tr("Classes"), margin=14)
        choice.setFixedWidth(26 * choice.fontMetrics().averageCharWidth())
        super().__init__(
            parent,
            title,
            (row(choice, (self.panel, 1), gap=12), 1),
            accept=tr("Use these anchors"),
            width=940,
        )
        self.buttons.insertWidget(0, Label(what_stays(), "muted", wrap=True), 100)
        self.resize(min(1120, parent.window().width() - 40), min(660, parent.window().height() - 40))
        self.panel.loaded.connect(self._allow)
        self.finished.connect(context.player.stop)
        self._load()

    @property
    def class_ids(self) -> list[int]:
        return [class_id for class_id, box in self.classes.items() if box.isChecked()]

    def _load(self) -> None:
        library, set_id, class_ids = self._context.library, self._set_id, self.class_ids
        self.panel.load(lambda: preview(library, set_id, class_ids))

    def _allow(self) -> None:
        is_advised = self.panel.is_recommended
        self.accept_button.setEnabled(bool(self.panel.preview and self.class_ids))
        self.accept_button.setDefault(is_advised)
        self.accept_button.set(tr("Use these anchors"), role="primary" if is_advised else "normal")
        if not self.class_ids:
            self.panel.verdict.say(tr("Tick the classes that should use these anchors."), Tone.INFO)
