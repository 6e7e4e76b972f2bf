"""Learners' takes against their sentence as a teacher might type it, on test-split recordings."""

import random

import numpy as np
import pytest

from fluency_desktop.analysis.records import WordStatus
from fluency_desktop.analysis.text.contractions import CONTRACTIONS
from fluency_desktop.audio.decode import decode
from fluency_desktop.training.corpora import speechocean
from tests.speech import heard, score

TAKES = 150
IN_FULL = {short: full for full, short in reversed(CONTRACTIONS.items()) if " " in full}


def replaced(words, place, count, new):
    return [*words[:place], new, *words[place + count :]]


# The least share within 0.1, a little under the model card's figure, and how the words are typed.
KINDS = {
    "a label and a direction, unsaid": (0.95, lambda words, _: ["2. Mrs. Lee (looking up):", *words]),
    "a gloss, unsaid": (0.95, lambda words, n: replaced(words, n, 0, "(n. 书)")),
    "an optional word, said": (0.9, lambda words, _: replaced(words, 0, 1, f"[{words[0]}]")),
    "a blank, filled": (0.72, lambda words, n: replaced(words, n, 1, "_____")),
    "a contraction, typed in full": (0.9, lambda words, _: [IN_FULL.get(word, word) for word in words]),
}
MISSED_TARGETS = {"a blank, filled": 0.85}


def marks(analysis):
    return sum(word.status in (WordStatus.SKIPPED, WordStatus.MISREAD) for word in analysis.words)


@pytest.mark.parametrize("kind", KINDS)
def test_the_score_is_that_of_what_was_said(corpora, kind, known_miss):
    (least, retype), chance = KINDS[kind], random.Random(0)
    takes = [take for take in speechocean(corpora, "test") if len(take.text.split()) >= 5]
    chance.shuffle(takes)
    is_near, is_marked = [], []
    for take in takes:
        words = take.text.lower().split()
        typed = retype(words, chance.randrange(1, len(words)))
        if typed == words or len(is_near) == TAKES:
            continue
        samples = decode(take.path)
        plain, analysis = (heard(samples, " ".join(each)) for each in (words, typed))
        if plain.vector:
            is_near.append(bool(analysis.vector) and abs(score(analysis) - score(plain)) <= 0.1)
            is_marked.append(marks(analysis) > marks(plain))
    near, marked = np.mean(is_near), np.mean(is_marked)
    print(f"\n{kind}: within 0.1 {near:.0%}; a mark more {marked:.0%} (of {len(is_near)})")
    assert near >= least
    if target := MISSED_TARGETS.get(kind):
        known_miss(f"{kind}: the target is {target:.0%}")
        assert near >= target
