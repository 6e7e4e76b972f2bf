"""The real app, with its workers. Run with: pytest tests/benchmarks/test_app.py -s (Linux)"""

import json
import multiprocessing
import os
import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from fluency_desktop.audio.voices import VOICES, VoiceStore
from fluency_desktop.library.classes.bundled import bucket_example, bundled_sets
from fluency_desktop.library.takes.review import Selection
from tests import app_scripts
from tests.benchmarks.inputs import install_voice, write_passage
from tests.benchmarks.timing import until_drawn
from tests.classroom import TEXTS, class_download
from tests.scripted_app import output_of, running

SCRIPTS = "benchmarks.test_app"


def test_start_up_empty_and_with_50_000_takes(large_library, tmp_path, monkeypatch):
    def launch(folder):
        monkeypatch.setenv("FLUENCY_HOME", str(folder))
        began = time.perf_counter()
        with running("app_scripts:start") as app:
            assert app.stdout.readline() == "ready\n"
            return time.perf_counter() - began

    folders = tmp_path / "empty", large_library()
    runs = [[launch(folder) for folder in folders] for _ in range(6)][1:]
    empty, large = map(statistics.median, zip(*runs, strict=True))
    print(f"\nLaunch to a drawn Practice page: {empty:.2f} s empty, {large:.2f} s with 50,000 takes")
    assert large <= 1.1 * empty


def megabytes():
    """Of the window and its workers. Proportional set size counts the libraries that they share once."""
    total = 0
    for process in (os.getpid(), *(worker.pid for worker in multiprocessing.active_children())):
        with suppress(OSError):  # a worker that has just ended
            total += sum(
                map(int, re.findall(r"\nPss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text()))
            )
    return total / 1024


def score_a_take(window):
    """Leaves the seconds from handing over the recording to the drawn result."""
    practice, drawn = window.page("practice").practice, []

    def note_result():
        if practice.result:
            window.repaint()
            drawn.append(time.perf_counter())

    practice.changed.connect(note_result)
    began = time.perf_counter()
    practice.score_file(bucket_example(5).path)
    yield lambda: drawn
    practice.changed.disconnect(note_result)
    return drawn[0] - began


def ordinary_use(window, path):
    yield from app_scripts.choose_example(window)
    yield from score_a_take(window)
    yield
    sizes, sampler = [megabytes()], QTimer(interval=100)
    sampler.timeout.connect(lambda: sizes.append(megabytes()))
    sampler.start()
    yield from app_scripts.use_everything(window, path, TEXTS[0])
    print(json.dumps([sizes[0], max(*sizes, megabytes())]))


def test_memory_in_ordinary_use(sound_server, tmp_path):
    output = output_of(f"{SCRIPTS}:ordinary_use", class_download(tmp_path))
    learner, most = json.loads(output.splitlines()[-1])
    print(f"\nMemory: {learner:.0f} MB practising, at most {most:.0f} MB over an import, each page, exports")
    assert most <= 500


def new_texts(window):
    """Leaves the memory between sentences, and its peak while the voice speaks them."""
    yield from app_scripts.choose_example(window)
    yield from score_a_take(window)
    between, sizes, sampler = [], [], QTimer(interval=20)
    sampler.timeout.connect(lambda: sizes.append(megabytes()))
    sampler.start()
    for text in bundled_sets()[2].texts[:8]:
        window.page("practice").use_text(f"Well, {text}")
        yield
        assert window.page("practice").practice.lesson.sound.source == "voice"
        between.append(megabytes())
    print(json.dumps([max(between), max(sizes)]))


@pytest.mark.parametrize("accent", VOICES)
def test_memory_with_a_demo_voice(sound_server, home, accent, known_miss):
    install_voice(VoiceStore(home / "voices"), accent)
    between, most = json.loads(output_of(f"{SCRIPTS}:new_texts"))
    print(f"\nMemory with the {accent} voice: {between:.0f} MB, and at most {most:.0f} MB as it speaks")
    if accent == "british":
        known_miss("With this voice loaded, the app is over its target even between sentences")
    assert between <= 500
    known_miss("The voice needs over 150 MB more for the moment in which it makes a sentence")
    assert most <= 500


def open_a_long_take(window, path):
    yield from app_scripts.choose_example(window)
    page = window.page("practice")
    page.use_text(Path(path).with_suffix(".txt").read_text())
    yield
    opening = until_drawn(window, lambda: page.take_files([Path(path)]))
    assert page.practice.result.drawn.score
    window.show_page("review")
    yield
    reviewing = until_drawn(window, lambda: window.page("review").reveal(Selection(practice=True)))
    print(json.dumps([*opening, *reviewing]))


@pytest.mark.parametrize("minutes", [3, 30])
def test_a_long_take(sound_server, corpora, tmp_path, minutes, loops, known_miss):
    path = tmp_path / "passage.wav"
    path.with_suffix(".txt").write_text(write_passage(corpora, minutes, path))
    scored, stall, shown, later_stall = json.loads(output_of(f"{SCRIPTS}:open_a_long_take", path))
    print(f"\n{minutes} minutes: scored in {scored:.1f} s, longest stall {1000 * stall:.0f} ms", end="")
    print(f"; opened in Review in {shown:.2f} s, longest stall {1000 * later_stall:.0f} ms")
    if minutes == 30:
        known_miss("Drawing the result of so long a take holds the window a little too long")
    assert loops(max(stall, later_stall)) <= 5


def thousand_takes(window):
    yield from app_scripts.choose_example(window)
    for _ in range(10):
        sizes = []
        for _ in range(100):
            yield from score_a_take(window)
            sizes.append(megabytes())
        print(statistics.median(sizes))


def test_memory_over_1_000_takes(sound_server):
    sizes = [float(line) for line in output_of(f"{SCRIPTS}:thousand_takes").split()]
    print(f"\nMedian MB over each 100 takes in Practice: {', '.join(f'{size:.0f}' for size in sizes)}")
    assert sizes[-1] <= 1.05 * sizes[1]


def takes_beside_a_batch(window, path):
    yield from app_scripts.choose_example(window)
    alone, beside, most = [], [], 0
    for _ in range(11):
        alone.append((yield from score_a_take(window)))
    yield from app_scripts.import_zip(window, path, TEXTS[0])
    yield lambda: window.context.worker.is_resting
    window.show_page("practice")
    while window.context.tasks.is_doing_bulk_work:
        beside.append((yield from score_a_take(window)))
        most = max(most, megabytes())
    # The first of each is left out: a real take lasts long enough for the engine to wake.
    print(json.dumps([alone[1:], beside[1:], most]))


def test_a_learners_take_while_a_batch_runs(sound_server, tmp_path, known_miss):
    path = class_download(tmp_path, each=5)
    alone, beside, most = json.loads(output_of(f"{SCRIPTS}:takes_beside_a_batch", path))
    for name, seconds in (("alone", alone), ("while 150 takes are imported", beside)):
        median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
        print(f"\nA take, file to drawn result, {name}: median {median:.0f} ms, worst {worst:.0f} ms", end="")
    print(f"\nMemory with both at work: {most:.0f} MB")
    assert statistics.median(beside) <= 2 * statistics.median(alone)
    known_miss("The window and two workers together are a little over the target")
    assert most <= 500
