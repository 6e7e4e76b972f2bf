"""Passages made by joining one speaker's sentences."""

from collections.abc import Sequence

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import edits
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.evaluation.experts import score_of
from fluency_desktop.training.evaluation.figures import Observation, percent

_SECTION = "Passages (distance from the mean of the sentences scored alone)"
_SENTENCES = 8


def passage(utterances: Sequence[RatedUtterance]) -> list[Observation]:
    takes = [(u.text.capitalize() + ".", decode(u.path)) for u in utterances[:_SENTENCES]]
    alone = [analyse(samples, Prompt.from_text(text)) for text, samples in takes]
    prompt, lines = Prompt.from_text(" ".join(text for text, _ in takes)), list(range(len(takes)))
    middle, speaker, observations = len(takes) // 2, utterances[0].speaker, []
    for name, order in (
        ("Read through", lines),
        ("A line skipped", lines[:middle] + lines[middle + 1 :]),
        ("A line read twice", lines[: middle + 1] + lines[middle:]),
    ):
        if scores := [score_of(alone[line]) for line in set(order) if alone[line].vector]:
            analysis = analyse(edits.spliced(*(takes[line][1] for line in order)), prompt)
            distance = abs(score_of(analysis) - float(np.mean(scores)))
            observations += [
                Observation(_SECTION, name, speaker, distance),
                Observation(_SECTION, f"{name}: within 0.2", speaker, distance <= 0.2, percent),
            ]
    return observations
