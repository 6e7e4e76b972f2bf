"""Turns examples into rows to learn from. Changing the text makes many more, at no cost in encoding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling
from fluency_desktop.analysis.alignment.word_evidence import match_evidence, word_evidence
from fluency_desktop.analysis.text.prompt import PromptWord
from fluency_desktop.analysis.word_checks import MISREAD, READ_ONCE, READ_TWICE, SKIPPED
from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.words.examples import Example
from fluency_desktop.training.words.misreadings import likeness

# Besides the judge's answers: read once or twice, since nobody has marked a weak reader's repeats; and any.
READ, UNSURE = READ_TWICE + 1, READ_TWICE + 2
ANOTHER_TEXT = "another text"
_PLANTED = {"like": MISREAD, "other": MISREAD, "skip": SKIPPED, "repeat": READ_TWICE, "restart": READ_TWICE}
_SMOOTH = 9  # the rating of a take that is taken to have no repeat of its own
# The experts' mean rating of a word, out of 10. Between the two it is accented, or they disagree.
_RIGHT_FROM, _WRONG_UP_TO = 7.0, 3.0


class Rows(NamedTuple):
    """Of one reading against one text."""

    utterance: Utterance
    kind: str
    match: Floats
    words: Floats | None  # none against another text
    truth: Integers
    is_planted: np.ndarray


class Vocabulary:
    def __init__(self, words: Sequence[PromptWord]) -> None:
        """`words` is running text, so that common words are drawn more often."""
        self._running = words
        self._distinct = list({word.pronunciations: word for word in words}.values())
        self._sounds = [bytes(word.pronunciations[0]) for word in self._distinct]

    def any_word(self, random: Generator) -> PromptWord:
        return self._running[int(random.integers(len(self._running)))]

    def wrong_for(self, word: PromptWord, random: Generator) -> PromptWord | None:
        if random.random() < 0.3:
            return other if likeness(word, other := self.any_word(random)) != "same" else None
        sounds = bytes(word.pronunciations[0])
        near = process.extract(sounds, self._sounds, scorer=Levenshtein.distance, score_cutoff=2, limit=12)
        like = [self._distinct[n] for _, _, n in near if likeness(word, self._distinct[n]) == "like"]
        return like[random.integers(len(like))] if like else None


def rows_of(
    examples: Sequence[Example], texts: Sequence[Sequence[PromptWord]], seed: Sequence[int]
) -> list[Rows]:
    """The examples are a few speakers'; `texts` are everyone's."""
    random, vocabulary = np.random.default_rng(seed), Vocabulary([word for text in texts for word in text])
    rows = []
    for example in examples:
        truth, is_planted = _known(example), np.zeros(len(example.words), bool)
        if example.word is not None:
            truth[example.word] = _PLANTED.get(example.kind, truth[example.word])
            is_planted[example.word] = True
        if example.kind == "cut":
            truth[example.word :] = SKIPPED
        rows.append(_rows(example, example.kind, example.words, truth, is_planted))
        if example.kind in ("clean", "same", "halting"):
            rows.append(_rows(example, "retyped", *_retyped(example.words, truth, vocabulary, random)))
        if example.kind in ("clean", "room", "halting", "talk"):
            rows += _against_other_texts(example, examples, texts, random)
    return rows


def _known(example: Example) -> Integers:
    utterance = example.utterance
    read = READ if example.kind == "halting" or getattr(utterance, "rating", 10) < _SMOOTH else READ_ONCE
    if not isinstance(utterance, RatedUtterance):
        return np.full(len(example.words), read)
    if len(utterance.word_accuracy) != len(example.words):
        return np.full(len(example.words), read if utterance.other_ratings[0] >= 8 else UNSURE)
    rated = np.mean(utterance.word_accuracy, axis=1)
    return np.select([rated >= _RIGHT_FROM, rated <= _WRONG_UP_TO], [read, MISREAD], UNSURE)


def _rows(
    example: Example, kind: str, words: Sequence[PromptWord], truth: Integers, planted: np.ndarray
) -> Rows:
    spelling = Spelling(example.spelling, [word.pronunciations for word in words])
    reading = Reading.of(example.phones.astype(np.float32), words)
    evidence = None if kind == ANOTHER_TEXT else word_evidence(spelling, reading)
    return Rows(example.utterance, kind, match_evidence(spelling, reading), evidence, truth, planted)


def _retyped(
    words: Sequence[PromptWord], truth: Integers, vocabulary: Vocabulary, random: Generator
) -> tuple[list[PromptWord], Integers, np.ndarray]:
    """A text in which some words are not those said, and some were never said at all."""
    share, typed = random.choice([0.08, 0.15, 0.25, 0.45]), []
    unsaid = random.integers(len(words) + 1) if random.random() < 0.25 else -1
    for number in range(len(words) + 1):
        added = random.integers(1, len(words) + 2) if number == unsaid else random.random() < share / 5
        typed += [(vocabulary.any_word(random), SKIPPED, True) for _ in range(int(added))]
        if number < len(words):
            wrong = random.random() < share and vocabulary.wrong_for(words[number], random)
            typed.append((wrong, MISREAD, True) if wrong else (words[number], truth[number], False))
    text, marks, is_planted = zip(*typed, strict=True)
    return list(text), np.array(marks), np.array(is_planted)


def _against_other_texts(
    example: Example, neighbours: Sequence[Example], texts: Sequence[Sequence[PromptWord]], random: Generator
) -> Iterator[Rows]:
    """One is from the same list of sentences, which are often alike."""
    others = neighbours[int(random.integers(len(neighbours)))].words, texts[int(random.integers(len(texts)))]
    # The talk around a reading is one of the speaker's own sentences, so it could be the first.
    for words in others[example.kind == "talk" :] if example.kind != "room" else others[:1]:
        if [word.pronunciations for word in words] != [word.pronunciations for word in example.words]:
            yield _rows(example, ANOTHER_TEXT, words, np.empty(0, np.intp), np.empty(0, bool))
