"""The text of a reading, with its pauses, faults and repeats marked, and the sounding word lit."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from fluency_desktop.analysis.records import Analysis, ExtraKind, Status, Word, WordStatus
from fluency_desktop.analysis.stumbles import LEAST_STALL, word_after
from fluency_desktop.analysis.text.optional import OptionalKind, optional_text
from fluency_desktop.messages.takes import fault_name
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.take.drawn_take import EXTRA_NAMES
from fluency_desktop.ui.widgets.take.lanes import fault_tone, pause_text
from fluency_desktop.ui.widgets.theme import Tone, colours, font

Mark = tuple[str, Tone]
_PILL_HEIGHT = 19
_BREATH = {False: LEAST_STALL, True: 2.0}  # seconds, by whether it is at punctuation


def marks_before(analysis: Analysis) -> dict[int, list[Mark]]:
    """What happened before each word, by its number; one past the last word stands for the end."""
    marks, words = defaultdict(list), analysis.words
    for number, (this, following) in enumerate(pairwise([*map(fault_name, words), ""])):
        if this and following != this:
            marks[number + 1].append((this, fault_tone(words[number])))
    for number, heard in pauses_and_extras(analysis).items():
        marks[number] += heard
    if unread := [number for number, word in enumerate(words) if word.status is WordStatus.NOT_REACHED]:
        marks[unread[0]].append((tr("time was up") if analysis.time_limit else tr("end"), Tone.INFO))
    return dict(marks)


def pauses_and_extras(analysis: Analysis, *, is_brief: bool = False) -> dict[int, list[Mark]]:
    """As `marks_before`. Brief ones leave out a mere breath, and give a pause by its length."""
    events: list[tuple[float, int, Mark]] = []
    for pause in analysis.pauses:
        if pause.after_word is not None and not (is_brief and pause.duration < _BREATH[pause.at_punctuation]):
            text = pause_text(pause, is_named=not (pause.at_punctuation or is_brief))
            tone = Tone.NEUTRAL if pause.at_punctuation else Tone.WARNING
            events.append((pause.start, word_after(analysis, pause), (text, tone)))
    for extra in analysis.extras:
        outside = {ExtraKind.BEFORE: 0, ExtraKind.AFTER: len(analysis.words)}
        tone = Tone.NEUTRAL if extra.kind in outside else Tone.ERROR
        events.append((extra.start, outside.get(extra.kind, extra.word), (tr(EXTRA_NAMES[extra.kind]), tone)))
    marks = defaultdict(list)
    for _, number, mark in sorted(events):
        marks[min(max(number, 0), len(analysis.words))].append(mark)
    return dict(marks)


class ReadingText(QTextEdit):
    words_chosen = Signal(object)  # a range of word numbers, by a click or a drag
    choice_changed = Signal()

    def __init__(self, pixels: int, most_lines: int) -> None:
        super().__init__()
        self.marks: dict[int, list[Mark]] = {}
        self.lit_word: int | None = None
        self._content: tuple[str, Sequence[str], Analysis | None] = ("", (), None)
        self._places: list[tuple[int, int]] = []
        self.chosen = range(0)
        self._pressed: int | None = None
        self.setObjectName("reading")
        self.setAccessibleName(tr("The text"))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(4)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.set_size(pixels, most_lines)

    def set_size(self, pixels: int, most_lines: int, spacing: float = 1.45) -> None:
        self._font, self._most_lines = font(pixels, QFont.Weight.Medium), most_lines
        self._line = round(pixels * spacing)
        self.updateGeometry()

    def show_text(self, text: str, words: Sequence[str] = (), analysis: Analysis | None = None) -> None:
        """`words` are the text's words in order; an analysis of a scored reading adds its marks."""
        is_read = analysis and analysis.words and analysis.status in (Status.SCORED, Status.INCOMPLETE)
        self._content = text, words, analysis if is_read else None
        self.chosen, self.lit_word = range(0), None
        self._write()
        self.verticalScrollBar().setValue(0)

    def light(self, word: int | None) -> None:
        if word != self.lit_word:
            self.lit_word = word
            self._highlight(range(0) if word is None else range(word, word + 1))

    def choose(self, words: range) -> None:
        self.chosen = words
        self._highlight(words)
        self.choice_changed.emit()

    def sizeHint(self) -> QSize:
        return QSize(200, min(round(self.document().size().height()), self._most_lines * self._line + 6) + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, min(self.sizeHint().height(), 2 * self._line + 8))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._content[0] and self._colours is not colours():
            self._write()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.lit_word is not None and self.lit_word < len(self._places):
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours().accent))
                painter.drawRoundedRect(self.word_box(self.lit_word).adjusted(-3, -1, 3, 1), 6, 6)
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.word_under(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if words := self._dragged(event):
            self.choose(words)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        words, self._pressed = self._dragged(event), None
        if words:
            self.words_chosen.emit(words)

    def word_cursor(self, words: range) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._places[words[0]][0])
        cursor.setPosition(self._places[words[-1]][1], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def word_box(self, word: int) -> QRectF:
        """In the viewport. Of a word that is broken over two lines, its first part."""
        cursor = self.word_cursor(range(word, word + 1))
        end = self.cursorRect(cursor)
        cursor.setPosition(cursor.anchor())
        start = self.cursorRect(cursor)
        right = end.left() if end.top() == start.top() else self.viewport().width() - 4
        return QRectF(start.left(), start.top(), right - start.left(), start.height())

    def word_under(self, point: QPoint) -> int | None:
        position = self.cursorForPosition(point).position()
        return max(0, bisect_right(self._places, position, key=lambda p: p[0]) - 1) if self._places else None

    def _dragged(self, event: QMouseEvent) -> range:
        if self._pressed is None or (word := self.word_under(event.position().toPoint())) is None:
            return range(0)
        return range(min(word, self._pressed), max(word, self._pressed) + 1)

    def _marks_of(self, analysis: Analysis) -> dict[int, list[Mark]]:
        return marks_before(analysis)

    def _style_of(self, number: int, word: Word, plain: QTextCharFormat) -> QTextCharFormat | None:
        """None for a plain word."""
        if not fault_name(word):
            return None
        style = QTextCharFormat(plain)
        style.setForeground(QColor(self._colours.tone(fault_tone(word))))
        if word.status is WordStatus.MISREAD:
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        elif word.told:
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        else:
            style.setFontStrikeOut(True)
        return style

    def _layers(self) -> list[tuple[range, str, str]]:
        """The words that are highlighted, with their ground and their ink."""
        lit = range(0) if self.lit_word is None else range(self.lit_word, self.lit_word + 1)
        return [(self.chosen, colours().accent_soft, colours().text), (lit, colours().accent, "white")]

    def _write(self) -> None:
        text, words, analysis = self._content
        self._colours, self._places = colours(), []
        self.marks = self._marks_of(analysis) if analysis else {}
        scrolled = self.verticalScrollBar().value()
        self.clear()
        plain = QTextCharFormat()
        plain.setFont(self._font)
        muted = QTextCharFormat(plain)
        muted.setForeground(QColor(self._colours.muted))
        muted.setFontWeight(QFont.Weight.Normal)
        muted.setFontItalic(True)
        optional = [each for each in optional_text(text) if words and each.kind is not OptionalKind.BLANK]
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        spacing = cursor.blockFormat()
        spacing.setLineHeight(self._line, spacing.LineHeightTypes.FixedHeight.value)
        cursor.setBlockFormat(spacing)
        done, waiting, waiting_units = 0, "", 0
        pill_style = cache(self._pill_style)

        def add(piece: str) -> None:
            """Plain text is gathered and inserted in one go, which keeps a long passage quick."""
            nonlocal waiting, waiting_units
            piece = piece.replace("\r", "")
            waiting, waiting_units = (
                waiting + piece,
                waiting_units + len(piece.encode("utf-16-le", "replace")) // 2,
            )

        def flush(style: QTextCharFormat = plain) -> None:
            nonlocal waiting, waiting_units
            cursor.insertText(waiting, style)
            waiting, waiting_units = "", 0

        def add_text(start: int, end: int) -> None:
            """These characters of the text, with the optional ones muted."""
            first = bisect_right(optional, start, key=lambda each: each.end)
            for each in optional[first : bisect_left(optional, end, key=lambda each: each.start)]:
                add(text[start : each.start])
                flush()
                add(text[max(start, each.start) : min(end, each.end)])
                flush(muted)
                start = each.end
            add(text[start:end])

        for number, word in enumerate([*words, ""]):
            start = max(done, text.find(word, done)) if word else len(text)
            between = text[done:start]
            if number in self.marks:
                # A mark stands after the punctuation of the word before it.
                cut = len(between.split()[0]) if number and between[:1].strip() else 0
                add_text(done, done + cut)
                add(" " if number else "")
                flush()
                for mark in self.marks[number]:
                    cursor.insertImage(pill_style(mark))
                add("" if between[cut:][:1].isspace() else " ")
                done += cut
            add_text(done, start)
            fault = self._style_of(number, analysis.words[number], plain) if word and analysis else None
            if fault:
                flush()
            first = cursor.position() + waiting_units
            if fault:
                add(word)
            else:
                add_text(start, start + len(word))
            self._places.append((first, cursor.position() + waiting_units))
            if fault or not word:
                flush(fault or plain)
            done = start + len(word)
        self._places.pop()
        statuses = [word.status for word in analysis.words] if analysis else []
        if WordStatus.NOT_REACHED in statuses:
            cursor.setPosition(
                self._places[statuses.index(WordStatus.NOT_REACHED)][0], cursor.MoveMode.KeepAnchor
            )
            faint = QTextCharFormat()
            faint.setForeground(QColor(self._colours.faint))
            cursor.mergeCharFormat(faint)
        cursor.endEditBlock()
        self.document().size()  # lays it all out, or a long text could not be scrolled back yet
        self.verticalScrollBar().setValue(scrolled)
        described = (
            tr("{mark} after {word}", mark=name, word=words[number - 1])
            if number
            else tr("{mark} at the start", mark=name)
            for number in sorted(self.marks)[:40]
            for name, _ in self.marks[number]
        )
        self.setAccessibleDescription("; ".join(described))
        self._highlight(range(0))

    def _pill_style(self, mark: Mark) -> QTextImageFormat:
        name, tone = mark
        image, address = (
            _pill(name, colours().tone(tone), colours().wash(tone), self.devicePixelRatioF()),
            f"mark:{tone}/{name.replace(' ', '')}",
        )
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), image)
        style = QTextImageFormat()
        style.setFont(self._font)
        style.setName(address)
        style.setWidth(image.width() / image.devicePixelRatio())
        style.setHeight(_PILL_HEIGHT)
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        return style

    def _highlight(self, bring_into_view: range) -> None:
        count, layers = len(self._places), []
        for words, ground, ink in self._layers():
            if words and words.stop <= count:
                layer = QTextEdit.ExtraSelection()
                layer.cursor = self.word_cursor(words)
                layer.format.setBackground(QColor(ground))
                layer.format.setForeground(QColor(ink))
                layers.append(layer)
        self.setExtraSelections(layers)
        self.viewport().update()
        if bring_into_view and bring_into_view.stop <= count:
            box = self.cursorRect(self.word_cursor(bring_into_view[:1]))
            if not 0 <= box.center().y() <= self.viewport().height() - self._line / 3:
                # Where there is room, the line before stays in view.
                above = 6 + self._line * (self.viewport().height() > 4 * self._line)
                self.verticalScrollBar().setValue(self.verticalScrollBar().value() + box.top() - above)


@lru_cache(256)
def _pill(text: str, colour: str, ground: str, sharpness: float) -> QImage:
    type_face = font(11, QFont.Weight.DemiBold)
    box = QRectF(1, 0, QFontMetrics(type_face).horizontalAdvance(text) + 14, _PILL_HEIGHT)
    image = QImage(
        QSize(round(box.width() + 2), _PILL_HEIGHT) * sharpness, QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(sharpness)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ground))
        painter.drawRoundedRect(box, _PILL_HEIGHT / 2, _PILL_HEIGHT / 2)
        painter.setFont(type_face)
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return image
