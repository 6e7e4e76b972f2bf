"""Settings of the whole process that the window needs. Start-up makes them, and no constructor does."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLocale, QTimer

from fluency_desktop.processes import return_free_memory
from fluency_desktop.translation import LOCALE_VARIABLE, current_locale


def adopt_locale() -> None:
    """Gives messages, worker processes and Qt's own widgets one locale: the system's, unless one is named."""
    os.environ[LOCALE_VARIABLE] = os.environ.get(LOCALE_VARIABLE) or QLocale.system().name()
    locale = QLocale(str(current_locale()))
    # Messages have Western digits in every language, and a spin box must not differ from its label.
    QLocale.setDefault(locale if locale.zeroDigit() == "0" else QLocale.c())


@contextmanager
def interpreter_tuned_for_qt() -> Iterator[None]:
    """Enter it on the UI thread before the first task starts, and leave it after the last has ended."""
    interval, was_collecting = sys.getswitchinterval(), gc.isenabled()
    # Many Qt calls give up the interpreter lock, and by default wait 5 ms each to get it back.
    sys.setswitchinterval(0.00002)
    # A collection that starts on another thread would destroy Qt objects there, which crashes.
    gc.disable()
    collector = QTimer(interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    try:
        yield
    finally:
        collector.stop()
        sys.setswitchinterval(interval)
        if was_collecting:
            gc.enable()


def _collect_garbage() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))
        return_free_memory()
