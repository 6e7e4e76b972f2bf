"""The Settings page: the microphone, the demo voice, the look of the window, and the teacher's PIN."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QFrame, QLayout, QRadioButton, QWidget

from fluency_desktop import __version__
from fluency_desktop.analysis.acoustic import demo_voice
from fluency_desktop.audio.voices import VOICES
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.pin import SHORTEST
from fluency_desktop.paths import APP_NAME
from fluency_desktop.translation import listing, tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import download_title, download_voice
from fluency_desktop.ui.shell.page import Page
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import (
    STRETCH,
    Badge,
    Button,
    Card,
    Glyph,
    Header,
    Label,
    boxed,
    column,
    combo,
    row,
    scrolling,
)
from fluency_desktop.ui.widgets.microphone import MicrophoneBox, MicrophoneCheck
from fluency_desktop.ui.widgets.theme import Appearance, Tone


def _section(icon: str, title: str, text: str, controls: QLayout) -> QFrame:
    words = column(Label(title, "heading"), Label(text, "muted", wrap=True), STRETCH, gap=3)
    right = boxed(column(controls, STRETCH, gap=0))
    right.setFixedWidth(400)
    return Card(row(column(Glyph(icon, Tone.INFO, 22), STRETCH), (words, 1), 16, right, gap=14))


class SettingsPage(Page):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(context, parent)
        self.microphones, self.appearance = MicrophoneBox(context), combo(tr("Appearance"))
        for appearance, title in (
            (Appearance.SYSTEM, tr("Like the computer")),
            (Appearance.LIGHT, tr("Light")),
            (Appearance.DARK, tr("Dark")),
        ):
            self.appearance.addItem(title, appearance.value)
        self.appearance.setCurrentIndex(self.appearance.findData(context.preferences.appearance.value))
        self.appearance.activated.connect(
            lambda: context.prefer(appearance=Appearance(self.appearance.currentData()))
        )
        self.download_buttons: dict[str, Button] = {}
        self._installed: dict[str, QWidget] = {}
        self.pin_button = Button(tr("Set a PIN…"), self.set_pin, icon="lock")
        self.remove_pin_button = Button(tr("Remove the PIN"), self.remove_pin, role="danger")
        self.pictures = QCheckBox(tr("Ask each learner for secret pictures"))
        self.pictures.setChecked(context.preferences.asks_for_pictures)
        self.pictures.toggled.connect(lambda is_on: context.prefer(asks_for_pictures=is_on))
        from_folder = Button(tr("Take a voice from a folder…"), self.copy_voice, icon="folder")
        about = tr(
            "{app} {version}, free software under GPL-3.0-or-later.", app=APP_NAME, version=__version__
        )
        sections = column(
            _section(
                "microphone",
                tr("Microphone"),
                tr("A headset in a quiet room gives the fairest scores."),
                row((self.microphones, 1), Button(tr("Check…"), self._check_microphone)),
            ),
            _section(
                "speaker",
                tr("Demo voice"),
                tr(
                    "The app’s own sentences come with a synthetic American reading. To hear other text, "
                    "or a British voice, download one from huggingface.co. Your takes never leave this "
                    "computer."
                ),
                column(*map(self._voice_row, VOICES), row(STRETCH, from_folder), gap=6),
            ),
            _section(
                "lock",
                tr("Teacher PIN"),
                tr(
                    "With a PIN, the app starts with only Practice and Progress open. It keeps learners "
                    "out of the teacher’s pages, and secret pictures keep them out of each other’s practice. "
                    "It does not encrypt the library folder."
                ),
                column(row(STRETCH, self.remove_pin_button, self.pin_button), row(STRETCH, self.pictures)),
            ),
            _section("star", tr("Appearance"), tr("Light or dark."), row(self.appearance)),
            _section(
                "folder",
                tr("Library folder"),
                f"{context.home}\n{about}",
                row(STRETCH, Button(tr("Show the folder"), self._show_folder)),
            ),
            STRETCH,
            gap=10,
        )
        self.lay_out(Header(tr("Settings"), tr("These belong to this computer.")), (scrolling(sections), 1))
        context.voices_changed.connect(self._show_state)
        context.lock_changed.connect(self._show_state)

    def refresh(self) -> None:
        self._show_state()
        self.microphones.look()

    def is_affected_by(self, change: object) -> bool:
        return False

    def set_pin(self) -> None:
        prompt = tr("Choose a PIN of at least {shortest} digits or letters", shortest=SHORTEST)
        pin = dialogs.ask_text(self, tr("Teacher PIN"), prompt, action=tr("Next"), secret=True)
        again = pin and dialogs.ask_text(
            self, tr("Teacher PIN"), tr("Type it once more"), action=tr("Set the PIN"), secret=True
        )
        if pin and again == pin:
            done = partial(
                self._pin_changed, tr("The PIN is set. Choose “Lock for learners” before you leave.")
            )
            self.context.tasks.write(partial(self.context.pin.set, pin), done, owner=self)
        elif again:
            self.context.report(FluencyError(tr("The two PINs were different, so nothing was changed.")))

    def remove_pin(self) -> None:
        self.context.tasks.write(
            self.context.pin.remove, partial(self._pin_changed, tr("The PIN is removed.")), owner=self
        )

    def copy_voice(self) -> None:
        context = self.context

        def check(voice: Path) -> None:
            context.voice_worker.call(demo_voice.check, voice)

        def taken(accents: list[str]) -> None:
            context.voices_changed.emit()
            titles = listing(tr(VOICES[accent].title) for accent in accents)
            context.notify(
                tr_count(
                    len(accents),
                    "Ready: the {accents} voice.",
                    "Ready: the {accents} voices.",
                    accents=titles,
                )
            )

        if folder := dialogs.open_folder(self, tr("The folder that holds a Piper voice")):
            context.tasks.run_bulk(
                tr("Copying the voice"), lambda _: context.voices.take_from(folder, check), taken
            )

    def _voice_row(self, accent: str) -> QLayout:
        title = tr(VOICES[accent].title)
        choice = QRadioButton(title)
        choice.setMinimumHeight(34)
        choice.setChecked(accent == self.context.preferences.accent)
        choice.clicked.connect(lambda: self.context.prefer(accent=accent))
        self._installed[accent] = Badge(tr("On this computer"), Tone.SUCCESS)
        self.download_buttons[accent] = Button(
            download_title(accent), partial(self._download, accent), icon="download"
        )
        self.download_buttons[accent].setAccessibleName(tr("Download the {accent} voice", accent=title))
        return row(choice, STRETCH, self._installed[accent], self.download_buttons[accent])

    def _download(self, accent: str) -> None:
        self.download_buttons[accent].setEnabled(False)
        download_voice(self.context, accent).finished.connect(
            lambda: self.download_buttons[accent].setEnabled(True)
        )

    def _check_microphone(self) -> None:
        MicrophoneCheck(self.context, self).ask()
        self.microphones.look()

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.context.home))

    def _pin_changed(self, message: str, _: None) -> None:
        self.context.set_locked(False)
        self.context.notify(message)

    def _show_state(self) -> None:
        for accent, button in self.download_buttons.items():
            is_installed = self.context.voices.installed(accent) is not None
            button.setVisible(not is_installed)
            self._installed[accent].setVisible(is_installed)
        self.pin_button.set(tr("Change the PIN…") if self.context.pin.is_set else tr("Set a PIN…"))
        self.remove_pin_button.setVisible(self.context.pin.is_set)
        self.pictures.setVisible(self.context.pin.is_set)
