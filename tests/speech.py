"""The bundled synthetic readings, as material for tests of the engine."""

from functools import cache

import numpy as np

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, resample
from fluency_desktop.audio.stretch import at_tempo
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


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def heard(samples, text=TEXT):
    return analyse(samples, Prompt.from_text(text) if text else None)


def score(analysis):
    return default_scorer().score(analysis.vector).value
