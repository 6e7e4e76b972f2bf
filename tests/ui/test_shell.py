import gc
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import pytest
from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QDoubleSpinBox, QLabel, QWidget
from shiboken6 import delete

from fluency_desktop.analysis.worker import Worker
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.classes import add_class, list_classes
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import LOCALE_VARIABLE, number
from fluency_desktop.ui.shell import process
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.process import adopt_locale, interpreter_tuned_for_qt
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets.notices import Activity
from fluency_desktop.ui.widgets.theme import DARK, LIGHT, Appearance, Tone, colours
from tests.scripted_app import output_of


def test_work_that_the_user_waits_for_does_not_wait_for_bulk_work(qtbot, window, context, settle):
    def endless(progress):
        while True:
            progress(1, 4)
            time.sleep(0.01)

    results = []
    tasks = [context.tasks.run_bulk("Importing", endless, results.append) for _ in range(6)]
    context.tasks.run(threading.current_thread, results.append)
    activity = window.findChildren(Activity)[0]
    qtbot.waitUntil(lambda: bool(results) and activity.isVisible() and activity.bar.value() == 250)
    activity.cancel_button.click()
    assert tasks[0].is_cancelled
    for task in tasks:
        task.cancel()
    settle()
    assert len(results) == 1
    assert results[0] is not threading.current_thread()
    assert not window.banner.text()


def test_only_the_latest_request_answers_and_only_to_a_living_owner(window, context, settle):
    results, gone = [], QObject()
    for n in range(5):
        context.tasks.run(lambda n=n: n, results.append, owner=window, key="rows")
    context.tasks.run(lambda: "late", results.append, owner=gone)
    delete(gone)
    settle()
    assert results == [4]


def test_an_error_that_nobody_handles_is_shown_as_plain_text(window, context, settle):
    def fail():
        raise FluencyError("<b>Ana</b> is missing.")

    context.tasks.run(fail)
    settle()
    assert window.banner.text() == "<b>Ana</b> is missing."
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in window.banner.findChildren(QLabel))


def test_the_keyboard_undoes_the_last_change(qtbot, window, context, settle):
    add_class(context.library, "7B")
    qtbot.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert not list_classes(context.library)
    assert window.toast.label.text() == "Undone: Add the class 7B"


def test_a_note_stops_offering_undo_once_that_would_take_back_something_else(window, context, settle):
    context.notify("The take was deleted.", ("Undo", context.undo))
    settle()
    assert window.toast.isVisible()
    add_class(context.library, "7B")
    settle()
    assert not window.toast.isVisible()


def test_every_page_fits_the_smallest_window_and_names_its_controls(window, open_page):
    window.resize(window.minimumSize())
    window.sidebar.show_lock(has_pin=True, is_locked=False)
    assert window.sidebar.minimumSizeHint().height() <= window.minimumHeight()
    for entry in PAGES:
        page = open_page(entry.key)
        assert page.minimumSizeHint().width() <= window.minimumWidth() - window.sidebar.width(), entry.key
        assert page.minimumSizeHint().height() <= window.minimumHeight(), entry.key
        for widget in page.findChildren(QWidget):
            if (
                widget.isVisible()
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not widget.focusProxy()
            ):
                name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert name or widget.accessibleName(), (entry.key, widget)


def test_the_appearance_is_remembered(open_window, home, context, settle):
    context.prefer(appearance=Appearance.DARK)
    settle()
    assert open_window(home).context.preferences.appearance is Appearance.DARK
    assert colours() is DARK


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(ink, theme.card) for ink in (theme.text, theme.muted, theme.demo, *theme.buckets)]
    pairs += [(theme.tone(tone), theme.wash(tone)) for tone in Tone]
    pairs += [("white", theme.accent), ("white", theme.live), (theme.sidebar_muted, theme.sidebar)]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_the_app_starts_scores_a_file_and_quits_without_torch_or_librosa(home):
    script = """
import sys
from fluency_desktop.library.classes.bundled import bundled_audio, bundled_sets
from fluency_desktop.ui import app
from fluency_desktop.ui.pages.practice.cards import FeedbackCard
from PySide6.QtWidgets import QApplication

def report(card, result):
    heavy = {"torch", "librosa", "scipy", "parselmouth"}
    print(result.analysis.status, heavy & set(sys.modules))
    QApplication.quit()

FeedbackCard.show_result = report
sys.argv[1:] = [str(bundled_audio(bundled_sets()[0].texts[0]))]
app.main()
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=90, env=os.environ
    )
    assert (ran.returncode, ran.stdout.strip()) == (0, "scored set()"), ran.stderr
    assert not (home / "problems.log").exists()


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1366, 728), (1093, 574), (1024, 560)])
def test_the_first_window_is_wholly_on_the_screen(tmp_path, monkeypatch, width, height):
    """1366×768 less a taskbar, the same at 125%, and a netbook."""
    screen = {"name": "Laptop", "width": width, "height": height, "logicalDpi": 96, "logicalBaseDpi": 96}
    (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
    # A relative path, since the colon after a drive's letter would end the option.
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen:configfile=screen.json")
    assert output_of("app_scripts:measure_window", folder=tmp_path) == "True\n"


def test_only_start_up_changes_the_interpreters_settings(qapp, home):
    def settings():
        return sys.getswitchinterval(), gc.isenabled()

    before = settings()
    with closing(Context(Library(home))) as context:
        assert settings() == before
    delete(context)
    with interpreter_tuned_for_qt():
        assert sys.getswitchinterval() < before[0] and not gc.isenabled()
    assert settings() == before


def test_garbage_is_collected_on_the_ui_thread(qtbot, context):
    collected_on = []

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            collected_on.append(threading.current_thread())

    context.tasks.run(lambda: all(Cycle() for _ in range(20_000)))
    qtbot.waitUntil(lambda: bool(collected_on))
    assert set(collected_on) == {threading.current_thread()}


@pytest.mark.parametrize(
    ("system", "named", "expected"),
    [("de_DE", "", "3,50"), ("de_DE", "en_US", "3.50"), ("C", "", "3.50"), ("ar_EG", "", "3.50")],
)
def test_text_workers_and_spin_boxes_share_a_locale(qapp, monkeypatch, request, system, named, expected):
    request.addfinalizer(partial(QLocale.setDefault, QLocale()))
    monkeypatch.setattr(process, "QLocale", type("Locale", (QLocale,), {"system": lambda: QLocale(system)}))
    monkeypatch.setenv(LOCALE_VARIABLE, named)
    adopt_locale()
    with closing(Worker()) as worker:
        assert number(3.5, ".2f") == worker.call(number, 3.5, ".2f") == expected
    assert QDoubleSpinBox(value=3.5).text() == expected
