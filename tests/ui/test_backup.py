import threading

import pytest
from PySide6.QtWidgets import QApplication

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import NewTake, add_takes, get_take, list_takes
from fluency_desktop.library.upkeep import backup
from fluency_desktop.ui.shell.upkeep import Upkeep, open_library
from fluency_desktop.ui.widgets import dialogs
from tests.made_up_class import add_class_with_takes


def test_back_up_and_restore(context, window, open_page, settle, monkeypatch, tmp_path):
    path = tmp_path / "term.fluencybackup"
    monkeypatch.setattr(dialogs, "save_file", lambda *_: path)
    monkeypatch.setattr(dialogs, "confirm", lambda *_, **__: True)
    add_class_with_takes(context.library, [3, 4])
    page = open_page("backup")
    page.back_up_button.click()
    settle()
    assert page.banner.text() == "1 class, 2 students and 2 takes saved in “term.fluencybackup”."
    add_class_with_takes(context.library, [2], "Later")
    review = open_page("review")
    window.open_files([path])
    settle()
    assert [found.name for found in list_classes(context.library)] == ["7B"]
    assert len(page.table.records.rows) == 2
    open_page("review")
    assert review.take_list.takes.ids == [1, 2]


def test_nothing_is_restored_under_a_running_import(context, open_page, qtbot, tmp_path):
    backup.write_backup(context.library, tmp_path / "empty.fluencybackup")
    add_class_with_takes(context.library, [3])
    page, finish = open_page("backup"), threading.Event()
    context.tasks.run_bulk("Importing", lambda progress: finish.wait(60))
    page.restore(tmp_path / "empty.fluencybackup")
    qtbot.waitUntil(lambda: page.banner.text().startswith("Wait"), timeout=60_000)
    finish.set()
    assert len(list_takes(context.library)) == 1


@pytest.mark.parametrize("agrees", [False, True])
def test_a_damaged_library_is_repaired_only_if_the_user_agrees(qapp, home, monkeypatch, agrees):
    with Library(home) as library:
        add_class_with_takes(library, [3])
        backup.back_up_automatically(library)
    (home / schema.DATABASE).write_bytes(b"damaged" * 999)
    asked = []
    monkeypatch.setattr(dialogs, "confirm", lambda _, title, text, action: asked.append(text) or agrees)
    monkeypatch.setattr(dialogs, "tell", lambda *_: None)
    library = open_library(home)
    assert "automatic backup of" in asked[0]
    if agrees:
        with library:
            assert len(list_takes(library)) == 1
    else:
        assert library is None
        assert (home / schema.DATABASE).read_bytes().startswith(b"damaged")


def test_upkeep_backs_up_and_measures_again_what_an_earlier_model_measured(context, settle):
    example = bucket_example(4)
    earlier = Analysis(Status.SCORED, "earlier", text=example.text, vector=(0.0,))
    [row] = add_takes(context.library, [NewTake(audio=example.path, analysis=earlier)])
    Upkeep(context).start()
    settle()
    assert get_take(context.library, row).score_model == current_model()
    assert len(backup.database_copies(context.home)) == 1


@pytest.mark.parametrize("cancels", [False, True])
def test_the_window_is_held_during_a_restore(
    context, open_page, qtbot, settle, monkeypatch, tmp_path, cancels
):
    backup.write_backup(context.library, tmp_path / "empty.fluencybackup")
    add_class_with_takes(context.library, [3])
    go_on, restore = threading.Event(), backup.restore_backup
    monkeypatch.setattr(dialogs, "confirm", lambda *_, **__: True)
    monkeypatch.setattr(backup, "restore_backup", lambda *arguments: go_on.wait(60) and restore(*arguments))
    open_page("backup").restore(tmp_path / "empty.fluencybackup")
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=60_000)
    if cancels:
        QApplication.activeModalWidget().close()
    is_held = QApplication.activeModalWidget() is not None
    go_on.set()
    settle()
    assert is_held and QApplication.activeModalWidget() is None
    assert len(list_takes(context.library)) == cancels
