"""The ways to say a token that depend on its neighbours: units, days of a month, times and Roman numerals."""

import re
import unicodedata
from typing import NamedTuple

from fluency_desktop.analysis.text import word_lists
from fluency_desktop.analysis.text.spoken_forms import (
    CURRENCIES,
    clock_forms,
    date_forms,
    in_words,
    month_of,
    roman_value,
    spoken_forms,
    unit_forms,
)

_AMOUNT = re.compile(r"[-$£€¥]?[\d½¼¾][\d,./–½¼¾-]*")
_BEFORE_A_DATE = ("on", "until", "since")
_BEFORE_A_TIME = ("at", "by", "until", "till", "from", "to", "before", "after")
# Signs that are no part of any token, though they are said after it.
_SIGNS = {"℃": "°c", "℉": "°f", "㎡": "m2", "㎞": "km", "㎏": "kg", "㎝": "cm", "¢": "cents", "％": "%"}


class Neighbours(NamedTuple):
    """A neighbour is empty where there is none, or more than a space parts it from the token."""

    earlier: str  # the token before `before`
    before: str
    after: str
    next_characters: str
    shouted: bool  # the whole text is in capitals


def forms_in_context(token: str, near: Neighbours) -> list[str]:
    """Lower-case phrases, the likeliest first."""
    alone = spoken_forms(token, dotted=near.next_characters.startswith("."), shouted=near.shouted)
    for rule in (_roman, _unit, _day, _time, _amount, _footnoted):
        if forms := rule(token, near, alone):
            return list(dict.fromkeys(" ".join(re.findall("[a-z']+", form)) for form in forms))
    return alone


def _roman(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    numeral, possessive = re.subn("['’]s$", "", unicodedata.normalize("NFKC", token))
    if not (value := roman_value(numeral)):
        return []
    before, ending = near.before.lower(), "'s" * possessive
    count = [form + ending for form in spoken_forms(str(value))[:2]]
    rank = [f"the {in_words(value, 'ordinal')}{ending}", in_words(value, "ordinal") + ending]
    is_titled = near.earlier.lower() in word_lists.RULER_TITLES and near.before[:1].isupper()
    is_ruler = numeral.isupper() and (is_titled or (before in word_lists.RULERS and near.before[0].isupper()))
    is_counted = before in word_lists.NUMBERED_THINGS
    forms = [*rank, *count] if is_ruler else [*count, *rank]
    if token in ("I", "i"):
        # The pronoun, in "the book I read" and "Tell James I called", goes on to its verb.
        if not (is_ruler or is_counted):
            return []
        is_no_subject = near.after.lower() in ("", "is", "has", "of", "and", "in", "to")
        is_named = near.before.istitle() and (
            is_counted or is_titled or near.earlier in ("", "of", "under", "by")
        )
        if is_no_subject or (is_named and before != "no"):
            return [*forms, *alone]
        return [*alone, *forms] if near.before.istitle() else []
    is_plain = bool(re.fullmatch("[IVX]{2,}|[MDCLXVI]{5,}", numeral)) or not token[0].isascii()
    if is_plain or ((is_ruler or is_counted) and re.fullmatch("[IVX]|[IVXL]{2,}|[ivx]{2,}", numeral)):
        return [*forms, *alone[-1:]]
    return [*alone, *forms] if numeral in ("V", "X") and near.before.istitle() else []


def _unit(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    if token in ("million", "billion"):  # "$5 million" is five million dollars
        return [f"{token} {CURRENCIES[near.before[0]][0]}s", *alone] if near.before[:1] in CURRENCIES else []
    if not (_AMOUNT.fullmatch(near.before) or near.before.lower() in ("sq", "square", "cubic", "per")):
        return []
    forms = unit_forms(token, is_one=near.before.lower() in ("1", "per"))
    if token == "in":  # far more often the preposition
        return [*alone, "inches"] if near.next_characters.startswith(".") else []
    # After a number, a capital is as likely a name: "Class 3 G".
    is_name = len(token) == 1 and token.isupper() and token not in "LWVCF"
    return forms and ([*alone, *forms] if is_name else [*forms, *alone])


def _day(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    if (both := re.fullmatch(r"(\d\d?)/(\d\d?)", token, re.ASCII)) and near.before.lower() in _BEFORE_A_DATE:
        return [*date_forms(both[1], both[2]), *alone] if near.after != "of" else []
    if (month := month_of(token)) and (_day_number(near.before) or _day_number(near.after)):
        return [month, *alone]
    if not (day := _day_number(token)):
        return []
    rank = in_words(day, "ordinal")
    if month_of(near.after):
        usual = f"{rank} of" if near.before.lower() == "the" else f"the {rank} of"
        return [usual, f"{rank} of", rank, f"the {rank}", *alone]
    return [rank, f"the {rank}", *alone] if month_of(near.before) else []


def _day_number(token: str) -> int | None:
    day = re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?", token, re.ASCII)
    return int(day[1]) if day and 1 <= int(day[1]) <= 31 else None


def _time(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    time = re.fullmatch(r"([01]?\d|2[0-4])\.([0-5]\d)", token, re.ASCII)
    if not time:
        return []
    is_measure = bool(unit_forms(near.after)) and near.after != "in"
    is_time = near.after.lower().replace(".", "") in ("am", "pm", "o'clock") or (
        near.before.lower() in _BEFORE_A_TIME and not is_measure
    )
    clock = clock_forms(time[1], time[2])
    return [*clock, *alone] if is_time else [*alone, *clock]


def _amount(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    if not _AMOUNT.fullmatch(token):
        return []
    if token[0] in CURRENCIES and near.after in ("million", "billion"):
        return [*spoken_forms(token[1:])[:1], *alone]
    if near.before.isdecimal() and token in ("½", "1/2", "¼", "1/4", "¾", "3/4"):
        return [*(f"and {form}" for form in sorted(alone[:2])), *alone]
    if sign := _SIGNS.get(near.next_characters.lstrip(" ")[:1]):
        return [
            *(f"{number} {unit}" for number in alone[:2] for unit in unit_forms(sign) or spoken_forms(sign)),
            *alone,
        ]
    return []


def _footnoted(token: str, near: Neighbours, alone: list[str]) -> list[str]:
    """The raised number of a footnote is not said."""
    word = re.fullmatch(r"([A-Za-z'’-]{3,})\.?[¹²³⁰⁴-⁹①-⑳]+", token)
    return [*spoken_forms(word[1]), *alone] if word else []
