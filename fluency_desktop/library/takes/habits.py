"""A learner's daily goal and her own records. Nothing here compares her with anyone else."""

from dataclasses import dataclass
from datetime import date, timedelta

from fluency_desktop.library.storage.store import Library

DAILY_GOAL = 5  # scored takes
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Habits:
    today: date
    takes: dict[date, int]  # of the days that have any

    @property
    def takes_today(self) -> int:
        return self.takes.get(self.today, 0)

    @property
    def last_week(self) -> list[tuple[date, int]]:
        """Seven days that end with today."""
        days = (self.today - ago * _DAY for ago in reversed(range(7)))
        return [(day, self.takes.get(day, 0)) for day in days]

    @property
    def most_in_a_day(self) -> int:
        return max(self.takes.values(), default=0)

    @property
    def most_days_in_a_row(self) -> int:
        """The longest ever, so that a missed day takes nothing away."""
        runs: dict[date, int] = {}
        for day in sorted(self.takes):
            runs[day] = runs.get(day - _DAY, 0) + 1
        return max(runs.values(), default=0)


def habits_of(library: Library, learner: int | None) -> Habits:
    """Any scored take in her own voice counts, however low its score, and so does class work."""
    rows = library.query(
        """SELECT date(recorded, 'unixepoch', 'localtime') AS day, count(*)
        FROM takes JOIN scores ON take_id = id
        WHERE student_id = ? AND flag IS NULL AND day NOT NULL GROUP BY day""",
        [learner],
    )
    return Habits(date.today(), {date.fromisoformat(day): count for day, count in rows})
