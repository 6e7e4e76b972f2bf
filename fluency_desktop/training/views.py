"""Each training recording as the app would measure it: as it is, in other rooms, and with faults planted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.acoustic.networks import Heard, Networks
from fluency_desktop.analysis.alignment.evidence import Evidence, gather_evidence
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.description import words_of
from fluency_desktop.analysis.text.prompt import PART_WORDS, Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, excerpt
from fluency_desktop.training import disfluency, edits, rooms, sounds
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.jobs import networks_in
from fluency_desktop.training.stored_features import SCALE, as_bytes

CLEAN, SAME, WRONG_TEXT = "clean", "same", "wrong text"
_FAULTS: dict[str, disfluency.Fault] = {
    "pause": lambda take, random: disfluency.pause(take, random, random.uniform(0.7, 1.5)),
    "repeat": disfluency.repeat,
    "halting": disfluency.halting,
    "rushed": lambda take, random: disfluency.rushed(take, random, random.uniform(1.7, 2.1)),
    "skip": disfluency.skip,
}
_FAULTS_EACH = 3


@dataclass
class View:
    kind: str  # SAME is as fluent as the CLEAN one; a fault goes by its name
    stored: Evidence  # with its sounds as bytes

    @property
    def evidence(self) -> Evidence:
        return self.stored._replace(sounds=self.stored.sounds / np.float32(SCALE))


@dataclass
class Views:
    """Of one recording. The first in each list is the recording as it is."""

    utterance: Utterance
    with_text: list[View] = field(default_factory=list)
    without_text: list[View] = field(default_factory=list)

    def add(self, networks: Networks, kind: str, heard: Heard, text: str, *, free_too: bool) -> Reading:
        words = Prompt.from_text(text).words
        reading = Reading.of(heard.log_posteriors, words)
        if reading.is_phone.any():
            spelling = Spelling(networks.spell(heard.features), [word.pronunciations for word in words])
            self.with_text.append(_view(kind, reading, heard, spelling))
        if free_too and (free := Reading.of(heard.log_posteriors)).is_phone.any():
            self.without_text.append(_view(kind, free, heard, None))
        return reading


def _view(kind: str, reading: Reading, heard: Heard, spelling: Spelling | None) -> View:
    evidence = gather_evidence(reading, heard.features, spelling)
    return View(kind, evidence._replace(sounds=as_bytes(evidence.sounds)))


def views_of(models: Path, utterance: Utterance, other_text: str, seed: Sequence[int]) -> Views:
    """`models` holds a recogniser and a speller that never trained on this speaker."""
    random, hear = np.random.default_rng(seed), networks_in(models).hear
    samples, text = decode(utterance.path), utterance.text
    if len(text.split()) > PART_WORDS[1] // 2:
        samples, text = _some_words(samples, text, hear(samples), random)
    views, heard = Views(utterance), hear(samples)
    add = partial(views.add, networks_in(models))
    words = words_of(add(CLEAN, heard, text, free_too=True))
    take = disfluency.AlignedSpeech.of(samples, words)
    add(WRONG_TEXT, heard, other_text, free_too=False)
    add(SAME, hear(rooms.any_room(samples, random)), text, free_too=True)
    add(SAME, hear(rooms.any_room(_surrounded(samples, random), random)), text, free_too=True)
    add(SAME, hear(_elsewhere(disfluency.childlike(samples, random), random)), text, free_too=False)
    if take:
        for kind in random.choice(list(_FAULTS), _FAULTS_EACH, replace=False).tolist():
            faulty = _FAULTS[kind](take, random).samples
            if kind == "halting" and random.random() < 0.3:
                faulty = disfluency.childlike(faulty, random)
            add(kind, hear(_elsewhere(faulty, random)), text, free_too=kind not in ("repeat", "skip"))
        if random.random() < 0.5:
            paused, word = disfluency.pause(take, random, random.uniform(0.3, 0.7))
            add(SAME, hear(paused), disfluency.with_comma(text, word), free_too=False)
    return views


def _some_words(samples: Samples, text: str, heard: Heard, random: Generator) -> tuple[Samples, str]:
    """A long clip is cut to a length that the app scores in one piece."""
    words = words_of(Reading.of(heard.log_posteriors, Prompt.from_text(text).words))
    count = int(random.integers(6, min(len(words), PART_WORDS[1]) + 1))
    first = int(random.integers(len(words) - count + 1))
    chosen = words[first : first + count]
    if chosen[0].start is None or chosen[-1].end is None:
        return samples, text
    tone = rooms.room_tone(samples, RATE // 3, random)
    return edits.spliced(tone, excerpt(samples, chosen[0].start, chosen[-1].end), tone), " ".join(
        word.text for word in chosen
    )


def _surrounded(samples: Samples, random: Generator) -> Samples:
    if random.random() < 0.25:
        return rooms.with_sound_first(
            samples, (sounds.cough if random.random() < 0.6 else sounds.click)(random), random
        )
    return rooms.padded(samples, random.uniform(0, 2.5), random.uniform(0, 2.5), random)


def _elsewhere(samples: Samples, random: Generator) -> Samples:
    return rooms.any_room(samples, random) if random.random() < 0.3 else samples
