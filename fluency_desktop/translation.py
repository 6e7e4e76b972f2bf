"""Whole messages in the user's language, with numbers and lists as their locale writes them.

Call these when a text is needed and never on import, since the locale is chosen while the app starts.
"""

import ctypes
import gettext
import os
import string
import sys
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Literal, cast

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
    from babel.numbers import get_minus_sign_symbol, get_plus_sign_symbol

    locale, plain = current_locale(), format(value, spec)
    digits, is_share = Decimal(plain.strip("+-%")), plain.endswith("%")
    if not digits.is_finite():
        return plain
    pattern = copy((locale.percent_formats if is_share else locale.decimal_formats)[None])
    places = max(0, -int(digits.as_tuple().exponent))
    pattern.frac_prec = places, places
    sign = {"+": get_plus_sign_symbol, "-": get_minus_sign_symbol}.get(plain[0])
    return (sign(locale) if sign else "") + str(pattern.apply(digits / 100 if is_share else digits, locale))


def listing(items: Iterable[str], style: Literal["standard", "or", "unit-short"] = "standard") -> str:
    """“A, B and C”, “A, B or C”, or “A, B, C”."""
    from babel.lists import format_list

    locale = current_locale()
    if style == "unit-short":
        # Babel lacks part of this style in many languages, and in others it ends with “and”.
        return str(locale.list_patterns["standard"]["middle"].format("", "").join(items))
    return format_list(list(items), style, locale)


def current_locale() -> Locale:
    return _locale_named(os.environ.get(LOCALE_VARIABLE))


@cache
def _locale_named(name: str | None) -> Locale:
    """Without a name, the system's."""
    if not name and sys.platform == "win32":
        buffer = ctypes.create_unicode_buffer(85)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(buffer, len(buffer))
        name = buffer.value
    name = (name or default_locale("LC_NUMERIC") or _USUAL_LOCALE).replace("-", "_")
    # A system lets any language go with any region, and Babel knows only the usual pairs.
    for candidate in (name, name.partition("_")[0]):
        with suppress(UnknownLocaleError, ValueError):
            found = Locale.parse(candidate)
            return Locale.parse(_USUAL_LOCALE) if found.variant == "POSIX" else found
    return Locale.parse(_USUAL_LOCALE)


@cache
def _catalogue(locale: Locale) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, CATALOGUES, [str(locale)], fallback=True)


class _Formatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return (
            number(cast(float, value), format_spec) if isinstance(value, Real) else format(value, format_spec)
        )


_FORMATTER = _Formatter()
