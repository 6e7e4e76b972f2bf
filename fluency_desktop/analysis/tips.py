"""Turns an analysis into feedback in simple English: what to fix, what went well, and what changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, pairwise

from fluency_desktop.analysis.records import Analysis, ExtraKind, Pause, Span, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Break, Prompt

MOST_TIPS = 3
# Shorter silences occur in fluent speech too.
LEAST_PAUSE = 0.5
_LEAST_PAUSE_AT_PUNCTUATION = 2.0
# The time that the words take, against the demo's.
_SLOW, _FAST = 1.45, 0.72
_QUOTED_WORDS = 6
_STUMBLES = (ExtraKind.REPEAT, ExtraKind.RESTART)


class TipKind(Enum):
    SKIP = auto()
    REPEAT = auto()
    PAUSE = auto()
    FILLER = auto()
    PACE = auto()


@dataclass(frozen=True)
class Tip:
    kind: TipKind
    text: str
    word: int  # the word that it is about; for a pause or a filler, the word after it
    words: range  # the phrase to hear and to practise
    span: Span
    weight: float


@dataclass(frozen=True)
class Feedback:
    tips: tuple[Tip, ...] = ()
    praise: str = ""
    change: str = ""


def feedback(
    analysis: Analysis,
    prompt: Prompt | None,
    *,
    demo: Analysis | None = None,
    previous: Analysis | None = None,
    gain: float | None = None,
) -> Feedback:
    """`previous` is the last try at this text, and `gain` how far the score has risen since."""
    if analysis.status is not Status.SCORED:
        return Feedback()
    found = _all_tips(analysis, prompt, demo)
    earlier = _all_tips(previous, prompt, demo) if previous and prompt else []
    change = "" if gain is None else _change(gain, found, earlier, prompt)
    return Feedback(tuple(found[:MOST_TIPS]), _praise(analysis, prompt, found, demo), change)


def _all_tips(analysis: Analysis, prompt: Prompt | None, demo: Analysis | None) -> list[Tip]:
    """The weightiest first. A stumble often brings a pause with it; the two make one tip."""
    if not prompt:
        return sorted(_free_speech_tips(analysis), key=lambda tip: -tip.weight)
    if len(analysis.words) != len(prompt.words):
        return []
    reading = _Reading(analysis, prompt)
    # A place is the word that is read next, so a skip and the pause that it leaves have the same one.
    places: dict[int, Tip] = {}
    for tip in (*reading.skips(), *reading.extras(), *reading.pauses()):
        place = reading.next_read(tip.word)
        first = places.setdefault(place, tip)
        places[place] = replace(first, weight=max(first.weight, tip.weight))
    return [*sorted(places.values(), key=lambda tip: -tip.weight), *reading.pace(demo)]


def _free_speech_tips(analysis: Analysis) -> Iterator[Tip]:
    for pause in analysis.pauses:
        if pause.duration >= 1.2:
            text = f"You stopped for {pause.duration:.1f} seconds here. Try to keep talking."
            yield Tip(TipKind.PAUSE, text, 0, range(0), Span(pause.start - 1, pause.end + 1), pause.duration)


@dataclass(frozen=True)
class _Reading:
    analysis: Analysis
    prompt: Prompt

    def next_read(self, word: int) -> int:
        words = self.analysis.words
        return next((n for n in range(word, len(words)) if words[n].status is WordStatus.READ), len(words))

    def skips(self) -> Iterator[Tip]:
        words = self.analysis.words
        for status, run in groupby(range(len(words)), lambda number: words[number].status):
            if status is WordStatus.SKIPPED:
                numbers = list(run)
                missed = range(numbers[0], numbers[-1] + 1)
                text = f"You left out {self.quote(missed)}. Read every word."
                yield self.tip(TipKind.SKIP, text, missed.start, missed, 1.3 + 0.4 * len(missed))

    def extras(self) -> Iterator[Tip]:
        for extra in sorted(self.analysis.extras, key=lambda extra: extra.kind not in _STUMBLES):
            word = min(extra.word, len(self.prompt.words) - 1)
            about = range(word, word + 1)
            if extra.kind is ExtraKind.REPEAT:
                text = f"You repeated {self.quote(about)}. Say it once, then go on."
                yield self.tip(TipKind.REPEAT, text, word, about, 1.4 + extra.duration, extra)
            elif extra.kind is ExtraKind.RESTART:
                text = f"You started {self.quote(about)} twice. Listen to it, then say it in one go."
                yield self.tip(TipKind.REPEAT, text, word, about, 0.6 + extra.duration, extra)
            elif extra.kind is ExtraKind.FILLER:
                text = f"You said “um” before {self.quote(about)}. Try it without."
                yield self.tip(TipKind.FILLER, text, word, about, 0.3 + extra.duration, extra)

    def pauses(self) -> Iterator[Tip]:
        for pause in self.analysis.pauses:
            least = _LEAST_PAUSE_AT_PUNCTUATION if pause.at_punctuation else LEAST_PAUSE
            if (before := pause.after_word) is None or pause.duration < least:
                continue
            after = (
                before if pause.in_word else min(word_after(self.analysis, pause), len(self.prompt.words) - 1)
            )
            last, following = (self.quote(range(word, word + 1)) for word in (before, after))
            both = range(min(before, after), max(before, after) + 1)
            if pause.in_word:
                text = f"You stopped in the middle of {last}. Say it in one go."
            elif pause.at_punctuation:
                text = f"You waited a long time after {last}. A short breath is enough."
            else:
                text = f"You stopped between {last} and {following}. Try to join them."
            yield self.tip(TipKind.PAUSE, text, after, both, pause.duration - least + LEAST_PAUSE, pause)

    def pace(self, demo: Analysis | None) -> Iterator[Tip]:
        """Names the phrase that is furthest from the demo's pace, if the whole reading is far from it."""
        whole = slowness(self.analysis, demo)
        if not demo or whole is None or _FAST <= whole <= _SLOW:
            return
        ends = [n + 1 for n, word in enumerate(self.prompt.words[:-1]) if word.break_after is not Break.NONE]
        phrases = [range(first, stop) for first, stop in pairwise([0, *ends, len(self.prompt.words)])]
        stretches = [phrase[n : n + 4] for phrase in phrases for n in range(max(1, len(phrase) - 3))]
        paces = {words: pace for words in stretches if (pace := slowness(self.analysis, demo, words))}
        words = (max if whole > 1 else min)(paces, key=paces.__getitem__)
        text = (
            f"You were slower than the demo, most of all in {self.quote(words)}. Try a little faster."
            if whole > 1
            else f"You were faster than the demo, most of all in {self.quote(words)}. Take your time."
        )
        yield self.tip(TipKind.PACE, text, words.start, words, 0.0)

    def tip(
        self, kind: TipKind, text: str, word: int, about: range, weight: float, event: Span | None = None
    ) -> Tip:
        """Widens `about` by up to two words each way, within its phrase."""
        first, stop, words = about.start, about.stop, self.prompt.words
        while first > max(0, about.start - 2) and words[first - 1].break_after is Break.NONE:
            first -= 1
        while stop < min(len(words), about.stop + 2) and words[stop - 1].break_after is Break.NONE:
            stop += 1
        said = self.analysis.words
        times = [time for w in said[first:stop] for time in (w.start, w.end) if time is not None]
        times += [event.start, event.end] if event else []
        # A whole phrase was left out: its place is where the reading jumped.
        times = times or [max((w.end for w in said[:first] if w.end is not None), default=0.0)]
        return Tip(kind, text, word, range(first, stop), Span(min(times), max(times)), weight)

    def quote(self, words: range) -> str:
        shown = " ".join(self.prompt.words[number].text for number in words[:_QUOTED_WORDS])
        return f"“{shown}{'…' if len(words) > _QUOTED_WORDS else ''}”"


