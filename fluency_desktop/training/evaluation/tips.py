"""How often a learner's first tip is true."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import disfluency
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.evaluation.experts import score_of
from fluency_desktop.training.evaluation.figures import Observation, percent

TIPS, NO_TIP = "Tips, on takes rated 9 or 10", "No tip about a fault"
FLUENT_RATING = 9
FAULTS: dict[str, disfluency.Fault] = {
    "The first tip names a planted pause": disfluency.pause,
    "The first tip names a planted repeat": disfluency.repeat,
    "The first tip names a planted skip": disfluency.skip,
}
_PAUSE_SECONDS, _DRAWS = (0.8, 2.0), 10


class TwoFaults(NamedTuple):
    prompt: Prompt
    analysis: Analysis
    without: dict[int, float]  # the score without the fault at each word


def first_tips(utterance: RatedUtterance, seed: int) -> list[Observation]:
    samples, prompt, random = (
        decode(utterance.path),
        Prompt.from_text(utterance.text),
        np.random.default_rng(seed),
    )
    analysis = analyse(samples, prompt)
    found = {NO_TIP: not feedback(analysis, prompt).tips}
    if speech := disfluency.AlignedSpeech.of(samples, analysis.words):
        for name, fault in FAULTS.items():
            planted = fault(speech, random)
            tips = feedback(analyse(planted.samples, prompt), prompt).tips
            found[name] = bool(tips) and tips[0].word == planted.word
    return [Observation(TIPS, name, utterance.speaker, is_so, percent) for name, is_so in found.items()]


def with_two_faults(utterance: RatedUtterance, seed: int) -> TwoFaults | None:
    """Of different kinds, with at least a word between them."""
    samples, prompt = decode(utterance.path), Prompt.from_text(utterance.text)
    if not (speech := disfluency.AlignedSpeech.of(samples, analyse(samples, prompt).words)):
        return None
    random = np.random.default_rng(seed)
    pause = partial(disfluency.pause, seconds=random.uniform(*_PAUSE_SECONDS))
    kinds: list[disfluency.Fault] = [pause, disfluency.repeat, disfluency.skip]
    del kinds[seed % len(kinds)]
    for draw in range(_DRAWS):
        alone = [(fault(speech, np.random.default_rng((seed, draw, n))), n) for n, fault in enumerate(kinds)]
        (early, kind), (late, _) = sorted(alone, key=lambda pair: pair[0].word)
        if late.word - early.word > 1:
            both = kinds[kind](
                speech._replace(samples=late.samples), np.random.default_rng((seed, draw, kind))
            )
            left = {early.word: late, late.word: early}
            scores = {word: score_of(analyse(other.samples, prompt)) for word, other in left.items()}
            return TwoFaults(prompt, analyse(both.samples, prompt), scores)
    return None


def following_the_first_tip(utterance: RatedUtterance, seed: int) -> list[Observation]:
    if not (take := with_two_faults(utterance, seed)):
        return []
    tips = feedback(take.analysis, take.prompt).tips
    helps = bool(tips) and tips[0].word == max(take.without, key=take.without.__getitem__)
    return [
        Observation(TIPS, "Of two faults, the first tip names the dearer", utterance.speaker, helps, percent)
    ]
