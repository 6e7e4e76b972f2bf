import json
import random
import zipfile
from contextlib import closing
from zipfile import ZipFile

import pytest

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.classes import find_class, list_classes
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import LibraryError, NewerLibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import delete_takes, get_take, list_takes, set_student
from fluency_desktop.library.upkeep import backup, erasure
from tests.made_up_class import add_class_with_takes, assert_sound, contents
from tests.released import as_left_on_disk


@pytest.fixture
def group(library):
    """A class scored with the second of two versions of its own anchors."""
    group = add_class_with_takes(library, [2, 3, 4, 4.5])
    labels.set_label(library, group.takes[0], 1, 2)
    first = anchor_sets.create_set(library, "Mine", {group.takes[0]: 1, group.takes[2]: 3})
    anchor_sets.keep_version(library, first)
    anchor_sets.activate(library, anchor_sets.promote(library, first, {group.takes[3]: 4}), [group.id])
    return group


@pytest.fixture
def saved(library, group, tmp_path):
    backup.write_backup(library, tmp_path / "Año 7.fluencybackup")
    return tmp_path / "Año 7.fluencybackup"


def rewritten(path, change):
    with ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    with ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return path


def test_a_backup_restores_whole_on_another_computer(library, saved, tmp_path):
    with Library(tmp_path / "other") as other:
        assert backup.restore_backup(other, saved) is None
        assert contents(other) == contents(library)
        assert_sound(other)
        labels.set_label(other, 2, 1, 5)
        assert other.undo() == "Label a take 5"


def test_what_a_restore_replaces_can_itself_be_restored(library, saved):
    add_class_with_takes(library, [3, 3], "Later")
    later = contents(library)
    kept = backup.restore_backup(library, saved)
    assert [found.name for found in list_classes(library)] == ["7B"]
    assert len(library.audio.names()) == 4
    assert library.next_undo is None
    backup.restore_backup(library, kept)
    assert contents(library) == later
    assert_sound(library)


def test_a_damaged_backup_changes_nothing_and_says_so(saved, tmp_path):
    whole, chance = saved.read_bytes(), random.Random(0)
    with Library(tmp_path / "other") as other:
        empty, refused = contents(other), 0
        for _ in range(30):
            place = chance.randrange(len(whole))
            noise = whole[:place] + chance.randbytes(40) + whole[place + 40 :]
            saved.write_bytes(chance.choice([whole[:place], noise]))
            with Library(tmp_path / f"try-{place}") as target:
                try:
                    backup.restore_backup(target, saved)
                except LibraryError as error:
                    refused += 1
                    assert saved.name in str(error) or "newer version" in str(error)
                    assert (contents(target), target.audio.names()) == (empty, set())
                assert_sound(target)
        assert refused > 25


def test_a_backup_from_a_newer_version_is_refused(library, saved):
    rewritten(
        saved, lambda e: e.update({"backup.json": json.dumps({"format": backup.FORMAT, "version": 99})})
    )
    with pytest.raises(NewerLibraryError):
        backup.restore_backup(library, saved)


def test_entries_that_point_elsewhere_are_never_written(saved, tmp_path):
    rewritten(saved, lambda entries: entries.update({"../escaped": b"x", "audio/../../escaped": b"x"}))
    with Library(tmp_path / "deep" / "other") as other:
        backup.restore_backup(other, saved)
        assert_sound(other)
    assert not list(tmp_path.rglob("escaped"))


def test_a_cancelled_backup_leaves_the_earlier_file(library, saved):
    def cancel(done, total):
        raise KeyboardInterrupt

    before = saved.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        backup.write_backup(library, saved, cancel)
    assert saved.read_bytes() == before
    assert not list(saved.parent.rglob("*.partial"))


def test_only_the_last_days_automatic_backups_are_kept(library):
    library.backups.mkdir()
    for day in range(1, 10):
        (library.backups / f"automatic-2001-01-0{day}.sqlite").touch()
    backup.back_up_automatically(library)
    copies = backup.database_copies(library.home)
    assert len(copies) == backup.AUTOMATIC_DAYS
    assert copies[0].path.stat().st_size > 0


