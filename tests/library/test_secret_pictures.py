import hashlib
import time
from types import SimpleNamespace

import pytest

from fluency_desktop.library.classes import secret_pictures
from fluency_desktop.library.classes.merging import merge_students
from fluency_desktop.library.classes.secret_pictures import (
    Access,
    Picture,
    access_to,
    choose_secret,
    seconds_to_wait,
    try_secret,
)
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.own_texts import keep_own_text, own_texts
from fluency_desktop.library.takes.practice import Exercise
from fluency_desktop.library.upkeep import backup, erasure, repair
from tests.made_up_class import add_class_with_takes
from tests.made_up_practice import practise

HERS, HIS = (Picture.CAT, Picture.SUN, Picture.BOAT), (Picture.SUN, Picture.CAT, Picture.BOAT)


@pytest.fixture(autouse=True)
def quick_hash(monkeypatch):
    """The slow one is the PIN's, and is tested there."""
    monkeypatch.setattr(
        secret_pictures, "slow_digest", lambda s, salt: hashlib.sha256(salt + s.encode()).digest()
    )


@pytest.fixture
def ana(library):
    return add_student(library, None, "Ana").id


@pytest.fixture
def bo(library):
    return add_student(library, None, "Bo").id


def test_a_secret_is_salted_ordered_and_chosen_once(library, ana, bo):
    assert not try_secret(library, ana, HERS)
    for learner in ana, bo:
        choose_secret(library, learner, HERS)
    assert len({*library.column("SELECT digest FROM secrets")}) == 2
    assert (try_secret(library, ana, HIS), try_secret(library, ana, HERS)) == (False, True)
    with pytest.raises(LibraryError):
        choose_secret(library, ana, HIS)


@pytest.mark.parametrize(
    "leave",
    [
        lambda library, ana: practise(library, ana, 3),
        lambda library, ana: keep_own_text(library, ana, "Dear diary."),
        lambda library, ana: Drafts(library.home).begin(Draft(Exercise(None), ana)),
    ],
)
def test_a_name_with_anything_private_is_claimed_only_with_the_teacher(library, ana, leave):
    leave(library, ana)
    assert access_to(library, ana) is Access.BY_TEACHER
    with pytest.raises(LibraryError):
        choose_secret(library, ana, HIS)
    choose_secret(library, ana, HERS, with_teacher=True)
    assert try_secret(library, ana, HERS)


def test_class_work_alone_needs_no_teacher_since_no_learner_can_hear_it(library):
    assert access_to(library, add_class_with_takes(library, [3]).students[0].id) is Access.UNCLAIMED


def test_guessing_slows_down_across_restarts_until_the_teacher_comes(library, ana, monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(secret_pictures, "time", SimpleNamespace(time=lambda: clock.now))
    choose_secret(library, ana, HERS)
    waits = [0]
    for _ in range(9):
        clock.now += waits[-1]
        try_secret(library, ana, HIS)
        waits.append(seconds_to_wait(library, ana))
    assert waits[1:] == [0, 0, 30, 60, 120, 240, 480, 900, 900]
    with Library(library.home) as again:
        assert not try_secret(again, ana, HERS)
    clock.now -= 86_400
    assert not seconds_to_wait(library, ana)
    clock.now += 86_400
    choose_secret(library, ana, HIS, with_teacher=True)
    assert try_secret(library, ana, HIS)


@pytest.mark.parametrize("keeps_ana", [True, False])
def test_a_merge_never_opens_her_practice_to_the_other_names_secret(library, ana, bo, keeps_ana):
    choose_secret(library, ana, HERS)
    choose_secret(library, bo, HIS)
    keep_own_text(library, ana, "Dear diary.")
    pair = (ana, bo) if keeps_ana else (bo, ana)
    kept = merge_students(library, *pair).id
    assert (try_secret(library, kept, HERS), own_texts(library, kept)) == (True, ["Dear diary."])
    library.undo()
    assert try_secret(library, bo, HIS)
    practise(library, bo, 3)
    assert access_to(library, merge_students(library, *pair).id) is Access.BY_TEACHER


def test_secrets_and_texts_outlast_a_repair_and_a_restore_and_go_with_their_learner(home, tmp_path):
    with Library(home) as library:
        ana = add_student(library, None, "Ana").id
        choose_secret(library, ana, HERS)
        keep_own_text(library, ana, "Dear diary.")
        backup.back_up_automatically(library)
        backup.write_backup(library, saved := tmp_path / "all.fluencybackup")
    repair.repair(home)
    with Library(home) as library:
        assert try_secret(library, ana, HERS)
        erasure.erase(library, erasure.plan_student_erasure(library, ana))
        assert not library.query("SELECT 1 FROM secrets UNION SELECT 1 FROM own_texts")
        assert not [path for path in home.rglob("*.sqlite*") if b"Dear diary" in path.read_bytes()]
        backup.restore_backup(library, saved)
        assert (try_secret(library, ana, HERS), own_texts(library, ana)) == (True, ["Dear diary."])
