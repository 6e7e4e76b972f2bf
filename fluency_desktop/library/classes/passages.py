"""The passages that come with the app for timed readings."""

from functools import cache

import msgspec

from fluency_desktop.library.classes.bundled import SENTENCES

TEST_SECONDS = 60


class Passage(msgspec.Struct, frozen=True):
    level: int
    title: str  # stays English, like its text
    text: str


@cache
def bundled_passages() -> tuple[Passage, ...]:
    """The easiest first."""
    found = msgspec.toml.decode((SENTENCES / "passages.toml").read_bytes(), type=dict[str, list[Passage]])
    return tuple(Passage(each.level, each.title, " ".join(each.text.split())) for each in found["passages"])


def word_count(text: str) -> int:
    """As a word processor counts, which needs no dictionary."""
    return len(text.split())
