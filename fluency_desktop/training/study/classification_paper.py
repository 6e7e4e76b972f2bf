"""The experiments of Panda et al., "Oral fluency classification for speech assessment"."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.manifold import TSNE
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.errors import FluencyError
from fluency_desktop.scoring.scale import band
from fluency_desktop.training.study import classifiers
from fluency_desktop.training.study.acoustics import Acoustics, FluencyFeatures, measure_acoustics
from fluency_desktop.training.study.cache import Cache
from fluency_desktop.training.study.datasets import Dataset, Fold, speaker_folds
from fluency_desktop.training.study.effort import Effort
from fluency_desktop.training.study.learning import Problem
from fluency_desktop.training.study.readings import measure_readings

MFCC, FLUENCY, ENCODER = "MFCC", "fluency", "encoder"
COMBINATIONS = ((MFCC,), (MFCC, FLUENCY), (ENCODER,), (FLUENCY, ENCODER), (MFCC, FLUENCY, ENCODER))

_LAYER = 2  # the third, as in the paper
_CHOSEN_FEATURES, _INNER_FOLDS = 4, 3
_EPOCHS, _EPOCHS_WITH_ENCODER, _RATE = 200, 20, 5e-5
_PERPLEXITY = 30


class Marks(Struct, frozen=True):
    accuracy: float
    f1: float


class ClassificationResults(Struct, frozen=True):
    dataset: str
    tested: int
    average: str  # of F1 over the classes
    cells: dict[str, dict[str, Marks]]  # by combination of features, then by classifier
    majority: Marks
    shipped: Marks
    chosen_features: list[list[str]]  # in each fold; none where all fifteen are used


class _Trial(NamedTuple):
    combination: tuple[str, ...]
    problem: Problem


def run(dataset: Dataset, effort: Effort, seed: int, cache: Cache) -> ClassificationResults:
    classes, average = dataset.classes, "weighted" if dataset.rated else "macro"
    if any(not np.ptp(classes[fold.train]) for fold in dataset.folds):
        raise FluencyError(
            "The classification paper sorts labels into four bands, cut at 1.75, 2.75 and 3.75, and "
            "nearly all of these lie in one. Add weaker or stronger readings, or run only --paper orars."
        )

    def marks(answers: Sequence[Integers]) -> Marks:
        truth, predicted = classes[dataset.tested], np.concatenate(answers)
        return Marks(
            float(accuracy_score(truth, predicted)), float(f1_score(truth, predicted, average=average))
        )

    acoustics = measure_acoustics([take.path for take in dataset.takes], cache)
    chosen = [] if dataset.rated else _chosen_features(dataset, acoustics, seed, cache)
    answers = classify(dataset, acoustics, chosen, effort, seed, cache)
    commonest = np.bincount(classes[np.concatenate([fold.train for fold in dataset.folds])]).argmax()
    return ClassificationResults(
        dataset.name,
        len(dataset.tested),
        average,
        {features: {name: marks(folds) for name, folds in row.items()} for features, row in answers.items()},
        marks([np.full(len(dataset.tested), commonest)]),
        marks(_shipped_classes(dataset, cache)),
        [[FluencyFeatures._fields[column] for column in columns] for columns in chosen],
    )


def classify(
    dataset: Dataset,
    acoustics: Acoustics,
    chosen: Sequence[Integers],
    effort: Effort,
    seed: int,
    cache: Cache,
) -> dict[str, dict[str, list[Integers]]]:
    """Each fold's answers, by combination of features and then by classifier."""
    trials = []
    for combination in COMBINATIONS:
        for number, fold in enumerate(dataset.folds):
            fluency = acoustics.fluency[:, chosen[number]] if chosen else acoustics.fluency
            kinds = {MFCC: acoustics.mfcc, FLUENCY: fluency, ENCODER: acoustics.layers[:, _LAYER]}
            features = np.hstack([kinds[kind] for kind in combination])
            trials.append(_Trial(combination, Problem.of(features, dataset.classes, fold, seed)))
    systems: dict[str, tuple[Callable[..., Integers], list[tuple[Any, ...]]]] = {
        "SVM": (classifiers.svm, [(trial.problem,) for trial in trials]),
        "GMM": (classifiers.gmm, [(trial.problem,) for trial in trials]),
        "Random forest": (classifiers.random_forest, [(trial.problem, effort.trees) for trial in trials]),
        "1D CNN": (
            classifiers.cnn,
            [(trial.problem, *schedule(trial.combination, effort.shorten)) for trial in trials],
        ),
    }
    answers: dict[str, dict[str, list[Integers]]] = {}
    for name, (system, jobs) in systems.items():
        for trial, answer in zip(trials, cache.each(f"{dataset.name}: {name}", system, jobs), strict=True):
            answers.setdefault(" + ".join(trial.combination), {}).setdefault(name, []).append(answer)
    return answers


