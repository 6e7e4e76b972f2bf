"""Dates as the user's locale writes them."""

from datetime import date, datetime, timedelta

from babel.dates import format_date, format_skeleton, format_time

from fluency_desktop.translation import current_locale, tr

_RECENT = timedelta(days=270)


def day(seconds: float) -> str:
    """Without the year, if it is within the last few months."""
    then = datetime.fromtimestamp(seconds)
    return format_skeleton(
        "MMMd" if abs(datetime.now() - then) < _RECENT else "yMMMd", then, locale=current_locale()
    )


def weekday(when: date) -> str:
    return format_date(when, "EEE", locale=current_locale())


def moment(seconds: float) -> str:
    time = format_time(datetime.fromtimestamp(seconds).time(), "short", locale=current_locale())
    return tr("{day}, {time}", day=day(seconds), time=time)
