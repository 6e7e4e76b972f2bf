"""What the pages of one window share."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from fluency_desktop import problems
from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio.voices import VoiceStore
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.pin import TeacherPin
from fluency_desktop.library.storage.store import Library
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.player import Player
from fluency_desktop.ui.shell.preferences import read_preferences, write_preferences
from fluency_desktop.ui.shell.tasks import Tasks
from fluency_desktop.ui.widgets.notices import Action


class Context(QObject):
    changed = Signal(object)  # the library changed; always on the UI thread
    preferences_changed = Signal()
    voices_changed = Signal()
    lock_changed = Signal()
    take_ended = Signal()
    notified = Signal(str, object)
    error_reported = Signal(str)
    page_requested = Signal(str, object)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library, self.home = library, library.home
        self.tasks = Tasks(self)
        self.player = Player(self)
        self.worker = Worker()
        self.bulk_worker = Worker(background=True, idle_seconds=60)
        self.voice_worker = Worker(idle_seconds=600)
        self.voices = VoiceStore(self.home / "voices")
        self.pin = TeacherPin(self.home)
        self.is_locked = self.pin.is_set
        self._preferences_path = self.home / "preferences.json"
        self.preferences = read_preferences(self._preferences_path)
        if self.is_guarded:
            self.preferences = replace(self.preferences, learner=None)
        self.tasks.unhandled.connect(self.report)
        self.player.failed.connect(self.report)
        library.subscribe(lambda change: self.tasks.post(lambda: self.changed.emit(change)))

    @property
    def is_guarded(self) -> bool:
        """Whether `preferences.learner` is set only by giving that learner's secret pictures."""
        return self.is_locked and self.preferences.asks_for_pictures

    @property
    def is_signed_out(self) -> bool:
        return self.is_guarded and self.preferences.learner is None

    def sign_out(self) -> None:
        self.prefer(learner=None)

    def notify(self, text: str, action: Action | None = None) -> None:
        """A passing note that something worked, perhaps with a button such as Undo."""
        self.notified.emit(text, action)

    def report(self, error: BaseException) -> None:
        """Shows an error above the page until it is closed."""
        self.error_reported.emit(explain(error))

    def go(self, page: str, what: object = None) -> None:
        self.page_requested.emit(page, what)

    def prefer(self, **choices: Any) -> None:
        if (chosen := replace(self.preferences, **choices)) != self.preferences:
            self.preferences = chosen
            self.tasks.write(lambda: write_preferences(self._preferences_path, chosen))
            self.preferences_changed.emit()

    def undo(self) -> None:
        def say(change: str | None) -> None:
            if change:
                self.notify(tr("Undone: {change}", change=change), (tr("Redo"), self.redo))
            else:
                self.notify(tr("There is nothing to undo."))

        if not self.is_locked:
            self.tasks.write(self.library.undo, say)

    def redo(self) -> None:
        def say(change: str | None) -> None:
            if change:
                self.notify(tr("Done again: {change}", change=change), (tr("Undo"), self.undo))
            else:
                self.notify(tr("There is nothing to redo."))

        if not self.is_locked:
            self.tasks.write(self.library.redo, say)

    def set_locked(self, is_locked: bool) -> None:
        self.is_locked = is_locked
        if self.is_guarded:
            self.sign_out()
        self.lock_changed.emit()

    def close(self) -> None:
        self.player.close()
        for worker in (self.worker, self.bulk_worker, self.voice_worker):
            worker.close()
        self.tasks.close()
        self.library.close()


def explain(error: BaseException) -> str:
    """Any error in words for the user. One that is our own fault is logged."""
    if isinstance(error, FluencyError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        if not error.filename:
            return tr("The computer could not use a file: {cause}.", cause=error.strerror)
        name = Path(str(error.filename)).name
        return tr("The computer could not use “{name}”: {cause}.", name=name, cause=error.strerror)
    problems.record(error)
    return tr("Something went wrong. The details are in {log}, in the library folder.", log=problems.LOG_NAME)
