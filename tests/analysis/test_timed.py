from functools import cache

import numpy as np
import pytest

from fluency_desktop.analysis.acoustic.memory import Memory
from fluency_desktop.analysis.acoustic.networks import Networks, shipped
from fluency_desktop.analysis.analyse import analyse, follow
from fluency_desktop.analysis.records import Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt, TextError
from fluency_desktop.audio.samples import RATE, excerpt
from fluency_desktop.concerns import Concern
from tests.speech import TEXT, childlike, example, heard, lines, score, silence

PASSAGE = " ".join(text for text, _ in lines(6))


@cache
def reading(count=6):
    return np.concatenate([piece for _, line in lines(count) for piece in (childlike(line), silence(0.4))])


@cache
def untimed():
    return analyse(reading(), Prompt.from_text(PASSAGE))


def timed(samples, limit, text=PASSAGE):
    return analyse(samples, Prompt.from_text(text).timed(limit))


def reached(analysis):
    return sum(word.status is not WordStatus.NOT_REACHED for word in analysis.words)


def said_within(limit):
    words = untimed().words
    return sum((word.start + word.end) / 2 < words[0].start + limit for word in words)


@pytest.mark.parametrize("limit", [5, 8.5])
def test_words_after_the_limit_are_not_reached_and_no_fault(limit):
    analysis = timed(reading(), limit)
    measures, count = analysis.measures, reached(analysis)
    assert count == pytest.approx(said_within(limit), abs=1) and count < len(analysis.words)
    assert all(w.status is WordStatus.NOT_REACHED and w.start is None for w in analysis.words[count:])
    assert (measures.counted_seconds, analysis.time_limit, analysis.concerns) == (limit, limit, ())
    assert measures.words_correct >= count - 1 and measures.accuracy > 0.9
    assert measures.words_correct_per_minute == pytest.approx(60 * measures.words_correct / limit, abs=0.1)
    assert score(analysis) == pytest.approx(score(untimed()), abs=0.4)


def test_the_clock_starts_at_the_first_word_after_a_wait_or_talk():
    late = timed(np.concatenate([silence(3), example(), silence(2), reading()]), 8.5)
    assert reached(late) == pytest.approx(said_within(8.5), abs=1)
    assert late.reading.start == pytest.approx(5 + len(example()) / RATE + untimed().words[0].start, abs=0.2)


def test_the_slowest_reader_gets_a_score():
    halting = childlike(example(1))
    analysis = timed(halting, int(len(halting) / RATE) - 1, f"{TEXT} {PASSAGE}")
    assert analysis.status is Status.SCORED and 6 <= reached(analysis) <= len(TEXT.split())
    assert score(analysis) < 3 and Concern.TEXT_MISSING not in analysis.concerns


def test_a_reader_who_finishes_is_rated_over_the_time_taken():
    analysis = timed(np.concatenate([reading(), silence(4)]), 60)
    assert reached(analysis) == len(analysis.words) and not analysis.concerns
    rate = untimed().measures.words_correct_per_minute
    assert analysis.measures.words_correct_per_minute == pytest.approx(rate, rel=0.05)


@pytest.mark.parametrize("wait", [0, 12])
def test_stopping_early_never_raises_the_rate_and_is_held(wait):
    analysis = timed(np.concatenate([reading(2), silence(wait)]), 15)
    assert analysis.measures.counted_seconds == 15 and analysis.concerns == (Concern.STOPPED_EARLY,)


def test_a_skipped_line_is_reached_and_wrong():
    first, second, third = (len(text.split()) for text, _ in lines(3))
    pieces = [childlike(line) for number, (_, line) in enumerate(lines(6)) if number != 1]
    analysis = timed(np.concatenate(pieces), 9)
    assert reached(analysis) >= first + second + third
    assert {word.status for word in analysis.words[first : first + second]} == {WordStatus.SKIPPED}


@pytest.mark.parametrize(
    ("says", "is_told"), [(["teacher"], True), (["teacher", "child"], True), (["child"], False)]
)
def test_a_word_that_the_teacher_supplies_is_not_credited(says, is_told):
    text, line = lines(2)[1]
    first, words = len(lines(1)[0][0].split()), heard(line, text).words
    number = max(range(1, len(words) - 1), key=lambda n: words[n].end - words[n].start)
    start, end = words[number].start, words[number].end
    voices = {"teacher": line, "child": childlike(line)}
    given = [piece for voice in says for piece in (excerpt(voices[voice], start, end), silence(0.4))]
    before, after = excerpt(voices["child"], 0, start), excerpt(voices["child"], end, len(line) / RATE)
    analysis = timed(
        np.concatenate([reading(1), before, silence(3), *given, after]), 60, f"{lines(1)[0][0]} {text}"
    )
    assert [n for n, word in enumerate(analysis.words) if word.told] == [first + number] * is_told
    assert analysis.measures.words_correct == len(analysis.words) - is_told


def test_following_a_take_saves_work_and_changes_nothing(monkeypatch):
    prompt, encoded, run = Prompt.from_text(PASSAGE).timed(60), [], Networks.run

    def counting(self, network, **inputs):
        encoded.append(len(inputs.get("spectrum", ())))
        return run(self, network, **inputs)

    monkeypatch.setattr(Networks, "run", counting)
    monkeypatch.setattr(shipped(), "memory", Memory())
    alone, work = analyse(reading(), prompt), sum(encoded)
    follow(reading()[: -2 * RATE], prompt)
    encoded.clear()
    assert analyse(reading(), prompt) == alone and sum(encoded) < work / 2


def test_another_text_and_silence_get_no_score():
    assert timed(np.concatenate([example(5), example(4)]), 5).vector is None
    assert timed(silence(8), 5).status is Status.NO_SPEECH


@pytest.mark.parametrize("limit", [0, -1, 4, 1801, float("nan")])
def test_a_limit_out_of_range_is_refused(limit):
    with pytest.raises(TextError, match="from 5 to 1"):
        Prompt.from_text(TEXT).timed(limit)
