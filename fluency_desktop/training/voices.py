"""Fits the voice network: the directions of the encoder's first layers in which speakers differ most.

It is a linear discriminant over stretches as short as a word, so one word can be set against a reader.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.linalg import eigh
from torch import nn

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.shape import FEATURES, VOICE_FEATURES
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.audio.decode import decode
from fluency_desktop.training import rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.encoder import export_onnx
from fluency_desktop.training.jobs import in_parallel, networks_in

_DIRECTIONS, _WORD_FRAMES, _SHRINKAGE = 60, 15, 0.05
_FEWEST_TAKES, _MOST_TAKES = 3, 6  # of a speaker


def train_voices(utterances: Sequence[Utterance], models: Path, seed: int) -> None:
    """The encoder and the phone network must be in `models` already."""
    takes = defaultdict(list)
    for utterance in utterances:
        takes[utterance.speaker].append(utterance.path)
    jobs = [
        (models, paths[:_MOST_TAKES], (seed, 5, number))
        for number, paths in enumerate(takes.values())
        if len(paths) >= _FEWEST_TAKES
    ]
    speakers = in_parallel("Hearing voices", _stretches, jobs)
    means = np.array([stretches.mean(axis=0) for stretches in speakers])
    within = np.cov(np.concatenate([s - mean for s, mean in zip(speakers, means, strict=True)]).T)
    within += _SHRINKAGE * np.trace(within) / VOICE_FEATURES * np.eye(VOICE_FEATURES)
    directions = eigh(np.cov(means.T), within)[1][:, -_DIRECTIONS:].T
    network = nn.Linear(FEATURES, _DIRECTIONS)
    network.load_state_dict(
        {
            "weight": torch.from_numpy(np.pad(directions, ((0, 0), (0, FEATURES - VOICE_FEATURES)))),
            "bias": torch.from_numpy(-directions @ means.mean(axis=0)),
        }
    )
    export_onnx(network, {"features": torch.zeros(20, FEATURES)}, ["voice"], models / "voices.onnx")


def _stretches(models: Path, paths: Sequence[Path], seed: Sequence[int]) -> Floats:
    """The mean of each word's length of one speaker's speech. Every second take is moved to another room."""
    random, means = np.random.default_rng(seed), []
    for number, samples in enumerate(map(decode, paths)):
        heard = networks_in(models).hear(rooms.any_room(samples, random) if number % 2 else samples)
        speech = heard.features[heard.log_posteriors.argmax(axis=1) != SILENCE, :VOICE_FEATURES]
        whole = speech[: len(speech) - len(speech) % _WORD_FRAMES]
        means.append(whole.reshape(-1, _WORD_FRAMES, VOICE_FEATURES).mean(axis=1))
    return np.concatenate(means)
