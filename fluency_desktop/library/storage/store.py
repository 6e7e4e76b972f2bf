"""The open library: reads from any thread, and writes as operations that can be undone."""

import json
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from fluency_desktop.library.storage import schema, scores, word_figures
from fluency_desktop.library.storage.errors import (
    DamagedLibraryError,
    LibraryError,
    OwnerDeletedError,
    explained,
)
from fluency_desktop.library.storage.files import AudioSource, AudioStore, audio_name
from fluency_desktop.library.storage.journal import Journal, RowChange
from fluency_desktop.paths import library_home
from fluency_desktop.translation import tr, tr_later

UNDO_STEPS = 200
_CANNOT_UNDO = tr_later("Undo is not possible for “{step}”, because later work depends on it.")
_CANNOT_REDO = tr_later("Redo is not possible for “{step}”, because later work depends on it.")

Parameters = Sequence[Any] | Mapping[str, Any]


class Record(Struct, frozen=True, array_like=True, gc=False):
    """A row whose fields are named after its columns. It holds plain values, so it makes no cycles."""


class Change(Struct, frozen=True):
    tables: frozenset[str]
    is_replacement: bool = False  # the whole library is another one, as after a restore

    def touches(self, *tables: str) -> bool:
        return not self.tables.isdisjoint(tables)


class _Step(Struct):
    caption: str
    changes: list[RowChange]
    group: object = None


class Operation:
    """The writing side of one transaction."""

    def __init__(self, connection: sqlite3.Connection, audio: AudioStore) -> None:
        self.execute, self.executemany = connection.execute, connection.executemany
        self._audio = audio
        self.also_changed: set[str] = set()  # tables that the journal does not watch

    def insert(self, table: str, **values: Any) -> int:
        columns, marks = ", ".join(values), ", ".join(f":{column}" for column in values)
        return self.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", values).lastrowid or 0

    def update(self, table: str, row: int, **values: Any) -> None:
        settings = ", ".join(f"{column} = ?" for column in values)
        if not self.execute(
            f"UPDATE {table} SET {settings} WHERE rowid = ?", [*values.values(), row]
        ).rowcount:
            raise OwnerDeletedError

    def delete(self, table: str, row: int) -> None:
        self.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])

    def keep_audio(self, name: str) -> str:
        """Lets rows refer to a file that `Library.store_audio` has stored. No sweep can run until they do."""
        self._audio.existing(name)
        self.execute("INSERT OR IGNORE INTO audio_files VALUES (?)", [name])
        return name


