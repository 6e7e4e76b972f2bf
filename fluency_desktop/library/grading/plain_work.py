"""Finds the work that needs no judgement, so that SQLite can sum it up. Reading each take is far slower."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from fluency_desktop.analysis.measuring import BETWEEN_SENTENCES
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import IS_BEYOND_DOUBT


class Work(NamedTuple):
    """A student's takes for an assignment."""

    assignment_id: int
    student_id: int
    takes: list[int]
    is_plain: bool  # one take of each text, with a score and no concern, and no decision about them
    figures: Sequence[Any]


def summed_work(library: Library, condition: str, value: object, figures: Sequence[str]) -> Iterator[Work]:
    """`figures` are SQL aggregates over `take_details`. `condition` chooses by assignment or by student."""
    is_sound = f"""{IS_BEYOND_DOUBT} AND NOT set_aside AND text IS (
        SELECT text FROM sentences AS s
        WHERE s.id = sentence_id AND s.assignment_id = take_details.assignment_id
    )"""
    sums = [
        "assignment_id",
        "student_id",
        "group_concat(id)",
        f"iif(min({is_sound}) AND count(*) = count(DISTINCT sentence_id), count(*), -1)",
        *figures,
    ]
    names = [f"c{place}" for place in range(len(sums))]
    source = f"""(SELECT {", ".join(map(" AS ".join, zip(sums, names, strict=True)))} FROM take_details
        WHERE {condition} AND student_id IS NOT NULL AND assignment_id IS NOT NULL GROUP BY 1, 2)"""
    columns = library.columns(names, source, [value])
    decided = set(
        library.query(f"SELECT assignment_id, student_id FROM grade_decisions WHERE {condition}", [value])
    )
    sizes = _sizes(library, set(columns[0]))
    for row, student, takes, sound, *sums in zip(*columns, strict=True):
        is_plain = sound == sizes.get(row) and (row, student) not in decided
        yield Work(row, student, msgspec.json.decode(f"[{takes}]"), is_plain, sums)


def _sizes(library: Library, assignment_ids: set[int]) -> dict[int, int]:
    """How many texts each has. Left out is one where a take of one text could count for another too."""
    texts = defaultdict(list)
    source = "sentences WHERE assignment_id IN (SELECT value FROM json_each(?))"
    for row, text in zip(
        *library.columns(["assignment_id", "text"], source, [str([*assignment_ids])]), strict=True
    ):
        texts[row].append(text)
    return {
        row: len(own)
        for row, own in texts.items()
        if len(set(own)) == len(own) and (len(own) == 1 or not any(BETWEEN_SENTENCES in text for text in own))
    }
