import numpy as np
import pytest

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.listening import Levels, Quality
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.messages.microphone import microphone_advice

SPEECH = np.pad(decode(bucket_example(5).path), (RATE, RATE))


def levels_of(samples, noise=0.0005):
    noisy = np.clip(samples + np.random.default_rng(0).normal(0, noise, len(samples)), -1, 1).astype(
        np.float32
    )
    levels = Levels()
    for block in np.array_split(np.stack([np.zeros_like(noisy), noisy], axis=1), 37):
        levels.add(block)
    return levels


@pytest.mark.parametrize(("gain", "noise"), [(1, 0), (1, 0.01), (0.02, 0.0001)])
def test_the_quiet_after_a_reading_is_timed_in_any_room(gain, noise):
    assert levels_of(SPEECH * gain, noise).quiet_seconds() == pytest.approx(1.5, abs=0.25)


def test_steady_noise_and_a_click_are_no_voice():
    click = np.zeros(3 * RATE)
    click[RATE : RATE + 300] = 0.9
    assert levels_of(click, noise=0.02).quiet_seconds() is None


@pytest.mark.parametrize(
    ("gain", "noise", "advice"),
    [
        (1, 0.0005, "good"),
        (12, 0.0005, "Too loud"),
        (0.02, 0.00002, "very quiet"),
        (1, 0.025, "noisy"),
        (0, 0.01, "No voice"),
    ],
)
def test_the_microphone_check_names_what_is_wrong(gain, noise, advice):
    found = levels_of(SPEECH * gain, noise).quality()
    assert advice in microphone_advice(found)
    assert (found is Quality.GOOD) == (advice == "good")
