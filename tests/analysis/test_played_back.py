import numpy as np
import pytest

from fluency_desktop.analysis.acoustic.played_back import is_played_back
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.stretch import slowed
from fluency_desktop.library.classes.bundled import bucket_example, bundled_audio, bundled_sets
from fluency_desktop.training import rooms, sounds

EXAMPLE = bucket_example(5)
MODEL = decode(bundled_audio(EXAMPLE.text))


@pytest.mark.parametrize("version", [MODEL, slowed(MODEL)], ids=["normal", "slow"])
def test_the_demo_is_recognised_through_a_small_speaker_in_a_noisy_room(version):
    random = np.random.default_rng(0)
    heard = rooms.telephone(rooms.reverberant(np.pad(version, (21_000, 9_000)), 0.4, 3, random))
    assert is_played_back(rooms.mixed(heard, sounds.noise(len(heard), random), 15), MODEL)


def test_another_voice_reading_the_same_words_is_not():
    assert not is_played_back(decode(EXAMPLE.path), MODEL)


def test_the_same_voice_reading_other_words_is_not():
    assert not any(is_played_back(decode(bundled_audio(text)), MODEL) for text in bundled_sets()[0].texts[:8])


@pytest.mark.parametrize("length", [0, 100, 40_000])
def test_silence_is_not(length):
    assert not is_played_back(np.zeros(length, np.float32), MODEL)
