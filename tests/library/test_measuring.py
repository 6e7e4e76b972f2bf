"""Whichever way a take is measured again, it counts once and keeps its flags."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec.structs import replace

from fluency_desktop.analysis import stored
from fluency_desktop.analysis.analyse import unreadable
from fluency_desktop.analysis.measuring import Measured, measure
from fluency_desktop.analysis.records import Status
from fluency_desktop.audio.decode import DecodeError
from fluency_desktop.concerns import Concern
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import plan_import
from fluency_desktop.exchange.importing.run import run_import
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.classes import find_class
from fluency_desktop.library.classes.sentences import (
    StoredSentence,
    save_assignment_sentences,
    sentences_of_assignment,
)
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.grading.grades import accept_changes, grade_sheet, record_export
from fluency_desktop.library.grading.situation import Gap, GapKind
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.measuring import (
    correct_text,
    follow_new_text,
    outdated_takes,
    update_library,
)
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.reasons import Reason
from tests.classroom import TEXTS, demo, download, encoded, moodle, reading

# `demo(0)` is this text's demo.
WITH_DEMO = bundled_sets()[0].texts[0]


@pytest.fixture
def bring(library, tmp_path):
    def run(files, texts, measure=measure):
        with closing(Delivery([download(tmp_path / "d.zip", files)])) as delivery:
            plan = plan_import(library, delivery, "7B", "Week 1")
            return run_import(library, plan, [*map(StoredSentence, texts)], measure=measure)

    return run


def only_grade(library):
    [grade] = grade_sheet(library, 1).grades
    return grade


@pytest.mark.parametrize("pasted", [TEXTS[1], f" {TEXTS[1].upper()[:-1]}", f"{TEXTS[0]}\n\n{TEXTS[1]}"])
def test_the_second_sentence_pasted_while_the_first_is_chosen_counts_for_the_second_only(
    library, bring, pasted
):
    bring({"Ann Lee.wav": reading(1)}, TEXTS[:2])
    first, second = sentences_of_assignment(library, 1)
    correct_text(library, [1], pasted, first, measure)
    [take] = list_takes(library)
    assert (take.sentence_id, take.status) == (second.id, Status.SCORED)
    grade = only_grade(library)
    assert (grade.is_held, grade.score, grade.situation.gaps) == (True, None, (Gap(GapKind.MISSING, 1, 2),))


def test_a_text_that_is_none_of_the_sentences_counts_for_the_chosen_one(library, bring):
    bring({"Ann Lee.wav": reading(2)}, TEXTS[:2])
    _, second = sentences_of_assignment(library, 1)
    correct_text(library, [1], TEXTS[2], second, measure)
    assert [(take.sentence_id, take.text) for take in list_takes(library)] == [(second.id, TEXTS[2])]
    assert library.undo() == "Correct the text"
    assert list_takes(library)[0].status is Status.DIFFERENT_TEXT


def edit_the_assignment(library, _bring):
    [sentence] = save_assignment_sentences(library, 1, [StoredSentence(WITH_DEMO)])
    follow_new_text(library, 1, [sentence.uid], measure)


def import_again(_library, bring):
    bring({"Ann Lee.wav": encoded(demo(0))}, [WITH_DEMO])


def correct_it(library, _bring):
    correct_text(library, [1], WITH_DEMO, None, measure)


@pytest.mark.parametrize("add_text", [edit_the_assignment, import_again, correct_it])
def test_the_demo_played_back_is_flagged_when_its_text_comes_after_the_import(library, bring, add_text):
    bring({"Ann Lee.wav": encoded(demo(0))}, [])
    add_text(library, bring)
    grade = only_grade(library)
    assert (grade.score, grade.situation.concerns) == (None, {Concern.PLAYED_BACK, Concern.SYNTHETIC_VOICE})
    correct_text(library, [1], TEXTS[0], None, measure)
    assert list_takes(library)[0].flag is Flag.PLAYED_BACK


def test_demos_played_back_one_after_the_other_are_flagged(library, bring):
    bring({"Ann Lee.wav": encoded(demo(0, 1))}, bundled_sets()[0].texts[:2])
    assert [(take.sentence_id, take.flag) for take in list_takes(library)] == [(None, Flag.PLAYED_BACK)]


def test_a_playback_that_only_an_update_notices_leaves_an_exported_grade_until_the_teacher_asks(
    library, bring, monkeypatch
):
    def unsuspecting(*given):
        measured = measure(*given)
        return measured._replace(analysis=replace(measured.analysis, findings=()), is_played_back=False)

    bring({"Ann Lee.wav": encoded(demo(0))}, [WITH_DEMO], unsuspecting)
    sheet = grade_sheet(library, 1)
    record_export(library, sheet, sheet.grades)
    monkeypatch.setattr(stored, "CODE_REVISION", stored.CODE_REVISION + 1)
    assert outdated_takes(library) == [1]
    update_library(library, measure)
    assert only_grade(library).text == sheet.grades[0].text != ""
    assert grade_sheet(library, 1).moved
    accept_changes(library, 1, grade_sheet(library, 1).moved)
    assert only_grade(library).is_held


def test_a_take_that_was_unreadable_through_our_own_fault_is_scored_when_imported_again(library, bring):
    files = {"Ann Lee.wav": reading(1), "Bo Ek.wav": b"really damaged"}
    bring(files, TEXTS, lambda *_: Measured(unreadable(DecodeError(Reason.DAMAGED_FILE), None)))
    report = bring(files, TEXTS)
    assert (report.scored, report.known) == (1, 1)
    assert {take.student_name: (take.status, take.text) for take in list_takes(library)} == {
        "Ann Lee": (Status.SCORED, TEXTS[1]),
        "Bo Ek": (Status.UNREADABLE, None),
    }


@pytest.mark.parametrize(
    "paths",
    [
        ["Ann Lee.wav", "Bo Ek.wav", "Cy Fox.wav"],
        [moodle("Ann Lee", 1), moodle("Ann Lee", 2), moodle("Bo Ek", 3)],
    ],
    ids=["names", "accounts with namesakes"],
)
def test_two_imports_at_once_into_a_new_class_make_each_student_once(library, tmp_path, paths):
    path = download(tmp_path / "d.zip", {name: reading(seed=seed) for seed, name in enumerate(paths)})
    with Library(library.home) as other, closing(Delivery([path])) as one, closing(Delivery([path])) as two:
        plans = plan_import(library, one, "7B", "Week 1"), plan_import(other, two, "7B", "Week 1")
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(run_import, (library, other), plans, [[StoredSentence(TEXTS[0])]] * 2))
    students = list_students(library, find_class(library, "7B").id)
    assert len(students) == 3
    assert sorted(take.student_id for take in list_takes(library)) == sorted(s.id for s in students)
