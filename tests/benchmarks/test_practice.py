"""Timings of the window. Run with: pytest tests/benchmarks/test_practice.py -s"""

import statistics
import time

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.voices import VOICES
from fluency_desktop.library.classes.bundled import bucket_example, bundled_sets
from fluency_desktop.ui.widgets.take.analysis_view import AnalysisView
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from tests.benchmarks.inputs import install_voice
from tests.builders import made_up_analysis, made_up_samples


def report(name, seconds):
    print(f"\n{name}: median {1000 * statistics.median(seconds):.0f} ms, worst {1000 * max(seconds):.0f} ms")
    return statistics.median(seconds)


def run_until_result(practice, action):
    """qtbot polls every 10 ms, which would blur these timings."""
    loop = QEventLoop()
    practice.changed.connect(lambda: practice.result and loop.quit())
    began = time.perf_counter()
    action()
    loop.exec()
    return began


def test_from_the_end_of_a_take_to_the_drawn_result(qtbot, open_page, settle, microphone, loops):
    page, example, seconds = open_page("practice"), bucket_example(4), []
    page.use_text(example.text)
    settle()
    samples = decode(example.path)
    for _ in range(7):
        page.toggle_recording()
        qtbot.waitUntil(lambda: page.recorder.recording.is_live)
        microphone.say(samples)
        qtbot.waitUntil(
            lambda: page.recorder.recording.levels.seconds > len(samples) / 16_000, timeout=20_000
        )
        began = run_until_result(page.practice, page.toggle_recording)
        page.window().repaint()
        seconds.append(time.perf_counter() - began)
        assert page.practice.result.drawn.score
        settle()
    assert loops(report("Stop to drawn result", seconds)) <= 15


@pytest.mark.parametrize("accent", VOICES)
def test_from_a_new_sentence_to_its_sound(qtbot, context, open_page, settle, microphone, accent, loops):
    install_voice(context.voices, accent)
    page, seconds = open_page("practice"), []
    for text in bundled_sets()[2].texts[:8]:
        with microphone.listening() as heard:
            began = time.perf_counter()
            page.use_text(new := f"Well, {text}")
            qtbot.waitUntil(lambda new=new: page.practice.lesson.exercise.text == new)
            page.reading.listen_button.click()
            qtbot.waitUntil(lambda heard=heard: bool(np.abs(heard()).max() > 0.02), timeout=30_000)
            seconds.append(time.perf_counter() - began)
        page.practice.demo.stop()
        settle()
        qtbot.wait(300)
    assert loops(report(f"New sentence to sound, {accent}", seconds[1:])) <= 100


@pytest.mark.parametrize("minutes", [3, 30])
def test_zooming_and_scrolling_a_long_take(qtbot, window, context, minutes, loops):
    texts = [text for found in bundled_sets() for text in found.texts] * 3
    words = " ".join(texts).split()[: 118 * minutes]
    analysis = made_up_analysis(" ".join(words), pauses=dict.fromkeys(range(3, len(words), 9), 0.6))
    samples, view = made_up_samples(analysis), AnalysisView(context)
    window.setCentralWidget(view)
    began = time.perf_counter()
    take = DrawnTake(samples, analysis)
    report(f"Preparing {take.duration / 60:.0f} minutes, off the UI thread", [time.perf_counter() - began])
    qtbot.wait(10)
    began = time.perf_counter()
    view.show_take(take)
    window.repaint()
    report("Showing it", [time.perf_counter() - began])
    waveform, frames = view.timeline.waveform, []
    for length in np.geomspace(take.duration, 1, 40):
        for share in (0.3, 0.31, 0.32):
            began = time.perf_counter()
            waveform.set_view(share * take.duration, length)
            waveform.repaint()
            frames.append(time.perf_counter() - began)
    report("A frame", frames)
    assert loops(np.percentile(frames, 95)) <= 3.3
