"""Plants wrong words in real readings, in the audio, with the same speaker's own words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from numpy.random import Generator
from rapidfuzz.distance import Levenshtein

from fluency_desktop.analysis.text.prompt import PromptWord
from fluency_desktop.audio.samples import Samples, excerpt, to_index
from fluency_desktop.training import edits
from fluency_desktop.training.disfluency import AlignedSpeech, Planted

Likeness = Literal["same", "like", "other"]


class SpokenWord(NamedTuple):
    word: PromptWord
    samples: Samples


def likeness(first: PromptWord, second: PromptWord) -> Likeness | None:
    """A like word is one or two phones away, and keeps more than half. None is neither like nor unlike."""
    pairs = [(a, b) for a in first.pronunciations for b in second.pronunciations]
    apart = min(Levenshtein.distance(a, b) for a, b in pairs)
    longest = max(len(first.pronunciations[0]), len(second.pronunciations[0]))
    if apart == 0:
        return "same"
    if apart <= 2:
        return "like" if 2 * apart <= longest else None
    return "other"


def words_in(speech: AlignedSpeech, words: Sequence[PromptWord]) -> list[SpokenWord]:
    return [
        SpokenWord(word, excerpt(speech.samples, span.start, span.end))
        for word, span in zip(words, speech.words, strict=True)
    ]


def swapped(
    speech: AlignedSpeech,
    words: Sequence[PromptWord],
    spare: Sequence[SpokenWord],
    kind: Likeness,
    random: Generator,
) -> Planted | None:
    """One word gives way to a spare one. The same word is spliced in too, so that no splice is a sign."""
    for number in random.permutation(len(words)).tolist():
        if fitting := [other for other in spare if likeness(words[number], other.word) == kind]:
            span, sound = speech.words[number], fitting[random.integers(len(fitting))].samples
            sides = speech.samples[: to_index(span.start)], speech.samples[to_index(span.end) :]
            return Planted(edits.spliced(sides[0], sound, sides[1]), number)
    return None
