"""The bundled synthetic readings, as material for tests of the engine."""

from functools import cache

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.findings import without_concern
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, resample
from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.concerns import Concern
from fluency_desktop.library.classes.bundled import bundled_audio, bundled_sets
from fluency_desktop.paths import RESOURCES
from fluency_desktop.scoring.scorer import default_scorer

TEXT = "My sister keeps three small fish in a round glass bowl."


def example_path(bucket):
    return RESOURCES / "examples" / f"bucket-{bucket}.opus"


@cache
def example(bucket=5):
    return decode(example_path(bucket))


@cache
def lines(count):
    """Texts and readings of different sentences."""
    return [(text, decode(bundled_audio(text))) for text in bundled_sets()[0].texts[10 : 10 + count]]


def childlike(samples, slowness=1.0):
    """Another, higher voice."""
    return at_tempo(resample(samples, 1.4 * RATE), 1 / 1.4 / slowness)


def by_a_person(samples, seed=0):
    """In a voice that is not the app's own, with a tune that differs with the seed as two readings do."""
    turns = np.random.default_rng(seed).uniform(-0.13, 0.13, len(samples) // 2_000 + 2)
    steps = 1 + np.interp(np.arange(len(samples)) / 2_000, np.arange(len(turns)), turns - turns.mean())
    fine = resample(childlike(samples), RATE, 4 * RATE)
    return np.interp(4 * np.cumsum(steps), np.arange(len(fine)), fine, right=0).astype(np.float32)


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def heard(samples, text=TEXT):
    """As if a person had read it."""
    analysis = analyse(samples, Prompt.from_text(text) if text else None)
    return without_concern(analysis, Concern.SYNTHETIC_VOICE)


def score(analysis):
    return default_scorer().score(analysis.vector).value
