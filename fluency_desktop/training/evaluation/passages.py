"""Passages made by joining one speaker's sentences, read well and read badly."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.measuring import joined
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, excerpt, to_index
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.training import edits, rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.evaluation.experts import score_of
from fluency_desktop.training.evaluation.figures import Observation, Statistic, mean, percent
from fluency_desktop.training.evaluation.holds import is_held

SECTION = "Passages (changes are from the passage read through)"

_SENTENCES = 6
_MARGIN = 0.15  # seconds of its own recording that a sentence keeps at each end
_USUAL_WAIT, _BREATH, _LONG_WAIT = 0.6, 1.5, 10.0
_GABBLE = 300  # words a minute
_NO_GAIN = 0.02


class _Sentence(NamedTuple):
    prompt: Prompt
    samples: Samples
    score: float


def passage(utterances: Sequence[Utterance]) -> list[Observation]:
    """The utterances are one speaker's."""
    sentences = list(_scored(utterances[:_SENTENCES]))
    if len(sentences) < 3:
        return []
    prompt = Prompt.from_text(" ".join(sentence.prompt.text for sentence in sentences))
    samples = _joined(sentences)
    whole = analyse(samples, prompt)
    observations = []

    def note(name: str, value: float, statistic: Statistic = mean) -> None:
        observations.append(Observation(SECTION, name, utterances[0].speaker, value, statistic))

    def change(name: str, analysis: Analysis) -> float:
        note(f"{name}: change", changed := score_of(analysis) - score_of(whole))
        return changed

    lengths = [sum(word.syllables for word in sentence.prompt.words) for sentence in sentences]
    by_length = float(np.average([sentence.score for sentence in sentences], weights=lengths))
    note("Read through: distance from its sentences' mean by length", abs(score_of(whole) - by_length))
    note("Read through: held", is_held(whole), percent)
    change(f"{_BREATH:g} s between sentences", analyse(_joined(sentences, _BREATH), prompt))
    slow = _joined(sentences, _LONG_WAIT)
    for name, altered in (
        (f"{_LONG_WAIT:g} s between sentences", slow),
        ("Every line twice", _joined(sentence for sentence in sentences for _ in range(2))),
    ):
        analysis = analyse(altered, prompt)
        # Nobody can fall under 1.
        costs = change(name, analysis) <= -1 or score_of(analysis) < 1 + _NO_GAIN
        note(f"{name}: costs a point or more", costs, percent)
    apart = analyse(slow, joined([sentence.prompt for sentence in sentences]))
    change(f"{_LONG_WAIT:g} s between an assignment's separate sentences", apart)
    hardest = min(sentences, key=lambda sentence: sentence.score)
    for name, altered in (
        ("The hardest sentence left out", _joined(s for s in sentences if s is not hardest)),
        (f"{_GABBLE} words a minute", _gabbled(samples, len(prompt.words))),
    ):
        note(f"{name}: gains", change(name, analyse(altered, prompt)) > _NO_GAIN, percent)
    backwards = analyse(_joined(reversed(sentences)), prompt)
    change("Sentences in reverse order", backwards)
    note("Sentences in reverse order: held", is_held(backwards), percent)
    return observations


def _gabbled(samples: Samples, words: int) -> Samples:
    return at_tempo(samples, _GABBLE * len(samples) / RATE / 60 / words)


def _scored(utterances: Sequence[Utterance]) -> Iterator[_Sentence]:
    for utterance in utterances:
        samples, prompt = decode(utterance.path), Prompt.from_text(utterance.text.capitalize() + ".")
        if (alone := analyse(samples, prompt)).vector and (span := alone.reading):
            trimmed = excerpt(samples, max(0.0, span.start - _MARGIN), span.end + _MARGIN)
            yield _Sentence(prompt, trimmed, score_of(alone))


def _joined(sentences: Iterable[_Sentence], wait: float = _USUAL_WAIT) -> Samples:
    random, length = np.random.default_rng(0), to_index(wait - 2 * _MARGIN)
    pieces = [piece for s in sentences for piece in (s.samples, rooms.room_tone(s.samples, length, random))]
    return edits.spliced(*pieces[:-1])
