"""What a learner is asked to read: the text, its spoken forms and its reference breaks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.contractions import CONTRACTIONS, in_full
from fluency_desktop.analysis.text.in_context import Neighbours, forms_in_context
from fluency_desktop.analysis.text.optional import OptionalKind, OptionalText, optional_text
from fluency_desktop.analysis.text.phones import Phones, count_syllables, pronounce, run_on
from fluency_desktop.analysis.text.spoken_forms import ABBREVIATIONS, DOTTED, TITLES, spoken_forms
from fluency_desktop.analysis.text.wrapping import Wrap, wraps
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr

MAX_CHARACTERS = 40_000
MAX_WORD_CHARACTERS = 60
TIME_LIMITS = (5, 1800)  # seconds
# A passage is scored in parts of this many words: a sentence, several short ones or a piece of a long one.
PART_WORDS = (3, 40)

_SYMBOLS = "$£€¥%&+=@°×#"
# Dashes, ellipses and a comma without its space all part words; a hyphen or a number's own marks do not.
_TOKEN = re.compile(
    r"(?:(?!--|\.\.|[,;:!?](?!\d)|(?<=[a-z]{2})\.(?=[A-Z])|–(?!\d))[^\s—…()\[\]，。！？；：、\u200b])+"
)
_CORE = re.compile(rf"(?:-(?=\d)|[^\W_]|[{_SYMBOLS}])(?:.*(?:[^\W_]|[{_SYMBOLS}\u0300-\u036f]))?")


class TextError(FluencyError):
    """The text cannot be used as something to read."""


class Break(IntEnum):
    """What the text allows after a word."""

    NONE = 0
    PHRASE = 1
    SENTENCE = 2


_USUAL_PAUSE = {Break.NONE: 0.0, Break.PHRASE: 0.3, Break.SENTENCE: 0.6}


class PromptWord(Struct, frozen=True):
    text: str
    start: int  # where `text` begins in the prompt's text
    spoken: str  # what a voice should say: "three dollars and fifty cents"
    pronunciations: tuple[Phones, ...]
    break_after: Break
    reference_pause: float  # seconds that a demo reading waits after it
    optional: bool = False  # it may be left unsaid: a speaker's label, a list's number, a gloss
    contracted: tuple[Phones, ...] = ()  # the ways to say it and the next word as one, such as "don't"
    ends_text: bool = False  # in a take that reads several texts: any wait after it is no fault

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def syllables(self) -> int:
        return max(1, count_syllables(self.pronunciations[0]))

    def with_break(self, kind: Break) -> PromptWord:
        return replace(self, break_after=kind, reference_pause=_USUAL_PAUSE[kind])


class Blank(Struct, frozen=True):
    """A gap that the reader may fill with a few words. It is no word, so it has no number."""

    start: int
    end: int
    next_word: int
    break_before: Break
    break_after: Break
    # All that fits, where it stands for a list mark that is typed as part of the next word: "4.I".
    ways: tuple[Phones, ...] = ()


class _Token(NamedTuple):
    start: int
    text: str
    forms: list[str]
    optional: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Prompt(Struct, frozen=True):
    text: str
    words: tuple[PromptWord, ...]
    blanks: tuple[Blank, ...] = ()
    time_limit: float | None = None  # of a timed reading: the seconds that count, from its first word

    @classmethod
    def from_text(
        cls, text: str, *, said_as: Mapping[int, str] | None = None, pauses_after: Collection[int] = ()
    ) -> Prompt:
        """`said_as` respells words and `pauses_after` adds breaks, both by word number, from 0."""
        if len(text) > MAX_CHARACTERS:
            raise TextError(
                tr("The text is longer than {most} characters. Use a shorter passage.", most=MAX_CHARACTERS)
            )
        optional = optional_text(text)
        line_wraps = wraps(text, optional)
        tokens = _rejoined(_tokens(text, optional), line_wraps)
        for index, respelling in (said_as or {}).items():
            if 0 <= index < len(tokens) and (forms := [token.forms[0] for token in _tokens(respelling, [])]):
                tokens[index] = tokens[index]._replace(forms=[" ".join(forms)])
        if not tokens:
            raise TextError(tr("The text has no English words in it. Type the sentence that is to be read."))
        marks = _punctuation(text, optional, line_wraps)
        next_starts = [token.start for token in tokens[1:]] + [len(text)]
        breaks = [
            max(
                _break(token.text, marks[token.end : following], text[following : following + 1]),
                Break.PHRASE if index in pauses_after else Break.NONE,
            )
            for index, (token, following) in enumerate(zip(tokens, next_starts, strict=True))
        ]
        return cls(text, tuple(_words(tokens, breaks)), tuple(_blanks(tokens, marks, optional)))

    @property
    def has_optional(self) -> bool:
        return bool(self.blanks) or any(word.optional for word in self.words)

    @property
    def ends_in_blank(self) -> bool:
        return bool(self.blanks) and all(word.optional for word in self.words[self.blanks[-1].next_word :])

    @property
    def is_fixed(self) -> bool:
        """Whether every reader is to say the same words."""
        return not (self.has_optional or any(word.contracted for word in self.words))

    def timed(self, seconds: float | None) -> Prompt:
        return replace(self, time_limit=checked_time_limit(seconds))

    def up_to(self, count: int) -> Prompt:
        """Untimed, and of its first words alone."""
        if count == len(self.words):
            return self.timed(None)
        last = replace(self.words[count - 1], contracted=())
        blanks = tuple(blank for blank in self.blanks if blank.next_word < count)
        return Prompt(self.text, (*self.words[: count - 1], last), blanks)

    def with_reference(self, demo_reading: Analysis) -> Prompt:
        """Takes the reference breaks from the analysis of a demo recording of this prompt."""
        waits = {pause.after_word: pause.duration for pause in demo_reading.pauses if not pause.in_word}
        return replace(
            self,
            words=tuple(
                replace(
                    word,
                    reference_pause=waits.get(index, 0.0),
                    break_after=max(word.break_after, Break.PHRASE if index in waits else Break.NONE),
                )
                for index, word in enumerate(self.words)
            ),
        )

    def sentences(self) -> list[range]:
        """The word numbers of each sentence. Optional words alone make none: they go with the one before."""
        ends = [i + 1 for i, word in enumerate(self.words[:-1]) if word.break_after is Break.SENTENCE]
        spans = pairwise([0, *ends, len(self.words)])
        firsts = [first for first, stop in spans if self._size(range(first, stop))]
        return [range(first, stop) for first, stop in pairwise([0, *firsts[1:], len(self.words)])]

    def parts(self) -> list[range]:
        """The word numbers of each stretch that is scored on its own."""
        parts: list[range] = []
        for sentence in self.sentences():
            if parts and min(self._size(parts[-1]), self._size(sentence)) < PART_WORDS[0]:
                sentence = range(parts.pop().start, sentence.stop)
            parts += self._split(sentence)
        return parts

    def text_of(self, words: range) -> str:
        """The text of these words as it was typed, with the punctuation that touches it."""
        start, end = self.words[words.start].start, self.words[words.stop - 1].end
        while start and self.text[start - 1] in "\"'“‘([":
            start -= 1
        while end < len(self.text) and self.text[end] in "\"'”’)].,;:!?…":
            end += 1
        return self.text[start:end]

    def _size(self, words: range) -> int:
        """In words that are sure to be said. What filled a blank has no spelling, and counts by syllables."""
        own = self.words[words.start : words.stop]
        return sum(not word.optional if word.spoken else word.syllables for word in own)

    def _split(self, words: range) -> list[range]:
        if len(words) <= PART_WORDS[1]:
            return [words]
        quarter, middle = len(words) // 4, words[len(words) // 2]
        cut = 1 + max(words[quarter:-quarter], key=lambda i: (self.words[i].break_after, -abs(i - middle)))
        return self._split(range(words.start, cut)) + self._split(range(cut, words.stop))


def checked_time_limit(seconds: float | None) -> float | None:
    least, most = TIME_LIMITS
    if seconds is not None and not least <= seconds <= most:
        raise TextError(tr("A time limit is from {least} to {most} seconds.", least=least, most=most))
    return seconds


def check_can_be_timed(seconds: float | None, *, has_text: bool) -> None:
    if checked_time_limit(seconds) and not has_text:
        raise TextError(tr("A timed reading needs its text, since its words are counted."))


def prompt_for(text: str | None) -> Prompt | None:
    """No text means free speech."""
    return Prompt.from_text(text) if text and text.strip() else None


def _written_tokens(text: str) -> Iterator[_Token]:
    """Stored respellings and pauses go by word number, so what counts as a word here must never change."""
    for token in _TOKEN.finditer(text):
        if not (core := _CORE.search(text, token.start(), token.end())):
            continue
        if len(core[0]) > MAX_WORD_CHARACTERS:
            if not re.search("[A-Za-z0-9]", core[0]):
                continue
            raise TextError(
                tr("“{core}…” is too long to be a word. Check the spaces in the text.", core=core[0][:20])
            )
        if forms := spoken_forms(core[0]):
            yield _Token(core.start(), core[0], forms)


def _tokens(text: str, optional: Sequence[OptionalText]) -> list[_Token]:
    """Each with the forms that it has where it stands."""
    written, shouted = list(_written_tokens(text)), text.isupper()
    kept = [_outside(token, optional) for token in written]
    cores = [core or token for core, token in zip(kept, written, strict=True)]
    gaps = (text[first.end : second.start] for first, second in pairwise(cores))
    touches = [
        gap.isspace() or (gap == ". " and first.text.lower() in ABBREVIATIONS | DOTTED)
        for first, gap in zip(cores, gaps, strict=False)
    ] + [False, False]  # also read at -1 and -2, before the first
    tokens = []
    for n, (token, core) in enumerate(zip(written, cores, strict=True)):
        near = Neighbours(
            cores[n - 2].text if touches[n - 1] and touches[n - 2] else "",
            cores[n - 1].text if touches[n - 1] else "",
            cores[n + 1].text if touches[n] else "",
            text[core.end : core.end + 2],
            shouted,
        )
        forms = forms_in_context(core.text, near)
        forms += in_full(forms[0])
        tokens.append(token._replace(forms=forms, optional=kept[n] is None))
    # Whatever the rules found, something is there to be read.
    return tokens if any(kept) else [token._replace(optional=False) for token in tokens]


def _outside(token: _Token, optional: Sequence[OptionalText]) -> _Token | None:
    """What must be said of a token: all of it, nothing, or the "I" of "4.I"."""
    last = bisect_left(optional, token.end, key=lambda each: each.start) - 1
    if last < 0 or optional[last].end <= token.start:
        return token
    start, end, _ = optional[last]
    if start > token.start and end < token.end:  # "is____and": the blank takes the words too
        return None
    rest = _CORE.search(
        token.text, *((0, start - token.start) if start > token.start else (end - token.start,))
    )
    forms = spoken_forms(rest[0]) if rest else []
    return _Token(token.start + rest.start(), rest[0], forms) if rest and forms else None


def _rejoined(tokens: list[_Token], line_wraps: Sequence[Wrap]) -> list[_Token]:
    """The first half of a word that a line's end broke is said as the whole word."""
    broken = {wrap.end for wrap in line_wraps if not wrap.joint}
    for n, (first, second) in enumerate(pairwise(list(tokens))):
        if (
            second.start in broken
            and not first.optional
            and (forms := spoken_forms(first.text + second.text))
        ):
            tokens[n : n + 2] = tokens[n]._replace(forms=forms), second._replace(optional=True)
    return tokens


