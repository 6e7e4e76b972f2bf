"""Runs training's long steps on every core, and keeps their results so that a run can resume."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import joblib
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.networks import Networks

Result = TypeVar("Result")


def checkpoint(path: Path, make: Callable[[], Result]) -> Result:
    if not path.exists():
        unfinished = path.with_suffix(".part")
        joblib.dump(make(), unfinished)
        unfinished.replace(path)
    return cast(Result, joblib.load(path))


def in_parallel(title: str, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
    # The folder is never used, but joblib fails on its own choice if the user's name has an accent.
    results = joblib.Parallel(-1, return_as="generator", max_nbytes=None, temp_folder=os.sep)(
        joblib.delayed(work)(*job) for job in jobs
    )
    return list(tqdm(results, title, len(jobs), mininterval=2))


@cache
def networks_in(folder: Path) -> Networks:
    """One copy for each worker process."""
    return Networks(folder)
