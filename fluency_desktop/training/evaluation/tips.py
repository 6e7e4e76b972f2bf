"""How often a learner's first tip is true."""

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import disfluency
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.evaluation.figures import Observation, percent

TIPS, NO_TIP = "Tips, on takes rated 9 or 10", "No tip about a fault"
FLUENT_RATING = 9
FAULTS: dict[str, disfluency.Fault] = {
    "The first tip names a planted pause": disfluency.pause,
    "The first tip names a planted repeat": disfluency.repeat,
    "The first tip names a planted skip": disfluency.skip,
}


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
