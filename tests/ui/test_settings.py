import pytest
from PySide6.QtCore import Qt

from fluency_desktop.errors import FluencyError
from fluency_desktop.training.hub import voice_path
from fluency_desktop.ui.shell.registry import PAGES, Section
from fluency_desktop.ui.widgets import dialogs

TEACHERS = [entry.key for entry in PAGES if entry.section is not Section.LEARNER]


@pytest.fixture
def type_in(monkeypatch):
    answers = []
    monkeypatch.setattr(dialogs, "ask_text", lambda *_, **__: answers.pop(0))
    return lambda *texts: answers.extend(texts)


def test_a_pin_keeps_learners_to_their_own_pages(
    qtbot, open_page, open_window, home, settle, type_in, tmp_path
):
    type_in("4821", "4821")
    open_page("settings").set_pin()
    settle()
    window = open_window(home)
    window.show_page("progress")
    for key in TEACHERS:
        window.context.go(key)
        assert not window.sidebar.buttons[key].isVisible()
    for number in "3456789":
        qtbot.keyClick(window, number, Qt.KeyboardModifier.ControlModifier)
    window.open_files([tmp_path])
    assert window.current_key not in TEACHERS

    for pin, is_locked in (("4822", True), ("4821", False)):
        type_in(pin)
        window.sidebar.lock_button.click()
        settle()
        assert window.context.is_locked == is_locked
    window.show_page("settings")
    window.sidebar.lock_button.click()
    assert window.current_key == "practice"

    (home / "teacher-pin.json").unlink()
    assert not open_window(home).context.is_locked


def test_two_different_pins_set_none(window, open_page, settle, type_in):
    type_in("4821", "4812")
    open_page("settings").set_pin()
    settle()
    assert "different" in window.banner.text()
    assert not window.context.pin.is_set


def test_a_voice_from_a_folder_reads_new_text(open_page, settle, monkeypatch):
    try:
        folder = voice_path("en_US-john-medium").parent
    except FluencyError:
        pytest.skip("The voice cannot be downloaded")
    monkeypatch.setattr(dialogs, "open_folder", lambda *_: folder)
    page = open_page("practice")
    page.use_text("The ticket cost $12 in 1999.")
    settle()
    assert page.practice.lesson.sound is None
    settings = open_page("settings")
    settings.copy_voice()
    settle()
    assert settings.download_buttons["american"].isHidden()
    assert page.practice.lesson.sound.source == "voice"
    assert page.practice.lesson.demo.analysis.measures.completeness == 1
