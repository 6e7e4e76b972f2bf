"""Libraries that released versions saved."""

from pathlib import Path
from zipfile import ZipFile

from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.files import AudioStore
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.upkeep import backup

FIRST_RELEASE = Path(__file__).with_name("fixtures") / "0.1.0"
SCHOOL = FIRST_RELEASE / "school.fluencybackup"


def unpack(home, saved):
    """A backup holds the database as that version left it."""
    with ZipFile(saved) as archive:
        archive.extract(schema.DATABASE, home)
        for name in archive.namelist():
            if name.startswith("audio/"):
                AudioStore(home / "audio").put(archive.read(name))


def as_left_on_disk(home, saved=SCHOOL):
    unpack(home, saved)
    return Library(home)


def restored(home, saved=SCHOOL):
    library = Library(home)
    backup.restore_backup(library, saved)
    return library
