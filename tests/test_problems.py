import logging
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from fluency_desktop import problems
from fluency_desktop.analysis.worker import Worker

NAME = "Zoë Müller"


def log_of(home):
    return (home / problems.LOG_NAME).read_text("utf-8")


def fail(name=NAME):
    try:
        Path(f"{name}.m4a").read_bytes()
    except OSError as error:
        mistake = KeyError(name)
        mistake.add_note(name)
        raise mistake from error


def caught(work):
    with pytest.raises(Exception) as raised:
        work()
    return raised.value


def test_the_log_says_what_failed_and_where_but_not_for_whom(home):
    with problems.logged(home):
        problems.record(caught(fail))
        logging.getLogger("piper_tts").error(NAME)
    log = log_of(home)
    assert "KeyError" in log and "FileNotFoundError (ENOENT)" in log and " in fail\n" in log
    assert "Zoë" not in log and ".m4a" not in log and str(Path(__file__).parent) not in log


def test_an_error_in_the_worker_keeps_its_place_and_loses_its_text(home):
    with problems.logged(home), closing(Worker()) as worker:
        problems.record(caught(lambda: worker.call(int, NAME)))
    assert "in the worker process: ValueError" in log_of(home)
    assert "Zoë" not in log_of(home)


def test_what_nothing_catches_is_logged_from_any_thread(home):
    hooks = sys.excepthook, threading.excepthook
    with problems.logged(home):
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()
        sys.excepthook(*[caught(lambda: 1 / 0)] * 3)
    assert "KeyError" in log_of(home) and "ZeroDivisionError" in log_of(home)
    assert (sys.excepthook, threading.excepthook) == hooks


def test_an_error_that_keeps_coming_is_logged_once(home):
    with problems.logged(home):
        for _ in range(50):
            problems.record(caught(fail))
    assert log_of(home).count("KeyError") == 1


def test_the_log_rotates(home, monkeypatch):
    monkeypatch.setattr(problems, "LOG_BYTES", 2000)
    with problems.logged(home):
        for number in range(60):
            problems.record(type(f"Error{number}", (Exception,), {})())
    assert len(list(home.iterdir())) == 3
    assert all(path.stat().st_size <= 2000 for path in home.iterdir())
    assert "Error59" in log_of(home)


def test_a_log_that_cannot_be_written_is_no_second_error(home, capsys):
    home.write_text("a file where the folder should be")
    with problems.logged(home):
        problems.record(caught(fail))
    assert capsys.readouterr().err == ""
