"""What a learner is asked to read: the text, its spoken forms and its reference breaks."""

import re
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.phones import Phones, count_syllables, pronounce
from fluency_desktop.analysis.text.spoken_forms import ABBREVIATIONS, DOTTED, TITLES, spoken_forms
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr

MAX_CHARACTERS = 40_000
MAX_WORD_CHARACTERS = 60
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
    ends_text: bool = False  # in a take that reads several texts: any wait after it is no fault

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def syllables(self) -> int:
        return max(1, count_syllables(self.pronunciations[0]))


class Prompt(Struct, frozen=True):
    text: str
    words: tuple[PromptWord, ...]

    @classmethod
    def from_text(
        cls, text: str, *, said_as: Mapping[int, str] | None = None, pauses_after: Collection[int] = ()
    ) -> "Prompt":
        """`said_as` respells words and `pauses_after` adds breaks, both by word number, from 0."""
        if len(text) > MAX_CHARACTERS:
            raise TextError(
                tr("The text is longer than {most} characters. Use a shorter passage.", most=MAX_CHARACTERS)
            )
        found = list(_spoken_tokens(text))
        for index, respelling in (said_as or {}).items():
            if 0 <= index < len(found) and (forms := [f[0] for _, _, f in _spoken_tokens(respelling)]):
                found[index] = (*found[index][:2], [" ".join(forms)])
        if not found:
            raise TextError(tr("The text has no English words in it. Type the sentence that is to be read."))
        sounds = pronounce(form for _, _, forms in found for form in forms)
        next_starts = [start for start, _, _ in found[1:]] + [len(text)]
        words = []
        for index, ((start, token, forms), following) in enumerate(zip(found, next_starts, strict=True)):
            kind = _break(token, text[start + len(token) : following], text[following : following + 1])
            kind = max(kind, Break.PHRASE) if index in pauses_after else kind
            pronunciations = tuple(dict.fromkeys(p for form in forms for p in sounds[form] if p))
            if not pronunciations:
                raise TextError(tr("There is no way to say “{token}”. Write it as it sounds.", token=token))
            words.append(PromptWord(token, start, forms[0], pronunciations, kind, _USUAL_PAUSE[kind]))
        return cls(text, tuple(words))

    def with_reference(self, demo_reading: Analysis) -> "Prompt":
        """Takes the reference breaks from the analysis of a demo recording of this prompt."""
        waits = {pause.after_word: pause.duration for pause in demo_reading.pauses if not pause.in_word}
        return Prompt(
            self.text,
            tuple(
                replace(
                    word,
                    reference_pause=waits.get(index, 0.0),
                    break_after=max(word.break_after, Break.PHRASE if index in waits else Break.NONE),
                )
                for index, word in enumerate(self.words)
            ),
        )

    def sentences(self) -> list[range]:
        """The word numbers of each sentence."""
        ends = [i + 1 for i, word in enumerate(self.words[:-1]) if word.break_after is Break.SENTENCE]
        return [range(first, stop) for first, stop in pairwise([0, *ends, len(self.words)])]

    def parts(self) -> list[range]:
        """The word numbers of each stretch that is scored on its own."""
        parts: list[range] = []
        for sentence in self.sentences():
            if parts and min(len(parts[-1]), len(sentence)) < PART_WORDS[0]:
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

    def _split(self, words: range) -> list[range]:
        if len(words) <= PART_WORDS[1]:
            return [words]
        quarter, middle = len(words) // 4, words[len(words) // 2]
        cut = 1 + max(words[quarter:-quarter], key=lambda i: (self.words[i].break_after, -abs(i - middle)))
        return self._split(range(words.start, cut)) + self._split(range(cut, words.stop))


def prompt_for(text: str | None) -> Prompt | None:
    """No text means free speech."""
    return Prompt.from_text(text) if text and text.strip() else None


def _spoken_tokens(text: str) -> Iterator[tuple[int, str, list[str]]]:
    shouted = text.isupper()
    for token in _TOKEN.finditer(text):
        if not (core := _CORE.search(text, token.start(), token.end())):
            continue
        if len(core[0]) > MAX_WORD_CHARACTERS:
            if not re.search("[A-Za-z0-9]", core[0]):
                continue
            raise TextError(
                tr("“{core}…” is too long to be a word. Check the spaces in the text.", core=core[0][:20])
            )
        if forms := spoken_forms(core[0], dotted=text.startswith(".", core.end()), shouted=shouted):
            yield core.start(), core[0], forms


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
