from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QTabBar

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.audio.encode import to_opus
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes.assignments import assign_sentences, set_due
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    get_take,
    get_takes,
)
from fluency_desktop.library.takes.review import Selection, Show
from fluency_desktop.reasons import Reason
from fluency_desktop.ui.pages.review.page import OVERVIEW, STUDENTS
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets import dialogs
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis, sound
from tests.speech import childlike, example, heard, silence
from tests.ui.desk_helpers import press
from tests.ui.teacher import answer_dialogs

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def group(context):
    group = add_class_with_takes(context.library, [4, 2, 3])
    refused = Analysis(Status.NO_SPEECH, current_model(), Reason.NO_SPEECH)
    set_analysis(context.library, group.takes[2], refused, None)
    return group


@pytest.fixture
def page(group, open_page):
    return open_page("review")


def test_an_empty_library_says_how_to_begin_and_fills_by_itself(context, open_page, settle, home):
    page = open_page("review")
    assert page.empty.isVisible()
    with Library(home) as command_line:
        add_class_with_takes(command_line, [3])
    context.library.poll()
    settle()
    assert (page.picker.classes.currentText(), page.detail.name.text()) == ("7B", "Amara Okafor")


def test_sorting_filtering_and_the_analysis_beside_the_list(page, group, qtbot, settle):
    takes = page.take_list
    assert page.detail.view.take.score.value == pytest.approx(page.detail.take.score, abs=1e-4)
    takes.table.horizontalHeader().setSortIndicator(3, Qt.SortOrder.AscendingOrder)
    settle()
    assert takes.takes.ids == [group.takes[1], group.takes[0], group.takes[2]]
    takes.doubtful_first.setChecked(True)
    settle()
    assert page.detail.view.banner.text() == Reason.NO_SPEECH.explained()
    assert takes.takes.index(0, 3).data() == "No speech"
    qtbot.keyClicks(takes.search, "bao")
    settle()
    assert (takes.takes.ids, page.detail.name.text()) == ([group.takes[1]], "Bao Nguyen")


