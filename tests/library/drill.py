"""Run by test_faults.py in a process of its own, where it is safe to fork."""

import os
import random
import shutil
import signal
import sys
import time
import traceback
from functools import partial
from itertools import count
from pathlib import Path

from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.exchange.class_files.merging import merge_class_file
from fluency_desktop.exchange.class_files.reading import read_class_file
from fluency_desktop.exchange.class_files.writing import write_class_file
from fluency_desktop.library.classes.classes import all_classes
from fluency_desktop.library.classes.merging import merge_students
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import NewTake, add_takes, list_takes
from fluency_desktop.library.takes.word_marks import mark_words, running_record
from fluency_desktop.library.upkeep import backup
from tests.busy_class import add_busy_class, as_shown
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, contents, sound
from tests.released import SCHOOL, unpack

ANALYSIS = analysis_near(3)
chance = random.Random(0)


def started(work):
    """The child's id, and a file of the lines that it acknowledges."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        try:
            work(lambda line: os.write(theirs, f"{line}\n".encode()))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(theirs)
    return child, os.fdopen(ours)


def killed(work, within):
    """Kills it at a random moment after its first line."""
    child, lines = started(work)
    with lines:
        first = lines.readline()
        time.sleep(chance.uniform(0, within))
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != 1
        return [first, *lines]


def adding_and_labelling(home, name, rounds):
    def work(acknowledge):
        library = Library(home)
        for number in rounds:
            uids = [f"{name}-{number}-{part}" for part in range(3)]
            takes = [NewTake(audio=sound(1) + uid.encode(), analysis=ANALYSIS, uid=uid) for uid in uids]
            rows = add_takes(library, takes)
            for uid in uids:
                acknowledge(f"{uid} take")
            labels.set_label(library, rows[0], 1, 4)
            acknowledge(f"{uids[0]} label")
            mark_words(library, rows[1], [2, 3], WordMark.TOLD)
            acknowledge(f"{uids[1]} marks")

    return work


def assert_holds(home, acknowledged):
    with Library(home) as library:
        assert_sound(library)
        assert library.audio.names() <= set(library.column("SELECT name FROM audio_files"))
        held = {take.uid: take for take in list_takes(library)}
        for take in held.values():  # both marks and their figures, or neither
            marks = running_record(library, take.id).marks
            assert (len(marks), take.words_correct) == ((2, 9) if take.marked else (0, 11))
    assert acknowledged
    for uid, kind in map(str.split, acknowledged):
        assert held[uid].score is not None
        assert kind != "label" or held[uid].label == 4
        assert kind != "marks" or held[uid].marked


def kill_while_writing(folder):
    for take in range(50):
        home = folder / str(take // 10)
        assert_holds(home, killed(adding_and_labelling(home, take, count()), 0.02))


def kill_while_migrating(folder):
    unpack(folder / "old", SCHOOL)
    with Library(shutil.copytree(folder / "old", folder / "undisturbed")) as library:
        before = contents(library)
    for number in range(25):
        home = shutil.copytree(folder / "old", folder / str(number))
        killed(lambda acknowledge, home=home: (acknowledge("begun"), Library(home)), 0.1)
        with Library(home) as library:
            assert_sound(library)
            assert contents(library) == before


def kill_while_restoring(folder):
    states, files = [], [folder / "a.fluencybackup", folder / "b.fluencybackup"]
    for scores, file in zip(([2, 3], [2, 3, 4, 5]), files, strict=True):
        with Library(folder / file.stem) as library:
            mark_words(library, add_class_with_takes(library, scores).takes[-1], [1], WordMark.MISREAD)
            backup.write_backup(library, file)
            states.append(contents(library))

    def work(acknowledge):
        library = Library(folder / "a")
        acknowledge("begun")
        for turn in count():
            backup.restore_backup(library, files[turn % 2])

    for _ in range(25):
        killed(work, 0.12)
        with Library(folder / "a") as library:
            assert_sound(library)
            assert contents(library) in states


def assert_all_or_nothing(folder, change):
    """Kills a process that makes this change to a copy of the library in `before`, early and late."""

    def work(home, acknowledge):
        library = Library(home)
        acknowledge(time.monotonic())
        change(library)
        acknowledge(time.monotonic())

    def state(library):
        """Without the ids and times that differ from one try to the next."""
        sizes = {table: len(rows) for table, rows in contents(library).items()}
        return sizes, [as_shown(library, found.id) for found in all_classes(library)]

    child, lines = started(partial(work, shutil.copytree(folder / "before", folder / "after")))
    began, ended = map(float, lines)
    os.waitpid(child, 0)
    with Library(folder / "before") as old, Library(folder / "after") as new:
        before, after = state(old), state(new)
    assert before != after
    for number in range(12):
        home = shutil.copytree(folder / "before", folder / str(number))
        is_acknowledged = len(killed(partial(work, home), 1.4 * (ended - began))) == 2
        with Library(home) as library:
            assert_sound(library)
            assert library.audio.names() <= set(library.column("SELECT name FROM audio_files"))
            if not is_acknowledged and state(library) == before:
                change(library)
            assert state(library) == after


def kill_while_merging_students(folder):
    with Library(folder / "before") as library:
        kept, duplicate, *_ = add_busy_class(library).students
    assert_all_or_nothing(folder, lambda library: merge_students(library, kept.id, duplicate.id))


def kill_while_opening_a_class_file(folder):
    with Library(folder / "sender") as library:
        write_class_file(library, add_busy_class(library).id, folder / "7B")
    Library(folder / "before").close()
    received = read_class_file(folder / "7B")
    assert_all_or_nothing(folder, lambda library: merge_class_file(library, received))


def write_at_once(folder):
    """From before the library exists, so that they also race to create it."""
    writers = [started(adding_and_labelling(folder, name, range(15))) for name in "abc"]
    acknowledged = [line for _, lines in writers for line in lines]
    assert [os.waitpid(child, 0)[1] for child, _ in writers] == [0, 0, 0]
    assert len(acknowledged) == 3 * 15 * 5
    assert_holds(folder, acknowledged)


if __name__ == "__main__":
    with Library(Path(sys.argv[2]) / "warm") as warm:
        add_class_with_takes(warm, [3])
    globals()[sys.argv[1]](Path(sys.argv[2]) / "drill")
