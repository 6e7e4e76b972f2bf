"""Has a Piper voice read a prompt, with the prompt's own spoken forms and breaks."""

import json
import re
from functools import lru_cache
from pathlib import Path

import numpy as np
from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

from fluency_desktop.analysis.acoustic.networks import open_network
from fluency_desktop.analysis.text.phones import ESPEAK_LOCK, espeak_data
from fluency_desktop.analysis.text.prompt import Break, Prompt
from fluency_desktop.audio.samples import Samples, resample, to_index
from fluency_desktop.audio.voices import VoiceError
from fluency_desktop.translation import tr

# A little slower than the voices' own pace, which is that of an audiobook.
DEMO_SLOWNESS = 1.1
_EDGE_SECONDS, _SENTENCE_GAP_SECONDS = 0.15, 0.5
_PEAK = 0.8
_ALL_CORES = 0
_ENDING = re.compile(r"(?:[^\w?!(（]|_|[(（][^()（）]*[)）])*([?!])")


def speak(prompt: Prompt, voice: Path) -> Samples:
    """The parts are spoken one by one, so memory does not grow with the length of a passage."""
    pieces = [silence(_EDGE_SECONDS)]
    for text in filter(None, (spoken_text(prompt, part) for part in prompt.parts())):
        pieces += [say(text, voice), silence(_SENTENCE_GAP_SECONDS)]
    joined = np.concatenate([*pieces[:-1], silence(_EDGE_SECONDS)])
    return joined * np.float32(_PEAK / max(float(np.abs(joined).max()), 1e-4))


def spoken_text(prompt: Prompt, words: range) -> str:
    """Numerals are written out, since the voice misreads years and prices, and a marked pause is a comma.

    Optional words are left out, and a blank is a pause.
    """
    spoken, count = [], len(prompt.words)
    after_blanks = {blank.next_word for blank in prompt.blanks}
    for number in words:
        if (word := prompt.words[number]).optional:
            continue
        following = next((n for n in range(number + 1, count) if not prompt.words[n].optional), count)
        kind = max(each.break_after for each in prompt.words[number:following])
        if after_blanks.intersection(range(number + 1, following + 1)):
            kind = max(kind, Break.PHRASE)
        mark = {Break.NONE: "", Break.PHRASE: ",", Break.SENTENCE: "."}[kind]
        if mark == "." or following == count:
            ending = _ENDING.match(prompt.text, word.end)
            mark = ending[1] if ending else "."
        spoken.append(word.spoken + mark)
    return " ".join(spoken)


def say(text: str, voice: Path, slowness: float = DEMO_SLOWNESS) -> Samples:
    """Without silence at either end. The rhythm is the same each time."""
    piper = load(voice)
    with ESPEAK_LOCK:
        phonemes = [phoneme for sentence in piper.phonemize(text) for phoneme in (*sentence, " ")][:-1]
    settings = SynthesisConfig(length_scale=slowness, noise_scale=0.5, noise_w_scale=0.0)
    audio = np.asarray(piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes), settings), np.float32)
    samples = resample(audio, piper.config.sample_rate)
    loud = np.flatnonzero(np.abs(samples) >= 0.01 * np.abs(samples).max())
    return samples[max(0, loud[0] - to_index(0.02)) : loud[-1] + to_index(0.04)]


def silence(seconds: float) -> Samples:
    return np.zeros(to_index(seconds), np.float32)


def check(voice: Path) -> None:
    say("Hello.", voice)


@lru_cache(1)
def load(voice: Path) -> PiperVoice:
    try:
        settings = PiperConfig.from_dict(json.loads(Path(f"{voice}.json").read_bytes()))
        session = open_network(voice.read_bytes(), _ALL_CORES)
    except Exception as error:  # onnxruntime's errors share no narrower class
        raise VoiceError(
            tr("The voice “{name}” is damaged. Download or copy it again in Settings.", name=voice.name)
        ) from error
    return PiperVoice(session, settings, espeak_data_dir=espeak_data())
