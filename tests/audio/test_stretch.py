import numpy as np
import pytest

from fluency_desktop.audio.samples import RATE
from fluency_desktop.audio.stretch import SLOW_SPEED, at_tempo, slowed


def test_a_slow_reading_is_longer_and_keeps_its_pitch():
    slow = slowed(np.sin(2 * np.pi * 220 * np.arange(2 * RATE) / RATE).astype(np.float32))
    assert len(slow) / RATE == pytest.approx(2 / SLOW_SPEED, abs=0.1)
    assert np.abs(np.fft.rfft(slow)).argmax() * RATE / len(slow) == pytest.approx(220, abs=2)


@pytest.mark.parametrize("speed", [0.2, 2, 2.01, 2.6, 3.7, 8])
def test_any_speed_can_be_reached(speed):
    for seconds in (1.3, 4, 9.7):
        noise = np.random.default_rng(0).standard_normal(round(seconds * RATE), np.float32)
        assert len(at_tempo(noise, speed)) / RATE == pytest.approx(seconds / speed, rel=0.05, abs=0.1)


def test_no_samples_stay_none_and_no_speed_is_refused():
    assert len(at_tempo(np.zeros(0, np.float32), 3)) == 0
    with pytest.raises(ValueError, match="0"):
        at_tempo(np.zeros(RATE, np.float32), 0)
