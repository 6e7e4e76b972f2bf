"""The ways in which a written token, such as $3.50, 8:05, 1999 or Dr., is said aloud."""

import itertools
import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

from fluency_desktop.analysis.text.word_lists import MONTHS

MAX_FORMS = 6
_MOST_DATE_FORMS = 30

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
# After a number. An "s" in brackets is dropped after 1, and in "a 5 km run".
_UNITS = {
    "m": "meter(s)|million", "km": "kilometer(s)", "cm": "centimeter(s)", "mm": "millimeter(s)",
    "mi": "mile(s)", "yd": "yard(s)", "yds": "yards", "in": "inches|inch", "ft": "feet|foot",
    "ha": "hectare(s)", "g": "gram(s)", "kg": "kilogram(s)|kilo(s)", "mg": "milligram(s)", "t": "ton(s)",
    "lb": "pound(s)", "oz": "ounce(s)", "l": "liter(s)", "ml": "milliliter(s)", "gal": "gallon(s)",
    "tsp": "teaspoon(s)", "tbsp": "tablespoon(s)", "s": "second(s)", "sec": "second(s)", "secs": "seconds",
    "min": "minute(s)", "h": "hour(s)", "hr": "hour(s)", "yr": "year(s)", "yrs": "years",
    "kph": "kilometers per hour|kilometers an hour", "w": "watt(s)", "kw": "kilowatt(s)", "v": "volt(s)",
    "kwh": "kilowatt hour(s)", "hz": "hertz", "kb": "kilobyte(s)", "mb": "megabyte(s)", "gb": "gigabyte(s)",
    "tb": "terabyte(s)", "cal": "calorie(s)", "kcal": "kilocalorie(s)|calorie(s)", "p": "pence",
    "k": "thousand", "bn": "billion", "sq": "square", "c": "degrees celsius|celsius|cents",
    "f": "degrees fahrenheit|fahrenheit", "°c": "degree(s) celsius|degree(s)|degrees centigrade|degrees c",
    "°f": "degree(s) fahrenheit|degree(s)", "am": "eigh m", "pm": "p m",
}  # fmt: skip
CURRENCIES = {
    "$": ("dollar", "cents"),
    "£": ("pound", "pence"),
    "€": ("euro", "cents"),
    "¥": ("yuan", "fen"),
}
# What Unicode does not take apart into a plain letter and an accent.
_LETTERS = str.maketrans(dict(zip("øłđðıæœþ’‘`´ʼ", "olddiaet'''''", strict=True)) | {"\xad": ""})
_ROMAN_NUMERAL = re.compile("M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "xiv": 14}
_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_DATE = r"(\d{4}|\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d?)"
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
    most = _MOST_DATE_FORMS if re.fullmatch(_DATE, plain) else MAX_FORMS
    return list(dict.fromkeys(" ".join(re.findall("[a-z']+", form)) for form in forms if form))[:most]


def unit_forms(unit: str, *, is_one: bool = False) -> list[str]:
    """How a unit such as m, km² or m/s is said after its number; no way if it is none."""
    base, per, other = _plain(unit).partition("/")
    if per:
        each = unit_forms(other, is_one=True)[:1]
        return _joined(unit_forms(base, is_one=is_one)[:1], ["per", "an" if other == "h" else "a"], each)
    if base[-1:] in ("2", "3") and base[:-1] in ("m", "km", "cm", "mm", "ft", "in", "mi", "yd"):
        before, after = ("square", "squared") if base[-1] == "2" else ("cubic", "cubed")
        lengths = unit_forms(base[:-1], is_one=is_one)[:2]
        return [*_joined([before], lengths), f"{lengths[0]} {after}"]
    endings = ("", "s") if is_one else ("s", "")
    names = _UNITS[base].split("|") if base in _UNITS else []
    return list(dict.fromkeys(name.replace("(s)", ending) for name in names for ending in endings))


def roman_value(numeral: str) -> int | None:
    if not (numeral.isascii() and _ROMAN_NUMERAL.fullmatch(numeral.upper())):
        return None
    digits = [_ROMAN_DIGITS[letter] for letter in numeral.upper()]
    return sum(-a if a < b else a for a, b in itertools.pairwise([*digits, 0])) or None


def month_of(token: str) -> str | None:
    """The month that a word such as "Sept" or "May" names."""
    if len(token) < 3 or not token[0].isupper():
        return None
    return next(
        (month for month in MONTHS if token.lower() in (month, month[:3], month.replace("ember", ""))), None
    )


def date_forms(first: str, second: str, year: str = "") -> list[str]:
    """The day may come first or the month; no way if neither makes a date."""
    days = [
        (in_words(day, "ordinal"), MONTHS[month - 1])
        for day, month in dict.fromkeys([(int(first), int(second)), (int(second), int(first))])
        if 1 <= day <= 31 and 1 <= month <= 12
    ]
    if len(year) == 2:
        years = [
            _number(year)[0].replace("zero", "oh"),
            in_words(f"20{year}", "year"),
            in_words(f"19{year}", "year"),
        ]
    else:
        years = _number(year)[: 3 if year.startswith("20") else 1] if year else [""]
    shapes = ("the {0} of {1}", "{1} {0}", "{1} the {0}", "{0} of {1}")
    return [f"{shape.format(*day)} {said}".strip() for said in years for day in days for shape in shapes]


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
        if (match := re.fullmatch(pattern, token, re.ASCII)) and (forms := say(*match.groups())):
            return forms
    pieces = re.findall(rf"[$£€¥]?(?:\d\d?:\d\d|{_NUMBER})|°[cf]|[a-z][a-z']*|[&%+=@°×#½¼¾]", token, re.ASCII)
    if pieces == [token] or not pieces:
        return []
    after_number = token[0].isdigit()
    return _joined(*((after_number and _measure_word(piece)) or _forms(piece) for piece in pieces))


def _measure_word(piece: str) -> list[str]:
    """Inside a longer token, such as 3-in-1 or 5-10m, only the commonest units are taken for units."""
    is_unit = piece in ("m", "g", "p", "am", "pm")
    return (
        [*unit_forms(piece)[:1], *["million"] * (piece == "m"), *[piece] * (len(piece) == 1)]
        if is_unit
        else []
    )


def _joined(*choices: list[str]) -> list[str]:
    return [" ".join(parts) for parts in itertools.islice(itertools.product(*choices), MAX_FORMS)]


def _spelled(letters: str) -> str:
    return " ".join("eigh" if letter == "a" else letter for letter in letters if letter != ".")


def in_words(number: int | str, to: str = "cardinal") -> str:
    return str(num2words(int(number), to=to))


def _digits(digits: str, zero: str = "zero") -> str:
    return " ".join(zero if digit == "0" else in_words(digit) for digit in digits)


def _number(written: str) -> list[str]:
    whole, _, fraction = written.replace(",", "").partition(".")
    if fraction:
        clock = clock_forms(whole, fraction) if len(fraction) == 2 and len(whole) <= 2 else []
        return [f"{_number(whole)[0]} point {_digits(fraction)}", *clock[:1]]
    if len(whole) > _LONGEST_NUMBER or (len(whole) > 1 and whole[0] == "0"):
        return [_digits(whole), _digits(whole, "oh")]
    value = int(whole)
    cardinal = in_words(value)
    forms = [cardinal, cardinal.replace(" and ", " "), re.sub("^one (?=[htm])", "a ", cardinal)]
    if written.isdigit() and 1100 <= value <= 2099:
        forms.insert(0, in_words(value, "year"))
    if 1 <= value <= 31:  # May 5
        forms.append(in_words(value, "ordinal"))
    if written.isdigit() and value >= 100:  # room 305, a telephone number
        forms += [_digits(whole, "oh"), _digits(whole)]
    return list(dict.fromkeys(forms))


def clock_forms(hours: str, minutes: str) -> list[str]:
    hour, minute = int(hours), int(minutes)
    names = list(dict.fromkeys([in_words(hour), in_words(hour % 12 or 12)]))
    if minute == 0:
        return _joined(names, ["o'clock", ""])
    forms = _joined(names, [("oh " if minute < 10 else "") + in_words(minute)])
    if minute < 60:
        distance = min(minute, 60 - minute)
        relation = f"past {names[-1]}" if minute <= 30 else f"to {in_words(hour % 12 + 1)}"
        amounts = {15: ["quarter", "a quarter"], 30: ["half"]}.get(distance, [in_words(distance)])
        forms += _joined(amounts, [relation])
    return forms


def _price(symbol: str, amount: str) -> list[str]:
    unit, small_unit = CURRENCIES[symbol]
    whole, _, fraction = amount.replace(",", "").partition(".")
    if len(fraction) not in (0, 2):
        return _joined(_number(amount)[:1], [f"{unit}s", ""])
    units = _number(f"{int(whole):,}" if len(whole) <= _LONGEST_NUMBER else whole)[0]
    large = f"{units} {unit}" + ("" if whole == "1" or symbol == "¥" else "s")
    if not int(fraction or 0):
        return [large, large.replace(" and ", " "), units]
    small = in_words(fraction)
    if not whole.strip("0"):
        return [f"{small} {small_unit}"]
    return [
        f"{large} and {small} {small_unit}",
        f"{large} {small}",
        f"{units} {small}",
        f"{large} {small} {small_unit}",
    ]


def _fraction(top: str, bottom: str) -> list[str]:
    part = {"2": "half", "4": "quarter"}.get(bottom) or in_words(bottom, "ordinal")
    named = [f"one {part}", f"a {part}", part] if top == "1" else [f"{in_words(top)} {part}s"]
    return named + _joined([in_words(top)], ["out of", "over", ""], [in_words(bottom)])


def _date(first: str, mark: str, second: str, last: str) -> list[str]:
    day, month, year = (last, second, first) if len(first) == 4 else (first, second, last)
    forms = date_forms(day, month, year) if len(day) <= 2 and len(year) in (2, 4) else []
    if len(first) == 4:  # the year first: the month is always next
        forms = [form for form in forms if 1 <= int(month) <= 12 and MONTHS[int(month) - 1] in form]
    return forms and [*forms, " ".join(_number(str(int(n)))[0] for n in (first, second, last))]


def _measure(amount: str, unit: str) -> list[str]:
    if unit in ("am", "pm", "a.m", "p.m"):
        time = re.fullmatch(r"(\d\d?)[.:](\d\d)", amount)
        return _joined(clock_forms(*time.groups()) if time else _number(amount)[:1], [_spelled(unit)])
    if ":" in amount or not (units := unit_forms(unit, is_one=amount == "1")):
        return []
    letters = [_spelled(unit)] if unit.isalpha() else []
    # One letter is as often a name, as in "5G" and "Room 4F".
    units = [*letters, *units] if unit in ("c", "f", "k", "t", "v") else [*units[:3], *letters, *units[3:]]
    numbers = [form for form in _number(amount) if not form.endswith(("st", "nd", "th", "third"))] or _number(
        amount
    )
    return [
        *_joined(numbers[:1], units[:4]),
        *_joined(numbers[1:3], units[:1]),
        *_joined(numbers[:1], units[4:]),
    ]


def _word(word: str) -> list[str]:
    if word in _ROMAN:
        return [in_words(_ROMAN[word]), "the " + in_words(_ROMAN[word], "ordinal")]
    return [word]


_RULES: tuple[tuple[str, Callable[..., list[str]]], ...] = (
    (r"([a-z][a-z']*)", _word),
    (rf"({_NUMBER})", _number),
    (r"-(\d.*)", lambda amount: _joined(["minus", ""], _forms(amount)[:3])),
    (r"(\d\d?):(\d\d)", clock_forms),
    (rf"([$£€¥])({_NUMBER})", _price),
    (rf"({_NUMBER})([$£€¥])", lambda amount, symbol: _price(symbol, amount)),
    (r"(\d{1,9})(?:st|nd|rd|th)", lambda n: _joined(["", "the"], [in_words(n, "ordinal")])),
    (r"(\d{1,3}0)'?s", lambda decade: [re.sub("y$", "ie", _number(decade)[0]) + "s"]),
    (r"(\d\d?)/(\d\d?)", _fraction),
    (r"(\d{1,9})([½¼¾])", lambda whole, part: _joined(_number(whole)[:1], ["and"], ABBREVIATIONS[part][:1])),
    (_DATE, _date),
    (rf"(\d\d?:\d\d|{_NUMBER})-?(°?[a-z][a-z./]*[23]?)", _measure),
    (r"(\d+)[-–](\d+)", lambda a, b: [*_joined(_number(a)[:1], ["to", ""], _number(b)[:1]), _digits(a + b)]),
    (r"([a-z](?:\.[a-z])+)", lambda letters: [_spelled(letters)]),
)
