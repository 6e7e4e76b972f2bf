"""What can go wrong with the library, in words for its owner."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr, tr_later


class LibraryError(FluencyError):
    """The library could not do what was asked, and is as it was before."""


class DamagedLibraryError(LibraryError):
    def __init__(self, home: Path) -> None:
        super().__init__(
            tr(
                "The library in {folder} is damaged. Start Fluency Desktop again, and it will offer to "
                "repair it from the latest automatic backup. The takes are kept.",
                folder=home,
            )
        )
        self.home = home


class NewerLibraryError(LibraryError):
    def __init__(self, backup: Path | None = None) -> None:
        super().__init__(
            tr(
                "“{file}” was saved by a newer version of Fluency Desktop. Update the app to open it; "
                "nothing has been changed.",
                file=backup.name,
            )
            if backup
            else tr(
                "This library was saved by a newer version of Fluency Desktop. Update the app to open it; "
                "nothing has been changed."
            )
        )


class OwnerDeletedError(LibraryError):
    def __init__(self) -> None:
        super().__init__(tr("This was not saved, because what it belongs to has been deleted."))


_FULL = tr_later(
    "The disk is full, so this was not saved. Free some space and try again; earlier work is safe."
)
_UNWRITABLE = tr_later(
    "Nothing can be saved in {folder}. Check that the folder is there and is not read-only."
)
_NO_ANSWER = tr_later("The disk that holds {folder} is full or not answering, so this was not saved.")
_SQLITE_ADVICE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_IOERR: _NO_ANSWER,
    sqlite3.SQLITE_BUSY: tr_later("Another program is using the library. Try again in a moment."),
}


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns the failures of a disk or a database into advice. Mistakes in our SQL pass through."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise LibraryError(tr(_FULL)) from error
        raise LibraryError(
            tr(
                "Nothing can be saved in {folder}. Check that the folder is there and is not read-only. "
                "({cause})",
                folder=folder,
                cause=error.strerror,
            )
        ) from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedLibraryError(folder) from error
        if advice := _SQLITE_ADVICE.get(code & 0xFF):
            raise LibraryError(tr(advice, folder=folder)) from error
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise OwnerDeletedError from error
        raise
