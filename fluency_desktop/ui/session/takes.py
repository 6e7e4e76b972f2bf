"""A take's way from the microphone into the library, with a spare copy on disk until it is there."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path

from fluency_desktop.analysis.acoustic.fingerprint import fingerprint
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.record import Captured
from fluency_desktop.audio.samples import Samples
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.copies import catch_up
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.practice import save_practice
from fluency_desktop.ui.session.events import Event
from fluency_desktop.ui.session.services import Services

Retry = Callable[[], object]


class Stage(Enum):
    READY = auto()
    RECORDING = auto()
    SCORING = auto()
    RESULT = auto()


class Takes:
    def __init__(self, services: Services) -> None:
        self.captured = Event[[Draft, Captured]]()
        self.failed = Event[[Exception, Retry | None]]()
        self.drafts = Drafts(services.library.home)
        self._services = services
        self._draft: Draft | None = None
        services.recorder.captured.connect(self._captured)
        services.recorder.failed.connect(self._not_captured)

    @property
    def can_record(self) -> bool:
        """Not while anything else is being recorded."""
        return not self._services.player.is_muted

    def record(self, draft: Draft, prompt: Prompt | None, quiet_limit: float | None = None) -> None:
        def prepare() -> None:
            # Without its spare copy on disk the take can still be made.
            with suppress(OSError):
                self.drafts.begin(draft)

        self._draft, copy = draft, self.drafts.audio(draft)
        self._services.recorder.start(prompt, copy=copy, prepare=prepare, quiet_limit=quiet_limit)

    def samples_of(self, draft: Draft) -> Samples:
        """It blocks."""
        return decode(self.drafts.audio(draft))

    def discard(self, draft: Draft) -> None:
        self._services.background.write(partial(self.drafts.discard, draft))

    def save(
        self,
        draft: Draft,
        samples: Samples,
        analysis: Analysis,
        flag: Flag | None,
        done: Callable[[int], object],
        original: Path | None = None,
    ) -> None:
        """`done` is told whose it became. Until then the draft stands in, so no result waits for this."""
        library, background = self._services.library, self._services.background
        class_id = draft.exercise.class_id

        def write() -> int:
            owner = save_practice(
                library,
                draft.learner,
                draft.exercise,
                original or to_flac(samples),
                analysis,
                uid=draft.uid,
                recorded=draft.recorded,
                flag=flag,
                file_name=original.name if original else "",
                fingerprint=fingerprint(samples, analysis.reading) if class_id and analysis.reading else None,
                is_in_class=draft.is_in_class,
            )
            self.drafts.discard(draft)
            return owner

        def saved(owner: int) -> None:
            done(owner)
            if class_id:  # it may be a copy of a take from before there were fingerprints
                background.run(partial(catch_up, library, class_id), lambda _: None)

        retry = partial(self.save, draft, samples, analysis, flag, done, original)
        background.write(write, saved, lambda error: self.failed.emit(error, retry))

    def _captured(self, captured: Captured) -> None:
        if self._draft:
            self.captured.emit(self._draft, captured)

    def _not_captured(self, error: Exception) -> None:
        if self._draft:
            self.discard(self._draft)
        self.failed.emit(error, None)
