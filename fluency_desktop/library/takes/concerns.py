"""Which concerns a stored take has, and which of them the teacher has yet to deal with."""

from enum import StrEnum

from fluency_desktop.concerns import Concern, bits_of


class Flag(StrEnum):
    """A concern about a take's sound that measuring again never clears."""

    PLAYED_BACK = Concern.PLAYED_BACK.value
    COPY = Concern.COPY.value  # of a take that is not on record in `copies`
    FLAGGED_AT_HOME = Concern.FLAGGED_AT_HOME.value  # by a hand-in, for a reason that is none of the others

    @property
    def concern(self) -> Concern:
        return Concern(self.value)


# The rest is SQL on `take_details`.
_FLAG_BIT = " | ".join(f"(flag IS '{flag}') * {flag.concern.bit}" for flag in Flag)
# One student's two takes are no copies, nor is a take that nobody has claimed yet.
COPIES = """copies JOIN takes own ON own.id = copies.take_id LEFT JOIN takes other ON other.id = other_id
    WHERE (other_id IS NULL OR own.student_id != other.student_id)"""
# What the app found, whatever the teacher has made of it.
FOUND_BITS = f"(found | {_FLAG_BIT} | (id IN (SELECT take_id FROM {COPIES})) * {Concern.COPY.bit})"
_CIRCUMSTANCES = {
    Concern.RATERS_DIFFER: "disputed",
    Concern.UNSCORED: "score IS NULL",
    Concern.NO_TEXT: "text IS NULL",
}
_ALL_BITS = " | ".join([FOUND_BITS, *(f"({sql}) * {c.bit}" for c, sql in _CIRCUMSTANCES.items())])
# A rater hears how fluent a take is, but is shown neither its student nor its concerns.
_SETTLED_BY_A_LABEL = bits_of([Concern.UNSCORED, Concern.HEAVY_NOISE, Concern.UNSURE, Concern.NO_TEXT])
# The teacher's own score, or asking for another take, settles all but whose a take is.
OPEN_BITS = f"""((student_id IS NULL) * {Concern.NO_STUDENT.bit}
    | CASE WHEN override IS NULL AND NOT set_aside
    THEN ({_ALL_BITS}) & ~accepted & ~((label IS NOT NULL) * {_SETTLED_BY_A_LABEL}) ELSE 0 END)"""
NEEDS_A_LOOK = f"({OPEN_BITS} != 0)"
# It has no concern, open or dealt with. This is quicker to tell than which it has.
IS_BEYOND_DOUBT = f"""NOT (found OR flag IS NOT NULL OR id IN (SELECT take_id FROM copies)
    OR {" OR ".join(_CIRCUMSTANCES.values())})"""
# Such a take makes a poor anchor.
IS_SUSPECT = f"({FOUND_BITS} != 0 OR stretch_start IS NOT NULL)"
