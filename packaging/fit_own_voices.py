"""Fit the network that knows the app's own synthetic voices, and write resources/own_voices.npz.

python packaging/fit_own_voices.py CORPORA CACHE      (needs the `train` extra; fetches three Piper voices)

Run it again when a voice or the encoder changes, with an empty CACHE. It reads training splits only.
"""

import io
import sys
import zlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
import torch
from numpy.random import Generator
from scipy import signal
from torch import nn
from tqdm import tqdm

from fluency_desktop.analysis import own_voices
from fluency_desktop.analysis.acoustic.demo_voice import say, silence
from fluency_desktop.analysis.acoustic.networks import shipped
from fluency_desktop.analysis.acoustic.shape import VOICE_FEATURES
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.samples import RATE, Samples, resample
from fluency_desktop.audio.stretch import slowed
from fluency_desktop.audio.voices import EXAMPLE_VOICE, VOICES
from fluency_desktop.training import corpora, rooms, sounds
from fluency_desktop.training.hub import voice_path

NAMES = (*(voice.name for voice in VOICES.values()), EXAMPLE_VOICE)
_SENTENCES, _HALTING, _ROOMS = 150, 30, 6
_LONGEST = 4 * RATE
_KEPT_FRAMES, _BAG_FRAMES = 80, 32
_HIDDEN, _EPOCHS, _BATCH = 96, 24, 64
_PEOPLE_WEIGHT = 4.0  # to accuse a person is the worse mistake


class Clip(NamedTuple):
    samples: Samples
    voice: int  # 0 for a person; otherwise it counts NAMES from 1
    source: str  # a person, or a synthetic sentence


def spoken(texts: list[str], name: str, cache: Path) -> Iterator[Path]:
    """The last few are said haltingly, two words at a time, as the bundled examples are."""
    for number, text in enumerate(tqdm(texts, name)):
        if not (path := cache / f"{name}-{number}.flac").exists():
            slowness, words = np.random.default_rng(number).uniform(0.95, 1.4), text.split()
            pieces = [text + ".?!."[number % 4]]
            if number >= _SENTENCES:
                slowness, pieces = slowness + 0.3, [" ".join(words[n : n + 2]) + "," for n in (0, 2, 4)]
            said = [say(piece, voice_path(name), slowness) for piece in pieces]
            samples = np.concatenate([part for piece in said for part in (silence(0.4), piece)][1:])
            path.write_bytes(to_flac(0.8 * samples / np.abs(samples).max()))
        yield path


def loudspeaker(samples: Samples, random: Generator) -> Samples:
    """A phone's or a laptop's, across a desk: no bass, an uneven response and some distortion."""
    band = signal.butter(2, (random.uniform(150, 700), random.uniform(3500, 7500)), "bandpass", fs=RATE)
    driven = np.tanh(random.uniform(0.3, 3) * samples / (np.abs(samples).max() + 1e-9))
    played = sounds.shaped(signal.lfilter(*band, driven), random, 0, 4)
    return rooms.reverberant(played, random.uniform(0.15, 0.6), random.uniform(-3, 12), random)


