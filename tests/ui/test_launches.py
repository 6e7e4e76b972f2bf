import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtWidgets import QDialog, QWidget

from fluency_desktop.ui.shell import launches
from fluency_desktop.ui.shell.launches import Launches
from fluency_desktop.ui.widgets import dialogs

HOLD_THE_LOCK = """
import sys
from pathlib import Path
from PySide6.QtCore import QLockFile
lock = QLockFile(sys.argv[1])
print(lock.tryLock(0), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def first(qtbot, home):
    """The first launch, and the lists of files that its window has been given."""
    window, given = QWidget(), []
    qtbot.addWidget(window)
    with closing(Launches(home)) as launch:
        assert launch.is_first([])
        launch.deliver_to(window, given.append)
        yield launch, given


@pytest.fixture
def silent_window(home):
    """Another process that has the library, and answers nothing."""
    lock = home / launches.FOLDER / "window.lock"
    lock.parent.mkdir(parents=True)
    command = [sys.executable, "-c", HOLD_THE_LOCK, lock]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "True\n"
        yield process, lock


def test_a_second_launch_hands_over_its_files_and_ends(qtbot, home, first, tmp_path):
    command = [sys.executable, "-m", "fluency_desktop.ui.app", "Zoë’s take.m4a", "b.zip"]
    with subprocess.Popen(command, cwd=tmp_path) as second:
        try:
            qtbot.waitUntil(lambda: second.poll() is not None and bool(first[1]), timeout=60_000)
        finally:
            second.kill()
    assert second.returncode == 0
    assert first[1] == [[tmp_path / "Zoë’s take.m4a", tmp_path / "b.zip"]]
    assert [path.name for path in (home / launches.FOLDER).iterdir()] == ["window.lock"]


def test_files_that_arrive_together_open_together_once_a_question_is_answered(qtbot, first):
    launch, given = first
    question = QDialog()
    qtbot.addWidget(question)
    question.open()
    question.setModal(True)
    launch.receive([Path("a.m4a")])
    launch.receive([Path("b.m4a")])
    qtbot.wait(400)
    assert not given
    question.accept()
    qtbot.waitUntil(lambda: given == [[Path("a.m4a"), Path("b.m4a")]])


def test_another_library_has_its_own_window(first, tmp_path):
    with closing(Launches(tmp_path / "other")) as other:
        assert other.is_first([])


def test_a_window_that_does_not_answer_is_reported_however_old_it_is(qapp, home, silent_window, monkeypatch):
    told, (_, lock) = [], silent_window
    os.utime(lock, (time.time() - 9000,) * 2)
    monkeypatch.setattr(launches, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(dialogs, "tell", lambda parent, title, text: told.append(title))
    assert not Launches(home).is_first([Path("a.m4a")])
    assert told == ["Fluency Desktop is already open"]
    assert list(lock.parent.iterdir()) == [lock]


def test_a_launch_after_a_crash_is_the_first(qapp, home, silent_window):
    process, lock = silent_window
    process.kill()
    process.wait()
    assert lock.exists()
    with closing(Launches(home)) as launch:
        assert launch.is_first([])


def test_a_folder_that_cannot_be_made_is_left_for_the_library_to_explain(qapp, home):
    home.write_text("a file where the folder should be")
    assert Launches(home).is_first([])


def test_files_sent_as_macos_does_are_passed_on():
    script = """
from PySide6.QtGui import QFileOpenEvent
from fluency_desktop.ui.shell.launches import Application
app = Application([])
app.files_opened.connect(lambda paths: print(paths[0].name))
app.sendEvent(app, QFileOpenEvent("week 1.fluency-homework"))
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert ran.stdout == "week 1.fluency-homework\n", ran.stderr
