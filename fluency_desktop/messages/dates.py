"""Dates as they are written on screen."""

from datetime import datetime, timedelta

_RECENT = timedelta(days=270)


def day(seconds: float) -> str:
    """Without the year, if it is within the last few months."""
    then = datetime.fromtimestamp(seconds)
    return f"{then.day} {then:%b}" + ("" if abs(datetime.now() - then) < _RECENT else f" {then.year}")


def moment(seconds: float) -> str:
    return f"{day(seconds)}, {datetime.fromtimestamp(seconds):%H:%M}"
