"""Draws a take along a time axis: its sound, pitch, pauses, words and pace. Only what is in view is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPen, QPolygonF

from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.records import ExtraKind, Span, Word, WordStatus
from fluency_desktop.messages.takes import fault_name
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.take.drawn_take import EXTRA_NAMES, DrawnTake, Floats
from fluency_desktop.ui.widgets.theme import Tone, colours, font, translucent

BAR_PITCH = 3
_CENTRE = Qt.AlignmentFlag.AlignCenter
_TICK_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600)
_WORDS_FROM = 30  # pixels a second; below it, sentences are drawn instead
_PITCH_OCTAVES = 0.85  # shown each way from the speaker's own middle
_TOP_RATE = 7.0


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(max(0.0, seconds)), 60)
    return f"{minutes}:{rest:02}"


def pause_text(pause: Span, *, is_named: bool) -> str:
    if is_named:
        return tr("pause {seconds:.1f} s", seconds=pause.duration)
    return tr("{seconds:.1f} s", seconds=pause.duration)


def fault_tone(word: Word) -> Tone:
    return Tone.WARNING if word.told else Tone.ERROR


@dataclass(frozen=True)
class Lane:
    take: DrawnTake
    name: str
    colour: str
    wave: QRectF
    words: QRectF
    start: float  # the time at its left edge
    scale: float  # pixels a second

    @property
    def end(self) -> float:
        return self.start + self.wave.width() / self.scale

    @property
    def shows_words(self) -> bool:
        return self.scale >= _WORDS_FROM

    @property
    def whole(self) -> QRectF:
        return self.wave.united(self.words)

    def x(self, seconds: float) -> float:
        return self.wave.left() + (seconds - self.start) * self.scale

    def seconds(self, x: float) -> float:
        return self.start + (x - self.wave.left()) / self.scale

    def box(self, span: Span, strip: QRectF) -> QRectF:
        return QRectF(self.x(span.start), strip.top(), span.duration * self.scale, strip.height())

    def visible[S: Span](self, spans: Sequence[S]) -> list[S]:
        start, end, least = self.start, self.end, 1 / self.scale
        return [span for span in spans if span.end > start and span.start < end and span.duration > least]

    def visible_words(self) -> Iterator[tuple[int, Span]]:
        take = self.take
        for index in np.flatnonzero((take.word_ends > self.start) & (take.word_starts < self.end)).tolist():
            yield int(take.word_numbers[index]), Span(take.word_starts[index], take.word_ends[index])

    def times(self, step: float) -> Floats:
        """Multiples of `step` across the view, so that nothing shimmers as it scrolls."""
        return np.arange(np.floor(self.start / step), np.ceil(self.end / step) + 1) * step

    def polygon(self, times: Floats, heights: Floats) -> QPolygonF:
        xs = self.wave.left() + (times - self.start) * self.scale
        return QPolygonF([QPointF(x, y) for x, y in zip(xs.tolist(), heights.tolist(), strict=True)])


def paint_lane(painter: QPainter, lane: Lane) -> None:
    painter.setFont(font(11, QFont.Weight.Medium))
    _paint_sound(painter, lane)
    if lane.take.analysis:
        _paint_pauses(painter, lane)
        if lane.shows_words:
            _paint_pitch(painter, lane)
        _paint_faults(painter, lane)
        (_paint_words if lane.shows_words else _paint_sentences)(painter, lane)
        for extra in lane.visible(lane.take.analysis.extras):
            if lane.shows_words or extra.kind in (
                ExtraKind.BEFORE,
                ExtraKind.AFTER,
            ):  # or it hides a sentence
                _chip(
                    painter, lane.box(extra, lane.words), tr(EXTRA_NAMES[extra.kind]), colours().error, 0.16
                )
        _paint_time_up(painter, lane)


def paint_links(painter: QPainter, upper: Lane, lower: Lane) -> None:
    """A ribbon from each word to the same word in the other reading."""
    if not (upper.shows_words and lower.take.analysis):
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colours().faint, 0.2))
    top, bottom, words = upper.words.bottom() + 1, lower.words.top() - 1, lower.take.analysis.words
    for number, span in upper.visible_words():
        other = words[number] if number < len(words) else None
        if other and other.start is not None and other.end is not None:
            corners = (
                (upper.x(span.start) + 3, top), (upper.x(span.end) - 3, top),
                (lower.x(other.end) - 3, bottom), (lower.x(other.start) + 3, bottom),
            )  # fmt: skip
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))


def paint_pace(painter: QPainter, lane: Lane, box: QRectF) -> None:
    times = lane.times(5 / lane.scale)
    rates = lane.take.rate_at(times, max(0.6, 14 / lane.scale))
    line = lane.polygon(times, box.bottom() - np.clip(rates / _TOP_RATE, 0, 1) * box.height())
    area = QPolygonF(line)
    area.append(QPointF(lane.x(times[-1]), box.bottom()))
    area.append(QPointF(lane.x(times[0]), box.bottom()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(lane.colour, 0.12))
    painter.drawPolygon(area)
    painter.setPen(QPen(QColor(lane.colour), 1))
    painter.drawPolyline(line)
    level = box.bottom() - 4 / _TOP_RATE * box.height()
    painter.setPen(QPen(QColor(colours().faint), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(box.left(), level, box.right() - 76, level))
    painter.setPen(QColor(colours().muted))
    painter.setFont(font(11))
    painter.drawText(QPointF(box.right() - 72, level + 4), tr("4 syllables/s"))


def paint_axis(painter: QPainter, lane: Lane, box: QRectF) -> None:
    step = next((step for step in _TICK_SECONDS if step * lane.scale >= 72), _TICK_SECONDS[-1])
    painter.setFont(font(11))
    for seconds in lane.times(step).tolist():
        x = round(lane.x(seconds)) + 0.5
        if seconds >= 0 and x < box.right() - 30:
            painter.setPen(QColor(colours().outline))
            painter.drawLine(QLineF(x, box.top() + 3, x, box.bottom() - 2))
            painter.setPen(QColor(colours().muted))
            is_short = lane.take.duration < 60 or step < 1
            text = tr("{seconds:g} s", seconds=round(seconds, 2)) if is_short else clock(seconds)
            painter.drawText(QPointF(x + 4, box.bottom() - 2), text)


def paint_bars(painter: QPainter, xs: Floats, peaks: Floats, box: QRectF, colour: QColor) -> None:
    middle, reaches = box.center().y(), np.maximum(0.5, peaks**0.7 * (box.height() / 2 - 2))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    bars = zip(np.round(xs + 1e-6).tolist(), reaches.tolist(), strict=True)
    painter.drawRects([QRectF(x, middle - reach, BAR_PITCH - 1, 2 * reach) for x, reach in bars])
    painter.restore()


def _paint_sound(painter: QPainter, lane: Lane) -> None:
    edges = lane.times(BAR_PITCH / lane.scale)
    inside = (edges[:-1] >= 0) & (edges[:-1] < lane.take.duration)
    xs = round(lane.x(edges[0])) + BAR_PITCH * np.arange(len(edges) - 1.0)
    opacity = 0.5 if len(lane.take.pitch) and lane.shows_words else 0.85
    paint_bars(
        painter, xs[inside], lane.take.loudness(edges)[inside], lane.wave, translucent(lane.colour, opacity)
    )


def _paint_pauses(painter: QPainter, lane: Lane) -> None:
    """A pause in mid-phrase is hatched as well as coloured."""
    theme = colours()
    hatching = QBrush(translucent(theme.warning, 0.22), Qt.BrushStyle.BDiagPattern)
    washes = {True: translucent(theme.faint, 0.12), False: translucent("#f5a524", 0.16)}
    for pause in lane.visible(lane.take.analysis.pauses if lane.take.analysis else ()):
        box, is_usual = lane.box(pause, lane.wave), pause.at_punctuation or pause.after_word is None
        painter.fillRect(box, washes[is_usual])
        if not is_usual and box.width() > 4:
            painter.fillRect(box, hatching)
        if box.width() >= 26:
            text = pause_text(pause, is_named=box.width() > 80)
            painter.setPen(QColor(theme.muted if is_usual else theme.warning))
            place = (
                lane.box(pause, lane.words) if lane.shows_words else box.adjusted(0, 0, 0, -box.height() / 2)
            )
            painter.drawText(place, _CENTRE, text)


def _paint_pitch(painter: QPainter, lane: Lane) -> None:
    measures = lane.take.analysis.measures if lane.take.analysis else None
    if not (measures and measures.pitch_median):
        return
    times = lane.times(FRAME_SECONDS * max(1, round(2 / lane.scale / FRAME_SECONDS)))
    hertz = lane.take.pitch_at(times)
    octaves = np.log2(np.maximum(hertz, 1) / measures.pitch_median)
    heights = lane.wave.center().y() - octaves / _PITCH_OCTAVES * lane.wave.height() / 2
    # A curve breaks where the voice stops, and where the tracker jumps.
    voiced = np.flatnonzero(np.abs(octaves) < _PITCH_OCTAVES)
    breaks = np.flatnonzero((np.diff(voiced) > 1) | (np.abs(np.diff(octaves[voiced])) > 0.35)) + 1
    pen = QPen(QColor(colours().text), 1.7)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    for run in np.split(voiced, breaks):
        if len(run) > 2:
            painter.drawPolyline(lane.polygon(times[run], heights[run]))


def _paint_words(painter: QPainter, lane: Lane) -> None:
    words = lane.take.analysis.words if lane.take.analysis else ()
    for number, span in lane.visible_words():
        box, theme = lane.box(span, lane.words), colours()
        if fault_name(word := words[number]):
            colour = theme.tone(fault_tone(word))
            _chip(painter, box, word.text, colour, 0.16)
            # Underlined too, for those who cannot tell the colours apart.
            painter.fillRect(box.adjusted(3, box.height() - 2, -3, 0), QColor(colour))
        elif word.status is WordStatus.NOT_REACHED:
            _chip(painter, box, word.text, theme.faint, 0.14)
        else:
            _chip(painter, box, word.text, lane.colour, 0.14, theme.text)


def _paint_faults(painter: QPainter, lane: Lane) -> None:
    """At any zoom. A word that has no time of its own is a line after the word before it."""
    record, gap = lane.take.record, None
    if not (record and record.was_followed):
        return
    for word, found in zip(record.words, record.found.words, strict=True):
        start, end = (gap, gap) if found.start is None else (found.start, found.end)
        gap = end
        if start is None or end is None or end < lane.start or start > lane.end or not fault_name(word):
            continue
        box, colour = lane.box(Span(start, end), lane.wave), colours().tone(fault_tone(word))
        if end > start:
            painter.fillRect(box, translucent(colour, 0.1 if lane.shows_words else 0.3))
        else:
            painter.fillRect(box.adjusted(0, 0, 1.5, 0), QColor(colour))


def _paint_time_up(painter: QPainter, lane: Lane) -> None:
    """What follows the limit of a timed reading is veiled."""
    analysis = lane.take.analysis
    if not (analysis and analysis.time_limit and analysis.reading):
        return
    if (limit := analysis.reading.start + analysis.time_limit) < min(lane.end, lane.take.duration):
        box = lane.box(Span(limit, lane.end), lane.whole)
        painter.fillRect(box, translucent(colours().card, 0.65))
        painter.setPen(QPen(QColor(colours().text), 1.2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()))
        if painter.fontMetrics().horizontalAdvance(text := tr("time was up")) + 8 < box.width():
            painter.drawText(QPointF(box.left() + 5, box.top() + 12), text)


def _paint_sentences(painter: QPainter, lane: Lane) -> None:
    for sentence in lane.take.analysis.sentences if lane.take.analysis else ():
        if sentence.span and lane.visible([sentence.span]):
            _chip(
                painter, lane.box(sentence.span, lane.words), sentence.text, lane.colour, 0.14, colours().text
            )


def _chip(painter: QPainter, box: QRectF, text: str, colour: str, opacity: float, ink: str = "") -> None:
    if box.width() < 6:
        painter.fillRect(box.adjusted(0, 0, -0.5, 0), translucent(colour, 2 * opacity))
        return
    box = box.adjusted(0.5, 0, -0.5, 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colour, opacity))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(ink or colour))
    usual = painter.font()
    if painter.fontMetrics().horizontalAdvance(text) > box.width() and " " not in text:
        painter.setFont(font(9, QFont.Weight.Medium))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 2)
    painter.drawText(box.adjusted(-4, 0, 4, 0), _CENTRE, fitted if fitted != "…" else "")
    painter.setFont(usual)
