"""Takes that are being recorded, or that were interrupted before they reached the library."""

import time
from pathlib import Path

import msgspec

from fluency_desktop.library.storage.names import new_uid
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.practice import Exercise, learner_exists

_EMPTY_BYTES = 8_000


class Draft(msgspec.Struct, frozen=True):
    exercise: Exercise
    learner: int | None
    uid: str = msgspec.field(default_factory=new_uid)  # becomes the take's, so it is never saved twice
    recorded: float = msgspec.field(default_factory=time.time)
    version: int = 2
    is_in_class: bool = False  # the teacher was recording it, and only she may settle it


def _decode(content: bytes) -> Draft:
    """Version 1 had other names for two keys. No text can match them, since JSON escapes its quotes."""
    for name in (b"audio", b"analysis"):
        content = content.replace(b'"model_%s":' % name, b'"demo_%s":' % name)
    return msgspec.json.decode(content, type=Draft)


class Drafts:
    def __init__(self, home: Path) -> None:
        self.folder = home / "drafts"

    def audio(self, draft: Draft) -> Path:
        return self.folder / f"{draft.uid}.au"

    def begin(self, draft: Draft) -> None:
        self.folder.mkdir(exist_ok=True)
        self.audio(draft).with_suffix(".json").write_bytes(msgspec.json.encode(draft))

    def discard(self, draft: Draft) -> None:
        for path in (self.audio(draft), self.audio(draft).with_suffix(".json")):
            path.unlink(missing_ok=True)

    def interrupted(self, library: Library) -> list[Draft]:
        """Oldest first. Sound whose note was lost comes back as free speech; a deleted learner's goes too."""
        found = []
        for uid in {path.stem for path in self.folder.glob("*") if path.suffix in (".au", ".json")}:
            draft = self._read(uid)
            has_sound = self.audio(draft).is_file() and self.audio(draft).stat().st_size > _EMPTY_BYTES
            if has_sound and (draft.learner is None or learner_exists(library, draft.learner)):
                found.append(draft)
            else:
                self.discard(draft)
        return sorted(found, key=lambda draft: draft.recorded)

    def has_practice_of(self, learner: int) -> bool:
        drafts = (self._read(path.stem) for path in self.folder.glob("*.json"))
        return any(draft.learner == learner and not draft.exercise.class_id for draft in drafts)

    def _read(self, uid: str) -> Draft:
        try:
            return _decode((self.folder / f"{uid}.json").read_bytes())
        except OSError, msgspec.DecodeError:
            return Draft(Exercise(None), None, uid)
