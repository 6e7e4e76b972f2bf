"""Finds what a reader chose to say where the text leaves a choice: optional words, blanks and contractions.

The take is then analysed against a fixed prompt of the words that were said, so nothing else in the engine
knows of the choice. `Choices.restored` puts the analysis back into the word numbers of the typed text.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress, groupby, pairwise

import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.alignment.aligner import ANY_SPEECH, UNKNOWN, align, free_segments
from fluency_desktop.analysis.alignment.passage import locate
from fluency_desktop.analysis.alignment.reading import Reading, Saying
from fluency_desktop.analysis.records import Analysis, ExtraKind, Span, Word, WordStatus
from fluency_desktop.analysis.text.phones import SILENCE, Phones, count_syllables
from fluency_desktop.analysis.text.prompt import Blank, Break, Prompt, PromptWord
from fluency_desktop.analysis.word_counts import with_word_counts

# What the aligner pays to hear an optional word. The second word of a possible contraction costs nothing.
_OPTIONAL_WORD = 3.0
_SAID = 0.35  # the clarity under which an optional word is other speech that the aligner took for it
# The posterior that a contraction's ending must reach, or the second word was simply skipped.
_ENDING_HEARD, _ENDING_FRAMES = 0.02, 3
_SHORT_WORD = 2  # phones
_MOST_FILL_SYLLABLES = 12
_SHORTEST_FILL_SOUND = 2  # frames
# Heard sounds always fit, so with too little of the text around them they would let any speech pass for it.
_LEAST_TEXT_CLARITY = 0.4
_SAID_AGAIN = (ExtraKind.REPEAT, ExtraKind.RESTART)

Slot = int | Blank  # a word's number, or a blank


@dataclass
class _Heard:
    said: set[int] = field(default_factory=set)  # the optional words
    contracted: set[int] = field(default_factory=set)  # the first word of each pair that was read as one
    fills: dict[Blank, list[Phones]] = field(default_factory=dict)  # the runs of sound between silences


@dataclass(frozen=True)
class Choices:
    typed: Prompt
    said: Prompt  # the required words, the optional ones that were said, and what filled the blanks
    # The typed words that each word of `said` stands for: one, the two of a contraction, or none in a blank.
    sources: Sequence[range]

    @classmethod
    def heard_in(cls, log_posteriors: Floats | None, prompt: Prompt, *, is_long: bool) -> Choices:
        """Without sound, nothing optional was said. In a long take, each sentence is looked for first."""
        heard = _Heard()
        if log_posteriors is not None:
            for slots, frames in _stretches(log_posteriors, prompt, is_long):
                _listen(frames, prompt, slots, heard)
        sources, words = _as_said(prompt, heard)
        return cls(prompt, Prompt(prompt.text, tuple(words)), sources)

    def without_fills(self) -> Prompt:
        """To choose among texts: a fill always fits, so it is no sign of which text was read."""
        return replace(self.said, words=tuple(compress(self.said.words, self.sources)))

    def restored(self, analysis: Analysis) -> Analysis:
        """From an analysis against `said`. A filled blank is reading time, but no word."""
        typed = self.typed.words
        words = [
            Word(word.text, WordStatus.UNSAID, syllables=word.syllables, optional=True) for word in typed
        ]
        for source, word in zip(self.sources, analysis.words, strict=True):
            if len(source) == 2:
                words[source.start : source.stop] = _halves(word, *typed[source.start : source.stop])
            elif source and not typed[source.start].optional:
                words[source.start] = word
            elif source and word.start is not None:
                words[source.start] = replace(word, status=WordStatus.READ, optional=True)
        measures = analysis.measures
        if measures and analysis.reading:
            measures = with_word_counts(measures, words, self._required_seconds(analysis, analysis.reading))
        fills = {n for n, source in enumerate(self.sources) if not source}
        # A pause at a blank, or a second go at it, is no stumble over the word that stands beside it.
        pauses = (
            replace(pause, at_punctuation=True, in_word=False)
            if pause.after_word is not None and {pause.after_word, pause.after_word + 1} & fills
            else pause
            for pause in analysis.pauses
        )
        extras = (
            replace(each, kind=ExtraKind.OTHER) if each.word in fills and each.kind in _SAID_AGAIN else each
            for each in analysis.extras
        )
        analysis = replace(analysis, pauses=tuple(pauses), extras=tuple(extras), measures=measures)
        return _renumbered(analysis, words, self.sources)

    def _required_seconds(self, analysis: Analysis, reading: Span) -> float:
        """Words that are not counted must not slow the rate, so their time goes too, up to the next word."""
        starts = sorted(
            (word.start, typed.optional)
            for word, typed in zip(analysis.words, self.said.words, strict=True)
            if word.start is not None
        )
        turns = pairwise([*starts, (reading.end, False)])
        uncounted = sum(max(0.0, stop - start) for (start, optional), (stop, _) in turns if optional)
        return reading.duration - uncounted if uncounted < reading.duration else reading.duration


def without_unsaid(analysis: Analysis) -> Analysis:
    """For other programs, which might take an unsaid word for a fault. The others are numbered again."""
    is_kept = [word.status is not WordStatus.UNSAID for word in analysis.words]
    if all(is_kept):
        return analysis
    places = [range(stop - kept, stop) for kept, stop in zip(is_kept, accumulate(is_kept), strict=True)]
    return _renumbered(analysis, list(compress(analysis.words, is_kept)), places)


def _renumbered(analysis: Analysis, words: Sequence[Word], places: Sequence[range]) -> Analysis:
    """`places` holds each old word's numbers among the new words. With none, its neighbours stand for it."""
    first = [min(place.start, len(words) - 1) for place in places]
    last = [max(0, place.stop - 1) for place in places]
    return replace(
        analysis,
        words=tuple(words),
        pauses=tuple(
            pause if pause.after_word is None else replace(pause, after_word=last[pause.after_word])
            for pause in analysis.pauses
        ),
        extras=tuple(replace(extra, word=first[extra.word]) for extra in analysis.extras),
        sentences=tuple(
            replace(each, first_word=first[each.first_word], stop_word=last[each.stop_word - 1] + 1)
            for each in analysis.sentences
        ),
    )


