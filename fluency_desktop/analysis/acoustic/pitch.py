"""The pitch of the voice, by Praat's autocorrelation method."""

import numpy as np
import parselmouth

from fluency_desktop.analysis.acoustic.frames import Floats, frame_count
from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.audio.samples import RATE, Samples, resample

_LOWEST, _HIGHEST = 70.0, 600.0  # from a man's voice to a young child's
_RATE = 4_000  # enough for the first harmonics, at a quarter of the work
_SHORTEST = 0.1


def pitch_track(samples: Samples) -> Floats:
    """Hertz for each frame; 0 where there is no voice."""
    track = np.zeros(frame_count(samples), np.float32)
    if len(samples) >= _SHORTEST * RATE:
        sound = parselmouth.Sound(resample(samples, RATE, _RATE).astype(np.float64), _RATE)
        pitch = sound.to_pitch_ac(time_step=FRAME_SECONDS, pitch_floor=_LOWEST, pitch_ceiling=_HIGHEST)
        hertz = pitch.selected_array["frequency"]
        first = round(pitch.x1 / FRAME_SECONDS)
        track[first : first + len(hertz)] = hertz[: len(track) - first]
    return track
