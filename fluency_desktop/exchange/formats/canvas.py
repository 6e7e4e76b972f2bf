"""Canvas's gradebook export. Its headings are always English; its numbers follow the teacher's locale."""

import re
from dataclasses import dataclass

from fluency_desktop.exchange.formats.grade_column import Barrier, GradeColumn, Place, amount
from fluency_desktop.exchange.formats.spreadsheets import as_text
from fluency_desktop.exchange.formats.tables import Row, TableError, heading_key
from fluency_desktop.translation import tr

_STARTS = (["student", "id"], ["lastname", "firstname", "id"])
_ABOUT_STUDENTS = {"sisuserid", "sisloginid", "integrationid", "rootaccount", "section"}
_WITH_ID = re.compile(r"(.*)\s\((\d+)\)")
_TOTAL = re.compile(r"(?i)(?:current|final|override)\s(?:score|points|grade)")
_BARRIERS = {"ex": Barrier.EXCUSED, "na": Barrier.NOT_ASSIGNED}


def id_column(headings: Row) -> int | None:
    """None unless these are the headings of a Canvas gradebook."""
    keys = [heading_key(cell) for cell in headings.cells]
    start = next((start for start in _STARTS if keys[: len(start)] == start), None)
    return len(start) - 1 if start and "section" in keys else None


@dataclass(frozen=True)
class CanvasGradebook:
    headings: Row
    account: int  # the column of ids, which follows the names
    points_possible: Row
    students: list[Row]

    @classmethod
    def read(cls, rows: list[Row], account: int) -> CanvasGradebook:
        possible = next((row for row in rows if heading_key(row.get(0)) == "pointspossible"), None)
        if not possible:
            raise TableError(
                tr("This gradebook has lost its “Points Possible” row. Export it from Canvas again.")
            )
        return cls(rows[0], account, possible, [row for row in rows[1:] if row.get(account)])

    def assignments(self) -> dict[int, str]:
        """By column. Custom columns and totals have no id and no points, or are read-only."""
        found = {}
        for column in range(self._first_grade, len(self.headings.cells)):
            heading, points = self.headings.get(column), self.points_possible.get(column)
            with_id = _WITH_ID.fullmatch(heading)
            if amount(points) is not None or (with_id and not points):
                found[column] = with_id[1] if with_id else heading
        return found

    def grade_column(self, column: int | None, name: str, out_of: float) -> GradeColumn:
        """Without `column`, a new one. No other goes back, since Canvas would save each of its cells."""
        about = range(self._first_grade)
        heading = self._new_heading(name) if column is None else self.headings.get(column)
        maximum = f"{out_of:g}" if column is None else self.points_possible.get(column)
        known = self.headings.columns({"number": ["sisuserid", "id"], "email": ["sisloginid"]})
        places = [
            Place(
                account=row.get(self.account).removesuffix(".0"),
                name=", ".join(row.get(n) for n in range(self.account)),
                email=row.get(known.get("email")),
                number=row.get(known["number"]),
                grade=row.get(column),
                before=[as_text(row.get(n)) for n in about],
                after=[],
                barrier=_BARRIERS.get(heading_key(row.get(column))),
            )
            for row in self.students
        ]
        head = [
            [*map(self.headings.get, about), heading],
            [self.points_possible.cells[0], *[""] * (len(about) - 1), maximum],
        ]
        return GradeColumn(head, places, maximum, new_heading=heading if column is None else "")

    @property
    def _first_grade(self) -> int:
        later = range(self.account + 1, len(self.headings.cells) + 1)
        return next(n for n in later if heading_key(self.headings.get(n)) not in _ABOUT_STUDENTS)

    def _new_heading(self, name: str) -> str:
        """Canvas takes “(2)” for an id, “Final Score” for a total, and a name in use for that column."""
        base = _TOTAL.sub(lambda word: word[0].capitalize(), re.sub(r"(?<=\s)\((\d+)\)$", r"[\1]", name))
        taken = {*self.assignments().values(), *map(str.strip, self.headings.cells)}
        headings = [base, *(f"{base} [{number}]" for number in range(2, len(taken) + 2))]
        return next(heading for heading in headings if heading not in taken)
