"""Grades, holds and decisions, in words."""

from textwrap import shorten

from fluency_desktop.library.grading.grades import Grade
from fluency_desktop.library.grading.situation import Choice, Gap, GapKind, Situation
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.translation import number, tr, tr_count, tr_in, tr_later

_OPENING_CHARACTERS = 80
_DECISIONS = {
    Choice.AS_READ: tr_later("Graded on what was scored"),
    Choice.MISSING_AS_LOWEST: tr_later("Sentences without a score count as 1"),
    Choice.OWN_SCORE: tr_later("The teacher’s own score"),
    Choice.NO_GRADE: tr_later("No grade, by the teacher’s choice"),
    Choice.ASK_FOR_MORE: tr_later("Waiting for the work that the teacher asked for"),
}


def grade_text(grade: Grade) -> str:
    """`Grade.text`, with its points as the locale writes them."""
    return (grade.step.name or number(grade.step.points, "g")) if grade.step else ""


def grade_note(grade: Grade) -> str:
    """Its hold or its decision; empty if it has neither."""
    if grade.decision:
        return tr(_DECISIONS[grade.decision.choice])
    if grade.is_held:
        return tr("Held: {reasons}", reasons=held_for(grade.situation))
    if grade.is_waiting:
        return tr("Waiting for another take")
    if not grade.step:
        return held_for(grade.situation)
    reasons = "; ".join(concern_reasons(grade.accepted))
    return reasons and tr("Heard and accepted by the teacher: {reasons}", reasons=reasons)


def change_text(grade: Grade) -> str:
    """What an exported grade would become."""
    today = grade.today or grade
    if today.step and today.out_of != grade.out_of and not today.step.name:
        return tr("{points:g} out of {out_of:g}", points=today.step.points, out_of=today.out_of)
    return grade_text(today) or (tr_in("grade", "held") if today.is_held else tr_in("no grade", "none"))


def change_line(grade: Grade) -> str:
    return tr(
        "{student}: {old} → {new}", student=grade.student.name, old=grade_text(grade), new=change_text(grade)
    )


def request_text(grade: Grade) -> str:
    """For the teacher to send to a student whose grade is waiting."""
    texts = dict.fromkeys(t.stored.text for t in grade.takes if t.stored.set_aside and t.stored.text)
    if grade.decision or len(texts) != 1:
        return tr("{student}, please record and send your reading again.", student=grade.student.name)
    opening = shorten(next(iter(texts)), _OPENING_CHARACTERS, placeholder="…")
    return tr("{student}, please record this again: “{text}”", student=grade.student.name, text=opening)


def held_for(situation: Situation) -> str:
    return "; ".join([*map(_gap, situation.gaps), *concern_reasons(situation.concerns)])


def _gap(gap: Gap) -> str:
    match gap.kind:
        case GapKind.NOTHING_HANDED_IN:
            return tr("Nothing handed in")
        case GapKind.MISSING if gap.out_of == 1:
            return tr("the reading is missing")
        case GapKind.MISSING:
            return tr_count(
                gap.out_of,
                "{some} of {count} sentence missing",
                "{some} of {count} sentences missing",
                some=gap.count,
            )
        case GapKind.UNSCORED if gap.out_of == 1:
            return tr("the reading could not be scored")
        case GapKind.UNSCORED:
            return tr_count(
                gap.out_of,
                "{some} of {count} sentence could not be scored",
                "{some} of {count} sentences could not be scored",
                some=gap.count,
            )
        case GapKind.ASKED_AGAIN:
            return tr("another take was asked for")
        case GapKind.STRAY_TAKES:
            return tr("a take of no known sentence")
        case GapKind.LATEST_UNSCORED:
            return tr("the latest take could not be scored")
