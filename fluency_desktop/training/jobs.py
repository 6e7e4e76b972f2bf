"""Runs training's long steps on every core, and keeps their results so that a run can resume."""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import joblib
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.networks import Networks

_IDLE_SECONDS = 10  # then the workers leave their memory to the next step


def checkpoint[Result](path: Path, make: Callable[[], Result]) -> Result:
    if path.exists():
        return cast(Result, joblib.load(path))
    result, unfinished = make(), path.with_suffix(".part")
    joblib.dump(result, unfinished)
    unfinished.replace(path)
    return result


def apart[Result](step: Callable[[], Result]) -> Result:
    """In a process of its own: only its end gives gigabytes of small arrays back to the system."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return cast(Result, pickle.loads(pool.submit(_pickled, step).result()))


def _pickled(step: Callable[[], object]) -> bytes:
    """The pool's own pickler would leave tensors in memory that ends with the process."""
    return pickle.dumps(step())


def discard(*checkpoints: Path) -> None:
    """Once the step that needed them has a checkpoint of its own. Features fill gigabytes."""
    for path in checkpoints:
        path.unlink(missing_ok=True)


def in_parallel[Result](
    title: str, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]
) -> list[Result]:
    # The folder is never used, but joblib fails on its own choice if the user's name has an accent.
    workers = joblib.Parallel(
        -1, return_as="generator", max_nbytes=None, temp_folder=os.sep, idle_worker_timeout=_IDLE_SECONDS
    )
    results = workers(joblib.delayed(work)(*job) for job in jobs)
    return list(tqdm(results, title, len(jobs), mininterval=2))


@contextmanager
def a_thread_each(count: int) -> Iterator[ThreadPoolExecutor]:
    """For networks that train side by side on features that should be in memory only once."""
    import torch  # the workers that only measure takes do without it

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)


@cache
def networks_in(folder: Path) -> Networks:
    """One copy for each worker process."""
    return Networks(folder)
