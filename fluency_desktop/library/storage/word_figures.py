"""Keeps a take's figures and concerns in step with the teacher's marks, inside the write that moved them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from fluency_desktop.analysis.running_record import RunningRecord, WordMark, carried_over
from fluency_desktop.analysis.stored import decode_analysis
from fluency_desktop.concerns import bits_of
from fluency_desktop.library.storage.journal import RowChange

_RECORD = """
    SELECT analysis, marked_words, last_word,
        (SELECT json_group_object(word, mark) FROM word_marks WHERE take_id = takes.id
            AND word_marks.text = json_extract(marked_words, '$[' || word || ']'))
    FROM takes JOIN analyses ON analyses.take_id = takes.id WHERE takes.id = ?
"""


def read_record(connection: sqlite3.Connection, take_id: int) -> RunningRecord | None:
    if not (row := connection.execute(_RECORD, [take_id]).fetchone()):
        return None
    stored, marked_words, last_word, marks = row
    analysis = decode_analysis(stored)
    if marked_words is None:
        return RunningRecord(analysis)
    marks = {int(word): WordMark(mark) for word, mark in json.loads(marks).items()}
    return carried_over(analysis, json.loads(marked_words), marks, last_word)


def word_columns(record: RunningRecord) -> dict[str, Any]:
    """All in a take's row that follows from its words."""
    return {
        "found": bits_of(record.analysis.concerns),
        **record.figures._asdict(),
        "stumbles": json.dumps(record.stumbled_words),
    }


def follow(connection: sqlite3.Connection, changes: Sequence[RowChange]) -> None:
    """Undo comes this way too, so that it is right even where the take was measured again in between."""
    takes = {c.row for c in changes if (c.table, c.kind) == ("takes", "update") and "marked" in c.before}
    if measured := [change.row for change in changes if change.table == "analyses"]:
        sql = "SELECT id FROM takes WHERE id IN (SELECT value FROM json_each(?)) AND marked"
        takes.update(*connection.execute(sql, [json.dumps(measured)]))
    _recount(connection, takes)


def mend(connection: sqlite3.Connection) -> None:
    """After a repair, which may have brought a take's row, its marks and its analysis from different days."""
    sql = """SELECT take_id, max(word_marks.created) FROM word_marks JOIN takes ON takes.id = take_id
        WHERE marked IS NULL GROUP BY 1"""
    for take_id, marked in connection.execute(sql).fetchall():
        if record := read_record(connection, take_id):
            words = json.dumps([word.text for word in record.words])
            connection.execute(
                "UPDATE takes SET marked = ?, marked_words = ? WHERE id = ?", [marked, words, take_id]
            )
    _recount(connection, [row for (row,) in connection.execute("SELECT id FROM takes WHERE marked")])


def _recount(connection: sqlite3.Connection, takes: Iterable[int]) -> None:
    for take_id in takes:
        if record := read_record(connection, take_id):
            columns = word_columns(record)
            settings = ", ".join(f"{name} = :{name}" for name in columns)
            connection.execute(f"UPDATE takes SET {settings} WHERE id = :id", {**columns, "id": take_id})
