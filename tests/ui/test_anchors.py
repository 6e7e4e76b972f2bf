import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.classes import get_class
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import get_take
from fluency_desktop.messages.anchors import tile_warning
from fluency_desktop.scoring.anchor_file import read_anchor_set
from fluency_desktop.ui.pages.anchors.activation import ActivationDialog
from fluency_desktop.ui.pages.anchors.tiles import TileData
from fluency_desktop.ui.widgets import dialogs
from tests.made_up_class import add_class_with_takes
from tests.ui.desk_helpers import note_what_plays, press
from tests.ui.teacher import answer_dialogs

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def group(context):
    levels = [3, 4, 5] * 4
    group = add_class_with_takes(context.library, levels)
    for take, level in zip(group.takes, levels, strict=True):
        labels.set_label(context.library, take, 1, level - 1)
    return group


@pytest.fixture
def page(group, open_page, settle, qtbot, monkeypatch):
    page = open_page("anchors")
    answer_dialogs(qtbot, monkeypatch)
    page.new_button.click()
    settle()
    return page


def counts(page):
    return [len(column.anchors.tiles) for column in page.columns.values()]


def use(page, settle):
    page.use_button.click()
    settle()
    dialog = page.findChild(ActivationDialog)
    verdict = dialog.panel.verdict.text()
    assert not dialog.grab().isNull()
    dialog.accept_button.click()
    settle()
    return verdict


def test_the_bundled_set_is_read_only(open_page, qtbot, settle):
    page = open_page("anchors")
    before, tiles = counts(page), page.columns[3].anchors
    tiles.setFocus()
    tiles.setCurrentRow(0)
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_1):
        press(qtbot, key)
    settle()
    assert all(before) and counts(page) == before
    assert (page.state.text(), tiles.dragEnabled()) == ("Read-only", False)


def test_with_no_corpus_each_bucket_has_something_to_hear(context, open_page, settle, monkeypatch):
    played = note_what_plays(context, monkeypatch)
    for column in open_page("anchors").columns.values():
        assert column.stand_in.isVisible() and "Synthetic" in column.stand_in.text()
        column.stand_in.click()
        settle()
    assert played == [bucket_example(bucket).path for bucket in range(1, 6)]


def test_listen_drag_remove_and_promote(page, context, qtbot, settle, monkeypatch):
    played, fair = note_what_plays(context, monkeypatch), page.columns[3]
    assert counts(page) == [0, 4, 4, 4, 0]
    assert page.columns[1].warning.text().startswith("Empty")
    fair.anchors.setFocus()
    qtbot.mouseClick(fair.anchors.viewport(), LEFT, pos=QPoint(20, 20))
    settle()
    assert played == [fair.anchors.tiles[0].audio]

    data, target = TileData(fair.anchors.tiles[0]), page.columns[5].anchors
    how = Qt.DropAction.MoveAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(target.viewport(), QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(target.viewport(), QDropEvent(QPointF(9, 9), *how))
    settle()
    assert counts(page) == [0, 4, 3, 4, 1]
    assert tile_warning(target.tiles[0]) == "Labelled 3"

    press(qtbot, Qt.Key.Key_Delete)
    settle()
    assert (counts(page)[2], len(fair.suggestions.tiles)) == (2, 1)
    plus = QPoint(fair.suggestions.viewport().width() - 14, 22)
    qtbot.mouseClick(fair.suggestions.viewport(), LEFT, pos=plus)
    settle()
    assert (counts(page)[2], len(fair.suggestions.tiles)) == (3, 0)


def test_a_set_is_previewed_then_used_and_later_edits_go_to_one_new_version(page, group, context, settle):
    assert use(page, settle).startswith("Recommended")
    assert get_class(context.library, group.id).anchor_set_id == page.set_id
    assert page.state.text() == "In use"
    for tile in page.columns[2].anchors.tiles[:2]:
        page.remove(tile)
    settle()
    assert (page.sets.currentText(), page.sets.count()) == ("My anchors, version 2 (draft)", 3)
    assert counts(page)[1] == 2
    context.undo()
    context.undo()
    settle()
    assert (page.sets.currentText(), counts(page)[1]) == ("My anchors, version 1", 4)


def test_a_take_is_made_an_anchor_from_review(group, context, window, settle, qtbot, monkeypatch):
    answer_dialogs(qtbot, monkeypatch)
    context.go("anchors", get_take(context.library, group.takes[0]))
    settle()
    assert counts(window.page("anchors")) == [0, 1, 0, 0, 0]


def test_a_set_is_exported_without_audio_and_dropped_on_another_window(
    page, open_window, tmp_path, settle, monkeypatch, qtbot
):
    path = tmp_path / "mine.fluency-anchors"
    monkeypatch.setattr(dialogs, "save_file", lambda *_: path)
    answer_dialogs(qtbot, monkeypatch)
    page.export_set()
    settle()
    assert not any(anchor.audio for anchor in read_anchor_set(path).anchors)
    other = open_window(tmp_path / "colleague")
    other.open_files([path])
    settle()
    assert counts(other.page("anchors")) == counts(page)
    path.write_bytes(path.read_bytes()[:200])
    other.open_files([path])
    settle()
    assert "damaged" in other.banner.text()
