import re

import pytest
from msgspec.structs import replace

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.students import update_student
from fluency_desktop.library.takes.records import set_comment, set_override
from fluency_desktop.translation import LOCALE_VARIABLE
from fluency_desktop.ui.widgets.basics import Button
from tests.builders import TEXT
from tests.classroom import csv_rows
from tests.made_up_class import add_class_with_takes
from tests.ui.teacher import answer_dialogs, choose_path, pick


@pytest.fixture
def group(context):
    return add_class_with_takes(context.library, [2, 3, 4, 5])


def grades(page):
    return [grade.text for grade in page.table.records.rows]


def test_held_students_are_decided_together(context, open_page, settle):
    group = add_class_with_takes(context.library, [3, 3], texts=(TEXT, "Never read."))
    for take in group.takes:
        set_override(context.library, take, 4)
    page = open_page("grades")
    assert grades(page) == ["", ""]
    page.select_held.click()
    page.decisions.as_lowest.click()
    settle()
    assert grades(page) == ["50", "50"]
    page.decisions.reopen.click()
    settle()
    assert page.held.value.text() == "2"


def test_editing_the_table_changes_the_grades_and_a_bad_edit_does_not(context, group, open_page, settle):
    set_override(context.library, group.takes[0], 5)
    page = open_page("grades")
    model = page.rules.model
    model.setData(model.index(0, 1), "97.5")
    settle()
    assert grades(page)[0] == "97.5"
    for typed, cause in (("10", "fewer points"), ("nan", "not a number"), ("9,9", "not a number")):
        model.setData(model.index(0, 1), typed)
        settle()
        assert cause in page.rules.problem.text()
    assert grades(page)[0] == "97.5"


def test_the_table_is_in_the_locale_and_what_is_exported_is_not(
    context, group, open_page, settle, monkeypatch, tmp_path
):
    monkeypatch.setenv(LOCALE_VARIABLE, "de_DE")
    set_override(context.library, group.takes[0], 5)
    page = open_page("grades")
    model = page.rules.model
    model.setData(model.index(0, 1), "97,5")
    settle()
    assert [model.index(0, column).data() for column in (0, 1)] == ["4,75", "97,5"]
    assert page.table.records.index(0, 2).data() == "97,5"
    choose_path(monkeypatch, save_file=tmp_path / "out.csv")
    pick(page.export_button, "CSV, a row a student")
    settle()
    assert csv_rows(tmp_path / "out.csv")[0]["grade"] == "97.50"
    assert page.sheet.grades[0].exported.grade == "97.5"


def test_a_chosen_table_is_saved_and_recognised(context, group, open_page, settle):
    set_override(context.library, group.takes[0], 5)
    page = open_page("grades")
    last = page.rules.presets.count() - 1
    page.rules.presets.activated.emit(last)
    settle()
    assert (grades(page)[0], page.rules.presets.currentIndex()) == ("Pass", last)


def test_exported_grades_move_only_on_request(
    context, group, open_page, settle, qtbot, monkeypatch, tmp_path
):
    page = open_page("grades")
    choose_path(monkeypatch, save_file=tmp_path / "out.csv")
    pick(page.export_button, "CSV, a row a student")
    settle()
    exported = [row["grade"] for row in csv_rows(tmp_path / "out.csv")]
    strict = anchor_sets.create_set(
        context.library, "Strict", dict(zip(group.takes, [1, 2, 3, 4], strict=True))
    )
    anchor_sets.activate(context.library, strict, [group.id])
    settle()
    assert grades(page) == exported
    answer_dialogs(qtbot, monkeypatch)
    page.moved.findChild(Button).click()
    settle()
    assert sum(map(float, grades(page))) < sum(map(float, exported))
    assert not page.moved.text()


def test_a_worksheet_is_filled_in_as_a_copy(group, open_page, settle, qtbot, monkeypatch, tmp_path):
    (tmp_path / "in.csv").write_text(
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Dara Kim,,100.00"
    )
    page = open_page("grades")
    answer_dialogs(qtbot, monkeypatch)
    choose_path(monkeypatch, open_file=tmp_path / "in.csv", save_file=tmp_path / "out.csv")
    pick(page.export_button, "Fill in")
    settle()
    assert float(csv_rows(tmp_path / "out.csv")[0]["Grade"]) == float(grades(page)[3])


def test_each_student_gets_one_page(context, group, open_page, settle, monkeypatch, tmp_path):
    update_student(context.library, replace(group.students[0], name="../<b>x"))
    set_comment(context.library, group.takes[0], "Well done. " * 450)
    page = open_page("grades")
    choose_path(monkeypatch, open_folder=tmp_path)
    pick(page.export_button, "A one-page PDF")
    settle()
    reports = list((tmp_path / "7B - Week 1 - reports").glob("*.pdf"))
    assert [len(re.findall(rb"/Type /Page\b", report.read_bytes())) for report in reports] == [1] * 4
    assert all(grade.exported for grade in page.sheet.grades)
