"""The steps that make `speller.onnx`, `words.onnx` and `match.onnx`."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch

from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.jobs import a_thread_each, apart, checkpoint, discard, in_parallel
from fluency_desktop.training.speakers import HALVES, Speakers
from fluency_desktop.training.words.dictations import Dictation, dictations_of
from fluency_desktop.training.words.evidence import Rows, rows_of
from fluency_desktop.training.words.examples import Example, examples_of
from fluency_desktop.training.words.judges import train_match, train_word_judge
from fluency_desktop.training.words.speller import (
    Speller,
    averaged,
    export_speller,
    train_speller,
)

# Passes and the top learning rate: on the transcribed speech, on each half, and on everything.
_FIRST, _HALF, _LAST = (6, 2e-3), (4, 1.2e-3), (2, 5e-4)
_KEPT_IN_MIND = 3  # one in this many of the first dictations goes on beside a half's
_LEAST_ACCURACY = 5  # under it, the text is no transcript of what a learner said
_FEW_EXAMPLES = 40


class WordSettings(NamedTuple):
    mark_from: float
    refuse_below: float
    doubt_below: float
    report: str


class WordTraining:
    """The judges learn from spellers that never heard the speaker, as the app's has heard no user."""

    def __init__(
        self, speakers: Speakers, work: Path, models: Path, halves: Sequence[Path], seed: int
    ) -> None:
        """`halves` are folders like `models`, of the networks that are deaf to each half."""
        self.speakers, self.work, self.models, self.halves, self.seed = speakers, work, models, halves, seed

    def run(self) -> WordSettings:
        spellers = checkpoint(self.work / "spellers", lambda: apart(self._train_spellers))
        discard(self.work / "dictations")
        for speller, folder in zip(spellers, (*self.halves, self.models), strict=True):
            export_speller(speller, folder / "speller.onnx")
        rows = checkpoint(self.work / "word-rows", self._rows)
        mark_from, marks = train_word_judge(rows, self.seed, self.models / "words.onnx")
        refuse_below, doubt_below, refusals = train_match(rows, self.seed, self.models / "match.onnx")
        return WordSettings(mark_from, refuse_below, doubt_below, f"{marks}\n{refusals}")

    def _examples(self) -> list[list[Example]]:
        voices = [
            (self.halves[self.speakers.half_of(own[0])], own) for own in _by_speaker(self.speakers.learners)
        ]
        voices += [(self.models, own) for own in _by_speaker(self.speakers.unheard)]
        jobs = [(*voice, (self.seed, 6, number)) for number, voice in enumerate(voices)]
        return in_parallel("Planting wrong words", examples_of, jobs)

    def _rows(self) -> list[Rows]:
        examples = checkpoint(self.work / "examples", self._examples)
        texts = [example.words for group in examples for example in group if example.kind == "clean"]
        # A speaker with few sentences is put with others, so that there is another text to try.
        groups = [group for group in examples if len(group) >= _FEW_EXAMPLES]
        groups.append([example for group in examples if len(group) < _FEW_EXAMPLES for example in group])
        jobs = [(group, texts, (self.seed, 7, number)) for number, group in enumerate(groups)]
        return list(chain(*in_parallel("Gathering evidence", rows_of, jobs)))

    def _train_spellers(self) -> list[Speller]:
        """One that is deaf to each half, and last the app's."""
        halved = [
            u
            for u in self.speakers.halved
            if not isinstance(u, RatedUtterance) or u.other_ratings[0] >= _LEAST_ACCURACY
        ]
        jobs = [
            (self.models, u, 3 if isinstance(u, RatedUtterance) else 1, (self.seed, 5, number))
            for number, u in enumerate([*halved, *self.speakers.transcribed])
        ]
        found = checkpoint(
            self.work / "dictations", lambda: in_parallel("Encoding dictations", dictations_of, jobs)
        )
        common = list(chain(*found[len(halved) :]))
        torch.manual_seed(self.seed)
        first = train_speller(Speller(), common, *_FIRST, self.seed) if common else Speller()

        def deaf_to(half: int) -> Speller:
            groups = [own for u, own in zip(halved, found, strict=False) if self.speakers.half_of(u) != half]
            dictations: list[Dictation] = [*chain(*groups), *common[half::_KEPT_IN_MIND]]
            return train_speller(first, dictations, *_HALF, self.seed + half)

        with a_thread_each(HALVES) as pool:
            halves = list(pool.map(deaf_to, range(HALVES)))
        return [*halves, train_speller(averaged(halves), list(chain(*found)), *_LAST, self.seed)]


def _by_speaker(utterances: Sequence[Utterance]) -> list[list[Utterance]]:
    return [
        [u for u in utterances if u.speaker == speaker] for speaker in sorted({u.speaker for u in utterances})
    ]
