"""The teacher chooses where in a take the learner reads."""

import numpy as np
import pytest

from fluency_desktop.analysis import stored
from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.records import Span, Status
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.encode import to_opus
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes.measuring import choose_stretch, correct_text, update_library
from fluency_desktop.library.takes.records import NewTake, add_takes, get_analysis, get_take
from tests.speech import TEXT, example, heard, score, silence

START = len(example(3)) / RATE + 0.5
SECOND = Span(START, START + len(example()) / RATE + 9)  # a drag may run past the end


@pytest.fixture
def take(library):
    """The sentence is read twice, the second time better."""
    audio = to_opus(np.concatenate([example(3), silence(0.5), example()]), 48_000)
    analysis = measure(audio, [Expected(None, Prompt.from_text(TEXT))]).analysis
    return get_take(library, *add_takes(library, [NewTake(audio=audio, analysis=analysis)]))


def test_only_the_stretch_is_scored_in_the_times_of_the_whole_take(library, take):
    choose_stretch(library, take.id, SECOND, measure)
    chosen, analysis, alone = get_take(library, take.id), get_analysis(library, take.id), heard(example())
    assert chosen.score == pytest.approx(score(alone), abs=0.15) and chosen.score > take.score + 0.3
    assert analysis.reading.start == pytest.approx(START + alone.reading.start, abs=0.06)
    assert (chosen.stretch, chosen.duration, analysis.extras) == (SECOND, take.duration, ())


def test_the_choice_survives_a_correction_and_an_update(library, take, monkeypatch):
    choose_stretch(library, take.id, SECOND, measure)
    chosen = get_take(library, take.id)
    correct_text(library, [take.id], TEXT.upper(), None, measure)
    monkeypatch.setattr(stored, "CODE_REVISION", 99)
    assert update_library(library, measure) == 1
    after = get_take(library, take.id)
    assert after.stretch == SECOND and after.score == pytest.approx(chosen.score, abs=0.05)


def test_it_can_be_undone_in_one_step_or_left_to_the_app_again(library, take):
    choose_stretch(library, take.id, SECOND, measure)
    library.undo()
    assert get_take(library, take.id) == take
    choose_stretch(library, take.id, SECOND, measure)
    choose_stretch(library, take.id, None, measure)
    assert get_take(library, take.id) == take


def test_a_stretch_without_speech_gets_no_score(library, take):
    choose_stretch(library, take.id, Span(START - 0.45, START - 0.05), measure)
    assert get_take(library, take.id).status is Status.NO_SPEECH


@pytest.mark.parametrize("stretch", [Span(1, 1.1), Span(3, 2), Span(-1, 2), Span(500, 600), Span(np.nan, 2)])
def test_a_stretch_that_is_none_changes_nothing(library, take, stretch):
    with pytest.raises(LibraryError, match="too short"):
        choose_stretch(library, take.id, stretch, measure)
    assert get_take(library, take.id) == take
