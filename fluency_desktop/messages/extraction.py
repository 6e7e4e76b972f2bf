"""Shows `pybabel extract` the messages that are not in code. pyproject.toml names it."""

import tomllib
from collections.abc import Iterator
from typing import BinaryIO


def bundled_titles(
    file: BinaryIO, *_keywords: object, options: object
) -> Iterator[tuple[int, None, str, list[str]]]:
    """The names of the bundled sets and the titles of the examples. The sentences to read stay English."""
    content = tomllib.load(file)
    for entry in content.get("sets", []) + content.get("examples", []):
        yield 1, None, entry.get("name") or entry["title"], []
