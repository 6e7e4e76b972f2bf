"""The sentences and example readings that come with the app. All of their audio is synthetic."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from fluency_desktop.paths import RESOURCES

SENTENCES = RESOURCES / "sentences"
EXAMPLES = RESOURCES / "examples"


class BundledSet(msgspec.Struct, frozen=True):
    key: str
    name: str  # to pass to `tr`
    texts: tuple[str, ...]


class Example(msgspec.Struct, frozen=True):
    bucket: int
    title: str  # to pass to `tr`
    slowness: float
    script: tuple[str | float, ...]

    @property
    def path(self) -> Path:
        return EXAMPLES / f"bucket-{self.bucket}.opus"

    @property
    def text(self) -> str:
        return _example_file().text


class _SetFile(msgspec.Struct):
    sets: tuple[BundledSet, ...]


class _ExampleFile(msgspec.Struct):
    text: str
    examples: tuple[Example, ...]


@cache
def bundled_sets() -> tuple[BundledSet, ...]:
    return msgspec.toml.decode((SENTENCES / "sets.toml").read_bytes(), type=_SetFile).sets


def bundled_audio(text: str) -> Path:
    """Where the demo reading of this text is, if it is one of ours."""
    return SENTENCES / "audio" / f"{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}.opus"


def examples() -> tuple[Example, ...]:
    return _example_file().examples


def bucket_example(bucket: int) -> Example:
    return next(example for example in examples() if example.bucket == bucket)


@cache
def _example_file() -> _ExampleFile:
    return msgspec.toml.decode((EXAMPLES / "examples.toml").read_bytes(), type=_ExampleFile)
