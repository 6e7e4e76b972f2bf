"""The library on a computer's own disk, and on a network share."""

import threading
from types import SimpleNamespace

import psutil
import pytest

from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.library.upkeep import backup
from tests.made_up_class import add_class_with_takes, assert_sound, contents


@pytest.fixture
def set_disks(monkeypatch):
    def list_as_local(*folders):
        disks = [SimpleNamespace(mountpoint=str(folder)) for folder in folders]
        monkeypatch.setattr(psutil, "disk_partitions", lambda: disks)

    return list_as_local


def test_a_local_disk_has_wal_and_every_commit_reaches_the_drive(home, tmp_path, set_disks):
    set_disks(tmp_path / "empty card reader", tmp_path)
    with Library(home) as library, library.operation("Look"):
        settings = [library.value(f"PRAGMA {name}") for name in ("journal_mode", "fullfsync", "synchronous")]
    assert settings == ["wal", 1, 3]


def test_a_library_that_moves_to_a_share_gives_up_wal_and_works_as_before(home, tmp_path, set_disks):
    set_disks(tmp_path)
    with Library(home) as library:
        takes = add_class_with_takes(library, [2, 3, 4]).takes
        before = contents(library)
    set_disks()
    with Library(home) as library:
        assert library.value("PRAGMA journal_mode") == "delete"
        assert contents(library) == before
        writer = threading.Thread(target=lambda: [labels.set_label(library, take, 1, 4) for take in takes])
        writer.start()
        backup.write_backup(library, tmp_path / "saved")
        writer.join()
        assert [take.label for take in list_takes(library)] == [4, 4, 4]
        backup.restore_backup(library, tmp_path / "saved")
        assert_sound(library)
        assert not list(home.glob("*-wal")) + list(home.glob("*-shm"))
