"""`fluency train`: every file of the models folder, from the corpus."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.networks import SETTINGS_FILE, ModelSettings, Networks
from fluency_desktop.audio.decode import decode
from fluency_desktop.scoring.agreement import correlation
from fluency_desktop.scoring.anchors import BUNDLED_FILE, Anchor, AnchorSet
from fluency_desktop.scoring.scorer import Scorer
from fluency_desktop.training import calibration, recogniser
from fluency_desktop.training.comparator import train_comparator
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.encoder import export_encoder, whisper_words
from fluency_desktop.training.jobs import a_thread_each, apart, checkpoint, discard, in_parallel
from fluency_desktop.training.lessons import Lesson, real_lesson, silent_lesson, synthetic_lesson
from fluency_desktop.training.recogniser import Recogniser
from fluency_desktop.training.speakers import HALVES, Speakers
from fluency_desktop.training.summary_training import HeldOut, export_summary, train_summary
from fluency_desktop.training.synthetic import synthetic_speech
from fluency_desktop.training.views import Views, views_of
from fluency_desktop.training.voices import train_voices
from fluency_desktop.training.words.pipeline import WordTraining

# Those on which a vector depends, and so the version.
NETWORKS = (
    "encoder.onnx",
    "phones.onnx",
    "speller.onnx",
    "words.onnx",
    "match.onnx",
    "summary.onnx",
    "comparator.onnx",
)

_SYNTHETIC_SENTENCES, _SILENT_CLIPS = 800, 1200
# For each round of aligning and training: passes over the data, and how many copies of a recording it sees.
_ROUNDS = ((2, 1), (1, 2), (4, None))


class Training:
    """Each step keeps its result in `work`, so a run that is stopped goes on where it was."""

    def __init__(self, corpus: Path, work: Path, seed: int) -> None:
        self.speakers = Speakers(corpus)
        self.learners = self.speakers.learners
        self.work, self.models, self.seed = work, work / "models", seed
        self.halves = [work / f"half-{half}" for half in range(HALVES)]

    def run(self, output: Path) -> str:
        """Returns the cross-validated figures. Nothing in `output` changes until every step has ended."""
        self.models.mkdir(parents=True, exist_ok=True)
        checkpoint(self.work / "encoder", lambda: apart(self._export_encoder))
        self._export_recognisers(
            checkpoint(self.work / "recognisers", lambda: apart(self._train_recognisers))
        )
        discard(self.work / "synthetic", self.work / "made", self.work / "real")
        checkpoint(self.work / "voices", lambda: train_voices(self.speakers.named, self.models, self.seed))
        words = WordTraining(self.speakers, self.work, self.models, self.halves, self.seed).run()
        recordings = checkpoint(self.work / "views", self._measure_views)
        network, held_out = checkpoint(self.work / "summary", lambda: train_summary(recordings, self.seed))
        export_summary(network, recordings[0], self.models / "summary.onnx")
        train_comparator(held_out, self.seed, self.models / "comparator.onnx")
        version = hashlib.sha256(
            b"".join((self.models / name).read_bytes() for name in NETWORKS)
        ).hexdigest()[:12]
        settings = ModelSettings(
            version, words.refuse_below, words.doubt_below, words.mark_from, range_below=0, range_above=0
        )
        scorer = _calibrate(self.models, settings, self.learners, held_out)
        shutil.copytree(self.models, output, dirs_exist_ok=True)
        vectors, mos = held_out.rated_originals()
        return (
            f"Cross-validated by speaker: r = {correlation(scorer.values(vectors), mos):.3f}\n{words.report}"
        )

    def _export_encoder(self) -> None:
        export_encoder(
            (decode(utterance.path) for utterance in self.learners[::40]), self.models / "encoder.onnx"
        )

    def _made_lessons(self) -> list[Lesson]:
        common = [word for utterance in self.learners for word in utterance.text.lower().split()]
        # In a worker, since the voices never give their gigabyte back.
        job = common, whisper_words(), _SYNTHETIC_SENTENCES, self.seed
        [speech] = checkpoint(self.work / "synthetic", lambda: in_parallel("Voices", synthetic_speech, [job]))
        spoken = [
            (self.models, sentence, 2, (self.seed, 1, number)) for number, sentence in enumerate(speech)
        ]
        silent = [(self.models, (self.seed, 2, number)) for number in range(_SILENT_CLIPS)]
        return in_parallel("Encoding synthetic speech", synthetic_lesson, spoken) + in_parallel(
            "Encoding noises", silent_lesson, silent
        )

    def _real_lessons(self) -> list[Lesson]:
        jobs = [
            (
                self.models,
                u,
                self.speakers.half_of(u),
                3 if isinstance(u, RatedUtterance) else 1,
                (self.seed, 3, number),
            )
            for number, u in enumerate(self.speakers.halved)
        ]
        return in_parallel("Encoding real speech", real_lesson, jobs)

    def _train_recognisers(self) -> list[Recogniser]:
        made, real = (
            checkpoint(self.work / "made", self._made_lessons),
            checkpoint(self.work / "real", self._real_lessons),
        )
        torch.manual_seed(self.seed)
        networks = [recogniser.train_recogniser(Recogniser(), made, 2, self.seed)] * HALVES
        with a_thread_each(HALVES) as pool:
            for passes, copies in _ROUNDS:
                real = [recogniser.realigned(lesson, networks[lesson.half]) for lesson in real]
                lessons = [
                    [lesson for lesson in real + made if lesson.half != half] for half in range(HALVES)
                ]
                jobs = [
                    pool.submit(
                        recogniser.train_recogniser,
                        networks[half],
                        lessons[half],
                        passes,
                        self.seed + half,
                        copies,
                    )
                    for half in range(HALVES)
                ]
                networks = [job.result() for job in jobs]
        return networks

    def _export_recognisers(self, networks: Sequence[Recogniser]) -> None:
        recogniser.export_recogniser(networks, self.models / "phones.onnx")
        for folder, network in zip(self.halves, networks, strict=True):
            folder.mkdir(exist_ok=True)
            shutil.copy(self.models / "encoder.onnx", folder)
            recogniser.export_recogniser([network], folder / "phones.onnx")

    def _measure_views(self) -> list[Views]:
        random = np.random.default_rng(self.seed)
        recordings = [(self.halves[self.speakers.half_of(u)], u) for u in self.speakers.halved]
        recordings += [(self.models, u) for u in self.speakers.at_home]
        jobs = []
        for number, (folder, utterance) in enumerate(recordings):
            # From the same list of sentences, which are often alike, where the speaker has one.
            others = [u for u in self.learners if u.text != utterance.text]
            others = [u for u in others if u.speaker == utterance.speaker] or others
            other_text = others[random.integers(len(others))].text
            jobs.append((folder, utterance, other_text, (self.seed, 4, number)))
        return in_parallel("Measuring takes and their altered copies", views_of, jobs)


def _calibrate(
    models: Path, settings: ModelSettings, learners: Sequence[RatedUtterance], held_out: HeldOut
) -> Scorer:
    """Each step runs the app's own code on the files written so far."""
    version = settings.version
    _write_settings(models, settings)
    anchors = calibration.pick_anchors(learners, Networks(models))
    _write_anchors(models, version, anchors)
    scorer = Scorer(networks=Networks(models))
    scores = scorer.values([anchor.vector for anchor in anchors]).round(3).tolist()
    _write_anchors(
        models, version, [replace(a, default_score=score) for a, score in zip(anchors, scores, strict=True)]
    )
    below, above = calibration.fit_range(held_out, scorer)
    _write_settings(models, replace(settings, range_below=below, range_above=above))
    return scorer


def _write_settings(models: Path, settings: ModelSettings) -> None:
    (models / SETTINGS_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def _write_anchors(models: Path, version: str, anchors: Sequence[Anchor]) -> None:
    content = msgspec.json.encode(AnchorSet("Bundled", version, tuple(anchors)))
    (models / BUNDLED_FILE).write_bytes(content.replace(b'{"id"', b'\n{"id"') + b"\n")
