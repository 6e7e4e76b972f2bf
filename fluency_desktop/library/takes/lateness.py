"""Which takes came after their assignment's due date. Lateness is shown, and never changes a grade."""

from enum import StrEnum


class Timing(StrEnum):
    """Of a take whose time does not settle whether it is late."""

    UNKNOWN = "unknown"  # its time may be that of the teacher's download
    LATE = "late"  # the system that it was handed in to says so


def is_late_for(due: str) -> str:
    """SQL on `takes` or `take_details`, given the SQL of the due date."""
    return f"coalesce(timing IS '{Timing.LATE}' OR timing IS NULL AND recorded > {due}, 0)"


IS_LATE = is_late_for("(SELECT due FROM assignments AS a WHERE a.id = assignment_id)")
