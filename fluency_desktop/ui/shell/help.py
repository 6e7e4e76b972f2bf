"""Help: the doctor's checks, and a report of them to pass on."""

from functools import partial

import shiboken6
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fluency_desktop import __version__, doctor, problems
from fluency_desktop.doctor import Finding, State
from fluency_desktop.paths import APP_NAME, RESOURCES
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.problem_dialog import CopyButton
from fluency_desktop.ui.widgets.basics import STRETCH, Banner, Button, Card, Glyph, Label, column, row
from fluency_desktop.ui.widgets.dialogs import Dialog
from fluency_desktop.ui.widgets.notices import announce
from fluency_desktop.ui.widgets.theme import Tone

LICENCES = RESOURCES / "licences"  # only an installed build has them
_TONES = {State.OK: Tone.SUCCESS, State.WARNING: Tone.WARNING, State.FAILED: Tone.ERROR}


class HelpDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        self._context = context
        self.findings: list[Finding] = []
        self.verdict = Banner(closable=False)
        self.rows = {check.subject: (Glyph("more"), Label("", "muted", wrap=True)) for check in doctor.CHECKS}
        checks = Card(*(self._row(subject.title, *widgets) for subject, widgets in self.rows.items()))
        about = Label(
            tr("{app} {version}. These checks send nothing anywhere.", app=APP_NAME, version=__version__),
            "muted",
        )
        title = tr("Check this computer")
        super().__init__(
            parent, title, about, checks, self.verdict, accept=tr("Close"), cancel=None, width=720
        )
        self.copy_button = CopyButton(tr("Copy the report"))
        self.again_button = Button(tr("Check again"), self.check, icon="loop")
        self.buttons.insertWidget(0, self.again_button)
        self.buttons.insertWidget(1, self.copy_button)
        if LICENCES.is_dir():
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(LICENCES))
            self.buttons.insertWidget(2, Button(tr("Licences and credits"), show, role="quiet"))
        self.check()

    def check(self) -> None:
        self.findings = []
        for glyph, label in self.rows.values():
            glyph.set("more", Tone.NEUTRAL)
            label.setText("")
        self.verdict.say(tr("Checking…"))
        self.copy_button.set(tr("Copy the report"), "file")
        self._set_finished(False)
        self._examination = doctor.examine(self._context.home)
        self._check_next()

    def _check_next(self) -> None:
        """A task for each check: each shows as it ends, and closing the dialog stops the rest."""
        examination = self._examination
        task = self._context.tasks.run(lambda: next(examination, None), self._show, owner=self)
        task.finished.connect(lambda: None if shiboken6.isValid(self) else examination.close())

    def _show(self, finding: Finding | None) -> None:
        if finding:
            self.findings.append(finding)
            glyph, label = self.rows[finding.subject]
            glyph.set(_TONES[finding.state].value, _TONES[finding.state])
            label.setText(finding.text)
            label.setAccessibleName(doctor.as_line(finding))
            self._check_next()
        else:
            state, text = doctor.conclusion(self.findings)
            self.verdict.say(text, _TONES[state])
            announce(self.verdict, text)
            self.copy_button.content = "\n".join([problems.about(), *map(doctor.as_line, self.findings)])
            self._set_finished(True)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _set_finished(self, is_finished: bool) -> None:
        for button in (self.again_button, self.copy_button):
            button.setEnabled(is_finished)

    @staticmethod
    def _row(title: str, glyph: Glyph, label: Label) -> QHBoxLayout:
        name = Label(title, "strong")
        name.setFixedWidth(110)
        return row(column(glyph, STRETCH), column(name, STRETCH), (label, 1), gap=10)
