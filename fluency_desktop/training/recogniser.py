"""Trains the phone recogniser: a small network on the frozen encoder that names the sound of each frame.

The corpora have no phone times. A first network learns from synthetic speech, which has them; it aligns
the real speech with its text, and each later network learns from the alignments of the one before.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from fluency_desktop.analysis.acoustic.frames import (
    true_runs,
)
from fluency_desktop.analysis.acoustic.shape import FEATURES
from fluency_desktop.analysis.alignment.aligner import UNKNOWN, align
from fluency_desktop.analysis.text.phones import NAMES, SILENCE
from fluency_desktop.training.encoder import export_onnx
from fluency_desktop.training.lessons import ADDED, Lesson
from fluency_desktop.training.precision import fast_arithmetic, precision
from fluency_desktop.training.stored_features import LIMIT, SCALE

_WIDTH = 320
_DILATIONS = (1, 2, 4)
_CROP_FRAMES, _CROPS = 48, 48
# Learners' vowels are hard to name. Unless any vowel will nearly do, consonants take over their frames.
_LIKE_PHONE = -1.0


class Recogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(FEATURES, _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in _DILATIONS)
        self.mixers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in _DILATIONS)
        self.name = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(NAMES)))

    def forward(self, features: Tensor) -> Tensor:
        """(…, frames, FEATURES) to logits. Convolutions are written as products, which quantise well."""
        frames = functional.gelu(self.narrow(features))
        for norm, mixer, step in zip(self.norms, self.mixers, _DILATIONS, strict=True):
            normal = norm(frames).to(frames.dtype)
            wide = functional.pad(normal, (0, 0, step, step))
            frames = frames + functional.gelu(
                mixer(torch.cat([wide[..., : -2 * step, :], normal, wide[..., 2 * step :, :]], -1))
            )
        logits: Tensor = self.name(frames)
        return logits


class _Average(nn.Module):
    def __init__(self, members: Sequence[Recogniser]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, features: Tensor) -> Tensor:
        features = features.clamp(-LIMIT, LIMIT)
        return torch.stack([member(features) for member in self.members]).mean(0).log_softmax(-1)


def export_recogniser(members: Sequence[Recogniser], path: Path) -> None:
    export_onnx(
        _Average(members), {"features": torch.zeros(20, FEATURES)}, ["log_posteriors"], path, quantize=True
    )


def realigned(lesson: Lesson, network: Recogniser) -> Lesson:
    """Labels real speech by aligning it with its text. Frames that the text does not explain are left out."""
    if lesson.quiet is None:
        return lesson
    with torch.no_grad():  # in bfloat16, each length would leave a kernel of its own in memory
        logits = network(torch.from_numpy(lesson.copies[0].features) / SCALE)
    # Loudness is the better judge of a long silence, and keeps errors from feeding on themselves.
    for start, stop in true_runs(lesson.quiet, shortest=7):
        logits[start:stop, SILENCE] += 8
    return replace(
        lesson, labels=align(logits.log_softmax(-1).numpy(), lesson.words, _LIKE_PHONE).frame_phones()
    )


def train_recogniser(
    start_from: Recogniser, lessons: Sequence[Lesson], passes: float, seed: int, copies: int | None = None
) -> Recogniser:
    """Learns from the lessons that have labels, and from their first `copies` copies."""
    random = np.random.default_rng(seed)
    examples = [
        (copy.features, np.where(copy.origin == ADDED, SILENCE, lesson.labels[copy.origin]))
        for lesson in lessons
        if lesson.labels is not None
        for copy in lesson.copies[:copies]
        if len(copy.origin) >= _CROP_FRAMES
    ]
    # Silence is half of the frames and easy, so crops are drawn mostly where there is speech.
    places = np.array(
        [
            (index, start)
            for index, (_, labels) in enumerate(examples)
            for start in range(-_CROP_FRAMES // 2, len(labels) - _CROP_FRAMES // 4, _CROP_FRAMES // 2)
            if labels[max(0, start) : start + _CROP_FRAMES].any() or random.random() < 0.4
        ]
    )
    steps = int(passes * len(places) / 2 / _CROPS) + 10
    network = deepcopy(start_from)
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=steps, pct_start=0.1)
    for _ in trange(steps, desc="Training the recogniser", mininterval=10):
        crops = []
        for index, start in places[random.integers(len(places), size=_CROPS)]:
            features, labels = examples[index]
            first = np.clip(start + random.integers(_CROP_FRAMES // 2), 0, len(labels) - _CROP_FRAMES)
            crops.append((features[first : first + _CROP_FRAMES], labels[first : first + _CROP_FRAMES]))
        inputs, targets = (torch.from_numpy(np.stack(column)) for column in zip(*crops, strict=True))
        kept = torch.from_numpy(random.random((_CROPS, 1, FEATURES)) > 0.15) / (0.85 * SCALE)
        with fast_arithmetic():
            logits = network(inputs * kept.to(precision()))
        loss = functional.cross_entropy(logits.float().flatten(0, 1), targets.flatten(), ignore_index=UNKNOWN)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return network.eval()
