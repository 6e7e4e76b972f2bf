"""The speller: a CTC network on the frozen encoder, which spells out the phones that it hears.

Unlike the recogniser it needs no phone times, so it learns from all the transcribed speech.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.shape import FEATURES
from fluency_desktop.analysis.text.phones import NAMES
from fluency_desktop.training.encoder import export_onnx
from fluency_desktop.training.precision import fast_arithmetic, precision
from fluency_desktop.training.stored_features import LIMIT, SCALE
from fluency_desktop.training.words.dictations import HEARD, Dictation

_INPUTS = HEARD.stop - HEARD.start
_NARROW, _WIDTH, _BLOCKS = 224, 320, 4
_BATCH_FRAMES = 3000


class Speller(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow, self.pair = nn.Linear(_INPUTS, _NARROW), nn.Linear(2 * _NARROW, _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(_BLOCKS))
        self.mixers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(_BLOCKS))
        self.name = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(NAMES)))

    def forward(self, features: Tensor) -> Tensor:
        """(…, frames, inputs) to logits for every second frame. Silence is the blank."""
        frames = functional.pad(functional.gelu(self.narrow(features)), (0, 0, 0, 1))
        frames = self.pair(torch.cat([frames[..., :-1:2, :], frames[..., 1::2, :]], -1))
        for norm, mixer in zip(self.norms, self.mixers, strict=True):
            normal = norm(frames).to(frames.dtype)
            wide = functional.pad(normal, (0, 0, 1, 1))
            frames = frames + functional.gelu(
                mixer(torch.cat([wide[..., :-2, :], normal, wide[..., 2:, :]], -1))
            )
        logits: Tensor = self.name(frames)
        return logits


class _Exported(nn.Module):
    def __init__(self, speller: Speller) -> None:
        super().__init__()
        self.speller = speller

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.speller(features[:, HEARD].clamp(-LIMIT, LIMIT))
        return logits.log_softmax(-1)


def export_speller(speller: Speller, path: Path) -> None:
    export_onnx(
        _Exported(speller), {"features": torch.zeros(21, FEATURES)}, ["spelling"], path, quantize=True
    )


def averaged(spellers: Sequence[Speller]) -> Speller:
    """Of their weights, which is sound only for spellers that grew from one."""
    mean, weights = Speller(), [speller.state_dict() for speller in spellers]
    mean.load_state_dict({name: torch.stack([own[name] for own in weights]).mean(0) for name in weights[0]})
    return mean


def train_speller(
    start_from: Speller, dictations: Sequence[Dictation], passes: int, rate: float, seed: int
) -> Speller:
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(passes) for batch in _batches(dictations, random)]
    speller = deepcopy(start_from)
    optimiser = torch.optim.AdamW(speller.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=len(batches), pct_start=0.08)
    for batch in (bar := tqdm(batches, "Training the speller", mininterval=20)):
        # Few distinct shapes, so that the matrix library can reuse its kernels.
        frames = -(-max(len(dictation.features) for dictation in batch) // 16) * 16
        inputs = np.zeros((len(batch), frames, _INPUTS), np.int8)
        for row, dictation in zip(inputs, batch, strict=True):
            row[: len(dictation.features)] = dictation.features
        kept = torch.from_numpy(random.random((len(batch), 1, _INPUTS)) > 0.2) / (0.8 * SCALE)
        with fast_arithmetic():
            logits = speller(torch.from_numpy(inputs).to(precision()).mul_(kept.to(precision())))
        targets = torch.tensor([phone for dictation in batch for phone in dictation.phones])
        loss = functional.ctc_loss(
            logits.float().log_softmax(-1).transpose(0, 1),
            targets,
            torch.tensor([(len(dictation.features) + 1) // 2 for dictation in batch]),
            torch.tensor([len(dictation.phones) for dictation in batch]),
            reduction="sum",
            zero_infinity=True,
        ) / len(targets)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(speller.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        bar.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
    return speller.eval()


def _batches(dictations: Sequence[Dictation], random: Generator) -> Iterator[list[Dictation]]:
    """Of like length, in random order."""
    lengths = np.array([len(dictation.features) for dictation in dictations])
    order = np.argsort(lengths * random.uniform(0.95, 1.05, len(lengths)))
    groups = np.split(order, 1 + np.flatnonzero(np.diff(lengths[order].cumsum() // _BATCH_FRAMES)))
    for number in random.permutation(len(groups)):
        yield [dictations[index] for index in groups[number]]
