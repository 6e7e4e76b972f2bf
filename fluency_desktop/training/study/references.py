"""Synthetic readings, which stand in for the native speaker whose breaks the ORARS paper compares with."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from piper_tts import PiperVoice, SynthesisConfig

from fluency_desktop.analysis.acoustic import demo_voice
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import resample
from fluency_desktop.training.hub import voice_path
from fluency_desktop.training.study.cache import Cache
from fluency_desktop.training.synthetic import TRAINING_VOICES

Reference = NDArray[np.float16]  # samples, at half the size

_WITHOUT_CHANCE = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)


def synthetic_readings(texts: Sequence[str], cache: Cache) -> list[Reference]:
    return cache.each("Synthesising references", read_aloud, [(text,) for text in texts])


def read_aloud(text: str) -> Reference:
    prompt, voice = Prompt.from_text(text), _voice()
    sentences = voice.synthesize(demo_voice.spoken_text(prompt, range(len(prompt.words))), _WITHOUT_CHANCE)
    audio = np.concatenate([sentence.audio_float_array for sentence in sentences])
    return resample(audio, voice.config.sample_rate).astype(np.float16)


@cache
def _voice() -> PiperVoice:
    return demo_voice.load(voice_path(TRAINING_VOICES[0]))
