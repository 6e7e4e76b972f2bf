import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import delete_takes, get_takes, list_takes
from fluency_desktop.ui.pages.label import queue
from fluency_desktop.ui.pages.label.page import DETAILS
from fluency_desktop.ui.widgets import dialogs
from tests.made_up_class import add_class_with_takes
from tests.ui.desk_helpers import note_what_plays, press


@pytest.fixture
def played(context, monkeypatch):
    return note_what_plays(context, monkeypatch)


@pytest.fixture
def start(played, open_page, settle):
    def open_desk():
        page = open_page("label")
        page.start()
        settle()
        return page

    return open_desk


@pytest.fixture
def page(context, start):
    add_class_with_takes(context.library, [2, 3, 4, 5])
    return start()


def labelled(context):
    return {a.id: a.label for a in list_takes(context.library) if a.label}


def front(page):
    return page.desk.queue.current.take.id


def test_every_bucket_has_an_example_from_the_first_launch(played, start, settle):
    desk = start().desk
    assert desk.finished.title.text() == "Nothing to label yet"
    assert {badge.text() for badge in desk.rubric.origins.values()} == {"Synthetic"}
    desk.rubric.buttons[2].click()
    settle()
    assert played == [bucket_example(2).path]


def test_a_key_labels_and_the_next_take_plays_at_once(page, context, played, qtbot, settle):
    given = {}
    for value in (2, 5, 1):
        assert played[-1] is page.desk.queue.current.drawn
        given[front(page)] = value
        press(qtbot, str(value))
    settle()
    assert labelled(context) == given
    assert page.desk.progress.text() == "3 labelled · 1 waiting"
    press(qtbot, "3")
    settle()
    assert page.desk.finished.isVisible() and page.desk.finished.title.text() == "All labelled"


def test_half_points_come_from_a_button_or_from_h_after_a_key(page, context, qtbot, settle):
    press(qtbot, "h")
    order = []
    for keys in ("3hh", "5h"):
        order.append(front(page))
        for key in keys:
            press(qtbot, key)
    order.append(front(page))
    page.desk.scale.halves[1.5].click()
    settle()
    assert labelled(context) == dict(zip(order, (3.5, 5, 1.5), strict=True))
    assert page.desk.last.text() == "Last: 1.5"
    press(qtbot, Qt.Key.Key_Backspace)
    press(qtbot, "h")
    settle()
    assert labelled(context) == {order[0]: 3.5, order[1]: 5}


def test_the_name_and_the_apps_score_are_hidden_until_asked_for(page):
    take = page.desk.queue.current.take

    def shown():
        text = " ".join(label.text() for label in page.findChildren(QLabel) if label.isVisible())
        return take.student_name in text, f"{take.score:.1f}" in text

    assert shown() == (False, False)
    page.desk.show_name.click()
    page.desk.show_score.click()
    assert shown() == (True, True)


@pytest.mark.parametrize(
    "key", [(Qt.Key.Key_Backspace,), (Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)]
)
def test_undo_brings_the_takes_back_in_turn(page, context, qtbot, settle, key):
    order = []
    for value in "123":
        order.append(front(page))
        press(qtbot, value)
    press(qtbot, *key)
    press(qtbot, *key)
    settle()
    assert (labelled(context), front(page)) == ({order[0]: 1}, order[1])
    press(qtbot, "4")
    settle()
    assert front(page) == order[2]


def test_a_label_that_cannot_be_saved_is_reported_and_its_take_comes_back(
    page, window, qtbot, settle, monkeypatch
):
    def disk_full(*_):
        raise LibraryError("The disk is full.")

    first = front(page)
    monkeypatch.setattr(queue, "set_label", disk_full)
    press(qtbot, "3")
    settle()
    assert (window.banner.text(), front(page)) == ("The disk is full.", first)
    assert page.desk.progress.text() == "0 labelled · 4 waiting"


def test_a_labelled_take_that_is_then_deleted_is_forgotten(context, start, qtbot, settle):
    takes = add_class_with_takes(context.library, [3]).takes
    page = start()
    press(qtbot, "3")
    settle()
    delete_takes(context.library, takes)
    settle()
    assert page.desk.finished.isVisible() and not page.desk.undo_button.isEnabled()


def test_skipped_takes_wait_and_those_without_audio_are_passed_over(context, start, qtbot, settle):
    heard, lost = get_takes(context.library, add_class_with_takes(context.library, [2, 4]).takes)
    context.library.audio.path(lost.audio).unlink()
    page = start()
    assert front(page) == heard.id
    press(qtbot, "s")
    settle()
    assert page.desk.finished.text.text() == "You skipped 1 take."
    page.desk.queue.revisit_skipped()
    settle()
    assert front(page) == heard.id


@pytest.mark.parametrize(
    ("keys", "bucket"),
    [("Down", 3), ("Left Left Left", 5), ("Right Left Right", 2.25), ("Right Left Down", 2.5)],
)
def test_comparing_finds_the_bucket(page, context, qtbot, settle, keys, bucket):
    page.desk.compare.click()
    settle()
    take = front(page)
    assert page.desk.comparison.example.play.path == bucket_example(3).path
    for key in keys.split():
        press(qtbot, getattr(Qt.Key, f"Key_{key}"))
    settle()
    assert labelled(context) == {take: bucket}


def test_a_second_rater_starts_afresh_and_their_agreement_is_shown(page, context, qtbot, settle, monkeypatch):
    for take, value in enumerate((1, 3, 4, 5), 1):
        labels.set_label(context.library, take, 1, value)
    monkeypatch.setattr(dialogs, "ask_text", lambda *_, **__: "Sam")
    page.add_rater()
    settle()
    assert (page.raters.currentText(), page.desk.progress.text()) == ("Sam", "0 labelled · 4 waiting")
    for _ in range(4):
        press(qtbot, str((3, 3, 4, 5)[front(page) - 1]))
        settle()
    page.tabs.setCurrentIndex(DETAILS)
    settle()
    page.agreement.table.select_first(lambda pairing: pairing.second == "Sam")
    assert [stat.value.text() for stat in page.agreement.stats] == ["0.87", "0.50", "75%", "25%"]
    assert page.agreement.disputes.text() == "A third rater is needed for 1 take."
    assert not page.grab().isNull()
