"""Grades, holds and decisions, in words."""

from fluency_desktop.library.grading.grades import Choice, Grade
from fluency_desktop.library.grading.situation import Gap, GapKind, Situation
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.translation import number, tr, tr_count, tr_later

_DECISIONS = {
    Choice.AS_READ: tr_later("Graded on what was scored"),
    Choice.MISSING_AS_LOWEST: tr_later("Sentences without a score count as 1"),
    Choice.OWN_SCORE: tr_later("The teacher’s own score"),
    Choice.NO_GRADE: tr_later("No grade, by the teacher’s choice"),
}


def grade_text(grade: Grade) -> str:
    """`Grade.text`, with its points as the locale writes them."""
    return (grade.step.name or number(grade.step.points, "g")) if grade.step else ""


def grade_note(grade: Grade) -> str:
    """Its hold or its decision; empty if it has neither."""
    if grade.decision:
        return tr(_DECISIONS[grade.decision.choice])
    return (
        tr("Held: {reasons}", reasons=_reasons(grade.situation))
        if grade.is_held
        else _reasons(grade.situation)
    )


def _reasons(situation: Situation) -> str:
    return "; ".join([*map(_gap, situation.gaps), *concern_reasons(situation.concerns)])


def _gap(gap: Gap) -> str:
    match gap.kind:
        case GapKind.NOTHING_HANDED_IN:
            return tr("Nothing handed in")
        case GapKind.MISSING if gap.out_of == 1:
            return tr("the sentence is missing")
        case GapKind.MISSING:
            return tr_count(
                gap.out_of,
                "{some} of {count} sentence missing",
                "{some} of {count} sentences missing",
                some=gap.count,
            )
        case GapKind.UNSCORED if gap.out_of == 1:
            return tr("the sentence could not be scored")
        case GapKind.UNSCORED:
            return tr_count(
                gap.out_of,
                "{some} of {count} sentence could not be scored",
                "{some} of {count} sentences could not be scored",
                some=gap.count,
            )
        case GapKind.STRAY_TAKES:
            return tr("a take of no known sentence")
        case GapKind.LATEST_UNSCORED:
            return tr("the latest take could not be scored")
