"""Choices that belong to this computer, and so stay out of the library and its backups."""

from pathlib import Path

import msgspec

from fluency_desktop.library.storage.files import replacing
from fluency_desktop.ui.widgets.theme import Appearance


class Preferences(msgspec.Struct, frozen=True):
    version: int = 1
    appearance: Appearance = Appearance.SYSTEM
    microphone: str | None = None  # by name, since numbers change when a device is plugged in
    is_microphone_checked: bool = False
    accent: str = "american"
    asks_for_pictures: bool = True  # of each learner, while the computer is locked
    learner: int | None = None
    sentence_set: str | None = None
    assignment_to_record: int | None = None


def read_preferences(path: Path) -> Preferences:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Preferences)
    except OSError, msgspec.DecodeError:
        return Preferences()


def write_preferences(path: Path, preferences: Preferences) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(preferences)))
