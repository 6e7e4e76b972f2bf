"""Readings whose every word is known to be read, misread or skipped, as the speller hears them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.description import words_of
from fluency_desktop.analysis.text.prompt import Prompt, PromptWord
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples
from fluency_desktop.training import disfluency, edits, rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.disfluency import AlignedSpeech
from fluency_desktop.training.jobs import networks_in
from fluency_desktop.training.words.misreadings import Likeness, swapped, words_in


class Example(NamedTuple):
    utterance: Utterance
    words: Sequence[PromptWord]
    spelling: Floats
    kind: str  # "clean", "room", or what was planted
    word: int | None = None  # where it was planted


def examples_of(models: Path, utterances: Sequence[Utterance], seed: Sequence[int]) -> list[Example]:
    """The utterances are one speaker's."""
    random, networks = np.random.default_rng(seed), networks_in(models)
    examples, aligned = [], []

    def spelt(samples: Samples) -> Floats:
        return networks.spell(networks.encode(samples))

    for utterance in utterances:
        samples, words = decode(utterance.path), Prompt.from_text(utterance.text).words
        features = networks.encode(samples)
        examples.append(Example(utterance, words, networks.spell(features), "clean"))
        elsewhere = disfluency.childlike(samples, random) if random.random() < 0.25 else samples
        examples.append(Example(utterance, words, spelt(rooms.any_room(elsewhere, random)), "room"))
        found = words_of(Reading.of(networks.run("phones", features=features), words))
        if speech := AlignedSpeech.of(samples, found):
            aligned.append((utterance, words, speech))
    spoken = [words_in(speech, words) for _, words, speech in aligned]
    for number, (utterance, words, speech) in enumerate(aligned):
        # A speaker with one recording has only its own words to spare.
        spare = [word for n, group in enumerate(spoken) if n != number for word in group] or spoken[number]
        kinds: tuple[Likeness, ...] = ("like", "other", "same")
        planted = [(str(kind), swapped(speech, words, spare, kind, random)) for kind in kinds]
        for kind, result in [*planted, *_stumbles(speech, aligned[number - 1][2], random)]:
            if result:
                samples = rooms.any_room(result.samples, random) if random.random() < 0.25 else result.samples
                examples.append(Example(utterance, words, spelt(samples), kind, result.word))
    return examples


def _stumbles(
    speech: AlignedSpeech, other: AlignedSpeech, random: Generator
) -> Iterator[tuple[str, disfluency.Planted]]:
    yield "skip", disfluency.skip(speech, random)
    draw = random.random()
    if draw < 0.5:
        yield "repeat", (disfluency.repeat if draw < 0.3 else disfluency.restart)(speech, random)
    elif draw < 0.7:
        yield "halting", disfluency.halting(speech, random)
    elif draw < 0.8 and other is not speech:
        pieces = [speech.samples, other.samples][:: random.choice([1, -1])]
        yield "talk", disfluency.Planted(edits.spliced(*pieces), 0)
