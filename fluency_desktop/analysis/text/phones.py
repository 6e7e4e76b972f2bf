"""The sounds that the recogniser tells apart, and how written words become them."""

import ctypes
import re
import sys
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from piper_tts import espeakbridge
from piper_tts.phonemize_espeak import ESPEAK_DATA_DIR, EspeakPhonemizer

Phones = tuple[int, ...]

_VOWEL_NAMES = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
_CONSONANT_NAMES = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
NAMES = tuple(f"silence {_VOWEL_NAMES} {_CONSONANT_NAMES}".split())
SILENCE = 0
VOWELS = frozenset(range(1, 1 + len(_VOWEL_NAMES.split())))

# eSpeak NG keeps global state: whoever calls it, the demo voice included, holds this lock.
ESPEAK_LOCK = threading.RLock()

_IPA = {
    "aɪ": "AY", "aʊ": "AW", "eɪ": "EY", "oʊ": "OW", "əʊ": "OW", "ɔɪ": "OY", "tʃ": "CH", "dʒ": "JH",
    "iː": "IY", "ɜːɹ": "ER", "ɚɹ": "ER", "n̩": "AH N", "ɑ": "AA", "ɒ": "AA", "a": "AE", "æ": "AE", "ʌ": "AH",
    "ə": "AH", "ɐ": "AH", "ɔ": "AO", "o": "AO", "ɛ": "EH", "e": "EH", "ɜ": "ER", "ɚ": "ER", "ɪ": "IH",
    "ᵻ": "IH", "i": "IY", "ʊ": "UH", "u": "UW", "b": "B", "d": "D", "ð": "DH", "f": "F", "ɡ": "G", "h": "HH",
    "k": "K", "x": "K", "l": "L", "ɬ": "L", "m": "M", "n": "N", "ŋ": "NG", "p": "P", "ɹ": "R", "r": "R",
    "s": "S", "ʃ": "SH", "t": "T", "ɾ": "T", "ʔ": "T", "θ": "TH", "v": "V", "w": "W", "j": "Y", "z": "Z",
    "ʒ": "ZH",
}  # fmt: skip
_IPA_SYMBOL = re.compile("|".join(sorted(_IPA, key=len, reverse=True)))

# Said alone, a word gets one form; in a sentence these have another that is just as right.
_OTHER_FORMS = {
    "a": "AH", "an": "AH N", "and": "AH N", "are": "ER", "as": "AH Z", "at": "AH T", "can": "K AH N",
    "for": "F ER", "from": "F R AH M", "had": "AH D", "has": "AH Z", "have": "AH V", "her": "ER",
    "him": "IH M", "his": "IH Z", "or": "ER", "the": "DH IY", "them": "DH AH M", "to": "T AH", "your": "Y ER",
    "read": "R EH D", "live": "L IH V", "lives": "L IH V Z", "lead": "L EH D", "wind": "W AY N D",
    "tear": "T IH R", "bow": "B AW", "row": "R AW", "close": "K L OW Z", "use": "Y UW Z",
    "either": "IY DH ER", "neither": "N IY DH ER", "tomato": "T AH M AA T OW", "can't": "K AA N T",
}  # fmt: skip


def named(names: str) -> Phones:
    return tuple(NAMES.index(name) for name in names.split())


def ipa_symbols(ipa: str) -> list[tuple[int, Phones]]:
    """Each sound of an IPA string, with the position at which it starts."""
    return [(match.start(), named(_IPA[match[0]])) for match in _IPA_SYMBOL.finditer(ipa)]


def count_syllables(phones: Iterable[int]) -> int:
    return sum(phone in VOWELS for phone in phones)


def run_on(before: Phones, word: Phones) -> tuple[Phones, ...]:
    """Another way to say a word straight after `before`: the "s" of "fish soup" is lost in the "sh"."""
    is_lost = len(word) > 2 and word[:1] == named("S") and before[-1:] == named("SH")
    return (word[1:],) if is_lost else ()


def to_ipa(words: Iterable[str]) -> dict[str, str]:
    """American pronunciations. Words go in one by one, since eSpeak joins short ones in a sentence."""
    with ESPEAK_LOCK:
        _start_espeak()
        espeakbridge.set_voice("en-us")
        return {
            word: re.sub(r"\([^)]*\)", "", "".join(clause[0] for clause in espeakbridge.get_phonemes(word)))
            for word in set(words)
        }


def pronounce(phrases: Iterable[str]) -> dict[str, list[Phones]]:
    """The ways to say each phrase of lower-case words, the usual one first."""
    distinct = set(phrases)
    ipa = to_ipa(word for phrase in distinct for word in phrase.split())
    sounds = {word: [p for _, phones in ipa_symbols(said) for p in phones] for word, said in ipa.items()}
    return {
        phrase: [tuple(phone for word in phrase.split() for phone in sounds[word])]
        + ([named(_OTHER_FORMS[phrase])] if phrase in _OTHER_FORMS else [])
        for phrase in distinct
    }


def espeak_data() -> Path:
    """On Windows, by its short name: eSpeak NG cannot open a path with accents, and ends the process."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(str(ESPEAK_DATA_DIR), 32_768)
        ctypes.windll.kernel32.GetShortPathNameW(short, short, len(short))
        return Path(short.value)
    return ESPEAK_DATA_DIR


@cache
def _start_espeak() -> None:
    EspeakPhonemizer(espeak_data())
