"""What the path of a downloaded file says about who handed it in."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from fluency_desktop.exchange.formats.table_words import word_set
from fluency_desktop.exchange.formats.tables import heading_key
from fluency_desktop.exchange.importing.matching import name_words, tidy

_MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+")
_MOODLE_DEFAULT_GROUP = re.compile(r".+?_assignsubmission_[a-z]+_?")
_CANVAS = re.compile(r"(?P<name>[^\s_.,()-]+)(?P<late>_(?:LATE|late))?_(?P<id>[0-9]+)_[0-9]+_.")
_CANVAS_QUIZ = re.compile(r"(?P<name>[\w-]*?)(?P<id>[0-9]+)_question_[0-9]+_[0-9]+_.")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})_[0-9]+_.")
# “ann_20260218_101341_1.m4a” and “ann_2026_02_18.m4a” have Canvas's shape, but their numbers are dates.
_DATE = re.compile(r"20\d\d_?(0?[1-9]|1[0-2])(_[0-3]?\d|[0-3]\d_[0-2]\d[0-5]\d([0-5]\d)?)(?![^\W_])")
_FEWEST_UNNAMED = 3


class Origin(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"
    OTHER = "other"


class Clues(NamedTuple):
    origin: Origin
    name: str = ""  # a whole name, where the download's shape sets one apart
    id: str = ""  # Canvas's for the student; Moodle's for the student in this one assignment
    folders: tuple[str, ...] = ()  # innermost first
    stem: str = ""
    is_anonymous: bool = False  # marking is blind: the name is nobody's, and the id is for this assignment
    is_late: bool = False  # as Canvas says


def clues_in_download(paths: Iterable[str]) -> list[Clues]:
    """Where all of several accounts have one name, it is “Participant” in some language."""
    clues = [clues_in(path) for path in paths]
    accounts = {found.id: found.name for found in clues if found.origin is Origin.MOODLE}
    if len(accounts) < _FEWEST_UNNAMED or len({*accounts.values()}) > 1:
        return clues
    return [found._replace(is_anonymous=True) if found.origin is Origin.MOODLE else found for found in clues]


def clues_in(path: str) -> Clues:
    file = PurePosixPath(tidy(path))
    for part in file.parts:
        if moodle := _MOODLE.match(part):
            is_anonymous = heading_key(moodle["name"]) in word_set("moodle_cells", "participant")
            name = moodle["name"].replace("_", " ")
            return Clues(Origin.MOODLE, name, moodle["id"], is_anonymous=is_anonymous)
    if canvas := _CANVAS_ANONYMOUS.match(file.name):
        return Clues(
            Origin.CANVAS, canvas["name"], canvas["id"], is_anonymous=True, is_late=bool(canvas["late"])
        )
    if canvas := _CANVAS_QUIZ.match(file.name):
        return Clues(Origin.CANVAS, canvas["name"].replace("_", " ").strip(), canvas["id"])
    if (canvas := _CANVAS.match(file.name)) and _is_from_canvas(canvas):
        return Clues(Origin.CANVAS, canvas["name"], canvas["id"], is_late=bool(canvas["late"]))
    file = PurePosixPath(*(_MOODLE_DEFAULT_GROUP.sub("", part) for part in file.parts))
    stem = re.sub(r"\s*\(\d+\)$", "", file.stem if len(file.suffix) <= 6 else file.name)
    _, dash, uploader = stem.rpartition(" - ")  # Google Forms appends the uploader's name
    return Clues(Origin.OTHER, uploader if dash else "", "", file.parent.parts[::-1], stem)


def _is_from_canvas(found: re.Match[str]) -> bool:
    """Canvas writes a name in lower case, and an id may look like a year."""
    name, is_dated = found["name"], _DATE.match(found.string, found.start("id"))
    return name == name.lower() and bool(name_words(name)) and not is_dated
