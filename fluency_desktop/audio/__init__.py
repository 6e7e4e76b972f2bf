"""Samples in, samples out: decoding, recording, playback and the demo voice."""

import ctypes
import sys

# PyAV 19 takes None for immortal, as it is from Python 3.12 on. On 3.11 each decoded packet costs it
# references, and after a few files the interpreter aborts. So it gets the count that later Pythons give it.
if sys.version_info < (3, 12):
    ctypes.c_ssize_t.from_address(id(None)).value = 3 << 30
