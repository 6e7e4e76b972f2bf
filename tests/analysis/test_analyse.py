import msgspec
import numpy as np
import pytest

from fluency_desktop.analysis.analyse import analyse, analyse_best, analyse_file
from fluency_desktop.analysis.records import FLUENCY, Analysis, ExtraKind, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, excerpt
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.training import edits, rooms, sounds
from fluency_desktop.training.corpora import speechocean
from tests.speech import TEXT, example, heard, lines, score, silence


@pytest.fixture(scope="module")
def smooth():
    return heard(example())


@pytest.fixture
def random():
    return np.random.default_rng(1)


def skipped(analysis):
    return [word.text for word in analysis.words if word.status is WordStatus.SKIPPED]


def test_a_smooth_reading_has_every_word_in_order_and_plausible_measures(smooth):
    times = [time for word in smooth.words for time in (word.start, word.end)]
    assert not skipped(smooth) and not smooth.extras and not smooth.concerns
    assert times == sorted(times) and times[-1] <= smooth.duration
    assert smooth.measures.speech_rate == pytest.approx(12 / smooth.reading.duration, abs=0.02)
    assert smooth.measures.completeness == 1
    assert 80 < smooth.measures.pitch_median < 160
    assert msgspec.json.decode(msgspec.json.encode(smooth), type=Analysis) == smooth


def test_the_examples_are_scored_in_order():
    scores = [score(heard(example(bucket))) for bucket in range(1, 6)]
    assert scores == sorted(scores) and scores[0] < 2 and scores[-1] > 4.5


def test_a_pause_is_found_and_costs_unless_the_text_has_a_comma_there(smooth):
    place = smooth.words[5].start
    paused = edits.inserted(example(), place, silence(0.7))
    plain, with_comma = heard(paused), heard(paused, TEXT.replace("small", "small,"))
    (pause,) = plain.pauses
    assert (pause.start, pause.end) == pytest.approx((place, place + 0.7), abs=0.07)
    assert (pause.after_word, pause.at_punctuation, with_comma.pauses[0].at_punctuation) == (4, False, True)
    assert score(plain) < score(smooth) - 0.1 < score(with_comma)
    assert plain.measures.break_similarity < with_comma.measures.break_similarity
    assert plain.measures.speech_rate < plain.measures.articulation_rate


def test_a_repeat_is_marked_and_costs(smooth, random):
    word = smooth.words[4]
    repeated = heard(edits.with_repeat(example(), word.start, word.end, 0.1, random))
    assert [(extra.kind, extra.word) for extra in repeated.extras] == [(ExtraKind.REPEAT, 4)]
    assert score(repeated) < score(smooth)


def test_a_skipped_word_has_no_times_and_earns_nothing(smooth):
    analysis = heard(edits.without(example(), smooth.words[4].start, smooth.words[5].start))
    assert skipped(analysis) == ["small"] and analysis.words[4].start is None
    assert analysis.measures.completeness == pytest.approx(10 / 11, abs=0.001)
    assert analysis.vector[FLUENCY] < smooth.vector[FLUENCY] and score(analysis) <= score(smooth)


def test_talk_before_and_after_is_no_part_of_the_reading(smooth):
    (_, before), (_, after) = lines(2)
    analysis = heard(np.concatenate([before, silence(0.5), example(), silence(0.5), after]))
    assert [extra.kind for extra in analysis.extras] == [ExtraKind.BEFORE, ExtraKind.AFTER]
    assert score(analysis) == pytest.approx(score(smooth), abs=0.25)


def test_level_offset_and_a_long_wait_do_not_count():
    original = score(heard(example(3)))
    assert score(heard(example(3) / 10 + 0.05)) == pytest.approx(original, abs=0.05)
    late = heard(np.concatenate([silence(45), example(3), silence(2)]))
    assert score(late) == pytest.approx(original, abs=0.15) and late.reading.start >= 44.9


@pytest.mark.parametrize("text", [TEXT, f"{TEXT} {TEXT}", None])
@pytest.mark.parametrize(
    "sound", [*sounds.NOT_SPEECH, lambda length, _: silence(3), lambda *_: silence(0.001)]
)
def test_what_is_not_speech_gets_a_reason_and_no_score(sound, text, random):
    analysis = heard(sound(3 * RATE, random) / 20, text)
    assert analysis.status in (Status.NO_SPEECH, Status.TOO_NOISY)
    assert analysis.vector is None and analysis.message


def test_other_refusals_name_their_cause(smooth, random):
    assert heard(example(), "The weather was cold all through October.").status is Status.DIFFERENT_TEXT
    assert heard(excerpt(example(), 0, smooth.words[3].end)).status is Status.INCOMPLETE
    drowned = rooms.mixed(np.pad(example(), RATE // 2), sounds.noise(RATE, random), -3)
    assert heard(drowned).status is Status.TOO_NOISY
    assert analyse_file(b"not sound", None).status is Status.UNREADABLE


def test_a_text_that_shares_half_its_words_never_gets_a_confident_score():
    analysis = heard(example(), "My sister has a small brown dog.")
    assert analysis.vector is None or analysis.concerns


def test_free_speech_gets_pauses_rates_and_a_score():
    fluent, halting = heard(example(), None), heard(example(2), None)
    assert halting.text is None and not halting.words and halting.measures.completeness is None
    assert len(halting.pauses) >= 7 and halting.measures.speech_rate < fluent.measures.speech_rate
    assert score(halting) < score(fluent) - 1
    assert score(heard(np.tile(example(2), 4), None)) == pytest.approx(score(halting), abs=0.5)


def test_the_sentence_that_was_read_is_picked_out():
    prompts = [Prompt.from_text(text) for text, _ in lines(4)]
    assert [analyse_best(samples, prompts)[0] for _, samples in lines(4)] == [0, 1, 2, 3]
    assert analyse_best(example(), prompts)[0] is None


def test_among_many_sentences_a_take_is_measured_exactly_as_on_its_own():
    texts = [*(text for found in bundled_sets() for text in found.texts), TEXT]
    samples = example()[:-77]  # not a whole number of frames
    alone = analyse(samples, Prompt.from_text(TEXT))
    assert analyse_best(samples, [*map(Prompt.from_text, texts)]) == (len(texts) - 1, alone)


def test_many_sentences_do_not_make_a_chance_fit_likely(corpora):
    takes = speechocean(corpora, "train")[:800:10]
    prompts = [Prompt.from_text(take.text) for take in takes[::2]]
    assert sum(analyse_best(decode(take.path), prompts)[0] is not None for take in takes[1::2]) <= 3
