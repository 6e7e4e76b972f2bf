"""What one cell of a class list holds: a name, an id, or something that is no student at all."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from fluency_desktop.exchange.formats.rosters.records import Why
from fluency_desktop.exchange.formats.table_words import word_set
from fluency_desktop.exchange.formats.tables import heading_key
from fluency_desktop.exchange.importing.matching import tidy

_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7af]+")
_LIST_MARK = re.compile(
    r"^(?:\(?\d{1,3}[.)、．）]\s*|（\d{1,3}）|\d{1,2}\s+(?:[-–]\s+)?|[-*•·–]\s+)(?=[^\W\d])"
)
_LEADING_ID = re.compile(r"([A-Z]{0,3}\d{3,}[A-Z]?)[\s:–-]+(\D+)")
_TRAILING_ID = re.compile(r"(\D+?)[\s:(–-]+([A-Z]{0,3}\d{3,}[A-Z]?)\)?")
_ADDRESS = re.compile(r"(.+?)[\s<(–-]+([^\s<>()]+@[^\s<>()]+)[>)]?")
_REMARK = re.compile(r"(.+?)\s*(?:[(（\[]|\s[-–]\s)\s*(\w+)[)）\]]?")
_CLASS_CODE = re.compile(
    r"\d\d?(?:[º°ª]|th|ème)?(?:[ ./-]?[A-Za-zΑ-я]|[A-Za-z]{2})\d?|[A-Z]{1,2}\d\d?[A-Z]"
    r"|(?!第).{0,10}[\dA-Z一二三四五六七八九十甲乙丙][)）]? ?[班組반]"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:\d\d|\d{4})|\d{4}[./年]\d\d?[./月]\d\d?日?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPOILT_ID = re.compile(
    rf"(?i)\d(?:[.,]\d+)?E\+\d+|[1-9]\d{{5,}}0{{5}}|#{{2,}}|#[A-Z/0]+[!?]"
    rf"|\d\d?-{_MONTH}(?:-\d\d)?|{_MONTH}-\d\d|(?:19|20)\d\d-[01]\d-[0-3]\d"
)


class Written(NamedTuple):
    name: str
    number: str = ""
    email: str = ""


def natural_order(name: str) -> str:
    """“Lee, Ann” is Ann Lee; “Sam Hill, Jr.” is as it stands."""
    last, comma, first = (part.strip() for part in name.partition(","))
    is_suffix = heading_key(first) in ("jr", "sr", "ii", "iii", "iv")
    return joined(first, last) if comma and not is_suffix and "," not in first else name


def joined(first: str, last: str) -> str:
    return last + first if _EAST_ASIAN.fullmatch(first + last) else f"{first} {last}".strip()


def unpacked(cell: str) -> Written:
    """The parts of “3. Ann Lee (F)”, “007 Ann Lee” or “Ann Lee <ann@example.org>”."""
    name, number, email = _LIST_MARK.sub("", tidy(cell[:1000])), "", ""
    if found := _ADDRESS.fullmatch(name):
        name, email = found[1].strip('"'), found[2]
    if (found := _REMARK.fullmatch(name)) and is_sex(found[2]):
        name = found[1]
    if found := _LEADING_ID.fullmatch(name):
        number, name = found[1], found[2]
    elif (found := _TRAILING_ID.fullmatch(name)) and is_whole_name(found[1]):
        name, number = found[1], found[2]
    return Written(name, number, email)


def is_numbered(cell: str) -> bool:
    return bool(_LIST_MARK.match(cell))


def is_name(cell: str) -> bool:
    name = unpacked(cell).name
    return any(c.isalpha() for c in name) and not re.search(r"[\d@]", name)


def is_whole_name(name: str) -> bool:
    return " " in name.strip() or (len(name) > 1 and is_east_asian(name))


def is_east_asian(name: str) -> bool:
    return bool(_EAST_ASIAN.fullmatch(name))


def is_sex(cell: str) -> bool:
    return heading_key(cell) in word_set("roster_rows", "sexes")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_class_code(cell: str) -> bool:
    return bool(_CLASS_CODE.fullmatch(cell))


def class_named_in(text: str) -> str:
    """The “7A” of “7A”, “Class 7A (24)” or “Hill School, class: 7A”; the whole of “Year 7”."""
    text = re.sub(r"\s*[(（]\d+[^)）]*[)）]$", "", tidy(text[:200])).strip(" :*=#-–")
    if is_class_code(text):
        return text
    parts: list[str] = re.findall(r"[^\s:,;()]+", text)
    rest = [heading_key(part) for part in parts if not is_class_code(part)]
    if len(parts) == 2 == len(rest) + 1 and rest[0] in word_set("roster_rows", "boys_and_girls", "people"):
        return next(filter(is_class_code, parts))
    for place, part in enumerate(parts):
        if heading_key(part) not in word_set("roster_rows", "classes"):
            continue
        after = parts[place + 1 : place + 3]
        if len(after) == 2 and after[0].isdigit() and len(after[1]) == 1 and after[1].isalpha():
            return " ".join(after)
        if after and is_class_code(after[0]):
            return after[0]
        if after and (re.fullmatch(r"\d\d?(?:[./-]\d\d?)?|[A-Z]", after[0])):
            return f"{part} {after[0]}"
        if place and is_class_code(parts[place - 1]):
            return f"{parts[place - 1]} {part}"
    return ""


@lru_cache(4096)
def why_no_student(cell: str) -> Why | None:
    """Where its words show it, whatever the rest of the list is like."""
    text = unpacked(cell).name
    parts = [heading_key(part) for part in re.findall(r"[^\W\d_]+|\d+", text)]
    words = [part for part in parts if not part.isdigit()]
    _, colon, rest = unicodedata.normalize("NFKC", text).partition(":")
    counting = word_set("roster_rows", "totals", "people")
    if "".join(parts) in word_set("roster_rows", "test_students"):
        return Why.TEST_STUDENT
    if not parts or is_date(cell) or cell.startswith(("#", "```")):
        return Why.REMARK
    if class_named_in(cell):
        return Why.SUBHEADING
    if "".join(words) in counting or ({*words} & counting and (words != parts or {*words} <= counting)):
        return Why.TOTAL
    is_known = "".join(words) in word_set("roster_rows", "boys_and_girls", "subheadings")
    if is_known or _is_group(parts) or re.fullmatch("第.{1,2}[组組]", text) or (colon and not rest.strip()):
        return Why.SUBHEADING
    is_dated = len(words) > 2 and any(re.fullmatch(r"20\d\d", part) for part in parts)
    return Why.REMARK if colon or is_dated else None


def is_title(text: str) -> bool:
    words = {heading_key(word) for word in re.findall(r"[^\W\d_]+", text[:200])}
    return bool(words & word_set("roster_rows", "titles") or re.search("班|名单|名單|名簿|명단", text))


def clean_id(cell: str) -> str:
    """Without what a spreadsheet adds to a number, and empty where it only says that there is none."""
    text = tidy(cell).removeprefix("'")
    if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
        return re.sub(r"\D", "", text)
    if (found := re.fullmatch(r"(?i)(\d)[.,](\d+)E\+(\d+)", text)) and len(found[2]) == int(found[3]):
        return f"{found[1]}{found[2]}"
    words = heading_key(text).rstrip("0123456789")
    if words in word_set("moodle_cells", "participant"):
        return ""  # Moodle's number for one assignment, not for the student
    is_absent = heading_key(text) in word_set("roster_rows", "unknown") or not re.search(r"[^\W0]|##", text)
    return "" if is_absent else re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def is_spoilt_id(number: str) -> bool:
    """Whether a spreadsheet has rounded it, or made a date of it, so that it is nobody's id any more."""
    return bool(_SPOILT_ID.fullmatch(number))


def _is_group(parts: list[str]) -> bool:
    """“Table 3”, “Red house”, “Male students”, “Page 1 of 2”: only words for parts of a list."""
    kinds = word_set("roster_rows", "groups", "classes", "boys_and_girls", "people")
    others = word_set("roster_rows", "which", "subheadings")
    is_made_of_them = all(p in kinds or p in others or p.isdigit() or len(p) == 1 for p in parts)
    return len(parts) > 1 and (
        parts[-1] in ("group", "class", "team") or (is_made_of_them and bool(kinds & {*parts}))
    )
