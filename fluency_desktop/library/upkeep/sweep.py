"""Removes audio that nothing refers to any more."""

import time

from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.files import PARTIAL
from fluency_desktop.library.storage.store import Library

_ABANDONED_SECONDS = 24 * 3600


def sweep(library: Library) -> None:
    """Undo cannot bring back a take that was deleted before this.

    Only files that the database knows are touched: any other may be all that is left of a take.
    """
    with library.reading() as connection:
        unused = " AND ".join(
            f"NOT EXISTS (SELECT 1 FROM {table} WHERE {column} = audio_files.name)"
            for table, column in schema.audio_columns(connection)
        )
    if not library.value(f"SELECT 1 FROM audio_files WHERE {unused} LIMIT 1"):
        return
    with library.operation() as operation:
        for (name,) in operation.execute(f"DELETE FROM audio_files WHERE {unused} RETURNING name").fetchall():
            try:
                library.audio.remove(name)
            except PermissionError:  # on Windows, while another program has it open: the next sweep tries
                library.expect_audio([name])


def remove_partial_files(library: Library) -> None:
    """Those that a crash left half written."""
    for folder in ("", f"{schema.BACKUPS}/", f"{library.audio.folder.name}/*/"):
        for path in library.home.glob(f"{folder}.*{PARTIAL}*"):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink(missing_ok=True)
