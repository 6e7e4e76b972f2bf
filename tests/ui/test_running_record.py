"""Marking words in Review, by pointer and by key."""

import threading

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from fluency_desktop.analysis.findings import with_findings
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes.records import NewTake, add_takes, get_take
from fluency_desktop.library.takes.review import Selection, Show
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.ui.widgets.take import marker
from tests.builders import TEXT, made_up_samples
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis, wav
from tests.ui.desk_helpers import press

LEFT, KEY, HELD = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def group(context):
    """Its first take has "small" misread, and a doubt about "glass"."""
    group, analysis = add_class_with_takes(context.library, [3, 3]), analysis_near(4, misread=[4])
    chances = {4: 0.8, 9: 0.6}
    words = tuple(replace(word, confidence=chances.get(n, 0.99)) for n, word in enumerate(analysis.words))
    audio, analysis = wav(made_up_samples(analysis)), replace(analysis, words=words)
    take = NewTake(audio=audio, analysis=analysis, student_id=group.students[0].id, assignment_id=group.week)
    with context.library.operation() as operation:
        operation.delete("takes", group.takes[0])
    group.takes[0] = add_takes(context.library, [take])[0]
    return group


@pytest.fixture
def played(context, monkeypatch):
    """The start and end of all that is asked to sound."""
    spans = []
    monkeypatch.setattr(context.player, "play", lambda _, start, end, **__: spans.append((start, end)))
    return spans


@pytest.fixture
def page(group, played, open_page):
    return open_page("review")


@pytest.fixture
def stored(context, group, settle):
    """The marks and the last word of the first take."""

    def read():
        settle()
        record = running_record(context.library, group.takes[0])
        return record.marks, record.last_word

    return read


def click(qtbot, page, word, how="mouseClick"):
    text = page.detail.view.text
    getattr(qtbot, how)(text.viewport(), LEFT, pos=text.word_box(word).center().toPoint())


def accuracy(page):
    return page.detail.view.figures.accuracy.caption.text()


def test_each_key_marks_the_clicked_word_and_the_figures_follow(page, qtbot, stored, context, group):
    boxes = [page.detail.view.text.word_box(n) for n in range(11)]
    for word, key, right in ((4, "C", 11), (0, "M", 10), (1, "S", 9), (2, "T", 8), (0, "F", 9)):
        click(qtbot, page, word)
        press(qtbot, key.lower())
        assert accuracy(page) == f"{right} of 11 words right"  # before it is saved
    click(qtbot, page, 7)
    press(qtbot, KEY.Key_L)
    assert stored() == ({0: "self_corrected", 1: "skipped", 2: "told", 4: "correct"}, 7)
    take = get_take(context.library, group.takes[0])
    assert (take.words_correct, accuracy(page)) == (6, "6 of 8 words right")
    assert page.detail.view.figures.pace.value.text() == f"{take.words_correct_per_minute:.0f}"
    assert [page.detail.view.text.word_box(n) for n in range(11)] == boxes


def test_the_pointer_alone_is_enough_and_every_step_can_be_undone(page, qtbot, stored, window):
    click(qtbot, page, 4)
    click(qtbot, page, 4, "mouseDClick")
    click(qtbot, page, 2)
    page.detail.marker.buttons["told"].click()
    assert stored() == ({2: "told", 4: "correct"}, None)
    assert window.toast.label.text() == "“keeps”: Told, as you marked it."
    window.toast.button.click()
    assert stored() == ({4: "correct"}, None) and accuracy(page) == "11 of 11 words right"
    press(qtbot, KEY.Key_Z, HELD.ControlModifier)
    assert stored() == ({}, None) and accuracy(page) == "10 of 11 words right"


def test_the_keys_alone_are_enough_and_delete_spares_the_take(page, group, qtbot, stored):
    page.take_list.table.setFocus()
    press(qtbot, KEY.Key_Right)
    for _ in range(2):
        press(qtbot, KEY.Key_Right, HELD.ShiftModifier)
    press(qtbot, KEY.Key_S)
    press(qtbot, KEY.Key_Left)
    press(qtbot, KEY.Key_Delete)
    assert stored() == ({1: "skipped", 2: "skipped"}, None)
    press(qtbot, KEY.Key_Down, HELD.ControlModifier)
    press(qtbot, KEY.Key_M)  # the next take is not yet on screen
    assert stored() == ({1: "skipped", 2: "skipped"}, None)
    assert (page.detail.take.id, page.detail.take.marked) == (group.takes[1], None)


def test_a_key_marks_the_word_just_heard_and_the_take_plays_on(page, context, qtbot, stored, played):
    view = page.detail.view
    take, words = view.take, view.take.analysis.words
    page.take_list.table.setFocus()
    press(qtbot, KEY.Key_Space)
    context.player.moved.emit(take, words[3].start + 0.02)
    press(qtbot, KEY.Key_M)
    click(qtbot, page, 0)
    context.player.moved.emit(take, words[6].end)
    press(qtbot, KEY.Key_T)
    assert stored() == ({2: "misread", 0: "told"}, None)
    assert len(played) == 1 and view.take is take


def test_n_plays_the_least_certain_words_in_turn(page, qtbot, stored, played):
    words, button = page.detail.view.take.analysis.words, page.detail.marker.next_doubt
    assert button.text().strip() == "2 words to check (N)"
    page.take_list.table.setFocus()
    for key in "nmnc":
        press(qtbot, key)
    assert stored() == ({9: "misread", 4: "correct"}, None) and button.isHidden()
    assert played[0] == pytest.approx((words[8].start, words[10].end), abs=0.05)


def test_a_take_that_her_marks_clear_stays_under_her_hand(page, group, context, qtbot, settle):
    held = with_findings(analysis_near(4, misread=range(2, 6)), Prompt.from_text(TEXT).words, (), ())
    set_analysis(context.library, group.takes[0], held, group.sentences[0].id)
    page.reveal(Selection(group.id, show=Show.TO_CHECK))
    settle()
    text = page.detail.view.text
    place = text.mapToGlobal(text.rect().topLeft())
    assert page.detail.caution.text()
    for word in range(2, 6):
        click(qtbot, page, word)
        press(qtbot, KEY.Key_C)
        settle()
    assert (page.detail.take.id, page.detail.take.accuracy) == (group.takes[0], 1)
    assert not page.detail.caution.text() and text.mapToGlobal(text.rect().topLeft()) == place


def test_a_mark_shows_while_the_disk_is_slow_and_goes_if_it_cannot_be_saved(
    page, window, qtbot, stored, monkeypatch
):
    answered = threading.Event()

    def refuse(*_, **__):
        answered.wait(30)
        raise LibraryError("The disk is full.")

    monkeypatch.setattr(marker, "mark_words", refuse)
    click(qtbot, page, 4)
    press(qtbot, KEY.Key_C)
    page.refresh()
    qtbot.wait(150)
    shown = accuracy(page)
    answered.set()
    assert (shown, stored()) == ("11 of 11 words right", ({}, None))
    assert (accuracy(page), window.banner.text()) == ("10 of 11 words right", "The disk is full.")
