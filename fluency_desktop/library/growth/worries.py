"""Why a student may be falling behind. Each is a reason to listen, and no diagnosis."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from statistics import median

from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Occasion
from fluency_desktop.library.growth.trends import Aim, Point

_RECENT = 3
# A rate under this share of the class's is far below it. For the other figures it is twice their noise.
_SHARE_OF_CLASS = 0.7


class Worry(Enum):
    SLIPPING = auto()
    UNDER_THE_LINE = auto()
    FAR_BELOW_CLASS = auto()
    NOTHING_LATELY = auto()


def is_slipping(points: Sequence[Point], metric: Metric, usual: Mapping[Occasion | None, float]) -> bool:
    """The last two are well under those before, and not because the texts were harder for everyone."""

    def has_fallen(values: list[float]) -> bool:
        return len(values) >= 4 and max(values[-2:]) < median(values[-2 - _RECENT : -2]) - metric.noise

    recent = points[-2 - _RECENT :]
    can_compare = all(point.occasion in usual for point in recent)
    return has_fallen([point.value for point in recent]) and (
        not can_compare or has_fallen([point.value - usual[point.occasion] for point in recent])
    )


def is_under_the_line(points: Sequence[Point], metric: Metric, aim: Aim | None) -> bool:
    """Each of the last three since the first, or both where there are two."""
    recent = points[1:][-_RECENT:]
    return bool(aim and len(recent) > 1 and all(is_short_of(point, metric, aim) for point in recent))


def is_short_of(point: Point, metric: Metric, aim: Aim) -> bool:
    return point.value < aim.at(point.when) - metric.noise / 2


def is_low(point: Point, metric: Metric, middle: float) -> bool:
    """Beside the middle of the class."""
    return point.value < (_SHARE_OF_CLASS * middle if metric.is_rate else middle - 2 * metric.noise)


def is_far_below(points: Sequence[Point], metric: Metric, usual: Mapping[Occasion | None, float]) -> bool:
    """In the latest reading, and in most of the last three."""
    below = [is_low(p, metric, usual[p.occasion]) for p in points[-_RECENT:] if p.occasion in usual]
    return bool(below) and below[-1] and 2 * sum(below) > len(below)
