import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing

import onnxruntime
import psutil
import pytest

from fluency_desktop.analysis.acoustic.networks import open_network, shipped
from fluency_desktop.analysis.text.prompt import Prompt, TextError
from fluency_desktop.analysis.worker import Worker, WorkerError


@pytest.fixture(scope="module")
def worker():
    worker = Worker()
    yield worker
    worker.close()


def test_work_runs_in_one_other_process(worker):
    assert worker.call(os.getpid) == worker.call(os.getpid) != os.getpid()


def test_an_error_for_the_user_arrives_as_it_is(worker):
    with pytest.raises(TextError, match="no English words"):
        worker.call(Prompt.from_text, "…")


def test_a_process_that_was_killed_is_replaced_unnoticed(worker):
    first = worker.call(os.getpid)
    os.kill(first, 9)
    assert worker.call(os.getpid) != first


def test_work_that_hangs_is_given_up(worker):
    with pytest.raises(WorkerError, match="too long"):
        worker.call(time.sleep, 600, seconds=0.1)
    assert worker.call(abs, -2) == 2


def test_work_that_keeps_crashing_is_given_up(worker):
    with pytest.raises(WorkerError, match="stopped unexpectedly"):
        worker.call(os._exit, 1)


def test_a_process_that_dies_as_it_starts_is_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    with closing(Worker()) as worker, pytest.raises(WorkerError, match="stopped unexpectedly"):
        worker.call(abs, -1)


def test_an_idle_process_ends_and_comes_back_when_needed():
    with closing(Worker(idle_seconds=0.5)) as worker:
        first = worker.call(os.getpid)
        while first in [child.pid for child in multiprocessing.active_children()]:
            time.sleep(0.05)
        assert worker.call(os.getpid) != first


def test_the_process_ends_when_the_app_is_killed():
    script = (
        "import os; from fluency_desktop.analysis.worker import Worker; "
        "worker = Worker(); print(worker.call(abs, -7), flush=True); os._exit(0)"
    )
    # The output pipe closes only when every process that inherited it has ended.
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).stdout.strip() == b"7"
    )


def test_a_batch_gives_way_to_the_learners_process(worker):
    with closing(Worker(background=True)) as batch:
        usual, lowered = (psutil.Process(each.call(os.getpid)).nice() for each in (worker, batch))
    assert lowered == psutil.BELOW_NORMAL_PRIORITY_CLASS if os.name == "nt" else lowered > usual


def test_no_network_opens_before_telemetry_is_switched_off(monkeypatch):
    calls, session = [], onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda *given: calls.append("open") or session(*given)
    )
    open_network(shipped().read("match.onnx"), 1)
    assert calls == ["off", "open"]
