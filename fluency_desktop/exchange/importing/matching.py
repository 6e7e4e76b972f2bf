"""Decides whose a recording is. Only one clear answer counts as a match; anything less is a question."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from rapidfuzz import fuzz, process

_LIKELY, _SAME_PERSON = 72, 88  # likeness of two names, out of 100
_MOST_SUGGESTIONS = 3
_LONGEST_NAME_WORDS = 6
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"})
# Words that phones and learners put in a file's name, and that are nobody's name.
_NOT_NAMES = frozenset(
    """a am assignment at attempt aud audio by class clip copy download downloads english enregistrement essay
    exercise file files final fluency grabacion grade gravacao homework hw img late lesson m media memo memos
    message mov mp my new no note notes nouvel nova nueva of ogg online opus page paragraph part passage pm
    practice ptt read reading readings rec record recorded recording recordings retake retry s sentence
    sentences signal sound speaking speech sprachmemo story submission submissions t take takes task telegram
    test text the track try unit untitled upload uploads v version vid video voice voicenote w wa wav week
    whatsapp year zip 录音 新录音 作业 语音""".split()  # noqa: SIM905
)


class Person(NamedTuple):
    id: int
    name: str
    number: str = ""
    email: str = ""


class Match(NamedTuple):
    person: int | None = None
    suggestions: tuple[int, ...] = ()  # without a match: who it might be, likeliest first


def tidy(text: str) -> str:
    """As a name or a sentence is stored: composed accents, single spaces, nothing invisible."""
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))
    return " ".join(
        unicodedata.normalize("NFC", re.sub("[\u00ad\u200b\u200e\u200f\ufeff]", "", visible)).split()
    )


def words(text: str) -> list[str]:
    """Runs of letters and runs of digits, without case, accents or apostrophes."""
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f'’`]", "", plain))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return re.findall(r"\d+|[^\d ]+", spaced)


def name_key(name: str) -> str:
    """The same for “García, José” and “jose garcia”."""
    return " ".join(sorted(words(name))) or tidy(name)


def name_words(text: str) -> list[str]:
    """The words of a file's or folder's name that could be part of a person's."""
    return [word for word in words(text) if not word.isdigit() and word not in _NOT_NAMES]


def name_in(text: str) -> str:
    """The “ann lee” of “week3_ann_lee take 2”, or nothing if what is left does not look like a name."""
    parts = tidy(re.sub(r"_|\.zip$", " ", text)).split()
    kept = [index for index, part in enumerate(parts) if name_words(part) and not re.search(r"\d", part)]
    parts = parts[kept[0] : kept[-1] + 1] if kept else []
    is_plain_word = len(parts) == 1 and (parts[0].islower() or len(parts[0]) == 1)
    return "" if is_plain_word or len(parts) > 4 or len(parts) != len(kept) else " ".join(parts)


