"""Which takes came after their assignment's due date. Lateness is shown, and never changes a grade."""

from enum import StrEnum


class Timing(StrEnum):
    """Of a take whose time does not settle whether it is late."""

    UNKNOWN = "unknown"  # its time may be that of the teacher's download
    LATE = "late"  # the system that it was handed in to says so


# SQL on `takes` or `take_details`.
IS_LATE = f"""coalesce(timing IS '{Timing.LATE}'
    OR timing IS NULL AND recorded > (SELECT due FROM assignments AS own WHERE own.id = assignment_id), 0)"""