def test_deleting_a_student_removes_their_audio_and_their_anchors_from_every_version(library, group):
    student, take = group.students[0], get_take(library, group.takes[0])
    classmate = get_take(library, group.takes[1]).score
    plan = erasure.plan_student_erasure(library, student.id)
    assert (plan.takes, plan.anchors, plan.anchor_sets) == (1, 1, ("Mine",))
    erasure.erase(library, plan)
    assert [len(anchor_sets.list_anchors(library, v.id)) for v in anchor_sets.list_versions(library)] == [
        2,
        1,
    ]
    assert take.audio not in library.audio.names()
    assert get_take(library, group.takes[1]).score != classmate
    assert library.undo() is None
    assert not [p for p in library.home.rglob("*") if p.is_file() and student.name.encode() in p.read_bytes()]
    assert_sound(library)


def test_deleting_reaches_a_take_that_was_deleted_before_and_a_set_that_came_back(library, group):
    shared = anchor_sets.load_anchor_set(library, 1, with_audio=True)
    copy = anchor_sets.add_anchor_set(library, type(shared)("From a colleague", shared.model, shared.anchors))
    delete_takes(library, [group.takes[0]])
    erasure.erase(library, erasure.plan_student_erasure(library, group.students[0].id))
    assert [anchor.bucket for anchor in anchor_sets.list_anchors(library, copy)] == [3]
    assert len(library.audio.names()) == 4  # three takes, and the colleague's copy of one


def test_it_names_just_the_backups_that_still_hold_the_student(library, group, saved, tmp_path):
    late = add_student(library, group.id, "Latecomer")
    assert erasure.plan_student_erasure(library, late.id).backups == ()
    backup.back_up_automatically(library)
    assert erasure.plan_student_erasure(library, late.id).backups == ()
    saved.rename(tmp_path / "moved")
    assert saved in [b.path for b in erasure.plan_student_erasure(library, group.students[0].id).backups]


def traces_in(folder, *needles):
    """The files that hold any of these bytes, packed or not."""

    def content(path):
        if not zipfile.is_zipfile(path):
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    return [p.name for p in folder.rglob("*") if p.is_file() and any(n in content(p) for n in needles)]


def test_a_deleted_student_leaves_every_backup_that_the_app_made(library, group, saved):
    student, take = group.students[0], get_take(library, group.takes[0])
    needles = student.name.encode(), take.uid.encode(), library.audio.path(take.audio).read_bytes()
    before_restore = backup.restore_backup(library, saved)
    set_student(library, take.id, None)  # in the oldest copy, nobody has claimed the take yet
    backup.back_up_automatically(library)
    oldest = backup.database_copies(library.home)[0].path.rename(
        library.backups / "automatic-2001-01-01.sqlite"
    )
    set_student(library, take.id, student.id)
    backup.back_up_automatically(library)
    (library.backups / "2001-01-01-120000.damaged").write_bytes(b"torn" * 500 + needles[0])
    dates = backup.database_copies(library.home)
    assert len(traces_in(library.backups, *needles)) == 4
    plan = erasure.plan_student_erasure(library, student.id)
    assert ([found.path for found in plan.backups], plan.own_backups) == ([saved], 4)
    erasure.erase(library, plan)
    assert traces_in(library.home, *needles) == []
    assert backup.database_copies(library.home) == dates and oldest.exists()
    left = contents(library)["takes"]
    backup.restore_backup(library, before_restore)
    assert contents(library)["takes"] == left
    assert_sound(library)


def test_a_deleted_class_leaves_the_copy_from_before_an_update(home):
    with as_left_on_disk(home) as school:
        assert traces_in(school.backups, b"Ann Lee") == ["before-update-2.sqlite"]
        erasure.erase(school, erasure.plan_class_erasure(school, find_class(school, "7B").id))
        assert traces_in(school.backups, b"Cy Diaz", b"Lu Moss") == []
        with closing(schema.connect(school.backups / "before-update-2.sqlite")) as copy:
            assert (schema.version(copy), copy.execute("SELECT count(*) FROM classes").fetchone()) == (
                2,
                (1,),
            )


def test_deleting_a_class_leaves_the_others(library, group):
    other = add_class_with_takes(library, [3], "7C")
    erasure.erase(library, erasure.plan_class_erasure(library, group.id))
    assert [take.id for take in list_takes(library)] == other.takes
    assert len(library.audio.names()) == 1
