"""The text of a running record. Its marks are drawn as on paper, so that marking a word moves no other."""

from functools import reduce
from itertools import groupby

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPaintEvent, QPen, QTextCharFormat
from PySide6.QtWidgets import QToolTip

from fluency_desktop.analysis.records import Analysis, Word, WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.messages.takes import word_finding
from fluency_desktop.translation import tr_in
from fluency_desktop.ui.widgets.basics import plain_tooltip
from fluency_desktop.ui.widgets.take.lanes import fault_tone
from fluency_desktop.ui.widgets.take.reading_text import Mark, ReadingText, pauses_and_extras
from fluency_desktop.ui.widgets.theme import Tone, colours, font, paint_icon

_PASSAGE_WORDS = 40
_ALL_LINES = 1000


class RecordText(ReadingText):
    def __init__(self) -> None:
        super().__init__(16, _ALL_LINES)
        self.record: RunningRecord | None = None
        self._doubtful: set[int] = set()

    def show_record(self, record: RunningRecord) -> None:
        """With other marks on the same analysis, it keeps its place."""
        is_same, self.record = self.record is not None and self.record.found is record.found, record
        self._doubtful = set(record.doubtful)
        words = [word.text for word in record.words]
        has_marks = record.was_followed or record.is_marked
        self._content = record.found.text or "", words, record.recounted if has_marks else None
        self.set_size(16 if len(words) > _PASSAGE_WORDS else 20, _ALL_LINES, 1.8)
        self._write()
        if not is_same:
            self.lit_word = None
            self.choose(range(0))
            self.verticalScrollBar().setValue(0)

    def word_in_next_line(self, word: int, *, is_back: bool) -> int:
        """The word itself, if its line is the first or the last."""
        cursor = self.word_cursor(range(word, word + 1))
        cursor.setPosition((cursor.anchor() + cursor.position()) // 2)
        while cursor.movePosition(cursor.MoveOperation.Up if is_back else cursor.MoveOperation.Down):
            if cursor.block().text().strip():
                return self.word_under(self.cursorRect(cursor).center()) or 0
        return word

    def paintEvent(self, event: QPaintEvent) -> None:
        if not ((record := self.record) and record.words):
            super().paintEvent(event)
            return
        corner = QPoint(self.viewport().width(), self.viewport().height() + self._line)
        in_view = range(self.word_under(QPoint(0, 0)) or 0, (self.word_under(corner) or 0) + 1)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in in_view:
                self._paint_behind(painter, record, number)
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in in_view:
                self._paint_over(painter, record, number)
            painter.setPen(QPen(QColor(colours().accent_text), 1.6))
            boxes = (self.word_box(number) for number in in_view if number in self.chosen)
            for _, line in groupby(boxes, QRectF.top):
                painter.drawRoundedRect(reduce(QRectF.united, line).adjusted(-2.5, -1, 2.5, 1), 5, 5)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self.record:
            word = self.word_under(event.pos())
            is_over = word is not None and self.word_box(word).contains(event.pos())
            text = word_finding(self.record, word) if word is not None and is_over else ""
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _paint_behind(self, painter: QPainter, record: RunningRecord, number: int) -> None:
        """The teacher's own marks stand on a wash, and the app's on none."""
        if number in record.marks and number < record.reached:
            word = record.words[number]
            painter.setPen(Qt.PenStyle.NoPen)
            tone = Tone.SUCCESS if word.status is WordStatus.READ else fault_tone(word)
            painter.setBrush(QColor(colours().wash(tone)))
            painter.drawRoundedRect(self.word_box(number).adjusted(-2, -1, 2, 1), 5, 5)

    def _paint_over(self, painter: QPainter, record: RunningRecord, number: int) -> None:
        theme, word = colours(), record.words[number]
        mark = record.marks.get(number) if number < record.reached else None
        is_last = number + 1 == record.reached and (
            record.last_word is not None or word is not record.words[-1]
        )
        is_told = word.told and word.status is WordStatus.SKIPPED
        if not (mark or is_told or is_last):
            return
        box = self.word_box(number)
        above = QRectF(box.center().x() - 30, box.top() - 11, 60, 12)
        painter.setFont(font(10, QFont.Weight.Bold))
        if is_told:
            painter.setPen(QColor(theme.warning))
            painter.drawText(above, Qt.AlignmentFlag.AlignCenter, tr_in("short for told", "T"))
        elif mark is WordMark.SELF_CORRECTED:
            painter.setPen(QColor(theme.success))
            painter.drawText(above, Qt.AlignmentFlag.AlignCenter, tr_in("short for self-corrected", "SC"))
        elif mark is WordMark.CORRECT:
            paint_icon(painter, "check", theme.success, above.adjusted(24, 0, -24, 0))
        if is_last:
            x, top, bottom = box.right() + 2.5, box.top() - 4, box.bottom() + 4
            painter.setPen(QPen(QColor(theme.text), 2))
            corners = (x - 6, top), (x, top), (x, bottom), (x - 6, bottom)
            painter.drawPolyline([QPointF(*corner) for corner in corners])

    def _marks_of(self, analysis: Analysis) -> dict[int, list[Mark]]:
        if not (self.record and self.record.was_followed):
            return {}
        return pauses_and_extras(self.record.found, is_brief=len(analysis.words) > _PASSAGE_WORDS)

    def _style_of(self, number: int, word: Word, plain: QTextCharFormat) -> QTextCharFormat | None:
        if (style := super()._style_of(number, word, plain)) or number not in self._doubtful:
            return style
        style = QTextCharFormat(plain)
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        style.setUnderlineColor(QColor(colours().text))
        return style

    def _layers(self) -> list[tuple[range, str, str]]:
        """The chosen words get an outline instead, which leaves their marks to be seen."""
        return super()._layers()[1:]
