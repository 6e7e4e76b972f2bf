"""The steps that make `speller.onnx`, `words.onnx` and `match.onnx`."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fluency_desktop.training import corpora
from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.jobs import checkpoint, in_parallel
from fluency_desktop.training.words.evidence import Rows, rows_of
from fluency_desktop.training.words.examples import examples_of
from fluency_desktop.training.words.judges import train_match, train_word_judge
from fluency_desktop.training.words.speller import Speller, dictations_of, export_speller, train_speller

_PASSES = 7
_LEAST_ACCURACY = 5  # under it, the text is no transcript of what a learner said
_FEW_EXAMPLES = 40


class WordSettings(NamedTuple):
    mark_from: float
    refuse_below: float
    doubt_below: float
    report: str


class WordTraining:
    """The judge learns from speakers whom the speller never heard, as it has heard no user."""

    def __init__(self, corpus: Path, work: Path, models: Path, seed: int) -> None:
        self.work, self.models, self.seed = work, models, seed
        learners, readers = corpora.speechocean(corpus, "train"), corpora.librispeech_clean(corpus, "train")
        voices = corpora.common_voice(corpus, "train")
        held = {*_speakers(learners)[::4], *_speakers(readers)[::5]}
        held |= {u.speaker for u in voices if zlib.crc32(u.text.encode()) % 8 == 0}
        # The two samples of LibriSpeech share readers.
        known = {u.speaker for u in readers + corpora.librispeech_clean(corpus, "test")}
        others = [u for u in corpora.librispeech(corpus, "train") if u.speaker not in known]
        everyone: list[Utterance] = [*learners, *readers, *voices]
        self.for_judge = [u for u in everyone if u.speaker in held]
        self.for_speller = [u for u in everyone if u.speaker not in held] + others

    def run(self) -> WordSettings:
        export_speller(checkpoint(self.work / "speller", self._train_speller), self.models / "speller.onnx")
        rows = checkpoint(self.work / "word-rows", self._rows)
        mark_from, marks = train_word_judge(rows, self.seed, self.models / "words.onnx")
        refuse_below, doubt_below, refusals = train_match(rows, self.seed, self.models / "match.onnx")
        return WordSettings(mark_from, refuse_below, doubt_below, f"{marks}\n{refusals}")

    def _rows(self) -> list[Rows]:
        speakers = [
            [u for u in self.for_judge if u.speaker == speaker] for speaker in _speakers(self.for_judge)
        ]
        jobs = [(self.models, own, (self.seed, 6, number)) for number, own in enumerate(speakers)]
        examples = checkpoint(
            self.work / "examples", lambda: in_parallel("Planting wrong words", examples_of, jobs)
        )
        texts = [example.words for group in examples for example in group if example.kind == "clean"]
        # A speaker with few sentences is put with others, so that there is another text to try.
        groups = [group for group in examples if len(group) >= _FEW_EXAMPLES]
        groups.append([example for group in examples if len(group) < _FEW_EXAMPLES for example in group])
        found = in_parallel(
            "Gathering evidence",
            rows_of,
            [(group, texts, (self.seed, 7, n)) for n, group in enumerate(groups)],
        )
        return [row for group in found for row in group]

    def _train_speller(self) -> Speller:
        jobs = [
            (
                self.models,
                utterance,
                3 if isinstance(utterance, RatedUtterance) else 1,
                (self.seed, 5, number),
            )
            for number, utterance in enumerate(self.for_speller)
            if not isinstance(utterance, RatedUtterance) or utterance.other_ratings[0] >= _LEAST_ACCURACY
        ]
        found = checkpoint(
            self.work / "dictations", lambda: in_parallel("Encoding dictations", dictations_of, jobs)
        )
        return train_speller([dictation for group in found for dictation in group], _PASSES, self.seed)


def _speakers(utterances: Sequence[Utterance]) -> list[str]:
    return sorted({utterance.speaker for utterance in utterances})
