"""A class on one printed page, for the teacher and her colleagues."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont

from fluency_desktop.library.growth.class_growth import ClassGrowth, Reader
from fluency_desktop.library.growth.hard_words import LATEST_ASSIGNMENTS, hard_words
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.worries import Worry
from fluency_desktop.library.storage.store import Library
from fluency_desktop.messages.dates import day
from fluency_desktop.messages.growth import (
    change_text,
    class_figures,
    figure_text,
    held_note,
    medians_credit,
    metric_name,
    worry_key,
    worry_names,
)
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.widgets.growth_chart import paint_trend
from fluency_desktop.ui.widgets.paper import WIDTH, Paper, printing
from fluency_desktop.ui.widgets.theme import LIGHT

_WORDS_LISTED = 12
_CHART, _ROW = (150, 260), (13.0, 22.0)  # the least height of each, and the most
_TITLE, _NOTE = 40, 18
_Align = Qt.AlignmentFlag


def print_summary(library: Library, growth: ClassGrowth, path: Path) -> None:
    trend, name = growth.trend(), growth.school_class.name
    hard = hard_words(library, (each.id for each in growth.latest_occasions[:LATEST_ASSIGNMENTS]))
    words = listing(
        (
            tr("{word} ({some} of {total})", word=each.word, some=each.wrong, total=each.reached).replace(
                " ", "\N{NO-BREAK SPACE}"
            )
            for each in hard[:_WORDS_LISTED]
        ),
        "unit-short",
    )
    about = [metric_name(growth.metric)]
    if len(growth.columns) > 1:
        about.append(
            tr("{first} to {last}", first=day(growth.columns[0].when), last=day(growth.columns[-1].when))
        )
    elif growth.columns:
        about.append(day(growth.columns[0].when))
    notes = [worry_key(worry) for worry in Worry if any(worry in reader.worries for reader in growth.behind)]
    notes += [held_note(growth)] if growth.held else []
    with printing(path, name) as paper:
        paper.footnote = medians_credit() if trend.medians else ""
        paper.heading(tr("Class summary"), name, *about)
        paper.figures(class_figures(growth))
        words_height = paper.height_of(words, 12)
        for_words = _TITLE + words_height if words else 0
        # With a dot to spare, since rounding could start a second page.
        room = paper.room - 15 - _TITLE - (1 + len(notes)) * _NOTE - for_words
        lines = len(growth.readers) + 1
        paper.top += 14
        chart = paper.next(max(_CHART[0], min(_CHART[1], room - lines * 17)))
        paint_trend(paper.painter, chart, trend, tr("Class median"))
        _students(paper, growth, room - chart.height())
        for note in notes:
            paper.line(note, paper.next(_NOTE), 10, LIGHT.muted)
        if words:
            paper.title(tr("Words that were missed most"), 0)
            paper.wrapped(words, paper.next(words_height), 12)


def _students(paper: Paper, growth: ClassGrowth, room: float) -> None:
    """Where not all fit, those who may be falling behind come first."""
    readers, most = growth.readers, int(room / _ROW[0]) - 1
    if len(readers) > most:
        readers = sorted(readers, key=lambda reader: not reader.worries)[:most]
    height = min(_ROW[1], room / (len(readers) + 1))
    others = [metric for metric in (Metric.ACCURACY, Metric.FLUENCY) if metric is not growth.metric]
    titles = {Metric.ACCURACY: tr("Accuracy"), Metric.FLUENCY: tr("Fluency")}
    headings = [
        tr("Student"),
        tr("First"),
        tr("Latest"),
        tr("Change"),
        tr("Goal"),
        *map(titles.__getitem__, others),
    ]
    paper.title(tr("Students"))
    _row(paper, [*headings, tr("Note")], height, is_heading=True)
    for reader in readers:
        _row(paper, _cells(reader, growth.metric, others), height)
    if more := len(growth.readers) - len(readers):
        text = tr_count(more, "and {count} more student", "and {count} more students")
        paper.line(text, paper.next(_NOTE), 10, LIGHT.muted)


def _cells(reader: Reader, metric: Metric, others: Sequence[Metric]) -> list[str]:
    return [
        reader.student.name,
        figure_text(metric, reader.points[0].value if reader.points else None),
        figure_text(metric, reader.latest),
        change_text(metric, reader.change),
        figure_text(metric, reader.aim.goal if reader.aim else None),
        *(figure_text(other, reader.last(other)) for other in others),
        worry_names(reader.worries),
    ]


def _row(paper: Paper, cells: Sequence[str], height: float, *, is_heading: bool = False) -> None:
    box, pixels = paper.next(height), min(10 if is_heading else 12, int(height) - 4)
    name, *figures, note = cells
    ink, weight = (LIGHT.muted, QFont.Weight.DemiBold) if is_heading else (LIGHT.text, QFont.Weight.Normal)
    if note and not is_heading:
        paper.fill(box, LIGHT.warning_soft, 0)
    first, last = 0.22 * WIDTH, 0.27 * WIDTH
    width = (WIDTH - first - last) / len(figures)
    paper.line(name, box.adjusted(4, 0, first - WIDTH, 0), pixels, ink, weight)
    for place, figure in enumerate(figures):
        cell = QRectF(box.left() + first + place * width, box.top(), width, height)
        paper.line(figure, cell, pixels, ink, weight, _Align.AlignRight)
    paper.line(
        note, box.adjusted(WIDTH - last + 16, 0, 0, 0), pixels, ink if is_heading else LIGHT.warning, weight
    )
    paper.rule(box.bottom())
