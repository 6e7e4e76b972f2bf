"""All that is found in a take's sound: its text, its analysis and fingerprint, and whether it is the demo."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.fingerprint import Fingerprint, fingerprint
from fluency_desktop.analysis.records import Analysis, ExtraKind, Span, Status, Word, WordStatus
from fluency_desktop.analysis.text.prompt import MAX_CHARACTERS, Prompt
from fluency_desktop.audio.samples import Samples, to_index

# Stands between the sentences in the text of a take that reads several.
BETWEEN_SENTENCES = "\n\n"
_EXTRA_SECONDS = 1.0  # this much speech that is not the sentence may be other sentences
_READ_SHARE = 0.7

Sound = Path | bytes | Samples


class Excerpt(NamedTuple):
    """A sound of which only one stretch is to be measured. The times found are those of the whole."""

    sound: Sound
    span: Span


class Expected(NamedTuple):
    """A text that a take may be a reading of."""

    sentence_id: int | None
    prompt: Prompt
    demo: Sound | None = None
    among: int = 1  # how many texts it was the nearest of, when it was first chosen


class Measured(NamedTuple):
    analysis: Analysis
    sentence_id: int | None = None  # None also where one take reads several sentences
    is_played_back: bool = False
    fingerprint: Fingerprint | None = None  # of a file that holds speech


# The window runs `measure` in a worker process; the command line calls it as it is.
Measure = Callable[[Sound | Excerpt, Sequence[Expected]], Measured]


def measure(sound: Sound | Excerpt, choices: Sequence[Expected], *, is_to_be_kept: bool = True) -> Measured:
    """Without choices, the take is free speech. Only a file that is to be kept gets a fingerprint."""
    # Imported here so that the window's own process never loads the networks.
    from fluency_desktop.analysis.analyse import unreadable
    from fluency_desktop.analysis.cut_off import with_cut_off
    from fluency_desktop.analysis.excerpts import cut_out, frames_in, in_place
    from fluency_desktop.audio.decode import DecodeError, Recording, read_recording

    source = sound.sound if isinstance(sound, Excerpt) else sound
    try:
        recording = read_recording(source) if isinstance(source, Path | bytes) else Recording(source)
    except DecodeError as error:
        if len(choices) == 1:
            return Measured(unreadable(error, choices[0].prompt), choices[0].sentence_id)
        return Measured(unreadable(error, None))
    samples = recording.samples
    if isinstance(sound, Excerpt):
        kept = frames_in([sound.span], samples)
        measured = _measure(cut_out(samples, kept), choices)
        measured = measured._replace(analysis=in_place(measured.analysis, samples, kept))
    else:
        measured = _measure(samples, choices)
    analysis = with_cut_off(measured.analysis, recording)
    if is_to_be_kept and isinstance(source, Path | bytes) and analysis.reading:
        measured = measured._replace(fingerprint=fingerprint(samples, analysis.reading))
    return measured._replace(analysis=analysis)


def _measure(samples: Samples, choices: Sequence[Expected]) -> Measured:
    from fluency_desktop.analysis.acoustic.played_back import is_played_back
    from fluency_desktop.analysis.analyse import analyse, analyse_best
    from fluency_desktop.audio.decode import decode

    def samples_of(source: Sound) -> Samples:
        return decode(source) if isinstance(source, Path | bytes) else source

    if not choices:
        return Measured(analyse(samples, None))
    prompts = [choice.prompt for choice in choices]
    number, analysis = analyse_best(samples, prompts, choices[0].among)
    read, sentence_id = [choices[number or 0]], choices[number or 0].sentence_id
    extra_seconds = sum(extra.duration for extra in analysis.extras)
    if len(choices) > 1 and (number is None or analysis.candidates or extra_seconds > _EXTRA_SECONDS):
        if several := _several_in_one(samples, choices):
            (read, analysis), sentence_id = several, None
        elif number is None:
            return Measured(analysis)
    demos = [choice.demo for choice in read if choice.demo is not None] if analysis.vector else []
    # A demo that is played first, and then read after, is not what was scored.
    start = max((extra.end for extra in analysis.extras if extra.kind is ExtraKind.BEFORE), default=0.0)
    own = samples[to_index(start) :]
    return Measured(analysis, sentence_id, any(is_played_back(own, samples_of(demo)) for demo in demos))


def joined(prompts: Sequence[Prompt]) -> Prompt:
    """Word by word, which keeps each sentence's respellings and pauses."""
    text = BETWEEN_SENTENCES.join(prompt.text for prompt in prompts)
    words = [
        word for prompt in prompts for word in (*prompt.words[:-1], replace(prompt.words[-1], ends_text=True))
    ]
    whole = Prompt.from_text(text)
    return replace(
        whole,
        time_limit=prompts[0].time_limit,
        words=tuple(
            replace(word, start=plain.start, break_after=max(word.break_after, plain.break_after))
            for word, plain in zip(words, whole.words, strict=True)
        ),
    )


def _is_read(words: Iterable[Word]) -> bool:
    was_read = [word.status is WordStatus.READ for word in words if not word.optional]
    return sum(was_read) >= _READ_SHARE * len(was_read)


def _several_in_one(samples: Samples, choices: Sequence[Expected]) -> tuple[list[Expected], Analysis] | None:
    """The sentences that are in the take, and its analysis as a reading of them, if they are at least two."""
    from fluency_desktop.analysis.analyse import analyse

    if len(BETWEEN_SENTENCES.join(choice.prompt.text for choice in choices)) > MAX_CHARACTERS:
        return None
    analysis = analyse(samples, joined([choice.prompt for choice in choices]))
    words = iter(analysis.words)
    found = [choice for choice in choices if _is_read(islice(words, len(choice.prompt.words)))]
    if len(found) < 2:
        return None
    if len(found) < len(choices):
        analysis = analyse(samples, joined([choice.prompt for choice in found]))
    return (found, analysis) if analysis.status is Status.SCORED else None
