import multiprocessing
import threading

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from fluency_desktop import doctor, problems
from fluency_desktop.ui.shell.context import explain
from fluency_desktop.ui.shell.help import HelpDialog
from fluency_desktop.ui.shell.problem_dialog import ProblemDialog, problems_shown


def problem_dialogs():
    return [w for w in QApplication.topLevelWidgets() if isinstance(w, ProblemDialog) and w.isVisible()]


def test_help_runs_the_checks_and_copies_their_report(window, context, settle):
    dialog = HelpDialog(context, window)
    dialog.show()
    assert not dialog.copy_button.isEnabled()
    settle()
    assert all(label.text() for _, label in dialog.rows.values())
    assert "works" in dialog.verdict.text()
    dialog.copy_button.click()
    assert "ok       Example: A smooth" in QApplication.clipboard().text()


def test_closing_help_stops_its_checks_and_their_process(window, context, settle, monkeypatch):
    later = []
    checks = [
        doctor.Check(doctor.Subject.CODECS, doctor.check_codecs, True),
        doctor.Check(doctor.Subject.LIBRARY, later.append, False),
    ]
    monkeypatch.setattr(doctor, "CHECKS", checks)
    before = set(multiprocessing.active_children())
    dialog = HelpDialog(context, window)
    dialog.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    assert not later and set(multiprocessing.active_children()) <= before


@pytest.mark.qt_no_exception_capture
def test_errors_from_anywhere_show_one_dialog_without_names(qtbot, home):
    def fail():
        raise KeyError("Zoë Müller")

    with problems_shown(home):
        QTimer.singleShot(0, fail)
        qtbot.waitUntil(lambda: bool(problem_dialogs()))
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start()
        thread.join()
        explain(ValueError("Zoë Müller"))
        qtbot.wait(20)
        (dialog,) = problem_dialogs()
        dialog.copy_button.click()
        dialog.accept_button.click()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        explain(IndexError())
        qtbot.waitUntil(lambda: bool(problem_dialogs()))
        problem_dialogs()[0].close()
    copied, log = QApplication.clipboard().text(), (home / problems.LOG_NAME).read_text("utf-8")
    assert "KeyError" in copied and "Zoë" not in copied + log
    assert all(kind in log for kind in ("KeyError", "ZeroDivisionError", "ValueError"))


def test_an_error_that_ends_the_app_is_shown_first(qtbot, home, monkeypatch):
    shown = []
    monkeypatch.setattr(ProblemDialog, "ask", lambda dialog: shown.append(dialog.copy_button.content))
    with pytest.raises(SystemExit, match="1"), problems_shown(home):
        raise LookupError
    assert "LookupError" in shown[0] and "LookupError" in (home / problems.LOG_NAME).read_text()
