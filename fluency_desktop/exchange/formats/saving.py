"""Names and places for exported files, which may be called after anything that a user typed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage.files import replacing
from fluency_desktop.translation import tr

_LONGEST_STEM_BYTES = 120


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """Where to write a file that the user asked for. It replaces an older one whole, or not at all."""
    try:
        with replacing(path) as partial:
            yield partial
    except OSError as error:
        problem = tr("“{path}” cannot be saved: {cause}.", path=path, cause=error.strerror)
        advice = [tr("If it is open in another program, close it there.")] * path.is_file()
        raise FluencyError(" ".join([problem, *advice])) from error


def new_folder(parent: Path, name: str) -> Path:
    """One that was not there before, so that an export overwrites nothing."""
    folder = parent / next(stem for stem in _numbered(name) if not (parent / stem).exists())
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise FluencyError(
            tr("Nothing can be saved in “{folder}”: {cause}.", folder=parent, cause=error.strerror)
        ) from error
    return folder


def file_stems(names: Iterable[str]) -> list[str]:
    """For each name, one that is safe on every system and unlike the others."""
    taken: dict[str, str] = {}
    for name in names:
        stem = next(stem for stem in _numbered(name) if stem.casefold() not in taken)
        taken[stem.casefold()] = stem
    return list(taken.values())


def safe_stem(name: str) -> str:
    return sanitize_filename(name, "_", max_len=_LONGEST_STEM_BYTES).strip(". ") or "_"


def _numbered(name: str) -> Iterator[str]:
    yield (stem := safe_stem(name))
    yield from (f"{stem} ({number})" for number in count(2))
