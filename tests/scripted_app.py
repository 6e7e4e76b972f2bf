"""The real app in a process of its own, with a script in the user's place.

A script is a generator that is given the window. It yields a condition to wait for, or None to wait until
no work is left. Qt is imported late, since the app's workers import this module too.
"""

import os
import subprocess
import sys
import traceback
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
FLUENCY = Path(sys.executable).with_name("fluency")
_QUIET_TICKS = 12  # longer than a page waits before it refreshes


@contextmanager
def running(script, *arguments, under=(), folder=ROOT):
    """The process, whose standard output has what the script prints. `under` is a command that runs it."""
    command = [*under, sys.executable, "-m", __spec__.name, f"tests.{script}", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            yield app
        finally:
            app.kill()


def output_of(script, *arguments, **options):
    with running(script, *arguments, **options) as app:
        output = app.stdout.read()
        assert app.wait() == 0
    return output


def _follow(window, steps):
    from PySide6.QtCore import QCoreApplication, QTimer

    timer, condition, quiet = QTimer(window, interval=5), lambda: True, 0

    def tick():
        nonlocal condition, quiet
        quiet = quiet + 1 if window.context.tasks.is_idle else 0
        try:
            if condition() if condition else quiet > _QUIET_TICKS:
                condition, quiet = next(steps), 0
        except StopIteration:
            timer.stop()
            QCoreApplication.quit()
        except Exception:
            traceback.print_exc()
            os._exit(1)

    timer.timeout.connect(tick)
    timer.start()


def _main(name, *arguments):
    from fluency_desktop.ui.shell import startup

    class ScriptedWindow(startup.MainWindow):
        def show_on_screen(self):
            super().show_on_screen()
            module, _, function = name.partition(":")
            _follow(self, getattr(import_module(module), function)(self, *arguments))

    startup.MainWindow = ScriptedWindow
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(startup.run(sys.argv[:1]))


if __name__ == "__main__":
    _main(*sys.argv[1:])