def word_after(analysis: Analysis, pause: Pause) -> int:
    """The word that the reader went on with: the next one, unless they went back."""
    following = (pause.after_word or 0) + 1
    for number in range(following - 1, -1, -1):
        start = analysis.words[number].start
        if start is not None and start < pause.start:
            break
        following = following if start is None else number
    return following


def slowness(analysis: Analysis, demo: Analysis | None, words: range | None = None) -> float | None:
    """How many times longer the words took than in the demo reading, with the pauses left out."""
    if not demo or len(demo.words) != len(analysis.words):
        return None
    mine = theirs = 0.0
    for number in words or range(len(analysis.words)):
        word, other = analysis.words[number], demo.words[number]
        if not (word.start is None or word.end is None or other.start is None or other.end is None):
            mine, theirs = mine + word.end - word.start, theirs + other.end - other.start
    return mine / theirs if mine and theirs else None


def _praise(analysis: Analysis, prompt: Prompt | None, tips: list[Tip], demo: Analysis | None) -> str:
    kinds = {tip.kind for tip in tips}
    if not prompt:
        return (
            "Good try. You spoke without a text to help you."
            if tips
            else "You kept talking, with no long stops."
        )
    pace = slowness(analysis, demo)
    has_stops = TipKind.PAUSE in kinds or any(
        pause.duration >= LEAST_PAUSE and not pause.at_punctuation for pause in analysis.pauses
    )
    good = [
        phrase
        for phrase, is_true in (
            ("read every word", TipKind.SKIP not in kinds),
            ("kept going with no long stops", not has_stops),
            ("said the words at the demo’s speed", pace is not None and 0.8 <= pace <= 1.25),
            ("did not go back over any word", not any(extra.kind in _STUMBLES for extra in analysis.extras)),
        )
        if is_true
    ]
    return f"You {' and '.join(good[:2])}." if good else "You kept trying, and that is how it gets easier."


def _change(gain: float, tips: list[Tip], earlier: list[Tip], prompt: Prompt | None) -> str:
    if abs(gain) < 0.15:
        verdict = "About the same score as your last try."
    else:
        verdict = f"{'Up' if gain > 0 else 'Down'} {abs(gain):.1f} since your last try."
    for old in earlier[:MOST_TIPS] if prompt else ():
        is_pace = old.kind is TipKind.PACE
        if not any(tip.kind is old.kind if is_pace else abs(tip.word - old.word) <= 1 for tip in tips):
            return f"{verdict} {_MENDED[old.kind].format(prompt and prompt.words[old.word].text)}"
    return verdict


_MENDED = {
    TipKind.SKIP: "This time you read “{}”.",
    TipKind.REPEAT: "This time you said “{}” just once.",
    TipKind.PAUSE: "The stop at “{}” is gone.",
    TipKind.FILLER: "The “um” before “{}” is gone.",
    TipKind.PACE: "Your speed is closer to the demo’s.",
}
