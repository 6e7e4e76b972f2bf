"""What was worked out for a take while it was being recorded, so that only its end is left when it stops."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from hashlib import sha1
from typing import cast

from fluency_desktop.audio.samples import Samples


class Memory:
    """Keyed by the sound itself, so that a result never depends on what is remembered."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, object] = {}
        self._used: dict[Hashable, object] | None = None

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Afterwards it holds what was needed meanwhile, and nothing older."""
        self._used = {}
        try:
            yield
        finally:
            self._kept, self._used = self._used, None

    def recall[Result](self, samples: Samples, question: Hashable, work_out: Callable[[], Result]) -> Result:
        if self._used is None and not self._kept:
            return work_out()
        key = sha1(samples.tobytes(), usedforsecurity=False).digest(), question
        result = cast(Result, self._kept[key]) if key in self._kept else work_out()
        if self._used is not None:
            self._used[key] = self._kept[key] = result
        return result
