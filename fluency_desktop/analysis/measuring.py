"""Analyses a take of an assignment, working out from the sound which of its sentences was read."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Status, WordStatus
from fluency_desktop.analysis.text.prompt import MAX_CHARACTERS, Prompt
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.files import AudioSource
from fluency_desktop.library.storage.store import Library

# Stands between the sentences in the text of a take that reads several.
BETWEEN_SENTENCES = "\n\n"
_EXTRA_SECONDS = 1.0  # this much speech that is not the sentence may be other sentences
_READ_SHARE = 0.7


class Expected(NamedTuple):
    sentence_id: int | None
    prompt: Prompt
    model_reading: Path | None = None


class Measured(NamedTuple):
    analysis: Analysis
    sentence_id: int | None = None  # None also where one take reads several sentences
    flag: str = ""


# The window runs `measure` in its worker process; the command line calls it as it is.
Measure = Callable[[AudioSource, Sequence[Expected]], Measured]


def expected(library: Library, sentence: StoredSentence) -> Expected:
    model = library.audio.path(sentence.model_audio) if sentence.model_audio else bundled_audio(sentence.text)
    return Expected(sentence.id, sentence.prompt(), model if model.is_file() else None)


def measure(source: AudioSource, choices: Sequence[Expected]) -> Measured:
    # Imported here so that the window's own process never loads the networks.
    from fluency_desktop.analysis.acoustic import played_back
    from fluency_desktop.analysis.analyse import analyse_best, analyse_file
    from fluency_desktop.audio.decode import DecodeError, decode

    if not choices:
        return Measured(analyse_file(source, None))
    try:
        samples = decode(source)
    except DecodeError:
        only = choices[0] if len(choices) == 1 else None
        return Measured(
            analyse_file(source, only.prompt if only else None), only.sentence_id if only else None
        )
    prompts = [choice.prompt for choice in choices]
    number, analysis = analyse_best(samples, prompts)
    extra_seconds = sum(extra.duration for extra in analysis.extras)
    if len(prompts) > 1 and (number is None or extra_seconds > _EXTRA_SECONDS):
        several = _several_in_one(samples, prompts)
        if several and several.status is Status.SCORED:
            return Measured(several)
    if number is None and len(choices) > 1:
        return Measured(analysis)
    sentence_id, _, model = choices[number or 0]
    is_copy = model and analysis.vector and played_back.is_played_back(samples, decode(model))
    return Measured(analysis, sentence_id, played_back.FLAG if is_copy else "")


def _several_in_one(samples: Samples, prompts: Sequence[Prompt]) -> Analysis | None:
    """The take as a reading of those sentences that are in it, if they are at least two."""
    from fluency_desktop.analysis.analyse import analyse

    if len(BETWEEN_SENTENCES.join(prompt.text for prompt in prompts)) > MAX_CHARACTERS:
        return None
    whole = analyse(samples, _joined(prompts))
    was_read = iter(word.status is WordStatus.READ for word in whole.words)
    found = [p for p in prompts if sum(islice(was_read, len(p.words))) >= _READ_SHARE * len(p.words)]
    if len(found) < 2:
        return None
    return whole if len(found) == len(prompts) else analyse(samples, _joined(found))


def _joined(prompts: Sequence[Prompt]) -> Prompt:
    """Word by word, which keeps each sentence's respellings and pauses."""
    text = BETWEEN_SENTENCES.join(prompt.text for prompt in prompts)
    words = [word for prompt in prompts for word in prompt.words]
    return Prompt(
        text,
        tuple(
            replace(word, start=joined.start, break_after=max(word.break_after, joined.break_after))
            for word, joined in zip(words, Prompt.from_text(text).words, strict=True)
        ),
    )
