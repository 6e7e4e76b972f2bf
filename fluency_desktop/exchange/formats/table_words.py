"""The words, in many languages, by which a table's headings and cells are recognised."""

import tomllib
from functools import cache

from fluency_desktop.exchange.formats.tables import heading_key
from fluency_desktop.paths import RESOURCES


@cache
def word_lists(section: str) -> dict[str, list[str]]:
    """Each word as its `heading_key`."""
    lists = tomllib.loads((RESOURCES / "table_words.toml").read_text("utf-8"))[section]
    return {name: [heading_key(word) for word in text.split(",")] for name, text in lists.items()}


@cache
def word_set(section: str, *names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in word_lists(section)[name])
