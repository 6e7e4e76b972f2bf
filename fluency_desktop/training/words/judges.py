"""The two networks that read the speller's evidence: of each word, and of the text as a whole."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from fluency_desktop.analysis.acoustic.frames import Integers
from fluency_desktop.analysis.word_checks import MISREAD, READ_ONCE, READ_TWICE, SKIPPED
from fluency_desktop.training.corpora import LOWEST_REAL_RATING, RatedUtterance, Utterance
from fluency_desktop.training.encoder import export_onnx
from fluency_desktop.training.words.classifier import FOLDS, train_classifier
from fluency_desktop.training.words.evidence import ANOTHER_TEXT, UNSURE, Rows

# The share of right words that may be marked. A fluent reader's paragraph should mostly have none.
_MOST_MARKED = {"fluent readers": 0.002, "home recordings": 0.015, "accurate learners": 0.018}
_ACCURATE = 8
# What a right word and a fault weigh. One false mark in 250 words spoils a quarter of all paragraphs.
_WEIGHTS = {"fluent readers": (4, 1), "home recordings": (3, 1), "learners": (2, 2)}
_CUT_OFF_WEIGHT = 0.3  # the words after a reading breaks off are many, and easy
# The answers that are right for each truth.
_ANSWERS = np.vstack([np.eye(4, dtype=bool), np.isin(range(4), (READ_ONCE, READ_TWICE)), np.ones(4, bool)])
_WORD_STEPS, _MATCH_STEPS = 2000, 1200
# Real readings that fit badly are too few to place a threshold by, so other texts place it.
_OTHER_TEXTS_REFUSED, _READINGS_DOUBTED = 0.982, 0.02


def train_word_judge(rows: Sequence[Rows], seed: int, path: Path) -> tuple[float, str]:
    """Returns the chance of a fault from which a word is marked, and how that does on unseen speakers."""
    rows = [row for row in rows if row.words is not None]
    counts = [len(row.truth) for row in rows]
    evidence = np.concatenate([row.words for row in rows if row.words is not None])
    truth, is_planted = (
        np.concatenate(column) for column in zip(*((r.truth, r.is_planted) for r in rows), strict=True)
    )
    kind, group, folds = (
        np.repeat(values, counts)
        for values in ([row.kind for row in rows], [_group(row.utterance) for row in rows], _folds(rows))
    )
    is_read = _ANSWERS[truth, READ_ONCE]
    # A fault planted in the sound is the real thing; one planted in the text only stands in for it.
    weights = np.where(is_planted & (kind != "retyped") & ~is_read, 3, 1) * (truth != UNSURE)
    for name, (of_right, of_fault) in _WEIGHTS.items():
        weights = weights * np.where(np.char.endswith(group, name), np.where(is_read, of_right, of_fault), 1)
    weights = weights * np.where((kind == "cut") & ~is_read, _CUT_OFF_WEIGHT, 1)
    judge, logits = train_classifier(
        evidence, _ANSWERS[truth], weights.astype(np.float32), folds, width=96, steps=_WORD_STEPS, seed=seed
    )
    export_onnx(judge, {"evidence": torch.from_numpy(evidence[:3])}, ["logits"], path)
    fault = softmax(logits, axis=1)[:, [MISREAD, SKIPPED]].sum(axis=1)
    right = {name: fault[(group == name) & (kind == "clean")] for name in _MOST_MARKED if name in group}
    mark_from = max(np.quantile(words, 1 - _MOST_MARKED[name]) for name, words in right.items())
    lines = [
        f"{name}: {np.mean(words >= mark_from):.2%} of right words marked; found: "
        + ", ".join(
            f"{planted} {np.mean(fault[(group == name) & is_planted & (kind == planted)] >= mark_from):.1%}"
            for planted in ("other", "like", "skip")
        )
        for name, words in right.items()
    ]
    return round(float(mark_from), 3), "\n".join(lines)


def train_match(rows: Sequence[Rows], seed: int, path: Path) -> tuple[float, float, str]:
    """Returns the log odds under which to refuse a take and to doubt it, and a line on how that does."""
    rows = [
        row
        for row in rows
        if row.kind == ANOTHER_TEXT or getattr(row.utterance, "rating", 10) >= LOWEST_REAL_RATING
        if row.kind != "cut"  # too little of it may be left to tell
    ]
    evidence, kind = np.array([row.match for row in rows]), np.array([row.kind for row in rows])
    is_learner = np.array([isinstance(row.utterance, RatedUtterance) for row in rows])
    weights = np.where(is_learner, 3, 1) * np.where(kind == ANOTHER_TEXT, 2, 1)
    truth = np.column_stack([kind == ANOTHER_TEXT, kind != ANOTHER_TEXT])
    match, logits = train_classifier(
        evidence, truth, weights.astype(np.float32), _folds(rows), width=32, steps=_MATCH_STEPS, seed=seed
    )
    export_onnx(match, {"evidence": torch.from_numpy(evidence[:3])}, ["logits"], path)
    odds = logits[:, 1] - logits[:, 0]
    real = odds[is_learner & (kind == "clean")]
    refuse = round(float(np.quantile(odds[is_learner & (kind == ANOTHER_TEXT)], _OTHER_TEXTS_REFUSED)), 3)
    doubt = round(float(np.quantile(real, _READINGS_DOUBTED)), 3)
    return refuse, doubt, f"{np.mean(real < refuse):.1%} of real readings refused"


def _group(utterance: Utterance) -> str:
    if isinstance(utterance, RatedUtterance):
        return "accurate learners" if utterance.other_ratings[0] >= _ACCURATE else "other learners"
    return "home recordings" if utterance.speaker == utterance.text else "fluent readers"


def _folds(rows: Sequence[Rows]) -> Integers:
    return np.array([zlib.crc32(row.utterance.speaker.encode()) // 8 % FOLDS for row in rows])
