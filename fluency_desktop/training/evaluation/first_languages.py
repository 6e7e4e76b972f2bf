"""Whether readers of one paragraph score alike at equal timing, whatever their first language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.analyse import analyse_file
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.evaluation.experts import score_of
from fluency_desktop.training.evaluation.figures import Observation, percent

SECTION = "First languages (Accent Archive: distance from the mean score at equal timing)"

_LEAST_READERS = 10


class Reader(NamedTuple):
    speaker: str
    language: str
    score: float
    timing: tuple[float, ...]  # empty without a score
    is_caught: bool  # as holding a second voice


def reader(utterance: Utterance, language: str) -> Reader:
    analysis = analyse_file(utterance.path, Prompt.from_text(utterance.text))
    timing: tuple[float, ...] = ()
    if analysis.vector and (measures := analysis.measures):
        rates = np.log([measures.speech_rate, measures.articulation_rate, measures.mean_length_of_run])
        timing = (*rates, measures.break_share)
    return Reader(utterance.speaker, language, score_of(analysis), timing, bool(analysis.candidates))


def first_languages(readers: Sequence[Reader]) -> Iterator[Observation]:
    """What is left of each score after a linear regression on the reading's rates and pauses."""
    for each in readers:
        yield Observation(SECTION, "Readers caught as two voices", each.speaker, each.is_caught, percent)
    if not (scored := [each for each in readers if each.timing]):
        return
    timing, scores = np.array([(1, *each.timing) for each in scored]), [each.score for each in scored]
    residuals = scores - timing @ np.linalg.lstsq(timing, scores)[0]
    counts = Counter(each.language for each in scored)
    for each, residual in sorted(zip(scored, residuals, strict=True), key=lambda pair: pair[0].language):
        if counts[each.language] >= _LEAST_READERS:
            yield Observation(SECTION, each.language.capitalize(), each.speaker, float(residual))
