"""Each word is read, misread or skipped. The readings are synthetic unless they are a learner's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.records import ExtraKind, Status, WordStatus
from fluency_desktop.analysis.text.phones import NAMES
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import Praise, TipKind, feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import disfluency
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.training.words.misreadings import swapped, words_in
from tests.speech import TEXT, example, heard, lines, silence


def faults(analysis):
    return {word.text: word.status for word in analysis.words if word.status is not WordStatus.READ}


def test_right_readings_have_no_word_marked():
    for text, samples in lines(12):
        analysis = heard(samples, text)
        assert (faults(analysis), analysis.measures.accuracy) == ({}, 1)
        assert analysis.measures.words_correct_per_minute == analysis.measures.words_per_minute


def test_wrong_words_are_misread_in_their_places_and_leave_the_score_in_doubt():
    text = "My brother keeps three black fish in a round glass house."
    right, analysis = heard(example()), heard(example(), text)
    assert faults(analysis) == dict.fromkeys(("brother", "black", "house"), WordStatus.MISREAD)
    for word, said in zip(analysis.words, right.words, strict=True):
        assert word.start < (said.start + said.end) / 2 < word.end
        assert 0.5 < word.confidence <= 1
    assert (analysis.status, analysis.concerns[0], analysis.extras) == (Status.SCORED, "wrong_words", ())
    measures = analysis.measures
    assert (measures.words_correct, measures.accuracy, measures.completeness) == (8, 0.727, 1)
    assert measures.words_correct_per_minute == pytest.approx(measures.words_per_minute * 8 / 11, abs=0.1)
    said = feedback(analysis, Prompt.from_text(text))
    assert [tip.kind for tip in said.tips] == [TipKind.MISREAD] * 3
    assert Praise.EVERY_WORD not in said.praise


def test_a_wrong_word_in_the_sound_is_found_and_is_not_called_a_repeat():
    random = np.random.default_rng(0)
    readings = [
        (text, Prompt.from_text(text).words, disfluency.AlignedSpeech.of(samples, heard(samples, text).words))
        for text, samples in lines(10)
    ]
    spare = [word for _, words, speech in readings for word in words_in(speech, words)]
    found = 0
    for text, words, speech in readings:
        planted = swapped(speech, words, spare, "other", random)
        analysis = heard(planted.samples, text)
        found += analysis.words[planted.word].status is WordStatus.MISREAD
        assert ExtraKind.REPEAT not in [extra.kind for extra in analysis.extras]
    assert found >= 8


def test_a_word_that_was_never_said_is_skipped_and_has_no_time():
    analysis = heard(example(), TEXT.replace("three small", "three beautiful small"))
    assert faults(analysis) == {"beautiful": WordStatus.SKIPPED}
    assert (analysis.words[4].start, analysis.measures.completeness, bool(analysis.concerns)) == (
        None,
        0.917,
        False,
    )


def test_the_rest_of_a_learners_reading_that_breaks_off_is_skipped(corpora):
    random, unsaid = np.random.default_rng(0), []
    for utterance in speechocean(corpora, "train")[::40]:
        samples = decode(utterance.path)
        if take := disfluency.AlignedSpeech.of(samples, heard(samples, utterance.text).words):
            cut = disfluency.cut_short(take, random)
            analysis = heard(cut.samples, utterance.text)
            if cut.word and analysis.status is not Status.DIFFERENT_TEXT:
                unsaid += [word.status for word in analysis.words[cut.word :]]
    assert len(unsaid) > 100
    assert unsaid.count(WordStatus.SKIPPED) >= 0.95 * len(unsaid)


def test_a_misread_word_late_in_a_passage_has_its_own_time():
    (first, opening), second = lines(1)[0], TEXT.replace("glass", "wooden")
    analysis = heard(np.concatenate([opening, silence(0.5), example()]), f"{first} {second}")
    [wrong] = [word for word in analysis.words if word.status is not WordStatus.READ]
    glass = heard(example()).words[-2]
    assert (wrong.text, wrong.status) == ("wooden", WordStatus.MISREAD)
    assert wrong.start == pytest.approx(len(opening) / 16_000 + 0.5 + glass.start, abs=0.2)


def test_a_take_without_a_score_has_no_rates():
    for analysis in (heard(example(), lines(1)[0][0]), heard(example()[:22_000])):
        assert (analysis.vector, analysis.measures) == (None, None)


@given(
    st.lists(st.integers(0, len(NAMES) - 1), min_size=1, max_size=30),
    st.lists(st.lists(st.integers(1, len(NAMES) - 1), min_size=1, max_size=9), min_size=1, max_size=6),
)
def test_any_spelling_gives_finite_evidence_and_places_inside_the_take(heard_phones, words):
    spelt = np.log(np.eye(len(NAMES), dtype=np.float32)[heard_phones] * 0.96 + 0.001)
    spelling = Spelling(spelt, [[tuple(word)] for word in words])
    assert np.isfinite(spelling.word_evidence).all() and np.isfinite(spelling.match_evidence).all()
    for number in range(len(words)):
        start, stop = spelling.place_said(number)
        assert 0 <= start <= stop <= len(spelt)


def test_an_s_may_be_lost_after_sh_unless_the_text_breaks_there():
    joined, apart = (Prompt.from_text(text).words[1].pronunciations for text in ("fish soup", "fish, soup"))
    assert joined == (*apart, apart[0][1:])
