"""Which training speakers each network may hear."""

import zlib
from pathlib import Path

from fluency_desktop.training import corpora
from fluency_desktop.training.corpora import Utterance

# The recogniser and the speller are each trained twice, deaf to one half of the learners. The later networks
# then learn from what those make of speech that is new to them, as every user's is.
HALVES = 2


class Speakers:
    def __init__(self, corpus: Path) -> None:
        self.learners = corpora.speechocean(corpus, "train")
        readers, voices = corpora.librispeech_clean(corpus, "train"), corpora.common_voice(corpus, "train")
        # The two samples of LibriSpeech share readers.
        known = {u.speaker for u in readers + corpora.librispeech_clean(corpus, "test")}
        self.halved: list[Utterance] = [
            *self.learners,
            *(u for u in corpora.librispeech(corpus, "train") if u.speaker not in known),
        ]
        self.named = [*self.halved, *readers]  # Common Voice does not say who speaks
        names = dict.fromkeys(utterance.speaker for utterance in self.halved)
        self._halves = {name: number % HALVES for number, name in enumerate(names)}
        held = set(sorted({u.speaker for u in readers})[::5])
        self.at_home = [u for u in voices if zlib.crc32(u.text.encode()) % 8 == 0]
        held |= {u.speaker for u in self.at_home}
        # For the speller alone; and for the networks after it, which it must not have heard.
        self.transcribed = [u for u in readers + voices if u.speaker not in held]
        self.unheard = [u for u in readers + voices if u.speaker in held]

    def half_of(self, utterance: Utterance) -> int:
        """Of one in `halved`."""
        return self._halves[utterance.speaker]
