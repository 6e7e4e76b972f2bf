"""The Backup page: the whole library as one file, and back."""

import time
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedWidget, QWidget

from fluency_desktop.library.upkeep import backup
from fluency_desktop.library.upkeep.backup import Backup, Contents
from fluency_desktop.messages.dates import moment
from fluency_desktop.translation import listing, tr, tr_count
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


class _Restoring(dialogs.Dialog):
    """Holds the window until the restore ends: whatever was done meanwhile would be replaced."""

    def __init__(self, parent: Page, task: Task) -> None:
        text = Label(tr("The library stays as it was until the whole backup has been read."), wrap=True)
        super().__init__(parent, tr("Restoring…"), text)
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
        self.back_up_button = Button(tr("Back up to a file…"), self.back_up, role="primary", icon="upload")
        self.restore_button = Button(tr("Restore from a file…"), self._choose_backup, icon="download")
        self.table = Table[Backup](
            tr("Backup files"),
            [
                Column(tr("Made"), lambda made: moment(made.created), 170, lambda made: made.created),
                Column(tr("File"), lambda made: made.path.name),
                Column(tr("Folder"), lambda made: str(made.path.parent)),
            ],
        )
        self.table.opened.connect(lambda made: self.restore(made.path))
        self._files = QStackedWidget()
        self._files.addWidget(
            EmptyState("archive", tr("No backup file yet"), tr("Those that you make are listed here."))
        )
        self._files.addWidget(self.table)
        folder = ElidedLabel(tr("The library is in {folder}", folder=context.home), "caption")
        folder.setToolTip(plain_tooltip(str(context.home)))
        saving = Card(
            Label(
                tr(
                    "One file with every class, take, label and anchor set. It holds students’ names and "
                    "voices, so keep it somewhere private, away from this computer."
                ),
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(self.back_up_button, STRETCH),
            title=tr("Back up"),
            actions=(self.last_saved,),
        )
        restoring = Card(
            Label(
                tr(
                    "Replaces this library with the one in a backup, here or on a new computer. What is here "
                    "now is backed up first, so you can change your mind."
                ),
                "muted",
                wrap=True,
            ),
            STRETCH,
            row(self.restore_button, STRETCH),
            title=tr("Restore"),
        )
        show_folder = Button(tr("Show the folder"), self._open_folder, role="quiet", icon="folder")
        self.lay_out(
            Header(tr("Backup"), tr("Everything stays on this computer, so keep a copy somewhere else.")),
            self.banner,
            row((saving, 1), (restoring, 1), gap=12),
            (Card((self._files, 1), title=tr("Backup files")), 1),
            Card(self.automatic, folder, title=tr("Automatic backups"), actions=(show_folder,)),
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
        name = tr("Fluency backup {date}", date=time.strftime("%Y-%m-%d")) + backup.SUFFIX
        if path := dialogs.save_file(self, tr("Back up the library"), name, _kinds()):
            self.context.tasks.run_bulk(
                tr("Backing up"),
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
            self.last_saved.set(tr("Last: {made}", made=moment(saved[0].created)), Tone.SUCCESS)
        else:
            self.last_saved.set(tr("Never"), Tone.WARNING)
        copying = tr(
            "While you work, the app copies its database of names, scores and labels, and keeps the last "
            "{days} days of use.",
            days=backup.AUTOMATIC_DAYS,
        )
        repairing = (
            tr(
                "If the library is ever damaged, it offers to repair it from the latest copy, now that of "
                "{made}.",
                made=moment(automatic[0].created),
            )
            if automatic
            else tr("If the library is ever damaged, it offers to repair it from the latest copy.")
        )
        self.automatic.setText(f"{copying} {repairing}")

    def _backed_up(self, path: Path, contents: Contents) -> None:
        lines = [tr("{contents} saved in “{file}”.", contents=_summary(contents), file=path.name)]
        if contents.missing_audio:
            lines.append(
                tr_count(
                    contents.missing_audio,
                    "The audio of {count} was missing from the library, and is not in it.",
                    "The audio of {count} was missing from the library, and is not in it.",
                )
            )
        self.banner.say(" ".join(lines), Tone.WARNING if contents.missing_audio else Tone.SUCCESS)
        self.refresh()

    def _choose_backup(self) -> None:
        if path := dialogs.open_file(self, tr("Restore a backup"), _kinds()):
            self.restore(path)

    def _confirm_restore(self, path: Path, contents: Contents) -> None:
        if self.context.tasks.is_doing_bulk_work:
            # An import would go on filing takes under ids that then belong to other students.
            self.banner.say(
                tr("Wait for the work at the bottom of the window to finish, then restore."), Tone.WARNING
            )
            return
        question = tr(
            "“{file}” was made on {made}, and holds {contents}.\n\nIt replaces everything in this library. "
            "What is here now is first saved as a backup of its own.",
            file=path.name,
            made=moment(contents.created),
            contents=_summary(contents),
        )
        if dialogs.confirm(self, tr("Restore this backup?"), question, tr("Restore"), danger=True):
            task = self.context.tasks.run_bulk(
                tr("Restoring"),
                lambda progress: backup.restore_backup(self.context.library, path, progress),
                lambda kept: self._restored(contents, kept),
                owner=self,
            )
            _Restoring(self, task).open()

    def _restored(self, contents: Contents, kept: Path | None) -> None:
        lines = [tr("Restored {contents}.", contents=_summary(contents))]
        if kept:
            lines.append(tr("The library as it was is in “{file}”, below.", file=kept.name))
        self.banner.say(" ".join(lines), Tone.SUCCESS)
        self.refresh()

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.context.home))


def _kinds() -> str:
    return tr("Fluency Desktop backups (*{suffix})", suffix=backup.SUFFIX)


def _summary(contents: Contents) -> str:
    return listing(
        [
            tr_count(contents.classes, "{count} class", "{count} classes"),
            tr_count(len(contents.students), "{count} student", "{count} students"),
            tr_count(contents.takes, "{count} take", "{count} takes"),
        ]
    )
