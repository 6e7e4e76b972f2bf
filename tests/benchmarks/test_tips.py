"""How often tips are true, on the corpus's test half. Run with: pytest tests/benchmarks/test_tips.py -s"""

import os

import numpy as np
import pytest

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import disfluency
from fluency_desktop.training.corpora import speechocean

FLUENT_RATING, TAKES = 9, 250
FAULTS = {"pause": disfluency.pause, "repeat": disfluency.repeat, "skip": disfluency.skip}


@pytest.fixture(scope="module")
def fluent(corpora):
    """Takes that the experts rated 9 or 10 for fluency. TIPS_SPLIT=train is for choosing thresholds."""
    rated = speechocean(corpora, os.environ.get("TIPS_SPLIT", "test"))
    found = [utterance for utterance in rated if utterance.rating >= FLUENT_RATING]
    chosen = [found[index] for index in np.random.default_rng(0).permutation(len(found))[:TAKES]]
    takes = [(decode(utterance.path), Prompt.from_text(utterance.text)) for utterance in chosen]
    return [(samples, prompt, analyse(samples, prompt)) for samples, prompt in takes]


def test_fluent_takes_get_no_tip_about_a_fault(fluent):
    clean = [not feedback(analysis, prompt).tips for _, prompt, analysis in fluent]
    print(f"\nNo tip on {np.mean(clean):.1%} of {len(clean)} fluent takes")
    assert np.mean(clean) >= 0.95


@pytest.mark.parametrize("fault", FAULTS)
def test_the_first_tip_names_a_planted_fault(fluent, fault):
    random, named = np.random.default_rng(0), []
    for samples, prompt, analysis in fluent:
        if take := disfluency.AlignedSpeech.of(samples, analysis.words):
            planted = FAULTS[fault](take, random)
            tips = feedback(analyse(planted.samples, prompt), prompt).tips
            named.append(bool(tips) and tips[0].word == planted.word)
    print(f"\nThe first tip names the planted {fault}'s word in {np.mean(named):.1%} of {len(named)} takes")
    assert np.mean(named) >= 0.9
