"""The Record page, with a real sound server and the shipped model."""

from itertools import product

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox

from fluency_desktop.analysis.records import WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.concerns import Concern
from fluency_desktop.library.classes.assignments import assign_sentences, choose_students
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.grading.rules import DEFAULT_RULES, save_rules
from fluency_desktop.library.takes.records import accept_concerns, list_takes
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.ui.pages.grades.report import export_reports
from fluency_desktop.ui.pages.record import printouts
from fluency_desktop.ui.session.sitting import SETTLING_SECONDS
from fluency_desktop.ui.session.takes import Stage
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets.paper import Paper
from tests.made_up_class import add_class_with_takes
from tests.reading_class import add_reading_class, reading
from tests.ui.conftest import PATIENCE_MS
from tests.ui.desk_helpers import press
from tests.ui.teacher import choose_path, pick
from tests.ui.test_growth_page import cells
from tests.ui.test_paper import pages_in
from tests.ui.test_running_record import click

Key = Qt.Key


@pytest.fixture
def group(context):
    return add_reading_class(context.library)


@pytest.fixture
def page(group, open_page):
    return open_page("record")


def statuses(page):
    table = page.roll.table.model()
    return [table.index(line, 1).data() for line in range(table.rowCount())]


def test_three_children_in_a_row_with_one_key_and_one_mark_corrected(
    microphone, page, group, context, qtbot, settle, open_page, monkeypatch, tmp_path
):
    # Growth shows no rate for a reading as short as this test's.
    monkeypatch.setattr("fluency_desktop.library.growth.results.LEAST_SECONDS", 5)
    library, shown = context.library, []
    save_rules(library, group.test.id, replace(DEFAULT_RULES, accuracy_weight=0.5))
    for seed, (name, tempo) in enumerate((("Ana", 1.15), ("Bo", 0.7), ("Cy", 0.9))):
        sound = reading(seed, tempo)
        qtbot.wait(round(1000 * SETTLING_SECONDS))
        press(qtbot, Key.Key_Space)
        assert (page.desk.name.text(), page.desk.text.isVisible()) == (name, True)
        qtbot.waitUntil(lambda: page.recorder.recording.is_live, timeout=PATIENCE_MS)
        qtbot.wait(600)  # which is none of their time
        microphone.say(sound)
        qtbot.waitUntil(lambda: page.sitting.stage is Stage.RESULT, timeout=PATIENCE_MS)
        microphone.hush()
        assert page.desk.result.title.text() == f"Thank you, {name}!"
        shown.append(int(page.desk.result.figure.text()))
    settle()
    takes = list_takes(library)
    # The app may hear that these voices are synthetic, and hold them.
    assert {concern for take in takes for concern in take.concerns} <= {Concern.SYNTHETIC_VOICE}
    for take in takes:
        accept_concerns(library, take.id, take.concerns)
    before = grade_sheet(library, group.test.id).grades
    assert statuses(page) == ["Done"] * 3
    assert [take.student_name for take in takes] == ["Ana", "Bo", "Cy"]
    assert all(5.6 < take.duration < 8 and take.accuracy > 0.75 for take in takes)
    assert shown == [round(take.words_correct_per_minute) for take in takes]
    assert shown[0] > shown[2] > shown[1]

    page.desk.result.review_button.click()
    settle()
    review, words = page.window().page("review"), running_record(library, takes[2].id).found.words
    click(qtbot, review, [word.status for word in words].index(WordStatus.READ))
    press(qtbot, Key.Key_M)
    settle()
    shown[2] -= 12  # one word in five seconds
    rates = [str(rate) for rate in shown]
    assert review.detail.view.figures.pace.value.text() == rates[2]
    assert open_page("record").desk.result.figure.text() == rates[2]
    assert [line[1] for line in cells(open_page("growth").over_time.table.records)] == rates

    grades = open_page("grades")
    scores = [float(line[1].split()[0]) for line in cells(grades.table.records)]
    assert scores[:2] == [grade.score for grade in before[:2]] and scores[2] < before[2].score
    reported, draw = [], Paper.figures
    monkeypatch.setattr(Paper, "figures", lambda paper, found: reported.append(found) or draw(paper, found))
    export_reports(library, grades.sheet, tmp_path)
    on_the_page = [(rate, line[2]) for rate, line in zip(rates, cells(grades.table.records), strict=True)]
    assert [(figures[0][0], figures[-1][0]) for figures in reported] == on_the_page


