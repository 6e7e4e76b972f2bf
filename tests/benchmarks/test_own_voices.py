"""How often the app's own voices and cut-off takes are caught, and honest takes taken for them."""

from collections import Counter

import numpy as np
import pytest

from fluency_desktop.analysis.acoustic.demo_voice import speak
from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import excerpt
from fluency_desktop.audio.stretch import slowed
from fluency_desktop.concerns import Concern
from fluency_desktop.training import rooms, sounds
from fluency_desktop.training.corpora import accent_archive, common_voice, speechocean
from fluency_desktop.training.hub import voice_path
from tests.classroom import encoded
from tests.packaging.scripts import import_module

fitting = import_module("fit_own_voices")

WAYS = {
    "As the app says them": lambda samples, _: samples,
    "At the slow speed": lambda samples, _: slowed(samples),
    "MP3": lambda samples, _: encoded(samples, "mp3"),
    "Opus, 12 kbit/s": lambda samples, _: rooms.opus(samples, 12_000),
    "Played into a microphone": lambda samples, random: rooms.mixed(
        fitting.loudspeaker(samples, random), sounds.noise(len(samples), random), 20
    ),
}


def analysed(sound, text):
    return measure(sound, [Expected(None, Prompt.from_text(text))], is_to_be_kept=False).analysis


def test_each_voice_is_known_on_new_texts(corpora):
    texts = sorted({take.text for take in common_voice(corpora, "test") if 15 < len(take.text) < 45})[:20]
    random, caught = np.random.default_rng(0), Counter()
    for name in fitting.NAMES:
        for text in texts:
            samples = speak(Prompt.from_text(text), voice_path(name))
            for way, change in WAYS.items():
                caught[way] += Concern.SYNTHETIC_VOICE in analysed(change(samples, random), text).concerns
    shares = {way: count / len(texts) / len(fitting.NAMES) for way, count in caught.items()}
    print("".join(f"\n{way}: {share:.0%}" for way, share in shares.items()))
    assert min(shares.values()) >= 0.85


def test_a_take_stopped_in_one_of_its_last_two_words_is_caught(corpora):
    random, caught = np.random.default_rng(0), []
    for take in speechocean(corpora, "test")[::12]:
        samples = decode(take.path)
        words = [word for word in analysed(samples, take.text).words if word.start is not None]
        if len(words) > 2:
            word = words[-random.integers(1, 3)]
            end = word.start + random.uniform(0.25, 0.75) * (word.end - word.start)
            caught.append(Concern.CUT_OFF in analysed(excerpt(samples, 0, end), take.text).concerns)
    print(f"\n{np.mean(caught):.0%} of {len(caught)}")
    assert np.mean(caught) >= 0.75


HONEST = {
    "speechocean762": lambda corpora: [take for take in speechocean(corpora, "test") if take.rating >= 5],
    "Accent Archive": lambda corpora: [take for take, _ in accent_archive(corpora)],
}


@pytest.mark.parametrize("corpus", HONEST)
def test_under_one_honest_take_in_a_hundred_is_taken_for_either(corpora, corpus):
    takes = HONEST[corpus](corpora)
    counts = Counter(concern for take in takes for concern in analysed(take.path, take.text).concerns)
    synthetic, cut_off = counts[Concern.SYNTHETIC_VOICE], counts[Concern.CUT_OFF]
    print(f"\n{corpus}: of {len(takes)}, {synthetic} synthetic and {cut_off} cut off")
    assert synthetic + cut_off < len(takes) / 100
