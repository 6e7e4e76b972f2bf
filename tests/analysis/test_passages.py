from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.records import FLUENCY, ExtraKind, Span, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.whole_reading import Line, whole_reading
from fluency_desktop.audio.stretch import at_tempo
from tests.speech import TEXT, example, heard, lines, score, silence

THROUGH = tuple(range(6))


def sentences():
    """The third is read haltingly."""
    return [*lines(2), (TEXT, example(2)), *lines(5)[2:]]


def sound(order, wait=0.5):
    return np.concatenate([piece for line in order for piece in (sentences()[line][1], silence(wait))])


@cache
def read(order=THROUGH, wait=0.5):
    return heard(sound(order, wait), " ".join(text for text, _ in sentences()))


def test_sentences_count_by_their_length_and_the_weakest_is_shown():
    passage, alone = read(), [heard(samples, text) for text, samples in sentences()]
    lengths = [sum(word.syllables for word in analysis.words) for analysis in alone]
    scores = [score(analysis) for analysis in alone]
    assert score(passage) == pytest.approx(np.average(scores, weights=lengths), abs=0.2)
    assert [score(sentence) for sentence in passage.sentences] == pytest.approx(scores, abs=0.3)
    assert sum(pause.at_punctuation and pause.duration >= 0.5 for pause in passage.pauses) >= 5
    assert not passage.concerns


def test_a_short_opening_does_not_lift_a_weak_reading():
    opening = [Line(0, Span(0, 1), (5.0, 0.3)), Line(1, Span(2, 9), (2.0, 0.3))]
    vector = whole_reading(Prompt.from_text(f"I am Tom. {TEXT}"), opening).vector
    assert vector == pytest.approx(((3 * 5 + 12 * 2) / 15, 0.3))


def test_a_breath_is_free_and_long_waits_cost_a_point():
    assert score(read(wait=1.3)) == pytest.approx(score(read()), abs=0.05)
    assert score(read(wait=10)) <= score(read()) - 1


def test_a_skipped_line_is_reported_and_gains_nothing():
    passage = read((0, 1, 3, 4, 5))
    skipped = " ".join(word.text for word in passage.words if word.status is WordStatus.SKIPPED)
    assert [sentence.vector is None for sentence in passage.sentences] == [line == 2 for line in range(6)]
    assert skipped.count(TEXT[:-1]) == 1 and passage.concerns == ("text_missing",)
    assert score(passage) < score(read())


@given(
    st.lists(st.tuples(st.floats(1, 4.85), st.floats(0, 20)), min_size=4, max_size=4),
    st.floats(0, 20),
    st.integers(1, 3),
)
def test_leaving_out_a_sentence_and_the_wait_before_it_never_raises_the_score(readings, usual, left_out):
    def fluency(parts):
        time, found = 0, []
        for part in parts:
            value, hesitation = readings[part]
            time += 4 + usual + hesitation * (part == left_out)
            found.append(Line(part, Span(time, time + 4), (value, 0.3)))
        return whole_reading(Prompt.from_text(f"{TEXT} " * 4), found).vector[FLUENCY]

    assert fluency([part for part in range(4) if part != left_out]) <= fluency(range(4))


def test_a_line_read_again_is_a_repeat_and_every_line_twice_costs_a_point():
    passage = read((0, 1, 1, 2, 3, 4, 5))
    first_word = passage.sentences[1].first_word
    assert (ExtraKind.REPEAT, first_word) in [(extra.kind, extra.word) for extra in passage.extras]
    assert score(read()) - 0.4 < score(passage) < score(read()) and not passage.concerns
    assert score(read(tuple(sorted(THROUGH * 2)))) <= score(read()) - 1


def test_sentences_in_reverse_order_cost_and_raise_a_concern():
    backwards = read(THROUGH[::-1])
    assert backwards.concerns == ("out_of_order",) and score(backwards) < score(read()) - 0.5


def test_gabbling_does_not_beat_a_natural_reading():
    text, samples = " ".join(text for text, _ in lines(5)), np.concatenate([s for _, s in lines(5)])
    natural = heard(samples, text)
    gabbled = heard(at_tempo(samples, 300 / natural.measures.words_per_minute), text)
    assert score(gabbled) < score(natural) - 1


def test_a_small_part_or_another_passage_gets_no_score():
    assert read((0, 1)).status is Status.INCOMPLETE
    other = np.concatenate([samples for _, samples in lines(12)[6:]])
    assert heard(other, " ".join(text for text, _ in lines(6))).status is Status.DIFFERENT_TEXT


def test_separate_sentences_in_one_take_may_come_in_any_order_after_any_wait():
    choices = [Expected(number, Prompt.from_text(text)) for number, (text, _) in enumerate(sentences()[:3])]
    analysis = measure(sound((2, 0, 1), 10), choices).analysis
    alone = [heard(samples, text).vector[FLUENCY] for text, samples in sentences()[:3]]
    assert analysis.vector[FLUENCY] == pytest.approx(np.mean(alone), abs=0.15)
    assert len(analysis.sentences) == 3 and set(analysis.concerns) <= {"synthetic_voice"}
