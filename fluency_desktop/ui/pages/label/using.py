"""The last two steps of the guided path: the preview, and the scale in use with the way back."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from fluency_desktop.library.anchors.activation import Advice, preview_learned
from fluency_desktop.library.anchors.switching import InUse, go_back, use_labels
from fluency_desktop.library.classes.classes import SchoolClass
from fluency_desktop.messages.learning import what_stays
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.pages.anchors.preview import PreviewPanel
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Button,
    Card,
    EmptyState,
    Glyph,
    Label,
    boxed,
    column,
    row,
)
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone


class PreviewStep(QStackedWidget):
    labels_wanted = Signal()
    used = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._classes: Sequence[SchoolClass] = ()
        self.panel = PreviewPanel(context)
        self.more = Button(tr("Label more"), self.labels_wanted.emit)
        self.use = Button("", self._use)
        label = Button(tr("Label takes"), self.labels_wanted.emit, role="primary")
        self.too_few = EmptyState("label", tr("Nothing to preview yet"), "", label)
        footer = row((Label(what_stays(), "muted", wrap=True), 1), self.more, self.use)
        self.addWidget(boxed(column((self.panel, 1), footer)))
        self.addWidget(self.too_few)
        self.panel.loaded.connect(self._allow)

    def load(self, classes: Sequence[SchoolClass]) -> None:
        self._classes, library = classes, self._context.library
        self.panel.load(lambda: preview_learned(library, [found.id for found in classes]))

    def _allow(self) -> None:
        found = self.panel.preview
        is_too_few = found is not None and found.advice is Advice.TOO_FEW
        self.use.setEnabled(found is not None and not is_too_few)
        self.use.set(
            tr_count(
                len(self._classes), "Use my scale for {count} class", "Use my scale for {count} classes"
            ),
            role="primary" if self.panel.is_recommended else "normal",
        )
        if found:
            self.too_few.text.setText(self.panel.verdict.text())
            self.setCurrentIndex(int(is_too_few))

    def _use(self) -> None:
        context, class_ids = self._context, [found.id for found in self._classes]

        def failed(error: Exception) -> None:
            self._allow()
            context.report(error)

        self.use.setEnabled(False)
        context.tasks.write(
            lambda: use_labels(context.library, class_ids), lambda _: self.used.emit(), failed, owner=self
        )


class InUseStep(QStackedWidget):
    preview_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._own: list[InUse] = []
        self.table = Table[InUse](
            tr("What each class is scored with"),
            [
                Column(tr("Class"), lambda use: use.school_class.name),
                Column(tr("Scored with"), lambda use: use.title, 300),
            ],
            sortable=False,
        )
        self.back = Button("", self._go_back, icon="undo")
        preview = Button(tr("See the preview"), self.preview_wanted.emit, role="primary")
        self.unused = EmptyState(
            "target",
            tr("Your scale is not in use"),
            tr("These classes are scored as the experts would. Nothing changes until you choose your scale."),
            preview,
        )
        headline, self.extent = (
            Label(tr("Your scale is in use"), "figure", wrap=True),
            Label("", "muted", wrap=True),
        )
        now = Card(
            row(Glyph("success", Tone.SUCCESS, 28), (headline, 1)),
            self.extent,
            (self.table, 1),
            row(self.back, STRETCH),
        )
        later = column(
            self._pointer(
                tr("Hear why"),
                tr("In Review, “Why this score?” plays the readings that a take lies between."),
                Button(tr("Open Review"), lambda: context.go("review")),
            ),
            self._pointer(
                tr("New labels, or a new class"),
                tr("Your scale stays as it is until you preview it and use it again."),
                Button(tr("Preview again"), self.preview_wanted.emit),
            ),
            self._pointer(
                tr("Adjust it by hand"),
                tr("Your scale is a set of anchors: takes that you labelled, to compare others with."),
                Button(tr("Open Anchors"), lambda: context.go("anchors")),
            ),
            STRETCH,
        )
        self.addWidget(self.unused)
        self.addWidget(boxed(row((now, 2), (later, 1), gap=12)))

    def show_uses(self, uses: list[InUse]) -> None:
        self._own = [use for use in uses if use.school_class.anchor_set_id is not None]
        self.setCurrentIndex(int(bool(self._own)))
        self.table.set_rows(uses)
        others = len(uses) - len(self._own)
        self.extent.setText(
            tr_count(
                others,
                "{count} class is still scored as the experts would. Preview again to include it.",
                "{count} classes are still scored as the experts would. Preview again to include them.",
            )
            if others
            else tr("It scores the takes that these classes have, and all that come.")
        )
        earlier = {use.earlier_title for use in self._own}
        self.back.setEnabled(True)
        self.back.set(
            tr("Go back to “{anchor_set}”", anchor_set=earlier.pop())
            if len(earlier) == 1
            else tr("Go back to what each class had before")
        )

    @staticmethod
    def _pointer(title: str, text: str, button: Button) -> Card:
        return Card(Label(text, "muted", wrap=True), row(button, STRETCH), title=title)

    def _go_back(self) -> None:
        context, class_ids = self._context, [use.school_class.id for use in self._own]

        def failed(error: Exception) -> None:
            self.back.setEnabled(True)
            context.report(error)

        self.back.setEnabled(False)  # a double click must not go back twice
        context.tasks.write(
            lambda: go_back(context.library, class_ids),
            lambda _: context.notify(
                tr("The earlier scores are back. Your labels are kept."), (tr("Undo"), context.undo)
            ),
            failed,
            owner=self,
        )