def schedule(combination: Sequence[str], shorten: int) -> tuple[int, float]:
    """The CNN's epochs and learning rate, whose product stays the paper's."""
    published = _EPOCHS_WITH_ENCODER if ENCODER in combination else _EPOCHS
    epochs = max(1, published // shorten)
    return epochs, _RATE * (published / epochs)


def layer_maps(dataset: Dataset, effort: Effort, seed: int, cache: Cache) -> list[Floats]:
    """For each of the encoder's layers, a point in the plane for each take."""
    layers = measure_acoustics([take.path for take in dataset.takes], cache).layers
    return cache.each(
        "t-SNE", tsne, [(layer, effort.map_steps, seed) for layer in layers.swapaxes(0, 1).copy()]
    )


def tsne(embeddings: Floats, steps: int, seed: int) -> Floats:
    mapper = TSNE(perplexity=min(_PERPLEXITY, len(embeddings) / 4), max_iter=steps, random_state=seed)
    return np.asarray(mapper.fit_transform(StandardScaler().fit_transform(embeddings)))


def best_columns(features: Floats, classes: Integers, folds: Sequence[Fold]) -> Integers:
    """Adds, one at a time, the feature that helps a linear discriminant most."""
    selector = SequentialFeatureSelector(
        LinearDiscriminantAnalysis(), n_features_to_select=_CHOSEN_FEATURES, cv=folds
    )
    # A discriminant fails on a feature that varies within no class, as happens among a few clips.
    spreads = [
        sum(np.ptp(features[train][classes[train] == label], axis=0) for label in set(classes[train]))
        for train, _ in folds
    ]
    varying = np.flatnonzero(np.array(spreads).all(axis=0))
    return np.asarray(varying[selector.fit(features[:, varying], classes).get_support()])


def _chosen_features(dataset: Dataset, acoustics: Acoustics, seed: int, cache: Cache) -> list[Integers]:
    """Within each fold's training takes, which are divided in the same way as the whole."""
    jobs = []
    for train, _ in dataset.folds:
        inner = (
            speaker_folds([dataset.takes[take] for take in train], _INNER_FOLDS)
            if dataset.by_speaker
            else [Fold(*fold) for fold in KFold(_INNER_FOLDS, shuffle=True, random_state=seed).split(train)]
        )
        classes = dataset.classes[train]
        jobs.append((acoustics.fluency[train], classes, [f for f in inner if np.ptp(classes[f.train])]))
    return cache.each("Choosing fluency features", best_columns, jobs)


def _shipped_classes(dataset: Dataset, cache: Cache) -> list[Integers]:
    """Levels have no place on the 1–5 scale, so their cuts are found in each fold's training takes."""
    scores = measure_readings(dataset.takes, cache).scores
    if dataset.rated:
        return [np.array([band(score) for score in scores[dataset.tested]])]
    cuts = DecisionTreeClassifier(max_leaf_nodes=len(dataset.class_names), random_state=0)
    return [
        cuts.fit(scores[train, None], dataset.classes[train]).predict(scores[test, None])
        for train, test in dataset.folds
    ]
