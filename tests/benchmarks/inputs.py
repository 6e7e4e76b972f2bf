"""What several benchmarks need. Imports are late where they would add to the measured app's memory."""

from pathlib import Path

import numpy as np
import soundfile

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE
from fluency_desktop.audio.voices import VOICES


def install_voice(store, accent):
    from huggingface_hub import hf_hub_download

    for file in VOICES[accent].files:
        path = hf_hub_download("rhasspy/piper-voices", f"en/{VOICES[accent].name.replace('-', '/')}/{file}")
    store.take_from(Path(path).parent, check=lambda _: None)


def write_passage(corpora, minutes, path):
    """Test-split sentences end to end, just short of this length. Returns their text."""
    from fluency_desktop.training.corpora import speechocean

    takes = speechocean(corpora, "test")
    seconds = np.cumsum([soundfile.info(take.path).duration for take in takes])
    takes = takes[: np.searchsorted(seconds, minutes * 60)]
    soundfile.write(path, np.concatenate([decode(take.path) for take in takes]), RATE)
    return " ".join(take.text.capitalize() + "." for take in takes)
