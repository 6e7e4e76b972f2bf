"""Runs work off the UI thread, and hands its result or its error back on the UI thread."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from fluency_desktop.progress import Progress

Failed = Callable[[Exception], object]

_REPORT_SECONDS = 0.05


class Cancelled(Exception):
    """Raised inside bulk work, from its progress call, once the user has cancelled it."""


class Task(QObject):
    progressed = Signal(int, int)  # done, total
    finished = Signal()  # however it ended

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = title
        self.is_cancelled = False
        self._reported = 0.0

    def cancel(self) -> None:
        self.is_cancelled = True

    def report(self, done: int, total: int) -> None:
        if self.is_cancelled:
            raise Cancelled
        if done == total or time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.progressed.emit(done, total)


class Tasks(QObject):
    """Three lanes that never wait for each other: what the user waits for, writes, and bulk work.

    `done` and `failed` run on the UI thread, and not at all once `owner` is deleted.
    An error without a `failed` goes to the `unhandled` signal.
    """

    unhandled = Signal(Exception)
    bulk_started = Signal(Task)
    _arrived = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._now = ThreadPoolExecutor(4, "now")
        self._writes = ThreadPoolExecutor(1, "write")
        self._bulk = ThreadPoolExecutor(2, "bulk")
        self._open: set[Task] = set()
        self._latest: dict[tuple[int, str], Task] = {}
        self._is_closed = False
        self._arrived.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._open

    @property
    def is_doing_bulk_work(self) -> bool:
        return any(task.title for task in self._open)

    def run[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        owner: QObject | None = None,
        key: str | None = None,
    ) -> Task:
        """For work that the user waits for. Of one owner's tasks with one `key`, only the latest answers."""
        task = Task()
        if key is not None:
            if earlier := self._latest.get((id(owner), key)):
                earlier.cancel()
            self._latest[id(owner), key] = task
        return self._submit(self._now, task, work, done, failed, owner)

    def write[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        owner: QObject | None = None,
    ) -> Task:
        """For short changes to the library: they run in order, and finish even if the window closes."""
        return self._submit(self._writes, Task(), work, done, failed, owner)

    def run_bulk[T](
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        owner: QObject | None = None,
    ) -> Task:
        """For long work. The window shows the title, the progress and a Cancel button."""
        task = Task(title)
        self.bulk_started.emit(task)
        return self._submit(
            self._bulk, task, lambda: work(task.report), done, failed, owner, keep_result=True
        )

    def post(self, action: Callable[[], object]) -> None:
        """Runs `action` on the UI thread; any thread may call this."""
        self._arrived.emit(action)

    def close(self) -> None:
        self._is_closed = True
        for task in self._open:
            if task.title:
                task.cancel()
        for lane in (self._now, self._writes, self._bulk):
            lane.shutdown()

    def _submit[T](
        self,
        lane: ThreadPoolExecutor,
        task: Task,
        work: Callable[[], T],
        done: Callable[[T], object] | None,
        failed: Failed | None,
        owner: QObject | None,
        keep_result: bool = False,
    ) -> Task:
        def start() -> T:
            if task.is_cancelled:
                raise Cancelled
            return work()

        def deliver(future: Future[T]) -> None:
            error = future.exception()
            is_wanted = (owner is None or shiboken6.isValid(owner)) and (keep_result or not task.is_cancelled)
            try:
                if isinstance(error, Cancelled) or (task.is_cancelled and not is_wanted):
                    return
                if isinstance(error, Exception):
                    (failed if failed and is_wanted else self.unhandled.emit)(error)
                elif done and is_wanted:
                    done(future.result())
            finally:
                self._open.discard(task)
                self._latest = {key: other for key, other in self._latest.items() if other is not task}
                task.finished.emit()

        if not self._is_closed:
            self._open.add(task)
            lane.submit(start).add_done_callback(lambda future: self.post(lambda: deliver(future)))
        return task

    def _call(self, action: Callable[[], Any]) -> None:
        if not self._is_closed:
            action()
