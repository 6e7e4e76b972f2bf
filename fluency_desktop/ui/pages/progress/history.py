"""What the Progress page shows of a learner's takes."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date

from fluency_desktop.library.takes.practice import (
    PracticeTake,
    Standing,
    standings,
)


@dataclass(frozen=True)
class History:
    """A learner's takes, oldest first, with what the page shows of the scored ones."""

    takes: list[PracticeTake]
    standings: dict[str | None, Standing]
    firsts: dict[str | None, PracticeTake]  # of each text
    scores: list[float]
    days: dict[int, float]  # where each day starts in `scores`, and when

    @classmethod
    def of(cls, takes: list[PracticeTake]) -> History:
        scored = [found for found in takes if found.score is not None]
        days: dict[int, float] = {}
        first = 0
        while first < len(scored):
            days[first] = scored[first].recorded
            its_date = date.fromtimestamp(days[first])
            first = bisect_right(
                scored, its_date, first, key=lambda found: date.fromtimestamp(found.recorded)
            )
        firsts = {found.text: found for found in reversed(scored)}
        return cls(takes, standings(scored), firsts, [found.value or 0 for found in scored], days)
