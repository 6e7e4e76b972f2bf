"""A text to read aloud, in the largest letters at which all of it shows."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from fluency_desktop.ui.widgets.take.reading_text import ReadingText
from fluency_desktop.ui.widgets.theme import font

_SIZES = 44, 38, 34, 30, 28, 26, 24, 22, 21, 20, 19, 18
_LINE = 1.45  # as `ReadingText` sets its lines
_MEASURED_CHARACTERS = 6_000  # no screen holds more


class LargeText(ReadingText):
    """One that is too long even for the smallest letters scrolls."""

    def __init__(self) -> None:
        super().__init__(_SIZES[0], 1)
        self.pixels = _SIZES[0]
        self._shown: tuple[str, Sequence[str]] = "", ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_large(self, text: str, words: Sequence[str]) -> None:
        if (text, words) != self._shown:
            self._shown = text, words
            self._fit(is_new=True)

    def sizeHint(self) -> QSize:
        return QSize(200, 120)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit(is_new=False)

    def _fit(self, *, is_new: bool) -> None:
        # By its own size and not the viewport's, which a scroll bar would change.
        room, text = QRect(0, 0, self.width() - 24, 0), self._shown[0][:_MEASURED_CHARACTERS]

        def fits(pixels: int) -> bool:
            metrics = QFontMetrics(font(pixels, QFont.Weight.Medium))
            lines = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() / metrics.height()
            return round(lines) * round(pixels * _LINE) <= self.height() - 12

        pixels = next(filter(fits, _SIZES), _SIZES[-1])
        if is_new or pixels != self.pixels:
            self.pixels = pixels
            self.set_size(pixels, 1)
            self.show_text(*self._shown)
