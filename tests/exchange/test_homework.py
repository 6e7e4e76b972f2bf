import contextlib
import json
import random
import time
import zipfile
from datetime import date
from pathlib import Path

import pytest

from fluency_desktop.concerns import Concern
from fluency_desktop.exchange.homework import homework
from fluency_desktop.exchange.homework.packs import HandIn, Homework, PackError, read_pack
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import plan_import
from fluency_desktop.exchange.importing.run import run_import
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import (
    add_assignment,
    list_assignments,
    set_due,
    set_time_limit,
)
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import NewTake, add_takes, get_take, list_takes
from fluency_desktop.scoring.anchor_file import anchor_set_from_bytes
from tests.classroom import zipped
from tests.made_up_class import add_class_with_takes, analysis_near, sound

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def group(library):
    made = add_class_with_takes(library, [2, 3, 4, 5])
    strict = anchor_sets.create_set(library, "Strict", dict(zip(made.takes, [1, 2, 3, 4], strict=True)))
    anchor_sets.activate(library, strict, [made.id])
    return made


@pytest.fixture
def sent(library, group, tmp_path):
    homework.write_homework(library, group.week, tmp_path / "w.fluency-homework", lambda _: sound(0))
    return tmp_path / "w.fluency-homework"


@pytest.fixture
def learner(tmp_path):
    with Library(tmp_path / "learner") as opened:
        yield opened


@pytest.fixture
def handed_in(learner, sent, tmp_path):
    assignment, profile = homework.open_homework(learner, sent), add_student(learner, None, "Amy")
    [sentence] = sentences.sentences_of_assignment(learner, assignment.id)
    ids = {"student_id": profile.id, "assignment_id": assignment.id, "sentence_id": sentence.id}
    takes = [NewTake(audio=sound(s), analysis=analysis_near(s), **ids) for s in (2, 5, 4, 3)]
    add_takes(learner, takes)
    homework.write_hand_in(learner, assignment.id, profile.id, tmp_path / "a.fluency-handin", "Amara Okafor")
    return tmp_path / "a.fluency-handin"


def with_contents(path, **changes):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return zipped(files | {"contents.json": json.dumps(json.loads(files["contents.json"]) | changes)})


def test_homework_carries_the_scale_and_the_model_but_nothing_of_any_student(library, group, sent, learner):
    data = sent.read_bytes()
    assert sound(0) in data
    assert not any(s.name.encode() in data or s.uid.encode() in data for s in group.students)
    anchors = anchor_set_from_bytes(read_pack(data, "", Homework)[1]["anchors"]).anchors
    assert [anchor.audio for anchor in anchors] == [None] * 4
    opened = homework.open_homework(learner, sent)
    assert homework.open_homework(learner, sent) == opened
    [row] = add_takes(learner, [NewTake(audio=b"a", analysis=analysis_near(4), assignment_id=opened.id)])
    at_school = get_take(library, group.takes[2]).score
    assert get_take(learner, row).score == pytest.approx(at_school, abs=0.01)


def test_a_hand_in_holds_the_best_and_the_latest_take_and_finds_its_place(library, group, handed_in):
    contents, files = read_pack(handed_in.read_bytes(), "", HandIn)
    assert [files[take.audio] for take in contents.takes] == [sound(5), sound(3)]
    [sender] = plan_import(library, Delivery([handed_in]), "Another class", "Another task").senders
    assert (sender.answer, sender.destination.assignment_id) == (group.students[0].id, group.week)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3, "sentences": "a later shape"}, "newer version"),
        ({"format": "fluency-hand-in"}, "not homework"),
        ({"sentences": []}, "damaged"),
        ({"uid": "../x"}, "damaged"),
        ({"time_limit": 0}, "damaged"),
    ],
)
def test_a_bad_homework_file_changes_nothing_and_says_why(sent, learner, changes, cause):
    sent.write_bytes(with_contents(sent, **changes))
    with pytest.raises(PackError, match=cause):
        homework.open_homework(learner, sent)
    assert not list_assignments(learner, None)
    assert not learner.audio.names()


