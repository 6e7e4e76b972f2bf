"""What the speller learns from. The workers that make it do without torch, and its memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS, LAYER_FEATURES, WIDTH
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.text.phones import Phones
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples, excerpt, to_index
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.training import edits, rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.jobs import networks_in
from fluency_desktop.training.stored_features import as_bytes

# The first layer adds little, and would take a third more memory.
HEARD = slice(WIDTH, LAYER_FEATURES)
_MARGIN_FRAMES = 12


class Dictation(NamedTuple):
    features: NDArray[np.int8]
    phones: Phones


def dictations_of(models: Path, utterance: Utterance, altered: int, seed: Sequence[int]) -> list[Dictation]:
    """The recording as it is, then copies in other voices and rooms, the first with its words shuffled.

    Shuffling stops the network from hearing what the sentence makes likely instead of what was said.
    """
    random, networks = np.random.default_rng(seed), networks_in(models)
    samples, words = decode(utterance.path), Prompt.from_text(utterance.text).words
    heard = networks.hear(samples)
    reading = Reading.of(heard.log_posteriors, words)
    sayings, segments = reading.last_sayings, reading.segments
    if len(sayings) < 0.8 * len(words):
        return []
    said = [word.pronunciations[0] for word in words]
    for number, saying in sayings.items():
        own = slice(saying.first, saying.last + 1)
        if (phones := tuple(segments.phone[own][reading.is_phone[own]].tolist())) in words[
            number
        ].pronunciations:
            said[number] = phones
    first = max(0, int(segments.start[reading.inside.start]) - _MARGIN_FRAMES)
    stop = int(segments.stop[reading.inside.stop - 1]) + _MARGIN_FRAMES
    found = [_dictation(heard.features[first:stop], said)]
    for copy in range(altered):
        if copy == 0:
            spans = {
                number: (
                    segments.start[saying.first] * FRAME_SECONDS,
                    segments.stop[saying.last] * FRAME_SECONDS,
                )
                for number, saying in sayings.items()
            }
            version, order = _shuffled(samples, spans, random)
        else:
            version, order = (
                excerpt(samples, first * FRAME_SECONDS, stop * FRAME_SECONDS),
                list(range(len(said))),
            )
        found.append(_dictation(networks.encode(_altered(version, random)), [said[n] for n in order]))
    return found


def _dictation(features: NDArray[np.float32], words: Sequence[Phones]) -> Dictation:
    return Dictation(as_bytes(features[:, HEARD]), tuple(phone for word in words for phone in word))


def _shuffled(
    samples: Samples, spans: dict[int, tuple[float, float]], random: Generator
) -> tuple[Samples, list[int]]:
    """In runs of one to three words, and the numbers of the words in their new order."""
    runs: list[list[int]] = []
    for number, (start, _) in spans.items():
        touches = bool(runs) and runs[-1][-1] == number - 1 and 0 <= start - spans[number - 1][1] < 0.3
        if touches and len(runs[-1]) < 3 and random.random() < 0.5:
            runs[-1].append(number)
        else:
            runs.append([number])
    random.shuffle(runs)
    tone = rooms.room_tone(samples, to_index(0.3), random)
    pieces = [tone[: to_index(0.15)]]
    for run in runs:
        wait = random.uniform(0.03, 0.3) * (random.random() < 0.25)
        pieces += [excerpt(samples, spans[run[0]][0], spans[run[-1]][1]), tone[: to_index(wait)]]
    return edits.spliced(*pieces, pieces[0]), [number for run in runs for number in run]


def _altered(samples: Samples, random: Generator) -> Samples:
    draw = random.random()
    if draw < 0.6:
        samples = edits.played_at(samples, random.uniform(0.85, 1.3))
    if 0.5 < draw < 0.7:
        samples = at_tempo(samples, random.uniform(0.7, 1.4))
    return rooms.any_room(samples, random) if random.random() < 0.65 else samples
