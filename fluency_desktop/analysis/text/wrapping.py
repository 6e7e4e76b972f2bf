"""Tells the line ends that a page's width made, as in a PDF's text, from those that a writer meant."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from fluency_desktop.analysis.text import word_lists
from fluency_desktop.analysis.text.optional import OptionalKind, OptionalText

_BLOCK = re.compile(r"(?:[^\S\n]*\S[^\n]*(?:\n|\Z))+")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_ENDED = re.compile(r"""[.!?…:。！？：]["'”’)）\]]*$""")
_ENDS_INSIDE = re.compile(r"""[a-z][.!?]["'”’]? +["'“‘]?[A-Z]""")
_BULLET = re.compile(r"[-*•◦▪·●○■□►#]+\s|[•◦▪●○■□►]")
_HYPHENATED = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40})([-‐\xad])$")
_SHORT_LINE, _LONG_LINE = 30, 60  # characters
_FULL = 0.6  # of the widest line


class Wrap(NamedTuple):
    """The characters between two lines of one sentence, and what takes their place when they are joined."""

    start: int
    end: int
    joint: str  # a space; the hyphen of "well-known"; or nothing, inside a word


def wraps(text: str, optional: list[OptionalText]) -> list[Wrap]:
    if "\n" not in text:
        return []
    items = [each.start for each in optional if each.kind in (OptionalKind.LIST_MARK, OptionalKind.SPEAKER)]
    compounds = set(re.findall(r"(?<!\w)(?=(\w+-\w+))", text.lower()))
    found = []
    for block in _BLOCK.finditer(text):
        lines = list(_LINE.finditer(text, *block.span()))
        width, is_punctuated = max(len(line[0]) for line in lines), bool(re.search("[.!?]", block[0]))
        is_prose = is_punctuated and _is_prose([line[0] for line in lines], width)
        for line, following in pairwise(lines):
            first, second = line[0], following[0]
            opens_item = bisect_left(items, following.start()) < bisect_left(items, following.start() + 1)
            if opens_item or _BULLET.match(second):
                continue
            if (broken := _HYPHENATED.search(first[-42:])) and (rest := re.match(r"\w+", second)):
                is_compound = broken[2] != "\xad" and _is_compound(first, broken[1], rest[0], compounds)
                found.append(Wrap(line.end() - 1, following.start(), "-" if is_compound else ""))
            elif _runs_on(first, second, width, is_punctuated, is_prose):
                found.append(Wrap(line.end(), following.start(), " "))
    return found


def _is_prose(lines: list[str], width: int) -> bool:
    """Verse and lists start each line with a capital and end their sentences with a line."""
    has_short_end = width > _SHORT_LINE and len(lines[-1]) < _FULL * width and bool(_ENDED.search(lines[-1]))
    return (has_short_end and not any(_ENDED.search(line) for line in lines[:-1])) or any(
        line[0].islower() or (_ENDS_INSIDE.search(line) and not _ENDED.search(line)) for line in lines
    )


def _runs_on(line: str, following: str, width: int, is_punctuated: bool, is_prose: bool) -> bool:
    """Not after a title, a line of verse, or an item of a list that has no full stops."""
    last_word = line.split()[-1]
    if last_word.lower() in ("mr.", "mrs.", "ms.", "dr."):
        return True
    if _ENDED.search(line):
        return False
    is_full = len(line) >= _FULL * width
    if following[0].islower():
        return len(line) > _SHORT_LINE or is_punctuated
    if is_punctuated and last_word in word_lists.DANGLING:
        return True
    if len(line) > _LONG_LINE:
        return is_punctuated
    is_title = not re.search(r"\b[a-z]{4}", line)
    return is_prose and is_full and not is_title


def _is_compound(line: str, opening: str, ending: str, compounds: set[str]) -> bool:
    return (
        f"{opening}-{ending}".lower() in compounds
        or len(opening) == 1  # "T-shirt": a word is never broken after one letter
        or line[: -len(opening) - 1].endswith("-")
        or not (ending[0].islower() or opening.isupper())
        or (
            opening.lower() in word_lists.COMPOUND_OPENINGS
            and not re.match("(?:er|ered|est|ed|en|ing|ish|ly|ness)$", ending)
        )
        or (ending in word_lists.COMPOUND_ENDINGS and opening.lower() not in ("un", "home", "care", "hand"))
    )
