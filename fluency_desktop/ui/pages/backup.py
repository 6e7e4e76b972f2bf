"""The Backup page: the whole library as one file, and back."""

import time
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedWidget, QWidget

from fluency_desktop.library.upkeep import backup
from fluency_desktop.library.upkeep.backup import Backup, Contents
from fluency_desktop.messages.dates import moment
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.shell.tasks import Task
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Banner,
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    Header,
    Label,
    plain_tooltip,
    row,
)
from fluency_desktop.ui.widgets.tables import Column, Table
from fluency_desktop.ui.widgets.theme import Tone
from fluency_desktop.wording import counted

_KINDS = f"Fluency Desktop backups (*{backup.SUFFIX})"


class _Restoring(dialogs.Dialog):
    """Holds the window until the restore ends: whatever was done meanwhile would be replaced."""

    def __init__(self, parent: Page, task: Task) -> None:
        text = Label("The library stays as it was until the whole backup has been read.", wrap=True)
        super().__init__(parent, "Restoring…", text)
        self._task = task
        self.accept_button.hide()
        self.accept_button.setEnabled(False)
        task.finished.connect(self.accept)
        self.finished.connect(self.deleteLater)

    def reject(self) -> None:
        self._task.cancel()


class BackupPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.banner, self.last_saved, self.automatic = Banner(), Badge(), Label("", "muted", wrap=True)
        self.back_up_button = Button("Back up to a file…", self.back_up, role="primary", icon="upload")
        self.restore_button = Button("Restore from a file…", self._choose_backup, icon="download")
        self.table = Table[Backup](
            "Backup files",
            [
                Column("Made", lambda made: moment(made.created), 170, lambda made: made.created),
                Column("File", lambda made: made.path.name),
                Column("Folder", lambda made: str(made.path.parent)),
            ],
        )
        self.table.opened.connect(lambda made: self.restore(made.path))
        self._files = QStackedWidget()
        self._files.addWidget(
            EmptyState("archive", "No backup file yet", "Those that you make are listed here.")
        )
        self._files.addWidget(self.table)
        folder = ElidedLabel(f"The library is in {context.home}", "caption")
        folder.setToolTip(plain_tooltip(str(context.home)))
        saving = Card(
            Label(
                "One file with every class, recording, label and anchor set. It holds students’ names and "
                "voices, so keep it somewhere private, away from this computer.",
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(self.back_up_button, STRETCH),
            title="Back up",
            actions=(self.last_saved,),
        )
        restoring = Card(
            Label(
                "Replaces this library with the one in a backup, here or on a new computer. What is here now "
                "is backed up first, so you can change your mind.",
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(self.restore_button, STRETCH),
            title="Restore",
        )
        show_folder = Button("Show the folder", self._open_folder, role="quiet", icon="folder")
        self.lay_out(
            Header("Backup", "Everything stays on this computer, so keep a copy somewhere else."),
            self.banner,
            row((saving, 1), (restoring, 1), gap=12),
            (Card((self._files, 1), title="Backup files"), 1),
            Card(self.automatic, folder, title="Automatic backups", actions=(show_folder,)),
        )

    def refresh(self) -> None:
        library = self.context.library
        self.context.tasks.run(
            lambda: (backup.saved_backups(library), backup.database_copies(library.home)),
            lambda found: self._show(*found),
            owner=self,
            key="backups",
        )

    def take_files(self, paths: list[Path]) -> bool:
        if is_backup := paths[0].suffix.lower() == backup.SUFFIX:
            self.restore(paths[0])
        return is_backup

    def back_up(self) -> None:
        name = time.strftime(f"Fluency backup %Y-%m-%d{backup.SUFFIX}")
        if path := dialogs.save_file(self, "Back up the library", name, _KINDS):
            self.context.tasks.run_bulk(
                "Backing up",
                lambda progress: backup.write_backup(self.context.library, path, progress),
                lambda contents: self._backed_up(path, contents),
                owner=self,
            )

    def restore(self, path: Path) -> None:
        self.context.tasks.run(
            lambda: backup.read_contents(path), lambda held: self._confirm_restore(path, held), owner=self
        )

    def _show(self, saved: list[Backup], automatic: list[Backup]) -> None:
        self.table.set_rows(saved)
        self._files.setCurrentIndex(int(bool(saved)))
        if saved:
            self.last_saved.set(f"Last: {moment(saved[0].created)}", Tone.SUCCESS)
        else:
            self.last_saved.set("Never", Tone.WARNING)
        self.automatic.setText(
            f"While you work, the app copies its database of names, scores and labels, and keeps the "
            f"last {backup.AUTOMATIC_DAYS} days of use. If the library is ever damaged, it offers to repair "
            "it from the latest copy"
            + (f", now that of {moment(automatic[0].created)}." if automatic else ".")
        )

    def _backed_up(self, path: Path, contents: Contents) -> None:
        text = f"{_summary(contents)} saved in “{path.name}”."
        if contents.missing_audio:
            text += (
                f" The audio of {contents.missing_audio:,} was missing from the library, and is not in it."
            )
        self.banner.say(text, Tone.WARNING if contents.missing_audio else Tone.SUCCESS)
        self.refresh()

    def _choose_backup(self) -> None:
        if path := dialogs.open_file(self, "Restore a backup", _KINDS):
            self.restore(path)

    def _confirm_restore(self, path: Path, contents: Contents) -> None:
        if self.context.tasks.is_doing_bulk_work:
            # An import would go on filing takes under ids that then belong to other students.
            self.banner.say(
                "Wait for the work at the bottom of the window to finish, then restore.", Tone.WARNING
            )
            return
        question = (
            f"“{path.name}” was made on {moment(contents.created)}, and holds {_summary(contents)}.\n\n"
            "It replaces everything in this library. What is here now is first saved as a backup of its own."
        )
        if dialogs.confirm(self, "Restore this backup?", question, "Restore", danger=True):
            task = self.context.tasks.run_bulk(
                "Restoring",
                lambda progress: backup.restore_backup(self.context.library, path, progress),
                lambda kept: self._restored(contents, kept),
                owner=self,
            )
            _Restoring(self, task).open()

    def _restored(self, contents: Contents, kept: Path | None) -> None:
        earlier = f" The library as it was is in “{kept.name}”, below." if kept else ""
        self.banner.say(f"Restored {_summary(contents)}.{earlier}", Tone.SUCCESS)
        self.refresh()

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.context.home))


def _summary(contents: Contents) -> str:
    return (
        f"{counted(contents.classes, 'class', 'classes')}, {counted(len(contents.students), 'student')} "
        f"and {counted(contents.takes, 'recording')}"
    )
