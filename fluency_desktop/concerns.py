"""Why a take needs the teacher's look: the one list that analysis, library, pages and exports go by."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache


class Concern(StrEnum):
    """The most pressing first. The library stores sets of them by `bit`, so a new one goes at the end."""

    NO_STUDENT = "no_student"
    RATERS_DIFFER = "raters_differ"
    UNSCORED = "unscored"
    PLAYED_BACK = "played_back"
    COPY = "copy"
    SYNTHETIC_VOICE = "synthetic_voice"
    FLAGGED_AT_HOME = "flagged_at_home"
    ANOTHER_VOICE = "another_voice"
    CUT_OFF = "cut_off"
    TEXT_MISSING = "text_missing"
    OUT_OF_ORDER = "out_of_order"
    WRONG_WORDS = "wrong_words"
    WEAK_MATCH = "weak_match"
    HEAVY_NOISE = "heavy_noise"
    UNSURE = "unsure"  # analysis format 1 did not say why
    NO_TEXT = "no_text"
    STOPPED_EARLY = "stopped_early"

    @property
    def bit(self) -> int:
        return _BITS[self]


_BITS = {concern: 1 << place for place, concern in enumerate(Concern)}


def bits_of(concerns: Iterable[Concern]) -> int:
    return sum({concern.bit for concern in concerns})


@cache
def concerns_in(bits: int) -> tuple[Concern, ...]:
    return tuple(concern for concern in Concern if bits & concern.bit)


def in_order(concerns: Iterable[Concern]) -> tuple[Concern, ...]:
    """Each once."""
    return concerns_in(bits_of(concerns))
