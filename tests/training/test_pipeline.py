"""Each step of training, on a handful of takes."""

import joblib
import numpy as np
import pytest
import torch

from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.paths import MODELS
from fluency_desktop.training import recogniser, summary_training
from fluency_desktop.training.comparator import train_comparator
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.training.jobs import checkpoint
from fluency_desktop.training.match import train_match
from fluency_desktop.training.synthetic import TRAINING_VOICES, Voice
from fluency_desktop.training.views import CLEAN, WRONG_TEXT, views_of


def test_a_finished_step_is_not_run_again(tmp_path):
    assert [checkpoint(tmp_path / "step", lambda n=n: n) for n in (1, 2)] == [1, 1]


def test_the_recogniser_learns_a_synthetic_sentence_and_exports(tmp_path):
    voice = Voice(TRAINING_VOICES[0], seed=0)
    spoken = voice.say(voice.to_ipa("She sat beside six tall pots, and counted them twice."))
    lesson = recogniser.synthetic_lesson(MODELS, spoken, 1, [0])
    torch.manual_seed(0)
    network = recogniser.train_recogniser(recogniser.Recogniser(), [lesson], passes=60, seed=0)
    recogniser.export_recogniser([network], tmp_path / "phones.onnx")
    heard = Networks(tmp_path).run("phones", features=Networks(MODELS).encode(spoken.samples))
    assert np.mean(heard.argmax(axis=1) == lesson.labels) > 0.8


def test_the_later_networks_train_and_run_in_the_app(corpora, tmp_path, monkeypatch):
    takes = speechocean(corpora, "train")[::125]
    recordings = [
        views_of(MODELS, take, [takes[i - k] for k in range(1, 5)], [i]) for i, take in enumerate(takes)
    ]
    monkeypatch.setattr(summary_training, "_STEPS", 30)
    with joblib.parallel_config("sequential"):
        network, held_out = summary_training.train_summary(recordings, seed=0, rounds=1)
    summary_training.export_summary(network, recordings[0], tmp_path / "summary.onnx")
    train_comparator(held_out, 0, tmp_path / "comparator.onnx")
    refuse, _ = train_match(recordings, 0, tmp_path / "match.onnx")

    networks, evidence = Networks(tmp_path), recordings[5].with_text[0].evidence
    evidence = evidence._replace(sounds=evidence.sounds.astype(np.float32))
    vector = networks.run("summary", **evidence._asdict())
    assert vector == pytest.approx(network(*map(torch.from_numpy, evidence)).detach().numpy(), abs=1e-3)
    assert networks.run("comparator", takes=vector[None] + 0.5, anchors=vector[None]) > 0.5
    odds = {kind: networks.run("match", evidence=match).item() for kind, match in recordings[5].matches}
    assert odds[WRONG_TEXT] < refuse <= odds[CLEAN] + 1e-3
