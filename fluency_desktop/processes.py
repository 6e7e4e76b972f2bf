"""How one of the app's processes shares the computer with the others."""

import ctypes
import os
import sys

# The usual way to tell a process that it is one of several at work; joblib sets it too.
_THREADS = "OMP_NUM_THREADS"
# Enough to give way to a learner's take; much more, and a busy computer would starve the batch.
_BACKGROUND_NICENESS = 3


def keep_to_one_thread() -> None:
    """Call it before a network is loaded."""
    os.environ[_THREADS] = "1"


def lower_priority() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_BACKGROUND_NICENESS)


def network_threads() -> int:
    return 1 if os.environ.get(_THREADS) == "1" else min(2, os.cpu_count() or 1)


def return_free_memory() -> None:
    """glibc keeps what was freed until it is asked; other systems give it back by themselves."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
