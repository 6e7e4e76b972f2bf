"""The scores of unaltered recordings, against people's ratings."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from fluency_desktop.analysis.analyse import analyse, analyse_file
from fluency_desktop.analysis.records import Analysis, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.scoring.agreement import agreement
from fluency_desktop.scoring.scale import band
from fluency_desktop.scoring.scorer import default_scorer
from fluency_desktop.training.corpora import LOWEST_REAL_RATING, RatedUtterance, Utterance, to_mos
from fluency_desktop.training.evaluation.figures import Observation, pearson, percent, spearman
from fluency_desktop.training.evaluation.words import against_the_experts

AGREEMENT, SCALE, REFUSALS, NO_TEXT = (
    "Agreement with the experts",
    "The scale",
    "Refusals",
    "Without the text",
)
VOICES = "A second voice"


def score_of(analysis: Analysis) -> float:
    """A take that gets no score counts as 1."""
    return float(default_scorer().values([analysis.vector])[0]) if analysis.vector else 1.0


def rated_take(utterance: RatedUtterance) -> tuple[Analysis, list[Observation]]:
    samples = decode(utterance.path)
    analysis = analyse(samples, Prompt.from_text(utterance.text))
    return analysis, list(_rated(utterance, analysis, score_of(analyse(samples, None))))


def _rated(utterance: RatedUtterance, analysis: Analysis, without_text: float) -> Iterator[Observation]:
    def seen(section: str) -> partial[Observation]:
        return partial(Observation, section, speaker=utterance.speaker)

    yield from against_the_experts(utterance, analysis)
    score, agrees = score_of(analysis), seen(AGREEMENT)
    pair, metrics = (score, utterance.rating), agreement([score], [utterance.mos])
    yield agrees("Correlation", value=pair, statistic=pearson)
    yield agrees("Mean absolute error", value=metrics.mean_absolute_error)
    yield agrees("Fine error (under 0.5 apart)", value=metrics.fine, statistic=percent)
    yield agrees("Coarse error (1.5 or more apart)", value=metrics.coarse, statistic=percent)
    for group in (
        "",
        ", children" if utterance.is_child else ", adults",
        ", female" if utterance.gender == "f" else ", male",
    ):
        if group:
            yield agrees(f"Correlation{group}", value=pair, statistic=pearson)
        yield agrees(f"Mean error{group}", value=score - utterance.mos)
        yield agrees(f"Right rubric band{group}", value=band(score) == band(utterance.mos), statistic=percent)
    if analysis.vector:
        ranged = default_scorer().score(analysis.vector)
        yield agrees("Correlation, scored takes only", value=pair, statistic=pearson)
        yield agrees(
            "Rating inside the score's range",
            value=ranged.low <= utterance.mos <= ranged.high,
            statistic=percent,
        )
        yield agrees("Width of the range", value=ranged.high - ranged.low)
    if utterance.rating <= 4:
        yield seen(SCALE)("Takes rated 4 or less", value=score)
        if utterance.is_child:
            yield seen(SCALE)("Takes rated 4 or less, children", value=score)
    if utterance.rating >= LOWEST_REAL_RATING:
        yield seen(REFUSALS)("Real readings rated 3 or more", value=not analysis.vector, statistic=percent)
    yield seen(VOICES)("Caught, of unaltered takes", value=bool(analysis.candidates), statistic=percent)
    yield seen(NO_TEXT)("Correlation", value=(without_text, utterance.rating), statistic=pearson)


def one_expert(utterances: Sequence[RatedUtterance]) -> Iterator[Observation]:
    for utterance in utterances:
        for index, rating in enumerate(utterance.raters):
            others = np.delete(utterance.raters, index)
            observe = partial(
                Observation, "One expert against the other four (training split)", speaker=utterance.speaker
            )
            pair = (rating, others.mean())
            yield observe(f"Correlation with their mean, expert {index + 1}", value=pair, statistic=pearson)
            same_band = band(to_mos(rating)) == band(to_mos(float(np.median(others))))
            yield observe("Same rubric band as their median", value=same_band, statistic=percent)


def fluent_reader(utterance: Utterance) -> list[Observation]:
    analysis = analyse_file(utterance.path, Prompt.from_text(utterance.text))
    return [
        Observation(SCALE, "Fluent readers (LibriSpeech)", utterance.speaker, score_of(analysis)),
        *(
            Observation(
                SCALE, "Their words found", utterance.speaker, word.status is WordStatus.READ, percent
            )
            for word in analysis.words
        ),
    ]


def conversation(utterance: Utterance, level: int) -> list[Observation]:
    analysis = analyse_file(utterance.path, None)
    return [
        Observation(
            NO_TEXT,
            "Rank correlation with Avalinguo's levels",
            utterance.speaker,
            (score_of(analysis), level),
            spearman,
        ),
        Observation(NO_TEXT, "Avalinguo clips refused", utterance.speaker, not analysis.vector, percent),
    ]