def test_an_override_counts_and_can_be_undone(page, context, qtbot, settle):
    app_score = page.detail.take.score
    qtbot.mouseClick(page.detail.score_buttons[2], LEFT)
    qtbot.mouseClick(page.detail.half, LEFT)
    settle()
    assert (page.detail.take.result, page.detail.take.score) == (2.5, app_score)
    assert page.detail.verdict.text() == "Your score counts: 2.5"
    press(qtbot, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle()
    qtbot.mouseClick(page.detail.score_buttons[2], LEFT)
    settle()
    assert page.detail.take.result == app_score


def test_a_comment_stays_with_its_take_when_the_teacher_moves_on_at_once(page, group, context, qtbot, settle):
    qtbot.keyClicks(page.detail.comment, "<b>Good pace")
    page.take_list.table.selectRow(1)
    settle()
    assert page.detail.comment.text() == ""
    assert [a.comment for a in get_takes(context.library, group.takes)] == [
        "<b>Good pace",
        "",
        "",
    ]


def test_correcting_the_student(page, group, settle, qtbot, monkeypatch):
    answer_dialogs(
        qtbot, monkeypatch, lambda dialog: dialog.findChild(QComboBox).setCurrentText("Bao Nguyen")
    )
    page.detail.correct_student()
    settle()
    assert (page.detail.take.id, page.detail.name.text()) == (group.takes[0], "Bao Nguyen")


def test_no_edit_moves_a_row_until_she_leaves_the_list(
    page, group, context, open_page, settle, qtbot, monkeypatch
):
    answer_dialogs(
        qtbot, monkeypatch, lambda dialog: dialog.findChild(QComboBox).setCurrentText("Carlos Ibáñez")
    )
    page.detail.correct_student()
    settle()
    assert page.take_list.takes.ids == group.takes
    page.take_list.table.setFocus()
    press(qtbot, Qt.Key.Key_Down)
    settle()
    assert page.detail.name.text() == "Bao Nguyen"
    open_page("settings")
    assert open_page("review").take_list.takes.ids == [group.takes[n] for n in (1, 0, 2)]
    assert page.detail.name.text() == "Bao Nguyen"
    page.reveal(Selection(group.id, show=Show.UNSCORED))
    settle()
    for button in (page.detail.score_buttons[3], page.detail.half):  # after the first it no longer matches
        qtbot.mouseClick(button, LEFT)
        settle()
    assert (page.take_list.takes.ids, page.detail.take.result) == ([group.takes[2]], 3.5)


def test_a_late_take_says_so_and_can_be_listed_alone(page, group, context, settle):
    assert page.detail.late.isHidden()
    set_due(context.library, group.week, date(2020, 1, 1))
    early = NewTake(audio=sound(9), analysis=analysis_near(3), assignment_id=group.week, recorded=1e9)
    add_takes(context.library, [early])
    page.reveal(Selection(group.id, show=Show.LATE))
    settle()
    assert page.take_list.takes.ids == group.takes
    assert page.detail.late.isVisible() and page.take_list.takes.index(0, 3).data().endswith("late")


def test_a_take_moves_to_another_assignment_and_is_scored_on_its_text(
    context, open_page, settle, qtbot, monkeypatch
):
    example, group = bucket_example(5), add_class_with_takes(context.library, [], texts=["The wrong words."])
    wrong = Analysis(Status.DIFFERENT_TEXT, current_model(), Reason.DIFFERENT_TEXT, text="The wrong words.")
    add_takes(context.library, [NewTake(audio=example.path, analysis=wrong, assignment_id=group.week)])
    other = assign_sentences(context.library, group.id, "Week 2", [StoredSentence(example.text)])
    detail = open_page("review").detail
    answer_dialogs(qtbot, monkeypatch, lambda dialog: dialog.findChild(QComboBox).setCurrentText("Week 2"))
    detail.move_to_assignment()
    settle()
    assert (detail.take.assignment_id, detail.take.text) == (other.id, example.text) and detail.take.score > 3
    context.undo()
    settle()
    assert (detail.take.assignment_id, detail.take.score) == (group.week, None)


def test_a_note_covers_no_control_of_any_page(group, window, context, open_page):
    window.resize(window.minimumSize())
    for entry in PAGES:
        page = open_page(entry.key)
        context.notify("The take is now under Carlos Ibáñez (0012345).", ("Undo", context.undo))
        covered = [
            control.accessibleName()
            for kind in (QAbstractButton, QComboBox, QLineEdit, QTabBar)
            for control in page.findChildren(kind)
            if control.isVisible()
            and control.visibleRegion()
            .translated(control.mapTo(page, QPoint()))
            .intersects(window.toast.geometry())
        ]
        assert window.toast.isVisible() and not covered, entry.key


def test_correcting_the_text_scores_the_take_again(context, open_page, settle, qtbot, monkeypatch):
    example, group = bucket_example(5), add_class_with_takes(context.library, [])
    wrong = Analysis(Status.DIFFERENT_TEXT, current_model(), Reason.DIFFERENT_TEXT, text="The wrong words.")
    add_takes(context.library, [NewTake(audio=example.path, analysis=wrong, assignment_id=group.week)])
    page = open_page("review")
    answer_dialogs(
        qtbot, monkeypatch, lambda dialog: dialog.findChild(QPlainTextEdit).setPlainText(example.text)
    )
    page.detail.correct_text()
    settle()
    assert page.detail.take.text == example.text
    assert page.detail.take.score > 3
    context.undo()
    settle()
    assert page.detail.take.score is None


def test_the_teacher_drags_over_the_learners_reading_and_scores_it(context, open_page, settle, qtbot):
    group, middle = add_class_with_takes(context.library, []), len(example(3)) / RATE + 0.5
    samples = np.concatenate([childlike(example(3)), silence(1), example()])
    student = add_student(context.library, group.id, "Ann Lee").id
    audio, analysis = to_opus(samples, 48_000), heard(samples)
    take = NewTake(audio=audio, analysis=analysis, assignment_id=group.week, student_id=student)
    add_takes(context.library, [take])
    detail = open_page("review").detail
    assert "Two people may be reading, at " in detail.caution.text() and detail.take.score < 4
    waveform = detail.view.timeline.waveform
    start = QPoint(round(waveform.width() * middle / analysis.duration), waveform.height() // 2)
    qtbot.mousePress(waveform, LEFT, pos=start)
    qtbot.mouseRelease(waveform, LEFT, pos=QPoint(waveform.width() - 1, start.y()))
    detail.score_selection()
    settle()
    assert detail.take.score > 4.3 and detail.take.found == ("synthetic_voice",)  # as the example is
    assert "Two people" not in detail.caution.text()
    assert detail.take.stretch.start == pytest.approx(middle, abs=0.5)
    context.undo()
    settle()
    assert detail.take.stretch is None and detail.take.found
    qtbot.mousePress(waveform, LEFT, pos=start)
    qtbot.mouseRelease(waveform, LEFT, pos=QPoint(0, start.y()))
    detail.score_selection()
    settle()
    assert detail.take.stretch.start == 0  # not snapped to the words that the app had found


def test_delete_moves_on_to_the_next_take_and_can_be_undone(page, group, context, qtbot, settle):
    page.take_list.table.setFocus()
    press(qtbot, Qt.Key.Key_Delete)
    settle()
    assert (page.take_list.takes.ids, page.detail.take.id) == (group.takes[1:], group.takes[1])
    context.undo()
    settle()
    assert page.take_list.takes.ids == group.takes


def test_a_take_whose_audio_was_deleted_still_shows_its_score(group, context, open_page):
    context.library.audio.path(get_take(context.library, group.takes[0]).audio).unlink()
    take = open_page("review").detail.view.take
    assert take.samples is None
    assert take.score


def test_the_overview_and_a_students_progress(page, group, context, settle):
    add_student(context.library, group.id, "<b>x")
    page.tabs.setCurrentIndex(OVERVIEW)
    settle()
    assert (page.overview.handed_in.value.text(), page.overview.to_check.value.text()) == ("3 of 4", "1")
    assert page.overview.missing.model().index(0, 0).data() == "<b>x"
    assert page.overview.bars.counts == {1: 0, 2: 1, 3: 0, 4: 1, 5: 0}
    page.tabs.setCurrentIndex(STUDENTS)
    settle()
    assert (page.students.name.text(), page.students.name.textFormat()) == ("<b>x", Qt.TextFormat.PlainText)
    page.students.table.selectRow(2)
    assert [step[0] for step in page.students.chart.steps] == ["Week 1"]
    assert not page.grab().isNull()
    page.students.table.opened.emit(page.students.table.current())
    settle()
    assert page.take_list.takes.ids == [group.takes[1]]


@pytest.mark.parametrize("agrees", [False, True])
def test_a_student_is_deleted_only_after_the_teacher_has_been_told(
    page, context, settle, monkeypatch, agrees
):
    told = []
    monkeypatch.setattr(dialogs, "confirm", lambda _, *words, **__: told.extend(words) or agrees)
    page.tabs.setCurrentIndex(STUDENTS)
    settle()
    page.students.delete_student()
    settle()
    assert told[0] == "Delete Amara Okafor?"
    assert "1 take," in told[1] and "No backup" in told[1]
    assert len(page.students.table.records.rows) == len(context.library.audio.names()) == 3 - agrees