def _halves(word: Word, first: PromptWord, second: PromptWord) -> tuple[Word, Word]:
    """The two words of a contraction share its time and its status."""
    middle = None if word.start is None or word.end is None else round((word.start + word.end) / 2, 2)
    return replace(word, text=first.text, end=middle), replace(
        word, text=second.text, start=middle, syllables=0
    )


def _slots(prompt: Prompt) -> list[Slot]:
    slots: list[Slot] = [*prompt.blanks, *range(len(prompt.words))]
    return sorted(slots, key=lambda slot: slot.next_word if isinstance(slot, Blank) else slot)


def _stretches(log_posteriors: Floats, prompt: Prompt, is_long: bool) -> Iterator[tuple[list[Slot], Floats]]:
    """The slots of each stretch that holds a choice, and its frames."""
    slots, parts = _slots(prompt), prompt.parts()
    if len(parts) == 1 and not is_long:
        yield slots, log_posteriors
        return
    required = [[word for word in prompt.words[p.start : p.stop] if not word.optional] for p in parts]
    stretches = locate(Reading.of(log_posteriors), required)
    stops = [part.stop for part in parts]
    own: list[list[Slot]] = [[] for _ in parts]
    for slot in slots:
        own[bisect_right(stops, _word_beside(slot, prompt))].append(slot)
    for n, stretch in enumerate(stretches):
        words = [prompt.words[slot] for slot in own[stretch.part] if isinstance(slot, int)]
        if len(words) < len(own[stretch.part]) or any(word.optional for word in words):
            # The search knew nothing of these sounds, and may have left them to the part on either side.
            near = [
                stretches[other]
                for other in range(max(0, n - 1), min(len(stretches), n + 2))
                if stretches[other].part - stretch.part == other - n
            ]
            yield [s for each in near for s in own[each.part]], log_posteriors[near[0].start : near[-1].stop]
        elif any(word.contracted for word in words):
            yield own[stretch.part], log_posteriors[stretch.start : stretch.stop]