class Library:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home or library_home()
        self.audio = AudioStore(self.home / "audio")
        self.backups = self.home / schema.BACKUPS
        self._path = self.home / schema.DATABASE
        self._readers: deque[sqlite3.Connection] = deque()
        self._lock = threading.RLock()
        self._writing: tuple[int, Operation] | None = None
        self._undo: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._listeners: list[Callable[[Change], None]] = []
        self._closed = False
        with explained(self.home):
            self.home.mkdir(parents=True, exist_ok=True)
            self._writer = schema.connect(self._path)
            try:
                self._prepare()
            except BaseException:
                self._writer.close()
                raise

    def _prepare(self) -> None:
        # Starting afresh where the database was emptied or deleted would hide the loss.
        is_lost = not schema.version(self._writer) and any(self.backups.glob("*.sqlite"))
        if is_lost or (self.home / schema.DAMAGE_NOTE).exists():
            raise DamagedLibraryError(self.home)
        schema.require_known(self._writer)
        schema.choose_journal(self._writer, self.home)
        is_new = not schema.version(self._writer)
        schema.migrate(self._writer, self.backups)
        if is_new:
            self._writer.execute("UPDATE raters SET name = ? WHERE id = 1", [tr("Teacher")])
        self._journal = Journal(self._writer)
        self._seen = self._data_version()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._readers:
                self._readers.pop().close()
            self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """On a local disk it never waits for a writer. Inside an operation, it sees what that has written."""
        with explained(self.home):
            if self._own_operation():
                yield self._writer
                return
            try:
                connection = self._readers.pop()
            except IndexError:
                self._require_open()
                connection = schema.connect(self._path)
            try:
                yield connection
            finally:
                if self._closed:
                    connection.close()
                else:
                    self._readers.append(connection)

    def query(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self.reading() as connection:
            return [row[0] for row in connection.execute(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def columns(self, names: Sequence[str], source: str, parameters: Parameters = ()) -> list[list[Any]]:
        """For many rows. Each column comes as one text: row by row, each would wait for the interpreter."""
        arrays = ", ".join(f"json_group_array({name})" for name in names)
        [texts] = self.query(f"SELECT {arrays} FROM {source}", parameters)
        return [msgspec.json.decode(text) for text in texts]

    def records[R: Record](self, kind: type[R], source: str, parameters: Parameters = ()) -> list[R]:
        """`source` is all that follows FROM."""
        rows = self.query(f"SELECT {', '.join(kind.__struct_fields__)} FROM {source}", parameters)
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    def record[R: Record](self, kind: type[R], table: str, row: int) -> R:
        if not (found := self.records(kind, f"{table} WHERE id = ?", [row])):
            raise LibraryError(tr("This is no longer in the library."))
        return found[0]

    def setting(self, key: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM settings WHERE key = ?", [key])
        return default if stored is None else json.loads(stored)

    def set_setting(self, key: str, value: Any) -> None:
        with self.operation() as operation:
            operation.execute("REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])
            operation.also_changed.add("settings")

    # Writing

    @contextmanager
    def operation(self, caption: str | None = None, *, group: object = None) -> Iterator[Operation]:
        """One transaction; an operation inside another becomes part of it.

        With a caption it is a step of undo. Those in a row with the same `group` are saved one by one, but
        undone together.
        """
        if outer := self._own_operation():
            yield outer
            return

        def remember(changes: list[RowChange]) -> None:
            if not (caption and changes):
                return
            self._redo.clear()
            if group is not None and self._undo and self._undo[-1].group == group:
                self._undo[-1].changes += changes
            else:
                self._undo.append(_Step(caption, changes, group))

        with self._transaction(remember) as operation:
            yield operation

    def expect_audio(self, names: Iterable[str]) -> None:
        """Lists files before they are written, so that the sweep finds any whose rows never follow."""
        with self.operation() as operation:
            operation.executemany("INSERT OR IGNORE INTO audio_files VALUES (?)", zip(names))

    def store_audio(self, sources: Sequence[AudioSource]) -> list[str]:
        """Their names, for `Operation.keep_audio`. They are copied without holding up other writers."""
        self.expect_audio([audio_name(source) for source in sources])
        return [self.audio.put(source) for source in sources]

    @property
    def next_undo(self) -> str | None:
        return next((step.caption for step in reversed(self._undo.copy())), None)

    @property
    def next_redo(self) -> str | None:
        return next((step.caption for step in reversed(self._redo.copy())), None)

    def undo(self) -> str | None:
        """The caption of what was undone, or None if there was nothing."""
        return self._revert(self._undo, self._redo)

    def redo(self) -> str | None:
        return self._revert(self._redo, self._undo)

    def forget_history(self) -> None:
        """After an erasure: nothing of it stays in undo, or in the write-ahead log."""
        with self._lock, explained(self.home):
            self._undo.clear()
            self._redo.clear()
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def replace_contents(self, source: sqlite3.Connection) -> None:
        """Becomes a copy of an up-to-date database, in one transaction that other processes can follow."""
        with self._lock, explained(self.home):
            source.backup(self._writer)
            self.forget_history()
        self._announce(Change(self._journal.tables, is_replacement=True))

    def _revert(self, source: deque[_Step], target: deque[_Step]) -> str | None:
        with self._lock:
            if not source:
                return None
            step = source[-1]

            def move(changes: list[RowChange]) -> None:
                target.append(_Step(source.pop().caption, changes))

            try:
                with self._transaction(move):
                    if not self._journal.revert(step.changes):
                        raise sqlite3.IntegrityError
            except (sqlite3.IntegrityError, LibraryError) as error:
                if not isinstance(error.__cause__ or error, sqlite3.IntegrityError):
                    raise
                source.pop()
                refusal = _CANNOT_UNDO if source is self._undo else _CANNOT_REDO
                raise LibraryError(tr(refusal, step=step.caption)) from error
            return step.caption

    @contextmanager
    def _transaction(self, committed: Callable[[list[RowChange]], None]) -> Iterator[Operation]:
        with self._lock, explained(self.home):
            self._require_open()
            changes = self._journal.changes = []
            operation = Operation(self._writer, self.audio)
            self._writer.execute("BEGIN IMMEDIATE")
            self._writing = threading.get_ident(), operation
            try:
                with self._writer:
                    yield operation
                    word_figures.follow(self._writer, changes)
                    if scores.follow(self._writer, changes):
                        operation.also_changed.add("scores")
            finally:
                self._writing, self._journal.changes = None, []
            committed(changes)
        if tables := operation.also_changed | {change.table for change in changes}:
            self._announce(Change(frozenset(tables)))

    def _own_operation(self) -> Operation | None:
        writing = self._writing
        return writing[1] if writing and writing[0] == threading.get_ident() else None

    def _require_open(self) -> None:
        if self._closed:
            raise LibraryError(tr("The library has been closed."))

    # Telling others

    def subscribe(self, listener: Callable[[Change], None]) -> Callable[[], None]:
        """The listener is called on the thread that wrote. Calling the result unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def poll(self) -> None:
        """Announces writes by another program, such as the command line. It never waits."""
        if not self._lock.acquire(blocking=False):
            return
        try:
            self._require_open()
            with explained(self.home):
                seen, self._seen = self._seen, self._data_version()
        finally:
            self._lock.release()
        if seen != self._seen:
            self._announce(Change(self._journal.tables))

    def _data_version(self) -> int:
        return int(self._writer.execute("PRAGMA data_version").fetchone()[0])

    def _announce(self, change: Change) -> None:
        for listener in list(self._listeners):
            listener(change)