def _words(tokens: Sequence[_Token], breaks: Sequence[Break]) -> Iterator[PromptWord]:
    shorts = [""] * len(tokens)
    for n, (first, second) in enumerate(pairwise(tokens)):
        # No phrase ends in "I'm" or "it's", though one may in "don't".
        goes_on = second.forms[0] == "not" or (breaks[n + 1] is Break.NONE and n + 2 < len(tokens))
        if breaks[n] is Break.NONE and goes_on and not (first.optional or second.optional):
            shorts[n] = CONTRACTIONS.get(f"{first.forms[0]} {second.forms[0]}", "")
    sounds = pronounce([*(form for token in tokens for form in token.forms), *filter(None, shorts)])
    before: Phones = ()
    for token, kind, short in zip(tokens, breaks, shorts, strict=True):
        ways = tuple(dict.fromkeys(phones for form in token.forms for phones in sounds[form] if phones))
        if not ways:
            raise TextError(tr("There is no way to say “{token}”. Write it as it sounds.", token=token.text))
        ways += run_on(before, ways[0])
        before = ways[0] if kind is Break.NONE else ()
        contracted = tuple(sounds[short]) if short else ()
        yield PromptWord(
            token.text,
            token.start,
            token.forms[0],
            ways,
            kind,
            _USUAL_PAUSE[kind],
            token.optional,
            contracted,
        )


