"""The ways in which a written token, such as $3.50, 8:05, 1999 or Dr., is said aloud."""

import itertools
import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

MAX_FORMS = 6

TITLES = {
    "mr": ["mister"], "mrs": ["missus"], "ms": ["miz", "miss"], "dr": ["doctor", "drive"],
    "prof": ["professor"], "st": ["saint", "street"], "mt": ["mount"], "vs": ["versus"],
    "e.g": ["for example", "e g"], "i.e": ["that is", "i e"], "approx": ["approximately"],
}  # fmt: skip
ABBREVIATIONS = TITLES | {
    "etc": ["et cetera", "and so on"], "jr": ["junior"], "sr": ["senior"], "ave": ["avenue"], "rd": ["road"],
    "dept": ["department"], "ltd": ["limited"], "inc": ["incorporated", "ink"], "ok": ["okay"],
    "km": ["kilometers", "k m"], "cm": ["centimeters", "c m"], "mm": ["millimeters", "m m"],
    "kg": ["kilograms", "kilos", "k g"], "ml": ["milliliters", "m l"], "lb": ["pounds"], "lbs": ["pounds"],
    "oz": ["ounces"], "ft": ["feet"], "mph": ["miles per hour", "miles an hour"], "hr": ["hour"],
    "km/h": ["kilometers per hour", "kilometers an hour"], "hrs": ["hours"], "mins": ["minutes"],
    "feb": ["february"], "apr": ["april"], "aug": ["august"], "sep": ["september"], "sept": ["september"],
    "oct": ["october"], "nov": ["november"], "dec": ["december"], "tue": ["tuesday"], "thu": ["thursday"],
    "fri": ["friday"], "°c": ["degrees celsius", "degrees"], "°f": ["degrees fahrenheit", "degrees"],
    "&": ["and"], "%": ["percent"], "+": ["plus"], "=": ["equals"], "@": ["at"], "°": ["degrees"],
    "×": ["times"], "#": ["number"], "½": ["a half", "half"], "¼": ["a quarter"], "¾": ["three quarters"],
}  # fmt: skip
# Ordinary words that are also short for something when a full stop follows.
DOTTED = {
    "no": "number", "jan": "january", "mar": "march", "jun": "june", "jul": "july", "mon": "monday",
    "wed": "wednesday", "sat": "saturday", "sun": "sunday", "min": "minutes", "fig": "figure",
}  # fmt: skip
_AFTER_NUMBER = {"m": ["meters", "million", "m"], "g": ["grams", "g"], "p": ["pence", "p"]}
_AFTER_NUMBER |= {"am": ["eigh m"], "pm": ["p m"]}
_CURRENCIES = {
    "$": ("dollar", "cents"),
    "£": ("pound", "pence"),
    "€": ("euro", "cents"),
    "¥": ("yuan", "fen"),
}
# What Unicode does not take apart into a plain letter and an accent.
_LETTERS = str.maketrans(dict(zip("øłđðıæœþ’‘`´ʼ", "olddiaet'''''", strict=True)) | {"\xad": ""})
_ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "xiv": 14}
_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_LONGEST_NUMBER = 15


def spoken_forms(token: str, *, dotted: bool = False, shouted: bool = False) -> list[str]:
    """Lower-case phrases, the likeliest first; none when the token is not said.

    `dotted`: a full stop follows it. `shouted`: the whole text is in capitals, so they mark no acronym.
    """
    plain = _plain(token)
    forms = _forms(plain)
    if dotted and plain in DOTTED:
        forms.append(DOTTED[plain])
    if token.isupper() and not shouted and re.fullmatch("[a-z]{2,5}", plain):
        forms.append(_spelled(plain))
    return list(dict.fromkeys(" ".join(re.findall("[a-z']+", form)) for form in forms if form))[:MAX_FORMS]


def _plain(token: str) -> str:
    """Lower case, straight apostrophes and no accents."""
    lowered = token.casefold().translate(_LETTERS)
    return "".join(
        c if c in ABBREVIATIONS else unicodedata.normalize("NFKD", c)[:1]
        for c in lowered
        if not unicodedata.combining(c)
    )


def _forms(token: str) -> list[str]:
    if token in ABBREVIATIONS:
        return list(ABBREVIATIONS[token])
    for pattern, say in _RULES:
        if match := re.fullmatch(pattern, token, re.ASCII):
            return say(*match.groups())
    pieces = re.findall(rf"[$£€¥]?(?:\d\d?:\d\d|{_NUMBER})|°[cf]|[a-z][a-z']*|[&%+=@°×#½¼¾]", token, re.ASCII)
    if pieces == [token] or not pieces:
        return []
    after_number = token[0].isdigit()
    return _joined(*((after_number and _AFTER_NUMBER.get(piece)) or _forms(piece) for piece in pieces))