def test_absent_and_skipped_students_and_the_place_are_there_after_a_restart(
    page, group, window, open_window, home, qtbot, settle
):
    assign_sentences(window.context.library, group.id, "A newer one", [StoredSentence("Good morning.")])
    press(qtbot, Key.Key_A)
    press(qtbot, Key.Key_N)
    assert (statuses(page), page.desk.name.text()) == (["Absent", "", ""], "Cy")
    settle()
    window.close()
    window.context.close()
    window = open_window(home)
    window.show_page("record")
    settle()
    page = window.page("record")
    assert (page.assignments.currentText(), page.desk.name.text()) == ("Autumn test", "Bo")
    assert page.roll.summary.text() == "0 of 3 done  ·  1 absent"


def test_an_assignment_for_some_calls_only_them(page, group, context, settle):
    extra = assign_sentences(context.library, group.id, "Extra", [StoredSentence("Good morning.")])
    choose_students(context.library, extra.id, [group.students[2].id])
    context.go("record", extra)
    settle()
    assert (page.desk.name.text(), statuses(page)) == ("Cy", [""])
    assert page.desk.text.toPlainText() == "Good morning."


def open_and_escape(qtbot, box):
    qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=box.rect().center())
    assert QApplication.activePopupWidget()
    qtbot.keyClick(box.view(), Key.Key_Escape)
    qtbot.waitUntil(lambda: not QApplication.activePopupWidget())


def shown_lists(page):
    lists = page.findChildren(QComboBox)
    return [box for box in lists if box.isVisible() and box.isEnabled() and not box.isEditable()]


@pytest.mark.parametrize("key", ["record", "practice"])
def test_space_records_after_a_list_was_closed_with_esc(key, group, open_page, qtbot, monkeypatch):
    page, started = open_page(key), []
    for is_reached_by_tab, box in product((False, True), shown_lists(page)):
        monkeypatch.setattr(page.recorder, "start", lambda *_, box=box, **__: started.append(box))
        if is_reached_by_tab:
            box.setFocus(Qt.FocusReason.TabFocusReason)
        open_and_escape(qtbot, box)
        press(qtbot, Key.Key_Space)
        assert (started[-1:], QApplication.activePopupWidget()) == ([box], None)
        page.recorder.failed.emit(DeviceError("Unplugged."))  # which ends the take
    assert len(started) == 4


def test_no_page_loses_its_keys_to_a_list_that_was_clicked(context, open_page, qtbot):
    add_class_with_takes(context.library, [3, 4])
    context.player.is_muted, tried = True, 0
    for entry in PAGES:
        for box in shown_lists(page := open_page(entry.key)):
            before = page.window().focusWidget()
            open_and_escape(qtbot, box)
            assert page.window().focusWidget() is before, (entry.key, box.accessibleName())
            tried += 1
    assert tried > 10


@pytest.fixture
def printed(monkeypatch):
    """Each line that is put on paper."""
    lines, draw = [], Paper.line
    monkeypatch.setattr(Paper, "line", lambda paper, *a, **k: lines.append(a[0]) or draw(paper, *a, **k))
    return lines


def test_the_teachers_copy_has_the_readers_lines_with_running_counts(
    page, context, group, printed, monkeypatch, settle, tmp_path
):
    longest = max((found.text for found in bundled_passages()), key=len)
    page.reveal(assign_sentences(context.library, group.id, "Ice <b>", [StoredSentence(longest)]))
    settle()
    copies = []
    for entry in ("The text", "The teacher"):
        choose_path(monkeypatch, save_file=tmp_path / "copy.pdf")
        printed.clear()
        pick(page.print_button, entry)
        settle()
        assert pages_in(tmp_path / "copy.pdf") == 1
        copies.append(printed[:])
    title, *lines, _made = copies[0]
    assert (title, " ".join(lines)) == ("Ice <b>", longest)
    for number, line in enumerate(lines, 1):
        count = copies[1][copies[1].index(line) + 1]
        assert int(count) == len(Prompt.from_text(" ".join(lines[:number])).words)


def test_a_long_text_runs_on_to_more_pages_and_speakers_names_are_not_counted(qapp, group, printed, tmp_path):
    play = Prompt.from_text("Tom: Is it raining?\nMia: Yes, it is.\n" * 30)
    printouts.print_for_teacher(tmp_path / "play.pdf", group.test, "3A", [play])
    assert pages_in(tmp_path / "play.pdf") > 1
    assert [int(line) for line in printed if line.isdigit()] == list(range(3, 181, 3))
