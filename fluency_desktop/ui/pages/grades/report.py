"""A page for a student to take home. It shows their own work only, and speaks kindly of it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont

from fluency_desktop.concerns import Concern
from fluency_desktop.exchange.formats.saving import file_stems
from fluency_desktop.library.grading.grades import Grade, GradeSheet, record_export
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.growth.reports import Report, reports
from fluency_desktop.library.growth.results import Kind
from fluency_desktop.library.storage.store import Library
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.grades import grade_text
from fluency_desktop.messages.growth import home_tips, metric_name, remark_text
from fluency_desktop.messages.scale import stage_name
from fluency_desktop.messages.takes import accuracy_text
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.pages.grades.marked_text import MarkedText
from fluency_desktop.ui.widgets.growth_chart import paint_trend
from fluency_desktop.ui.widgets.paper import WIDTH, Paper, printing, side_by_side
from fluency_desktop.ui.widgets.take.lanes import Lane, paint_axis, paint_lane
from fluency_desktop.ui.widgets.take.stored_take import drawn_from
from fluency_desktop.ui.widgets.theme import LIGHT, paint_icon

_SECONDS_DRAWN = 15
_TITLE, _VOICE, _NOTE, _COMMENT, _STAGES = 40, 156, 18, 120, 60  # heights
_CHART = 150, 250  # its least height, and its most
_PADDING = 14
# A page for the family accuses nobody. These only explain why its figures may be low.
_WORTH_SAYING = {Concern.HEAVY_NOISE, Concern.CUT_OFF, Concern.STOPPED_EARLY}


def export_reports(library: Library, sheet: GradeSheet, folder: Path, progress: Progress = unreported) -> int:
    """For each student who has handed something in or has a grade."""
    grades = [grade for grade in sheet.grades if grade.takes or grade.step]
    stems = file_stems(grade.student.name for grade in grades)
    written: list[Grade] = []
    try:
        for report, stem in zip(reports(library, sheet, grades), stems, strict=True):
            progress(len(written), len(grades))
            title = f"{report.grade.student.name}: {sheet.assignment.name}"
            with printing(folder / f"{stem}.pdf", title) as paper:
                _draw(paper, library, sheet, report)
            written.append(report.grade)
    finally:
        record_export(library, sheet, written)
    return len(written)


def _draw(paper: Paper, library: Library, sheet: GradeSheet, report: Report) -> None:
    """The text has first call on the room, and then the chart. The rest is drawn where it fits."""
    grade = report.grade
    about = sheet.school_class.name, sheet.assignment.name, day(report.result.when)
    paper.heading(tr("Reading report"), grade.student.name, *about)
    paper.footnote = tr(
        "Scores and marks are the app’s estimates, except where your teacher gave them. "
        "One reading is a snapshot, not a standardised test."
    )
    if grade.step:
        paper.figures(_figures(report))
    _remarks(paper, report)
    _comments(paper, [take.stored.comment for take in grade.takes if take.stored.comment])
    notes, least_chart = _notes(grade), _TITLE + _CHART[0] + 1
    if records := [record for _, record in report.readings if record.found.text]:
        # No text is cut for a chart of one point.
        kept = _NOTE * len(notes) + (least_chart if len(report.trend.points) > 1 else 1)
        text = MarkedText(paper, records, paper.room - _TITLE - kept)
        paper.title(tr("Your reading"), 0)
        text.draw()
    for note in notes:
        paper.line(note, paper.next(_NOTE), 10, LIGHT.muted)
    if paper.room > _TITLE + _VOICE + least_chart:
        _voice(paper, library, report)
    tips = {tip: paper.height_of(tip, 13) + 5 for tip in home_tips()}
    for_tips = _TITLE + sum(tips.values()) + 1
    if report.trend.points and paper.room >= least_chart - 0.5:
        _growth(paper, report, for_tips, for_tips + _TITLE + _STAGES)
    if report.result.fluency and paper.room > for_tips + _TITLE + _STAGES - 1:
        _stages(paper, report.result.fluency)
    if paper.room > for_tips - 1:
        paper.title(tr("For the family"), 0)
        for tip, height in tips.items():
            paper.wrapped(tip, paper.next(height), 13)


def _growth(paper: Paper, report: Report, *wanted_below: float) -> None:
    """It leaves the most of those heights that it can."""
    points = report.trend.points
    if points[-1].occasion != report.result.occasion:
        paper.title(tr("Your earlier readings"), 0)
    else:
        paper.title(tr("Your growth") if len(points) > 1 else tr("Your starting point"), 0)
    left = max((height for height in wanted_below if paper.room - height >= _CHART[0]), default=0)
    box = paper.next(min(_CHART[1], paper.room - left - 0.25))
    paint_trend(paper.painter, box, report.trend, metric_name(report.trend.metric))


def _figures(report: Report) -> list[tuple[str, str]]:
    result, grade, figures = report.result, report.grade, []
    if result.words_a_minute is not None and result.occasion.kind is not Kind.SENTENCES:
        rate = round(result.words_a_minute)
        figures.append((number(rate), tr_count(rate, "word correct a minute", "words correct a minute")))
    if result.accuracy is not None:
        figures.append((accuracy_text(result.accuracy), tr("of words read correctly")))
    if result.fluency is not None:
        figures.append((stage_name(result.fluency), tr("Fluency: {score:.1f} of 5", score=result.fluency)))
    is_named = grade.step and grade.step.name
    caption = tr("Grade") if is_named else tr("Grade, out of {out_of:g}", out_of=grade.out_of)
    return [*figures, (grade_text(grade), caption)]


def _remarks(paper: Paper, report: Report) -> None:
    if report.step:
        panels = [
            ("star", tr("What went well"), [*map(remark_text, report.strengths)]),
            ("target", tr("One next step"), [remark_text(report.step)]),
        ]
    elif report.grade.step:
        return
    elif report.grade.is_waiting:
        panels = [("info", tr("No grade yet"), [tr("Your teacher would like to hear you read this again.")])]
    else:
        panels = [("info", tr("No grade yet"), [tr("Your teacher will tell you more.")])]
    inks = [(LIGHT.success, LIGHT.success_soft), (LIGHT.accent_text, LIGHT.accent_soft)][-len(panels) :]
    width = side_by_side(QRectF(0, 0, WIDTH, 0), len(panels))[0].width() - 2 * _PADDING
    tallest = max(sum(paper.height_of(line, 13, width) + 5 for line in lines) for *_, lines in panels)
    paper.top += 10
    boxes = side_by_side(paper.next(tallest + 2 * _PADDING + 20), len(panels))
    for (icon, title, lines), (ink, wash), box in zip(panels, inks, boxes, strict=True):
        paper.fill(box, wash, 10)
        left, top = box.left() + _PADDING, box.top() + _PADDING - 2
        paint_icon(paper.painter, icon, ink, QRectF(left, top + 1, 18, 18))
        paper.line(title, QRectF(left + 24, top, width - 24, 20), 14, ink, QFont.Weight.Bold)
        top += 27
        for line in lines:
            paper.wrapped(line, QRectF(left, top, width, box.bottom() - top), 13)
            top += paper.height_of(line, 13, width) + 5


def _comments(paper: Paper, comments: Sequence[str]) -> None:
    """A long one is made smaller, and then cut."""
    if not (text := "\n".join(dict.fromkeys(comments))):
        return
    pixels = next((size for size in (13, 12, 11) if paper.height_of(text, size) <= _COMMENT), 10)
    while paper.height_of(text, pixels) > 2 * _COMMENT:
        text = text[: len(text) * 9 // 10] + "…"
    paper.title(tr("From your teacher"))
    paper.wrapped(text, paper.next(paper.height_of(text, pixels)), pixels)


def _notes(grade: Grade) -> list[str]:
    """What else bears on the grade."""
    notes = []
    found = {concern for take in grade.counted or grade.takes for concern in take.stored.found}
    if reasons := concern_reasons(found & _WORTH_SAYING):
        notes.append(tr("The app noted: {reasons}.", reasons="; ".join(reasons)))
    if grade.step and grade.decision and grade.decision.choice is Choice.MISSING_AS_LOWEST:
        notes.append(tr("Part of the work is missing, which lowers the grade."))
    if grade.step and (share := grade.rules.accuracy_weight):
        notes.append(tr("Reading the words correctly counts for {share:.0%} of the grade.", share=share))
    return notes


def _stages(paper: Paper, fluency: float) -> None:
    paper.title(tr("The steps to fluent reading"), 0)
    for bucket, box in zip(BUCKETS, side_by_side(paper.next(_STAGES), len(BUCKETS), 6), strict=True):
        is_here = bucket == nearest_bucket(fluency)
        box.setTop(box.bottom() - _STAGES * (3 + bucket) / (3 + len(BUCKETS)))
        paper.fill(box, LIGHT.accent if is_here else LIGHT.accent_soft, 8)
        ink = LIGHT.card if is_here else LIGHT.accent_text
        paper.line(stage_name(bucket), box, 12, ink, QFont.Weight.DemiBold, Qt.AlignmentFlag.AlignHCenter)


def _voice(paper: Paper, library: Library, report: Report) -> None:
    """Of the take that has most to gain, among those short enough for their words to be legible."""
    heard = [
        (take, record, span)
        for take, record in report.readings
        if (span := record.found.reading) and span.duration <= _SECONDS_DRAWN
    ]
    if not heard:
        return
    take, record, span = min(heard, key=lambda reading: reading[0].result or BUCKETS[-1])
    paper.title(tr("Your voice"))
    wave, words, axis = paper.next(88), paper.next(26).adjusted(0, 4, 0, 0), paper.next(20)
    scale = WIDTH / (span.duration + 0.2)
    lane = Lane(drawn_from(library, take, record), "", LIGHT.accent, wave, words, span.start - 0.1, scale)
    paper.painter.save()
    paper.painter.setClipRect(wave.united(axis))
    paint_lane(paper.painter, lane)
    paint_axis(paper.painter, lane, axis)
    paper.painter.restore()
    key = tr("The bars are your voice, and the line is its pitch. Shaded parts are pauses.")
    paper.line(key, paper.next(22), 10, LIGHT.muted)
