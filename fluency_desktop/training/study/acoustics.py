"""The classification paper's three kinds of features, which need no text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import joblib
import librosa
import numpy as np
import parselmouth
from scipy.signal import find_peaks

from fluency_desktop.analysis.acoustic.frames import Floats, true_runs
from fluency_desktop.analysis.acoustic.networks import shipped
from fluency_desktop.analysis.acoustic.pitch import pitch_track
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS, LAYER_FEATURES
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, to_index
from fluency_desktop.training.study.cache import Cache

LAYERS = 4

_CEPSTRA, _WINDOW, _HOP, _MELS = 22, 0.025, 0.01, 40
_SHORTEST_CLIP = 0.25  # Praat's intensity window and librosa's deltas both fit in this
_LOWEST_PITCH = 50
_SILENCE_DECIBELS, _DIP_DECIBELS = 25, 2
_SHORTEST_PAUSE, _SHORTEST_SOUND = 0.3, 0.1


class FluencyFeatures(NamedTuple):
    """Times are seconds, rates syllables a second, and pitch hertz."""

    syllables: float
    pauses: float
    speech_rate: float
    articulation_rate: float
    speaking_time: float
    total_time: float
    speaking_share: float
    mean_pause: float
    pitch_mean: float
    pitch_deviation: float
    pitch_minimum: float
    pitch_lower_quartile: float
    pitch_median: float
    pitch_upper_quartile: float
    pitch_maximum: float


class Acoustics(NamedTuple):
    """Of one take, or with a row for each of many."""

    mfcc: Floats
    fluency: Floats
    layers: Floats  # the mean of each of the encoder's layers


def measure_acoustics(paths: Sequence[Path], cache: Cache) -> Acoustics:
    encoder = str(joblib.hash(shipped().read("encoder.onnx")))[:12]
    takes = cache.each("Measuring sound", acoustics_of, [(path,) for path in paths], encoder)
    return Acoustics(*map(np.array, zip(*takes, strict=True)))


def acoustics_of(path: Path) -> Acoustics:
    samples = decode(path)
    samples = np.pad(samples, (0, max(0, to_index(_SHORTEST_CLIP) - len(samples))))
    layers = shipped().encode(samples)[:, :LAYER_FEATURES].mean(axis=0).reshape(LAYERS, -1)
    return Acoustics(mean_mfcc(samples), np.array(fluency_features(samples), np.float32), layers)


def mean_mfcc(samples: Samples) -> Floats:
    cepstra = librosa.feature.mfcc(
        y=samples, sr=RATE, n_mfcc=_CEPSTRA, n_fft=to_index(_WINDOW), hop_length=to_index(_HOP), n_mels=_MELS
    )
    deltas = [librosa.feature.delta(cepstra, order=order) for order in (1, 2)]
    return np.asarray(np.concatenate([cepstra, *deltas]).mean(axis=1), np.float32)


def fluency_features(samples: Samples) -> FluencyFeatures:
    """A syllable's nucleus is a voiced peak of intensity with a dip on each side."""
    intensity = parselmouth.Sound(samples.astype(np.float64), RATE).to_intensity(_LOWEST_PITCH)
    decibels, pitch = intensity.values[0], pitch_track(samples)
    floor = max(0, np.quantile(decibels, 0.99) - _SILENCE_DECIBELS)
    peaks, _ = find_peaks(decibels, height=floor, prominence=_DIP_DECIBELS)
    syllables = int(np.count_nonzero(pitch[(intensity.xs()[peaks] / FRAME_SECONDS).astype(int)]))
    sounds = np.array(true_runs(decibels > floor, round(_SHORTEST_SOUND / intensity.dx))) * intensity.dx
    edges = sounds.ravel()
    gaps = edges[2::2] - edges[1:-1:2]
    pauses = gaps[gaps >= _SHORTEST_PAUSE]
    speaking = float(edges[-1] - edges[0] - pauses.sum()) if len(edges) else 0.0
    total = len(samples) / RATE
    voiced = pitch[pitch > 0] if pitch.any() else pitch
    return FluencyFeatures(
        syllables,
        len(pauses),
        syllables / total,
        syllables / speaking if speaking else 0.0,
        speaking,
        total,
        speaking / total,
        float(pauses.mean()) if len(pauses) else 0.0,
        float(voiced.mean()),
        float(voiced.std()),
        *np.quantile(voiced, (0, 0.25, 0.5, 0.75, 1)).tolist(),
    )
