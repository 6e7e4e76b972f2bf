"""Why a take has its score: the anchors on either side of it, to listen to."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from fluency_desktop.library.anchors.listening import Neighbour, Neighbours, neighbours
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.takes.records import Take
from fluency_desktop.messages.anchors import origin_meaning
from fluency_desktop.messages.scale import bucket_name, score_text
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import STRETCH, Button, ElidedLabel, Label, column, row
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.theme import Tone


class _Reading(QFrame):
    def __init__(self, context: Context, title: str, note: str, path: Path | None) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self.title, self.note = Label(title, "strong", wrap=True), ElidedLabel(note, "caption")
        self.play = ClipButton(context, title, bare=True)
        self.play.path = path
        self.play.setEnabled(path is not None)
        self.setLayout(row(self.play, (column(self.title, self.note, gap=1), 1), gap=10, margin=10))


class WhyPopup(QFrame):
    def __init__(self, context: Context, parent: QWidget, take: Take, found: Neighbours) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._context = context
        self.setProperty("role", "popup")
        self.setAccessibleName(tr("Why this score?"))
        self.above = self._side(found.above, is_above=True)
        self.take = _Reading(
            context,
            tr("This take: {score}", score=score_text(take.score or 0)),
            take.student_name or tr("Unknown student"),
            context.library.audio.path(take.audio),
        )
        self.take.setProperty("tone", Tone.INFO.value)
        self.below = self._side(found.below, is_above=False)
        self.teach = Button(tr("Make it grade like me"), self._teach, icon="target")
        explanation = tr(
            "The app scores a take by comparing it with anchors: readings whose rating is known. These are "
            "the nearest that you can hear."
        )
        self.setLayout(
            column(
                Label(explanation, "muted", wrap=True),
                column(self.above, self.take, self.below, gap=6),
                row(Label(tr("Not where you would put it?"), "muted"), STRETCH, self.teach),
                margin=14,
            )
        )
        self.setMinimumWidth(420)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._context.player.source in {part.play.path for part in (self.above, self.take, self.below)}:
            self._context.player.stop()
        super().hideEvent(event)

    def _side(self, found: Neighbour | None, *, is_above: bool) -> _Reading:
        if not found:
            title = tr("Nothing more fluent to hear") if is_above else tr("Nothing less fluent to hear")
            return _Reading(self._context, title, tr("No example on this computer is beyond it."), None)
        rated = {"bucket": found.bucket, "rating": bucket_name(found.bucket)}
        title = (
            tr("More fluent: {bucket} {rating}", **rated)
            if is_above
            else tr("Less fluent: {bucket} {rating}", **rated)
        )
        return _Reading(self._context, title, origin_meaning(found.example.origin), found.example.path)

    def _teach(self) -> None:
        self.close()
        self._context.go("label")


class WhyButton(Button):
    """For teachers only, since the anchors may be other children's voices. It loads nothing until pressed."""

    def __init__(self, context: Context) -> None:
        super().__init__(tr("Why this score?"), self._load, role="quiet", icon="anchor")
        self._context = context
        self._take: Take | None = None
        self.popup: WhyPopup | None = None
        context.lock_changed.connect(self._show_state)
        self.hide()

    def show_take(self, take: Take | None) -> None:
        is_scored = take is not None and take.score is not None and take.score_model == current_model()
        before, self._take = self._take, take if is_scored else None
        if self._take != before:
            self._close()
        self._show_state()

    def hideEvent(self, event: QHideEvent) -> None:
        self._close()
        super().hideEvent(event)

    def _show_state(self) -> None:
        self.setVisible(self._take is not None and not self._context.is_locked)

    def _load(self) -> None:
        library = self._context.library
        if take := self._take:
            self._context.tasks.run(
                lambda: neighbours(library, take),
                lambda found: self._open(take, found),
                owner=self,
                key="why",
            )

    def _open(self, take: Take, found: Neighbours) -> None:
        if take != self._take or not self.isVisible():
            return
        self._close()
        # A child of the window, or the page's own keys would answer while it is open.
        self.popup = popup = WhyPopup(self._context, self.window(), take, found)
        popup.adjustSize()
        room, place = self.window().geometry(), self.mapToGlobal(QPoint(0, self.height() + 4))
        popup.move(
            max(room.left(), min(place.x(), room.right() - popup.width() - 12)),
            max(room.top(), min(place.y(), room.bottom() - popup.height())),
        )
        popup.show()
        popup.take.play.setFocus()

    def _close(self) -> None:
        if self.popup:
            self.popup.close()
            self.popup.deleteLater()
            self.popup = None
