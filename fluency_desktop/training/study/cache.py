"""Keeps every result under a name made from its inputs, so that a study goes on where it stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib

from fluency_desktop import __version__
from fluency_desktop.training.jobs import checkpoint, in_parallel


@dataclass(frozen=True)
class Cache:
    folder: Path

    def each[Result](
        self, title: str, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]], model: str = ""
    ) -> list[Result]:
        """`model` is the version of any network that the work uses. A path counts by its file's content."""
        folder = self.folder / f"{work.__name__}-{__version__}-{model}".rstrip("-")
        folder.mkdir(parents=True, exist_ok=True)
        names = [joblib.hash([_content(part) for part in job]) for job in jobs]
        # Equal jobs run once, so that no two processes write one file.
        distinct = dict(zip(names, jobs, strict=True))
        results = in_parallel(title, _kept, [(folder / name, work, job) for name, job in distinct.items()])
        by_name = dict(zip(distinct, results, strict=True))
        return [by_name[name] for name in names]


def _content(part: object) -> object:
    return part.read_bytes() if isinstance(part, Path) and part.is_file() else part


def _kept[Result](path: Path, work: Callable[..., Result], job: tuple[Any, ...]) -> Result:
    return checkpoint(path, lambda: work(*job))
