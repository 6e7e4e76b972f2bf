"""An assignment's text on paper: the reader's copy, and the teacher's with running word counts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.widgets.paper import WIDTH, Paper, printing
from fluency_desktop.ui.widgets.theme import LIGHT

_SIZES = range(28, 17, -1)
_LINE, _GAP = 1.7, 0.8  # the height of a line, and the space after a paragraph, in letter sizes
_ROOM = 930  # for the text, on the first page of the reader's copy
_TEACHERS_SHARE = 0.88  # of the letters' size, which leaves room for the counts
_FORM_HEIGHT = 64


class Line(NamedTuple):
    text: str
    words_so_far: int
    ends_paragraph: bool


def lines_of(prompt: Prompt, metrics: QFontMetricsF) -> Iterator[Line]:
    """Its words are counted as the app counts them: without those that may be left unsaid."""
    starts = [word.start for word in prompt.words if not word.optional]
    for typed in re.finditer(r"\S.*", prompt.text):
        line, end = "", typed.start()
        for piece in re.finditer(r"\S+", typed.group()):
            if line and metrics.horizontalAdvance(f"{line} {piece.group()}") > WIDTH - 2:
                yield Line(line, bisect_left(starts, end), False)
                line = ""
            line, end = f"{line} {piece.group()}".lstrip(), typed.start() + piece.end()
        is_last = re.compile(r"\n\s*\n|\s*\Z").match(prompt.text, typed.end()) is not None
        yield Line(line, bisect_left(starts, end), is_last)


def print_for_reader(path: Path, assignment: Assignment, prompts: Sequence[Prompt]) -> None:
    with printing(path, assignment.name) as paper:
        paper.line(assignment.name, paper.next(40), 24, weight=QFont.Weight.Bold)
        paper.top += 20
        pixels, lines = _laid_out(paper, prompts)
        for line in lines:
            paper.line(line.text, paper.next(_LINE * pixels), pixels)
            paper.top += _GAP * pixels * line.ends_paragraph


def print_for_teacher(path: Path, assignment: Assignment, class_name: str, prompts: Sequence[Prompt]) -> None:
    """Its lines break where the reader's do, so that she can follow a finger."""
    total = sum(not word.optional for prompt in prompts for word in prompt.words)
    facts = [class_name, tr_count(total, "{count} word", "{count} words")]
    if limit := assignment.time_limit:
        facts.append(tr("{seconds:g} seconds, from the first word", seconds=limit))
    with printing(path, assignment.name) as paper:
        paper.footnote = tr(
            "Errors: a word that is misread, skipped, or told after 3 seconds. "
            "Not errors: a repeat, an added word, a self-correction, an accent."
        )
        paper.heading(tr("Teacher’s copy"), assignment.name, *facts)
        _blanks(paper, (tr("Student"), 3), (tr("Date"), 1))
        pixels, lines = _laid_out(paper, prompts)
        height = _height(lines, pixels)
        # Closer lines keep it to the one page that the reader has.
        squeeze = min(1.0, (paper.room - _FORM_HEIGHT - 1) / height) if height <= _ROOM else 1.0
        for line in lines:
            box = paper.next(_LINE * pixels * squeeze)
            paper.line(line.text, box, int(pixels * _TEACHERS_SHARE))
            count, right = number(line.words_so_far), Qt.AlignmentFlag.AlignRight
            paper.line(count, box, 13, LIGHT.accent_text, QFont.Weight.DemiBold, right)
            paper.rule(box.bottom())
            paper.top += _GAP * pixels * squeeze * line.ends_paragraph
        captions = tr("Words reached"), tr("Errors"), tr("Words correct"), tr("Seconds")
        _blanks(paper, *((caption, 1) for caption in (*captions, tr("Correct a minute"))))


def _laid_out(paper: Paper, prompts: Sequence[Prompt]) -> tuple[int, list[Line]]:
    """In the largest letters that fit one page, or else the smallest that are easy to read."""
    is_short = sum(len(prompt.text) for prompt in prompts) < 3_000
    for pixels in _SIZES if is_short else _SIZES[-1:]:
        lines = [line for prompt in prompts for line in lines_of(prompt, paper.metrics(pixels))]
        if _height(lines, pixels) <= _ROOM:
            break
    return pixels, lines


def _height(lines: Sequence[Line], pixels: int) -> float:
    return pixels * sum(_LINE + _GAP * line.ends_paragraph for line in lines)


def _blanks(paper: Paper, *fields: tuple[str, int]) -> None:
    """Lines to write on, each with its caption and its share of the width."""
    box, gap = paper.next(_FORM_HEIGHT), 16
    left, unit = box.left(), (WIDTH + gap) / sum(share for _, share in fields)
    for caption, share in fields:
        field = QRectF(left, box.top() + 32, share * unit - gap, 18)
        paper.line(caption, field, 11, LIGHT.muted)
        paper.painter.setPen(QColor(LIGHT.faint))
        paper.painter.drawLine(QLineF(field.topLeft(), field.topRight()))
        left += share * unit
