"""The real app, killed at 125 random moments. Too slow for the checks, which drill the library alone."""

import random
import time
from itertools import count, cycle
from pathlib import Path

import pytest

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.drafts import Drafts
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.library.upkeep import backup
from fluency_desktop.ui.widgets import dialogs
from tests import app_scripts
from tests.classroom import TEXTS, class_download
from tests.made_up_class import add_class_with_takes, assert_sound, contents
from tests.reading_class import add_reading_class, reading
from tests.scripted_app import running

pytestmark = pytest.mark.timeout(600)
KILLS = 25


def kills(script, *arguments, within, meanwhile=lambda: None):
    """After each kill, the library and the lines that the script had printed since its first."""
    chance = random.Random(0)
    for _ in range(KILLS):
        with running(script if ":" in script else f"benchmarks.test_kills:{script}", *arguments) as app:
            assert app.stdout.readline() == "begun\n"
            meanwhile()
            time.sleep(chance.uniform(0, within))
            app.kill()
            lines = app.stdout.read().splitlines()
        with Library() as library:
            assert_sound(library)
            assert not (library.home / "problems.log").exists()
            yield library, lines


def record(window):
    """Prints how much it has heard, until the take is saved."""
    yield from app_scripts.choose_example(window)
    page = window.page("practice")
    page.toggle_recording()
    recording = page.recorder.recording
    yield lambda: recording.is_live
    print("begun")
    while True:
        print(recording.levels.seconds)
        if recording.levels.seconds > 1.5:
            recording.stop()
        yield lambda: True


def test_while_recording(microphone):
    known, speech = set(), decode(bucket_example(5).path)
    for library, lines in kills("record", within=2.2, meanwhile=lambda: microphone.say(speech)):
        microphone.hush()
        drafts = Drafts(library.home)
        kept = {draft.uid: len(decode(drafts.audio(draft))) / 16_000 for draft in drafts.interrupted(library)}
        kept |= {take.uid: take.duration for take in list_takes(library)}
        assert known <= kept.keys()
        heard = float(lines[-1]) if lines else 0
        assert heard < 0.5 or sum(kept[uid] for uid in kept.keys() - known) > heard - 0.2
        known = set(kept)
    assert len(known) > KILLS / 2


def test_while_testing_a_class(microphone):
    """All that was heard is a take or an interrupted one, of the student who read it."""
    with Library() as library:
        group = add_reading_class(library, [f"Reader {n:03}" for n in range(200)], 60)
    known, speech = set(), reading(0)
    for library, lines in kills(
        "app_scripts:record_class", within=6, meanwhile=lambda: microphone.say(speech)
    ):
        microphone.hush()
        drafts, takes = Drafts(library.home), list_takes(library)
        kept = {
            d.uid: (d.learner, len(decode(drafts.audio(d))) / 16_000) for d in drafts.interrupted(library)
        }
        kept |= {take.uid: (take.student_id, take.duration) for take in takes}
        assert known <= kept.keys()
        new = dict(kept[uid] for uid in kept.keys() - known)
        for student, heard in dict(map(str.split, lines)).items():
            assert float(heard) < 0.5 or new[int(student)] > float(heard) - 0.2
        assert {take.assignment_id for take in takes} <= {group.test.id}
        known = set(kept)
    assert len(known) > KILLS and takes


def import_again(window, path):
    """Prints the number of takes whenever the window is told of a change."""
    library = window.context.library
    yield from app_scripts.preview_zip(window, path, TEXTS[0])
    view = window.page("classes").import_view
    view.assignment_name.setEditText(f"Week {library.value('SELECT count(*) FROM assignments') + 2}")
    yield view.import_button.isEnabled
    view.texts.lines.setPlainText(TEXTS[0])
    print("begun")
    window.context.changed.connect(lambda _: print(library.value("SELECT count(*) FROM takes")))
    view.import_button.click()
    yield lambda: False


def test_while_importing(sound_server, tmp_path):
    most = 0
    for library, lines in kills("import_again", class_download(tmp_path, each=2), within=2):
        most = max([most, *map(int, lines)])
        assert len(list_takes(library)) >= most
    assert most > 100


def label(window):
    """Prints each take whose label has been saved."""
    window.context.player.is_muted = True
    window.show_page("label")
    yield
    queue = window.page("label").desk.queue
    print("begun")
    for value in cycle(range(1, 6)):
        yield lambda: queue.current
        take = queue.current.take.id
        queue.label(value)
        window.context.tasks.write(lambda: None, lambda _, take=take, value=value: print(take, value))


def test_while_labelling(sound_server):
    with Library() as library:
        add_class_with_takes(library, [3] * 1_500)
    given = set()
    for library, lines in kills("label", within=0.5):
        given |= {tuple(map(int, line.split())) for line in lines}
        assert given <= set(library.query("SELECT take_id, value FROM labels"))
    assert len(given) > KILLS


def restore(window, *files):
    dialogs.confirm = lambda *_, **__: True
    window.show_page("backup")
    yield
    print("begun")
    for turn in count():
        window.page("backup").restore(Path(files[turn % 2]))
        yield lambda: window.context.tasks.is_idle


def test_while_restoring(sound_server, home, tmp_path):
    states, files = [], [tmp_path / "a.fluencybackup", tmp_path / "b.fluencybackup"]
    for folder, size, file in zip((home, tmp_path / "other"), (40, 60), files, strict=True):
        with Library(folder) as library:
            add_class_with_takes(library, [3] * size)
            backup.write_backup(library, file)
            states.append(contents(library))
    found = [states.index(contents(library)) for library, _ in kills("restore", *files, within=0.6)]
    assert set(found) == {0, 1}
