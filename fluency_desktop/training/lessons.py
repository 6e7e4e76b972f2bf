"""What the phone recogniser learns from. The workers that make it do without torch, and its memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.frames import (
    Integers,
    frame_count,
    frame_power,
    voice_power,
)
from fluency_desktop.analysis.acoustic.shape import FRAME_SAMPLES, FRAME_SECONDS
from fluency_desktop.analysis.text.phones import SILENCE, Phones
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.training import edits, rooms, sounds
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.jobs import networks_in
from fluency_desktop.training.stored_features import as_bytes
from fluency_desktop.training.synthetic import Spoken

EVERY_HALF = -1
ADDED = -1  # marks a frame that a copy gained


@dataclass
class Copy:
    features: NDArray[np.int8]
    origin: Integers  # for each frame, the frame of the original that it came from


@dataclass
class Lesson:
    """A recording and its altered copies. The first copy is the recording itself."""

    copies: list[Copy]
    half: int = EVERY_HALF
    labels: Integers | None = None
    words: Sequence[Sequence[Phones]] = ()
    quiet: NDArray[np.bool_] | None = None


def real_lesson(models: Path, utterance: Utterance, half: int, altered: int, seed: Sequence[int]) -> Lesson:
    samples = decode(utterance.path)
    power = frame_power(samples)
    floor, voice = float(np.quantile(power, 0.1)), voice_power(power)
    return Lesson(
        _copies(models, samples, altered, np.random.default_rng(seed)),
        half,
        words=[word.pronunciations for word in Prompt.from_text(utterance.text).words],
        quiet=power < min(max(2.5 * floor, voice * 1e-4), voice * 1e-2),
    )


def synthetic_lesson(models: Path, spoken: Spoken, altered: int, seed: Sequence[int]) -> Lesson:
    return Lesson(
        _copies(models, spoken.samples, altered, np.random.default_rng(seed)), labels=spoken.frame_labels()
    )


def silent_lesson(models: Path, seed: Sequence[int]) -> Lesson:
    """A sound with no speech in it."""
    random = np.random.default_rng(seed)
    samples = sounds.NOT_SPEECH[random.integers(len(sounds.NOT_SPEECH))](
        int(RATE * random.uniform(1.5, 5)), random
    )
    if random.random() < 0.5:
        samples = rooms.any_room(np.pad(samples, random.integers(RATE, size=2)), random)
    return Lesson(_copies(models, samples, 0, random), labels=np.full(frame_count(samples), SILENCE))


def _copies(models: Path, samples: Samples, altered: int, random: Generator) -> list[Copy]:
    versions = [
        (samples, np.arange(frame_count(samples))),
        *(_altered(samples, random) for _ in range(altered)),
    ]
    copies = []
    for version, origin in versions:
        features = as_bytes(networks_in(models).encode(version))
        copies.append(Copy(features, np.pad(origin, (0, len(features)), "edge")[: len(features)]))
    return copies


def _altered(samples: Samples, random: Generator) -> tuple[Samples, Integers]:
    """Another voice, pace and room, a stumble or pause anywhere, and silence or a cough in front."""
    frames = frame_count(samples)
    draw = random.random()
    if draw < 0.7:
        samples = edits.played_at(samples, random.uniform(0.85, 1.3))
    if 0.55 < draw < 0.85:
        samples = at_tempo(samples, random.uniform(0.65, 1.9))
    origin = ((np.arange(frame_count(samples)) + 0.5) * frames / frame_count(samples)).astype(np.intp)
    if random.random() < 0.35:
        # A stretch said twice or left out: the network must hear what is there, not what it expects.
        start = int(random.uniform(0.2, 0.7) * len(origin))
        stop = min(len(origin), start + int(random.integers(6, 20)))
        first, second = (stop, start) if random.random() < 0.7 else (start, stop)
        samples = edits.spliced(samples[: first * FRAME_SAMPLES], samples[second * FRAME_SAMPLES :])
        origin = np.concatenate([origin[:first], origin[second:]])
    if random.random() < 0.5:
        place, length = int(random.uniform(0.2, 0.8) * len(origin)), int(random.integers(8, 50))
        samples = edits.with_pause(samples, place * FRAME_SECONDS, length * FRAME_SECONDS, random)
        origin = np.insert(origin, place, np.full(length, ADDED))
    before, draw = frame_count(samples), random.random()
    if draw < 0.15:
        samples = rooms.with_sound_first(
            samples, (sounds.cough if draw < 0.1 else sounds.click)(random), random
        )
    elif draw < 0.3:
        samples = rooms.padded(samples, random.uniform(0.2, 2), 0, random)
    origin = np.pad(origin, (frame_count(samples) - before, 0), constant_values=ADDED)
    return (rooms.any_room(samples, random) if random.random() < 0.85 else samples), origin
