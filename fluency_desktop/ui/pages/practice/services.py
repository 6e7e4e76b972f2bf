"""Hands a session the window's tasks, player and recorder."""

from functools import partial

from PySide6.QtCore import QObject

from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import demo_sound
from fluency_desktop.ui.shell.tasks import Tasks
from fluency_desktop.ui.widgets.recording import Recorder


class _OwnedTasks:
    """They stop answering once their owner is deleted."""

    def __init__(self, tasks: Tasks, owner: QObject) -> None:
        self.run, self.write = partial(tasks.run, owner=owner), partial(tasks.write, owner=owner)


def window_services(context: Context, page: QObject, recorder: Recorder) -> Services:
    tasks, demo = _OwnedTasks(context.tasks, page), partial(demo_sound, context)
    return Services(context.library, context.worker, tasks, context.player, recorder, demo)
