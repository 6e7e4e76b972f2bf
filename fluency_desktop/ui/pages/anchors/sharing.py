"""Anchor sets as files, to give to a colleague or to take from one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.library.anchors.anchor_sets import add_anchor_set, export_anchor_set
from fluency_desktop.translation import tr
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label
from fluency_desktop.ui.widgets.forms import file_kinds

SUFFIX = ".fluency-anchors"


def kinds() -> str:
    return file_kinds(tr("Anchor sets"), [SUFFIX])


def export_set(context: Context, parent: QWidget, set_id: int | None, name: str) -> None:
    with_audio = QCheckBox(tr("Include the audio"))
    with_audio.setEnabled(set_id is not None)
    dialog = dialogs.Dialog(
        parent,
        tr("Export {anchor_set}", anchor_set=name),
        Label(tr("The file holds each anchor’s measurements and text, and no names."), wrap=True),
        with_audio,
        Label(
            tr(
                "With audio, others can listen to the anchors, and later versions of the app can measure "
                "them exactly. A voice can identify a student, so include it only with permission."
            ),
            "caption",
            wrap=True,
        ),
        accept=tr("Export…"),
    )
    if not dialog.ask():
        return
    has_audio = with_audio.isChecked()
    if path := dialogs.save_file(parent, tr("Export anchors"), safe_stem(name) + SUFFIX, kinds()):
        context.tasks.run(
            lambda: export_anchor_set(context.library, set_id, path, with_audio=has_audio),
            lambda _: context.notify(
                tr("Saved “{file}”, with audio.", file=path.name)
                if has_audio
                else tr("Saved “{file}”, without audio.", file=path.name)
            ),
        )


def import_set(context: Context, parent: QWidget, path: Path, imported: Callable[[int], object]) -> None:
    def add() -> int:
        # Imported late and run in the worker, as it may have to measure the set's audio again.
        from fluency_desktop.scoring.anchor_file import read_anchor_set

        return add_anchor_set(context.library, context.worker.call(read_anchor_set, path))

    context.tasks.run(add, imported, owner=parent)
