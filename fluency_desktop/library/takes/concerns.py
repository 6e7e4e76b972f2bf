"""Why a take needs the teacher's look. Lists, counts, banners and grades all go by this one definition."""

from enum import StrEnum
from functools import cache


class Flag(StrEnum):
    """Something about a take's sound that its analysis does not show. Measuring again never clears one."""

    PLAYED_BACK = "played_back"
    SHARED_RECORDING = "shared_recording"
    FLAGGED_AT_HOME = "flagged_at_home"  # by a hand-in, for a reason that is none of the others


class Concern(StrEnum):
    """The most pressing first."""

    NO_STUDENT = "no_student"
    RATERS_DIFFER = "raters_differ"
    UNSCORED = "unscored"
    PLAYED_BACK = Flag.PLAYED_BACK.value
    SHARED_RECORDING = Flag.SHARED_RECORDING.value
    FLAGGED_AT_HOME = Flag.FLAGGED_AT_HOME.value
    DOUBTFUL = "doubtful"
    NO_TEXT = "no_text"


# The rest is SQL on `take_details`. The teacher's own score settles all but whose a take is, and a label
# settles all but a dispute between the raters.
_UNRATED = "override IS NULL AND label IS NULL"
_ALWAYS = {Concern.NO_STUDENT: "student_id IS NULL", Concern.RATERS_DIFFER: "disputed AND override IS NULL"}
_WHILE_UNRATED = {
    Concern.UNSCORED: "score IS NULL",
    **{Concern(flag.value): f"flag IS '{flag}'" for flag in Flag},
    Concern.DOUBTFUL: "doubtful",
    Concern.NO_TEXT: "text IS NULL",
}
_CONDITIONS = _ALWAYS | {concern: f"{sql} AND {_UNRATED}" for concern, sql in _WHILE_UNRATED.items()}
# Any of the conditions, with their shared part tested once: lists ask this of every take.
NEEDS_A_LOOK = f"({' OR '.join(_ALWAYS.values())} OR {_UNRATED} AND ({' OR '.join(_WHILE_UNRATED.values())}))"
CONCERN_BITS = " + ".join(f"({_CONDITIONS[concern]}) * {1 << bit}" for bit, concern in enumerate(Concern))
# Such a take makes a poor anchor, whatever the teacher has made of it.
IS_SUSPECT = "(doubtful OR flag IS NOT NULL OR stretch_start IS NOT NULL)"


@cache
def concerns_in(bits: int) -> tuple[Concern, ...]:
    return tuple(concern for bit, concern in enumerate(Concern) if bits >> bit & 1)
