"""Rebuilds a damaged library from its latest automatic backup, and from whatever else is still sound."""

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.classes.assignments import add_assignment, find_assignment
from fluency_desktop.library.classes.classes import add_class, find_class
from fluency_desktop.library.storage import schema, scores, word_figures
from fluency_desktop.library.storage.errors import explained
from fluency_desktop.library.storage.files import replacing
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.labels import combine_labels
from fluency_desktop.library.takes.records import NewTake, add_takes, analysis_columns
from fluency_desktop.library.upkeep.backup import DAMAGED_SUFFIX, Backup, database_copies
from fluency_desktop.reasons import Reason
from fluency_desktop.translation import tr, tr_later

RECOVERED = tr_later("Recovered takes")
# No model made it, so it is measured again like any take from an earlier model.
_UNMEASURED = Analysis(Status.UNREADABLE, "", Reason.NOT_MEASURED)
# What tables from before schema 3 have become.
_HEIRS = {
    "attempts": {"takes", "word_marks", "copies", "fingerprints", "sound_keys"},
    "students": {"students", "enrolments"},
    "exported_grades": {"exported_grades", "standing_grades"},
}


class Repair(Struct, frozen=True):
    backup: Backup | None
    lost_tables: tuple[str, ...]  # these are as they were in the backup; the rest are up to date
    unclaimed: int  # audio files that no row knew any more, now in the class RECOVERED


def latest_sound_backup(home: Path) -> Backup | None:
    for backup in database_copies(home):
        with suppress(sqlite3.Error), closing(schema.connect(backup.path)) as copy:
            if 0 < schema.version(copy) <= max(schema.migrations()) and schema.is_sound(copy):
                return backup
    return None


def repair(home: Path) -> Repair:
    """The damaged database is kept among the backups, and no audio is deleted."""
    backup, database = latest_sound_backup(home), home / schema.DATABASE
    with explained(home):
        with replacing(database) as rebuilt:
            if backup:
                shutil.copyfile(backup.path, rebuilt)
            with closing(schema.connect(rebuilt)) as connection:
                connection.execute("PRAGMA foreign_keys = OFF")
                sound = _salvage(connection, database)
                had = _by_todays_names(schema.tables(connection), schema.version(connection))
                schema.migrate(connection)
                with connection:
                    connection.execute("BEGIN")
                    _mend_references(connection)
                # What a later version added was not there to be lost.
                lost = tuple(
                    t for t in schema.tables(connection) if t not in sound and (t in had or not sound)
                )
            (home / schema.BACKUPS).mkdir(exist_ok=True)
            kept = home / schema.BACKUPS / time.strftime(f"%Y-%m-%d-%H%M%S{DAMAGED_SUFFIX}")
            shutil.copyfile(database, kept)
            for log in ("-wal", "-shm", "-journal"):
                Path(f"{database}{log}").unlink(missing_ok=True)
        (home / schema.DAMAGE_NOTE).unlink(missing_ok=True)
    with Library(home) as library:
        return Repair(backup, lost, _reconcile(library, lost))


def _salvage(rebuilt: sqlite3.Connection, damaged_path: Path) -> set[str]:
    """Takes each table that passes SQLite's check from the damaged file, as it is newer than any backup.

    Returns them, by today's names.
    """
    sound: set[str] = set()
    with suppress(sqlite3.DatabaseError), closing(schema.connect(damaged_path)) as damaged:
        version = schema.version(damaged)
        schema.migrate(rebuilt, up_to=version)
        for table in schema.tables(rebuilt) if version == schema.version(rebuilt) else []:
            with suppress(sqlite3.DatabaseError), rebuilt:
                if schema.is_sound(damaged, table):
                    rows = damaged.execute(f"SELECT * FROM {table}")
                    marks = ", ".join("?" * len(rows.description))
                    rebuilt.execute("BEGIN")
                    rebuilt.execute(f"DELETE FROM {table}")
                    rebuilt.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
                    sound |= _by_todays_names([table], version)
    return sound


def _by_todays_names(tables: list[str], version: int) -> set[str]:
    return {name for table in tables for name in (_HEIRS if version < 3 else {}).get(table, {table})}


def _mend_references(connection: sqlite3.Connection) -> None:
    """Rows whose parent is gone lose the link where they can do without it, and are otherwise dropped."""
    for table, column in schema.audio_columns(connection):
        connection.execute(
            f"INSERT OR IGNORE INTO audio_files SELECT {column} FROM {table} WHERE {column} > ''"
        )
    while broken := connection.execute("PRAGMA foreign_key_check").fetchall():
        for table, row, parent, key in broken:
            sql = 'SELECT "from", on_delete FROM pragma_foreign_key_list(?) WHERE id = ?'
            column, on_delete = connection.execute(sql, [table, key]).fetchone()
            if on_delete == "CASCADE" and (table, parent) != ("takes", "students"):
                connection.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
            else:
                connection.execute(f"UPDATE {table} SET {column} = NULL WHERE rowid = ?", [row])


def _reconcile(library: Library, lost: tuple[str, ...]) -> int:
    """Leaves no take without its audio, and no audio without its take."""
    files = library.audio.names()
    with library.operation() as operation:
        for row, audio in library.query("SELECT id, audio FROM takes") if "takes" in lost else []:
            if audio not in files:  # it was deleted after the backup was made
                operation.delete("takes", row)
        # An analysis from the backup may be of the text as it was before a correction, or the reverse.
        if ("takes" in lost) != ("analyses" in lost):
            operation.execute("UPDATE analyses SET model = '', version = ''")
        for row in library.column("SELECT id FROM takes EXCEPT SELECT take_id FROM analyses"):
            operation.insert("analyses", take_id=row, **analysis_columns(_UNMEASURED))
        for row in library.column("SELECT DISTINCT take_id FROM labels"):
            combine_labels(library, row)
        with library.reading() as connection:
            word_figures.mend(connection)
            scores.score_all(connection)
            for table, column in schema.audio_columns(connection):
                files -= set(library.column(f"SELECT {column} FROM {table}"))
    if files:
        found = find_class(library, tr(RECOVERED)) or add_class(library, tr(RECOVERED))
        name = tr("Found on {date}", date=time.strftime("%Y-%m-%d"))
        assignment = find_assignment(library, found.id, name) or add_assignment(library, found.id, name)
        takes = [
            NewTake(
                audio=path, analysis=_UNMEASURED, assignment_id=assignment.id, recorded=path.stat().st_mtime
            )
            for path in map(library.audio.path, sorted(files))
        ]
        add_takes(library, takes)
    return len(files)