class Matcher:
    def __init__(self, people: Iterable[Person]) -> None:
        self._similar_to: dict[tuple[tuple[str, ...], int], tuple[int, ...]] = {}
        self._by_spelling: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_number: dict[str, set[int]] = defaultdict(set)
        self._by_email: dict[str, set[int]] = defaultdict(set)
        self._spaced: dict[int, str] = {}
        self._unspaced: dict[tuple[int, int], str] = {}  # by person and first word
        for person in people:
            for spelling in _spellings(person.name):
                self._by_spelling[spelling].add(person.id)
            self._by_number[person.number.casefold()].add(person.id)
            self._by_email[person.email.casefold()].add(person.id)
            if known := words(person.name):
                self._spaced[person.id] = " ".join(known)
                self._unspaced |= {(person.id, n): spelling for n, spelling in enumerate(_rotations(known))}
                for word in known:
                    self._by_word[word].add(person.id)

    def spelt(self, name: str) -> set[int]:
        """Everyone with this whole name, in any order, with or without spaces."""
        return {person for spelling in _spellings(name) for person in self._by_spelling.get(spelling, ())}

    def identified(self, number_or_email: str) -> set[int]:
        return self._by_identifier(number_or_email, whole=True)

    def exact(self, name: str) -> Match:
        """For text that is a name, a student number or an address, and nothing else."""
        return self._verdict(self.spelt(name) or self.identified(name), name)

    def within(self, text: str) -> Match:
        """For a file's or folder's name, which may hold other words too."""
        if found := self.spelt(text) or self.identified(text):
            return self._verdict(found, text)
        tokens = words(text)
        spans = {
            (first, stop): people
            for first in range(len(tokens))
            for stop in range(first + 1, min(len(tokens), first + _LONGEST_NAME_WORDS) + 1)
            if not tokens[first].isdigit()
            and (people := self._by_spelling.get(_spelling(tokens[first:stop])))
        }
        longest = [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]
        named = {person for span in longest for person in spans[span]}
        identified = self._by_identifier(text, whole=False)
        if identified:
            return self._verdict(named & identified or named | identified, text)
        if len(named) == 1:
            first, stop = longest[0]
            rest = name_words(" ".join(tokens[:first] + tokens[stop:]))
            # “Ann Lee Park” may be another Ann, unless a mark sets the name apart from the other words.
            pieces = re.split(r"_|\s-\s|[()\[\],]", text)
            if rest and not any(self.spelt(piece) == named for piece in pieces):
                return Match(None, tuple(named))
        return self._verdict(named, text)

    def _verdict(self, found: set[int], text: str) -> Match:
        if len(found) == 1:
            return Match(next(iter(found)))
        return Match(None, tuple(sorted(found)) or self._similar(text))

    def _by_identifier(self, text: str, *, whole: bool) -> set[int]:
        text = text.casefold()
        pieces = {text.strip()} if whole else set(re.split(r"[\s_\-()\[\],]+", text))
        # A short number in a longer name is more often a sentence's or a day's than a student's.
        shortest = 3 if whole else 5
        numbered = (self._by_number.get(piece, ()) for piece in pieces if len(piece) >= shortest)
        return set[int]().union(*numbered, *(self._by_email.get(piece, ()) for piece in pieces if piece))

    def near(self, name: str) -> tuple[int, ...]:
        """Those whose name this could be, misspelt or shortened. Sharing one word is not enough."""
        return self._similar(name, _SAME_PERSON)

    def _similar(self, text: str, least: int = _LIKELY) -> tuple[int, ...]:
        tokens = tuple(name_words(text))
        if (tokens, least) not in self._similar_to:
            self._similar_to[tokens, least] = self._likeliest(tokens, least)
        return self._similar_to[tokens, least]

    def _likeliest(self, tokens: Sequence[str], least: int) -> tuple[int, ...]:
        if not tokens:
            return ()
        spaced = process.extract(
            " ".join(tokens), self._spaced, scorer=fuzz.token_set_ratio, score_cutoff=least, limit=None
        )
        unspaced = process.extract(
            "".join(tokens), self._unspaced, scorer=fuzz.ratio, score_cutoff=least, limit=None
        )
        found: list[tuple[float, int]] = [(likeness, person) for _, likeness, person in spaced]
        found += [(likeness, person) for _, likeness, (person, _) in unspaced]
        if least <= _LIKELY:
            found += [(_LIKELY, p) for word in tokens if len(word) > 2 for p in self._by_word.get(word, ())]
        ranked = list(dict.fromkeys(person for _, person in sorted(found, key=lambda f: (-f[0], f[1]))))
        return tuple(ranked[:_MOST_SUGGESTIONS])


def _spelling(parts: Sequence[str]) -> str:
    """Without spaces, as Canvas writes a name, except that “Pupil 1 2” must not become Pupil 12."""
    return "".join(f"{part} " if part.isdigit() else part for part in parts)


def _spellings(name: str) -> list[str]:
    # A name without letters must be written exactly: its digits could be any date or take.
    if not any(c.isalpha() for c in name):
        return [tidy(name)]
    parts = words(name)
    if len(parts) <= 3 and not any(part.isdigit() for part in parts):
        return [_spelling(order) for order in permutations(parts)]
    return _rotations(parts) if len(parts) <= 2 * _LONGEST_NAME_WORDS else [_spelling(parts)]


def _rotations(parts: Sequence[str]) -> list[str]:
    return [_spelling([*parts[cut:], *parts[:cut]]) for cut in range(len(parts))]
