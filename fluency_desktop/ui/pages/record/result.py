"""A student's result, as they may see it: thanks and one figure. The rest shows when the teacher asks."""

from collections.abc import Sequence
from statistics import fmean

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fluency_desktop.library.takes.roll import Outcome
from fluency_desktop.messages.takes import accuracy_text
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.widgets.basics import STRETCH, Badge, Button, Glyph, Label, column, row
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.theme import Tone


def _headline_figure(outcomes: Sequence[Outcome], is_timed: bool) -> tuple[int, str]:
    if is_timed and len(outcomes) == 1:
        rate = round(outcomes[0].words_correct_per_minute or 0)
        return rate, tr_count(rate, "word correct a minute", "words correct a minute")
    words = sum(outcome.words_correct or 0 for outcome in outcomes)
    return words, tr_count(words, "word read correctly", "words read correctly")


def _details(outcome: Outcome) -> list[str]:
    facts = [tr("Fluency {score:.1f} of 5", score=outcome.score)]
    if outcome.accuracy is not None:
        facts.append(tr("{share} of words right", share=accuracy_text(outcome.accuracy)))
    return facts


class ResultView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyph, self.title = Glyph("star", Tone.SUCCESS, 52), Label("", "title", wrap=True)
        self.figure, self.caption = Label("", "huge"), Label("", "reading", wrap=True)
        self.note, self.details = Badge(), Label("", "muted", wrap=True)
        for label in (self.title, self.figure, self.caption, self.details):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.details_button = Button(tr("Details"), role="quiet", icon="info")
        self.details_button.setCheckable(True)
        self.details_button.toggled.connect(self.details.setVisible)
        self.review_button = Button(tr("Open in Review"), role="quiet", icon="review")
        self.again_button = Button(tr("Record again (R)"), role="quiet", icon="loop")
        buttons = row(STRETCH, self.details_button, self.review_button, self.again_button, STRETCH, gap=2)
        self.setLayout(
            column(
                STRETCH, row(self._glyph), 8, self.title, self.figure, self.caption, 8, row(self.note),
                STRETCH, self.details, buttons, gap=4, margin=8,
            )
        )  # fmt: skip
        self.details.hide()

    def show_done(self, name: str, outcomes: Sequence[Outcome], is_timed: bool) -> None:
        figure, caption = _headline_figure(outcomes, is_timed)
        if len(outcomes) == 1:
            details = "  ·  ".join(_details(outcomes[0]))
        else:
            scores = [outcome.score or 0 for outcome in outcomes]
            details = tr("Fluency {score:.1f} of 5 on average", score=fmean(scores))
        note = tr("To check in Review") if any(outcome.needs_a_look for outcome in outcomes) else ""
        self._show(tr("Thank you, {name}!", name=name), figure, caption if figure else "", details, note)
        self._glyph.set("star", Tone.SUCCESS)
        self.again_button.show()

    def show_unscored(self, name: str, outcome: Outcome, has_earlier: bool) -> None:
        why = outcome.reason.explained() if outcome.reason else ""
        note = tr("The earlier reading still counts") if has_earlier else tr("Kept, without a score")
        self._show(tr("Let’s try that again, {name}", name=name), 0, why, "", note)
        self._glyph.set("loop", Tone.INFO)
        self.again_button.hide()

    def _show(self, title: str, figure: int, caption: str, details: str, note: str) -> None:
        before = self.spoken()
        self.title.setText(title)
        self.figure.setText(number(figure) if figure else "")
        self.figure.setVisible(bool(figure))
        self.caption.setText(caption)
        self.details.setText(details)
        self.details_button.setVisible(bool(details))
        self.note.set(note, Tone.INFO)
        if self.spoken() != before:
            announce(self, self.spoken())

    def spoken(self) -> str:
        return " ".join(label.text() for label in (self.title, self.figure, self.caption))
