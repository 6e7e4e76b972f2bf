"""The labelled recordings that a study runs on, and how they are divided for training and testing."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import KFold, StratifiedGroupKFold

from fluency_desktop.analysis.acoustic.frames import Integers
from fluency_desktop.analysis.text.prompt import prompt_for
from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.manifest import ListedRecording, read_manifest
from fluency_desktop.scoring.placement import Reals
from fluency_desktop.scoring.scale import BAND_EDGES, BUCKETS, band
from fluency_desktop.training import corpora
from fluency_desktop.training.study.effort import Effort
from fluency_desktop.training.study.wording import counted

SPEECHOCEAN = "speechocean762"
AVALINGUO_RANDOM, AVALINGUO_BY_RECORDING = "Avalinguo, random folds", "Avalinguo, folds by recording"
FEWEST_TAKES, FEWEST_SPEAKERS = 20, 3

_LEVELS = ("low", "intermediate", "high")
_BANDS = tuple(f"{low} to {high}" for low, high in pairwise((BUCKETS[0], *BAND_EDGES, BUCKETS[-1])))


class LabelledRecording(NamedTuple):
    path: Path
    text: str
    speaker: str
    label: float  # a rating from 1 to 5, or the number of a level
    raters: tuple[float, ...] = ()


class Fold(NamedTuple):
    train: Integers
    test: Integers


@dataclass(frozen=True)
class Dataset:
    name: str
    takes: Sequence[LabelledRecording]
    folds: Sequence[Fold]
    by_speaker: bool = True  # nobody is on both sides of a fold
    rated: bool = True  # on the 1–5 scale, rather than sorted into levels

    @property
    def labels(self) -> Reals:
        return np.array([take.label for take in self.takes], float)

    @property
    def classes(self) -> Integers:
        return np.array([band(take.label) if self.rated else int(take.label) for take in self.takes])

    @property
    def class_names(self) -> tuple[str, ...]:
        return _BANDS if self.rated else _LEVELS

    @property
    def speakers(self) -> Integers:
        return _speakers(self.takes)

    @property
    def tested(self) -> Integers:
        """Every fold's test takes, one fold after another: the order of all predictions."""
        return np.concatenate([fold.test for fold in self.folds])


def corpus_datasets(folder: Path, effort: Effort, seed: int) -> list[Dataset]:
    """speechocean762, then Avalinguo both ways if it lies beside it."""
    datasets = [_speechocean(folder, effort)]
    clips = [
        LabelledRecording(clip.path, "", clip.speaker, level) for clip, level in corpora.avalinguo(folder)
    ]
    if clips := _thinned(clips, effort):
        at_random = KFold(effort.folds, shuffle=True, random_state=seed).split(clips)
        datasets += [
            Dataset(
                AVALINGUO_RANDOM, clips, [Fold(*fold) for fold in at_random], by_speaker=False, rated=False
            ),
            Dataset(AVALINGUO_BY_RECORDING, clips, speaker_folds(clips, effort.folds), rated=False),
        ]
    return datasets


def manifest_dataset(path: Path, effort: Effort, left_out: Callable[[str], None]) -> Dataset:
    """A take without a speaker counts as a speaker of its own."""
    takes, seen = [], set()
    for entry in read_manifest(path, labelled=True):
        # A recording that was listed twice could be tested on after it was trained on.
        if problem := "It is listed twice." if entry.path.resolve() in seen else _problem(entry):
            left_out(f"Left out {entry.name}: {problem}")
        else:
            seen.add(entry.path.resolve())
            takes.append(
                LabelledRecording(
                    entry.path, entry.text, entry.speaker.casefold() or entry.name, entry.label or 0
                )
            )
    takes = _thinned(takes, effort)
    speakers = len({take.speaker for take in takes})
    if len(takes) < FEWEST_TAKES or speakers < FEWEST_SPEAKERS:
        raise FluencyError(
            f"A study needs at least {FEWEST_TAKES} recordings from {FEWEST_SPEAKERS} speakers. "
            f"{path.name} gives {counted(len(takes), 'recording')} from {counted(speakers, 'speaker')}."
        )
    dataset = Dataset("Your recordings", takes, speaker_folds(takes, effort.folds))
    if any(not np.ptp(dataset.labels[fold.train]) for fold in dataset.folds):
        raise FluencyError(
            f"The labels in {path.name} are too alike to learn from. "
            "Add weak and strong readings, each from several speakers."
        )
    return dataset


def speaker_folds(takes: Sequence[LabelledRecording], folds: int) -> list[Fold]:
    """With the labels spread as evenly as the speakers allow, or a fold tests what training has least of."""
    speakers, grades = _speakers(takes), [int(take.label) for take in takes]
    splitter = StratifiedGroupKFold(min(folds, speakers.max() + 1, np.bincount(grades).max()))
    with warnings.catch_warnings(action="ignore"):  # that a label is too rare for every fold
        return [Fold(train, test) for train, test in splitter.split(takes, grades, speakers) if len(test)]


def _speechocean(folder: Path, effort: Effort) -> Dataset:
    train = _rated(folder, "train")
    if effort.takes:  # a trial run leaves the test set alone
        train = _thinned(train, effort)
        return Dataset(SPEECHOCEAN, train, speaker_folds(train, effort.folds)[:1])
    takes = train + _rated(folder, "test")
    return Dataset(SPEECHOCEAN, takes, [Fold(np.arange(len(train)), np.arange(len(train), len(takes)))])


def _rated(folder: Path, split: corpora.Split) -> list[LabelledRecording]:
    return [
        LabelledRecording(u.path, u.text, u.speaker, u.mos, tuple(map(corpora.to_mos, u.raters)))
        for u in corpora.speechocean(folder, split)
    ]


def _thinned(takes: list[LabelledRecording], effort: Effort) -> list[LabelledRecording]:
    """Evenly through the labels, so that the rare ones stay."""
    if not effort.takes or len(takes) <= effort.takes:
        return takes
    ordered = sorted(takes, key=lambda take: take.label)
    return [ordered[index] for index in np.linspace(0, len(takes) - 1, effort.takes).astype(int)]


def _speakers(takes: Sequence[LabelledRecording]) -> Integers:
    return np.unique([take.speaker for take in takes], return_inverse=True)[1]


def _problem(entry: ListedRecording) -> str:
    try:
        prompt_for(entry.text)
        decode(entry.path)
    except FluencyError as error:
        return str(error)
    return ""
