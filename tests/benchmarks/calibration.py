"""The unit of time for benchmarks that have nothing closer to be compared with: one run of a fixed loop.

It lasts 10 ms on the machine of docs/performance.md, so a target of 200 ms there is 20 loops anywhere.
"""

import time

_STEPS, _RUNS = 140_000, 50


def loop_seconds():
    """A mean, by the clock: a busy machine slows the loop as it slows the app."""
    began = time.perf_counter()
    for _ in range(_RUNS):
        sum(len(str(step * step)) for step in range(_STEPS))
    return (time.perf_counter() - began) / _RUNS
