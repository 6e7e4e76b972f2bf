"""What the app itself measures in each take: the ORARS paper's six features, and the shipped score."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Measures, Vector
from fluency_desktop.analysis.text.prompt import Prompt, prompt_for
from fluency_desktop.audio.decode import decode
from fluency_desktop.scoring.placement import Reals
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.scoring.scorer import default_scorer
from fluency_desktop.training.study.cache import Cache
from fluency_desktop.training.study.datasets import LabelledRecording
from fluency_desktop.training.study.references import Reference, synthetic_readings

FEATURES = {
    "break_similarity": "Break similarity, position and duration",
    "break_position_similarity": "Break similarity, position",
    "break_share": "Share of time in breaks",
    "speech_rate": "Syllables a second, with breaks",
    "articulation_rate": "Syllables a second, without breaks",
    "pronunciation": "Pronunciation",
}


class Readings(NamedTuple):
    """A row for each take."""

    scored: np.ndarray  # false where the app gives no score
    features: Reals  # NaN where one cannot be measured
    scores: Reals  # the shipped scorer's; no score counts as 1


def measure_readings(
    takes: Sequence[LabelledRecording], cache: Cache, *, synthetic_references: bool = False
) -> Readings:
    """Without references, the text's punctuation says where the breaks belong. The score never uses them."""
    jobs = [(take.path, take.text) for take in takes]
    vectors, measures = zip(*cache.each("Analysing takes", reading_of, jobs, model_version()), strict=True)
    if synthetic_references:
        references = synthetic_readings([take.text for take in takes], cache)
        paired = [(*job, reference) for job, reference in zip(jobs, references, strict=True)]
        compared = cache.each("Comparing with references", measures_against, paired, model_version())
        measures = tuple(new or plain for new, plain in zip(compared, measures, strict=True))
    scored = np.array([vector is not None for vector in vectors])
    scores = np.full(len(takes), float(BUCKETS[0]))
    scores[scored] = default_scorer().values([vector for vector in vectors if vector])
    features = [[getattr(found, name, None) for name in FEATURES] for found in measures]
    return Readings(scored, np.array(features, float), scores)


def reading_of(path: Path, text: str) -> tuple[Vector | None, Measures | None]:
    analysis = analyse(decode(path), prompt_for(text))
    return analysis.vector, analysis.measures


def measures_against(path: Path, text: str, reference: Reference) -> Measures | None:
    """None when the reference breaks just where the text does, so that it changes nothing."""
    plain = Prompt.from_text(text)
    prompt = plain.with_reference(analyse(reference.astype(np.float32), plain))
    return None if prompt.words[:-1] == plain.words[:-1] else analyse(decode(path), prompt).measures
