"""Reads zips that anyone may have made. Entries are read into memory, so no name in a zip is ever a path."""

import io
import re
import stat
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr

MAX_FILES = 10_000
MAX_FILE_MEGABYTES = 300
MAX_TOTAL_GIGABYTES = 8
MAX_COMPRESSION = 200
_SMALL_BYTES = 10 * 2**20  # below this, even pure silence may shrink as far as it likes
_UTF8_FLAG = 0x800
# What the zipfile module raises on a damaged archive, a password or an unknown compression.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class ArchiveError(FluencyError):
    """The zip, or one file in it, cannot be read."""


class Member(NamedTuple):
    path: str
    entry: zipfile.ZipInfo
    fault: str  # why it must not be read; "" if it may


def open_archive(source: Path | bytes, name: str, most_files: int | None = None) -> zipfile.ZipFile:
    most_files = most_files or MAX_FILES
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except _ZIP_ERRORS as error:
        raise ArchiveError(
            tr("“{name}” is damaged or incomplete. Download or copy it again.", name=name)
        ) from error
    entries = archive.infolist()
    if len(entries) > 2 * most_files or sum(not e.filename.endswith("/") for e in entries) > most_files:
        refusal = tr(
            "“{name}” holds more than {most} files, so it was not opened.", name=name, most=most_files
        )
    elif sum(entry.file_size for entry in entries) > MAX_TOTAL_GIGABYTES * 2**30:
        refusal = tr(
            "“{name}” unpacks to more than {most} GB, so it was not opened.",
            name=name,
            most=MAX_TOTAL_GIGABYTES,
        )
    elif _unpacks_too_far(entries, source.stat().st_size if isinstance(source, Path) else len(source)):
        refusal = tr(
            "“{name}” unpacks to more than {most} times its size, which no recordings do, "
            "so it was not opened.",
            name=name,
            most=MAX_COMPRESSION,
        )
    else:
        return archive
    archive.close()
    raise ArchiveError(refusal)


def members(archive: zipfile.ZipFile) -> list[Member]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    raw = {entry: entry.filename.encode("cp437") for entry in entries if not _states_encoding(entry)}
    sample = b"\n".join(name for name in raw.values() if not name.isascii())
    encoding = _name_encoding(sample) if sample else "ascii"
    found = []
    for entry in entries:
        path = raw[entry].decode(encoding, "replace") if entry in raw else entry.filename
        path = path.replace("\\", "/")
        found.append(Member(path, entry, _fault(path, entry)))
    return found


def read_member(archive: zipfile.ZipFile, name: zipfile.ZipInfo | str) -> bytes:
    try:
        entry = archive.getinfo(name) if isinstance(name, str) else name
        if fault := _fault("", entry):
            raise ArchiveError(fault)
        with archive.open(entry) as file:
            # Asking for the stated size, not for everything, stops an entry that lies about it.
            return file.read(entry.file_size + 1)
    except (KeyError, *_ZIP_ERRORS) as error:
        raise ArchiveError(tr("It is damaged inside the zip. Download or copy the zip again.")) from error


def is_too_large(size: int) -> bool:
    return size > MAX_FILE_MEGABYTES * 2**20


def size_fault(size: int) -> str:
    if not is_too_large(size):
        return ""
    return tr("It is larger than {most} MB. Save it as sound only, or cut it.", most=MAX_FILE_MEGABYTES)


def _states_encoding(entry: zipfile.ZipInfo) -> bool:
    """By its flag, or by a second name in Unicode. Zips from macOS and Windows have neither."""
    return (
        bool(entry.flag_bits & _UTF8_FLAG) or entry.filename != zipfile.ZipInfo(entry.orig_filename).filename
    )


def _name_encoding(names: bytes) -> str:
    import chardet  # large, and slow to load

    return chardet.detect(names)["encoding"] or "cp437"


def _unpacks_too_far(entries: list[zipfile.ZipInfo], packed_size: int) -> bool:
    """Many entries that are each allowed could still fill the disk between them."""
    unpacked = sum(entry.file_size for entry in entries if not _fault("", entry))
    return unpacked > max(3 * _SMALL_BYTES, MAX_COMPRESSION * packed_size)


def _fault(path: str, entry: zipfile.ZipInfo) -> str:
    if ".." in path.split("/") or re.match(r"/|[A-Za-z]:/", path):
        return tr("Its path points outside the zip, which is unsafe.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        return tr("It is a link to another file, which is unsafe.")
    if entry.flag_bits & 1:
        return tr("It is locked with a password. Unpack the zip yourself, and import the folder.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return tr("It is compressed in an unusual way. Unpack the zip yourself, and import the folder.")
    if entry.file_size > max(_SMALL_BYTES, MAX_COMPRESSION * entry.compress_size):
        return tr(
            "It unpacks to more than {most} times its size, which no recording does.", most=MAX_COMPRESSION
        )
    return size_fault(entry.file_size)