def _joined(*choices: list[str]) -> list[str]:
    return [" ".join(parts) for parts in itertools.islice(itertools.product(*choices), MAX_FORMS)]


def _spelled(letters: str) -> str:
    return " ".join("eigh" if letter == "a" else letter for letter in letters if letter != ".")


def _words(number: int | str, to: str = "cardinal") -> str:
    return str(num2words(int(number), to=to))


def _digits(digits: str, zero: str = "zero") -> str:
    return " ".join(zero if digit == "0" else _words(digit) for digit in digits)


def _number(written: str) -> list[str]:
    whole, _, fraction = written.replace(",", "").partition(".")
    if fraction:
        clock = _time(whole, fraction) if len(fraction) == 2 and len(whole) <= 2 else []
        return [f"{_number(whole)[0]} point {_digits(fraction)}", *clock[:1]]
    if len(whole) > _LONGEST_NUMBER or (len(whole) > 1 and whole[0] == "0"):
        return [_digits(whole), _digits(whole, "oh")]
    value = int(whole)
    cardinal = _words(value)
    forms = [cardinal, cardinal.replace(" and ", " "), re.sub("^one (?=[htm])", "a ", cardinal)]
    if written.isdigit() and 1100 <= value <= 2099:
        forms.insert(0, _words(value, "year"))
    if 1 <= value <= 31:  # May 5
        forms.append(_words(value, "ordinal"))
    if written.isdigit() and value >= 100:  # room 305, a telephone number
        forms += [_digits(whole, "oh"), _digits(whole)]
    return list(dict.fromkeys(forms))


def _time(hours: str, minutes: str) -> list[str]:
    hour, minute = int(hours), int(minutes)
    names = list(dict.fromkeys([_words(hour), _words(hour % 12 or 12)]))
    if minute == 0:
        return _joined(names, ["o'clock", ""])
    forms = _joined(names, [("oh " if minute < 10 else "") + _words(minute)])
    if minute < 60:
        distance = min(minute, 60 - minute)
        relation = f"past {names[-1]}" if minute <= 30 else f"to {_words(hour % 12 + 1)}"
        amounts = {15: ["quarter", "a quarter"], 30: ["half"]}.get(distance, [_words(distance)])
        forms += _joined(amounts, [relation])
    return forms


def _price(symbol: str, amount: str) -> list[str]:
    unit, small_unit = _CURRENCIES[symbol]
    whole, _, fraction = amount.replace(",", "").partition(".")
    if len(fraction) not in (0, 2):
        return _joined(_number(amount)[:1], [f"{unit}s", ""])
    units = _number(f"{int(whole):,}" if len(whole) <= _LONGEST_NUMBER else whole)[0]
    large = f"{units} {unit}" + ("" if whole == "1" or symbol == "¥" else "s")
    if not int(fraction or 0):
        return [large, large.replace(" and ", " "), units]
    small = _words(fraction)
    if not whole.strip("0"):
        return [f"{small} {small_unit}"]
    return [
        f"{large} and {small} {small_unit}",
        f"{large} {small}",
        f"{units} {small}",
        f"{large} {small} {small_unit}",
    ]


def _fraction(top: str, bottom: str) -> list[str]:
    part = {"2": "half", "4": "quarter"}.get(bottom) or _words(bottom, "ordinal")
    named = [f"one {part}", f"a {part}", part] if top == "1" else [f"{_words(top)} {part}s"]
    return named + _joined([_words(top)], ["out of", "over", ""], [_words(bottom)])


def _word(word: str) -> list[str]:
    if word in _ROMAN:
        return [_words(_ROMAN[word]), "the " + _words(_ROMAN[word], "ordinal")]
    return [word]


_RULES: tuple[tuple[str, Callable[..., list[str]]], ...] = (
    (r"([a-z][a-z']*)", _word),
    (rf"({_NUMBER})", _number),
    (r"-(\d.*)", lambda amount: _joined(["minus", ""], _forms(amount)[:3])),
    (r"(\d\d?):(\d\d)", _time),
    (rf"([$£€¥])({_NUMBER})", _price),
    (rf"({_NUMBER})([$£€¥])", lambda amount, symbol: _price(symbol, amount)),
    (r"(\d{1,9})(?:st|nd|rd|th)", lambda n: _joined(["", "the"], [_words(n, "ordinal")])),
    (r"(\d{1,3}0)'?s", lambda decade: [re.sub("y$", "ie", _number(decade)[0]) + "s"]),
    (r"(\d\d?)/(\d\d?)", _fraction),
    (r"(\d+)[-–](\d+)", lambda a, b: [*_joined(_number(a)[:1], ["to", ""], _number(b)[:1]), _digits(a + b)]),
    (r"([a-z](?:\.[a-z])+)", lambda letters: [_spelled(letters)]),
)
