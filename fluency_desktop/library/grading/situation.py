"""What is amiss with a student's work, so that their grade waits for the teacher."""

from enum import StrEnum

from msgspec import Struct

from fluency_desktop.concerns import Concern


class GapKind(StrEnum):
    NOTHING_HANDED_IN = "nothing_handed_in"
    MISSING = "missing"  # `count` sentences of `out_of`
    UNSCORED = "unscored"  # likewise
    STRAY_TAKES = "stray_takes"  # a sentence is missing, and a take is of no known sentence
    LATEST_UNSCORED = "latest_unscored"


class Gap(Struct, frozen=True, omit_defaults=True):
    kind: GapKind
    count: int = 0
    out_of: int = 0


class Situation(Struct, frozen=True):
    """A decision is stored with this, and lapses when it changes: a later take brings the question back."""

    takes: tuple[int, ...]
    gaps: tuple[Gap, ...]
    concerns: frozenset[Concern]  # of the takes that count

    @property
    def is_amiss(self) -> bool:
        return bool(self.gaps or self.concerns)

    def covers(self, now: "Situation") -> bool:
        return (self.takes, self.gaps) == (now.takes, now.gaps) and self.concerns >= now.concerns


# The others leave a gap.
HOLDING_CONCERNS = frozenset(Concern) - {Concern.NO_STUDENT, Concern.UNSCORED}
