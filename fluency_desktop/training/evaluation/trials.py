"""What happens to the score and the picture when a real recording is altered in a known way."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Analysis, ExtraKind, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, excerpt
from fluency_desktop.training import disfluency, edits, rooms, sounds
from fluency_desktop.training.corpora import RatedUtterance
from fluency_desktop.training.disfluency import AlignedSpeech
from fluency_desktop.training.evaluation.experts import REFUSALS, SCALE, score_of
from fluency_desktop.training.evaluation.figures import Observation, Statistic, mean, median, percent

ROOM, FAULTS, PICTURE = "The room (mean absolute change of score)", "Disfluency", "The picture"

_EDGE_TOLERANCE = 0.06 + 1e-6
_CLEAN_RATING = 8  # the experts heard no stumble of its own in such a take


def _noisy(samples: Samples, random: Generator) -> Samples:
    return rooms.mixed(samples, sounds.noise(len(samples), random), 15)


_ROOMS: dict[str, Callable[[Samples, Generator], Samples]] = {
    "20 dB quieter, in 16 bits": lambda samples, _: np.asarray(np.round(samples * 3276.8) / 32768),
    "2 s of room tone at each end": lambda samples, random: rooms.padded(samples, 2, 2, random),
    "Telephone band": lambda samples, _: rooms.telephone(samples),
    "Opus at 16 kbit/s": lambda samples, _: rooms.opus(samples, 16_000),
    "Noise at 15 dB SNR": _noisy,
    "Reverberation (RT60 0.6 s, as strong as the direct sound)": lambda s, random: rooms.reverberant(
        s, 0.6, 0, random
    ),
}


class Trial:
    """One rated recording, put through every alteration."""

    def __init__(
        self, utterance: RatedUtterance, other: RatedUtterance, fillers: Sequence[Samples], seed: int
    ) -> None:
        """`other` is another sentence by the same speaker."""
        self.utterance, self.other, self.fillers = utterance, other, fillers
        self.random = np.random.default_rng(seed)
        self.samples, self.prompt = decode(utterance.path), Prompt.from_text(utterance.text)
        self.original = analyse(self.samples, self.prompt)
        self.observations: list[Observation] = []

    def run(self) -> list[Observation]:
        wrong = analyse(self.samples, Prompt.from_text(self.other.text))
        self._note(REFUSALS, "Another sentence", not wrong.vector, percent)
        if self.original.vector:
            self._rooms()
            if take := AlignedSpeech.of(self.samples, self.original.words):
                self._faults(take)
                self._pauses(take)
                if self.utterance.rating >= _CLEAN_RATING:
                    self._marks(take)
                    stalled = analyse(disfluency.pause(take, self.random, 2.0).samples, self.prompt)
                    self._note(FAULTS, "A fluent sentence with a 2 s stall in mid-phrase", score_of(stalled))
        return self.observations

    def _note(self, section: str, name: str, value: float, statistic: Statistic = mean) -> None:
        self.observations.append(Observation(section, name, self.utterance.speaker, value, statistic))

    def _change(self, samples: Samples, prompt: Prompt | None = None) -> float:
        return score_of(analyse(samples, prompt or self.prompt)) - score_of(self.original)

    def _rooms(self) -> None:
        for name, alter in _ROOMS.items():
            self._note(ROOM, name, abs(self._change(alter(self.samples, self.random))))
        for sound in (sounds.click, sounds.cough):
            samples = rooms.with_sound_first(self.samples, sound(self.random), self.random)
            analysis, added = analyse(samples, self.prompt), (len(samples) - len(self.samples)) / RATE
            self._note(ROOM, f"A {sound.__name__} first", abs(score_of(analysis) - score_of(self.original)))
            ignored = analysis.reading is not None and analysis.reading.start > added - 0.1
            self._note(PICTURE, f"A {sound.__name__} is not the reading's start", ignored, percent)

    def _faults(self, take: AlignedSpeech) -> None:
        for name, fault in (
            ("A 1 s pause in mid-phrase", disfluency.pause),
            ("A repeated word", disfluency.repeat),
        ):
            change = self._change(fault(take, self.random).samples)
            self._note(FAULTS, f"{name} lowers the score", change < 0, percent)
            self._note(FAULTS, f"{name}: change", change)
        for mark, name, seconds in ((",", "comma", 0.4), (".", "full stop", 0.7)):
            samples, word = disfluency.pause(take, self.random, seconds)
            prompt = Prompt.from_text(disfluency.with_comma(self.utterance.text, word, mark))
            self._note(FAULTS, f"A {seconds} s pause at a {name}: change", self._change(samples, prompt))
        for name, cheat in (("Double speed", disfluency.rushed), ("A word left out", disfluency.skip)):
            change = self._change(cheat(take, self.random).samples)
            self._note(FAULTS, f"{name}: change", change)
            self._note(FAULTS, f"{name} gains more than 0.1", change > 0.1, percent)
        partial_reading = analyse(disfluency.cut_short(take, self.random).samples, self.prompt)
        self._note(REFUSALS, "Under half of the text", not partial_reading.vector, percent)
        if self.utterance.is_child:
            halting = analyse(disfluency.halting(take, self.random).samples, self.prompt)
            self._note(SCALE, "Children's takes made halting", score_of(halting))
            self._note(REFUSALS, "Children's takes made halting", not halting.vector, percent)

    def _pauses(self, take: AlignedSpeech) -> None:
        """Put where two words touch, so that the pause's true edges are known."""
        places = [b.start for a, b in zip(take.words, take.words[1:], strict=False) if a.end == b.start]
        if not places:
            return
        start, seconds = self.random.choice(places), self.random.uniform(0.3, 0.8)
        paused = edits.with_pause(take.samples, start, seconds, self.random)
        for where, samples in (("", paused), (" in noise", _noisy(paused, self.random))):
            found = [p for p in analyse(samples, self.prompt).pauses if p.start < start + seconds / 2 < p.end]
            self._note(PICTURE, f"Inserted pauses found{where}", bool(found), percent)
            for error in (found[0].start - start, found[0].end - start - seconds) if found else ():
                self._note(
                    PICTURE, f"Their edges within 60 ms{where}", abs(error) <= _EDGE_TOLERANCE, percent
                )
                self._note(PICTURE, f"Their edges' median error{where}, seconds", abs(error), median)

    def _marks(self, take: AlignedSpeech) -> None:
        random, last = self.random, len(take.words) - 1
        loudness = excerpt(take.samples, take.words[0].start, take.words[-1].end).std()
        filler = self.fillers[int(random.integers(len(self.fillers)))]
        talk = decode(self.other.path)
        planted = {
            "skipped": disfluency.skip(take, random),
            ExtraKind.REPEAT: disfluency.repeat(take, random),
            ExtraKind.RESTART: disfluency.restart(take, random),
            ExtraKind.FILLER: disfluency.interjection(take, random, filler * (loudness / filler.std())),
            ExtraKind.BEFORE: (edits.spliced(talk, take.samples), 0),
            ExtraKind.AFTER: (edits.spliced(take.samples, talk), last),
        }
        for kind, (samples, word) in planted.items():
            marks = list(_marks_in(analyse(samples, self.prompt)))
            self._note(PICTURE, f"Marked {kind}: recall", (kind, word) in marks, percent)
            for mark in marks:
                if mark[0] in planted:
                    self._note(PICTURE, f"Marked {mark[0]}: precision", mark == (kind, word), percent)


def _marks_in(analysis: Analysis) -> Iterator[tuple[str, int]]:
    yield from ((extra.kind, extra.word) for extra in analysis.extras)
    if analysis.vector:
        yield from (
            ("skipped", i) for i, word in enumerate(analysis.words) if word.status is WordStatus.SKIPPED
        )


def run_trial(
    utterance: RatedUtterance, other: RatedUtterance, fillers: Sequence[Samples], seed: int
) -> list[Observation]:
    return Trial(utterance, other, fillers, seed).run()


def not_speech(text: str, seed: int) -> list[Observation]:
    random = np.random.default_rng(seed)
    length = int(RATE * random.uniform(2, 8))
    clips = {kind.__name__: kind(length, random) * np.float32(0.05) for kind in sounds.NOT_SPEECH}
    clips["silence"] = sounds.noise(length, random) * np.float32(random.choice([0, 1e-4]))
    observe = partial(Observation, REFUSALS, statistic=percent)
    return [
        observe(
            f"Silence, hum, music and noise, {name}", f"{kind}{seed}", not analyse(samples, prompt).vector
        )
        for name, prompt in (("with a text", Prompt.from_text(text)), ("without one", None))
        for kind, samples in clips.items()
    ]
