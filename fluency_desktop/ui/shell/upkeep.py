"""Opens the library when the app starts, and looks after it while the app runs."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QTimer

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import DamagedLibraryError
from fluency_desktop.library.storage.store import Change, Library
from fluency_desktop.library.takes.measuring import (
    outdated_anchors,
    outdated_takes,
    update_library,
)
from fluency_desktop.library.upkeep import backup, repair, sweep
from fluency_desktop.messages.dates import moment
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.theme import Appearance, apply_theme

_POLL_MS = 1000
_SETTLE_MS = 3000
_BACKUP_MS = 3 * 60 * 1000


def open_library(home: Path) -> Library | None:
    """None when it cannot be opened, after the user has been told why."""
    try:
        try:
            return Library(home)
        except DamagedLibraryError:
            apply_theme(Appearance.SYSTEM)
            return Library(home) if _offer_repair(home) else None
    except FluencyError as error:
        apply_theme(Appearance.SYSTEM)
        dialogs.tell(None, tr("The library cannot be opened"), str(error))
        return None


def _offer_repair(home: Path) -> bool:
    latest = repair.latest_sound_backup(home)
    offer = (
        tr(
            "It can be rebuilt from the automatic backup of {time} and whatever can still be read.",
            time=moment(latest.created),
        )
        if latest
        else tr("It can be rebuilt from whatever can still be read.")
    )
    promise = tr(
        "No take is deleted, and the damaged file is kept in {folder}.", folder=home / schema.BACKUPS
    )
    if not dialogs.confirm(None, tr("The library is damaged"), f"{offer} {promise}", tr("Repair")):
        return False
    outcome = repair.repair(home)
    report = tr("Everything in it could still be read.")
    if outcome.lost_tables:
        report = (
            tr("Changes made after {time} may be missing.", time=moment(latest.created))
            if latest
            else tr("Some of it could not be read. If you have a backup file, restore it on the Backup page.")
        )
    if outcome.unclaimed:
        report += " " + tr_count(
            outcome.unclaimed,
            "Look under Review, in the class “{name}”, for {count} take without a name.",
            "Look under Review, in the class “{name}”, for {count} takes without a name.",
            name=tr(repair.RECOVERED),
        )
    dialogs.tell(None, tr("The library has been repaired"), report)
    return True


class Upkeep(QObject):
    """Notices the command line's writes, makes automatic backups, and follows a change of model."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._has_changed = False
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._look_for_writes)
        self._poll.start()
        backups = QTimer(self, interval=_BACKUP_MS)
        backups.timeout.connect(self._back_up_changes)
        backups.start()
        context.changed.connect(self._note)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._back_up_on_leaving)
        QTimer.singleShot(_SETTLE_MS, self, self.start)

    def start(self) -> None:
        """Waits until the window is up, so that a large library starts as quickly as an empty one."""
        library = self._context.library

        def tidy() -> None:
            backup.back_up_automatically(library)
            sweep.remove_partial_files(library)
            if not (library.next_undo or library.next_redo):
                sweep.sweep(library)

        self._context.tasks.run(tidy, lambda _: self._follow_model(), owner=self)

    def _look_for_writes(self) -> None:
        try:
            self._context.library.poll()
        except FluencyError:
            self._poll.stop()  # the next read or write says what is wrong

    def _note(self, change: Change) -> None:
        self._has_changed = True
        if change.is_replacement:
            self._follow_model()

    def _back_up_changes(self) -> None:
        if self._has_changed:
            self._has_changed = False
            self._context.tasks.run(lambda: backup.back_up_automatically(self._context.library), owner=self)

    def _back_up_on_leaving(self) -> None:
        """As a write, since the app finishes those before it exits."""
        if self._has_changed:
            self._context.tasks.write(lambda: backup.back_up_automatically(self._context.library))

    def _follow_model(self) -> None:
        library = self._context.library
        self._context.tasks.run(
            lambda: bool(outdated_takes(library) or outdated_anchors(library)),
            lambda is_outdated: self._measure_again() if is_outdated else None,
            owner=self,
        )

    def _measure_again(self) -> None:
        context = self._context
        context.tasks.run_bulk(
            tr("Measuring takes again with the new model"),
            lambda progress: update_library(context.library, context.bulk_worker.measure, progress),
            lambda _: context.notify(tr("All measured again. Labels and grades have not changed.")),
            owner=self,
        )
