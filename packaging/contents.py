"""What a build holds besides the checkout: a voice, the anchors' audio, icons and licences."""

import argparse
import os
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_opus
from fluency_desktop.audio.voices import BUNDLED_ACCENT, VOICES, VoiceStore
from fluency_desktop.exchange.class_files import records as class_files
from fluency_desktop.exchange.homework.packs import HAND_IN_SUFFIX, HOMEWORK_SUFFIX
from fluency_desktop.library.anchors.corpus import is_altered
from fluency_desktop.library.upkeep import backup
from fluency_desktop.paths import RESOURCES
from fluency_desktop.scoring import anchor_file
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.training.corpora import speechocean

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
EXTRAS = BUILD / "resources"  # joins the checkout's resources/ in the app
PROGRAM = "fluency-desktop"
ICON = RESOURCES / "icons" / "app.svg"
_LICENCE_WORDS = ("licen", "copying", "notice")


class FileType(NamedTuple):
    suffix: str
    name: str
    title: str

    @property
    def mime(self) -> str:
        return f"application/x-fluency-{self.name}"


FILE_TYPES = (
    FileType(HOMEWORK_SUFFIX, "homework", "Fluency homework"),
    FileType(HAND_IN_SUFFIX, "handin", "Fluency hand-in"),
    FileType(class_files.SUFFIX, "class", "Fluency class"),
    FileType(anchor_file.SUFFIX, "anchors", "Fluency anchor set"),
    FileType(backup.SUFFIX, "backup", "Fluency backup"),
)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def add_voice() -> None:
    """Downloaded once, and checked against its digest, by the app's own code."""
    store = VoiceStore(EXTRAS / "voices")
    if not all((store.folder / BUNDLED_ACCENT / file).is_file() for file in VOICES[BUNDLED_ACCENT].files):
        store.download(BUNDLED_ACCENT, lambda done, total: None)


def corpus_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--corpus",
        type=Path,
        default=os.environ.get("FLUENCY_CORPORA") or None,
        help="speechocean762 or the folder that holds it, for the anchors' audio (default: FLUENCY_CORPORA)",
    )
    return parser


def add_anchor_audio(corpus: Path | None, folder: Path = EXTRAS / "speechocean762") -> None:
    """In the corpus's own layout, so that the app reads it as it would a teacher's copy."""
    (emptied(folder) / "train").mkdir()
    if corpus:
        paths = {utterance.id: utterance.path for utterance in speechocean(corpus, "train")}
        keys = [anchor.id for anchor in bundled_anchors().anchors if not is_altered(anchor.id)]
        for key in keys:
            (folder / "train" / f"{key}.opus").write_bytes(to_opus(decode(paths[key]), 32_000))
        (folder / "train" / "wav.scp").write_text("".join(f"{key} train/{key}.opus\n" for key in keys))
        shutil.copyfile(PACKAGING / "NOTICE.txt", folder / "NOTICE.txt")


def draw_icon(name: str, side: int) -> Path:
    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    BUILD.mkdir(exist_ok=True)
    if not image.save(str(BUILD / name)):
        raise OSError(f"Qt cannot write {name}.")
    return BUILD / name


def dependencies() -> dict[str, metadata.Distribution]:
    """Every package that the app needs to run, by name."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [PROGRAM]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            waiting += [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return found


def other_modules() -> list[str]:
    """Whatever else is installed, torch for one, and an optional import could drag into the app."""
    needed = dependencies()
    return [
        module
        for module, packages in metadata.packages_distributions().items()
        if module not in sys.stdlib_module_names
        and needed.keys().isdisjoint(map(canonicalize_name, packages))
    ]


def add_licences(folder: Path = EXTRAS / "licences") -> None:
    shutil.copytree(PACKAGING / "licences", emptied(folder), dirs_exist_ok=True)
    shutil.copyfile(ROOT / "LICENSE", folder / "GPL-3.0.txt")
    shutil.copyfile(ROOT / "docs" / "credits.md", folder / "Credits.txt")
    homes = sysconfig.get_path("stdlib"), sys.base_prefix
    python = next(path for home in homes if (path := Path(home, "LICENSE.txt")).is_file())
    shutil.copyfile(python, folder / "Python.txt")
    for library in ("libjack-jackd2-0", "libssl3", "libxcb-cursor0", "libffi8"):
        if (terms := Path("/usr/share/doc", library, "copyright")).is_file():
            shutil.copyfile(terms, folder / f"{library}.txt")
    index = [(PACKAGING / "NOTICE.txt").read_text("utf-8")]
    for name, package in sorted(dependencies().items()):
        if name != PROGRAM:
            index.append(f"  {name} {package.version}: https://pypi.org/project/{name}/{package.version}/")
            texts = [
                f"{file}\n\n{file.read_binary().decode(errors='replace')}"
                for file in package.files or ()
                if file.suffix not in (".py", ".pyc") and any(w in str(file).lower() for w in _LICENCE_WORDS)
            ]
            if texts:
                (folder / f"{name}.txt").write_text("\n\n".join(texts), "utf-8")
    (folder / "README.txt").write_text("\n".join(index) + "\n", "utf-8")