def recoded(samples: Samples, form: str, codec: str, rate: int, bit_rate: int) -> Samples:
    with av.open(file := io.BytesIO(), "w", form) as container:
        stream = cast(av.AudioStream, container.add_stream(codec, rate, layout="mono", bit_rate=bit_rate))
        frame = av.AudioFrame.from_ndarray(resample(samples, RATE, rate)[None], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return decode(file.getvalue())


def heard_somewhere(samples: Samples, random: Generator) -> Samples:
    """People and voices pass through the same rooms, so that the room says nothing."""
    if random.random() < 0.15:
        samples = slowed(samples)
    samples = np.concatenate([silence(random.uniform(0, 0.6)), samples[:_LONGEST], silence(0.2)])
    if random.random() < 0.4:
        samples = loudspeaker(samples, random)
    samples = rooms.any_room(samples, random)
    return rooms.opus(samples, int(random.choice([12_000, 24_000]))) if random.random() < 0.2 else samples


def voices_clips(folder: Path, cache: Path) -> Iterator[Clip]:
    random = np.random.default_rng(0)
    sentences = {each.text.rstrip(".?! ") for each in corpora.common_voice(folder, "train")}
    texts = sorted(text for text in sentences if len(text) < 55 and len(text.split()) > 4)
    for voice, name in enumerate(NAMES, 1):
        for path in spoken(random.choice(texts, _SENTENCES + _HALTING, replace=False).tolist(), name, cache):
            # The corpora are Opus, at these rates. Otherwise its marks would be what tells a person.
            stored = [rooms.opus(decode(path), rate) for rate in (16_000, 24_000, 48_000)]
            yield from (Clip(samples, voice, path.stem) for samples in stored)
            for room in range(_ROOMS):
                yield Clip(heard_somewhere(stored[room % len(stored)], random), voice, path.stem)


def peoples_clips(folder: Path) -> Iterator[Clip]:
    random = np.random.default_rng(0)
    people = [
        *corpora.common_voice(folder, "train"),
        *corpora.speechocean(folder, "train")[::3],
        *corpora.librispeech(folder, "train") * 4,
        *corpora.librispeech_clean(folder, "train")[::3],
    ]
    for person in tqdm(people, "People"):
        samples = decode(person.path)
        samples = samples[random.integers(max(1, len(samples) - _LONGEST)) :][:_LONGEST]
        yield Clip(heard_somewhere(samples, random) if random.random() < 0.6 else samples, 0, person.speaker)


def recoded_clips(folder: Path, cache: Path) -> Iterator[Clip]:
    """Voices and people alike, as MP3 and as AAC. It comes after `voices_clips`, which makes the speech."""
    random = np.random.default_rng(0)
    people = [*corpora.common_voice(folder, "train")[::5], *corpora.speechocean(folder, "train")[1::8]]
    sources = [(each.path, 0, each.speaker) for each in [*people, *corpora.librispeech(folder, "train")]]
    for voice, name in enumerate(NAMES, 1):
        sources += [(path, voice, path.stem) for path in sorted(cache.glob(f"{name}-*.flac"))] * 2
    for path, voice, source in tqdm(sources, "Other codecs"):
        form, codec = ("mp3", "libmp3lame") if random.random() < 0.65 else ("adts", "aac")
        rate, bit_rate = int(random.choice([RATE, 22_050])), int(random.choice([24_000, 32_000]))
        yield Clip(recoded(decode(path)[:_LONGEST], form, codec, rate, bit_rate), voice, source)


def gather(clips: Iterator[Clip], path: Path) -> dict[str, np.ndarray]:
    if not path.exists():
        random, frames, voices, folds = np.random.default_rng(0), [], [], []
        for clip in clips:
            heard = shipped().hear(clip.samples)
            speech = heard.features[heard.log_posteriors.argmax(axis=1) != SILENCE, :VOICE_FEATURES]
            if len(speech) >= own_voices.LEAST_FRAMES:
                kept = np.resize(random.permutation(speech), (_KEPT_FRAMES, VOICE_FEATURES))
                frames.append(kept.astype(np.float16))
                voices.append(clip.voice)
                folds.append(zlib.crc32(clip.source.encode()) % 5)
        np.savez(path, frames=frames, voices=voices, folds=folds)
    return dict(np.load(path))


def fit(frames: np.ndarray, voices: np.ndarray) -> own_voices.Weights:
    torch.manual_seed(0)
    inputs, targets = torch.from_numpy(frames), torch.from_numpy(voices)
    first, last = nn.Linear(VOICE_FEATURES, _HIDDEN), nn.Linear(_HIDDEN, 1 + len(NAMES))
    optimiser = torch.optim.AdamW([*first.parameters(), *last.parameters()], weight_decay=0.1)
    steps = _EPOCHS * len(frames) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    loss = nn.CrossEntropyLoss(torch.tensor([_PEOPLE_WEIGHT, *[1.0] * len(NAMES)]))
    for _ in tqdm(range(steps), "Fitting"):
        chosen = torch.randint(len(frames), (_BATCH,))
        bags = inputs[chosen[:, None], torch.randint(_KEPT_FRAMES, (_BATCH, _BAG_FRAMES))].float()
        pooled = nn.functional.dropout(first(bags).relu(), 0.2).mean(1)
        optimiser.zero_grad()
        loss(last(pooled), targets[chosen]).backward()
        optimiser.step()
        schedule.step()
    parts = first.weight.T, first.bias, last.weight.T, last.bias
    return own_voices.Weights(*(part.detach().numpy() for part in parts))


def main(folder: Path, cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    ours = gather(voices_clips(folder, cache), cache / "voices.npz")
    people = gather(peoples_clips(folder), cache / "people.npz")
    both = gather(recoded_clips(folder, cache), cache / "recoded.npz")
    data = {key: np.concatenate([ours[key], people[key], both[key]]) for key in ours}
    frames, voices, aside = data["frames"], data["voices"], data["folds"] == 0
    trial = fit(frames[~aside], voices[~aside])
    odds = np.array([own_voices.log_odds(clip.astype(np.float32), trial) for clip in frames[aside]])
    print("Log odds on a fifth set aside; their lowest, 1st, 5th, 50th, 99th percentile and highest:")
    for voice, name in enumerate(("people", *NAMES)):
        print(f"  {name}: {np.percentile(odds[voices[aside] == voice], [0, 1, 5, 50, 99, 100]).round(1)}")
    weights = fit(frames, voices)._asdict()
    np.savez(own_voices.WEIGHTS, allow_pickle=False, **{k: w.astype(np.float16) for k, w in weights.items()})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
