"""How one of the app's processes shares the computer with the others."""

import ctypes
import os
import sys

# The usual way to tell a process that it is one of several at work; joblib sets it too.
_THREADS = "OMP_NUM_THREADS"


def keep_to_one_thread() -> None:
    """Call it before a network is loaded."""
    os.environ[_THREADS] = "1"


def network_threads() -> int:
    return 1 if os.environ.get(_THREADS) == "1" else min(2, os.cpu_count() or 1)


def return_free_memory() -> None:
    """glibc keeps what was freed until it is asked; other systems give it back by themselves."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
