"""Backups: the whole library as one file, and automatic copies of its database."""

import lzma
import shutil
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from msgspec import Struct, field

from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import (
    DamagedLibraryError,
    LibraryError,
    NewerLibraryError,
    explained,
)
from fluency_desktop.library.storage.files import AUDIO_NAME, PARTIAL, audio_name, replacing
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.upkeep.sweep import sweep
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr

SUFFIX = ".fluencybackup"
FORMAT, VERSION = "fluency-backup", 1
AUTOMATIC_DAYS = 7
DAMAGED_SUFFIX = ".damaged"
DAMAGED_ARCHIVE = (
    BadZipFile, KeyError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, msgspec.DecodeError,
)  # fmt: skip

# Held while an automatic backup is made, and while a student is deleted, who must not slip into it.
AUTOMATIC_LOCK = threading.Lock()

_MANIFEST = "backup.json"
_MAX_MANIFEST_BYTES = 20_000_000
_SAVED_LIST = "saved-backups.json"


class Contents(Struct, frozen=True):
    created: float
    classes: int
    takes: int = field(name="recordings")
    students: tuple[str, ...]  # their uids
    missing_audio: int = 0  # takes whose files had been deleted by hand


class Backup(Struct, frozen=True):
    path: Path
    created: float
    has_audio: bool


class _Heading(Struct, frozen=True):
    format: str
    version: int


class _Manifest(_Heading, frozen=True):
    contents: Contents


def write_backup(library: Library, path: Path, progress: Progress = unreported) -> Contents:
    """The library as it is at this moment, with its audio. Others may go on writing meanwhile."""
    with _scratch(library) as snapshot:
        with library.reading() as connection:
            schema.copy_database(connection, snapshot)
        with explained(library.home), closing(schema.connect(snapshot)) as copy:
            if not schema.is_sound(copy):
                raise _note_damage(library)
            names = _audio_in_use(copy)
            students = tuple(uid for (uid,) in copy.execute("SELECT uid FROM students"))
            counts = "SELECT (SELECT count(*) FROM classes), (SELECT count(*) FROM takes)"
            classes, takes = copy.execute(counts).fetchone()
        present = [name for name in names if library.audio.path(name).is_file()]
        contents = Contents(time.time(), classes, takes, students, len(names) - len(present))
        with (
            explained(path.parent),
            replacing(path) as partial,
            ZipFile(partial, "w", strict_timestamps=False) as archive,
        ):
            archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, VERSION, contents)))
            archive.write(snapshot, schema.DATABASE, ZIP_DEFLATED, 1)
            for done, name in enumerate(present, 1):
                archive.write(library.audio.path(name), f"audio/{name}")
                progress(done, len(present))
    _remember(library, path, contents)
    return contents


def rewrite_backup(library: Library, path: Path, edit: Callable[[Path], None]) -> None:
    """`edit` deletes from its database. The audio that is then unused goes too."""
    with _scratch(library) as database, replacing(path) as partial, ZipFile(path) as old:
        before = _contents(old, path)
        _extract(library, old, schema.DATABASE, database)
        edit(database)
        with closing(schema.connect(database)) as copy:
            used = {f"audio/{name}" for name in _audio_in_use(copy)}
            students = tuple(uid for (uid,) in copy.execute("SELECT uid FROM students"))
            takes = "takes" if "takes" in schema.tables(copy) else "attempts"
            counts = copy.execute(f"SELECT (SELECT count(*) FROM classes), count(*) FROM {takes}").fetchone()
        present = used.intersection(old.namelist())
        contents = Contents(before.created, counts[0], counts[1], students, len(used) - len(present))
        with ZipFile(partial, "w", strict_timestamps=False) as new:
            new.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, VERSION, contents)))
            new.write(database, schema.DATABASE, ZIP_DEFLATED, 1)
            for name in sorted(present):
                new.writestr(name, old.read(name))
    _remember(library, path, contents)


def read_contents(path: Path) -> Contents:
    with _opened(path) as archive:
        return _contents(archive, path)


def restore_backup(library: Library, path: Path, progress: Progress = unreported) -> Path | None:
    """Replaces the whole library, or changes nothing. What it held is first saved, at the path returned."""
    with _opened(path) as archive, _scratch(library) as database:
        contents = _contents(archive, path)
        if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(library.home).free:
            raise LibraryError(
                tr("There is not enough free space on the disk to restore “{file}”.", file=path.name)
            )
        _extract(library, archive, schema.DATABASE, database)
        with closing(schema.connect(database)) as incoming:
            if not schema.is_sound(incoming) or not schema.version(incoming):
                raise BadZipFile
            if schema.version(incoming) > max(schema.migrations()):
                raise NewerLibraryError(path)
            schema.migrate(incoming)
            with library.reading() as connection:
                is_ours = set(schema.tables(incoming)) == set(schema.tables(connection))
            if not is_ours:
                raise BadZipFile
            names = _audio_in_use(incoming)
            held = set(archive.namelist())
            stored = [name for name in names if AUDIO_NAME.fullmatch(name) and f"audio/{name}" in held]
            if len(names) - len(stored) > contents.missing_audio:
                raise BadZipFile
            old_audio = library.column("SELECT name FROM audio_files")
            total = len(stored) + len(old_audio)
            with _audio_added(library, archive, stored, lambda done, _: progress(done, total)):
                kept = _keep_current(library, lambda done, _: progress(len(stored) + done, total))
                # Listed, but referred to by nothing, the old library's audio goes at the sweep.
                with incoming:
                    incoming.execute("BEGIN")
                    incoming.executemany("INSERT OR IGNORE INTO audio_files VALUES (?)", zip(old_audio))
                library.replace_contents(incoming)
    sweep(library)
    _remember(library, path, contents)
    return kept


