"""What the systems of both papers share: the problem that they are set, and the way networks are trained."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn import functional

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.training.precision import fast_arithmetic
from fluency_desktop.training.study.datasets import Fold

_ROWS_AT_ONCE = 256


class Problem(NamedTuple):
    """A system learns from `train` and `labels`, and answers for each row of `test`."""

    train: Floats
    labels: np.ndarray
    test: Floats
    seed: int

    @classmethod
    def of(cls, features: np.ndarray, labels: np.ndarray, fold: Fold, seed: int) -> Problem:
        """Standardised by the training takes alone. A missing value becomes their mean."""
        with np.errstate(invalid="ignore"):
            standard = StandardScaler().fit(features[fold.train]).transform(features)
        standard = np.nan_to_num(standard).astype(np.float32)
        return cls(standard[fold.train], labels[fold.train], standard[fold.test], seed)

    def seeded(self) -> tuple[Tensor, Tensor]:
        """Seeds torch, and gives `train` and `test` as tensors."""
        torch.set_num_threads(1)  # sums round differently on more
        torch.manual_seed(self.seed)
        return torch.from_numpy(self.train), torch.from_numpy(self.test)


def train(network: nn.Module, lessons: Iterable[tuple[Tensor, Tensor, float]]) -> None:
    """Adam on the cross-entropy. A lesson is a batch, its classes and the learning rate."""
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    for inputs, classes, rate in lessons:
        optimiser.param_groups[0]["lr"] = rate
        with fast_arithmetic():
            loss = functional.cross_entropy(network(inputs), classes)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()


def posteriors(network: nn.Module, inputs: Tensor) -> Floats:
    network.eval()
    with torch.no_grad(), fast_arithmetic():
        return (
            torch.cat([network(rows) for rows in torch.split(inputs, _ROWS_AT_ONCE)])
            .float()
            .softmax(1)
            .numpy()
        )
