"""Readings whose every word is known to be read, misread or skipped, as the networks hear them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.description import words_of
from fluency_desktop.analysis.text.prompt import Prompt, PromptWord
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples, excerpt
from fluency_desktop.training import disfluency, edits, rooms
from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.disfluency import AlignedSpeech
from fluency_desktop.training.jobs import networks_in
from fluency_desktop.training.words.misreadings import Likeness, swapped, words_in


class Example(NamedTuple):
    utterance: Utterance
    words: Sequence[PromptWord]
    spelling: Floats
    phones: NDArray[np.float16]  # the recogniser's log posteriors
    kind: str  # "clean", "room", or what was planted
    word: int | None = None  # where it was planted


def examples_of(models: Path, utterances: Sequence[Utterance], seed: Sequence[int]) -> list[Example]:
    """The utterances are one speaker's."""
    random, networks = np.random.default_rng(seed), networks_in(models)
    examples, aligned = [], []

    def hear(samples: Samples) -> tuple[Floats, NDArray[np.float16]]:
        heard = networks.hear(samples)
        return networks.spell(heard.features), heard.log_posteriors.astype(np.float16)

    for utterance in utterances:
        samples, words = decode(utterance.path), Prompt.from_text(utterance.text).words
        examples.append(clean := Example(utterance, words, *hear(samples), "clean"))
        elsewhere = disfluency.childlike(samples, random) if random.random() < 0.25 else samples
        examples.append(Example(utterance, words, *hear(rooms.any_room(elsewhere, random)), "room"))
        found = words_of(Reading.of(clean.phones.astype(np.float32), words))
        if speech := AlignedSpeech.of(samples, found):
            aligned.append((utterance, words, speech))
    spoken = [words_in(speech, words) for _, words, speech in aligned]
    for number, (utterance, words, speech) in enumerate(aligned):
        if isinstance(utterance, RatedUtterance) and number % 2:  # there are plenty of learners
            continue
        # A speaker with one recording has only its own words to spare.
        spare = [word for n, group in enumerate(spoken) if n != number for word in group] or spoken[number]
        kinds: tuple[Likeness, ...] = ("like", "other", "same")
        planted = [(str(kind), swapped(speech, words, spare, kind, random)) for kind in kinds]
        for kind, result in [*planted, *_stumbles(speech, aligned[number - 1][2], random)]:
            if result:
                samples = rooms.any_room(result.samples, random) if random.random() < 0.25 else result.samples
                examples.append(Example(utterance, words, *hear(samples), kind, result.word))
    return examples


def _stumbles(
    speech: AlignedSpeech, other: AlignedSpeech, random: Generator
) -> Iterator[tuple[str, disfluency.Planted]]:
    yield "skip", disfluency.skip(speech, random)
    draw = random.random()
    if draw < 0.5:
        yield "repeat", disfluency.repeat(speech, random)
    elif draw < 0.75:
        yield "restart", disfluency.restart(speech, random)
    else:
        yield "halting", disfluency.halting(speech, random)
    draw = random.random()
    if draw < 0.25:
        word = int(random.integers(1, len(speech.words)))
        kept = excerpt(speech.samples, 0, speech.gap_before(word))
        yield "cut", disfluency.Planted(rooms.padded(kept, 0, random.uniform(0, 0.6), random), word)
    elif draw < 0.75 and other is not speech:
        remark = excerpt(other.samples, 0, other.gap_before(int(random.integers(2, len(other.words)))))
        pieces = [speech.samples, remark if draw < 0.55 else other.samples][:: random.choice([1, -1])]
        yield "talk", disfluency.Planted(edits.spliced(*pieces), 0)
