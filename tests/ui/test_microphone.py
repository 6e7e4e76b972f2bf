"""Practice with a real sound server: a test speaks into its microphone and listens to its speaker."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from fluency_desktop.analysis.acoustic.played_back import is_played_back
from fluency_desktop.analysis.tips import TipKind
from fluency_desktop.audio import devices
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.play import Playback
from fluency_desktop.audio.record import silent_microphone
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.messages.tips import tip_text
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.ui.widgets.microphone import MicrophoneCheck

SMOOTH, HESITANT = bucket_example(5), bucket_example(3)


@pytest.fixture
def page(microphone, open_page, settle):
    page = open_page("practice")
    page.use_text(SMOOTH.text)
    settle()
    return page


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=40_000)


@pytest.fixture
def start_reading(qtbot, until, microphone):
    def start(page, samples):
        qtbot.keyClick(page, Qt.Key.Key_Space)
        until(lambda: page.recorder.recording.is_live)
        microphone.say(samples)
        return page.recorder.recording

    return start


def test_a_corpus_recording_scores_the_same_spoken_as_imported(corpora, page, settle, start_reading):
    utterance = next(found for found in speechocean(corpora, "train") if found.rating == 7)
    page.use_text(utterance.text)
    settle()
    page.take_files([utterance.path])
    settle()
    imported = page.feedback.dial.score.value
    start_reading(page, decode(utterance.path))
    settle()
    assert page.practice.result.drawn.duration > 2
    assert page.feedback.dial.score.value == pytest.approx(imported, abs=0.2)


def test_listen_read_get_a_tip_retry_and_improve(
    page, context, microphone, settle, until, start_reading, monkeypatch
):
    # No quiet is long enough, so only hearing the last word can end a take.
    monkeypatch.setattr("fluency_desktop.ui.session.listener.QUIET_IN_TEXT", np.inf)
    lit = []
    page.practice.demo.word_reached.connect(lambda _: lit.append(page.reading.text.lit_word))
    with microphone.listening() as heard:
        page.reading.listen_button.click()
        until(lambda: page.reading.text.lit_word in range(6, 11))
        assert is_played_back(np.trim_zeros(heard()), page.practice.lesson.sound.samples)
    assert len(set(lit) - {None}) >= 3

    start_reading(page, decode(HESITANT.path))
    page.practice.demo.play()
    assert not context.player.is_playing
    until(lambda: page.reading.meter.level > 0.5)
    settle()
    first = page.practice.result
    assert first.analysis.measures.completeness == 1
    assert first.feedback.tips[0].kind in (TipKind.STALL, TipKind.REPEAT)
    assert page.feedback.tip_labels[0].text() == tip_text(first.feedback.tips[0])

    start_reading(page, decode(SMOOTH.path))
    settle()
    assert page.practice.result.drawn.score.value > first.drawn.score.value + 0.3
    assert "Up " in page.feedback.facts.text()
    assert all(tip.kind in (TipKind.SLOW, TipKind.FAST) for tip in page.practice.result.feedback.tips)
    assert [take.flag for take in list_takes(context.library)] == [None, None]
    assert not list(page.practice.drafts.folder.iterdir())
    stored = decode(context.library.audio.existing(list_takes(context.library)[-1].audio))
    assert np.array_equal(stored, page.practice.result.drawn.samples)


def test_unplugging_keeps_what_was_heard_and_a_missing_microphone_is_named(
    page, context, microphone, settle, until, start_reading
):
    recording = start_reading(page, decode(HESITANT.path))
    until(lambda: recording.levels.quiet_seconds() is not None and recording.levels.seconds > 1.2)
    microphone.unplug()
    settle()
    assert "unplugged" in page.banner.text()
    [take] = list_takes(context.library)
    assert np.abs(decode(context.library.audio.existing(take.audio))).max() > 0.1

    page.toggle_recording()
    settle()
    assert "microphone" in page.banner.text()
    assert "kept" not in page.banner.text()
    assert page.steps.isVisible()


def test_a_microphone_that_sends_only_zeros_points_to_the_permission(page, context, settle, until):
    page.toggle_recording()
    until(lambda: page.recorder.recording.levels.seconds > 0.6)
    page.toggle_recording()
    settle()
    assert page.banner.text() == silent_microphone()
    assert not list_takes(context.library)


def test_a_take_is_on_disk_as_it_is_made_and_is_offered_back(
    page, window, open_window, home, settle, until, start_reading
):
    recording = start_reading(page, decode(HESITANT.path))
    until(lambda: recording.levels.quiet_seconds() is not None and recording.levels.seconds > 1.2)
    [copy] = page.practice.drafts.folder.glob("*.au")
    assert np.abs(decode(copy.read_bytes())).max() > 0.1
    window.close()
    window.context.close()

    reopened = open_window(home)
    reopened.show_page("practice")
    settle()
    banner = reopened.page("practice").banner
    assert "interrupted" in banner.text()
    banner.buttons[0].click()
    settle()
    [take] = list_takes(reopened.context.library)
    assert (take.text, take.duration > 1) == (SMOOTH.text, True)
    assert not copy.exists()


def test_the_microphone_check_gives_advice(window, context, microphone, settle, until):
    context.prefer(is_microphone_checked=False)
    check = MicrophoneCheck(context, window)
    check.show()
    check.start_button.click()
    until(lambda: check.recorder.recording.is_live)
    microphone.say(decode(SMOOTH.path)[:20_000] / 100)
    settle()
    assert "quiet" in check.verdict.text()
    assert check.microphones.box.count() > 1
    check.accept()
    assert context.preferences.is_microphone_checked


def test_headphones_that_are_plugged_in_after_the_start_get_the_sound(microphone):
    samples = decode(SMOOTH.path)[:24_000]
    with microphone.listening() as heard:
        with microphone.without_headphones():
            devices.rescan()
            Playback(samples).run()
        assert not heard().any()
        Playback(samples).run()
        assert np.abs(heard()).max() > 0.1