def back_up_automatically(library: Library) -> None:
    """Checks the database and keeps a copy: the latest of each day, for the last few days of use."""
    with AUTOMATIC_LOCK, library.reading() as connection:
        if not schema.is_sound(connection):
            raise _note_damage(library)
        schema.copy_database(connection, library.backups / time.strftime("automatic-%Y-%m-%d.sqlite"))
        for old in database_copies(library.home, "automatic-*")[AUTOMATIC_DAYS:]:
            old.path.unlink(missing_ok=True)


def database_copies(home: Path, name: str = "*") -> list[Backup]:
    """The automatic backups, newest first."""
    paths = (home / schema.BACKUPS).glob(f"{name}.sqlite")
    return _newest_first([Backup(path, path.stat().st_mtime, False) for path in paths])


def saved_backups(library: Library) -> list[Backup]:
    """Every backup file that was made or restored here, newest first. It may since have been moved."""
    return _newest_first([Backup(Path(path), held.created, True) for path, held in _saved(library).items()])


def backups_holding(library: Library, student_uids: Collection[str]) -> list[Backup]:
    """Of the saved ones."""
    wanted, saved = set(student_uids), _saved(library)
    return [b for b in saved_backups(library) if not wanted.isdisjoint(saved[str(b.path)].students)]


def _newest_first(backups: list[Backup]) -> list[Backup]:
    return sorted(backups, key=lambda backup: -backup.created)


def _audio_in_use(connection: sqlite3.Connection) -> list[str]:
    columns = schema.audio_columns(connection)
    uses = " UNION ".join(f"SELECT {column} FROM {table}" for table, column in columns)
    return [name for (name,) in connection.execute(uses) if name]


def _note_damage(library: Library) -> DamagedLibraryError:
    (library.home / schema.DAMAGE_NOTE).touch()
    return DamagedLibraryError(library.home)


@contextmanager
def _scratch(library: Library) -> Iterator[Path]:
    path = library.home / f".{uuid4().hex}{PARTIAL}"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (*DAMAGED_ARCHIVE, sqlite3.DatabaseError) as error:
        raise LibraryError(
            tr(
                "“{file}” is damaged, or is not a backup of Fluency Desktop. The library has not changed.",
                file=path.name,
            )
        ) from error
    except OSError as error:
        raise LibraryError(
            tr("“{file}” cannot be read: {cause}.", file=path.name, cause=error.strerror or error)
        ) from error


def _contents(archive: ZipFile, path: Path) -> Contents:
    with archive.open(_MANIFEST) as file:
        text = file.read(_MAX_MANIFEST_BYTES)
    heading = msgspec.json.decode(text, type=_Heading)
    if heading.format != FORMAT:
        raise BadZipFile
    if heading.version > VERSION:
        raise NewerLibraryError(path)
    return msgspec.json.decode(text, type=_Manifest).contents


def _extract(library: Library, archive: ZipFile, entry: str, target: Path) -> None:
    with archive.open(entry) as source, explained(library.home), target.open("wb") as file:
        shutil.copyfileobj(source, file)


@contextmanager
def _audio_added(library: Library, archive: ZipFile, names: list[str], progress: Progress) -> Iterator[None]:
    """Adds the backup's audio to the store, and takes it out again if the restore does not go through."""
    added, known = [], set(library.column("SELECT name FROM audio_files"))
    library.expect_audio(names)
    try:
        for done, name in enumerate(names, 1):
            path = library.audio.path(name)
            if not path.is_file():
                added.append(path)
            elif audio_name(path) == name:
                continue
            with explained(library.home):
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as partial:
                    _extract(library, archive, f"audio/{name}", partial)
            progress(done, len(names))
        yield
    except Exception:
        for path in added:
            if path.name not in known:
                path.unlink(missing_ok=True)
        raise


def _keep_current(library: Library, progress: Progress) -> Path | None:
    tables = ("classes", "students", "takes", "sentence_sets", "anchor_sets")
    if not any(library.value(f"SELECT 1 FROM {table} LIMIT 1") for table in tables):
        return None
    path = library.backups / f"before-restore-{time.strftime('%Y-%m-%d')}-{uuid4().hex[:6]}{SUFFIX}"
    with explained(library.home):
        path.parent.mkdir(exist_ok=True)
    write_backup(library, path, progress)
    return path


def _saved(library: Library) -> dict[str, Contents]:
    """Kept beside the database and not in it, since a restore must not forget later backups."""
    try:
        return msgspec.json.decode((library.backups / _SAVED_LIST).read_bytes(), type=dict[str, Contents])
    except OSError, msgspec.DecodeError:
        return {}


def _remember(library: Library, path: Path, contents: Contents) -> None:
    saved = _saved(library) | {str(path.resolve()): contents}
    with explained(library.home):
        library.backups.mkdir(exist_ok=True)
        with replacing(library.backups / _SAVED_LIST) as partial:
            partial.write_bytes(msgspec.json.encode(saved))
