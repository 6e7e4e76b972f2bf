"""What is amiss with a student's work, so that their grade waits, and what the teacher decided about it."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from fluency_desktop.concerns import Concern
from fluency_desktop.library.storage.store import Record


class GapKind(StrEnum):
    NOTHING_HANDED_IN = "nothing_handed_in"
    MISSING = "missing"  # `count` sentences of `out_of`
    UNSCORED = "unscored"  # likewise
    ASKED_AGAIN = "asked_again"  # likewise
    STRAY_TAKES = "stray_takes"  # a sentence is missing, and a take is of no known sentence
    LATEST_UNSCORED = "latest_unscored"


class Gap(Struct, frozen=True, omit_defaults=True):
    kind: GapKind
    count: int = 0
    out_of: int = 0


class Situation(Struct, frozen=True):
    takes: tuple[int, ...]
    gaps: tuple[Gap, ...]
    concerns: frozenset[Concern]  # of the takes that count

    @property
    def is_amiss(self) -> bool:
        return bool(self.gaps or self.concerns)

    @property
    def needs_the_teacher(self) -> bool:
        return bool(
            self.takes and (self.concerns or any(g.kind is not GapKind.ASKED_AGAIN for g in self.gaps))
        )


# The others leave a gap.
HOLDING_CONCERNS = frozenset(Concern) - {Concern.NO_STUDENT, Concern.UNSCORED}


class Choice(StrEnum):
    AS_READ = "as_read"  # from the takes that have a score
    MISSING_AS_LOWEST = "missing_as_lowest"
    OWN_SCORE = "own_score"
    NO_GRADE = "no_grade"
    ASK_FOR_MORE = "ask_for_more"

    @property
    def uses_the_takes(self) -> bool:
        return self in (Choice.AS_READ, Choice.MISSING_AS_LOWEST)


class Decision(Record, frozen=True):
    id: int
    student_id: int
    situation: str  # a Situation, as JSON
    choice: Choice
    score: float | None

    @property
    def about(self) -> Situation:
        return msgspec.json.decode(self.situation, type=Situation)

    def fits(self, gaps: tuple[Gap, ...]) -> bool:
        return not self.choice.uses_the_takes or self.about.gaps == gaps

    def settles(self, now: Situation) -> bool:
        """A later take brings the question back, and so does a new concern about a take that is to count."""
        then = self.about
        is_new = self.choice.uses_the_takes and not now.concerns <= then.concerns
        return (then.takes, then.gaps) == (now.takes, now.gaps) and not is_new
