"""Plays one sound at a time: whatever starts to play stops what was playing."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from fluency_desktop.audio.play import Playback
from fluency_desktop.audio.samples import RATE, Samples, excerpt


class Player(QObject):
    moved = Signal(object, float)  # the source that `play` was given, and seconds into its samples
    started = Signal(object)  # the source
    stopped = Signal(object)  # the source
    failed = Signal(Exception)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.source: object = None
        self.is_muted = False  # while recording, so that the speakers never leak into a take
        self._thread = ThreadPoolExecutor(1, "speaker")
        self._playing: tuple[Playback, Future[None], float] | None = None
        self._clock = QTimer(self, interval=25)
        self._clock.timeout.connect(self._tick)

    @property
    def is_playing(self) -> bool:
        return self._playing is not None

    def play(
        self,
        samples: Samples,
        start: float = 0.0,
        end: float | None = None,
        *,
        source: object = None,
        rate: int = RATE,
        loop: bool = False,
    ) -> None:
        self.stop()
        if self.is_muted:
            return
        start = max(0.0, start)
        playback = Playback(
            excerpt(samples, start, len(samples) / rate if end is None else end, rate), rate, loop=loop
        )
        self.source, self._playing = source, (playback, self._thread.submit(playback.run), start)
        self._clock.start()
        self.started.emit(source)

    def stop(self) -> None:
        if self._playing:
            self._playing[0].stop()
            source, self.source, self._playing = self.source, None, None
            self._clock.stop()
            self.stopped.emit(source)

    def wait_for_silence(self) -> None:
        """Blocks until what was stopped has left the speaker; not for the UI thread."""
        self._thread.submit(lambda: None).result()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()

    def _tick(self) -> None:
        if not self._playing:
            return
        playback, outcome, start = self._playing
        if not outcome.done():
            self.moved.emit(self.source, start + playback.position)
            return
        self.stop()
        if isinstance(error := outcome.exception(), Exception):
            self.failed.emit(error)