def _punctuation(text: str, optional: Sequence[OptionalText], line_wraps: Sequence[Wrap]) -> str:
    """The text, with its places kept, and only the marks that make a break in a reading."""
    marks = list(text)
    for start, end, _ in (*optional, *line_wraps):
        marks[start:end] = " " * (end - start)
    for start, end, kind in optional:
        if kind is OptionalKind.DIRECTION:
            marks[end - 1] = "\n" if text.startswith(("\n", "\r"), end) else ","
        elif kind in (OptionalKind.SPEAKER, OptionalKind.LIST_MARK):
            # The line before has ended, even if it has no full stop.
            previous = next((n for n in range(start - 1, max(-1, start - 9), -1) if marks[n] != " "), None)
            if previous is not None and marks[previous] in "\n!?":
                marks[previous] = "。"
    return "".join(marks)


def _blanks(tokens: Sequence[_Token], marks: str, optional: Sequence[OptionalText]) -> Iterator[Blank]:
    spans = [each for each in optional if each.kind in (OptionalKind.BLANK, OptionalKind.LIST_MARK)]
    for n, (start, end, kind) in enumerate(spans):
        word = bisect_right(tokens, start, key=lambda token: token.start)
        if kind is OptionalKind.LIST_MARK:
            token = tokens[word - 1]
            if token.start <= start < end < token.end and (
                forms := spoken_forms(token.text[: end - token.start])
            ):
                ways = tuple(pronounce(forms[:1])[forms[0]])
                yield Blank(start, end, word - 1, Break.PHRASE, Break.PHRASE, ways)
            continue
        since = max(tokens[word - 1].end if word else 0, spans[n - 1].end if n else 0)
        until = min(
            tokens[word].start if word < len(tokens) else len(marks),
            spans[n + 1].start if n + 1 < len(spans) else len(marks),
        )
        before, after = marks[since:start], marks[end:until]
        yield Blank(start, end, word, _break("", before, "A"), _break("", after, "A"))


def _break(token: str, between: str, next_character: str) -> Break:
    """The break that the marks `between` a token and the next one make."""
    lowered = token.casefold()
    starts_anew = next_character.isupper() or not next_character
    is_title = lowered in TITLES or (len(token) == 1 and token.isupper() and token != "I")
    is_short = lowered in ABBREVIATIONS or "." in token or (lowered in DOTTED and next_character.isdigit())
    if between.startswith(".") and next_character and (is_title or (is_short and not starts_anew)):
        between = between[1:]
    if re.search(r"\n\s*\n|[。！？]|(?<!\.)\.(?!\.)", between) or (
        starts_anew and re.search(r"[!?\n]", between)
    ):
        return Break.SENTENCE
    return Break.PHRASE if re.search(r"[,;:!?.…—–()\[\]，；：、]|--|\s-", between) else Break.NONE
