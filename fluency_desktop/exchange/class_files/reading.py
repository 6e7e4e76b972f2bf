"""Reads a class file, and checks all of it before any is used."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

import msgspec

from fluency_desktop.analysis.stored import decode_analysis
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.class_files.records import REFERENCES, VERSION, ClassFile, Tables
from fluency_desktop.exchange.formats.archives import open_archive, read_member
from fluency_desktop.exchange.homework.packs import ANCHORS, CONTENTS, damaged, require_known
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.storage.files import audio_name
from fluency_desktop.progress import Progress, unreported

if TYPE_CHECKING:
    from fluency_desktop.scoring.anchors import AnchorSet

MOST_RECORDINGS = 50_000


@dataclass(frozen=True)
class Received:
    path: Path
    contents: ClassFile
    anchors: AnchorSet | None

    def sounds(self, progress: Progress) -> Iterator[bytes]:
        """One at a time, since a year's recordings may not fit in memory."""
        names = self.contents.sounds()
        with _opened(self.path) as archive:
            for done, name in enumerate(names):
                progress(done, len(names))
                with _checking(self.path):
                    if audio_name(sound := read_member(archive, name)) != name:
                        raise ValueError(name)
                yield sound


def read_class_file(path: Path, progress: Progress = unreported) -> Received:
    with _opened(path) as archive:
        with _checking(path):
            text = read_member(archive, CONTENTS)
        require_known(text, path.name, ClassFile, VERSION)
        with _checking(path):
            contents = msgspec.json.decode(text, type=ClassFile)
            _check_references(contents.tables)
            _check_analyses(contents.tables)
            packed = read_member(archive, ANCHORS) if contents.has_anchors else None
    received = Received(path, contents, None if packed is None else anchor_sets.set_from_bytes(packed))
    for _ in received.sounds(progress):
        pass
    return received


def _opened(path: Path) -> ZipFile:
    return open_archive(path, path.name, MOST_RECORDINGS + 2)


@contextmanager
def _checking(path: Path) -> Iterator[None]:
    try:
        yield
    except (FluencyError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise damaged(path.name) from error


def _check_references(tables: Tables) -> None:
    ids = {name: {row.id for row in getattr(tables, name)} for name in REFERENCES.values()}
    for name in Tables.__struct_fields__:
        rows = getattr(tables, name)
        # A grade still names a decision that has been taken back since its export.
        for field in REFERENCES.keys() - {"decision_id"}:
            if not {getattr(row, field, None) for row in rows} <= {None, *ids[REFERENCES[field]]}:
                raise ValueError(field)
    if {row.take_id for row in tables.analyses} != ids["takes"]:
        raise ValueError("analyses")


def _check_analyses(tables: Tables) -> None:
    # Imported late, since it brings the whole engine into the window's memory.
    from fluency_desktop.scoring.anchors import bundled_anchors

    bundled = bundled_anchors()
    for stored in *(row.analysis for row in tables.analyses), *(s.demo_analysis for s in tables.sentences):
        if stored is not None and (vector := (analysis := decode_analysis(stored)).vector):
            fits = analysis.model != bundled.model or len(vector) == len(bundled.anchors[0].vector)
            if not (fits and all(map(math.isfinite, vector))):
                raise ValueError("vector")
