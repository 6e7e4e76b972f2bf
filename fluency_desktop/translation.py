"""Whole messages in the user's language, with numbers and lists as their locale writes them.

Call these when a text is needed and never on import, since the locale is chosen while the app starts.
"""

import ctypes
import gettext
import os
import string
import sys
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Literal

from babel import Locale, UnknownLocaleError, default_locale

from fluency_desktop.paths import RESOURCES

# A name such as es_MX. Worker processes inherit it.
LOCALE_VARIABLE = "FLUENCY_LOCALE"
CATALOGUES, DOMAIN = RESOURCES / "translations", "fluency"
_USUAL_LOCALE = "en_GB"


def tr(message: str, /, **values: object) -> str:
    """Fills the message's `{places}` with the values; numbers among them follow the locale."""
    return _FORMATTER.format(_catalogue(current_locale()).gettext(message), **values)


def tr_count(count: int, singular: str, plural: str, /, **values: object) -> str:
    """The form of a message that suits `count`, which fills its `{count}`."""
    message = _catalogue(current_locale()).ngettext(singular, plural, count)
    return _FORMATTER.format(message, count=count, **values)


def tr_in(context: str, message: str, /, **values: object) -> str:
    """For an English word with several meanings, such as “Label”."""
    return _FORMATTER.format(_catalogue(current_locale()).pgettext(context, message), **values)


def tr_later(message: str) -> str:
    """Marks a constant for translators. Pass it to `tr` when it is shown."""
    return message


def number(value: float, spec: str = "") -> str:
    """Rounded as by `format(value, spec)`, for specs such as `.1f`, `+.1f`, `g` and `.0%`."""
    from babel.numbers import format_decimal, format_percent

    plain = format(value, spec)
    if plain.endswith("%"):
        return format_percent(Decimal(plain[:-1]) / 100, locale=current_locale(), decimal_quantization=False)
    digits = Decimal(plain)
    places = digits.as_tuple().exponent
    pattern = "#,##0" + ("." + "0" * -places if isinstance(places, int) and places < 0 else "")
    return format_decimal(digits, "+" * plain.startswith("+") + pattern, current_locale())


def listing(items: Iterable[str], style: Literal["standard", "or", "unit-short"] = "standard") -> str:
    """“A, B and C”, “A, B or C”, or “A, B, C”."""
    from babel.lists import format_list

    return format_list(list(items), style, current_locale())


def current_locale() -> Locale:
    return _locale_named(os.environ.get(LOCALE_VARIABLE))


@cache
def _locale_named(name: str | None) -> Locale:
    """Without a name, the system's."""
    if not name and sys.platform == "win32":
        buffer = ctypes.create_unicode_buffer(85)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(buffer, len(buffer))
        name = buffer.value
    try:
        found = Locale.parse((name or default_locale("LC_NUMERIC") or _USUAL_LOCALE).replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return Locale.parse(_USUAL_LOCALE)
    return Locale.parse(_USUAL_LOCALE) if found.variant == "POSIX" else found


@cache
def _catalogue(locale: Locale) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, CATALOGUES, [str(locale)], fallback=True)


class _Formatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return number(value, format_spec) if isinstance(value, int | float) else format(value, format_spec)


_FORMATTER = _Formatter()
