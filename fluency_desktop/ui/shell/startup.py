"""Opens the library and the window, and closes them again."""

import gc
import signal
import sys
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QTimer

from fluency_desktop import __version__
from fluency_desktop.paths import APP_NAME, library_home
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.launches import Application, Launches
from fluency_desktop.ui.shell.main_window import HOME_PAGE, MainWindow
from fluency_desktop.ui.shell.problem_dialog import problems_shown
from fluency_desktop.ui.shell.process import adopt_locale, interpreter_tuned_for_qt
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.shell.upkeep import Upkeep, open_library

_SETTLE_MS = 1000


def run(arguments: list[str]) -> int:
    app = Application(arguments)
    adopt_locale()
    app.setApplicationName(APP_NAME)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("fluency-desktop")
    home, files = library_home(), [Path(name) for name in app.arguments()[1:]]
    with problems_shown(home), interpreter_tuned_for_qt(), closing(Launches(home)) as launches:
        app.files_opened.connect(launches.receive)
        return _run_window(app, home, launches) if launches.is_first(files) else 0


def _run_window(app: Application, home: Path, launches: Launches) -> int:
    if not (library := open_library(home)):
        return 1
    context = Context(library)
    sys.excepthook = lambda _kind, error, _trace: context.report(error)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: app.quit())
    context.tasks.run(context.worker.warm_up)
    window = MainWindow(context)
    window.show_page(HOME_PAGE)
    window.show_on_screen()
    Upkeep(context)
    launches.deliver_to(window, window.open_files)
    # What is loaded by now lives as long as the app; leaving it out keeps garbage collection short.
    gc.freeze()
    QTimer.singleShot(_SETTLE_MS, context, lambda: _load_pages(context))
    try:
        return app.exec()
    finally:
        context.close()


def _load_pages(context: Context) -> None:
    """Behind the window, so that neither the start nor a page's first opening waits for their code."""
    context.tasks.run(lambda: [entry.load() for entry in PAGES], lambda _: gc.freeze())
