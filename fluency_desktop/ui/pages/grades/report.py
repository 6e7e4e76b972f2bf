"""A one-page PDF for a student. It shows their own work only, and is light whatever the window's theme."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np
from babel.dates import format_date
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter, QPen, QPolygonF

from fluency_desktop.concerns import Concern
from fluency_desktop.exchange.formats.saving import file_stems, saving
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.grading.graded_takes import GradedTake
from fluency_desktop.library.grading.grades import Grade, GradeSheet, grade_sheet, record_export
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.messages.grades import grade_text
from fluency_desktop.messages.scale import bucket_name, rubric
from fluency_desktop.messages.takes import accuracy_text, counted_pauses, pauses_caption
from fluency_desktop.paths import APP_NAME
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import current_locale, number, tr, tr_count
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.lanes import Lane, paint_axis, paint_lane
from fluency_desktop.ui.widgets.take.score import scale_share
from fluency_desktop.ui.widgets.take.stored_take import drawn_from
from fluency_desktop.ui.widgets.theme import LIGHT, font, light_colours, translucent

# A4 at 96 dots an inch, so that sizes are those of the window.
_DOTS, _PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 96, 794, 1123, 56
_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
_SENTENCES_LISTED, _ASSIGNMENTS_PLOTTED, _SECONDS_DRAWN = 6, 8, 15
# Once the teacher has given the grade, these are no longer held against the student.
_ABOUT_WHO_SPOKE = {Concern.COPY, Concern.PLAYED_BACK, Concern.SYNTHETIC_VOICE, Concern.FLAGGED_AT_HOME}
_Align, _Weight = Qt.AlignmentFlag, QFont.Weight

History = Sequence[tuple[str, float]]


def export_reports(library: Library, sheet: GradeSheet, folder: Path, progress: Progress = unreported) -> int:
    """For each student who has handed something in or has a grade."""
    grades = [grade for grade in sheet.grades if grade.takes or grade.step]
    earlier = [a for a in list_assignments(library, sheet.school_class.id) if a.id < sheet.assignment.id]
    sheets = [*(grade_sheet(library, a.id) for a in earlier[1 - _ASSIGNMENTS_PLOTTED :]), sheet]
    written: list[Grade] = []
    try:
        for grade, stem in zip(grades, file_stems(grade.student.name for grade in grades), strict=True):
            progress(len(written), len(grades))
            history = [
                (each.assignment.name, found.score)
                for each in sheets
                for found in each.grades
                if found.student.id == grade.student.id and found.score is not None
            ]
            with saving(folder / f"{stem}.pdf") as partial:
                partial.write_bytes(_pdf(library, sheet, grade, history))
            written.append(grade)
    finally:
        record_export(library, sheet, written)
    return len(written)


def _pdf(library: Library, sheet: GradeSheet, grade: Grade, history: History) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_DOTS)
    writer.setCreator(APP_NAME)
    writer.setTitle(f"{grade.student.name}: {sheet.assignment.name}")
    with QPainter(writer) as painter, light_colours():
        page = _Page(painter)
        page.heading(sheet, grade)
        page.result(grade)
        listed = list({take.stored.id: take for take in grade.counted or grade.takes}.values())
        if listed:
            page.sentences(listed, is_graded=grade.step is not None)
            shown = min(listed, key=lambda take: take.score or BUCKETS[-1])
            record = running_record(library, shown.stored.id)
            if record.found.reading:
                page.reading(drawn_from(library, shown.stored, record), is_only=len(listed) == 1)
        if len(history) > 1:
            page.history(history)
        page.comments([take.stored.comment for take in grade.takes if take.stored.comment])
        page.foot(any(take.teachers_score is None for take in grade.counted))
    return bytes(buffer.data().data())


class _Page:
    """Each method draws a section and moves down."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._top = painter, 52.0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def heading(self, sheet: GradeSheet, grade: Grade) -> None:
        self._painter.fillRect(QRectF(0, 0, _PAGE_WIDTH, 10), QColor(LIGHT.accent))
        self._line(tr("READING FLUENCY"), self._next(20), 11, LIGHT.accent_text, _Weight.Bold)
        self._line(grade.student.name, self._next(40), 28, weight=_Weight.Bold)
        self._line(f"{sheet.school_class.name}  ·  {sheet.assignment.name}", self._next(22), 14, LIGHT.muted)
        self._top += 16

    def result(self, grade: Grade) -> None:
        box = self._next(124)
        self._fill(box, QColor(LIGHT.well), 12)
        left, top = box.left() + 24, box.top()
        if grade.score is None or grade.step is None:
            self._line(tr("No grade yet"), QRectF(left, top + 30, 600, 34), 24, weight=_Weight.Bold)
            next_step = (
                tr("Your teacher has asked for another take.")
                if grade.is_waiting
                else tr("Your teacher will tell you more.")
            )
            self._line(next_step, QRectF(left, top + 66, 600, 24), 14, LIGHT.muted)
            return
        bucket, scale = nearest_bucket(grade.score), QRectF(box.left() + 216, top + 72, _WIDTH - 264, 8)
        self._line(tr("Grade"), QRectF(left, top + 18, 170, 18), 12, LIGHT.muted)
        size = 42 if len(grade_text(grade)) < 6 else 24
        self._line(grade_text(grade), QRectF(left, top + 36, 170, 50), size, weight=_Weight.Bold)
        points, out_of = grade.step.points, grade.out_of
        full_mark = (
            tr("{points:g} points out of {out_of:g}", points=points, out_of=out_of)
            if grade.step.name
            else tr("out of {out_of:g}", out_of=out_of)
        )
        self._line(full_mark, QRectF(left, top + 86, 170, 18), 12, LIGHT.muted)
        words = QRectF(scale.left() - 14, top + 16, scale.width() + 40, 22)
        title = tr("Fluency {score:.2f} of 5: {rating}", score=grade.score, rating=bucket_name(bucket))
        if grade.rules.accuracy_weight:
            title = tr("Fluency and accuracy {score:.2f} of 5", score=grade.score)
        self._line(title, words, 16, LIGHT.bucket(bucket), _Weight.Bold)
        meaning = tr(
            "Reading the words rightly counts for {share:.0%} of it.", share=grade.rules.accuracy_weight
        )
        self._line(
            meaning if grade.rules.accuracy_weight else rubric(bucket),
            words.translated(0, 21),
            12,
            LIGHT.muted,
        )
        self._bar(scale, grade.score)
        for mark in BUCKETS:
            label = QRectF(scale.left() + scale_share(mark) * scale.width() - 40, scale.bottom() + 10, 80, 18)
            name = tr("{bucket} {rating}", bucket=mark, rating=bucket_name(mark))
            self._line(name, label, 11, LIGHT.muted, align=_Align.AlignHCenter)
        self._dot(
            QPointF(scale.left() + scale_share(grade.score) * scale.width(), scale.center().y()),
            grade.score,
            8,
        )

    def sentences(self, takes: Sequence[GradedTake], *, is_graded: bool) -> None:
        """Until there is a grade, a take with a concern shows no score."""
        self._title(tr("What you read"))
        for take in takes[:_SENTENCES_LISTED]:
            box = self._next(28)
            text = take.stored.text or tr("Free speech")
            self._line(text, box.adjusted(0, 0, -170, 0), 13)
            is_held = take.stored.set_aside or (bool(take.stored.concerns) and not is_graded)
            if take.score is not None and not is_held:
                self._bar(QRectF(box.right() - 150, box.center().y() - 3, 104, 6), take.score)
            score = tr("No score") if take.score is None or is_held else number(take.score, ".2f")
            self._line(score, box, 13, weight=_Weight.DemiBold, align=_Align.AlignRight)
            cleared = set() if is_held else _ABOUT_WHO_SPOKE
            if reasons := concern_reasons(set(take.stored.found) - cleared):
                box = self._next(14).translated(0, -5)
                self._line(tr("The app noted: {reasons}.", reasons="; ".join(reasons)), box, 11, LIGHT.muted)
            self._rule(self._top)
        if (more := len(takes) - _SENTENCES_LISTED) > 0:
            self._line(
                tr_count(more, "and {count} more", "and {count} more"), self._next(22), 12, LIGHT.muted
            )

    def reading(self, drawn: DrawnTake, *, is_only: bool) -> None:
        if not (drawn.analysis and (span := drawn.analysis.reading)):
            return
        if span.duration <= _SECONDS_DRAWN:
            self._title(tr("Your reading") if is_only else tr("The one to practise most"))
        elif is_only:
            self._title(tr("Your reading, the first {seconds} seconds", seconds=_SECONDS_DRAWN))
        else:
            self._title(tr("The one to practise most, the first {seconds} seconds", seconds=_SECONDS_DRAWN))
        wave, words, axis = self._next(96), self._next(26).adjusted(0, 4, 0, 0), self._next(20)
        scale = _WIDTH / (min(span.duration, _SECONDS_DRAWN) + 0.2)
        lane = Lane(drawn, "", LIGHT.accent, wave, words, span.start - 0.1, scale)
        self._painter.save()
        self._painter.setClipRect(wave.united(axis))
        paint_lane(self._painter, lane)
        paint_axis(self._painter, lane, axis)
        self._painter.restore()
        key = tr("The bars are your voice, and the line is its pitch. Shaded parts are pauses.")
        self._line(key, self._next(24), 11, LIGHT.muted)
        if measures := drawn.analysis.measures:
            correct, accuracy = measures.words_correct_per_minute, measures.accuracy
            figures = {
                tr("words correct a minute"): "" if correct is None else number(correct, ".0f"),
                tr("syllables a second"): number(measures.speech_rate, ".1f"),
                pauses_caption(drawn.analysis): number(counted_pauses(drawn.analysis)),
                tr("of words right"): "" if accuracy is None else accuracy_text(accuracy),
            }
            known = [(caption, figure) for caption, figure in figures.items() if figure]
            box = self._next(50)
            for place, (caption, figure) in enumerate(known):
                cell = QRectF(box.left() + place * _WIDTH / 4, box.top() + 6, _WIDTH / 4, 26)
                self._line(figure, cell, 20, weight=_Weight.Bold)
                self._line(caption, cell.translated(0, 21), 11, LIGHT.muted)

    def history(self, history: History) -> None:
        self._title(tr("Your progress"))
        plot = self._next(112).adjusted(22, 8, 0, -24)
        for mark in BUCKETS:
            height = plot.bottom() - scale_share(mark) * plot.height()
            self._rule(height, plot.left())
            self._line(number(mark), QRectF(_MARGIN, height - 8, 16, 16), 11, LIGHT.muted)
        step = plot.width() / len(history)
        xs = plot.left() + step * (np.arange(len(history)) + 0.5)
        points = [
            QPointF(x, plot.bottom() - scale_share(s) * plot.height())
            for x, (_, s) in zip(xs, history, strict=True)
        ]
        self._painter.setPen(QPen(QColor(LIGHT.accent), 2))
        self._painter.drawPolyline(QPolygonF(points))
        for point, (name, score) in zip(points, history, strict=True):
            self._dot(point, score, 5)
            label = QRectF(point.x() - step / 2 + 3, plot.bottom() + 6, step - 6, 18)
            self._line(name, label, 11, LIGHT.muted, align=_Align.AlignHCenter)

    def comments(self, comments: Sequence[str]) -> None:
        if not comments:
            return
        self._title(tr("From your teacher"))
        box = self._next(_PAGE_HEIGHT - 62 - self._top)
        text, flags = "\n".join(dict.fromkeys(comments)), Qt.TextFlag.TextWordWrap
        self._painter.setPen(QColor(LIGHT.text))
        for pixels in (13, 12, 11, 10, 9):
            self._painter.setFont(font(pixels))
            if self._painter.boundingRect(box, flags, text).height() <= box.height():
                break
        while self._painter.boundingRect(box, flags, text).height() > box.height() and len(text) > 40:
            text = text[: len(text) * 9 // 10] + "…"
        self._painter.drawText(box, flags, text)

    def foot(self, has_app_scores: bool) -> None:
        box = QRectF(_MARGIN, _PAGE_HEIGHT - 52, _WIDTH, 24)
        self._rule(box.top())
        if has_app_scores:
            self._line(
                tr("Scores are the app’s estimates, except where your teacher gave one."),
                box,
                10,
                LIGHT.muted,
            )
        made = tr("{app}, {date}", app=APP_NAME, date=format_date(date.today(), "long", current_locale()))
        self._line(made, box, 10, LIGHT.muted, align=_Align.AlignRight)

    def _next(self, height: float) -> QRectF:
        self._top += height
        return QRectF(_MARGIN, self._top - height, _WIDTH, height)

    def _title(self, text: str) -> None:
        self._top += 20
        self._line(text, self._next(28), 15, weight=_Weight.Bold)

    def _line(
        self,
        text: str,
        box: QRectF,
        pixels: int,
        colour: str = LIGHT.text,
        weight: QFont.Weight = _Weight.Normal,
        align: Qt.AlignmentFlag = _Align.AlignLeft,
    ) -> None:
        self._painter.setFont(font(pixels, weight))
        self._painter.setPen(QColor(colour))
        metrics, text = self._painter.fontMetrics(), " ".join(text[:400].split())
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self._painter.drawText(box, align | _Align.AlignVCenter, fitted)

    def _rule(self, height: float, left: float = _MARGIN) -> None:
        self._painter.setPen(QPen(QColor(LIGHT.line), 1))
        self._painter.drawLine(QLineF(left, height, _MARGIN + _WIDTH, height))

    def _fill(self, box: QRectF, colour: QColor, radius: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(colour)
        self._painter.drawRoundedRect(box, radius, radius)

    def _bar(self, box: QRectF, score: float) -> None:
        self._fill(box, translucent(LIGHT.faint, 0.25), box.height() / 2)
        filled = QRectF(
            box.left(), box.top(), max(box.height(), scale_share(score) * box.width()), box.height()
        )
        self._fill(filled, QColor(LIGHT.bucket(nearest_bucket(score))), box.height() / 2)

    def _dot(self, centre: QPointF, score: float, radius: float) -> None:
        self._painter.setPen(QPen(QColor(LIGHT.card), 2))
        self._painter.setBrush(QColor(LIGHT.bucket(nearest_bucket(score))))
        self._painter.drawEllipse(centre, radius, radius)
