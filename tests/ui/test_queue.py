import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from fluency_desktop.analysis.records import Analysis, Finding, Span, Status
from fluency_desktop.audio.samples import RATE
from fluency_desktop.concerns import Concern
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    delete_takes,
    get_take,
    note_copy,
    set_comment,
)
from fluency_desktop.reasons import Reason
from tests.builders import TEXT, made_up_samples
from tests.classroom import csv_rows
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis, wav
from tests.speech import childlike, example, heard, silence
from tests.ui.teacher import choose_path, pick

Key = Qt.Key
# By the student's place in the class.
FINDINGS = {
    1: [Finding(2.0, 3.0, Concern.TEXT_MISSING)],
    4: [Finding(0.4, 1.8, Concern.ANOTHER_VOICE), Finding(2.2, 3.8, Concern.ANOTHER_VOICE)],
    7: [],
    9: [],
    12: [Finding(0.4, 3.8, Concern.HEAVY_NOISE)],
}


@pytest.fixture
def group(context):
    """Thirty students. Bao, Émile and Mina have a concern each, and Hana and Jonas one recording."""
    library = context.library
    made = add_class_with_takes(library, [4] * 30)
    for place, findings in FINDINGS.items():
        analysis = analysis_near(5, findings=tuple(findings))
        delete_takes(library, [made.takes[place]])
        take = NewTake(
            audio=wav(made_up_samples(analysis, place)), analysis=analysis,
            student_id=made.students[place].id, assignment_id=made.week, file_name="reading.wav",
        )  # fmt: skip
        [made.takes[place]] = add_takes(library, [take])
    note_copy(library, made.takes[7], Span(0.5, 3.5), made.takes[9], Span(0.6, 3.6))
    return made


@pytest.fixture
def played(context, monkeypatch):
    """The seconds that the speaker was asked for."""
    asked = []

    def play(samples, start, end, **_):
        asked.append((round(start, 1), round(end, 1)))
        assert len(samples) / RATE > start

    monkeypatch.setattr(context.player, "play", play)
    return asked


@pytest.fixture
def press(qtbot, settle):
    def press_keys(*keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)
            settle()

    return press_keys


def open_queue(open_page, press):
    page = open_page("grades")
    page.to_hear.buttons[0].setFocus()
    press(Key.Key_Return)
    return page, page.queue


def test_a_class_of_thirty_with_five_concerns_is_cleared_from_the_keyboard(
    group, open_page, press, played, settle, monkeypatch, tmp_path
):
    page, queue = open_queue(open_page, press)
    asked = []
    for key in (Key.Key_R, Key.Key_3, Key.Key_A, Key.Key_1, Key.Key_A):
        assert queue.isVisible() and queue.isAncestorOf(QApplication.focusWidget())
        asked.append((queue.card.name.text().split()[0], played[-1]))
        press(key)
    assert asked == [
        ("Bao", (1.3, 3.7)), ("Émile", (0.4, 1.8)), ("Hana", (0.5, 3.5)), ("Jonas", (0.6, 3.6)),
        ("Mina", (0.4, 3.8)),
    ]  # fmt: skip
    assert queue.done.isVisible() and "Bao Nguyen" in queue.done.text.text()
    queue.copy.click()
    assert QGuiApplication.clipboard().text() == f"Bao Nguyen, please record this again: “{TEXT}”"
    press(Key.Key_Return)
    assert (page.held.value.text(), page.graded.value.text(), page.to_hear.text()) == ("0", "29/30", "")
    choose_path(monkeypatch, save_file=tmp_path / "out.csv")
    pick(page.export_button, "CSV, a row a student")
    settle()
    assert [(row["grade"], row["concerns"]) for row in csv_rows(tmp_path / "out.csv") if row["concerns"]] == [
        ("", "text_missing"), ("60", "another_voice"), ("100", "copy"), ("20", "copy"),
        ("100", "heavy_noise"),
    ]  # fmt: skip


def test_the_keys_move_among_students_and_places_and_take_an_answer_back(group, open_page, press, played):
    page, queue = open_queue(open_page, press)
    press(Key.Key_Down, Key.Key_Right, Key.Key_Space)
    assert played[-3:] == [(0.4, 1.8), (2.2, 3.8), (2.2, 3.8)]
    press(Key.Key_Down, Key.Key_O)
    assert "Jonas Weber" in queue.card.where.text() and played[-1] == (0.6, 3.6)
    press(Key.Key_A)
    assert (queue.card.name.text(), queue.left.text()) == ("Jonas Weber", "4 students left")
    press(Key.Key_Backspace)
    assert (queue.card.name.text(), queue.left.text()) == ("Hana Sato", "5 students left")
    press(Key.Key_Backspace, Key.Key_Escape)
    assert page.held.value.text() == "5" and page.table.hasFocus()


def test_a_key_pressed_twice_does_not_answer_a_question_that_was_never_shown(
    group, open_page, press, played, qtbot
):
    _, queue = open_queue(open_page, press)
    qtbot.keyClick(queue.list, Key.Key_A)
    press(Key.Key_A)
    assert queue.left.text() == "4 students left"


def test_other_work_in_the_library_does_not_interrupt_the_listening(
    group, context, open_page, press, played, settle
):
    _, queue = open_queue(open_page, press)
    set_comment(context.library, group.takes[0], "Good")
    settle()
    assert len(played) == 1
    press(Key.Key_A)
    assert queue.left.text() == "4 students left"


def test_one_key_scores_the_voice_that_is_playing(context, open_page, press, played):
    group = add_class_with_takes(context.library, [])
    samples = np.concatenate([childlike(example(3)), silence(1), example()])
    student = add_student(context.library, group.id, "Ann Lee").id
    take = NewTake(audio=wav(samples), analysis=heard(samples), assignment_id=group.week, student_id=student)
    [row] = add_takes(context.library, [take])
    open_queue(open_page, press)
    press(Key.Key_Right)
    second = played[-1]
    press(Key.Key_S)
    scored = get_take(context.library, row)
    assert (scored.stretch.start, scored.stretch.end) == pytest.approx(second, abs=0.1)
    assert scored.score > 4.3 and Concern.ANOTHER_VOICE not in scored.found


def test_missing_and_unscored_work_is_decided_in_the_same_queue(context, open_page, press, played):
    group = add_class_with_takes(context.library, [5] * 4, texts=(TEXT, "Never read."))
    silent = Analysis(Status.NO_SPEECH, "any", Reason.NO_SPEECH, duration=0.1, text=TEXT)
    set_analysis(context.library, group.takes[3], silent, group.sentences[0].id)
    page, queue = open_queue(open_page, press)
    press(Key.Key_A, Key.Key_G, Key.Key_R, Key.Key_A, Key.Key_2, Key.Key_A)
    assert queue.done.isVisible()
    assert [grade.text for grade in page.sheet.grades] == ["100", "60", "", "40"]


def test_the_anchors_beside_a_held_score_can_be_heard_and_no_key_answers_meanwhile(
    group, open_page, press, played, settle
):
    _, queue = open_queue(open_page, press)
    queue.card.why.click()
    settle()
    assert queue.card.why.popup.take.note.text() == "Bao Nguyen"
    press(Key.Key_A)
    assert queue.left.text() == "5 students left"
