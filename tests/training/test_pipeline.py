"""Each step of training, on a handful of takes."""

import subprocess
import sys

import joblib
import numpy as np
import pytest
import torch

from fluency_desktop.analysis.acoustic.networks import Networks
from fluency_desktop.analysis.acoustic.shape import FEATURES
from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.paths import MODELS
from fluency_desktop.training import corpora as corpus_readers
from fluency_desktop.training import recogniser, summary_training
from fluency_desktop.training.comparator import train_comparator
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.training.jobs import apart, checkpoint
from fluency_desktop.training.lessons import synthetic_lesson
from fluency_desktop.training.speakers import Speakers
from fluency_desktop.training.synthetic import TRAINING_VOICES, Voice
from fluency_desktop.training.views import views_of
from fluency_desktop.training.words import judges, speller
from fluency_desktop.training.words.dictations import dictations_of
from fluency_desktop.training.words.evidence import ANOTHER_TEXT, MISREAD, rows_of
from fluency_desktop.training.words.examples import examples_of


def test_a_finished_step_is_not_run_again(tmp_path):
    assert [checkpoint(tmp_path / "step", lambda n=n: n) for n in (1, 2)] == [1, 1]


def test_a_network_made_apart_outlives_its_process():
    assert apart(recogniser.Recogniser)(torch.zeros(5, FEATURES)).isfinite().all()


def test_the_recogniser_learns_a_synthetic_sentence_and_exports(tmp_path):
    voice = Voice(TRAINING_VOICES[0], seed=0)
    spoken = voice.say(voice.to_ipa("She sat beside six tall pots, and counted them twice."))
    lesson = synthetic_lesson(MODELS, spoken, 1, [0])
    torch.manual_seed(0)
    network = recogniser.train_recogniser(recogniser.Recogniser(), [lesson], passes=60, seed=0)
    recogniser.export_recogniser([network], tmp_path / "phones.onnx")
    heard = Networks(tmp_path).run("phones", features=Networks(MODELS).encode(spoken.samples))
    assert np.mean(heard.argmax(axis=1) == lesson.labels) > 0.8


def test_the_later_networks_train_and_run_in_the_app(corpora, tmp_path, monkeypatch):
    takes = speechocean(corpora, "train")[::125]
    recordings = [views_of(MODELS, take, takes[i - 1].text, [i]) for i, take in enumerate(takes)]
    monkeypatch.setattr(summary_training, "_STEPS", 30)
    with joblib.parallel_config("sequential"):
        network, held_out = summary_training.train_summary(recordings, seed=0, rounds=1)
    summary_training.export_summary(network, recordings[0], tmp_path / "summary.onnx")
    train_comparator(held_out, 0, tmp_path / "comparator.onnx")

    networks, evidence = Networks(tmp_path), recordings[5].with_text[0].evidence
    vector = networks.run("summary", **evidence._asdict())
    assert vector == pytest.approx(network(*map(torch.from_numpy, evidence)).detach().numpy(), abs=1e-3)
    assert networks.run("comparator", takes=vector[None] + 0.5, anchors=vector[None]) > 0.5


def test_the_speller_learns_a_sentence_and_exports(corpora, tmp_path):
    take = next(take for take in speechocean(corpora, "train") if take.rating == 10)
    dictations = dictations_of(MODELS, take, 2, [0])
    assert sorted(dictations[1].phones) == sorted(dictations[0].phones), "shuffled, and none lost"
    torch.manual_seed(0)
    network = speller.train_speller(speller.Speller(), dictations, passes=80, rate=2e-3, seed=0)
    speller.export_speller(network, tmp_path / "speller.onnx")
    spelt = Networks(tmp_path).spell(Networks(MODELS).encode(decode(take.path)))
    assert Spelling(spelt, [word.pronunciations for word in Prompt.from_text(take.text).words]).is_found.all()


def test_the_judges_of_words_and_of_texts_train_and_run_in_the_app(corpora, tmp_path, monkeypatch):
    takes = [take for take in speechocean(corpora, "train") if take.other_ratings[0] >= 8][::160]
    examples = examples_of(MODELS, takes, [0])
    rows = rows_of(examples, [example.words for example in examples], [0])
    for name in ("_WORD_STEPS", "_MATCH_STEPS"):
        monkeypatch.setattr(judges, name, 60)
    mark_from, _ = judges.train_word_judge(rows, 0, tmp_path / "words.onnx")
    judges.train_match(rows, 0, tmp_path / "match.onnx")
    networks, wrong = Networks(tmp_path), [row for row in rows if row.kind == "other"]
    answers = [networks.run("words", evidence=row.words)[row.is_planted].argmax() for row in wrong]
    assert 0 < mark_from <= 1 and np.mean(np.array(answers) == MISREAD) > 0.7
    for kind, answer in (("clean", 1), (ANOTHER_TEXT, 0)):
        logits = networks.run("match", evidence=np.array([row.match for row in rows if row.kind == kind]))
        assert np.mean(logits.argmax(axis=1) == answer) > 0.8


def test_no_speaker_is_in_two_of_the_speller_the_judges_and_the_tests(corpora):
    speakers = Speakers(corpora)
    readers = (corpus_readers.speechocean, corpus_readers.librispeech_clean, corpus_readers.common_voice)
    tested = [utterance for read in readers for utterance in read(corpora, "test")]
    groups = [
        {(type(u), u.speaker) for u in group}
        for group in (speakers.halved, speakers.transcribed, speakers.unheard, tested)
    ]
    assert all(groups) and len(set.union(*groups)) == sum(map(len, groups))


def test_the_workers_that_encode_hours_of_speech_load_no_torch():
    modules = "fluency_desktop.training.lessons, fluency_desktop.training.words.dictations"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True
    )
