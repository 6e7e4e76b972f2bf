import shutil
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from fluency_desktop.library.storage.store import Library
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.main_window import MainWindow
from fluency_desktop.ui.shell.process import interpreter_tuned_for_qt
from tests.virtual_mic import VirtualMic

PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def sound_server():
    """None without PulseAudio. With it, no test is heard on the real speakers."""
    if not shutil.which("pulseaudio"):
        yield None
        return
    # Not pytest's folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        server = VirtualMic(Path(folder), patch)
        yield server
        server.close()


@pytest.fixture
def microphone(sound_server):
    if not sound_server:
        pytest.skip("PulseAudio is not installed")
    sound_server.plug()
    yield sound_server
    sound_server.hush()


@pytest.fixture
def open_window(qtbot, caplog, sound_server):
    """Opens a 1280×720 window on a library folder. An unexpected error or a leaked thread fails the test."""
    threads = set(threading.enumerate())

    def open_on(home):
        context = Context(Library(home))
        context.prefer(is_microphone_checked=True)
        window = MainWindow(context)
        # Left to the garbage collector, their timers could be destroyed on another thread, which crashes.
        windows.callback(context.deleteLater)
        windows.callback(window.deleteLater)
        windows.callback(context.close)
        windows.callback(window.close)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    with interpreter_tuned_for_qt(), ExitStack() as windows:
        yield open_on
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [record.exc_info for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert not {thread for thread in threading.enumerate() if not thread.daemon} - threads


@pytest.fixture
def window(open_window, home):
    return open_window(home)


@pytest.fixture
def context(window):
    return window.context


@pytest.fixture
def settle(qtbot):
    """Waits until no window has work running or a page about to refresh."""

    def is_quiet():
        windows = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()]
        return all(window.context.tasks.is_idle for window in windows)

    def wait():
        while True:
            qtbot.waitUntil(is_quiet, timeout=PATIENCE_MS)
            submitted = []
            for _ in range(5):
                qtbot.wait(10)
                submitted.append(not is_quiet())
            if not any(submitted):
                return

    return wait


@pytest.fixture
def open_page(window, settle):
    def open_by(key):
        window.show_page(key)
        settle()
        return window.page(key)

    return open_by
