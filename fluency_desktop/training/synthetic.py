"""Synthetic speech from Piper voices, which comes with the time of every sound."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import onnxruntime
from piper_tts import PiperVoice, SynthesisConfig
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.frames import (
    Integers,
    frame_count,
    frame_power,
    true_runs,
    voice_power,
)
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.text.phones import SILENCE, espeak_data, ipa_symbols
from fluency_desktop.audio.samples import Samples, resample
from fluency_desktop.training.hub import voice_path

TRAINING_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
HELD_OUT_VOICE = "en_GB-cori-high"

_SILENT_BELOW_VOICE = 10**-3.8
_SHORTEST_SILENCE = 6
_HALF_PAD = 0.012


@dataclass(frozen=True)
class Spoken:
    samples: Samples
    ipa: str
    spans: list[tuple[float, float]]  # the voice's own start and end for each character of `ipa`

    def word_times(self) -> list[tuple[float, float]]:
        return [
            (self.spans[w.start()][0], self.spans[w.end() - 1][1]) for w in re.finditer(r"[^ ,.]+", self.ipa)
        ]

    def frame_labels(self) -> Integers:
        """The phone of each frame.

        In a spectrogram a sound begins during the pad of the sound before it, so the stress marks and
        spaces between the two are its own.
        """
        symbols = ipa_symbols(self.ipa)
        starts = [
            self.spans[len(self.ipa[:position].rstrip("ˈˌ "))][0] - _HALF_PAD for position, _ in symbols
        ]
        times = (np.arange(frame_count(self.samples)) + 0.5) * FRAME_SECONDS
        owners = np.maximum(np.searchsorted(starts, times) - 1, 0)
        labels = np.array([phones[-1] for _, phones in symbols])[owners]
        power = frame_power(self.samples)
        quiet = power < voice_power(power) * _SILENT_BELOW_VOICE
        for start, stop in true_runs(quiet):
            if stop - start >= _SHORTEST_SILENCE or start == 0 or stop == len(quiet):
                labels[start:stop] = SILENCE
        return np.asarray(labels)


class Voice:
    def __init__(self, name: str, seed: int) -> None:
        onnxruntime.set_seed(seed)
        self._piper = PiperVoice.load(
            voice_path(name), espeak_data_dir=espeak_data(), include_alignments=True
        )

    def to_ipa(self, text: str) -> str:
        """Connected speech, with its weak forms."""
        return " ".join("".join(sentence) for sentence in self._piper.phonemize(text))

    def say(self, ipa: str, slowness: float = 1.0) -> Spoken:
        ipa = "".join(character for character in ipa if character in self._piper.config.phoneme_id_map)
        ids = self._piper.phonemes_to_ids(list(ipa))
        audio, lengths = self._piper.phoneme_ids_to_audio(ids, SynthesisConfig(length_scale=slowness), True)
        rate = self._piper.config.sample_rate
        # A start mark comes first, and every id is followed by a pad that belongs to it.
        edges = (np.cumsum(np.asarray(lengths))[1::2] / rate).tolist()
        return Spoken(resample(audio, rate), ipa, list(pairwise(edges)))


def _babble(common: list[str], rare: list[str], random: np.random.Generator) -> str:
    """A sentence without meaning: its purpose is to hold many different sounds."""
    words = []
    for _ in range(random.integers(5, 14)):
        pool = common if random.random() < 0.55 else rare
        words.append(pool[random.integers(len(pool))] + ("," if random.random() < 0.07 else ""))
        if random.random() < 0.015:
            words.append(str(random.choice(["um,", "uh,", "er,"])))
    return " ".join(words).rstrip(",") + "."


def synthetic_speech(common: list[str], rare: list[str], sentences: int, seed: int) -> list[Spoken]:
    random = np.random.default_rng(seed)
    voices = [Voice(name, seed) for name in TRAINING_VOICES]
    return [
        voice.say(voice.to_ipa(_babble(common, rare, random)), random.uniform(0.8, 1.4))
        for _ in tqdm(range(sentences // len(voices)), "Synthesising speech")
        for voice in voices
    ]
