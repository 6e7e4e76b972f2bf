"""Why a student may be falling behind. Each is a reason to listen, and no diagnosis."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from statistics import median

from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Occasion
from fluency_desktop.library.growth.trends import Aim, Point

_RECENT = 3
_SUDDEN = 3  # times the noise, which one bad day seldom explains
# A rate under this share of the class's is far below it. For the other figures it is twice their noise.
_SHARE_OF_CLASS = 0.7


class Worry(Enum):
    SLIPPING = auto()
    SUDDEN_FALL = auto()
    UNDER_THE_LINE = auto()
    FAR_BELOW_CLASS = auto()
    NOTHING_LATELY = auto()


def is_slipping(points: Sequence[Point], metric: Metric, usual: Mapping[Occasion | None, float]) -> bool:
    return _has_fallen(points, 2, metric.noise, usual)


def fell_suddenly(points: Sequence[Point], metric: Metric, usual: Mapping[Occasion | None, float]) -> bool:
    """It may as well be the recording or the app's marks, which the teacher should hear of at once."""
    return _has_fallen(points, 1, _SUDDEN * metric.noise, usual)


def _has_fallen(
    points: Sequence[Point], last: int, by: float, usual: Mapping[Occasion | None, float]
) -> bool:
    """The `last` readings are that far under those before, and not because they were harder for all."""

    def is_fall(values: list[float]) -> bool:
        return len(values) >= 2 * last and max(values[-last:]) < median(values[:-last]) - by

    recent = points[-last - _RECENT :]
    can_compare = all(point.occasion in usual for point in recent)
    return is_fall([point.value for point in recent]) and (
        not can_compare or is_fall([point.value - usual[point.occasion] for point in recent])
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
