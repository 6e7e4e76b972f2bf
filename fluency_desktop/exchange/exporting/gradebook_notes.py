"""What the teacher is told about a file for Moodle or Canvas, in the window and on the command line."""

from fluency_desktop.exchange.exporting.gradebooks import Fate, Filled, Outcome
from fluency_desktop.exchange.formats.grade_column import Barrier
from fluency_desktop.exchange.importing.downloads import Origin
from fluency_desktop.messages.grades import grade_note
from fluency_desktop.translation import tr, tr_count, tr_later

_FATES: dict[Fate | Barrier, str] = {
    Fate.FILLED: tr_later("Filled in"),
    Fate.STALE: tr_later("Filled in, but skipped unless you tick the option"),
    Fate.SAME: tr_later("There already"),
    Fate.NO_ROW: tr_later("Left out: no row is surely theirs, so enter it by hand"),
    Fate.GROUP: tr_later("Left out: a group’s work, so enter it by hand"),
    Barrier.LOCKED: tr_later("Left out: locked or overridden in Moodle"),
    Barrier.EXCUSED: tr_later("Left out: excused in Canvas"),
    Barrier.NOT_ASSIGNED: tr_later("Left out: not assigned to them, or still anonymous"),
}


def fate_text(outcome: Outcome) -> str:
    if outcome.fate is Fate.HELD:
        return tr("Left out. {why}", why=grade_note(outcome.grade))
    if outcome.fate is Fate.FILLED and outcome.before:
        return tr("Filled in, in place of {grade}", grade=outcome.before)
    return tr(_FATES[outcome.fate])


def is_left_out(outcome: Outcome) -> bool:
    return not outcome.is_filled and outcome.fate is not Fate.SAME


def summary(filled: Filled) -> list[str]:
    written, replaced, same = len(filled.written), filled.replaced, len(filled.grades(Fate.SAME))
    left_out = sum(map(is_left_out, filled.outcomes))
    lines = [tr_count(written, "{count} grade is filled in.", "{count} grades are filled in.")]
    if replaced:
        lines.append(tr_count(replaced, "{count} replaces another.", "{count} replace others."))
    if same:
        lines.append(tr_count(same, "{count} is there already.", "{count} are there already."))
    if left_out:
        lines.append(tr_count(left_out, "{count} is left out.", "{count} are left out."))
    return lines


def comments_note(filled: Filled) -> str:
    if not filled.resaved:
        sent = tr_count(filled.comments, "Your comment goes too.", "Your {count} comments go too.")
        return sent if filled.comments else ""
    return tr_count(
        filled.resaved,
        "{count} of these students has feedback in Moodle. If your comments go too, Moodle saves that "
        "feedback again as plain text, without its links, pictures or recordings.",
        "{count} of these students have feedback in Moodle. If your comments go too, Moodle saves that "
        "feedback again as plain text, without its links, pictures or recordings.",
    )


def warnings(filled: Filled) -> list[str]:
    """What the upload will skip or refuse."""
    lines = []
    if stale := filled.stale:
        lines.append(
            tr_count(
                stale,
                "Tick “Allow updating records that have been modified more recently in Moodle than in the "
                "spreadsheet”. Otherwise Moodle skips {count} student who was graded before.",
                "Tick “Allow updating records that have been modified more recently in Moodle than in the "
                "spreadsheet”. Otherwise Moodle skips {count} students who were graded before.",
            )
        )
    if filled.column.lacks_dates:
        lines.append(
            tr(
                "The worksheet has lost its “Last modified (grade)” column, without which Moodle refuses "
                "it. Download it again."
            )
        )
    if filled.column.hides_locks:
        lines.append(
            tr("The app cannot tell which grades are locked in this language. Moodle skips any that are.")
        )
    return lines


def how_to_upload(filled: Filled) -> str:
    if filled.book.origin is Origin.MOODLE:
        start = tr("In the Moodle assignment, choose “Upload grading worksheet”, and keep UTF-8 and commas.")
        newer = tr("Moodle skips anyone whom you have graded there since the download.")
        return start if filled.stale else f"{start} {newer}"
    if heading := filled.column.new_heading:
        return tr(
            "In Canvas’s Grades, choose “Import”. When it asks about “{heading}”, choose “A new assignment”.",
            heading=heading,
        )
    return tr("In Canvas’s Grades, choose “Import”. No other assignment is in the file, so none changes.")
