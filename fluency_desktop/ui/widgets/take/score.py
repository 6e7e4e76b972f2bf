"""A score with its word and its range, and where it stands among the anchors."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fluency_desktop.messages.scale import Naming
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.scoring.scorer import Score
from fluency_desktop.translation import number, tr, tr_count
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.theme import BUCKET_FILLS, colours, font, translucent

_CENTRE = Qt.AlignmentFlag.AlignCenter
_SWEEP = 240  # degrees of the dial
_SMALL = 80  # pixels; under it there is room for the number alone


def score_colour(value: float | None) -> str:
    return colours().muted if value is None else colours().bucket(nearest_bucket(value))


def scale_share(value: float) -> float:
    """How far along the scale a score lies, from 0 to 1."""
    return (value - BUCKETS[0]) / (BUCKETS[-1] - BUCKETS[0])


class ScoreDial(QWidget):
    """The score out of 5. The thin outer arc, and the line below, are its likely range."""

    def __init__(self, naming: Naming, side: int = 132) -> None:
        super().__init__()
        self._naming = naming
        self.setFixedSize(side, side - 2)
        self.show_score(None)

    def show_score(self, score: Score | None) -> None:
        self.score = score
        self.setToolTip(
            tr("The teacher would put this reading inside the likely range about 8 times in 10.")
            if score and score.is_teachers
            else tr("Expert raters would put this reading inside the likely range about 8 times in 10.")
        )
        self.setAccessibleName(
            tr(
                "Score {score:.1f} {rating}, likely between {low:.1f} and {high:.1f}",
                score=score.value,
                rating=self._naming(score.value),
                low=score.low,
                high=score.high,
            )
            if score
            else tr("No score")
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, score, side = colours(), self.score, self.width()
        inset, stroke = (4, 5) if side < _SMALL else (12, 9)
        ring = QRectF(inset, inset, side - 2 * inset, side - 2 * inset)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def arc(box: QRectF, first: float, last: float, colour: QColor, width: float) -> None:
                painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawArc(
                    box,
                    round((90 + _SWEEP / 2 - first * _SWEEP) * 16),
                    -max(1, round((last - first) * _SWEEP * 16)),
                )

            def write(text: str, y: float, pixels: int, weight: QFont.Weight, colour: str) -> None:
                painter.setFont(font(pixels, weight))
                painter.setPen(QColor(colour))
                painter.drawText(QRectF(0, y - 24, side, 48), _CENTRE, text)

            arc(ring, 0, 1, QColor(theme.line), stroke)
            colour = score_colour(score.value if score else None)
            if score:
                vivid = BUCKET_FILLS[nearest_bucket(score.value) - 1]
                arc(ring, 0, scale_share(score.value), QColor(vivid), stroke)
            if side < _SMALL:
                write(
                    number(score.value, ".1f") if score else "–", side / 2, 17, QFont.Weight.Bold, theme.text
                )
                return
            if score:
                arc(
                    ring.adjusted(-9, -9, 9, 9),
                    scale_share(score.low),
                    scale_share(score.high),
                    translucent(vivid, 0.5),
                    3,
                )
                write(
                    tr("likely {low:.1f} to {high:.1f}", low=score.low, high=score.high),
                    side - 14,
                    12,
                    QFont.Weight.Normal,
                    theme.muted,
                )
            write(
                number(score.value, ".1f") if score else "–",
                side * 0.42,
                side // 4,
                QFont.Weight.Bold,
                theme.text,
            )
            painter.setFont(font(12, QFont.Weight.DemiBold))
            painter.setPen(QColor(colour))
            box = QRectF(side * 0.21, side * 0.56, side * 0.58, side * 0.26)
            word = self._naming(score.value) if score else tr("No score")
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, word)


class AnchorPlot(QWidget):
    """A row of dots for each bucket's anchors, and a line through them for the take."""

    def __init__(self, naming: Naming) -> None:
        super().__init__()
        self._naming = naming
        self._take: DrawnTake | None = None
        self.setMinimumSize(230, 132)
        self.setAccessibleName(tr("The take among the anchors"))
        self.setToolTip(tr("Each dot is an anchor: a rated reading that this take was compared with."))

    def show_take(self, take: DrawnTake | None) -> None:
        self._take = take
        score = take.score if take else None
        self.setAccessibleDescription(
            " ".join(
                tr_count(
                    len(values),
                    "Above {some} of {count} {rating} anchor.",
                    "Above {some} of {count} {rating} anchors.",
                    some=int((values < score.value).sum()),
                    rating=self._naming(bucket),
                )
                for bucket, values in take.anchor_values.items()
            )
            if take and score
            else ""
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._take and (score := self._take.score)):
            return
        names = max(QFontMetrics(font(12)).horizontalAdvance(self._naming(bucket)) for bucket in BUCKETS)
        theme, plot = colours(), QRectF(self.rect()).adjusted(names + 18, 20, -10, -17)
        step = plot.height() / len(BUCKETS)

        def x(value: float) -> float:
            return plot.left() + scale_share(value) * plot.width()

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            band = QRectF(x(score.low), plot.top(), x(score.high) - x(score.low), plot.height())
            painter.fillRect(band, translucent(theme.accent_text, 0.09))
            painter.setFont(font(12))
            for bucket in BUCKETS:
                y = plot.bottom() - (bucket - 0.5) * step
                painter.setPen(QColor(theme.line))
                painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
                painter.setPen(QColor(theme.muted))
                painter.drawText(QPointF(0, y + 4), self._naming(bucket))
                painter.drawText(QRectF(x(bucket) - 10, plot.bottom() + 2, 20, 15), _CENTRE, str(bucket))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(translucent(BUCKET_FILLS[bucket - 1], 0.7))
                for index, value in enumerate(
                    self._take.anchor_values.get(bucket, np.zeros(0))[:150].tolist()
                ):
                    scatter = (index * 0.618 % 1 - 0.5) * step * 0.5
                    painter.drawEllipse(QPointF(x(min(max(value, 1), 5)), y + scatter), 3, 3)
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.drawLine(QLineF(x(score.value), plot.top() - 2, x(score.value), plot.bottom()))
            painter.setFont(font(12, QFont.Weight.DemiBold))
            label = QRectF(min(x(score.value) - 45, self.width() - 86), 0, 90, 17)
            painter.drawText(label, _CENTRE, tr("This take {score:.1f}", score=score.value))
