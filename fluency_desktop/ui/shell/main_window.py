"""The window: a sidebar, the page in use, and the places where messages and progress appear."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QScrollArea, QStackedWidget

from fluency_desktop.paths import APP_NAME
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.idle import IdleWatch
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.shell.registry import PAGES, Section
from fluency_desktop.ui.shell.sidebar import Sidebar
from fluency_desktop.ui.shell.sign_in import SignIn
from fluency_desktop.ui.shell.tasks import Task
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Banner, boxed, column, row
from fluency_desktop.ui.widgets.notices import Activity, Toast, announce
from fluency_desktop.ui.widgets.theme import Tone, apply_theme

HOME_PAGE = "practice"
_LEAST_SIZE, _USUAL_SIZE = QSize(1080, 620), QSize(1360, 820)
# Room for a title bar and borders, whose size is known only once the window shows.
_FRAME = QSize(8, 40)
_KEYS = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self._entries = {entry.key: entry for entry in PAGES}
        self._pages: dict[str, Page] = {}
        self.current_key: str | None = None
        self.sign_in: SignIn | None = None  # while nobody is signed in
        self.idle = IdleWatch(context.player, self)
        self._apply_appearance()
        self.setWindowTitle(APP_NAME)
        self.setAcceptDrops(True)
        self.setMinimumSize(_LEAST_SIZE)

        self.sidebar = Sidebar(PAGES, self._toggle_lock, partial(self._unless_recording, self._show_help))
        self.banner, self._stack, self._activities = Banner(), QStackedWidget(), column(gap=0)
        self.banner.setStyleSheet('QFrame[role="banner"] { border-radius: 0 }')
        pages = column(self.banner, (self._stack, 1), self._activities, gap=0)
        self._content = boxed(row(self.sidebar, (pages, 1), gap=0))
        self.setCentralWidget(self._content)
        self.toast = Toast(self._stack)

        self.sidebar.chosen.connect(self.show_page)
        context.page_requested.connect(self.show_page)
        context.notified.connect(self.toast.say)
        # After another change, its Undo would take back something other than what the note names.
        context.changed.connect(lambda _: self.toast.withdraw(context.undo, context.redo))
        context.error_reported.connect(self._show_error)
        context.tasks.bulk_started.connect(self._show_activity)
        context.preferences_changed.connect(self._apply_appearance)
        context.preferences_changed.connect(self._apply_sign_in)
        context.lock_changed.connect(self._apply_lock)
        context.take_ended.connect(self.idle.note_use)
        self.idle.left.connect(self._close_for_next_learner)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_appearance)
        for key, action in ((_KEYS.Undo, context.undo), (_KEYS.Redo, context.redo)):
            QShortcut(key, self, partial(self._unless_recording, action), autoRepeat=False)
        self._apply_lock()

    def show_on_screen(self) -> None:
        """It fills a small screen, and scrolls on one that is too small for the pages."""
        room = self.screen().availableSize() - _FRAME
        if room.boundedTo(_LEAST_SIZE) != _LEAST_SIZE:
            area = QScrollArea(widgetResizable=True)
            self.takeCentralWidget()
            self._content.setMinimumSize(_LEAST_SIZE)
            area.setWidget(self._content)
            self.setCentralWidget(area)
            self.setMinimumSize(room.boundedTo(_LEAST_SIZE))
        self.resize(room.boundedTo(_USUAL_SIZE))
        if self.size() == _USUAL_SIZE:
            self.show()
        else:
            self.showMaximized()

    def page(self, key: str) -> Page:
        if key not in self._pages:
            self._pages[key] = self._entries[key].load()(self.context, self._stack)
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def show_page(self, key: str, what: object = None) -> None:
        if key != self.current_key and self._is_allowed(key):
            page = self.page(key)
            self._leave_page()
            self.current_key = key
            self._put_in_front(page)
            self.toast.hide()
        self.sidebar.mark(self.current_key or "")
        if what is not None and key == self.current_key:
            self.page(key).reveal(what)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Offers them to the page in use, then to the page that their ending belongs to, or to Practice."""
        if not paths:
            return
        owners = {ending: entry.key for entry in PAGES for ending in entry.opens}
        owner = owners.get("/" if paths[0].is_dir() else paths[0].suffix.lower())
        is_teaching = self._entries[self.current_key or HOME_PAGE].section is Section.TEACHER
        if not owner and not self.context.is_locked and (len(paths) > 1 or is_teaching):
            owner = owners["/"]  # they are a class's recordings, and not somebody's practice
        for key in dict.fromkeys(filter(None, (self.current_key, owner or HOME_PAGE))):
            if key == HOME_PAGE and owner not in (None, HOME_PAGE):
                continue
            if not self._is_allowed(key):
                self._show_error(
                    tr("Only a teacher can open this file here. Choose Teacher… and enter the PIN.")
                )
                return
            if self.sign_in and owner != HOME_PAGE:  # homework is everyone's, but a recording is somebody's
                self._show_error(tr("Choose your name first, then open the file."))
                return
            self.show_page(key)
            if self.page(key).take_files(list(paths)):
                return
        self._show_error(tr("“{name}” is not a kind of file that can be opened here.", name=paths[0].name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # A dialog opened during the drop would keep the file manager waiting.
        self.context.tasks.post(lambda: self.open_files(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._leave_page()
        super().closeEvent(event)

    def _put_in_front(self, page: Page) -> None:
        shown = self.sign_in or page
        self._stack.setCurrentWidget(shown)
        shown.setFocus()

    def _apply_sign_in(self) -> None:
        self.idle.set_watching(self.context.is_guarded)
        if self.context.is_signed_out == bool(self.sign_in):
            return
        if self.sign_in:
            self.sign_in.start()
            self.sign_in.deleteLater()
            self.sign_in = None
        else:
            self._leave_page()
            self.sign_in = SignIn(self.context, self._stack)
            self._stack.addWidget(self.sign_in)
            self._stack.setCurrentWidget(self.sign_in)
        self.toast.hide()
        self.banner.hide()
        if self.current_key:
            self.show_page(HOME_PAGE)
            self._put_in_front(self.page(HOME_PAGE))

    def _close_for_next_learner(self) -> None:
        """A dialog that was left open, such as that of a hand-in, would still act for the last one."""
        for opened in (*self.findChildren(QDialog), *self.findChildren(QMenu)):
            if opened.isVisible():
                opened.close()
        self.context.sign_out()
        if self.sign_in:
            self.sign_in.start()

    def _leave_page(self) -> None:
        self.context.player.stop()
        if self.current_key:
            self._pages[self.current_key].leave()

    def _is_allowed(self, key: str) -> bool:
        return not self.context.is_locked or self._entries[key].section is Section.LEARNER

    def _unless_recording(self, action: Callable[[], object]) -> None:
        """A stray key must not undo the take before, or open a dialog that then takes the key to stop."""
        if not self.context.player.is_muted:
            action()

    def _show_help(self) -> None:
        from fluency_desktop.ui.shell.help import HelpDialog

        HelpDialog(self.context, self).ask()

    def _toggle_lock(self) -> None:
        if not self.context.is_locked:
            self.context.set_locked(True)
        elif typed := dialogs.ask_text(
            self, tr("For teachers"), tr("Enter the teacher PIN"), action=tr("Unlock"), secret=True
        ):
            self.context.tasks.run(lambda: self.context.pin.matches(typed), self._unlock_if, owner=self)

    def _unlock_if(self, is_right: bool) -> None:
        if is_right:
            self.context.set_locked(False)
        else:
            self.toast.say(tr("That is not the PIN."), (tr("Try again"), self._toggle_lock))

    def _apply_lock(self) -> None:
        self.sidebar.show_lock(has_pin=self.context.pin.is_set, is_locked=self.context.is_locked)
        self._apply_sign_in()
        if self.context.is_locked:
            # Either may hold a student's name, or a teacher's Undo.
            self.toast.hide()
            self.banner.hide()
            if self.current_key and not self._is_allowed(self.current_key):
                self.show_page(HOME_PAGE)

    def _apply_appearance(self) -> None:
        apply_theme(self.context.preferences.appearance)

    def _show_error(self, text: str) -> None:
        self.banner.say(text, Tone.ERROR)
        announce(self.banner, text)

    def _show_activity(self, task: Task) -> None:
        self._activities.addWidget(Activity(task))
