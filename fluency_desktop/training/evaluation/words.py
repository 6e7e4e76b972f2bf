"""How well right words are left alone, and wrong ones found."""

from collections.abc import Iterator, Sequence

import numpy as np

from fluency_desktop.analysis.analyse import analyse, analyse_file
from fluency_desktop.analysis.records import Analysis, ExtraKind, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.disfluency import AlignedSpeech
from fluency_desktop.training.evaluation.figures import Observation, pearson, percent
from fluency_desktop.training.words.misreadings import Likeness, swapped, words_in

WORDS = "Words"
_FOUND: dict[Likeness, str] = {
    "other": "another word found",
    "like": "a like word found",
    "same": "the same word, spliced in, marked",
}
_ACCURATE, _MARKED_DOWN = 8, 6


def planted_words(group: str, utterances: Sequence[Utterance], seed: int) -> list[Observation]:
    """The utterances are one speaker's, whose other recordings give the wrong words."""
    random, speaker, observations, aligned = np.random.default_rng(seed), utterances[0].speaker, [], []

    def note(name: str, is_so: bool) -> None:
        observations.append(Observation(WORDS, f"{group}: {name}", speaker, is_so, percent))

    for utterance in utterances:
        samples, prompt = decode(utterance.path), Prompt.from_text(utterance.text)
        analysis = analyse(samples, prompt)
        is_right = is_accurate(utterance)
        for is_marked in _marks(analysis) if is_right else ():
            note("right words marked", is_marked)
        if speech := AlignedSpeech.of(samples, analysis.words):
            aligned.append((prompt, speech, is_right))
    spoken = [words_in(speech, prompt.words) for prompt, speech, _ in aligned]
    for number, (prompt, speech, is_right) in enumerate(aligned):
        spare = [word for n, words in enumerate(spoken) if n != number for word in words]
        for kind, name in _FOUND.items() if is_right else ():
            if planted := swapped(speech, prompt.words, spare, kind, random):
                analysis = analyse(planted.samples, prompt)
                note(name, _marks(analysis)[planted.word])
                if kind != "same":
                    status, said_again = (
                        analysis.words[planted.word].status,
                        (ExtraKind.REPEAT, ExtraKind.RESTART),
                    )
                    near = [
                        e for e in analysis.extras if e.kind in said_again and abs(e.word - planted.word) <= 1
                    ]
                    note("a wrong word called skipped", status is WordStatus.SKIPPED)
                    note("a wrong word called a repeat", bool(near))
    return observations


def is_accurate(utterance: Utterance) -> bool:
    return not isinstance(utterance, RatedUtterance) or utterance.other_ratings[0] >= _ACCURATE


def right_words(group: str, utterance: Utterance) -> list[Observation]:
    marks = _marks(analyse_file(utterance.path, Prompt.from_text(utterance.text)))
    return [Observation(WORDS, f"{group}: right words marked", utterance.speaker, m, percent) for m in marks]


def native_paragraph(utterance: Utterance) -> list[Observation]:
    marks = _marks(analyse_file(utterance.path, Prompt.from_text(utterance.text)))
    name = "Native Accent Archive paragraphs with no word marked"
    return [Observation(WORDS, name, utterance.speaker, not any(marks), percent)]


def against_the_experts(utterance: RatedUtterance, analysis: Analysis) -> Iterator[Observation]:
    """The test split may come without word ratings; it has each sentence's accuracy."""
    marks = _marks(analysis)
    pair = 1 - float(np.mean(marks)), utterance.other_ratings[0]
    yield Observation(WORDS, "Correlation of accuracy with the experts'", utterance.speaker, pair, pearson)
    for is_marked, ratings in zip(marks, utterance.word_accuracy, strict=False):
        is_down = bool(np.median(ratings) <= _MARKED_DOWN)
        if is_marked:
            yield Observation(
                WORDS, "Marked words that the experts rated 6 or less", utterance.speaker, is_down, percent
            )
        if is_down:
            yield Observation(
                WORDS, "Words rated 6 or less that are marked", utterance.speaker, is_marked, percent
            )


def _marks(analysis: Analysis) -> list[bool]:
    """Every word of a take that is refused counts as marked."""
    return [word.status is not WordStatus.READ for word in analysis.words]
