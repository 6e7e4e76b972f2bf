"""What the path of a downloaded file says about who handed it in."""

import re
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from fluency_desktop.exchange.importing.matching import tidy

_MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+")
_CANVAS = re.compile(r"(?P<name>[^\W_]*[^\W\d_][^\W_]*)(?:_(?:LATE|late))?_(?P<id>\d+)_\d+_.")
# A phone's “Recording_20260218_101341_1.m4a” has Canvas's shape, but its first number is a date.
_DATE = re.compile(r"20\d\d(?:[01]\d[0-3]\d)?")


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


def clues_in(path: str) -> Clues:
    file = PurePosixPath(tidy(path))
    for part in file.parts:
        if moodle := _MOODLE.match(part):
            return Clues(Origin.MOODLE, moodle["name"].replace("_", " "), moodle["id"])
    canvas = _CANVAS.match(file.name)
    if canvas and not canvas["name"].istitle() and not _DATE.fullmatch(canvas["id"]):
        return Clues(Origin.CANVAS, canvas["name"], canvas["id"])
    stem = re.sub(r"\s*\(\d+\)$", "", file.stem if len(file.suffix) <= 6 else file.name)
    _, dash, uploader = stem.rpartition(" - ")  # Google Forms appends the uploader's name
    return Clues(Origin.OTHER, uploader if dash else "", "", file.parent.parts[::-1], stem)
