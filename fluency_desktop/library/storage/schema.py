"""Opens the database and brings it up to date. Its version is the number of its last migration."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from fluency_desktop.library.storage.errors import NewerLibraryError
from fluency_desktop.library.storage.files import is_on_local_disk, replacing
from fluency_desktop.library.storage.migrations.facts import store_facts

DATABASE = "library.sqlite"
BACKUPS = "backups"
DAMAGE_NOTE = "library.damaged"  # left by a check that failed, so that the next start offers a repair
MIGRATIONS = Path(__file__).with_name("migrations")
_CODE_STEPS = {3: store_facts}  # each runs after the SQL of its number
_BUSY_SECONDS = 30


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    # secure_delete: a deleted student's name must not linger in the file's free pages.
    # fullfsync: on macOS a plain sync leaves the data in the drive's cache, which a power cut empties.
    for pragma in ("foreign_keys", "recursive_triggers", "secure_delete", "fullfsync"):
        connection.execute(f"PRAGMA {pragma} = ON")
    return connection


def choose_journal(connection: sqlite3.Connection, folder: Path) -> None:
    """WAL lets pages read during a write, but needs shared memory, which a network share cannot give."""
    connection.execute(f"PRAGMA journal_mode = {'WAL' if is_on_local_disk(folder) else 'DELETE'}")
    connection.execute("PRAGMA synchronous = EXTRA")


def version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrations() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in sorted(MIGRATIONS.glob("[0-9]*.sql"))}


def require_known(connection: sqlite3.Connection) -> None:
    if version(connection) > max(migrations()):
        raise NewerLibraryError


def migrate(connection: sqlite3.Connection, backups: Path | None = None, up_to: int | None = None) -> None:
    """All the missing steps or none, after a copy of the database has been put in `backups`."""
    require_known(connection)
    steps, found = migrations(), version(connection)
    target = up_to or max(steps)
    if found >= target:
        return
    if found and backups:
        copy_database(connection, backups / f"before-update-{found}.sqlite")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another process may have migrated meanwhile.
        for number in [number for number in steps if version(connection) < number <= target]:
            for statement in _statements(steps[number].read_text(encoding="utf-8")):
                connection.execute(statement)
            if number in _CODE_STEPS:
                _CODE_STEPS[number](connection)
            connection.execute(f"PRAGMA user_version = {number}")


def copy_database(connection: sqlite3.Connection, path: Path) -> None:
    """A consistent copy in one file, even while others write."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial, closing(connect(partial)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def tables(connection: sqlite3.Connection) -> list[str]:
    sql = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in connection.execute(sql)]


def audio_columns(connection: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each table and column that names files of the audio store."""
    return columns_referring_to(connection, "audio_files")


def columns_referring_to(connection: sqlite3.Connection, parent: str) -> list[tuple[str, str]]:
    sql = 'SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = ?'
    return [(t, column) for t in tables(connection) for (column,) in connection.execute(sql, [t, parent])]


def is_sound(connection: sqlite3.Connection, table: str | None = None) -> bool:
    try:
        return bool(connection.execute(f"PRAGMA integrity_check({table or 1})").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        raise


def _statements(script: str) -> Iterator[str]:
    """One by one, since `executescript` would commit the transaction that makes a migration atomic."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
