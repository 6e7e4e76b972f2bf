"""Faults in the product as it is really run: the window and the command line, each in its own process."""

import random
import re
import shutil
import subprocess
import time

import pytest

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.ui.shell.upkeep import Upkeep
from tests.classroom import TEXTS, class_download
from tests.made_up_class import NAMES, add_class_with_takes, assert_sound
from tests.reading_class import add_reading_class, reading
from tests.scripted_app import FLUENCY, output_of, running
from tests.ui.desk_helpers import note_what_plays


def import_command(path):
    return [FLUENCY, "import", path, "--class", "8C", "--assignment", "Week 1", "--text", TEXTS[0]]


def test_a_take_during_which_the_app_is_killed_is_offered_back(microphone, open_window, home, settle):
    with running("app_scripts:record") as app:
        assert app.stdout.readline() == "listening\n"
        microphone.say(decode(bucket_example(2).path))
        heard = float(app.stdout.readline())
    window = open_window(home)
    window.show_page("practice")
    settle()
    banner = window.page("practice").banner
    assert "interrupted" in banner.text()
    banner.buttons[0].click()
    settle()
    [take] = list_takes(window.context.library)
    assert take.text == bucket_example(4).text
    assert take.duration > heard - 0.3
    assert_sound(window.context.library)


def test_a_test_in_class_goes_on_after_the_app_is_killed(microphone, open_window, home, settle):
    with Library(home) as library:
        ana, bo, _ = add_reading_class(library, seconds=60).students
    with running("app_scripts:record_class") as app:
        assert app.stdout.readline() == "begun\n"
        reader = None
        for student, heard in map(str.split, app.stdout):
            if student != reader and float(heard):
                microphone.hush()
                microphone.say(reading(int(reader := student)))
            if int(student) == bo.id and float(heard) > 1.4:
                break
    window = open_window(home)
    window.show_page("record")
    settle()
    page, library = window.page("record"), window.context.library
    assert "reading was interrupted" in page.offer.text()
    while page.sitting.interrupted:
        page.offer.buttons[0].click()
        settle()
    first, second = sorted(list_takes(library), key=lambda take: take.recorded)
    assert (first.student_id, second.student_id) == (ana.id, bo.id)
    assert second.duration > float(heard) - 0.3
    assert_sound(library)


def test_an_import_that_is_killed_keeps_what_it_saved_and_can_be_finished(home, tmp_path):
    command, chance = import_command(class_download(tmp_path)), random.Random(0)
    with Library(home) as library:
        # While it stores its first audio, and then once more of its takes have been saved.
        for count in (lambda: len(library.audio.names()), lambda: len(list_takes(library))):
            before = count()
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as importing:
                while count() == before and importing.poll() is None:
                    time.sleep(0.002)
                saved = list_takes(library)
                time.sleep(chance.uniform(0, 0.004))
                importing.kill()
            assert_sound(library)
            assert set(saved) <= set(list_takes(library))
            assert library.audio.names() <= set(library.column("SELECT name FROM audio_files"))
        subprocess.run(command, check=True, capture_output=True)
        assert sorted(take.student_name for take in list_takes(library) if take.score) == sorted(NAMES)


def test_the_window_labels_while_the_command_line_imports(
    context, open_page, settle, qtbot, monkeypatch, tmp_path
):
    note_what_plays(context, monkeypatch)
    group = add_class_with_takes(context.library, [3] * 120)
    Upkeep(context)
    desk, labelled = open_page("label").desk, []
    with subprocess.Popen(import_command(class_download(tmp_path)), stdout=subprocess.DEVNULL) as importing:
        while importing.poll() is None:
            qtbot.wait(15)
            if desk.queue.current and context.library.value("SELECT count(*) FROM classes") == 2:
                labelled.append(desk.queue.current.take.id)
                desk.label(4)
    assert importing.returncode == 0
    review = open_page("review")
    review.reveal(Selection())
    settle()
    assert len(review.take_list.takes.ids) == len(group.takes) + len(NAMES)
    assert labelled
    assert {take.id for take in list_takes(context.library) if take.label == 4} == set(labelled)
    assert_sound(context.library)


def can_trace():
    return shutil.which("strace") and subprocess.run(["strace", "true"], capture_output=True).returncode == 0


@pytest.mark.skipif(not can_trace(), reason="strace is missing, or may not trace here")
def test_ordinary_use_opens_no_network_socket(sound_server, tmp_path):
    """Watches the system calls, so that native libraries and worker processes are seen too."""
    log, path = tmp_path / "calls", class_download(tmp_path, NAMES[:2])
    traced = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket,execve", "-A", "-o", log]
    assert output_of("app_scripts:use_everything", path, TEXTS[0], under=traced) == "3\n"
    subprocess.run([*traced, *import_command(path)], check=True, capture_output=True)
    calls = log.read_text()
    assert calls.count("execve(") >= 4  # the window, its two workers and the command line
    assert set(re.findall(r"socket\((\w+)", calls)) == {"AF_UNIX"}  # the sound server's
