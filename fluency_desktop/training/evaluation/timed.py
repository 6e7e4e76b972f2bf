"""One-minute readings, joined from one speaker's takes, with a tenth of the words wrong."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Span, Word, WordStatus
from fluency_desktop.analysis.text.prompt import TIME_LIMITS, Prompt, PromptWord
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, excerpt, to_index
from fluency_desktop.training import edits, rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.disfluency import AlignedSpeech
from fluency_desktop.training.evaluation.figures import Observation, percent
from fluency_desktop.training.evaluation.holds import is_held
from fluency_desktop.training.evaluation.words import is_accurate
from fluency_desktop.training.words.misreadings import SpokenWord, likeness, words_in

SECTION = "One-minute readings"
LIMIT = 60.0
_ENOUGH, _LEAST_TAKES = 72.0, 8
_WRONG_SHARE = 0.1
_TOLD_AFTER, _TOLD_LINES, _TEACHERS_TAKES, _LEAST_TOLD_PHONES = 3.0, 10, 3, 3
_LEAD_IN, _BETWEEN, _MARGIN = 1.0, 0.6, 0.1


class Line(NamedTuple):
    prompt: Prompt
    speech: AlignedSpeech


class Joined(NamedTuple):
    samples: Samples
    text: str
    words: list[Span]
    wrong: set[int]

    def correct_within(self, limit: float) -> int:
        end = self.words[0].start + limit
        return sum((s.start + s.end) / 2 < end and n not in self.wrong for n, s in enumerate(self.words))


def one_minute(group: str, utterances: Sequence[Utterance], seed: int) -> list[Observation]:
    """Words are known, and so counted, only where the experts found the reading accurate."""
    random, observations = np.random.default_rng(seed), []

    def note(name: str, value: float) -> None:
        observations.append(Observation(SECTION, name, utterances[0].speaker, value, percent))

    if counted := long_enough([u for u in utterances if is_accurate(u)], random):
        analysis = analyse(counted.samples, Prompt.from_text(counted.text).timed(LIMIT))
        found = analysis.measures.words_correct or 0 if analysis.measures else 0
        error = found / counted.correct_within(LIMIT) - 1
        note(f"{group}: words correct, mean absolute error", abs(error))
        note(f"{group}: words correct, mean error", error)
        note(f"{group}: held", is_held(analysis))
    if whole := long_enough(utterances, random):
        analysis = analyse(whole.samples, Prompt.from_text(whole.text).timed(LIMIT))
        note("Every reader, however weak: scored", analysis.vector is not None)
    return observations


def told_words(utterances: Sequence[Utterance], teacher: Sequence[Utterance], seed: int) -> list[Observation]:
    """After a wait in each line comes the reader's own word, or by turns one of another speaker's."""
    random = np.random.default_rng(seed)
    theirs = [
        word
        for prompt, speech in _lines(teacher[:_TEACHERS_TAKES])
        for word in words_in(speech, prompt.words)
    ]
    theirs = [word for word in theirs if len(word.word.pronunciations[0]) >= _LEAST_TOLD_PHONES]
    lines = [line for line in _lines(utterances[:_TOLD_LINES]) if len(line.prompt.words) > 2]
    if not theirs or len(lines) < _LEAST_TAKES:
        return []
    pieces, texts, is_told = list[Samples](), list[str](), dict[int, bool]()
    for turn, (prompt, (samples, spans)) in enumerate(lines):
        place, words = int(random.integers(1, len(spans) - 1)), [word.text for word in prompt.words]
        said, span = words_in(AlignedSpeech(samples, spans), prompt.words)[place], spans[place]
        is_told[len(texts) + place] = bool(turn % 2)
        if turn % 2:
            word, sound = theirs[random.integers(len(theirs))]
            said = SpokenWord(word, sound * np.float32(said.samples.std() / sound.std()))
        words[place], words[-1] = said.word.text, f"{words[-1]}."
        wait, breath = (rooms.room_tone(samples, to_index(s), random) for s in (_TOLD_AFTER, _BETWEEN))
        pieces += [
            excerpt(samples, max(0.0, spans[0].start - _MARGIN), span.start),
            wait,
            said.samples,
            breath,
        ]
        pieces += [excerpt(samples, span.end, spans[-1].end + _MARGIN), breath]
        texts += words
    analysis = analyse(edits.spliced(*pieces), Prompt.from_text(" ".join(texts)).timed(TIME_LIMITS[1]))
    return [
        Observation(SECTION, name, utterances[0].speaker, value, percent)
        for number, word in enumerate(analysis.words)
        for name, value in [_told_figure(word, is_told.get(number))]
    ]


def _told_figure(word: Word, is_told: bool | None) -> tuple[str, bool]:
    if is_told:
        return "A word in another voice, after 3 s: not credited", word.status is not WordStatus.READ
    return f"The reader's own word{'' if is_told is None else ', after 3 s'}: taken as told", word.told


def long_enough(
    utterances: Sequence[Utterance], random: Generator, wrong_share: float = _WRONG_SHARE
) -> Joined | None:
    """A speaker with less than a minute of takes reads some of them twice, as lines of their own."""
    lines, seconds = [], 0.0
    for line in cycle(_lines(utterances) if len(utterances) >= _LEAST_TAKES else ()):
        lines.append(line)
        seconds += line.speech.words[-1].end - line.speech.words[0].start + _BETWEEN
        if seconds > _ENOUGH:
            return _joined(lines, random, wrong_share)
    return None


def _lines(utterances: Sequence[Utterance]) -> Iterator[Line]:
    for utterance in utterances:
        samples, prompt = decode(utterance.path), Prompt.from_text(f"{utterance.text.capitalize()}.")
        if speech := AlignedSpeech.of(samples, analyse(samples, prompt).words):
            yield Line(prompt, speech)


def _joined(lines: Sequence[Line], random: Generator, wrong_share: float) -> Joined:
    """A wrong word is any other that the speaker says, whether like it or not."""
    spare = [word for prompt, speech in lines for word in words_in(speech, prompt.words)]
    wrong = set(random.choice(len(spare), round(wrong_share * len(spare)), replace=False).tolist())
    tone = rooms.room_tone(lines[0].speech.samples, to_index(_LEAD_IN), random)
    whole, spans = tone, list[Span]()
    for prompt, (samples, words) in lines:
        at = max(0.0, words[0].start - _MARGIN)
        for word, span in zip(prompt.words, words, strict=True):
            if len(spans) in wrong:
                sound = _another(word, spare, random)
                whole = edits.spliced(whole, excerpt(samples, at, span.start), sound)
                spans.append(Span((len(whole) - len(sound)) / RATE, len(whole) / RATE))
                at = span.end
            else:
                offset = len(whole) / RATE - at
                spans.append(Span(span.start + offset, span.end + offset))
        rest = excerpt(samples, at, words[-1].end + _MARGIN)
        whole = edits.spliced(whole, rest, tone[: to_index(_BETWEEN - 2 * _MARGIN)])
    return Joined(whole, " ".join(prompt.text for prompt, _ in lines), spans, wrong)


def _another(word: PromptWord, spare: Sequence[SpokenWord], random: Generator) -> Samples:
    others: Iterator[SpokenWord] = (spare[number] for number in random.permutation(len(spare)))
    return next(other.samples for other in others if likeness(word, other.word) != "same")
