"""Uses the whole app in a pseudo-language, and looks for text that was not translated."""

import platform
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QLocale, QTimer
from PySide6.QtGui import QDesktopServices, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QTabBar,
    QWidget,
)
from typer.main import get_command
from typer.testing import CliRunner

from fluency_desktop import __version__, doctor
from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio import devices
from fluency_desktop.audio.voices import VoiceStore
from fluency_desktop.cli.main import app
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.classes.bundled import bucket_example, bundled_sets
from fluency_desktop.library.classes.classes import find_class
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.storage.schema import BACKUPS
from fluency_desktop.library.storage.store import Library
from fluency_desktop.paths import APP_NAME
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.translation import CATALOGUES, LOCALE_VARIABLE, tr
from fluency_desktop.ui.pages.classes.forms import StudentDialog
from fluency_desktop.ui.pages.grades.report import export_reports
from fluency_desktop.ui.shell.help import HelpDialog
from fluency_desktop.ui.shell.player import Player
from fluency_desktop.ui.shell.problem_dialog import ProblemDialog
from fluency_desktop.ui.shell.process import adopt_locale
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Button, Label
from fluency_desktop.ui.widgets.charts import TrendChart
from fluency_desktop.ui.widgets.recording import Recorder
from fluency_desktop.ui.widgets.tables import Column, Table
from tests.catalogues import compile_into, extract, use_catalogues
from tests.classroom import download
from tests.released import FIRST_RELEASE, SCHOOL, unpack
from tests.ui.conftest import PATIENCE_MS
from tests.ui.pseudo_language import LOCALE, escapes, pseudo_translate, texts_in

USERS_NAMES = (
    "SELECT name FROM classes UNION SELECT name FROM students UNION SELECT name FROM assignments UNION "
    "SELECT name FROM sentence_sets UNION SELECT name FROM raters UNION SELECT name FROM anchor_sets UNION "
    "SELECT file_name FROM takes UNION SELECT comment FROM takes UNION SELECT model FROM analyses UNION "
    "SELECT value FROM sentences, json_each(said_as)"
)
USERS_SENTENCES = "SELECT text FROM sentences UNION SELECT text FROM takes WHERE text IS NOT NULL"
APP_NAMES = {APP_NAME, "Fluency", __version__, "problems.log"}
# Qt and pyqtgraph give these to widgets of their own.
APP_NAMES |= {"Scroll Left", "Scroll Right", "Export...", "separator"}


def system_names():
    """What the doctor reports, which nobody would translate."""
    formats = {"WAV", "FLAC", "MP3", "M4A", "Opus", "Ogg", "AMR", "WMA"}
    return {platform.platform(), platform.python_version(), bundled_anchors().model, *formats}


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogues")
    compile_into(folder, pseudo_translate(extract(folder)))
    return folder


@pytest.fixture(autouse=True)
def pseudo_language(catalogues, monkeypatch):
    monkeypatch.setenv(LOCALE_VARIABLE, LOCALE)
    # A worker process would look for the catalogue in the usual place.
    monkeypatch.setattr(Worker, "call", lambda _, function, *arguments, **__: function(*arguments))
    # The names of sound devices are the computer's own.
    monkeypatch.setattr(devices, "microphones", dict)
    monkeypatch.setattr(doctor, "CHECKS", [c for c in doctor.CHECKS if c.run is not doctor.check_sound])
    before = QLocale()
    use_catalogues(catalogues)
    adopt_locale()
    yield
    use_catalogues(CATALOGUES)
    QLocale.setDefault(before)


