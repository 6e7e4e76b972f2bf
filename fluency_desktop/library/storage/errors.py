"""What can go wrong with the library, in words for its owner."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fluency_desktop.errors import FluencyError


class LibraryError(FluencyError):
    """The library could not do what was asked, and is as it was before."""


class DamagedLibraryError(LibraryError):
    def __init__(self, home: Path) -> None:
        super().__init__(
            f"The library in {home} is damaged. Start Fluency Desktop again, and it will offer to repair it "
            "from the latest automatic backup. The recordings are kept."
        )
        self.home = home


class NewerLibraryError(LibraryError):
    def __init__(self, what: str = "This library") -> None:
        super().__init__(
            f"{what} was saved by a newer version of Fluency Desktop. Update the app to open it; "
            "nothing has been changed."
        )


_FULL = "The disk is full, so this was not saved. Free some space and try again; earlier work is safe."


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns the failures of a disk or a database into advice. Mistakes in our SQL pass through."""
    unwritable = f"Nothing can be saved in {folder}. Check that the folder is there and is not read-only."
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise LibraryError(_FULL) from error
        raise LibraryError(f"{unwritable} ({error.strerror})") from error
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                raise LibraryError(_FULL) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedLibraryError(folder) from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                raise LibraryError(unwritable) from error
            case sqlite3.SQLITE_IOERR:
                raise LibraryError(
                    f"The disk that holds {folder} is full or not answering, so this was not saved."
                ) from error
            case sqlite3.SQLITE_BUSY:
                raise LibraryError("Another program is using the library. Try again in a moment.") from error
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise LibraryError("This was not saved, because what it belongs to has been deleted.") from error
        raise
