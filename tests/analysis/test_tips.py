from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.stumbles import LEAST_STALL, stumbles
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import MOST_TIPS, Praise, TipKind, feedback
from fluency_desktop.messages.tips import comparison_text, praise_text, tip_text
from tests.builders import TEXT, made_up_analysis

PROMPT = Prompt.from_text(TEXT)
DEMO = made_up_analysis()
NUMBERS = st.integers(0, len(PROMPT.words) - 1)


def said_about(**faults):
    return feedback(made_up_analysis(**faults), PROMPT, demo=DEMO)


def test_a_fluent_reading_gets_praise_and_no_tip():
    said = said_about(pauses={4: 0.3})
    assert not said.tips
    assert praise_text(said.praise) == "You read every word and kept going with no long stops."


@pytest.mark.parametrize(
    ("faults", "kind", "quoted"),
    [
        ({"pauses": {4: 0.9}}, TipKind.STALL, "between “small” and “fish”"),
        ({"repeated": [2], "pauses": {1: 0.8}}, TipKind.REPEAT, "“keeps”"),
        ({"skipped": [8, 9], "pauses": {7: 0.8}}, TipKind.SKIP, "“round glass”"),
        ({"syllable": 0.5}, TipKind.SLOW, "slower than the demo"),
        ({"syllable": 0.1}, TipKind.FAST, "faster than the demo"),
    ],
)
def test_one_fault_gets_one_tip_that_names_it(faults, kind, quoted):
    [tip] = said_about(**faults).tips
    assert tip.kind is kind
    assert quoted in tip_text(tip)


def test_a_breath_at_a_comma_is_no_fault():
    text = "When it rains, we stay inside."
    assert not feedback(made_up_analysis(text, pauses={2: 1.0}), Prompt.from_text(text)).tips


def test_a_long_wait_at_a_comma_gets_a_tip_though_it_is_no_stumble():
    text = "When it rains, we stay inside."
    analysis = made_up_analysis(text, pauses={2: 2.5})
    said = feedback(analysis, Prompt.from_text(text))
    assert not stumbles(analysis)
    assert tip_text(*said.tips).startswith("You waited a long time after “rains”.")
    assert Praise.NO_STOPS not in said.praise


@pytest.mark.parametrize(("seconds", "count"), [(LEAST_STALL - 0.02, 0), (LEAST_STALL + 0.02, 1)])
def test_tips_and_praise_agree_with_the_stumbles_on_what_a_stall_is(seconds, count):
    said, found = said_about(pauses={4: seconds}), stumbles(made_up_analysis(pauses={4: seconds}))
    assert [tip.word for tip in said.tips] == [stumble.word for stumble in found] == [5] * count
    assert (Praise.NO_STOPS in said.praise) == (count == 0)


def test_any_praise_is_a_whole_sentence_of_its_own():
    pairs = combinations((Praise.EVERY_WORD, Praise.NO_STOPS, Praise.GOOD_PACE, Praise.NO_REPEATS), 2)
    texts = [praise_text(praise) for praise in (*pairs, *zip(Praise))]
    assert len(set(texts)) == len(texts)


def test_it_says_what_changed_since_the_last_take():
    said = feedback(DEMO, PROMPT, previous=made_up_analysis(pauses={4: 0.9}), gain=0.6)
    assert comparison_text(said.comparison) == "Up 0.6 since your last take. The stop at “fish” is gone."


def test_a_stop_that_is_only_shorter_is_not_called_gone():
    before, now = (made_up_analysis(pauses={4: seconds}) for seconds in (1.5, 0.8))
    said = feedback(now, PROMPT, previous=before, gain=0.0)
    assert comparison_text(said.comparison) == "About the same score as your last take."


def test_a_take_without_a_score_gets_no_feedback():
    said = said_about(status=Status.INCOMPLETE, skipped=range(4, 11))
    assert (said.tips, said.praise) == ((), ())


@given(st.dictionaries(NUMBERS, st.floats(0.2, 3)), st.sets(NUMBERS, max_size=5), st.sets(NUMBERS))
def test_tips_are_few_and_lie_inside_the_take(pauses, skipped, repeated):
    analysis = made_up_analysis(pauses=pauses, skipped=skipped, repeated=repeated)
    said = feedback(analysis, PROMPT, demo=DEMO)
    assert len(said.tips) <= MOST_TIPS
    assert all(0 <= tip.span.start <= tip.span.end <= analysis.duration for tip in said.tips)
    assert ("read every word" in praise_text(said.praise)) == (not skipped)


def unclear(analysis, number):
    words = [replace(word, clarity=0.1 if n == number else 0.7) for n, word in enumerate(analysis.words)]
    return replace(analysis, words=tuple(words))


def with_clarity(analysis, clarity=0.95):
    return replace(analysis, words=tuple(replace(word, clarity=clarity) for word in analysis.words))


@pytest.mark.parametrize(
    ("analysis", "text"),
    [
        (made_up_analysis(pauses={2: 0.3, 4: 0.45}), "Say “three small fish in” in one breath."),
        (unclear(DEMO, 1), "Listen to “sister”. Then say it clearly."),
        (made_up_analysis(syllable=0.34), "a little faster."),
        (with_clarity(DEMO), "Say it the same way."),
    ],
)
def test_below_the_top_a_reading_without_a_fault_has_a_next_step(analysis, text):
    said = feedback(analysis, PROMPT, demo=DEMO, can_improve=True)
    assert not said.tips and tip_text(said.next_step).endswith(text)
    assert feedback(analysis, PROMPT, demo=DEMO).next_step is None


def test_the_first_tip_is_about_what_costs_the_score_most():
    said = said_about(skipped=[1], repeated=[4], pauses={8: 1.2})
    assert [tip.kind for tip in said.tips] == [TipKind.STALL, TipKind.REPEAT, TipKind.SKIP]
