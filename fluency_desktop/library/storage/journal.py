"""Notes each row that a write touches, in any table. Undo and refresh both follow from these notes."""

import sqlite3
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from fluency_desktop.library.storage import schema

# Never undone: scores are computed again, audio waits for the sweep, settings are not edits,
# and triggers keep the keys of the takes' sounds.
_UNWATCHED = ("scores", "audio_files", "settings", "sound_keys")


class RowChange(Struct, frozen=True):
    table: str
    row: int
    kind: Literal["insert", "update", "delete"]
    before: dict[str, Any]  # of an update, only the columns that changed


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.changes: list[RowChange] = []
        self._connection = connection
        self._columns: dict[str, list[str]] = {}
        connection.create_function("note_change", -1, self._note)
        for table in schema.tables(connection):
            if table not in _UNWATCHED:
                self._watch(table)

    @property
    def tables(self) -> frozenset[str]:
        return frozenset([*self._columns, *_UNWATCHED])

    def revert(self, changes: Sequence[RowChange]) -> bool:
        """False, and to be rolled back, if later work stands in the way or would be deleted with it."""
        execute = self._connection.execute
        execute("PRAGMA defer_foreign_keys = ON")
        for change in reversed(changes):
            names, values = [f'"{name}"' for name in change.before], list(change.before.values())
            noted = len(self.changes)
            if change.kind == "insert":
                execute(f"DELETE FROM {change.table} WHERE rowid = ?", [change.row])
            elif change.kind == "update":
                settings = ", ".join(f"{name} = ?" for name in names)
                execute(f"UPDATE {change.table} SET {settings} WHERE rowid = ?", [*values, change.row])
            else:
                execute(
                    f"INSERT INTO {change.table} (rowid, {', '.join(names)}) VALUES (?{', ?' * len(names)})",
                    [change.row, *values],
                )
            if len(self.changes) > noted + 1:
                return False
        return True

    def _watch(self, table: str) -> None:
        columns = [row[1] for row in self._connection.execute(f"PRAGMA table_info({table})")]
        self._columns[table] = columns
        old, new = (", ".join(f'{side}."{column}"' for column in columns) for side in ("old", "new"))
        for kind, arguments in (
            ("insert", "new.rowid"),
            ("update", f"new.rowid, {old}, {new}"),
            ("delete", f"old.rowid, {old}"),
        ):
            self._connection.execute(
                f"CREATE TEMP TRIGGER note_{kind}_{table} AFTER {kind} ON main.{table} "
                f"BEGIN SELECT note_change('{table}', '{kind}', {arguments}); END"
            )

    def _note(self, table: str, kind: Literal["insert", "update", "delete"], row: int, *values: Any) -> None:
        columns = self._columns[table]
        before = dict(zip(columns, values, strict=False))
        if kind == "update":
            after = dict(zip(columns, values[len(columns) :], strict=True))
            before = {column: value for column, value in before.items() if value != after[column]}
            if not before:
                return
        self.changes.append(RowChange(table, row, kind, before))
