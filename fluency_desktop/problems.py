"""The one place for unexpected errors, and their log.

An error's text and a file's path can hold a student's name, so neither is ever written:
only the kind of the error, and the lines of code that it passed through.
"""

import errno
import logging
import platform
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from fluency_desktop import __version__
from fluency_desktop.translation import tr

LOG_NAME = "problems.log"
LOG_BYTES = 250_000

# Not the root logger: other libraries log the text and the files that they are given.
LOGGER = logging.getLogger(__name__)
LOGGER.addHandler(logging.NullHandler())


class Fault(Exception):
    """An unexpected error from another process. Its text is the `outline` made there."""


def record(error: BaseException) -> None:
    """Any thread may call this."""
    LOGGER.error(outline(error), exc_info=error)


def outline(error: BaseException) -> str:
    """The error and its causes, with nothing in it that came from the user."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\nafter ".join(map(_outline_one, chain))


def about() -> str:
    return tr(
        "Fluency Desktop {version} on {system}, Python {python}",
        version=__version__,
        system=platform.platform(),
        python=platform.python_version(),
    )


@contextmanager
def logged(home: Path) -> Iterator[None]:
    """Keeps the log in `home`, and sends to it what no code catches, on any thread."""
    log, hooks = _Log(home / LOG_NAME), (sys.excepthook, threading.excepthook, sys.unraisablehook)

    def record_uncaught(error: BaseException | None) -> None:
        if isinstance(error, Exception):
            record(error)

    LOGGER.addHandler(log)
    sys.excepthook = lambda _kind, error, _trace: record_uncaught(error)
    threading.excepthook = lambda failure: record_uncaught(failure.exc_value)
    sys.unraisablehook = lambda failure: record_uncaught(failure.exc_value)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook, sys.unraisablehook = hooks
        LOGGER.removeHandler(log)


def _outline_one(error: BaseException) -> str:
    # Modules, not their files: those lie under a home folder, which is named after someone.
    places = [
        f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    code = errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None
    code = code or getattr(error, "sqlite_errorname", None)
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    lines = [f"{kind} ({code})" if code else kind, *places]
    return "\n".join([*lines, f"in the worker process: {error}"] if isinstance(error, Fault) else lines)


class _Log(RotatingFileHandler):
    def __init__(self, path: Path) -> None:
        super().__init__(path, maxBytes=LOG_BYTES, backupCount=2, encoding="utf-8", delay=True)
        self._last = ""

    def format(self, record: logging.LogRecord) -> str:
        return f"{time.strftime('%Y-%m-%d %H:%M:%S')} {about()}\n{record.msg}\n"

    def emit(self, record: logging.LogRecord) -> None:
        # An error in a timer or in painting comes again and again, and would push out all the others.
        if record.msg != self._last:
            self._last = record.msg
            with suppress(OSError):
                Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
                super().emit(record)
                # Windows cannot rotate a file that another process holds open.
                self.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written is no second problem."""
