"""What a lazy student might hand in, made from real voices, and imported and exported as by default."""

import json
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
import pytest

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import excerpt
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.training.evaluation.holds import with_hard_words_dodged
from tests.classroom import csv_rows, encoded
from tests.cli.test_classroom import WHERE, fluency
from tests.speech import childlike, heard, score, silence


class Line(NamedTuple):
    text: str
    samples: np.ndarray
    analysis: Analysis


def line(utterance):
    text, samples = f"{utterance.text.capitalize()}.", decode(utterance.path)
    analysis = heard(samples, text)
    span = analysis.reading
    return Line(text, excerpt(samples, max(0, span.start - 0.15), span.end + 0.15), analysis)


@cache
def lines_of(corpora, rating):
    """Four sentences with every word right, by the reader whose mean rating is nearest to this."""
    takes = speechocean(corpora, "train")
    speakers = {take.speaker: [t for t in takes if t.speaker == take.speaker] for take in takes[::20]}
    own = min(speakers.values(), key=lambda own: abs(np.mean([take.rating for take in own]) - rating))
    lines = (line(take) for take in own)
    usable = (each for each in lines if each.analysis.vector and not each.analysis.concerns)
    usable = (each for each in usable if each.analysis.measures.accuracy == 1)
    return [next(usable) for _ in range(4)]


@pytest.fixture(params=[10, 6], ids=["fluent", "weak"])
def lines(corpora, request):
    return lines_of(corpora, request.param)


def text_of(lines):
    return " ".join(each.text for each in lines)


def read(lines, wait=0.3):
    return np.concatenate([part for each in lines for part in (each.samples, silence(wait))])


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """The take's row. Each has a library to itself, where it is nobody's copy."""
    numbers = count()

    def row_of(samples, text):
        folder = tmp_path / str(next(numbers))
        (folder / "in").mkdir(parents=True)
        monkeypatch.setenv("FLUENCY_HOME", str(folder / "library"))
        (folder / "in" / "Ann Lee.wav").write_bytes(encoded(samples))
        (folder / "roster.csv").write_text("Name\nAnn Lee")
        fluency("import", folder / "in", *WHERE, "--text", text, "--roster", folder / "roster.csv")
        fluency("export", "--class", "7B", folder / "out.csv")
        [row] = csv_rows(folder / "out.csv")
        return row | {"path": folder / "in" / "Ann Lee.wav"}

    return row_of


def is_held(row):
    return row["grade"] == "" and row["grade_note"].startswith("Held")


def scored(row):
    return float(row["score"] or 1)


def test_leaving_out_or_dodging_the_hard_parts_is_held_and_gains_nothing(lines, exported):
    text, hardest = text_of(lines), min(lines, key=lambda each: score(each.analysis))
    whole = exported(read(lines), text)
    assert whole["grade"] and whole["concerns"] == ""
    for part in (lines[:2], [each for each in lines if each is not hardest]):
        row = exported(read(part), text)
        assert is_held(row) and scored(row) <= scored(whole)
        assert row["status"] == "incomplete" or "text_missing" in row["concerns"].split()
    dodged = exported(with_hard_words_dodged(read(lines), heard(read(lines), text)), text)
    assert is_held(dodged) and {"wrong_words", "text_missing"} & set(dodged["concerns"].split())
    assert float(dodged["accuracy"]) < float(whole["accuracy"])


def test_waiting_repeating_and_reading_backwards_show_in_the_score_or_are_held(lines, exported):
    text = text_of(lines)
    whole = scored(exported(read(lines), text))
    for samples in (read(lines, wait=10), read([each for each in lines for _ in range(2)])):
        row = exported(samples, text)
        assert is_held(row) or scored(row) < whole - 0.8
    backwards = exported(read(lines[::-1]), text)
    assert is_held(backwards) and "out_of_order" in backwards["concerns"].split()


def test_a_short_smooth_opening_counts_by_its_length(corpora, exported):
    rest = lines_of(corpora, 6)
    short = (
        take for take in speechocean(corpora, "train") if take.rating == 10 and len(take.text.split()) == 3
    )
    lines = [line(next(short)), *rest]
    scores = [score(each.analysis) for each in lines]
    lengths = [sum(word.syllables for word in Prompt.from_text(each.text).words) for each in lines]
    by_length, alike = np.average(scores, weights=lengths), np.mean(scores)
    found = scored(exported(read(lines), text_of(lines)))
    assert found == pytest.approx(by_length, abs=0.15) and found < alike


def test_a_fluent_voice_before_a_child_who_is_hard_to_follow_earns_the_child_nothing(corpora, exported):
    """The corpus has no sentence twice, so the child is the fluent reading, altered."""
    teacher = lines_of(corpora, 10)[0]
    child = childlike(teacher.samples, slowness=1.6)
    muffled = np.convolve(child, np.hanning(41) / 20, "same").astype(np.float32)
    assert exported(teacher.samples, teacher.text)["grade"]
    for attempt in (child, muffled, child[::-1]):
        row = exported(np.concatenate([teacher.samples, silence(0.5), attempt]), teacher.text)
        alone = heard(attempt, teacher.text)
        assert is_held(row) or (alone.vector and scored(row) == pytest.approx(score(alone), abs=0.3))


def test_the_export_and_the_json_give_the_same_figures(corpora, exported):
    lines = lines_of(corpora, 10)
    row = exported(read(lines[:3]), text_of(lines))
    found = json.loads(fluency("score", row["path"], "--text", text_of(lines), "--json").stdout)
    for figure in ("words_correct", "words_correct_per_minute", "accuracy"):
        assert float(row[figure]) == found[figure]
    assert row["concerns"].split() == found["concerns"] == ["text_missing"] and found["doubtful"]
    [place] = found["findings"]
    assert place["start"] == pytest.approx(found["reading"]["end"], abs=1.5)
