"""The one way from samples to an Analysis, for the window, the command line, evaluation and training."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Indel

from fluency_desktop.analysis import description
from fluency_desktop.analysis.acoustic.frames import (
    SENTENCE_WINDOW,
    Floats,
    frame_count,
    frame_power,
    overlapping_windows,
)
from fluency_desktop.analysis.acoustic.memory import Memory
from fluency_desktop.analysis.acoustic.networks import Heard, Networks, shipped
from fluency_desktop.analysis.acoustic.pitch import pitch_track
from fluency_desktop.analysis.acoustic.shape import FRAME_SAMPLES, FRAME_SECONDS, SPELLING_STEP
from fluency_desktop.analysis.alignment.aligner import NO_WORD, UNKNOWN, Segments
from fluency_desktop.analysis.alignment.evidence import gather_evidence
from fluency_desktop.analysis.alignment.passage import Stretch, free_pieces, locate
from fluency_desktop.analysis.alignment.reading import Reading
from fluency_desktop.analysis.alignment.spelling import Spelling, unread_total
from fluency_desktop.analysis.choices import Choices
from fluency_desktop.analysis.findings import with_concern, with_findings
from fluency_desktop.analysis.own_voices import synthetic_odds, synthetic_places
from fluency_desktop.analysis.records import Analysis, Sentence, Span, Status, Vector, Word
from fluency_desktop.analysis.second_voice import learners_reading
from fluency_desktop.analysis.stalls import after_stalls
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.analysis.text.prompt import Prompt, PromptWord
from fluency_desktop.analysis.timed import find_clock, timed_reading
from fluency_desktop.analysis.verdict import Verdict, judge, match
from fluency_desktop.analysis.whole_reading import Line, whole_reading
from fluency_desktop.analysis.word_checks import NOT_HEARD, Check, check_words, checked, checked_extras
from fluency_desktop.audio.decode import DecodeError, decode
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.concerns import Concern, in_order

# A longer take is first searched for its reading, even when the text is one sentence.
_SHORT_TAKE = 40 * RATE
_SHORT_FREE_SPEECH = 20 * RATE
_SHORTEST = RATE // 5
_SHORTLIST = 8
_HAS_WORDS = (Status.SCORED, Status.INCOMPLETE)


class _Part(NamedTuple):
    """One stretch of the take, analysed as a take of its own."""

    stretch: Stretch
    reading: Reading
    verdict: Verdict
    vector: Vector | None
    checks: Sequence[Check] = ()
    synthetic_odds: float | None = None


def analyse(samples: Samples, prompt: Prompt | None, networks: Networks | None = None) -> Analysis:
    """Without a prompt the take is free speech."""
    return _learners(samples, prompt, networks or shipped())


def follow(samples: Samples, prompt: Prompt | None) -> Analysis:
    """Of a take that is still being recorded. Its next analysis has only the newer sound to work on."""
    with shipped().memory.filling():
        return analyse(samples, prompt)


def analyse_file(source: Path | bytes, prompt: Prompt | None) -> Analysis:
    try:
        return analyse(decode(source), prompt)
    except DecodeError as error:
        return unreadable(error, prompt)


def unreadable(error: DecodeError, prompt: Prompt | None) -> Analysis:
    text = prompt.text if prompt else None
    return Analysis(
        Status.UNREADABLE, shipped().settings.version, error.reason, error.error_number, text=text
    )


def analyse_best(samples: Samples, prompts: Sequence[Prompt], among: int = 1) -> tuple[int | None, Analysis]:
    """Which of the texts, at least one, was read. With none, the analysis is of the nearest.

    The fit must be good enough for the best of them all, or of `among` texts if that is more.
    """
    networks = shipped()
    is_short = _SHORTEST <= len(samples) <= _SHORT_TAKE
    is_one_passage = len(prompts) == 1 and (prompts[0].time_limit or len(prompts[0].parts()) > 1)
    heard = networks.hear(_excerpt(samples, _whole(samples))) if is_short and not is_one_passage else None
    index = 0
    if len(prompts) > 1 and len(samples) >= _SHORTEST:
        take = Reading.of(heard.log_posteriors if heard else networks.recognise(samples))
        spelt = networks.spell(heard.features) if heard else networks.spell_long(samples)
        index = max(_shortlist(take, prompts), key=lambda number: _explained(take, spelt, prompts[number]))
    if len(prompts[index].parts()) == 1:
        networks = networks.choosing_among(max(among, len(prompts)))
    analysis = _learners(samples, prompts[index], networks, heard)
    return (index if analysis.status in _HAS_WORDS or analysis.candidates else None), analysis


def warm_up() -> None:
    """Loads everything that the first take would otherwise wait for."""
    noise = np.random.default_rng(0).standard_normal(RATE, np.float32)
    heard = shipped().hear(noise)
    pitch_track(noise)
    words = Prompt.from_text("Ready").words
    reading = Reading.of(np.log(np.full_like(heard.log_posteriors, 0.025)), words)
    spelling = _spelling(shipped().spell(heard.features), words)
    match(spelling, reading, shipped())
    check_words(spelling, reading, shipped())
    _vector(reading, heard.features, spelling, shipped())


def _learners(
    samples: Samples,
    prompt: Prompt | None,
    networks: Networks,
    heard: Heard | None = None,
    recognised: Floats | None = None,
) -> Analysis:
    if prompt and prompt.time_limit and len(samples) >= _SHORTEST:
        return timed_reading(
            samples,
            prompt,
            prompt.time_limit,
            networks,
            lambda own, reached, phones: _learners(own, reached, networks, recognised=phones),
        )
    whole = _analyse(samples, prompt, networks, heard, recognised)
    return learners_reading(samples, prompt, whole, networks, partial(_analyse, networks=networks))


def _analyse(
    samples: Samples,
    prompt: Prompt | None,
    networks: Networks,
    heard: Heard | None = None,
    recognised: Floats | None = None,
) -> Analysis:
    """What has been `heard` or `recognised` of these samples already is not worked out again."""
    if prompt is None or prompt.is_fixed:
        return _analyse_fixed(samples, prompt, networks, heard, recognised)
    is_long, sounds = len(samples) > _SHORT_TAKE, None
    if len(samples) >= _SHORTEST and (is_long or len(prompt.parts()) > 1):
        sounds = recognised = networks.recognise(samples) if recognised is None else recognised
    elif len(samples) >= _SHORTEST:
        heard = heard or networks.hear(_excerpt(samples, _whole(samples)))
        sounds = heard.log_posteriors
    choices = Choices.heard_in(sounds, prompt, is_long=is_long)
    return choices.restored(_analyse_fixed(samples, choices.said, networks, heard, recognised))


def _analyse_fixed(
    samples: Samples,
    prompt: Prompt | None,
    networks: Networks,
    heard: Heard | None,
    recognised: Floats | None,
) -> Analysis:
    words = prompt.words if prompt else ()
    ranges = prompt.parts() if prompt else [range(0)]
    if len(samples) < _SHORTEST:
        return _bare(samples, prompt, Verdict(Status.NO_SPEECH), networks)
    if len(ranges) == 1 and len(samples) <= (_SHORT_TAKE if prompt else _SHORT_FREE_SPEECH):
        whole = _part(samples, _whole(samples), words, networks, heard)
        parts, reading, verdict, checks = [whole], whole.reading, whole.verdict, whole.checks
    else:
        take = Reading.of(networks.recognise(samples) if recognised is None else recognised)
        stretches = _stretches(take, words, ranges)
        ranges = ranges if prompt else [range(0)] * len(stretches)
        parts = [_recalled_part(samples, s, _words_in(words, ranges[s.part]), networks) for s in stretches]
        reading = _joined(take, words, [(part, ranges[part.stretch.part].start) for part in parts])
        checks = _joined_checks(parts, ranges, len(words))
        # Each part has been matched with its own text.
        verdict = judge(reading, frame_power(samples), networks, np.inf, checks)
        verdict = _passage_verdict(verdict, parts)
    analysis = _bare(samples, prompt, verdict, networks)
    if verdict.status is Status.NO_SPEECH:
        return analysis
    if verdict.status not in _HAS_WORDS:
        return _described(analysis, Reading.of(reading.log_posteriors), samples, networks.memory)
    sentences = _sentences(prompt, ranges, parts)
    out_of_order: Sequence[Span] = ()
    if verdict.status is Status.SCORED:
        lines = [Line(part.stretch.part, _span(part), part.vector) for part in parts if part.vector]
        vector, out_of_order = whole_reading(prompt, lines)
        analysis = replace(analysis, vector=vector)
    aligned = description.words_of(reading)
    found = checked(aligned, checks, analysis.duration)
    analysis = _described(
        replace(analysis, sentences=sentences, words=found), reading, samples, networks.memory
    )
    analysis = replace(analysis, extras=checked_extras(analysis.extras, aligned, found, checks))
    if places := synthetic_places((_span(part), part.synthetic_odds) for part in parts if part.vector):
        analysis = with_concern(analysis, Concern.SYNTHETIC_VOICE, *places)
    return with_findings(analysis, words, verdict.concerns, out_of_order) if analysis.vector else analysis


def _bare(samples: Samples, prompt: Prompt | None, verdict: Verdict, networks: Networks) -> Analysis:
    """An analysis that holds the verdict and nothing found yet."""
    return Analysis(
        verdict.status,
        networks.settings.version,
        verdict.reason,
        duration=len(samples) / RATE,
        text=prompt.text if prompt else None,
        words=tuple(Word(word.text, syllables=word.syllables) for word in prompt.words) if prompt else (),
    )


def _described(analysis: Analysis, reading: Reading, samples: Samples, memory: Memory) -> Analysis:
    pieces = [
        memory.recall(window, "pitch", partial(pitch_track, window))[keep]
        for window, keep in overlapping_windows(samples, SENTENCE_WINDOW)
    ]
    pitch = np.concatenate(pieces) * (reading.free.frame_phones() != SILENCE)
    pauses = description.pauses_of(reading)
    return replace(
        analysis,
        reading=description.span_of(reading, reading.inside.start, reading.inside.stop - 1),
        measures=description.measures_of(reading, analysis.words, pauses, pitch) if analysis.vector else None,
        pauses=pauses,
        extras=description.extras_of(reading),
        syllable_times=description.syllable_times(reading),
        pitch=tuple(pitch.round().astype(int).tolist()),
    )


def _whole(samples: Samples) -> Stretch:
    return Stretch(0, 0, frame_count(samples))


def _excerpt(samples: Samples, stretch: Stretch) -> Samples:
    return samples[stretch.start * FRAME_SAMPLES : stretch.stop * FRAME_SAMPLES]


def _recalled_part(
    samples: Samples, stretch: Stretch, words: Sequence[PromptWord], networks: Networks
) -> _Part:
    question = stretch, tuple(words), networks.settings
    return networks.memory.recall(
        _excerpt(samples, stretch), question, partial(_part, samples, stretch, words, networks)
    )


def _part(
    samples: Samples,
    stretch: Stretch,
    words: Sequence[PromptWord],
    networks: Networks,
    heard: Heard | None = None,
) -> _Part:
    samples = _excerpt(samples, stretch)
    heard = heard or networks.hear(samples)
    reading = Reading.of(heard.log_posteriors, words)
    spelling = _spelling(networks.spell(heard.features), words) if words else None
    odds = match(spelling, reading, networks) if spelling else np.inf
    checks = check_words(spelling, reading, networks) if spelling else []
    if all(word.optional for word in words):  # a blank that is a whole sentence has no text to match
        odds = np.inf
    checks = [check.excused() if word.optional else check for word, check in zip(words, checks, strict=True)]
    verdict = judge(reading, frame_power(samples), networks, odds, checks)
    vector = _vector(reading, heard.features, spelling, networks) if verdict.status is Status.SCORED else None
    return _Part(stretch, reading, verdict, vector, checks, synthetic_odds(heard.features, reading))


def _spelling(spelt: Floats, words: Sequence[PromptWord]) -> Spelling:
    return Spelling(spelt, [word.pronunciations for word in words])


def _vector(
    reading: Reading, features: Floats, spelling: Spelling | None, networks: Networks
) -> Vector | None:
    if not reading.is_phone.any():
        return None
    vector = networks.run("summary", **gather_evidence(reading, features, spelling)._asdict())
    return after_stalls(tuple(vector.astype(float).round(4).tolist()), reading)


def _words_in(words: Sequence[PromptWord], numbers: range) -> Sequence[PromptWord]:
    return words[numbers.start : numbers.stop]


def _stretches(take: Reading, words: Sequence[PromptWord], ranges: list[range]) -> list[Stretch]:
    return locate(take, [_words_in(words, part) for part in ranges]) if words else free_pieces(take)


def _shortlist(take: Reading, prompts: Sequence[Prompt]) -> list[int]:
    """The texts whose sounds are most like those heard, in their order. Aligning with all would be slow."""
    heard = take.heard_between(0, len(take.log_posteriors))
    distances = [
        Indel.normalized_distance(heard, [phone for word in prompt.words for phone in word.pronunciations[0]])
        for prompt in prompts
    ]
    return sorted(np.argsort(distances, kind="stable")[:_SHORTLIST].tolist())


def _explained(take: Reading, spelt: Floats, prompt: Prompt) -> float:
    """How well a text accounts for the take. A near twin loses by a stray sound or an unread word."""
    if prompt.time_limit and (clock := find_clock(take, prompt, prompt.time_limit)):
        prompt = prompt.up_to(clock.reached)
    if prompt.has_optional:
        is_long = len(take.log_posteriors) * FRAME_SAMPLES > _SHORT_TAKE
        prompt = Choices.heard_in(take.log_posteriors, prompt, is_long=is_long).without_fills()
    ranges = prompt.parts()
    if len(ranges) == 1:
        return _spelling(spelt, prompt.words).total
    total, unread = 0.0, dict(enumerate(ranges))
    for part, start, stop in (stretches := _stretches(take, prompt.words, ranges)):
        own = spelt[start // SPELLING_STEP : stop // SPELLING_STEP]
        total += _spelling(own, _words_in(prompt.words, ranges[part])).total
        unread.pop(part, None)
    return total + unread_total(spelt[:0] if stretches else spelt, sum(map(len, unread.values())))


def _joined(take: Reading, words: Sequence[PromptWord], parts: list[tuple[_Part, int]]) -> Reading:
    """The whole take as one reading. Each part comes with the number of its first word."""
    if not words:
        return take
    if not parts:
        return Reading(words, _as_unknown(take.free), take.free, take.log_posteriors)
    pieces = []
    for part, first_word in parts:
        own = part.reading.segments if part.verdict.status in _HAS_WORDS else _as_unknown(part.reading.free)
        word = np.where(own.word == NO_WORD, NO_WORD, own.word + first_word)
        pieces.append(own._replace(start=own.start + part.stretch.start, word=word))
    joined = Segments(*map(np.concatenate, zip(*pieces, strict=True)))
    # A silence, or other talk, runs on across the edges of the parts.
    joined = joined.select(~((joined.word == NO_WORD) & (np.diff(joined.phone, prepend=-1) == 0)))
    joined = joined._replace(stop=np.append(joined.start[1:], len(take.log_posteriors)))
    return Reading(
        words, joined, take.free, np.concatenate([part.reading.log_posteriors for part, _ in parts])
    )


def _joined_checks(parts: list[_Part], ranges: list[range], words: int) -> list[Check]:
    """Of a sentence that was read more than once, those of its last whole reading."""
    checks = [NOT_HEARD] * words
    for part in sorted(parts, key=lambda part: part.vector is not None):
        if part.verdict.status in _HAS_WORDS:
            own, offset = ranges[part.stretch.part], part.stretch.start * FRAME_SECONDS
            checks[own.start : own.stop] = [check.later_by(offset) for check in part.checks]
    return checks


def _as_unknown(free: Segments) -> Segments:
    return free._replace(phone=np.where(free.phone == SILENCE, SILENCE, UNKNOWN))


def _passage_verdict(whole: Verdict, parts: list[_Part]) -> Verdict:
    scored = [part for part in parts if part.vector]
    if whole.status is not Status.SCORED:
        return whole
    if not scored:
        return parts[0].verdict
    counts = Counter(concern for part in scored for concern in part.verdict.concerns)
    in_most = [concern for concern, count in counts.items() if 2 * count > len(scored)]
    return Verdict(Status.SCORED, in_order([*whole.concerns, *in_most]))


def _sentences(prompt: Prompt | None, ranges: list[range], parts: list[_Part]) -> tuple[Sentence, ...]:
    """A sentence that was read more than once is judged by its last whole reading."""
    chosen = {part.stretch.part: part for part in sorted(parts, key=lambda part: part.vector is not None)}
    sentences = []
    for number, words in enumerate(ranges):
        sentence = Sentence(
            prompt.text_of(words) if prompt else "", words.start, words.stop, Status.INCOMPLETE
        )
        if (part := chosen.get(number)) and part.verdict.status in _HAS_WORDS:
            sentence = replace(sentence, status=part.verdict.status, span=_span(part), vector=part.vector)
        sentences.append(sentence)
    return tuple(sentences)


def _span(part: _Part) -> Span:
    inside = part.reading.segments.select(part.reading.inside)
    start, end = (
        (part.stretch.start + frame) * FRAME_SECONDS for frame in (inside.start[0], inside.stop[-1])
    )
    return Span(round(float(start), 2), round(float(end), 2))
