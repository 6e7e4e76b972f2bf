"""When a take's clock starts and when the take ends, with made-up sound that needs no waiting."""

import numpy as np
import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.records import Span, Word, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.listening import Levels
from fluency_desktop.audio.samples import RATE
from fluency_desktop.ui.session.listener import Listener, Trouble
from tests.builders import TEXT, made_up_analysis

TICK = RATE // 10
ROOM = np.random.default_rng(0).normal(0, 0.001, (TICK, 1)).astype(np.float32)
SYLLABLES = [100 * ROOM, 100 * ROOM, ROOM]


class Take:
    def __init__(self, limit=None, answer=lambda now: None):
        self.levels, self.asked, self._answer = Levels(), [], answer
        self.listener = Listener(self.levels, Prompt.from_text(TEXT).timed(limit))

    def hear(self, seconds, blocks):
        for tick in range(round(10 * seconds)):
            if not self.listener.is_over:
                self.levels.add(blocks[tick % len(blocks)])
                if self.listener.follow():
                    self.asked.append(self.levels.seconds)
                    self.listener.learn(self._answer(self.levels.seconds))
        return self

    def quiet(self, seconds):
        return self.hear(seconds, [ROOM])

    def speech(self, seconds):
        return self.hear(seconds, SYLLABLES)


def read_up_to(word, start):
    whole = made_up_analysis()
    rest = (Word(each.text, WordStatus.NOT_REACHED) for each in whole.words[word:])
    return replace(whole, words=(*whole.words[:word], *rest), reading=Span(start, start + 3))


def test_the_clock_waits_for_the_first_speech_and_a_reader_who_is_stuck_gets_the_whole_minute():
    take = Take(60).quiet(5)
    assert take.listener.seconds == 0
    take.speech(4).quiet(90)
    assert take.levels.seconds == pytest.approx(5 + 60 + 0.2, abs=0.25)
    assert max(np.diff(take.asked)) < 4.2
    assert 5 + 57 < max(take.asked) < 5 + 58.6


def test_the_teachers_instructions_take_nothing_from_the_minute():
    take = Take(60, lambda now: read_up_to(5 if now > 15 else 0, start=12))
    take.quiet(1).speech(9).quiet(2).speech(90)
    assert take.levels.seconds == pytest.approx(12 + 60 + 0.2, abs=0.15)


@pytest.mark.parametrize(("words", "seconds"), [(11, 5.8), (9, 61.2)])
def test_a_timed_take_ends_early_only_at_the_end_of_the_text(words, seconds):
    take = Take(60, lambda _: read_up_to(words, start=1)).quiet(1).speech(4).quiet(90)
    assert take.levels.seconds == pytest.approx(seconds, abs=0.3)


def test_a_take_without_a_limit_ends_after_a_long_quiet_and_so_does_one_without_speech():
    assert Take().quiet(1).speech(3).quiet(30).levels.seconds == pytest.approx(10, abs=0.3)
    assert Take(60).quiet(30).levels.seconds == pytest.approx(15, abs=0.2)


def test_a_dead_or_distant_microphone_is_noticed_within_seconds():
    assert Take(60).hear(2, [0 * ROOM]).listener.trouble is None
    assert Take(60).hear(3, [0 * ROOM]).listener.trouble is Trouble.NO_SOUND
    assert Take(60).quiet(8).listener.trouble is Trouble.NO_VOICE
    muted = Take(60).quiet(1).speech(9).hear(4, [0 * ROOM])
    assert muted.listener.trouble is None
    assert muted.hear(3, [0 * ROOM]).listener.trouble is Trouble.NO_SOUND
