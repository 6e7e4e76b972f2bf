"""A practice without any widget, on the real library and model. Only the devices and threads are made up."""

import pytest

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.library.classes.bundled import bucket_example, bundled_audio
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.ui.session.lesson import DemoSound
from fluency_desktop.ui.session.practice import Practice
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.session.takes import Stage
from tests.ui.session_parts import Microphone, QueuedWork, Speaker

SMOOTH, HALTING = bucket_example(5), bucket_example(2)


def bundled_demo(sentence):
    path = bundled_audio(sentence.text)
    return DemoSound(decode(path), "bundled") if path.is_file() else None


@pytest.fixture(scope="module")
def worker():
    yield (worker := Worker())
    worker.close()


@pytest.fixture
def services(worker):
    with Library() as library:
        yield Services(library, worker, QueuedWork(), Speaker(), Microphone(), bundled_demo)


@pytest.fixture
def practice(services):
    practice = Practice(services, None)
    practice.open_text(Prompt.from_text(SMOOTH.text))
    services.background.finish()
    return practice


def test_listen_read_and_improve(practice, services):
    stages, words = [], []
    practice.changed.connect(lambda: stages.append(practice.stage))
    practice.demo.word_reached.connect(words.append)
    practice.demo.play()
    services.player.moved.emit(practice.demo, practice.lesson.demo.word_starts[2] + 0.01)
    for example in (HALTING, SMOOTH):
        practice.record()
        assert services.player.source is None
        services.recorder.deliver(decode(example.path))
        services.background.finish()
    assert words == [2, None]
    assert stages == [Stage.RECORDING, Stage.SCORING, Stage.RESULT] * 2
    assert practice.result.feedback.comparison.gain > 0.5
    assert [take.student_id for take in list_takes(services.library)] == [practice.learner] * 2
    assert not list(practice.drafts.folder.iterdir())


def test_a_take_is_saved_but_not_shown_once_the_learner_has_moved_on(practice, services):
    practice.record()
    practice.open_text(None)
    services.recorder.deliver(decode(SMOOTH.path))
    services.background.finish()
    assert (practice.stage, practice.result) == (Stage.READY, None)
    [take] = list_takes(services.library)
    practice.open_take(take.id)
    services.background.finish()
    assert practice.lesson.exercise.text == SMOOTH.text
    assert practice.result.drawn.score.value == pytest.approx(take.score)
    practice.change_learner(None)
    assert (practice.stage, practice.result) == (Stage.READY, None)


def test_a_failing_microphone_leaves_no_draft_and_no_take(practice, services):
    errors, error = [], DeviceError("Unplugged.")
    practice.failed.connect(lambda *failure: errors.append(failure))
    practice.record()
    assert list(practice.drafts.folder.iterdir())
    services.recorder.recording = None
    services.recorder.failed.emit(error)
    services.background.finish()
    assert (errors, practice.stage) == ([(error, None)], Stage.READY)
    assert not list(practice.drafts.folder.iterdir())
    assert not list_takes(services.library)


def test_a_phrase_plays_its_part_of_the_demo_and_a_new_text_asks_for_a_voice(practice, services):
    whole, asked = practice.lesson, []
    practice.open_phrase(range(2, 6))
    assert (practice.lesson.exercise.text, practice.lesson.whole) == ("keeps three small fish", whole)
    assert services.player.source is practice.demo
    practice.demo.voice_missing.connect(lambda: asked.append(practice.lesson.exercise.text))
    practice.open_text(Prompt.from_text("A new sentence."))
    practice.demo.play()
    services.background.finish()
    assert (asked, practice.demo.speed) == (["A new sentence."], None)
