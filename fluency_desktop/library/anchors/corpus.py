"""Finds the recordings of the bundled anchors, which are utterances of speechocean762."""

from pathlib import Path

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.paths import RESOURCES
from fluency_desktop.translation import tr

_SETTING = "corpus_folder"


def point_at_corpus(library: Library, folder: Path) -> None:
    """Accepts the corpus itself or the folder that holds it."""
    for root in (folder, folder / "speechocean762"):
        if _recordings(root):
            library.set_setting(_SETTING, str(root.resolve()))
            return
    raise LibraryError(
        tr(
            "“{folder}” does not hold speechocean762. Choose the unpacked folder that has “train” in it.",
            folder=folder.name,
        )
    )


def corpus_recordings(library: Library) -> dict[str, Path]:
    """By the key of a bundled anchor. An installer carries these; a checkout has to be pointed at them."""
    folder = library.setting(_SETTING)
    return _recordings(RESOURCES / "speechocean762") | (_recordings(Path(folder)) if folder else {})


def is_altered(key: str) -> bool:
    """A reading that training made more halting, where the corpus has too few. Its audio is kept nowhere."""
    return key.endswith(" made halting")


def corpus_speaker(key: str) -> str:
    """The id of an utterance of speechocean762 begins with its speaker's number."""
    return key[1:5]


def _recordings(root: Path) -> dict[str, Path]:
    try:
        lines = (root / "train" / "wav.scp").read_text("utf-8", "replace").splitlines()
    except OSError:
        return {}
    return {fields[0]: root / fields[1] for line in lines if len(fields := line.split()) == 2}
