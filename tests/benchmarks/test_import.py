"""A Moodle zip of 150 corpus sentences in six formats, 30 students and 5 takes each, imported and scored."""

import subprocess
import time

import numpy as np
import pytest
from PySide6.QtCore import QTimer

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.training.corpora import speechocean
from tests.classroom import FORMATS, download, encoded, moodle
from tests.made_up_class import NAMES
from tests.scripted_app import FLUENCY
from tests.ui.teacher import preview_import

TAKES_EACH = 5


@pytest.fixture(scope="module")
def delivery(corpora, tmp_path_factory):
    """Few learners in the corpus read the same text, so each of five recordings comes at 30 volumes."""
    train = speechocean(corpora, "train")
    chosen = [take for take in train if take.rating >= 6][:: len(train) // 8][:TAKES_EACH]
    kinds, files = list(FORMATS), {}
    for number, take in enumerate(chosen):
        samples = decode(take.path)
        for student, name in enumerate(NAMES):
            kind = kinds[(student + number) % len(kinds)]
            files[moodle(name, student, f"take {number}.{kind}")] = encoded(
                samples * (1 - student / 50), kind
            )
    return download(tmp_path_factory.mktemp("download") / "Week 1.zip", files), [take.text for take in chosen]


def check(what, seconds, library, texts, loops):
    takes = list_takes(library)
    scored = [(take.student_name, take.file_name[5], take.text) for take in takes if take.score is not None]
    sound = sum(take.duration for take in takes)
    print(f"\n{what}: {len(takes)} takes ({sound:.0f} s of sound) in {seconds:.1f} s; {len(scored)} scored")
    assert len(takes) == len(NAMES) * TAKES_EACH
    assert sorted(scored) == sorted((name, str(n), text) for name in NAMES for n, text in enumerate(texts))
    assert loops(seconds) <= 1_000


def test_command_line(delivery, home, loops):
    path, texts = delivery
    command = [FLUENCY, "import", path, "--class", "7B", "--assignment", "1"]
    start = time.perf_counter()
    subprocess.run([*command, *(f"--text={text}" for text in texts)], check=True, capture_output=True)
    with Library(home) as library:
        check("fluency import, whole process", time.perf_counter() - start, library, texts, loops)


def test_window(delivery, window, settle, loops):
    path, texts = delivery
    window.show_page("classes")
    settle()
    ticks, clock = [], QTimer(interval=5)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    clock.start()
    start = time.perf_counter()
    preview_import(window, settle, [path], "7B", "Week 1", texts).import_button.click()
    settle()
    clock.stop()
    check("The window, from the drop", time.perf_counter() - start, window.context.library, texts, loops)
    print(f"Longest stall of the window: {1000 * np.diff(ticks).max():.0f} ms")
