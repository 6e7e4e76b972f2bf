"""Timings of large libraries, in the real app. Run with: pytest tests/benchmarks/test_library.py -s"""

import json
import statistics
import time
from functools import partial
from itertools import cycle
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.library.upkeep import backup
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets import dialogs
from tests import app_scripts
from tests.benchmarks.libraries import SHAPES
from tests.benchmarks.timing import until_drawn
from tests.classroom import TEXTS, class_download
from tests.scripted_app import output_of
from tests.ui.teacher import pick

SCRIPTS = "benchmarks.test_library"
VISITED = ("review", "label", "anchors", "classes", "backup", "grades")
EXPORTS = {
    "Excel workbook…": "an assignment.xlsx",
    "Excel workbook of all": "a class.xlsx",
    "CSV, a row a take": "takes.csv",
    "A one-page PDF": "reports",
    "Praat": "TextGrids",
}


def timed(window, name, *actions):
    """Prints the median time of the actions, and the longest stall in any."""
    runs = [until_drawn(window, action) for action in actions]
    print(json.dumps([name, statistics.median(s for s, _ in runs), max(stall for _, stall in runs)]))


def timings(script, *arguments):
    rows = [json.loads(line) for line in output_of(f"{SCRIPTS}:{script}", *arguments).splitlines()]
    for name, seconds, stall in rows:
        print(f"\n{name}: {1000 * seconds:.0f} ms, longest stall {1000 * stall:.0f} ms", end="")
    return rows


def after_the_start(window):
    """Waits for the loading and upkeep that follow a launch."""
    window.context.player.is_muted = True
    yield lambda: backup.database_copies(window.context.home)
    yield


def visit_every_page(window):
    yield from after_the_start(window)
    for entry in PAGES[1:]:
        timed(window, f"{entry.key}, first opening", partial(window.show_page, entry.key))
        yield
    window.show_page("practice")
    timed(window, "Practice, loading a set", *[window.page("practice").refresh] * 3)

    window.show_page("progress")
    header = window.page("progress").takes.horizontalHeader()
    for column in range(3):
        timed(window, f"Progress, sort by column {column + 1}", *sortings(header, column))

    window.show_page("review")
    review = window.page("review")
    takes, header = review.take_list, review.take_list.table.horizontalHeader()
    yield
    timed(window, "Review, everything", *[partial(review.reveal, Selection(practice=None))] * 3)
    assert len(takes.takes.ids) == 50_000
    for column, name in enumerate(("student", "text", "date", "score")):
        timed(window, f"Review, sort by {name}", *sortings(header, column))
    timed(window, "Review, doubtful first", *[takes.doubtful_first.toggle] * 4)
    searches = (lambda t=text: (takes.search.setText(t), review.refresh()) for text in ("am", "the", ""))
    timed(window, "Review, search", *searches)
    timed(window, "Review, filter", *(partial(takes.kind.setCurrentIndex, number) for number in (1, 3, 0)))
    review.reveal(Selection(1))
    for tab, name in ((1, "class overview"), (2, "students")):
        yield
        timed(window, f"Review, {name}", partial(review.tabs.setCurrentIndex, tab))

    window.show_page("label")
    label = window.page("label")
    yield
    timed(window, "Label, everything", *(partial(label.reveal, Selection(practice=p)) for p in (False, None)))
    for tab, name in ((1, "preview"), (3, "agreement")):
        yield
        timed(window, f"Label, {name}", partial(label.tabs.setCurrentIndex, tab))

    window.show_page("grades")
    yield
    timed(window, "Grades, sort", *sortings(window.page("grades").table.horizontalHeader(), 1))


def sortings(header, column):
    return [partial(header.setSortIndicator, column, order) for order in [*Qt.SortOrder] * 2]


@pytest.mark.xfail(strict=True, reason="Each shape has a page over its target: see docs/performance.md")
@pytest.mark.parametrize("shape", SHAPES)
def test_every_page(large_library, shape, sound_server, loops):
    large_library(shape)
    slow = {name for name, seconds, _ in timings("visit_every_page") if loops(seconds) > 20}
    assert not slow


def follow_growth(window):
    yield from after_the_start(window)
    timed(window, "Growth, first opening", partial(window.show_page, "growth"))
    page = window.page("growth")
    view, choose = page.over_time, page.over_time.table.setCurrentIndex
    yield
    timed(window, "Growth, a class over all years", *[view.all_years.toggle] * 5)
    timed(window, "Growth, a student", *(partial(choose, view.table.records.index(n, 0)) for n in range(3)))
    assert len(view.chart.trend.points) > 40
    for tab, name in ((1, "the grid"), (2, "hard words"), (0, "over time")):
        timed(window, f"Growth, {name}", partial(page.tabs.setCurrentIndex, tab))
    for box, name in ((page.metric_box, "figure"), (page.class_box, "class")):
        choices = (lambda n=n, box=box: (box.setCurrentIndex(n), box.activated.emit(n)) for n in (1, 2, 0))
        timed(window, f"Growth, another {name}", *choices)


def test_growth_over_five_years(large_library, sound_server, loops):
    large_library("five years")
    assert not {name for name, seconds, _ in timings("follow_growth") if loops(seconds) > 20}


def while_changing_pages(window, name, action):
    """Times long work while the user goes from page to page, which makes them load and draw."""
    pages, timer = cycle(VISITED), QTimer(interval=300)
    timer.timeout.connect(lambda: window.context.tasks.is_doing_bulk_work and window.show_page(next(pages)))
    timer.start()
    timed(window, name, action)
    timer.stop()
    yield


def do_long_work(window, folder, download):
    yield from after_the_start(window)
    library = window.context.library
    for key in VISITED:
        window.show_page(key)
        yield
    rescore = partial(anchor_sets.activate, library, 1, library.column("SELECT id FROM classes"))
    yield from while_changing_pages(window, "Rescoring all", partial(window.context.tasks.write, rescore))
    for export, name in EXPORTS.items():
        window.show_page("grades")
        yield
        dialogs.save_file = dialogs.open_folder = lambda *_, name=name: Path(folder, name)
        button = window.page("grades").export_button
        yield from while_changing_pages(window, f"Export of {name}", partial(pick, button, export))
        assert Path(folder, name).exists()
    dialogs.save_file = lambda *_: Path(folder, "backup")
    yield from while_changing_pages(window, "Backup", window.page("backup").back_up)
    yield from app_scripts.preview_zip(window, download, TEXTS[0])
    yield from while_changing_pages(window, "Import", window.page("classes").import_view.import_button.click)


def test_the_window_during_long_work(large_library, sound_server, tmp_path, loops):
    large_library()
    rows = timings("do_long_work", tmp_path, class_download(tmp_path, each=5))
    assert loops(max(stall for _, _, stall in rows)) <= 5


def test_rescoring_10_000_takes(large_library, loops):
    with Library(large_library()) as library:
        began = time.perf_counter()
        anchor_sets.activate(library, 1, [1])
        seconds = time.perf_counter() - began
        assert library.value("SELECT count(*) FROM scores WHERE anchor_set_id = 1") == 10_000
        count = len(anchor_sets.list_anchors(library, 1))
    print(f"\n10,000 takes rescored against {count} anchors and saved: {seconds:.2f} s")
    assert loops(seconds) <= 200
