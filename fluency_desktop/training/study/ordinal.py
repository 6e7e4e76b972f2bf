"""The six systems of the ORARS paper. Each turns a problem into ratings from 1 to 5."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import SVC, SVR, LinearSVC
from torch import Tensor, nn

from fluency_desktop.analysis.acoustic.frames import Integers
from fluency_desktop.scoring.placement import Reals
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.training.study.learning import Problem, posteriors, train

RANKS = np.arange(BUCKETS[0], BUCKETS[-1] + 0.5, 0.5)

_LAYERS, _UNITS = 6, 512
_BATCH, _RATE = 256, 5e-4
_LANDMARKS = 300
_ANCHOR_SHARE = 2 / 3  # the most that a bucket gives; the rest of it stays in the training set


class Decisions(NamedTuple):
    soft: Reals
    hard: Reals


def dnn_classifier(problem: Problem, steps: int) -> Reals:
    (inputs, test), ranks = problem.seeded(), torch.from_numpy(_ranks(problem))
    network = _tanh_network(inputs.shape[1], len(RANKS))
    _train(network, len(inputs), lambda rows: (inputs[rows], ranks[rows]), steps)
    return np.asarray(RANKS[posteriors(network, test).argmax(axis=1)])


def svm_classifier(problem: Problem) -> Reals:
    return np.asarray(RANKS[SVC().fit(problem.train, _ranks(problem)).predict(problem.test)])


def linear_svr(problem: Problem) -> Reals:
    return _on_scale(SVR(kernel="linear").fit(problem.train, problem.labels).predict(problem.test))


def redsvm(problem: Problem) -> Reals:
    """One SVM answers "is it above this rank?" for every rank, with one kernel and a threshold for each."""
    kernel = Nystroem(n_components=min(_LANDMARKS, len(problem.train)), random_state=problem.seed)
    kernel.fit(problem.train)
    thresholds = np.eye(len(RANKS) - 1)

    def extended(features: np.ndarray) -> np.ndarray:
        takes = np.repeat(kernel.transform(features), len(thresholds), axis=0)
        return np.hstack([takes, np.tile(thresholds, (len(features), 1))])

    svm = LinearSVC(loss="hinge", fit_intercept=False, max_iter=100_000, random_state=problem.seed)
    svm.fit(extended(problem.train), _above(problem).ravel())
    return np.asarray(RANKS[svm.predict(extended(problem.test)).reshape(len(problem.test), -1).sum(axis=1)])


def mtor(problem: Problem, steps: int) -> Reals:
    """One network, with a two-way softmax for each "is it above this rank?"."""
    (inputs, test), above = problem.seeded(), torch.from_numpy(_above(problem))
    network = _tanh_network(inputs.shape[1], 2 * above.shape[1]).append(nn.Unflatten(1, (2, -1)))
    _train(network, len(inputs), lambda rows: (inputs[rows], above[rows]), steps)
    return np.asarray(RANKS[posteriors(network, test).argmax(axis=1).sum(axis=1)])


def orars(problem: Problem, per_bucket: int, steps: int) -> Decisions:
    """The paper's equations 1 to 3. Pairs are drawn at random from its Cartesian product."""
    inputs, test = problem.seeded()
    buckets = draw_anchors(problem.labels, per_bucket, np.random.default_rng(problem.seed))
    chosen = np.concatenate(list(buckets.values()))
    others = np.setdiff1d(np.arange(len(inputs)), chosen)
    anchors, takes = inputs[chosen], inputs[others]
    ranks = np.repeat(list(buckets), [len(members) for members in buckets.values()])
    at_least = torch.from_numpy(problem.labels[others, None] >= ranks).long()

    def pairs(numbers: Tensor) -> tuple[Tensor, Tensor]:
        take, anchor = numbers // len(anchors), numbers % len(anchors)
        return torch.cat([takes[take], anchors[anchor]], 1), at_least[take, anchor]

    network = _tanh_network(2 * inputs.shape[1], 2)
    _train(network, at_least.numel(), pairs, steps)
    couplets = torch.cat([test.repeat_interleave(len(anchors), 0), anchors.repeat(len(test), 1)], 1)
    wins = posteriors(network, couplets)[:, 1].reshape(len(test), -1)
    return Decisions(summed(wins, ranks), summed(wins > 0.5, ranks))


def draw_anchors(labels: Reals, per_bucket: int, random: np.random.Generator) -> dict[int, Integers]:
    """From a bucket's whole rank, then from the half rank above, which equation 1 treats alike."""
    buckets = {}
    for bucket in np.unique(labels.astype(int)).tolist():
        members = random.permutation(np.flatnonzero(labels.astype(int) == bucket))
        whole_first = members[np.argsort(labels[members], kind="stable")]
        buckets[bucket] = whole_first[: min(per_bucket, max(1, int(_ANCHOR_SHARE * len(members))))]
    return buckets


def summed(wins: np.ndarray, ranks: Integers) -> Reals:
    """Equation 2, from a row of wins for each take and the bucket of each column.

    Where a bucket is empty, reaching it is the same as reaching the next one.
    """
    filled = np.unique(ranks)
    means = np.stack([wins[:, ranks == bucket].mean(axis=1) for bucket in filled], axis=1)
    return _on_scale(filled[0] - 1 + means @ np.diff(filled, prepend=filled[0] - 1))


def _on_scale(scores: np.ndarray) -> Reals:
    return np.asarray(scores.clip(RANKS[0], RANKS[-1]), float)


def _ranks(problem: Problem) -> Integers:
    return np.asarray(np.abs(problem.labels[:, None] - RANKS).argmin(axis=1))


def _above(problem: Problem) -> Integers:
    return (_ranks(problem)[:, None] > np.arange(len(RANKS) - 1)).astype(np.intp)


def _tanh_network(inputs: int, outputs: int) -> nn.Sequential:
    layers = [nn.Linear(*sizes) for sizes in pairwise([inputs, *[_UNITS] * _LAYERS, outputs])]
    for layer in layers:
        nn.init.xavier_uniform_(layer.weight)  # torch's own start fades out over six tanh layers
    return nn.Sequential(*[part for layer in layers[:-1] for part in (layer, nn.Tanh())], layers[-1])


def _train(
    network: nn.Module, examples: int, batch: Callable[[Tensor], tuple[Tensor, Tensor]], steps: int
) -> None:
    train(
        network,
        ((*batch(torch.randint(examples, (_BATCH,))), _RATE * (1 - step / steps)) for step in range(steps)),
    )
