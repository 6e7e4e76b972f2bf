"""A process for analysis, so that it can neither freeze the window nor take it down."""

import multiprocessing
import pickle
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, cast

from fluency_desktop.analysis.measuring import Excerpt, Expected, Measured, Sound, measure
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.errors import FluencyError
from fluency_desktop.problems import Fault, outline
from fluency_desktop.processes import keep_to_one_thread, lower_priority, return_free_memory
from fluency_desktop.translation import tr

START_SECONDS = 120.0
# Far beyond what the slowest computer needs for the longest file.
FILE_SECONDS = 600.0
_LULL_SECONDS = 0.02


class WorkerError(FluencyError):
    """The process died or hung, and has been started again."""


class Worker:
    """Calls block and take turns, so work that the user waits for has a Worker to itself.

    The process is spawned, never forked; a frozen app calls `multiprocessing.freeze_support` first.
    """

    def __init__(self, *, background: bool = False, idle_seconds: float | None = None) -> None:
        """After `idle_seconds` without work the process ends, which frees its memory until the next call."""
        self._settings = background, idle_seconds
        self._turn = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._is_ready = self._is_closed = self.is_resting = False

    def warm_up(self) -> None:
        self.call(_engine, "warm_up")

    def analyse(self, samples: Samples, prompt: Prompt | None) -> Analysis:
        return cast(Analysis, self.call(_engine, "analyse", samples, prompt, seconds=_allowance(samples)))

    def follow(self, samples: Samples, prompt: Prompt | None) -> Analysis:
        """Of the take so far. Called every few seconds, it leaves little to do when the take ends."""
        return cast(Analysis, self.call(_engine, "follow", samples, prompt, seconds=_allowance(samples)))

    def measure(self, sound: Sound | Excerpt, choices: Sequence[Expected]) -> Measured:
        seconds = FILE_SECONDS if isinstance(sound, Path | bytes | Excerpt) else _allowance(sound)
        return self.call(measure, sound, choices, seconds=seconds)

    def call[T](self, function: Callable[..., T], *arguments: object, seconds: float = FILE_SECONDS) -> T:
        """Runs a module-level function in the process. If the process dies, a new one tries once more."""
        with self._turn:
            for _ in range(2):
                try:
                    process, connection = self._ready()
                    _send_call(connection, function, arguments)
                    result, error = _receive(process, connection, seconds)
                except TimeoutError:
                    self._restart()
                    raise WorkerError(tr("Measuring this recording took too long. Try again.")) from None
                except EOFError, OSError:
                    self._restart()
                    continue
                if error:
                    raise error
                return cast(T, result)
        raise WorkerError(tr("Measuring this recording stopped unexpectedly. Try again."))

    def rest(self) -> None:
        """Frees the process's memory until the next call."""
        with self._turn:
            self.is_resting = True
            self._stop()

    def close(self) -> None:
        """Does not wait for a call in progress, which fails."""
        self._is_closed = True
        if running := self._running:
            running[0].kill()
        with self._turn:
            self._stop()

    def _ready(self) -> tuple[BaseProcess, Connection]:
        if self._is_closed:
            raise WorkerError(tr("The app is closing."))
        process, connection = self._running or self._start()
        if not self._is_ready:
            _receive(process, connection, START_SECONDS)
            self._is_ready = True
        return process, connection

    def _start(self) -> tuple[BaseProcess, Connection]:
        spawning = multiprocessing.get_context("spawn")
        ours, theirs = cast(tuple[Any, Any], spawning.Pipe())  # Windows has its own class
        process = spawning.Process(target=_serve, args=(theirs, *self._settings), daemon=True)
        process.start()
        theirs.close()
        self._running, self._is_ready, self.is_resting = (process, ours), False, False
        return self._running

    def _stop(self) -> None:
        if self._running:
            (process, connection), self._running = self._running, None
            process.kill()
            process.join()
            connection.close()

    def _restart(self) -> None:
        self._stop()
        if not self._is_closed:
            self._start()


def _allowance(samples: Samples) -> float:
    return 30 + len(samples) / RATE / 3


def _send_call(connection: Connection, *call: object) -> None:
    """Arrays go as they are: copying a long take into the pickle would hold up the window."""
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(call, protocol=5, buffer_callback=arrays.append)
    connection.send((pickled, len(arrays)))
    for array in arrays:
        connection.send_bytes(array.raw())


def _receive_call(connection: Connection) -> Any:
    pickled, count = connection.recv()
    return pickle.loads(pickled, buffers=[connection.recv_bytes() for _ in range(count)])


def _receive(process: BaseProcess, connection: Connection, seconds: float) -> Any:
    # On Windows, the pipe stays open if the process ends before it has taken its end.
    if not wait([connection, process.sentinel], seconds):
        raise TimeoutError
    if not connection.poll():
        raise EOFError
    return connection.recv()


def _engine(name: str, *arguments: object) -> object:
    """Imported here so that the window's own process never loads the networks."""
    return getattr(import_module("fluency_desktop.analysis.analyse"), name)(*arguments)


def _serve(connection: Connection, is_background: bool, idle_seconds: float | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if is_background:
        keep_to_one_thread()
        lower_priority()
    # The pipe closes when the window's process ends, however it ends.
    with suppress(EOFError, OSError):
        connection.send(None)
        while connection.poll(idle_seconds):
            function, arguments = _receive_call(connection)
            reply: tuple[object, Exception | None]
            try:
                reply = function(*arguments), None
            except FluencyError as error:
                reply = None, error
            except Exception as error:
                reply = None, Fault(outline(error))
            connection.send(reply)
            del arguments, reply
            if not connection.poll(_LULL_SECONDS):
                return_free_memory()
