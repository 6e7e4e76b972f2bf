"""The ORARS paper's four measures of agreement, as they are shown."""

import math
from collections.abc import Callable
from typing import NamedTuple

from fluency_desktop.scoring.agreement import Agreement


class Metric(NamedTuple):
    name: str
    meaning: str
    text: Callable[[Agreement], str]


METRICS = (
    Metric(
        "Correlation",
        "Pearson’s r: 1 means the same order",
        lambda found: "–" if math.isnan(found.correlation) else f"{found.correlation:.2f}",
    ),
    Metric(
        "Average gap",
        "Mean absolute error: lower is better",
        lambda found: f"{found.mean_absolute_error:.2f}",
    ),
    Metric("Close", "Fine: less than 0.5 apart", lambda found: f"{found.fine:.0%}"),
    Metric("Far apart", "Coarse: 1.5 or more apart", lambda found: f"{found.coarse:.0%}"),
)
