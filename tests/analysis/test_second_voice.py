from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import signal

from fluency_desktop.analysis import second_voice
from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.records import ExtraKind
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE
from tests.speech import TEXT, childlike, example, heard, lines, score, silence

GAP = 0.5


@cache
def child(bucket=3):
    return childlike(example(bucket))


def take(*turns):
    return np.concatenate([piece for turn in turns for piece in (turn, silence(GAP))])


@pytest.mark.parametrize("demos", [1, 2])
def test_the_learner_who_reads_after_the_teacher_is_scored_as_if_alone(demos):
    samples, start = take(*[example()] * demos, child()), demos * (len(example()) / RATE + GAP)
    analysis, alone = heard(samples), heard(child())
    assert score(analysis) == pytest.approx(score(alone), abs=0.2) and not analysis.concerns
    assert [word.start - start for word in analysis.words] == pytest.approx(
        [word.start for word in alone.words], abs=0.1
    )
    assert analysis.measures.speech_rate == pytest.approx(alone.measures.speech_rate, rel=0.05)
    assert analysis.extras[0].kind is ExtraKind.BEFORE and analysis.extras[0].end > start - 2 * GAP
    assert analysis.duration == len(samples) / RATE and not analysis.candidates
    assert min(*analysis.syllable_times, np.flatnonzero(analysis.pitch)[0] * 0.02) >= start - 0.1


@pytest.mark.parametrize(
    "garble",
    [
        lambda samples: samples[::-1],
        lambda samples: signal.sosfilt(signal.butter(6, 500, fs=RATE, output="sos"), samples).astype("f"),
        lambda samples: samples[: len(samples) * 2 // 5],
    ],
    ids=["unintelligible", "muffled", "gives up"],
)
def test_a_child_who_cannot_be_followed_never_gets_the_teachers_score(garble):
    measured = measure(take(example(), garble(child(2))), [Expected(7, Prompt.from_text(TEXT))])
    analysis, middle = measured.analysis, len(example()) / RATE + GAP / 2
    assert analysis.vector is None or score(analysis) < 3
    teachers, *childs = analysis.candidates
    assert (
        "another_voice" in analysis.concerns
        and teachers.end < middle < childs[0].start
        and measured.sentence_id == 7
    )


def test_a_better_reading_in_another_voice_afterwards_is_a_concern_and_not_the_one_scored():
    analysis = heard(take(child(), example()))
    assert score(analysis) == pytest.approx(score(heard(child())), abs=0.2)
    assert "another_voice" in analysis.concerns and len(analysis.candidates) == 2


@pytest.mark.parametrize("by_line", [False, True])
def test_a_passage_read_after_the_teacher_costs_no_repeats(by_line):
    text, teacher = " ".join(text for text, _ in lines(3)), [samples for _, samples in lines(3)]
    learner = [childlike(samples, 1.4) for samples in teacher]
    turns = [turn for pair in zip(teacher, learner, strict=True) for turn in pair]
    analysis, alone = (
        heard(take(*(turns if by_line else teacher + learner)), text),
        heard(take(*learner), text),
    )
    assert score(analysis) == pytest.approx(score(alone), abs=0.2) and not analysis.candidates
    assert ExtraKind.REPEAT not in [extra.kind for extra in analysis.extras]
    assert all(pause.duration < 1.5 for pause in analysis.pauses)


@pytest.mark.parametrize(
    "turns",
    [
        lambda: (example()[: len(example()) * 3 // 5], example()),
        lambda: (example(2), example()),
        lambda: (example(), example()),
        lambda: (lines(1)[0][1], child()),
        lambda: (example(), lines(1)[0][1]),
    ],
    ids=["false start", "second try", "twice", "remark before", "remark after"],
)
def test_one_readers_restart_and_a_remark_are_left_as_they_are(turns, monkeypatch):
    analysis = heard(take(*turns()))
    monkeypatch.setattr(second_voice, "_has_room_for_two", lambda *_: False)
    assert analysis == heard(take(*turns()))


def test_a_plain_reading_is_not_searched(monkeypatch):
    monkeypatch.setattr(second_voice, "first_readings", None)
    assert all(heard(example(bucket)).vector for bucket in (3, 4, 5))


def test_the_demo_played_first_is_flagged_only_if_it_is_what_was_scored():
    choices = [Expected(7, Prompt.from_text(TEXT), example())]
    assert not measure(take(example(), child()), choices).is_played_back
    assert measure(take(lines(1)[0][1], example()), choices).is_played_back
    assert measure(take(example(), example()), choices).is_played_back


def test_separate_sentences_that_are_each_read_after_the_teacher_are_all_the_learners():
    choices = [Expected(number, Prompt.from_text(text)) for number, (text, _) in enumerate(lines(3))]
    learner = [childlike(samples, 1.4) for _, samples in lines(3)]
    turns = [turn for (_, demo), own in zip(lines(3), learner, strict=True) for turn in (demo, own)]
    analysis, alone = (measure(take(*each), choices).analysis for each in (turns, learner))
    assert len(analysis.sentences) == 3 and score(analysis) == pytest.approx(score(alone), abs=0.2)


def test_a_last_word_that_is_drawn_out_is_no_second_voice():
    analysis = heard(
        decode(Path(__file__).parents[1] / "fixtures/synthetic-drawn-out.opus"), "Come in, dear."
    )
    assert analysis.vector and not analysis.candidates


@pytest.mark.parametrize(("scraps", "is_scored"), [(second_voice._SCRAPS, False), (1.0, True)])
def test_one_sentence_by_a_second_voice_stands_for_a_passage_unless_it_is_a_scrap(
    monkeypatch, scraps, is_scored
):
    monkeypatch.setattr(second_voice, "_SCRAPS", scraps)  # a real scrap needs a passage of minutes
    texts, readings = zip(*lines(6), strict=True)
    analysis = heard(take(*readings, example(), child(3)), " ".join([*texts, TEXT]))
    assert analysis.candidates and bool(analysis.vector) is is_scored
