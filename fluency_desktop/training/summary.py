"""The summary network, which reduces the evidence of a reading to its short stored vector."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fluency_desktop.analysis.acoustic.shape import LAYER_FEATURES
from fluency_desktop.analysis.alignment.aligner import UNKNOWN
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.analysis.whole_reading import LEAST_FLUENCY

SOUND_AXES = 96
# The linear judge's outputs; the sequence judges' are FLUENCY, then accuracy and prosody.
LINEAR_FLUENCY, LINEAR_RUSHED = 0, 1
LINEAR_SHARE = 0.55

_KNEE, _HEADROOM = 4.35, 1.0
_WIDTH = 48
_MEASURES_KEPT = 6  # the first of the overall measures go into the vector as they are


class Batch(NamedTuple):
    """The segments of several readings, end to end."""

    phones: Tensor
    traits: Tensor
    sounds: Tensor  # on SOUND_AXES
    overall: Tensor  # standardised; a row a reading, as is `linear`
    linear: Tensor
    owns: Tensor  # (readings, segments): 1 where the segment is the reading's


def pooled(phones: Tensor, traits: Tensor, sounds: Tensor) -> Tensor:
    """The mean and spread of one reading's sounds, the longer ones counting more."""
    weights = torch.exp(traits[:, :1] / 2) * (phones != SILENCE)[:, None]
    weights = weights / weights.sum()
    mean = (sounds * weights).sum(0)
    return torch.cat([mean, (((sounds - mean) ** 2 * weights).sum(0) + 1e-4).sqrt()])


class SequenceJudge(nn.Module):
    """Reads the phones and pauses in order."""

    def __init__(self, traits: int, overall: int) -> None:
        super().__init__()
        self.phones = nn.Embedding(UNKNOWN + 1, _WIDTH)
        nn.init.normal_(self.phones.weight, std=0.2)
        self.traits, self.sounds = nn.Linear(traits, _WIDTH), nn.Linear(SOUND_AXES, _WIDTH, bias=False)
        self.mixers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(2))
        self.events = nn.Linear(_WIDTH, _WIDTH)
        self.deep = nn.Sequential(
            nn.Linear(2 * _WIDTH + overall + 1, 64), nn.GELU(), nn.Dropout(0.1), nn.Linear(64, 3)
        )
        self.direct = nn.Linear(overall + 1, 3)
        nn.init.zeros_(self.direct.weight)

    def forward(self, batch: Batch) -> Tensor:
        sounds = functional.dropout(batch.sounds, 0.3, self.training)
        rows = functional.gelu(
            self.phones(batch.phones) + 2 * self.traits(batch.traits) + self.sounds(sounds) / 2
        )
        same_reading = (batch.owns[:, 1:] * batch.owns[:, :-1]).sum(0)[:, None]
        for mixer in self.mixers:
            before = functional.pad(rows[:-1] * same_reading, (0, 0, 1, 0))
            after = functional.pad(rows[1:] * same_reading, (0, 0, 0, 1))
            rows = rows + functional.gelu(mixer(torch.cat([before, rows, after], 1)))
        # A mean tells what is usual in the reading; a count keeps one stumble from being averaged away.
        usual = batch.owns @ rows / batch.owns.sum(1, keepdim=True)
        counted = torch.log1p(batch.owns @ functional.softplus(self.events(rows) - 3))
        overall = torch.cat(
            [batch.overall, 4 * functional.relu(batch.linear[:, LINEAR_RUSHED, None] - 0.3)], 1
        )
        both = functional.dropout(torch.cat([usual, counted], 1), 0.2, self.training)
        ratings: Tensor = 3.8 + 0.5 * self.deep(torch.cat([both, overall], 1)) + 0.3 * self.direct(overall)
        return ratings


class Reducer(nn.Module):
    """The fixed scalings that bring the evidence to the judges."""

    sound_centre: Tensor
    sound_axes: Tensor
    overall_centre: Tensor
    overall_spread: Tensor

    def __init__(self, sounds: Tensor, overall: Tensor) -> None:
        super().__init__()
        variances, axes = torch.linalg.eigh(torch.cov(sounds.T))
        axes = axes[:, -SOUND_AXES:] / variances[-SOUND_AXES:] ** 0.25
        self.register_buffer("sound_centre", sounds.mean(0))
        self.register_buffer("sound_axes", 1.25 * axes / ((sounds - self.sound_centre) @ axes).std())
        self.register_buffer("overall_centre", overall.mean(0))
        self.register_buffer("overall_spread", overall.std(0) + 1e-3)

    def sounds(self, phones: Tensor, sounds: Tensor) -> Tensor:
        return (sounds - self.sound_centre) @ self.sound_axes * (phones != SILENCE)[:, None]

    def overall(self, overall: Tensor) -> Tensor:
        return ((overall - self.overall_centre) / self.overall_spread).clamp(-6, 6)


def blended(linear: Tensor, ratings: Tensor) -> Tensor:
    fluency = LINEAR_SHARE * linear[:, LINEAR_FLUENCY] + (1 - LINEAR_SHARE) * ratings[:, 0]
    # Levels off towards the top, so that a very fluent voice has no credit in hand to spend on a pause.
    return fluency.clamp(max=_KNEE) + _HEADROOM * torch.tanh(functional.relu(fluency - _KNEE) / _HEADROOM)


def deviation_inputs(fluency: Tensor, overall: Tensor) -> Tensor:
    centred = fluency[:, None] - 3.5
    return torch.cat([centred, centred**2, overall], 1)


def vectors(fluency: Tensor, deviation: Tensor, ratings: Tensor, overall: Tensor) -> Tensor:
    return torch.cat([fluency[:, None], deviation[:, None], ratings[:, 1:], overall[:, :_MEASURES_KEPT]], 1)


class Summary(nn.Module):
    """A linear judge of how the reading sounds, and several sequence judges, averaged."""

    def __init__(self, reducer: Reducer, judges: Sequence[SequenceJudge]) -> None:
        super().__init__()
        overall = len(reducer.overall_centre)
        self.reducer, self.judges = reducer, nn.ModuleList(judges)
        self.linear = nn.Linear(2 * LAYER_FEATURES + overall, 2)
        self.log_deviation = nn.Linear(2 + overall, 1)

    def forward(self, phones: Tensor, traits: Tensor, sounds: Tensor, overall: Tensor) -> Tensor:
        overall = self.reducer.overall(overall)[None]
        linear = self.linear(torch.cat([pooled(phones, traits, sounds)[None], overall], 1))
        batch = Batch(
            phones,
            traits,
            self.reducer.sounds(phones, sounds),
            overall,
            linear,
            torch.ones_like(traits[:, 0])[None],
        )
        ratings = torch.stack([judge(batch) for judge in self.judges]).mean(0)
        fluency = blended(linear, ratings).clamp(min=LEAST_FLUENCY)
        deviation = self.log_deviation(deviation_inputs(fluency, overall))[:, 0].exp().clamp(0.1, 1.5)
        return vectors(fluency, deviation, ratings, overall)[0]
