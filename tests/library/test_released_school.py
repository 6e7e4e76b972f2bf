"""A school's files as version 0.1.0 wrote them, with every kind of hold, decision and flag.

The readings are synthetic. `shown.json` and `export.csv` are what that version made of the library.
"""

import json
from contextlib import closing

import pytest

from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.analysis.measuring import measure
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.homework import homework
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import plan_import
from fluency_desktop.exchange.importing.run import run_import
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.classes.classes import find_class, list_classes
from fluency_desktop.library.classes.sentences import sentences_of_assignment, sentences_of_set
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.grading.situation import Choice, GapKind
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import DamagedLibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.measuring import outdated_takes, update_library
from fluency_desktop.library.takes.records import get_analysis, list_takes
from fluency_desktop.library.upkeep import repair
from fluency_desktop.messages.concerns import concern_advice
from fluency_desktop.scoring.anchor_file import read_anchor_set
from tests.classroom import csv_rows
from tests.made_up_class import assert_sound
from tests.released import FIRST_RELEASE, SCHOOL, as_left_on_disk, restored, unpack

SHOWN = json.loads((FIRST_RELEASE / "shown.json").read_text("utf-8"))
REWORDED = {
    "model reading": "demo reading",
    "the sentence missing": "the reading is missing",
    "the sentence could": "the reading could",
}
_COPY = "the same recording was handed in for another student"
REWORDED[f"scored without its text; {_COPY}"] = f"{_COPY}; scored without its text"


def reworded(cell):
    for old, new in REWORDED.items() if isinstance(cell, str) else ():
        cell = cell.replace(old, new)
    return cell


def sheets(library):
    return [grade_sheet(library, week.id) for week in list_assignments(library, find_class(library, "7B").id)]


def grades_shown(library):
    return [
        [
            sheet.assignment.name, grade.student.name, grade.score, grade.text, grade.is_held,
            grade.decision and grade.decision.choice, grade.exported and grade.exported.grade,
        ]
        for sheet in sheets(library)[:4]
        for grade in sheet.grades
    ]  # fmt: skip


@pytest.fixture(params=[as_left_on_disk, restored])
def school(request, home):
    with request.param(home) as library:
        yield library


def test_every_take_label_and_own_score_is_as_it_was(school):
    assert_sound(school)
    shown = [
        [
            take.student_name, take.assignment_name, take.text, take.status,
            get_analysis(school, take.id).message,
            concern_advice([take.flag.concern]) if take.flag else "",
            take.score and round(take.score, 2), take.label,
            take.disputed, take.override, take.comment,
        ]
        for take in list_takes(school)
    ]  # fmt: skip
    assert shown == [[*map(reworded, row)] for row in SHOWN["takes"]]
    assert [len(list_students(school, group.id)) for group in list_classes(school)] == [12, 1]
    assert [profile.name for profile in list_students(school, None)] == ["Me"]
    [sentence] = sentences_of_set(school, 1)
    assert sentence.demo_analysis.words and school.audio.existing(sentence.demo_audio)


def test_every_decision_and_exported_grade_is_as_it_was(school):
    assert grades_shown(school) == SHOWN["grades"]
    decided = [grade for sheet in sheets(school) for grade in sheet.grades if grade.decision]
    assert {grade.decision.choice for grade in decided} == set(Choice) - {Choice.ASK_FOR_MORE}
    assert {gap.kind for grade in decided for gap in grade.situation.gaps} == set(GapKind) - {
        GapKind.ASKED_AGAIN
    }
    assert {concern for grade in decided for concern in grade.situation.concerns} == {
        "raters_differ", "no_text", "played_back", "copy"
    }  # fmt: skip


def test_its_export_is_the_same(school, tmp_path):
    export_results(school, sheets(school), tmp_path / "now.csv")
    now, then = csv_rows(tmp_path / "now.csv"), csv_rows(FIRST_RELEASE / "export.csv")
    assert list(now[0])[: len(then[0])] == list(then[0])
    [unsure] = [row for row in now if row["concerns"] == "unsure"]  # that version exported no doubts
    assert unsure["message"].startswith("The app is unsure")
    unsure["message"] = ""
    local_time = {"recorded": ""}
    assert [{column: row[column] for column in then[0]} | local_time for row in now] == [
        {column: reworded(cell) for column, cell in row.items()} | local_time for row in then
    ]


def test_no_sentence_is_left_in_the_database(school):
    with school.reading() as connection:
        rows = [
            row for table in schema.tables(connection) for row in connection.execute(f"SELECT * FROM {table}")
        ]
    for words in ("handed in", "played back", "sentences missing", "try again", "Bundled", ", version"):
        assert words not in repr(rows)


def test_it_is_measured_again_without_a_take_changing_its_text_or_an_exported_grade_moving(home):
    with as_left_on_disk(home) as school:
        before = list_takes(school)
        assert update_library(school, measure) == len(before)
        after = list_takes(school)
        assert [(t.text, t.sentence_id, t.flag, t.label, t.override) for t in after] == [
            (t.text, t.sentence_id, t.flag, t.label, t.override) for t in before
        ]
        for then, now in zip(before, after, strict=True):
            if now.status is not then.status:  # it shares half its words with the text
                assert (then.status, now.status, bool(now.found)) == ("different_text", "scored", True)
            elif now.score:
                assert get_analysis(school, now.id).model == model_version()
                assert now.score == pytest.approx(then.score, abs=0.5), "the new model keeps to the old scale"
        assert [row for row in grades_shown(school) if row[-1]] == [row for row in SHOWN["grades"] if row[-1]]
        assert not outdated_takes(school)


def test_its_anchor_set_homework_and_hand_in_open(home, tmp_path):
    with Library(tmp_path / "learner") as learner:
        strict = anchor_sets.add_anchor_set(
            learner, read_anchor_set(FIRST_RELEASE / "strict.fluency-anchors")
        )
        assert anchor_sets.get_version(learner, strict).approximate, "no audio to measure for today's model"
        assert [anchor.bucket for anchor in anchor_sets.list_anchors(learner, strict)] == [4, 3, 2, 1]
        opened = homework.open_homework(learner, FIRST_RELEASE / "at-home.fluency-homework")
        own, bundled = sentences_of_assignment(learner, opened.id)
        assert (own.said_as, own.pauses_after, opened.anchor_set_id) == ({1: "sis ter"}, (2,), strict)
        assert own.demo_analysis and bundled.demo_audio and not bundled.demo_analysis
    with (
        as_left_on_disk(home) as school,
        closing(Delivery([FIRST_RELEASE / "ann-lee.fluency-handin"])) as delivery,
    ):
        assert [take.flag for take in delivery.hand_ins[0].takes] == [None, Flag.PLAYED_BACK]
        report = run_import(school, plan_import(school, delivery, "", ""))
        takes = list_takes(school, assignment_id=report.assignment.id)
        assert [(take.student_name, take.status, take.flag) for take in takes] == [
            ("Ann Lee", "scored", None),
            ("Ann Lee", "scored", Flag.PLAYED_BACK),
        ]


def test_one_that_was_damaged_before_the_update_is_repaired_from_what_can_be_read(home):
    unpack(home, SCHOOL)
    with closing(schema.connect(home / schema.DATABASE)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'analyses'")
        [(size,)] = connection.execute("PRAGMA page_size")
    with (home / schema.DATABASE).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with pytest.raises(DamagedLibraryError):
        Library(home)
    assert repair.repair(home).lost_tables == ("analyses",)
    with Library(home) as library:
        assert_sound(library)
        assert [take.label for take in list_takes(library)] == [row[7] for row in SHOWN["takes"]]
