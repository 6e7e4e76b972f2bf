"""What a session is handed by the window, or by a test. Everything calls back on the session's thread."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio.record import Recording
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.storage.store import Library
from fluency_desktop.ui.session.lesson import DemoSound

Failed = Callable[[Exception], object]


class Subscribable(Protocol):
    """An `Event`, or a Qt signal."""

    def connect(self, listener: Callable[..., Any], /) -> object: ...


class Background(Protocol):
    def run[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed | None = None,
        *,
        key: str | None = None,
    ) -> object:
        """Of the work with one `key`, only the latest answers."""

    def write[T](
        self, work: Callable[[], T], done: Callable[[T], object] | None = None, failed: Failed | None = None
    ) -> object:
        """Changes the library, in order."""


class Player(Protocol):
    source: object  # what `play` was given, while it sounds
    is_muted: bool  # while recording

    @property
    def moved(self) -> Subscribable: ...  # the source, and seconds into its samples
    @property
    def stopped(self) -> Subscribable: ...  # the source
    def play(self, samples: Samples, start: float, end: float | None, *, source: object) -> None: ...
    def stop(self) -> None: ...


class Recorder(Protocol):
    recording: Recording | None

    @property
    def captured(self) -> Subscribable: ...  # a `Captured`
    @property
    def failed(self) -> Subscribable: ...  # the error
    def start(
        self, prompt: Prompt | None, *, copy: Path, prepare: Callable[[], object], quiet_limit: float | None
    ) -> None: ...
    def stop(self) -> None: ...


@dataclass(frozen=True)
class Services:
    library: Library
    worker: Worker
    background: Background
    player: Player
    recorder: Recorder
    demo_sound: Callable[[StoredSentence], DemoSound | None]  # blocks; None if there is no voice for it
