"""Plays short sounds straight from their files."""

from pathlib import Path

from PySide6.QtCore import QObject

from fluency_desktop.audio.decode import decode
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Button


def toggle_clip(context: Context, owner: QObject, path: Path) -> None:
    """While it sounds, the path is the player's source."""
    if context.player.source == path:
        context.player.stop()
    else:
        context.tasks.run(
            lambda: decode(path),
            lambda samples: context.player.play(samples, source=path),
            owner=owner,
            key="clip",
        )


class ClipButton(Button):
    def __init__(self, context: Context, text: str, *, bare: bool = False) -> None:
        super().__init__(text, self.toggle_clip, icon="play", bare=bare)
        self._context, self._text = context, text
        self.path: Path | None = None
        context.player.started.connect(self._show_state)
        context.player.stopped.connect(self._show_state)

    def name_clip(self, text: str, path: Path) -> None:
        self._text, self.path = text, path
        self._show_state()

    def toggle_clip(self) -> None:
        if self.path:
            toggle_clip(self._context, self, self.path)

    def _show_state(self) -> None:
        is_playing = self.path is not None and self._context.player.source == self.path
        self.set(self._text, "stop" if is_playing else "play")
