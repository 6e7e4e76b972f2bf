"""The Piper voices that can read new text aloud, and how they get onto this computer."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from fluency_desktop.errors import FluencyError
from fluency_desktop.paths import RESOURCES
from fluency_desktop.translation import listing, tr, tr_later

REPOSITORY = "rhasspy/piper-voices"
# A commit, since the files on a branch could change and no longer match the digests below.
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_BLOCK_BYTES = 1 << 18


class VoiceError(FluencyError):
    """A voice cannot be fetched or used."""


@dataclass(frozen=True)
class Voice:
    title: str  # its accent, to pass to `tr`
    name: str
    size: int
    digests: tuple[str, str]  # SHA-256 of the network and of its settings

    @property
    def files(self) -> dict[str, str]:
        return dict(zip((f"{self.name}.onnx", f"{self.name}.onnx.json"), self.digests, strict=True))

    def address(self, file: str) -> str:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        return f"{hub}/{REPOSITORY}/resolve/{REVISION}/en/{self.name.replace('-', '/')}/{file}"


BUNDLED_ACCENT = "american"
# Speaks the bundled examples. Not the demo's voice, so that an example stands for a learner.
EXAMPLE_VOICE = "en_US-john-medium"
VOICES = {
    "american": Voice(
        tr_later("American"),
        "en_US-ljspeech-medium",
        63_531_379,
        (
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
    ),
    "british": Voice(
        tr_later("British"),
        "en_GB-cori-high",
        114_219_352,
        (
            "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
            "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
        ),
    ),
}


class VoiceStore:
    """A folder for each accent. A voice appears in it whole, or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def installed(self, accent: str) -> Path | None:
        """An installed build comes with one voice of its own."""
        folders = self.folder / accent, RESOURCES / "voices" / accent
        return next((voice for folder in folders for voice in folder.glob("*.onnx")), None)

    def best(self, accent: str) -> Path | None:
        """The voice of this accent, or else any that is here."""
        return next(filter(None, map(self.installed, (accent, *VOICES))), None)

    def download(self, accent: str, progress: Callable[[int, int], None]) -> None:
        """The only network connection that the app ever makes."""
        from http.client import HTTPException
        from urllib.request import urlopen

        voice = VOICES[accent]

        def fetch(draft: Path) -> None:
            for file, digest in voice.files.items():
                with (draft / file).open("wb") as target:
                    try:
                        with urlopen(voice.address(file), timeout=20) as response:
                            found = _copy(response, target, voice.size, progress)
                    except (OSError, HTTPException) as error:
                        cause = getattr(error, "reason", None) or error
                        raise VoiceError(
                            tr(
                                "The voice could not be downloaded ({cause}). Check the internet "
                                "connection, or take the voice from a folder in Settings.",
                                cause=cause,
                            )
                        ) from error
                if found != digest:
                    raise VoiceError(tr("The download was cut short or damaged. Try again."))

        self._install(accent, fetch)

    def take_from(self, source: Path, check: Callable[[Path], object]) -> list[str]:
        """Copies an English Piper voice of each accent that the folder has, and returns those accents.

        `check` raises if the voice at a path cannot speak.
        """
        networks = [
            p for p in sorted([*source.glob("*.onnx"), *source.glob("*/*.onnx")]) if _settings(p).is_file()
        ]
        found = {
            accent: network
            for accent, voice in VOICES.items()
            for network in networks
            if network.name.casefold().startswith(voice.name[:5].casefold())
        }
        if not found:
            raise VoiceError(
                tr(
                    "“{name}” holds no American or British Piper voice. A voice is two files, such as "
                    "{files}.",
                    name=source.name,
                    files=listing(VOICES[BUNDLED_ACCENT].files),
                )
            )
        for accent, network in found.items():
            check(network)
            self._install(accent, partial(_copy_voice, network))
        return list(found)

    def _install(self, accent: str, fill: Callable[[Path], object]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            (draft := Path(scratch) / accent).mkdir()
            fill(draft)
            shutil.rmtree(self.folder / accent, ignore_errors=True)
            draft.rename(self.folder / accent)


def _settings(network: Path) -> Path:
    return network.with_name(f"{network.name}.json")


def _copy_voice(network: Path, folder: Path) -> None:
    for path in (network, _settings(network)):
        shutil.copyfile(path, folder / path.name)


def _copy(source: BinaryIO, target: BinaryIO, most: int, progress: Callable[[int, int], None]) -> str:
    digest = hashlib.sha256()
    while (block := source.read(_BLOCK_BYTES)) and target.tell() < most:
        target.write(block)
        digest.update(block)
        if target.tell() >= _BLOCK_BYTES:
            progress(min(target.tell(), most), most)
    return digest.hexdigest()
