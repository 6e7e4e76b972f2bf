import re
import time
from collections import defaultdict

import pytest
from PySide6.QtGui import QPainter, QPdfWriter
from python_calamine import CalamineWorkbook

from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.goals import Goal, set_goal
from fluency_desktop.library.takes.records import set_comment
from fluency_desktop.library.takes.word_marks import mark_words
from fluency_desktop.ui.pages.grades.report import export_reports
from fluency_desktop.ui.pages.growth.summary import print_summary
from tests.builders import WEAK_MATCH
from tests.made_up_growth import PASSAGE, add_cohort, hand_in, timed_analysis, timed_assignment
from tests.ui.teacher import answer_dialogs, choose_path, pick


@pytest.fixture
def group(context):
    """Ann grows, Bo's latest is held, and Cy reads brokenly."""
    library = context.library
    made = add_class(library, "3B")
    ann, bo, cy = (add_student(library, made.id, name).id for name in ("<b>Ann", "Bo", "Cy"))
    first, second = (timed_assignment(library, made.id, name) for name in ("Autumn", "Winter"))
    hand_in(library, first, {ann: timed_analysis(50), bo: timed_analysis(60)}, days_ago=90)
    latest = {
        ann: timed_analysis(72, misread=[4, 9]),
        bo: timed_analysis(177, findings=WEAK_MATCH),
        cy: timed_analysis(20, misread=[4], score=1),
    }
    return made.id, second, hand_in(library, second, latest)


@pytest.fixture
def one_page(monkeypatch):
    """Gives all that was written on the PDF of that title."""
    written, draw = defaultdict(list), QPainter.drawText

    def draw_text(painter, *arguments):
        if isinstance(device := painter.device(), QPdfWriter):
            written[device.title().partition(":")[0]].append(arguments[-1])
        draw(painter, *arguments)

    def read(path, title):
        assert len(re.findall(rb"/Type /Page\b", path.read_bytes())) == 1
        return " ".join(written[title])

    monkeypatch.setattr(QPainter, "drawText", draw_text)
    return read


def sheet(path, name):
    return CalamineWorkbook.from_path(path).get_sheet_by_name(name, load_merged_cells=False).to_python()


def cells(model):
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def test_without_readings_it_says_how_to_get_some(context, open_page, settle):
    page = open_page("growth")
    assert page.empty.isVisible()
    add_class(context.library, "3B")
    settle()
    assert page.empty.isVisible()
    assert not page.export_button.isEnabled()


def test_one_corrected_mark_reaches_growth_the_grid_exports_and_reports(
    context, group, open_page, settle, monkeypatch, tmp_path, one_page
):
    _, test, takes = group
    page = open_page("growth")
    mark_words(context.library, takes[0], [9], WordMark.SELF_CORRECTED)
    settle()
    assert cells(page.over_time.table.records)[0] == ["<b>Ann", "71", "+21", ""]
    page.tabs.setCurrentIndex(1)
    assert cells(page.grid.model) == [["55", "45"], ["50", "71"], ["60", "Held"], ["–", "19"]]
    assert page.held.text().startswith("1 result is held")

    choose_path(monkeypatch, save_file=tmp_path / "growth.xlsx")
    pick(page.export_button, "Excel")
    settle()
    rows = sheet(tmp_path / "growth.xlsx", "Words correct a minute")
    assert [row[2:4] for row in rows[1:]] == [[50, 71], [60, ""], ["", 19]]
    export_results(context.library, [grade_sheet(context.library, test)], tmp_path / "grades.xlsx")
    results, grades = (sheet(tmp_path / "grades.xlsx", name) for name in ("Results", "Grades"))
    assert [row[4:6] for row in results[:3]] == [
        ["Words correct a minute", "Words read correctly (%)"],
        [71, 99],
        ["", ""],
    ]
    assert [row[9:12] for row in grades[1:3]] == [
        [71, 71, 0.986],
        [""] * 3,
    ]

    export_reports(context.library, grade_sheet(context.library, test), tmp_path)
    ann, bo, cy = (one_page(tmp_path / f"{safe_stem(name)}.pdf", name) for name in ("<b>Ann", "Bo", "Cy"))
    for said in ("<b>Ann", "71", "99%", "21 more words a minute", "Put right by yourself", PASSAGE[:16]):
        assert said in ann
    assert "No grade yet" in bo
    assert "Your earlier readings" in bo
    assert not any(said in bo for said in ("177", "The app noted"))
    assert "Getting started" in cy
    assert not any(word in cy for word in ("Bad", "Broken", "Poor", "Ann"))


def test_a_goal_and_a_us_grade_reach_the_chart_and_the_summary(
    group, open_page, settle, qtbot, monkeypatch, tmp_path, one_page
):
    def fill(dialog):
        dialog.rate.setValue(70)
        dialog.grade.setCurrentIndex(2)

    page = open_page("growth")
    view = page.over_time
    assert not view.credit.isVisible()
    answer_dialogs(qtbot, monkeypatch, fill)
    view.goal_button.click()
    settle()
    assert (view.chart.trend.aim.goal, view.chart.trend.medians[0].grade) == (70, 2)
    assert (view.stats[2].value.text(), view.credit.isVisible()) == ("1 of 3", True)
    view.table.select_first(lambda reader: reader.student.name == "Cy")
    answer_dialogs(qtbot, monkeypatch, lambda dialog: dialog.rate.setValue(15))
    view.goal_button.click()
    settle()
    assert (view.name.text(), view.chart.trend.aim.goal, page.growth.at_goal) == ("Cy", 15, (2, 3))
    choose_path(monkeypatch, save_file=tmp_path / "summary.pdf")
    pick(page.export_button, "A one-page")
    settle()
    summary = one_page(tmp_path / "summary.pdf", "3B")
    for said in ("2 of 3", "Hasbrouck and Tindal", "not norms", "1 result is held", "<b>Ann 50 70 +20 70"):
        assert said in summary


def test_hard_words_become_a_set_in_one_click(group, window, open_page, settle):
    page = open_page("growth")
    page.tabs.setCurrentIndex(2)
    settle()
    page.words.make_button.click()
    settle()
    assert window.current_key == "sets"
    [(_, sentence)] = window.page("sets").table.records.rows
    assert PASSAGE.startswith(sentence.text)


def test_a_cell_opens_its_take(group, window, open_page, settle):
    page = open_page("growth")
    page.tabs.setCurrentIndex(1)
    page.grid.table.activated.emit(page.grid.model.index(3, 1))
    settle()
    assert window.page("review").take_list.takes.ids == [group[2][2]]


def test_a_large_class_and_a_long_reading_keep_to_one_page(context, tmp_path, one_page):
    library, text = context.library, " ".join(passage.text for passage in bundled_passages()[:5])
    made = add_cohort(library, "B", 50, 1, 2)
    set_goal(library, Goal(made.id, None, time.time(), 60))
    growth = ClassGrowth(library, made.id)
    print_summary(library, growth, tmp_path / "summary.pdf")
    assert "more students" in one_page(tmp_path / "summary.pdf", "1B")
    test, student = timed_assignment(library, made.id, "Long", text), growth.readers[0].student
    [take] = hand_in(library, test, {student.id: timed_analysis(800, text=text)})
    set_comment(library, take, "Well done.\n" * 400)
    export_reports(library, grade_sheet(library, test), tmp_path)
    assert "Your growth" in one_page(tmp_path / f"{student.name}.pdf", student.name)
