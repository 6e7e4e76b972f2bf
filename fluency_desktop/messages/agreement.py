"""The ORARS paper's four measures of agreement, as they are shown."""

import math
from collections.abc import Callable
from typing import NamedTuple

from fluency_desktop.scoring.agreement import Agreement
from fluency_desktop.translation import number, tr, tr_in


class Metric(NamedTuple):
    name: str
    meaning: str
    text: Callable[[Agreement], str]


def plain_metrics() -> tuple[Metric, Metric]:
    """The two that a recommendation rests on, without their statistical names."""
    _, gap, close, _ = metrics()
    return (
        close._replace(meaning=tr("within half a point of you")),
        gap._replace(meaning=tr("points from you, on average")),
    )


def metrics() -> tuple[Metric, ...]:
    return (
        Metric(
            tr("Correlation"),
            tr("Pearson’s r: 1 means the same order"),
            lambda found: "–" if math.isnan(found.correlation) else number(found.correlation, ".2f"),
        ),
        Metric(
            tr("Average gap"),
            tr("Mean absolute error: lower is better"),
            lambda found: number(found.mean_absolute_error, ".2f"),
        ),
        Metric(
            tr_in("two scores that are near each other", "Close"),
            tr("Fine: less than {gap} apart", gap=0.5),
            lambda found: number(found.fine, ".0%"),
        ),
        Metric(
            tr("Far apart"),
            tr("Coarse: {gap} or more apart", gap=1.5),
            lambda found: number(found.coarse, ".0%"),
        ),
    )
