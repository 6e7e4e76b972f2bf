"""What the teacher is told about a class list, in the window and on the command line."""

from fluency_desktop.exchange.formats.rosters.records import Doubt, Roster, Why
from fluency_desktop.exchange.importing.enrolment import Enrolment
from fluency_desktop.translation import listing, tr, tr_count, tr_later

_IDS_LISTED = 10
_WHY = {
    Why.TITLE: tr_later("a title"),
    Why.HEADINGS: tr_later("the headings again"),
    Why.SUBHEADING: tr_later("a subheading"),
    Why.TOTAL: tr_later("a total"),
    Why.REMARK: tr_later("not a name"),
    Why.TEST_STUDENT: tr_later("not a real student"),
    Why.NO_NAME: tr_later("no name"),
    Why.TWICE: tr_later("listed twice"),
    Why.BY_CHOICE: tr_later("your choice"),
}
_QUESTIONS = {
    Doubt.NO_NAMES: tr_later("The list does not show which column holds the names."),
    Doubt.SEVERAL_NAMES: tr_later(
        "Several columns hold names. They may be lists side by side, parts of one name, or other people."
    ),
}


def why_text(why: Why) -> str:
    return tr(_WHY[why])


def doubt_text(doubt: Doubt) -> str:
    return tr(_QUESTIONS[doubt])


def outcome_lines(outcome: Enrolment) -> list[str]:
    lines = [tr_count(outcome.added, "Added {count} student.", "Added {count} students.")]
    if count := outcome.elsewhere:
        lines.append(
            tr_count(
                count,
                "{count} is in another class too, and keeps their history.",
                "{count} are in another class too, and keep their history.",
            )
        )
    if count := outcome.known:
        lines.append(
            tr_count(count, "{count} was in the class already.", "{count} were in the class already.")
        )
    return lines


def refused_id_lines(outcome: Enrolment) -> list[str]:
    lines = [
        tr(
            "{student} is left without the id {id}, since {other} has it.",
            student=entry.name,
            id=entry.number,
            other=holder.name,
        )
        for entry, holder in outcome.refused_ids[:_IDS_LISTED]
    ]
    if more := len(outcome.refused_ids) - len(lines):
        lines.append(tr_count(more, "So is {count} more student.", "So are {count} more students."))
    advice = tr("Correct the wrong id in Classes or, if two are one person, merge them there.")
    return [*lines, advice] if lines else []


def notes(roster: Roster) -> list[str]:
    lines = []
    if spoilt := roster.spoilt_ids:
        lines.append(
            tr_count(
                len(spoilt),
                "{count} id is left out, since a spreadsheet has rounded or changed it ({example}). "
                "To keep it, export the list again, and do not save it from Excel as CSV.",
                "{count} ids are left out, since a spreadsheet has rounded or changed them ({example}). "
                "To keep them, export the list again, and do not save it from Excel as CSV.",
                example=spoilt[0],
            )
        )
    if shared := roster.shared_ids:
        lines.append(
            tr_count(
                len(shared),
                "{count} id is left out, since different students have it ({example}).",
                "{count} ids are left out, since different students have the same one ({example}).",
                example=shared[0],
            )
        )
    if sheets := roster.unread_sheets:
        lines.append(
            tr_count(
                len(sheets),
                "The sheet {names} is not read.",
                "The sheets {names} are not read.",
                names=listing(sheets),
            )
        )
    if roster.maybe_classes is not None:
        heading = roster.columns[roster.maybe_classes].heading
        lines.append(
            tr("All go into one class. If “{heading}” names classes, mark that column so.", heading=heading)
        )
    return lines
