"""Pages of a PDF, filled from the top down. They are light in any theme, and any thread may draw them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from babel.dates import format_date
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageSize, QPainter, QPdfWriter, QPen

from fluency_desktop.exchange.formats.saving import saving
from fluency_desktop.paths import APP_NAME
from fluency_desktop.translation import current_locale, tr
from fluency_desktop.ui.widgets.theme import LIGHT, font, light_colours

# A4 at 96 dots an inch, so that sizes are those of the window.
_DOTS, PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 96, 794, 1123, 56
WIDTH = PAGE_WIDTH - 2 * MARGIN
_TOP, _BOTTOM = 48.0, PAGE_HEIGHT - 66.0
_Align, _Weight = Qt.AlignmentFlag, QFont.Weight
_WRAPPED = Qt.TextFlag.TextWordWrap
# Without this mark, a name in Arabic pulls the digits after it out of their date.
_LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"


@contextmanager
def printing(path: Path, title: str) -> Iterator[Paper]:
    """What is drawn inside is saved whole, or not at all."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_DOTS)
    writer.setCreator(APP_NAME)
    writer.setTitle(title)
    with QPainter(writer) as painter, light_colours():
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paper = Paper(writer, painter)
        yield paper
        paper.end_page()
    with saving(path) as partial:
        partial.write_bytes(buffer.data().data())


def side_by_side(box: QRectF, count: int, gap: float = 10) -> list[QRectF]:
    step = (box.width() + gap) / count
    return [QRectF(box.left() + place * step, box.top(), step - gap, box.height()) for place in range(count)]


class Paper:
    """`top` is how far down the page is filled. `footnote` ends each page, in two lines at most."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self.painter = writer, painter
        self.top, self.footnote = _TOP, ""

    @property
    def room(self) -> float:
        return _BOTTOM - self.top

    def next(self, height: float) -> QRectF:
        """The next strip of the page's width. It is on a new page if this one has no room for it."""
        self.keep_together(height)
        self.top += height
        return QRectF(MARGIN, self.top - height, WIDTH, height)

    def keep_together(self, height: float) -> None:
        if height > self.room and self.top > _TOP:
            self.new_page()

    def new_page(self) -> None:
        self.end_page()
        self._writer.newPage()
        self.top = _TOP

    def end_page(self) -> None:
        box = QRectF(MARGIN, _BOTTOM + 12, WIDTH, 28)
        self.rule(box.top() - 4)
        self.wrapped(self.footnote, box.adjusted(0, 0, -200, 0), 9, LIGHT.muted)
        made = tr("{app}, {date}", app=APP_NAME, date=format_date(date.today(), "long", current_locale()))
        self.line(made, box.adjusted(0, 0, 0, -16), 9, LIGHT.muted, align=_Align.AlignRight)

    def heading(self, kind: str, title: str, *facts: str) -> None:
        self.line(kind.upper(), self.next(18), 11, LIGHT.accent_text, _Weight.Bold)
        self.line(title, self.next(38), 28, weight=_Weight.Bold)
        self.line(" · ".join(_LEFT_TO_RIGHT + fact for fact in facts), self.next(22), 14, LIGHT.muted)
        self.top += 12

    def title(self, text: str, keep_with: float = 40) -> QRectF:
        """Of a section, whose first `keep_with` dots stay on its page."""
        self.top += 14
        self.keep_together(26 + keep_with)
        self.line(text, box := self.next(26), 15, weight=_Weight.Bold)
        return box

    def figures(self, figures: Sequence[tuple[str, str]]) -> None:
        """A row of cards, each a figure over its caption."""
        for (figure, caption), card in zip(figures, side_by_side(self.next(68), len(figures)), strict=True):
            self.fill(card, LIGHT.well, 10)
            card = card.adjusted(14, 8, -6, -8)
            fits = (
                p
                for p in (26, 20, 17)
                if self.metrics(p, _Weight.Bold).horizontalAdvance(figure) < card.width()
            )
            self.line(figure, card.adjusted(0, 0, 0, -18), next(fits, 14), weight=_Weight.Bold)
            self.line(caption, card.adjusted(0, 34, 0, 0), 11, LIGHT.muted)

    def line(
        self,
        text: str,
        box: QRectF,
        pixels: int,
        colour: str = LIGHT.text,
        weight: QFont.Weight = _Weight.Normal,
        align: Qt.AlignmentFlag = _Align.AlignLeft,
    ) -> None:
        """Cut short to fit the box."""
        self.painter.setFont(font(pixels, weight))
        self.painter.setPen(QColor(colour))
        metrics, text = self.painter.fontMetrics(), " ".join(text[:400].split())
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self.painter.drawText(box, align | _Align.AlignVCenter, fitted)

    def wrapped(self, text: str, box: QRectF, pixels: int, colour: str = LIGHT.text) -> None:
        self.painter.setFont(font(pixels))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(box, _WRAPPED, text)

    def height_of(self, text: str, pixels: int, width: float = WIDTH) -> float:
        """When it is `wrapped`."""
        return self.metrics(pixels).boundingRect(QRectF(0, 0, width, 0), _WRAPPED, text).height()

    def metrics(self, pixels: int, weight: QFont.Weight = _Weight.Normal) -> QFontMetricsF:
        return QFontMetricsF(font(pixels, weight), self._writer)

    def rule(self, height: float, left: float = MARGIN) -> None:
        self.painter.setPen(QPen(QColor(LIGHT.line), 1))
        self.painter.drawLine(QLineF(left, height, MARGIN + WIDTH, height))

    def fill(self, box: QRectF, colour: QColor | str, radius: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawRoundedRect(box, radius, radius)
