"""What is settled after the networks: the bundled anchors and the width of a range."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import DEVIATION, FLUENCY, Vector
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.scoring.anchors import Anchor
from fluency_desktop.scoring.scale import BAND_EDGES, BUCKETS
from fluency_desktop.scoring.scorer import Scorer
from fluency_desktop.training import disfluency
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.summary_training import HeldOut

RANGE_COVERAGE = 0.8

_ANCHORS_A_BUCKET, _ANCHORS_A_SPEAKER, _SHORTLIST = 24, 2, 120


def pick_anchors(utterances: Sequence[RatedUtterance], networks: Networks) -> list[Anchor]:
    """Whole ranks, from many speakers and both age groups where a bucket has them.

    The shortlist is where the raters agree best; those that the model hears as they do come first.
    """
    disagreement = dict(zip(utterances, _disagreement(utterances), strict=True))
    anchors = []
    for bucket in BUCKETS:
        rated = sorted((u for u in utterances if u.mos == bucket), key=disagreement.__getitem__)
        analyses = {
            u: analyse(decode(u.path), Prompt.from_text(u.text), networks) for u in rated[:_SHORTLIST]
        }
        vectors = {utterance: analysis.vector for utterance, analysis in analyses.items() if analysis.vector}
        chosen = _spread_out(sorted(vectors, key=lambda u: abs(vectors[u][FLUENCY] - bucket)))
        anchors += [Anchor(u.id, bucket, vectors[u], bucket) for u in chosen[:_ANCHORS_A_BUCKET]]
    missing = _ANCHORS_A_BUCKET - sum(anchor.bucket == 1 for anchor in anchors)
    made = [
        Anchor(name, 1, vector, 1) for name, vector in islice(_made_halting(utterances, networks), missing)
    ]
    return sorted(anchors + made, key=lambda anchor: anchor.bucket)


def _disagreement(utterances: Sequence[RatedUtterance]) -> list[float]:
    """The spread of each take's ratings, once each rater's own bias is removed."""
    ratings = np.array([utterance.raters for utterance in utterances])
    return list((ratings - ratings.mean(axis=0)).std(axis=1))


def _spread_out(best_first: Sequence[RatedUtterance]) -> list[RatedUtterance]:
    """Every speaker's best come before anyone's next best, and children and adults take turns."""
    turns, speakers, groups = {}, Counter[str](), Counter[tuple[int, bool]]()
    for utterance in best_first:
        lap = speakers[utterance.speaker] // _ANCHORS_A_SPEAKER
        turns[utterance] = (lap, groups[lap, utterance.is_child])
        speakers[utterance.speaker] += 1
        groups[lap, utterance.is_child] += 1
    return sorted(best_first, key=turns.__getitem__)


def _made_halting(utterances: Sequence[RatedUtterance], networks: Networks) -> Iterator[tuple[str, Vector]]:
    """The corpus has ten takes for bucket 1, none by a child. Weak takes, broken up further, fill it."""
    random = np.random.default_rng(0)
    for utterance in _spread_out(sorted((u for u in utterances if u.mos > 1), key=lambda u: u.rating)):
        samples, prompt = decode(utterance.path), Prompt.from_text(utterance.text)
        take = disfluency.AlignedSpeech.of(samples, analyse(samples, prompt, networks).words)
        vector = analyse(disfluency.halting(take, random).samples, prompt, networks).vector if take else None
        if vector and vector[FLUENCY] < BAND_EDGES[0]:
            yield f"{utterance.id} made halting", vector


def fit_range(held_out: HeldOut, scorer: Scorer) -> tuple[float, float]:
    """How many deviations down and up hold the experts' rating, with as much left out on each side."""
    vectors, mos = held_out.rated_originals()
    reaches = np.arange(0.2, 4, 0.02)

    def reach(direction: int) -> float:
        outside = []
        for deviations in reaches:
            moved = vectors.copy()
            moved[:, FLUENCY] += direction * deviations * moved[:, DEVIATION]
            outside.append(np.mean(direction * (mos - scorer.values(moved)) > 0))
        return round(float(reaches[np.abs(np.array(outside) - (1 - RANGE_COVERAGE) / 2).argmin()]), 2)

    return reach(-1), reach(1)
