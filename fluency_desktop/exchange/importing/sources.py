"""Finds the recordings among whatever was dropped: files, folders, zips, and zips inside those."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fluency_desktop.audio.decode import DecodeError, decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.archives import (
    MAX_FILE_MEGABYTES,
    MAX_FILES,
    ArchiveError,
    members,
    open_archive,
    read_member,
    size_fault,
)
from fluency_desktop.exchange.homework.packs import HAND_IN_SUFFIX, HOMEWORK_SUFFIX
from fluency_desktop.reasons import Reason
from fluency_desktop.translation import tr

RECORDING_SUFFIXES = frozenset(
    """.3g2 .3ga .3gp .3gpp .aac .aif .aifc .aiff .amr .au .avi .awb .caf .flac .m4a .m4b .m4v .mka .mkv .mov
    .mp3 .mp4 .mpeg .mpg .oga .ogg .opus .qta .wav .weba .webm .wma .wmv""".split()  # noqa: SIM905
)
_DOCUMENT_SUFFIXES = frozenset(
    """.csv .doc .docx .gif .heic .htm .html .jpeg .jpg .json .odt .pages .pdf .png .ppt .pptx .rtf .txt .url
    .xls .xlsx .xml""".split()  # noqa: SIM905
)
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ZIP_DEPTH = 2  # a download, and a student's own zip inside it


@dataclass(frozen=True)
class SourceFile:
    path: str  # from the thing that was dropped, with forward slashes
    modified: float
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class Skipped(NamedTuple):
    path: str
    reason: str  # a whole message


class Sources(ExitStack):
    """Keeps its zips open until it is closed."""

    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        self.recordings: list[SourceFile] = []
        self.packs: list[SourceFile] = []
        self.skipped: list[Skipped] = []
        self._seen = 0
        self._inner_zip_bytes = 0
        try:
            for path in dict.fromkeys(paths):
                self._add_dropped(path)
        except BaseException:
            self.close()
            raise
        self.recordings.sort(key=lambda file: _natural(file.path))

    def _add_dropped(self, path: Path) -> None:
        if not path.exists():
            raise FluencyError(tr("There is no file or folder “{path}”.", path=path))
        path = Path(os.path.abspath(path))  # noqa: PTH100 - keeps the name of a link
        if not path.is_dir():
            self._add_from_disk(path, path.name)
            return
        for folder, subfolders, names in os.walk(path, onerror=self._note_closed_folder):
            subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
            for name in sorted(names):
                self._add_from_disk(file := Path(folder, name), file.relative_to(path.parent).as_posix())

    def _note_closed_folder(self, error: OSError) -> None:
        self.skipped.append(
            Skipped(error.filename, tr("This folder cannot be opened: {cause}.", cause=error.strerror))
        )

    def _add_from_disk(self, path: Path, shown: str) -> None:
        shown = shown.encode(errors="replace").decode()
        if not path.is_file():
            self.skipped.append(Skipped(shown, tr("It is not an ordinary file.")))
        elif path.suffix.lower() == ".zip" and not _is_clutter(path.name):
            self._add_zip(path, shown, 1)
        else:
            facts = path.stat()
            self._add(
                SourceFile(shown, facts.st_mtime, partial(read_file, path)), size_fault(facts.st_size), 0
            )

    def _add_zip(self, source: Path | bytes, shown: str, depth: int) -> None:
        try:
            archive = self.enter_context(open_archive(source, PurePosixPath(shown).name))
        except ArchiveError as error:
            self.skipped.append(Skipped(shown, str(error)))
            return
        for path, entry, fault in members(archive):
            file = SourceFile(f"{shown}/{path}", _time(entry.date_time), partial(read_member, archive, entry))
            self._add(file, fault, depth)

    def _add(self, file: SourceFile, fault: str, depth: int) -> None:
        self._seen += 1
        if self._seen > MAX_FILES:
            raise FluencyError(
                tr("There are more than {most} files here. Import one class at a time.", most=MAX_FILES)
            )
        if not fault and (_is_clutter(file.name) or "__MACOSX" in file.path.split("/")):
            return
        try:
            fault = fault or self._sort(file, depth)
        except FluencyError as error:
            if self._seen > MAX_FILES:
                raise
            fault = str(error)
        if fault:
            self.skipped.append(Skipped(file.path, fault))

    def _sort(self, file: SourceFile, depth: int) -> str:
        """Puts the file where it belongs, or says why it belongs nowhere."""
        suffix = PurePosixPath(file.path).suffix.lower()
        if suffix in (HAND_IN_SUFFIX, HOMEWORK_SUFFIX):
            self.packs.append(file)
        elif suffix == ".zip":
            if depth >= _ZIP_DEPTH or self._inner_zip_bytes > MAX_FILE_MEGABYTES * 2**20:
                return tr(
                    "There are too many zips inside this zip. Unpack it yourself, and import the folder."
                )
            self._inner_zip_bytes += len(data := file.read())
            self._add_zip(data, file.path, depth + 1)
        elif suffix in (".7z", ".rar", ".gz", ".tar"):
            return tr("Only zips are opened. Unpack it yourself, and import the folder.")
        elif suffix in RECORDING_SUFFIXES or (suffix not in _DOCUMENT_SUFFIXES and _has_sound(file)):
            self.recordings.append(file)
        else:
            return tr("It is not a recording.")
        return ""


def _has_sound(file: SourceFile) -> bool:
    try:
        decode(file.read())
    except DecodeError as error:  # the sender of these is to be told what is wrong
        return error.reason in (Reason.WECHAT_VOICE_NOTE, Reason.TOO_LONG)
    except FluencyError:
        return False
    return True


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FluencyError(tr("It cannot be opened: {cause}.", cause=error.strerror)) from error


def _is_clutter(name: str) -> bool:
    hidden = name.startswith(".") and PurePosixPath(name).suffix.lower() not in RECORDING_SUFFIXES
    return hidden or name.startswith("._") or name.lower() in _CLUTTER


def _time(parts: tuple[int, int, int, int, int, int]) -> float:
    try:
        return datetime(*parts).timestamp()
    except ValueError, OSError:
        return datetime.now().timestamp()


def _natural(path: str) -> str:
    """Puts “take 2” before “take 10”."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.casefold())
