"""Readings of texts that leave the reader a choice. The example says TEXT, whatever is typed around it."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluency_desktop.analysis.analyse import analyse_best
from fluency_desktop.analysis.choices import without_unsaid
from fluency_desktop.analysis.records import Status, WordStatus
from fluency_desktop.analysis.stumbles import stumbles
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.cli.results import as_json_line
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.scoring.scorer import default_scorer
from tests.speech import TEXT, example, heard, lines, score, silence

GLOSSED = "1. Ann (smiling): My sister (n. 姐姐) keeps three small fish in a round (adj.) glass bowl (n. 碗)."


def with_status(analysis, status):
    return [word.text for word in analysis.words if word.status is status]


@pytest.mark.parametrize("bucket", [3, 5])
def test_what_is_left_unsaid_changes_nothing(bucket):
    plain, typed = heard(example(bucket)), heard(example(bucket), GLOSSED)
    assert with_status(typed, WordStatus.UNSAID) == ["1", "Ann", "smiling", "n", "adj", "n"]
    assert (typed.vector, typed.measures, typed.text) == (plain.vector, plain.measures, GLOSSED)
    shown = without_unsaid(typed)
    assert (shown.words, shown.pauses, shown.extras) == (plain.words, plain.pauses, plain.extras)
    assert [typed.words[s.word].text for s in stumbles(typed)] == [
        plain.words[s.word].text for s in stumbles(plain)
    ]


def test_what_is_optional_may_be_said():
    analysis = heard(example(), "[My sister] keeps three small fish [in a round glass bowl].")
    assert {word.status for word in analysis.words} == {WordStatus.READ}
    assert analysis.words[0].optional and analysis.words[-1].optional and not analysis.extras
    assert score(analysis) == pytest.approx(score(heard(example())), abs=0.1)


def test_optional_words_do_not_count_in_completeness():
    analysis = heard(example(), "Tom: My sister keeps three small yellow fish [in a round glass bowl].")
    assert with_status(analysis, WordStatus.SKIPPED) == ["yellow"]
    assert analysis.measures.completeness == round(6 / 7, 3)


@pytest.mark.parametrize(
    "text",
    [
        "My ______ keeps three small fish in a round glass ______.",
        "My sister keeps ____ in a round glass bowl.",
        "____ keeps three small fish in a round glass bowl.",
        "My sister keeps three ____ small fish in a round glass bowl.",
    ],
)
def test_a_blank_takes_a_few_words_or_none(text):
    analysis = heard(example(), text)
    assert score(analysis) == pytest.approx(score(heard(example())), abs=0.1)
    assert [word.text for word in analysis.words] == [word.text for word in Prompt.from_text(text).words]
    assert (analysis.measures.completeness, stumbles(analysis)) == (1, [])


def test_words_that_are_not_counted_do_not_slow_the_rate():
    plain, typed = (heard(example(), text).measures for text in (TEXT, TEXT.replace("sister keeps", "____")))
    assert (typed.words_correct, typed.accuracy) == (plain.words_correct - 2, 1)
    assert typed.words_correct_per_minute == pytest.approx(plain.words_correct_per_minute, rel=0.1)


def test_two_words_read_as_one_score_as_their_contraction():
    short = "Why don't we invite your cousins to the picnic?"
    samples = decode(bundled_audio(short))
    plain, typed = heard(samples, short), heard(samples, short.replace("don't", "do not"))
    assert typed.vector == plain.vector
    assert len(with_status(typed, WordStatus.READ)) == len(plain.words) + 1 == typed.measures.words_correct


def test_a_tip_is_about_words_that_are_to_be_read():
    text = "Ann: My old sister keeps three small fish in a round glass bowl."
    [tip] = feedback(heard(example(), text), Prompt.from_text(text)).tips
    assert (tip.word, tip.words.start) == (2, 1)


def test_a_blank_does_not_let_another_sentence_pass():
    statuses = {heard(samples, "My name is ____ and I like ____.").status for _, samples in lines(4)}
    assert Status.SCORED not in statuses


def test_a_dialogue_scores_as_its_lines_do():
    texts = [text for text, _ in lines(3)]
    samples = np.concatenate([piece for _, line in lines(3) for piece in (line, silence(0.4))])
    script = "\n".join(
        f"{name}: {text}" for name, text in zip(["Tom", "Mrs. Lee", "Tom"], texts, strict=True)
    )
    typed, plain = heard(samples, script), heard(samples, " ".join(texts))
    assert (typed.vector, without_unsaid(typed).sentences) == (plain.vector, plain.sentences)


def test_the_text_that_was_read_is_found_among_others():
    texts = [*(f"Tom: {text}" for text, _ in lines(2)), GLOSSED, "My ____."]
    assert analyse_best(example(), [Prompt.from_text(text) for text in texts])[0] == 2


def test_json_has_no_unsaid_word_and_numbers_the_others():
    typed, plain = (
        json.loads(as_json_line("a", heard(example(3), text), default_scorer())) for text in (GLOSSED, TEXT)
    )
    assert all(typed[key] == plain[key] for key in ("words", "pauses", "extras", "score", "completeness"))


@pytest.mark.parametrize("seconds", [0, 0.1, 2])
def test_without_speech_optional_words_are_still_no_fault(seconds):
    analysis = heard(silence(seconds), "Tom: I am ____.")
    assert (analysis.status, with_status(analysis, WordStatus.UNSAID)) == (Status.NO_SPEECH, ["Tom"])


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(["", "", "____", "(n. 鱼)", "\nAnn:", "\n2.", "[fish]", ". ____."]),
        min_size=12,
        max_size=12,
    )
)
def test_any_choices_keep_the_numbers_inside_the_text(additions):
    text = " ".join(f"{added} {word}" for added, word in zip(additions, [*TEXT.split(), ""], strict=True))
    typed = heard(example(3), text)
    assert len(typed.words) == len(Prompt.from_text(text).words)
    for analysis in (typed, without_unsaid(typed)):
        numbers = [*(p.after_word or 0 for p in analysis.pauses), *(e.word for e in analysis.extras)]
        assert set(numbers) <= set(range(len(analysis.words)))
