import os
import sqlite3
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from fluency_desktop import doctor, problems
from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.cli.main import app
from fluency_desktop.doctor import Check, State, Subject
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import DamagedLibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import NewTake, add_takes

LIBRARY_ONLY = [check for check in doctor.CHECKS if check.subject is Subject.LIBRARY]


def run_doctor():
    result = CliRunner().invoke(app, ["doctor"])
    return result.exit_code, result.stdout


def add_take(home):
    with Library(home) as library:
        take = NewTake(audio=b"sound", analysis=Analysis(Status.NO_SPEECH, model_version()))
        add_takes(library, [take], "Add")
        return library.audio.path(*library.audio.names())


def test_a_sound_install_passes_and_scores_an_example():
    status, output = run_doctor()
    assert status == 0
    for title in ("Models", "Codecs", "Example", "Library"):
        assert f"ok       {title}: " in output
    assert model_version() in output and "Sound devices: " in output


def test_a_check_that_crashes_or_breaks_does_not_stop_the_rest(home, monkeypatch):
    crash = Check(Subject.MODELS, sys.exit, is_in_worker=True)
    mistake = Check(Subject.SOUND, len, is_in_worker=False)
    monkeypatch.setattr(doctor, "CHECKS", [crash, mistake, *LIBRARY_ONLY])
    status, output = run_doctor()
    assert [line.split()[0] for line in output.splitlines()[1:4]] == ["failed", "failed", "ok"]
    assert (status, output.splitlines()[-1]) == (1, "2 checks failed.")
    assert "TypeError" in (home / problems.LOG_NAME).read_text()


def test_a_model_that_scores_everything_alike_fails(home, monkeypatch):
    monkeypatch.setattr(doctor, "_score", lambda samples, text: 3.0)
    assert doctor.check_example(home)[0] is State.FAILED


def test_a_missing_sound_library_is_named(home, monkeypatch):
    class NoPortAudio:
        def find_spec(self, name, *_):
            if name == "sounddevice":
                raise OSError("PortAudio library not found")

    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(sys, "meta_path", [NoPortAudio(), *sys.meta_path])
    state, text = doctor.check_sound(home)
    assert state is State.WARNING and "libportaudio2" in text


def test_sound_files_deleted_by_hand_are_counted(home):
    sound = add_take(home)
    assert doctor.check_library(home)[1].startswith("1 sound file in")
    sound.unlink()
    state, text = doctor.check_library(home)
    assert state is State.WARNING and "Missing from its audio folder: 1." in text


def test_hidden_damage_fails_and_the_next_start_offers_a_repair(home, monkeypatch):
    add_take(home)
    with closing(sqlite3.connect(home / schema.DATABASE)) as connection:
        sql = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'labels'"
        page, size = connection.execute(sql).fetchone()
    with (home / schema.DATABASE).open("r+b") as file:
        file.seek((page - 1) * size, os.SEEK_SET)
        file.write(b"\xff" * size)
    Library(home).close()
    monkeypatch.setattr(doctor, "CHECKS", LIBRARY_ONLY)
    status, output = run_doctor()
    assert status == 1 and "is damaged" in output
    with pytest.raises(DamagedLibraryError):
        Library(home)