class Visitor:
    """Tries every control that it comes upon, cancels every dialog, and keeps each text that it meets."""

    def __init__(self, window, qtbot, monkeypatch, folder):
        home = window.context.home
        self.window, self.texts, self.dialogs, self._qtbot = window, set(), set(), qtbot
        self.names, self.sentences = (
            {*APP_NAMES, str(folder), *map(str, (home, home / BACKUPS))},
            {bucket_example(5).text},
        )
        self.names.update(text for found in bundled_sets() for text in found.texts)
        self.names.update(text for found in bundled_passages() for text in (found.title, found.text))
        self.names.update(anchor.text for anchor in bundled_anchors().anchors if anchor.text)
        self._note_users_data()
        draw = QPainter.drawText

        def draw_text(painter, *arguments):
            self.texts.update(text for text in arguments if isinstance(text, str))
            return draw(painter, *arguments)

        def show(dialog):
            self.dialogs.add(type(dialog))
            self.texts.update(texts_in(dialog))
            dialog.reject()

        def choose(chosen, _parent, title, *_):
            self.texts.add(title)
            return chosen

        monkeypatch.setattr(QPainter, "drawText", draw_text)
        monkeypatch.setattr(QFontMetrics, "elidedText", lambda _, text, *__: text)
        monkeypatch.setattr(dialogs.Dialog, "exec", show)
        monkeypatch.setattr(dialogs.Dialog, "open", show)
        for chooser in ("open_file", "open_files", "open_folder", "save_file"):
            monkeypatch.setattr(dialogs, chooser, partial(choose, None))
        for outside in (
            (QDesktopServices, "openUrl"),
            (VoiceStore, "download"),
            (Recorder, "start"),
            (Player, "play"),
        ):
            monkeypatch.setattr(*outside, lambda *_, **__: None)

    def settle(self):
        def is_quiet():
            timers = self.window.findChildren(QTimer)
            is_due = any(t.isActive() and t.isSingleShot() and t.interval() < 200 for t in timers)
            return self.window.context.tasks.is_idle and not is_due

        for _ in range(2):
            QApplication.processEvents()
            self._qtbot.waitUntil(is_quiet, timeout=PATIENCE_MS)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def visit(self, key, *, tries_controls=True):
        self.window.show_page(key)
        page, tried = self.window.page(key), set()
        while True:
            self.settle()
            self.texts.update([*texts_in(page), self.window.toast.label.text(), self.window.banner.text()])
            self.window.show_page(key)
            untried = [(name, act) for name, act in _controls(page) if name not in tried]
            if not (untried and tries_controls):
                return page
            name, act = untried[0]
            tried.add(name)
            act()

    def escapes(self):
        self.texts.update(texts_in(self.window))
        self._note_users_data()
        return escapes(self.texts, self.names, self.sentences)

    def _note_users_data(self):
        self.names.update(self.window.context.library.column(USERS_NAMES))
        self.sentences.update(self.window.context.library.column(USERS_SENTENCES))


def _controls(page):
    """Each as a name and an action. What chooses a thing comes before what may delete it."""
    choices, buttons, tabs = [], [], []
    for widget in page.findChildren(QWidget):
        if not (widget.isVisible() and widget.isEnabled()):
            continue
        name = widget.accessibleName()
        if isinstance(widget, QTabBar):
            shown = filter(widget.isTabVisible, range(widget.count()))
            tabs += [(widget.tabText(n), partial(widget.setCurrentIndex, n)) for n in shown]
        elif isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
            rows = reversed(range(min(2, widget.model().rowCount())))
            choices += [
                ((name, n), partial(widget.setCurrentIndex, widget.model().index(n, 0))) for n in rows
            ]
        elif isinstance(widget, Button) and widget.menu():
            buttons += [
                (action.text(), action.trigger) for action in widget.menu().actions() if action.isEnabled()
            ]
        elif isinstance(widget, QAbstractButton):
            buttons.append((name or widget.text(), widget.click))
    return choices + buttons + tabs


@pytest.fixture
def visit(open_window, qtbot, monkeypatch, tmp_path, home):
    return lambda: Visitor(open_window(home), qtbot, monkeypatch, tmp_path)


def all_kinds(dialog):
    return {kind for sub in dialog.__subclasses__() for kind in all_kinds(sub)} or {dialog}


def test_an_empty_library(visit):
    visitor = visit()
    for entry in PAGES:
        visitor.visit(entry.key)
    assert visitor.escapes() == []


