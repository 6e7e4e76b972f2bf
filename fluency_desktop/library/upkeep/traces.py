"""Takes deleted students and classes out of the backups that the app made by itself."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import explained
from fluency_desktop.library.storage.files import PARTIAL, replacing
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.upkeep.backup import DAMAGED_ARCHIVE, DAMAGED_SUFFIX, SUFFIX, rewrite_backup
from fluency_desktop.progress import Progress


class Traces(Struct, frozen=True):
    """What is deleted, by the names that hold in any copy of the library."""

    students: tuple[str, ...]
    classes: tuple[str, ...]
    takes: tuple[str, ...]
    anchor_keys: tuple[str, ...]


def own_backups(library: Library) -> list[Path]:
    """Those that were made each day, and before an update, a restore or a repair."""
    patterns = "*.sqlite", f"before-restore-*{SUFFIX}", f"*{DAMAGED_SUFFIX}"
    return [path for pattern in patterns for path in sorted(library.backups.glob(pattern))]


def remove_traces(library: Library, traces: Traces, progress: Progress) -> None:
    """A backup that is too damaged to edit may hold them anywhere, so it is deleted."""
    with explained(library.backups):
        for done, path in enumerate(paths := own_backups(library)):
            progress(done, len(paths))
            made = path.stat()
            try:
                if path.suffix == SUFFIX:
                    rewrite_backup(library, path, lambda database: _delete(database, traces))
                else:
                    _edit_copy(path, traces)
                os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))  # it is the backup's date
            except (*DAMAGED_ARCHIVE, _Unsound):
                path.unlink()
        for path in library.backups.glob(f".*{PARTIAL}*"):  # left by a crash
            path.unlink(missing_ok=True)


class _Unsound(Exception):
    pass


def _edit_copy(path: Path, traces: Traces) -> None:
    with replacing(path) as partial:
        shutil.copyfile(path, partial)
        _delete(partial, traces)


def _delete(database: Path, traces: Traces) -> None:
    """It keeps its schema, since the copy from before an update is the way back to that release."""
    try:
        with closing(schema.connect(database)) as copy:
            copy.execute("PRAGMA journal_mode = DELETE")
            if not schema.version(copy) or not schema.is_sound(copy):
                raise _Unsound
            takes, take_id = ("takes", "take_id") if schema.version(copy) >= 3 else ("attempts", "attempt_id")
            named = {name: json.dumps(getattr(traces, name)) for name in Traces.__struct_fields__}
            students, classes, own, keys = (f"(SELECT value FROM json_each(:{name}))" for name in named)
            people = f"(SELECT id FROM students WHERE uid IN {students})"
            groups = f"(SELECT id FROM classes WHERE uid IN {classes})"
            work = f"(SELECT id FROM assignments WHERE class_id IN {groups})"
            theirs = f"{takes} WHERE uid IN {own} OR student_id IN {people} OR assignment_id IN {work}"
            spoken = f"student_id IN {people} OR {take_id} IN (SELECT id FROM {theirs})"
            anchors = f"SELECT key FROM anchors WHERE {spoken}"
            with copy:
                copy.execute("BEGIN")
                copy.execute(f"DELETE FROM anchors WHERE key IN {keys} OR key IN ({anchors})", named)
                if "set_labels" in schema.tables(copy):
                    copy.execute(f"DELETE FROM set_labels WHERE {spoken}", named)
                copy.execute(f"DELETE FROM {theirs}", named)
                copy.execute(f"DELETE FROM students WHERE uid IN {students}", named)
                copy.execute(f"DELETE FROM classes WHERE uid IN {classes}", named)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _Unsound from error
        raise
