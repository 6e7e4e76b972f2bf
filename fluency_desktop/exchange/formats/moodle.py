"""Moodle's offline grading worksheet. Its headings follow the site's language, and their order does not."""

import re
from collections.abc import Callable, Iterable

from fluency_desktop.exchange.formats.grade_column import Barrier, GradeColumn, Place, amount
from fluency_desktop.exchange.formats.spreadsheets import as_text
from fluency_desktop.exchange.formats.table_words import word_lists, word_set
from fluency_desktop.exchange.formats.tables import Row, TableError, heading_key
from fluency_desktop.translation import tr

COLUMNS = {name: word_lists("roster")[name] for name in ("name", "number", "email")} | word_lists("moodle")
_PARTICIPANT = re.compile(r"\D+(\d+)")
# Older versions write three spaces for each line break of a cell.
_SCALE_BREAK = re.compile(r"\s*\n\s*|\s{3,}")
_DATE = re.compile(r"-|(?=.*\d{4})\D*(\d+\D+){3,}\d+\D*")
_ENGLISH_DATE = re.compile(r"(?i)[a-z]+day, (?:\d+ [a-z]+|[a-z]+ \d+,?) \d{4}, \d+:\d\d(?:\s[ap]m)?")


def participant_rows(rows: list[Row]) -> list[Row]:
    """Those under the headings that are a participant's. Another kind of table has none."""
    account = rows[0].columns(COLUMNS).get("account", 0)
    return [row for row in rows[1:] if _PARTICIPANT.fullmatch(row.get(account))]


def read_worksheet(headings: Row, rows: list[Row], file_name: str) -> GradeColumn:
    column = headings.columns(COLUMNS)

    def matching(places: Iterable[int], fits: Callable[[str], object]) -> list[int]:
        return [n for n in places if all(fits(row.get(n)) for row in rows)]

    # Identifier, name, …, group, grade, maximum or scale, workflow, can be changed, …, modified, feedback.
    width, answers = len(headings.cells), word_set("moodle_cells", "yes", "no")
    yes_or_no = matching(range(3, width), lambda cell: heading_key(cell) in answers)
    dated = matching(range(3, width), _DATE.fullmatch)
    alike = [n for n in range(2, max(yes_or_no or dated, default=0)) if len({r.get(n) for r in rows}) == 1]
    limits = matching(alike, lambda cell: amount(cell) is not None or _SCALE_BREAK.search(cell))
    limit = column.get("maximum", column.get("scale", max(limits, default=None)))
    if limit is None:
        raise TableError(
            tr(
                "“{name}” has no “Grade” and “Maximum Grade” columns. In Moodle, give the assignment a "
                "maximum grade, and download the worksheet again.",
                name=file_name,
            )
        )
    grade, account = column.get("grade", limit - 1), column.get("account", 0)
    lock = column.get("lock", min((n for n in yes_or_no if n > limit), default=None))
    dates = [column["modified"]] if "modified" in column else [n for n in dated if n > limit]
    modified = max(dates, default=None)
    feedback = column.get("feedback", modified + 1 if modified and modified + 1 < width else None)
    name = column.get("name", 1)
    kept = sorted({account, name, limit, *dates} - {grade})
    before, after = [n for n in kept if n < grade], [n for n in kept if n > grade]

    def place(row: Row) -> Place:
        is_locked = heading_key(row.get(lock)) in word_set("moodle_cells", "no")
        return Place(
            account=re.sub(r"\D", "", row.get(account)),
            name=row.get(name),
            email=row.get(column.get("email")) or next((c for c in row.cells[:grade] if "@" in c), ""),
            number=row.get(column.get("number")),
            grade=row.get(grade),
            before=[as_text(row.get(n)) for n in before],
            after=[as_text(row.get(n)) for n in after],
            barrier=Barrier.LOCKED if is_locked else None,
            is_stale=not _is_understood(row.get(modified)),
            feedback=row.cells[feedback] if feedback and row.get(feedback) else "",
        )

    most = rows[0].get(limit)
    is_scale = limit == column.get("scale") or ("maximum" not in column and amount(most) is None)
    return GradeColumn(
        head=[[headings.get(n) for n in (*before, grade, *after)]],
        places=[*map(place, rows)],
        maximum="" if is_scale else most,
        scale=tuple(_SCALE_BREAK.split(most)) if is_scale else (),
        feedback_heading=headings.get(feedback),
        groups=frozenset(row.get(column["team"]) for row in rows) if "team" in column else frozenset(),
        other_cells=frozenset(row.get(n) for row in rows for n in range(2, grade) if n != name),
        lacks_dates=modified is None,
        hides_locks=lock is None and bool(dates) and limit + 1 not in dated,
    )


def _is_understood(modified: str) -> bool:
    """Moodle writes the date in the site's language, but reads it back only in English."""
    return modified in ("", "-") or bool(_ENGLISH_DATE.fullmatch(modified))
