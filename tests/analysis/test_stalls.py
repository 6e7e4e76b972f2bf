import numpy as np
import pytest

from fluency_desktop.analysis import analyse
from fluency_desktop.training import edits, rooms, sounds
from tests.speech import TEXT, example, heard, score, silence


def stalled(*pieces):
    return edits.inserted(example(), heard(example()).words[5].start, *pieces)


def test_a_longer_stall_never_scores_higher_and_two_seconds_are_fair_at_best():
    scores = [score(heard(stalled(silence(seconds)))) for seconds in (0.4, 0.8, 1.2, 1.6, 2)]
    assert scores == sorted(scores, reverse=True) and 3 < scores[-1] <= 3.6


def test_a_stall_costs_the_same_in_noise_and_with_a_cough_in_it():
    random, plain = np.random.default_rng(0), stalled(silence(2))
    noisy = rooms.mixed(plain, sounds.noise(len(plain), random), 15)
    coughed = stalled(silence(0.9), sounds.cough(random) * example().std(), silence(0.9))
    assert [score(heard(noisy)), score(heard(coughed))] == pytest.approx([score(heard(plain))] * 2, abs=0.15)


def test_short_pauses_punctuation_weak_readings_and_free_speech_are_left_to_the_network(monkeypatch):
    takes = [
        (stalled(silence(0.4)), TEXT),
        (stalled(silence(2)), TEXT.replace("small", "small,")),
        (stalled(silence(2)), None),
        (example(2), TEXT),
    ]
    vectors = [heard(*take).vector for take in takes]
    monkeypatch.setattr(analyse, "after_stalls", lambda vector, _: vector)
    assert [heard(*take).vector for take in takes] == vectors
