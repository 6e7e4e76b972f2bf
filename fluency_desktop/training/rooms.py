"""Changes to a recording that leave its fluency as it was."""

import numpy as np
from numpy.random import Generator
from scipy import signal

from fluency_desktop.analysis.acoustic.frames import frame_count, frame_power, voice_power
from fluency_desktop.analysis.acoustic.shape import FRAME_SAMPLES
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_opus
from fluency_desktop.audio.samples import RATE, Samples, resample, to_index
from fluency_desktop.training import sounds

_TELEPHONE = signal.butter(4, (300, 3400), "bandpass", fs=RATE, output="sos")


def room_tone(samples: Samples, length: int, random: Generator) -> Samples:
    """Noise with the spectrum and level of the recording's quietest frames."""
    frames = samples[: frame_count(samples) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    quiet = frames[np.argsort(frame_power(samples))[: max(1, len(frames) // 8)]]
    spectrum = np.sqrt((np.abs(np.fft.rfft(quiet * np.hanning(FRAME_SAMPLES))) ** 2).mean(axis=0))
    response = np.fft.fftshift(np.fft.irfft(spectrum)) * np.hanning(FRAME_SAMPLES)
    tone = signal.oaconvolve(random.standard_normal(length + FRAME_SAMPLES), response, "same")[:length]
    return np.asarray(
        tone * np.sqrt(quiet.var(axis=1).mean()) / (tone.std() + 1e-12) if length else tone, np.float32
    )


def padded(samples: Samples, before: float, after: float, random: Generator) -> Samples:
    return np.concatenate(
        [room_tone(samples, to_index(before), random), samples, room_tone(samples, to_index(after), random)]
    )


def with_sound_first(samples: Samples, sound: Samples, random: Generator) -> Samples:
    """A click or a cough, as loud as the voice, a moment before the recording."""
    wait = to_index(random.uniform(0.5, 1.2))
    lead = room_tone(samples, RATE // 5 + len(sound) + wait, random)
    lead[RATE // 5 : RATE // 5 + len(sound)] += sound * np.sqrt(voice_power(frame_power(samples)))
    return np.concatenate([lead, samples])


def mixed(samples: Samples, background: Samples, snr_db: float) -> Samples:
    """The ratio is of mean powers over the whole recording."""
    gain = samples.std() / (background.std() + 1e-9) * 10 ** (-snr_db / 20)
    return np.asarray(samples + gain * np.resize(background, len(samples)), np.float32)


def reverberant(samples: Samples, decay_seconds: float, direct_db: float, random: Generator) -> Samples:
    """`decay_seconds` is the room's RT60, and `direct_db` the direct sound's energy over the echoes'."""
    time = np.arange(to_index(decay_seconds)) / RATE
    response = sounds.shaped(random.standard_normal(len(time)), random, 0.3, 1) * 10 ** (
        -3 * time / decay_seconds
    )
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(signal.fftconvolve(samples, response.astype(np.float32))[: len(samples)])


def telephone(samples: Samples) -> Samples:
    band = np.asarray(signal.sosfilt(_TELEPHONE, samples), np.float32)
    return np.resize(resample(resample(band, RATE, 8000), 8000), len(samples))


def opus(samples: Samples, bit_rate: int) -> Samples:
    return np.resize(decode(to_opus(samples / max(1, np.abs(samples).max()), bit_rate)), len(samples))


def any_room(samples: Samples, random: Generator) -> Samples:
    """A random microphone, room and codec. The length, and the time of every sound, stay as they were."""
    if random.random() < 0.3:
        samples = sounds.shaped(samples, random, random.uniform(-0.5, 0.5), 3)
    if random.random() < 0.35:
        samples = reverberant(samples, random.uniform(0.2, 0.9), random.uniform(-8, 10), random)
    if random.random() < 0.6:
        kinds = (sounds.noise,) * 8 + sounds.NOT_SPEECH
        samples = mixed(
            samples, kinds[random.integers(len(kinds))](len(samples), random), random.uniform(6, 28)
        )
    draw = random.random()
    if draw < 0.18:
        return telephone(samples)
    if draw < 0.28:
        return opus(samples, int(random.choice([10_000, 16_000])))
    if draw < 0.33:
        limit = np.quantile(np.abs(samples), random.uniform(0.95, 0.999))
        return samples.clip(-limit, limit)
    return samples