def test_a_full_library_with_its_dialogs_and_reports(visit, home, tmp_path, monkeypatch):
    unpack(home, SCHOOL)
    visitor = visit()
    window, library = visitor.window, visitor.window.context.library
    for assignment in list_assignments(library, find_class(library, "7B").id):
        export_reports(library, grade_sheet(library, assignment.id), tmp_path)
    assert tr("Your reading") in visitor.texts
    for entry in reversed(PAGES):
        visitor.visit(entry.key)
    ProblemDialog(window, "").ask()
    StudentDialog(window.context, window, get_student(library, 1)).ask()
    help_dialog = HelpDialog(window.context, window)
    visitor.settle()
    help_dialog.ask()
    visitor.names.update(system_names())
    with monkeypatch.context() as patch:
        patch.setattr(dialogs, "confirm", lambda *_, **__: True)
        window.open_files([SCHOOL])
        visitor.settle()
    assert visitor.dialogs >= all_kinds(dialogs.Dialog)
    assert visitor.escapes() == []


def test_files_that_are_dropped(visit, home, tmp_path):
    unpack(home, SCHOOL)
    visitor, halting = visit(), bucket_example(2)
    window = visitor.window
    visitor.visit("practice", tries_controls=False).use_text(halting.text)
    visitor.settle()
    window.open_files([halting.path])
    page = visitor.visit("practice", tries_controls=False)
    assert page.practice.result.feedback.tips
    visitor.visit("practice")
    files = {
        "Ann Lee.opus": halting.path.read_bytes(),
        "Bo.wav": b"broken",
        "Zed.docx": b"",
        "Jo King.wav": b"?",
    }
    others = sorted(FIRST_RELEASE.glob("*.fluency*"))
    visitor.names.update([*files, "Bo", "Zed", "7B.zip", "Zed.pdf", *(path.name for path in others)])
    for path in download(tmp_path / "7B.zip", files), *others, tmp_path / "Zed.pdf":
        window.open_files([path])
        visitor.visit(window.current_key, tries_controls=path.suffix == ".zip")
    assert visitor.escapes() == []


def test_the_command_line(home, tmp_path):
    def fluency(*arguments):
        try:
            return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output
        except FluencyError as error:
            return str(error)

    def helps(command):
        yield from filter(None, (part.help for part in (command, *command.params)))
        for name, inner in getattr(command, "commands", {}).items():
            yield from () if name in ("train", "evaluate", "study") else helps(inner)

    unpack(home, SCHOOL)
    halting, files = bucket_example(2), {"An Lee.wav": b"broken", "Bo Chan.docx": b""}
    source = download(tmp_path / "7B.zip", files | {"Cy Diaz.opus": halting.path.read_bytes()})
    outputs = [
        fluency("score", halting.path, source, "--text", halting.text),
        fluency("score", halting.path),
        fluency("import", source, "--class", "7B", "--assignment", "Week 1", "--text", halting.text),
        fluency("export", "--class", "7B", tmp_path / "7B.csv"),
        fluency("export", "--class", "9Z", tmp_path / "7B.csv"),
        fluency("anchors", "build", "--manifest", tmp_path / "7B.csv", "--output", tmp_path / "7B"),
        fluency("doctor"),
    ]
    assert all("⟦" in output for output in outputs)
    with Library(home) as library:
        names = {
            *library.column(USERS_NAMES),
            *files,
            *APP_NAMES,
            *system_names(),
            str(tmp_path),
            str(halting.path),
        }
    lines = [*"\n".join(outputs).splitlines(), *helps(get_command(app))]
    assert not escapes(
        lines,
        names | {str(home), "7B.zip", "7B.csv", "9Z", "file", "text", "label", "speaker"},
        [halting.text],
    )


def test_an_escape_is_caught_wherever_it_is_shown(visit):
    visitor = visit()
    page = visitor.visit("backup", tries_controls=False)
    painted = TrendChart()
    painted.draw = lambda painter: painter.drawText(0, 20, "Painted")
    asking = Button(tr("Repair"), lambda: dialogs.tell(page, tr("Help"), "In a dialog"))
    asking.setToolTip("A tooltip")
    table = Table(tr("Details"), [Column("A header", str)])
    table.set_rows(["A cell"])
    joined = tr("Help") + " " + tr("skipped"), tr("Undone: {change}", change="a place"), "3.5"
    nested = tr("For example, {name}", name=tr("skipped"))
    for widget in painted, asking, table, *map(Label, (*joined, nested)):
        page.layout().addWidget(widget)
    visitor.visit("backup")
    caught = {text.strip() for text in visitor.escapes()}
    assert caught == {"Painted", "In a dialog", "A tooltip", "A header", "A cell", *joined, nested}
