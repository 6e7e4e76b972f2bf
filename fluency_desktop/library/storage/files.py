"""The audio store: each original sound file once, named by its content, and never changed."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil

from fluency_desktop.library.storage.errors import LibraryError, explained
from fluency_desktop.translation import tr

AudioSource = Path | bytes
PARTIAL = ".partial"
AUDIO_NAME = re.compile("[0-9a-f]{32}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write that becomes `path` whole and on disk, or not at all."""
    partial = path.with_name(f".{path.name[:32]}.{uuid4().hex}{PARTIAL}")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
        _sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """A new name survives a power cut only once its folder is on disk. Windows cannot be asked."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def is_on_local_disk(folder: Path) -> bool:
    """False for a network share, and for anything else not known to be a disk of this computer."""
    device = folder.stat().st_dev
    for disk in psutil.disk_partitions():
        with suppress(OSError):  # such as a card reader without a card
            if Path(disk.mountpoint).stat().st_dev == device:
                return True
    return False


def audio_name(source: AudioSource) -> str:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()[:32]
    try:
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        raise LibraryError(
            tr("“{file}” cannot be opened: {cause}.", file=source.name, cause=error.strerror)
        ) from error


class AudioStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        if not AUDIO_NAME.fullmatch(name):
            raise LibraryError(tr("The library names an audio file that cannot be one of its own."))
        return self.folder / name[:2] / name

    def existing(self, name: str) -> Path:
        if not (path := self.path(name)).is_file():
            raise LibraryError(
                tr(
                    "The sound of this take is no longer in the library’s audio folder. Its score and "
                    "labels are kept. Import the file again, or restore a backup, to hear it."
                )
            )
        return path

    def put(self, source: AudioSource) -> str:
        """Storing a file again costs nothing, and mends a copy that was deleted or cut short."""
        name = audio_name(source)
        path = self.path(name)
        with explained(self.folder.parent):
            size = len(source) if isinstance(source, bytes) else source.stat().st_size
            if not (path.is_file() and path.stat().st_size == size):
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as partial:
                    if isinstance(source, bytes):
                        partial.write_bytes(source)
                    else:
                        shutil.copyfile(source, partial)
        return name

    def remove(self, name: str) -> None:
        """With any half-written copy that a crash left."""
        path = self.path(name)
        for copy in (path, *path.parent.glob(f".{name}.*")):
            copy.unlink(missing_ok=True)

    def names(self) -> set[str]:
        return {path.name for path in self.folder.glob("??/*") if AUDIO_NAME.fullmatch(path.name)}