def _word_beside(slot: Slot, prompt: Prompt) -> int:
    if not isinstance(slot, Blank):
        return slot
    goes_with_next = not slot.next_word or slot.break_before is Break.SENTENCE
    return min(slot.next_word, len(prompt.words) - 1) if goes_with_next else slot.next_word - 1


def _listen(log_posteriors: Floats, prompt: Prompt, slots: list[Slot], heard: _Heard) -> None:
    """Aligns a stretch with every choice open, and adds what was chosen to `heard`."""
    # The hint in "She ___ (go) home" would be heard in the answer.
    hints = {s.next_word for s in slots if isinstance(s, Blank) and s.break_after is Break.NONE}
    slots = [s for s in slots if not (isinstance(s, int) and s in hints and prompt.words[s].optional)]
    words = [
        PromptWord("", 0, "", slot.ways or ((ANY_SPEECH,),), Break.NONE, 0.0, optional=True)
        if isinstance(slot, Blank)
        else prompt.words[slot]
        for slot in slots
    ]
    costs = {n + 1: 0.0 for n, word in enumerate(words[:-1]) if word.contracted}
    costs |= {n: _OPTIONAL_WORD for n, word in enumerate(words) if word.optional}
    ways = [(*word.pronunciations, *word.contracted) for word in words]
    segments = align(log_posteriors, ways, optional=costs)
    reading = Reading(words, segments, free_segments(log_posteriors), log_posteriors)
    sayings = {s.word: s for s in reading.sayings if reading.is_phone[s.first]}
    clarities = [reading.clarity(sayings[n]) if n in sayings else 0.0 for n in range(len(words))]
    sizes = [0 if n in costs else len(word.pronunciations[0]) for n, word in enumerate(words)]
    is_this_text = not any(sizes) or np.average(clarities, weights=sizes) >= _LEAST_TEXT_CLARITY
    for n, (slot, word) in enumerate(zip(slots, words, strict=True)):
        if isinstance(slot, int):
            if word.optional and clarities[n] >= _SAID and not _is_stray(words, clarities, n):
                heard.said.add(slot)
            elif (
                word.contracted and n in sayings and n + 1 not in sayings and _has_ending(reading, sayings[n])
            ):
                heard.contracted.add(slot)
        elif slot.ways:
            if clarities[n] >= _SAID:
                heard.fills[slot] = [slot.ways[0]]
        elif is_this_text and (fill := _fill(reading, n, _opens_sentence(slot, prompt))):
            heard.fills[slot] = fill


def _is_stray(words: Sequence[PromptWord], clarities: Sequence[float], number: int) -> bool:
    """Nobody says only the "at" of "(looking at the menu)": it is a chance likeness."""
    if not (number and words[number - 1].optional) or len(words[number].pronunciations[0]) > _SHORT_WORD:
        return False
    beside = [n for n in (number - 1, number + 1) if n < len(words) and words[n].optional]
    return all(clarities[n] < _SAID for n in beside)


def _has_ending(reading: Reading, saying: Saying) -> bool:
    """Whether the sounds that a contraction adds to its first word are there at all."""
    word, segments = reading.words[saying.word], reading.segments
    added = list(set(word.contracted[0]) - set(word.pronunciations[0]) or word.contracted[0][-1:])
    frames = slice(segments.start[saying.first], segments.stop[saying.last] + _ENDING_FRAMES)
    return bool(reading.log_posteriors[frames, added].max() >= np.log(_ENDING_HEARD))


