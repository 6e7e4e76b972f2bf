import pytest
from PySide6.QtCore import Qt

from fluency_desktop.library.classes.bundled import bucket_example
from tests.made_up_class import add_class_with_takes
from tests.ui.desk_helpers import note_what_plays


@pytest.fixture
def why(context, open_page):
    add_class_with_takes(context.library, [3.4])
    return open_page("review").detail.why


def test_the_anchors_on_either_side_are_heard_and_called_synthetic(why, context, qtbot, settle, monkeypatch):
    played = note_what_plays(context, monkeypatch)
    why.click()
    settle()
    sides = why.popup.below, why.popup.above
    assert [side.title.text() for side in sides] == ["Less fluent: 3 Fair", "More fluent: 4 Good"]
    for side in sides:
        assert side.note.text().startswith("Synthetic")
        side.play.click()
        settle()
    assert played == [bucket_example(3).path, bucket_example(4).path]
    qtbot.keyClick(why.popup, Qt.Key.Key_Escape)
    assert why.popup.isHidden()


def test_a_locked_computer_offers_no_other_childs_voice(why, context, settle):
    why.click()
    settle()
    assert why.popup.isVisible()
    context.set_locked(True)
    assert why.isHidden() and why.popup is None
    why.click()
    settle()
    assert why.popup is None
