"""The four classifiers of the classification paper's tables I and II. Each turns a problem into classes."""

from itertools import pairwise

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC
from torch import nn

from fluency_desktop.analysis.acoustic.frames import Integers
from fluency_desktop.training.study.learning import Problem, posteriors, train

_COMPONENTS = 16
_VARIANCE_FLOOR = 0.01  # a count of pauses is often the same throughout a component
_CHANNELS = (32, 64, 128, 128, 128, 128, 64, 32)
_NEURONS, _DROPOUT = 32, 0.25
_BATCH = 32


def svm(problem: Problem) -> Integers:
    return np.asarray(SVC(C=200, gamma=0.001).fit(problem.train, problem.labels).predict(problem.test))


def gmm(problem: Problem) -> Integers:
    """A mixture for each class, weighted by the class's share."""
    classes, odds = np.unique(problem.labels), []
    for label in classes:
        members = problem.train[problem.labels == label].astype(float)
        components = min(_COMPONENTS, len(np.unique(members, axis=0)))
        mixture = GaussianMixture(
            components, covariance_type="diag", reg_covar=_VARIANCE_FLOOR, random_state=problem.seed
        )
        mixture.fit(np.resize(members, (max(2, len(members)), members.shape[1])))  # it refuses a lone take
        odds.append(mixture.score_samples(problem.test) + np.log(len(members)))
    return np.asarray(classes[np.argmax(odds, axis=0)])


def random_forest(problem: Problem, trees: int) -> Integers:
    forest = RandomForestClassifier(trees, max_depth=18, random_state=problem.seed)
    return np.asarray(forest.fit(problem.train, problem.labels).predict(problem.test))


def cnn(problem: Problem, epochs: int, rate: float) -> Integers:
    (inputs, test), classes = problem.seeded(), torch.from_numpy(problem.labels)
    network = convolutional_network(inputs.shape[1], int(classes.max()) + 1)
    batches = (rows for _ in range(epochs) for rows in torch.split(torch.randperm(len(inputs)), _BATCH))
    train(network, ((inputs[rows], classes[rows], rate) for rows in batches))
    return np.asarray(posteriors(network, test).argmax(axis=1))


def convolutional_network(features: int, classes: int) -> nn.Sequential:
    """Slides along the feature vector.

    As an image one row high: the sums are those of Conv1d, but with channels last they are quicker.
    """
    network = nn.Sequential(nn.Unflatten(1, (1, 1, features)))
    for block, (before, after) in enumerate(pairwise((1, *_CHANNELS))):
        convolution = nn.Conv2d(before, after, (1, 3), padding=(0, 1))
        convolution.weight.data = convolution.weight.data.to(memory_format=torch.channels_last)
        network.extend([convolution, nn.ReLU(), nn.BatchNorm2d(after)])
        if block % 2:
            network.extend([nn.MaxPool2d((1, 2)), nn.Dropout(_DROPOUT)])
            features //= 2
    return network.extend(
        [nn.Flatten(), nn.Linear(_CHANNELS[-1] * features, _NEURONS), nn.ReLU(), nn.Linear(_NEURONS, classes)]
    )