def _opens_sentence(blank: Blank, prompt: Prompt) -> bool:
    word = blank.next_word
    return blank.break_before is Break.SENTENCE or (word > 0 and prompt.words[word - 1].optional)


def _fill(reading: Reading, blank: int, opens_sentence: bool) -> list[Phones]:
    """The first few syllables of the sounds heard in a blank. Any more are extra speech."""
    segments, free = reading.segments, reading.free
    own = np.flatnonzero((segments.word == blank) & (segments.phone == UNKNOWN))
    if not len(own):
        return []
    earlier = [s for s in reading.sayings if s.word != blank and s.last < own[-1]]
    if opens_sentence:
        # An answer echoes its question, which looks like going back: all after the question counts.
        first = max(earlier, key=lambda saying: saying.word).last + 1 if earlier else own[0]
    else:
        # If the reader went back and filled the blank again, the last time counts.
        first = own[own > earlier[-1].last][0] if earlier else own[0]
    start, stop = segments.start[first], segments.stop[own[-1]]
    # A blank fits nothing well, so the phone after it may stretch back over the fill's last sounds.
    if own[-1] + 1 < len(segments.stop) and reading.is_phone[own[-1] + 1]:
        taken = np.flatnonzero((stop <= free.start) & (free.start < segments.stop[own[-1] + 1] - 1))
        stop = free.start[taken[-1]] if len(taken) > 2 else stop
    inside = np.minimum(free.stop, stop) - np.maximum(free.start, start)
    phones = free.phone[(inside >= _SHORTEST_FILL_SOUND) & (2 * inside > free.stop - free.start)].tolist()
    while count_syllables(phones) > _MOST_FILL_SYLLABLES:
        phones.pop()
    runs = [tuple(run) for is_sound, run in groupby(phones, lambda phone: phone != SILENCE) if is_sound]
    return runs if count_syllables(phones) else []


def _as_said(prompt: Prompt, heard: _Heard) -> tuple[list[range], list[PromptWord]]:
    sources: list[range] = []
    words: list[PromptWord] = []

    def allow(kind: Break, ends_text: bool = False) -> None:
        """A break after the latest word."""
        if words and kind > words[-1].break_after:
            words[-1] = words[-1].with_break(kind)
        if words and ends_text:
            words[-1] = replace(words[-1], ends_text=True)

    for slot in _slots(prompt):
        if isinstance(slot, Blank):
            if slot not in heard.fills:
                allow(max(Break.PHRASE, slot.break_before, slot.break_after))
                continue
            ends_text = False
            # The word before has the break of all the marks up to the next word, those after the blank too.
            if sources and slot.next_word - 1 in sources[-1] and slot.break_before < slot.break_after:
                ends_text = words[-1].ends_text
                words[-1] = replace(words[-1].with_break(slot.break_before), ends_text=False)
            allow(slot.break_before)
            for phones in heard.fills[slot]:
                text = prompt.text[slot.start : slot.end]
                sources.append(range(slot.next_word, slot.next_word))
                words.append(PromptWord(text, slot.start, "", (phones,), Break.NONE, 0.0, optional=True))
            allow(slot.break_after, ends_text)
            continue
        word = prompt.words[slot]
        if word.optional and slot not in heard.said:
            allow(word.break_after, word.ends_text)
        elif slot - 1 in heard.contracted and sources[-1] == range(slot - 1, slot):
            first, sources[-1] = words[-1], range(slot - 1, slot + 1)
            text = prompt.text[first.start : word.end]
            ways = (*first.contracted, first.pronunciations[0] + word.pronunciations[0])  # as if typed short
            words[-1] = replace(word, text=text, start=first.start, pronunciations=ways)
        else:
            # Optional words are set apart in print, and so they may be in speech.
            allow(Break.PHRASE if word.optional else Break.NONE)
            sources.append(range(slot, slot + 1))
            words.append(word)
            allow(Break.PHRASE if word.optional else Break.NONE)
    return sources, words