def test_a_bad_hand_in_is_skipped_with_its_reason(library, handed_in, sent):
    whole = handed_in.read_bytes()
    for data, cause in [
        (with_contents(handed_in, version=3), "newer version"),
        (with_contents(handed_in, assignment="0" * 32), "not one of your assignments"),
        (whole[:-300], "damaged"),
        (sent.read_bytes(), "the homework itself"),
    ]:
        handed_in.write_bytes(data)
        plan = plan_import(library, Delivery([handed_in]), "", "")
        assert not plan.senders
        assert cause in plan.skipped[0].reason


def test_the_time_limit_and_the_due_date_go_home_and_the_limit_comes_back(library, group, learner, handed_in):
    set_time_limit(library, group.week, 60)
    set_due(library, group.week, date(2027, 3, 1))
    homework.write_homework(library, group.week, again := handed_in.with_name("again"), lambda _: None)
    opened = homework.open_homework(learner, again)
    assert (opened.time_limit, date.fromtimestamp(opened.due)) == (60, date(2027, 3, 1))
    assert sentences.sentences_of_assignment(learner, opened.id)[0].prompt().time_limit == 60
    homework.write_hand_in(learner, opened.id, 1, handed_in)
    assert read_pack(handed_in.read_bytes(), "", HandIn)[0].time_limit == 60


def test_files_of_the_first_version_open(library, learner):
    opened = homework.open_homework(learner, FIXTURES / "version-1.fluency-homework")
    [sentence] = sentences.sentences_of_assignment(learner, opened.id)
    assert (opened.name, sentence.said_as, sentence.pauses_after) == ("Week 1", {1: "sistah"}, (1,))
    assert (opened.time_limit, opened.due) == (None, None)
    assert sentence.demo_analysis.text == sentence.text
    assert len(anchor_sets.list_anchors(learner, opened.anchor_set_id)) == 2
    add_assignment(library, add_class(library, "7B").id, "Week 1", uid=opened.uid)
    plan = plan_import(library, Delivery([FIXTURES / "version-1.fluency-handin"]), "", "")
    run_import(library, plan, [sentence])
    [take] = list_takes(library)
    assert (take.student_name, take.status) == ("Ann Lee", "scored")


def test_files_of_the_second_version_open(library, learner):
    opened = homework.open_homework(learner, FIXTURES / "version-2.fluency-homework")
    assert (opened.name, opened.time_limit, time.gmtime(opened.due)[:2]) == ("Week 1", 60, (2021, 3))
    handed_in = FIXTURES / "version-2.fluency-handin"
    assert read_pack(handed_in.read_bytes(), "", HandIn)[0].time_limit == 60
    add_assignment(library, add_class(library, "7B").id, "Week 1", uid=opened.uid)
    plan = plan_import(library, Delivery([handed_in]), "", "")
    run_import(library, plan, sentences.sentences_of_assignment(learner, opened.id))
    [take] = list_takes(library)
    assert (take.student_name, take.status) == ("Ann Lee", "scored")
    assert Concern.PLAYED_BACK in take.concerns


def test_any_damage_gives_the_whole_file_or_a_message(sent, handed_in):
    chance = random.Random(0)
    for path, kind in ((sent, Homework), (handed_in, HandIn)):
        whole = read_pack(path.read_bytes(), "", kind)
        fields = [name for name in kind.__struct_fields__ if name != "version"]
        for _ in range(300):
            data = bytearray(path.read_bytes())
            data[chance.randrange(-400, 900)] = chance.randrange(256)
            with contextlib.suppress(PackError):
                assert read_pack(bytes(data), "", kind) == whole
        for field in fields:
            is_optional = field in ("time_limit", "due")
            for value in (None, -1, "", [{}], {})[is_optional:]:
                with pytest.raises(PackError):
                    read_pack(with_contents(path, **{field: value}), "", kind)
