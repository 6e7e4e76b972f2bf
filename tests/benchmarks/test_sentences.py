"""How well an import finds which of an assignment's sentences a take reads, on test-split recordings."""

import random

import numpy as np
import pytest

from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.training.corpora import LOWEST_REAL_RATING, speechocean


@pytest.mark.timeout(900)
@pytest.mark.parametrize("count", [5, 40])
def test_a_take_among_other_sentences(corpora, count, known_miss):
    takes, chance = speechocean(corpora, "test"), random.Random(0)
    found, scored_wrongly = [], []
    for number, take in list(enumerate(takes))[::2]:
        # Neighbours in the corpus are mostly of one age group, which has its own kind of sentence.
        nearby = sorted({other.text for other in takes[max(0, number - 200) : number + 200]} - {take.text})
        texts = [take.text, *chance.sample(nearby, count)]
        choices = [Expected(place, Prompt.from_text(text)) for place, text in enumerate(texts)]
        if take.rating >= LOWEST_REAL_RATING:
            analysis, sentence, *_ = measure(take.path, choices[:-1])
            found.append(sentence == 0 and analysis.vector is not None)
        scored_wrongly.append(measure(take.path, choices[1:]).analysis.vector is not None)
    print(
        f"\nAmong {count}: its own sentence found and scored {np.mean(found):.1%}; "
        f"a take of none of them scored {np.mean(scored_wrongly):.1%} (of {len(scored_wrongly)})"
    )
    assert np.mean(found) >= 0.95
    # The model card's refusals of another sentence: the far end of their interval, and their target.
    assert np.mean(scored_wrongly) <= 0.039
    known_miss("Some takes of another sentence are scored; a stricter threshold refuses real ones")
    assert np.mean(scored_wrongly) <= 0.02
