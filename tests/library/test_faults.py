"""After each fault the library opens, is sound, has all that it acknowledged, and no row without audio."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.library.classes.classes import find_class
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import DamagedLibraryError, LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.measuring import outdated_takes, update_library
from fluency_desktop.library.takes.records import NewTake, add_takes, get_take, list_takes
from fluency_desktop.library.takes.word_marks import mark_words, running_record
from fluency_desktop.library.upkeep import backup, erasure, repair
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, contents, sound

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, file size limits and user ids")


@posix_only
@pytest.mark.parametrize(
    "drill",
    [
        "kill_while_writing",
        "kill_while_migrating",
        "kill_while_restoring",
        "kill_while_merging_students",
        "kill_while_opening_a_class_file",
        "write_at_once",
    ],
)
def test_processes_that_are_killed_or_write_at_once_lose_nothing(drill, tmp_path):
    command = [sys.executable, "-m", "tests.library.drill", drill, str(tmp_path)]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@contextmanager
def no_file_beyond(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@posix_only
@pytest.mark.parametrize("room", [1_000, 10_000], ids=["for the audio", "for the database"])
def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(library, room, tmp_path):
    group = add_class_with_takes(library, [3])
    before, take = contents(library), NewTake(audio=sound(9), analysis=analysis_near(3))
    for work in (
        lambda: add_takes(library, [take]),
        lambda: labels.set_label(library, group.takes[0], 1, 4),
        lambda: mark_words(library, group.takes[0], [1], WordMark.TOLD),
        lambda: backup.write_backup(library, tmp_path / "full.fluencybackup"),
        lambda: backup.back_up_automatically(library),
    ):
        with pytest.raises(LibraryError, match="full"), no_file_beyond(room):
            work()
    assert contents(library) == before
    assert not list(tmp_path.rglob("*.partial*"))
    assert add_takes(library, [take]) == [2]
    assert_sound(library)


@posix_only
def test_a_read_only_folder_is_named(home):
    with Library(home) as library:
        add_class_with_takes(library, [3])
    user = os.geteuid()
    home.chmod(0o555)
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        with pytest.raises(LibraryError, match="read-only"):
            Library(home)
    finally:
        os.seteuid(user)
        home.chmod(0o755)
    with Library(home) as library:
        assert_sound(library)


def test_audio_deleted_by_hand_keeps_its_score_and_comes_back_with_the_file(library, tmp_path):
    take = get_take(library, add_class_with_takes(library, [3, 4]).takes[0])
    audio = library.audio.path(take.audio).read_bytes()
    library.audio.path(take.audio).unlink()
    with pytest.raises(LibraryError, match="no longer in the library’s audio folder"):
        library.audio.existing(take.audio)
    assert backup.write_backup(library, tmp_path / "b").missing_audio == 1
    backup.restore_backup(library, tmp_path / "b")
    assert get_take(library, take.id) == take
    library.audio.put(audio)
    assert_sound(library)


@pytest.fixture
def worked_in(home):
    """A closed library with a take and a label that came after its automatic backup."""
    with Library(home) as library:
        group = add_class_with_takes(library, [2, 3, 4])
        backup.back_up_automatically(library)
        erasure.erase(library, erasure.plan_student_erasure(library, group.students[2].id))
        late = NewTake(audio=sound(9), analysis=analysis_near(5), assignment_id=group.week)
        labels.set_label(library, add_takes(library, [late])[0], 1, 5)
        return list_takes(library)


@pytest.mark.parametrize(
    "damage",
    [Path.unlink, lambda path: path.write_bytes(b""), lambda path: path.write_bytes(b"not a database" * 500)],
    ids=["deleted", "emptied", "overwritten"],
)
def test_a_lost_database_is_rebuilt_from_the_backup_and_no_take_is_lost(home, worked_in, damage):
    damage(home / schema.DATABASE)
    with pytest.raises(DamagedLibraryError, match="automatic backup"):
        Library(home)
    assert repair.repair(home).unclaimed == 1
    with Library(home) as library:
        assert_sound(library)
        assert {a.audio for a in list_takes(library)} == {a.audio for a in worked_in}
        [found] = list_takes(library, class_id=find_class(library, repair.RECOVERED).id)
        assert outdated_takes(library) == [found.id]


def overwrite(home, table):
    with closing(schema.connect(home / schema.DATABASE)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        [(size,)] = connection.execute("PRAGMA page_size")
    with (home / schema.DATABASE).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


@pytest.mark.parametrize("table", ["analyses", "scores", "sentences", "audio_files", "students"])
def test_one_damaged_table_costs_no_take_and_no_label(home, worked_in, table):
    overwrite(home, table)
    with Library(home) as library, pytest.raises(DamagedLibraryError):
        backup.back_up_automatically(library)
    with pytest.raises(DamagedLibraryError):
        Library(home)
    assert repair.repair(home).lost_tables == (table,)
    with Library(home) as library:
        assert_sound(library)
        update_library(library, lambda path, choices: Measured(analysis_near(3, choices[0].prompt.text)))
        now = list_takes(library)
        assert [(a.uid, a.label, a.text) for a in now] == [(a.uid, a.label, a.text) for a in worked_in]
        assert all(take.score for take in now)


@pytest.mark.parametrize(
    ("table", "marks"), [("takes", [[1, 2], [3]]), ("analyses", [[1, 2], [3]]), ("word_marks", [[1], []])]
)
def test_a_repair_keeps_the_marks_that_it_can_read_and_their_figures_agree(home, table, marks):
    with Library(home) as library:
        takes = add_class_with_takes(library, [3, 4]).takes
        mark_words(library, takes[0], [1], WordMark.TOLD)
        backup.back_up_automatically(library)
        mark_words(library, takes[0], [2], WordMark.MISREAD)
        mark_words(library, takes[1], [3], WordMark.SKIPPED)
    overwrite(home, table)
    assert repair.repair(home).lost_tables == (table,)
    with Library(home) as library:
        assert [sorted(running_record(library, take).marks) for take in takes] == marks
        assert [get_take(library, take).words_correct for take in takes] == [11 - len(each) for each in marks]


def test_audio_whose_row_never_followed_goes_when_its_student_is_deleted(library):
    student = add_class_with_takes(library, [3]).students[0]
    [name] = library.store_audio([sound(9)])
    library.audio.path(name).with_name(f".{name}.1.partial").write_bytes(sound(9)[:500])
    erasure.erase(library, erasure.plan_student_erasure(library, student.id))
    assert not [path for path in library.audio.folder.rglob("*") if path.is_file()]
