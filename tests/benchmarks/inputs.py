"""What several benchmarks need. Imports are late where they would add to the measured app's memory."""

import numpy as np
import soundfile

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE
from fluency_desktop.audio.voices import VOICES


def install_voice(store, accent):
    from fluency_desktop.training.hub import voice_path

    store.take_from(voice_path(VOICES[accent].name).parent, check=lambda _: None)


def write_passage(corpora, minutes, path):
    """Test-split sentences end to end, just short of this length. Returns their text."""
    from fluency_desktop.training.corpora import speechocean

    takes = speechocean(corpora, "test")
    seconds = np.cumsum([soundfile.info(take.path).duration for take in takes])
    takes = takes[: np.searchsorted(seconds, minutes * 60)]
    soundfile.write(path, np.concatenate([decode(take.path) for take in takes]), RATE)
    return " ".join(take.text.capitalize() + "." for take in takes)
