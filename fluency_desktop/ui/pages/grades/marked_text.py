"""The text of a reading on paper, with marks that can be told apart in black and white."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from fluency_desktop.analysis.records import WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.widgets.paper import MARGIN, WIDTH, Paper
from fluency_desktop.ui.widgets.theme import LIGHT, font

_SIZES, _LINE = range(17, 10, -1), 1.65
_MOST_PIECES = 900  # more than a page holds
_KEY_HEIGHT = 26


class Look(Enum):
    PLAIN = auto()
    MISREAD = auto()
    SKIPPED = auto()
    TOLD = auto()
    SELF_CORRECTED = auto()
    NOT_REACHED = auto()


_KEY = {
    Look.MISREAD: tr_later("To practise"),
    Look.SKIPPED: tr_later("Left out"),
    Look.TOLD: tr_later("Needed help or more time"),
    Look.SELF_CORRECTED: tr_later("Put right by yourself"),
    Look.NOT_REACHED: tr_later("Not reached, which is fine"),
}


class Piece(NamedTuple):
    """A word, or what stands between two."""

    text: str
    look: Look
    before: str  # "", a space or a new line


class MarkedText:
    """In the largest letters that fit. Of what was not reached, a line is enough."""

    def __init__(self, paper: Paper, records: Sequence[RunningRecord], room: float) -> None:
        self._paper = paper
        pieces = list(islice(chain.from_iterable(map(pieces_of, records)), _MOST_PIECES))
        for pixels in _SIZES:
            lines, most = self._wrapped(pieces, pixels), max(1, int((room - _KEY_HEIGHT) / (_LINE * pixels)))
            read = max(
                (n for n, line in enumerate(lines, 1) if line[0][1].look is not Look.NOT_REACHED), default=0
            )
            if read <= most:
                break
        most = min(most, read + 1)
        self._pixels, self._lines, self._is_cut = pixels, lines[:most], len(lines) > most

    @property
    def height(self) -> float:
        return len(self._lines) * _LINE * self._pixels + _KEY_HEIGHT

    def draw(self) -> None:
        paper, end = self._paper, QPointF()
        for line in self._lines:
            top = paper.next(_LINE * self._pixels).top()
            for left, piece in line:
                end = QPointF(self._write(piece.text, piece.look, MARGIN + left, top, self._pixels), top)
        if self._is_cut:
            self._write(" …", Look.NOT_REACHED, end.x(), end.y(), self._pixels)
        looks = {piece.look for line in self._lines for _, piece in line}
        left, top = float(MARGIN), paper.next(_KEY_HEIGHT).top() + 8
        for look in filter(looks.__contains__, _KEY):
            left = self._write(tr(_KEY[look]), look, left, top, 10) + 20

    def _wrapped(self, pieces: Sequence[Piece], pixels: int) -> list[list[tuple[float, Piece]]]:
        """Each piece with its place in its line. Punctuation stays with its word."""
        width = self._paper.metrics(pixels).horizontalAdvance
        runs: list[list[Piece]] = []
        for piece in pieces:
            if piece.before or not runs:
                runs.append([])
            runs[-1].append(piece)
        lines: list[list[tuple[float, Piece]]] = []
        left, space = 0.0, 1.25 * width(" ")
        for run in runs:
            if not lines or run[0].before == "\n" or left + sum(width(piece.text) for piece in run) > WIDTH:
                lines.append([])
                left = 0.0
            for piece in run:
                lines[-1].append((left, piece))
                left += width(piece.text)
            left += space
        return lines

    def _write(self, text: str, look: Look, left: float, top: float, pixels: int) -> float:
        """Returns where it ends."""
        painter, width = self._paper.painter, self._paper.metrics(pixels).horizontalAdvance(text)
        box = QRectF(left - 1.5, top + 0.18 * pixels, width + 3, 1.3 * pixels)
        if look in (Look.MISREAD, Look.SKIPPED, Look.TOLD):
            self._paper.fill(box, LIGHT.warning_soft, 3)
        elif look is Look.SELF_CORRECTED:
            self._paper.fill(box, LIGHT.success_soft, 3)
        painter.setFont(font(pixels))
        painter.setPen(QColor(LIGHT.faint if look is Look.NOT_REACHED else LIGHT.text))
        painter.drawText(QPointF(left, top + 1.18 * pixels), text)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(LIGHT.warning), 1.1))
        if look is Look.MISREAD:
            painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
        elif look is Look.SKIPPED:
            painter.setPen(QPen(QColor(LIGHT.warning), 1, Qt.PenStyle.DotLine))
            painter.drawRoundedRect(box, 3, 3)
        elif look is Look.TOLD:
            painter.drawRoundedRect(box, 3, 3)
        elif look is Look.SELF_CORRECTED:
            painter.setPen(QPen(QColor(LIGHT.success), 1.2))
            tick = (-5, -2), (-2.5, 0.5), (2, -5)
            painter.drawPolyline([box.topRight() + QPointF(*corner) for corner in tick])
        return left + width


def pieces_of(record: RunningRecord) -> Iterator[Piece]:
    """The whole text, in its paragraphs."""
    text, done, before = record.found.text or "", 0, "\n"
    is_marked = record.figures.accuracy is not None
    for number, word in enumerate([*(record.words if is_marked else ()), None]):
        start = text.find(word.text, done) if word else len(text)
        if start < 0:
            continue
        look = _look(record, number) if word else Look.PLAIN
        is_past = is_marked and number > record.reached
        for between in re.findall(r"\s+|\S+", text[done:start]):
            if between.isspace():
                before = "\n" if between.count("\n") > 1 or before == "\n" else " "
            else:
                yield Piece(between, Look.NOT_REACHED if is_past else Look.PLAIN, before)
                before = ""
        if word:
            yield Piece(word.text, look, before)
            done, before = start + len(word.text), ""


def _look(record: RunningRecord, number: int) -> Look:
    word = record.words[number]
    if word.status is WordStatus.NOT_REACHED:
        return Look.NOT_REACHED
    if word.optional:
        return Look.PLAIN
    if word.status is WordStatus.SKIPPED:
        return Look.TOLD if word.told else Look.SKIPPED
    if word.status is WordStatus.MISREAD:
        return Look.MISREAD
    return Look.SELF_CORRECTED if record.marks.get(number) is WordMark.SELF_CORRECTED else Look.PLAIN
