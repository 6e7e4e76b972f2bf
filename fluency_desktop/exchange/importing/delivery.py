"""The takes in what was dropped, each read once to know it by its content. The library plays no part yet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.archives import open_archive, read_member
from fluency_desktop.exchange.homework.packs import HandIn, read_pack
from fluency_desktop.exchange.importing.downloads import clues_in
from fluency_desktop.exchange.importing.sources import Skipped, SourceFile, Sources
from fluency_desktop.library.storage.files import audio_name
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.lateness import Timing
from fluency_desktop.progress import Progress, unreported


@dataclass(frozen=True)
class Incoming:
    file: SourceFile
    audio: str  # its name in the audio store
    sentence_uid: str | None = None  # a hand-in says which sentence it is
    flag: Flag | None = None
    timing: Timing | None = None  # None: the file's time says whether it is late

    def as_late(self) -> Incoming:
        """On the teacher's word, unless it has a time of its own."""
        return replace(self, timing=Timing.LATE) if self.timing else self


@dataclass(frozen=True)
class HandedIn:
    path: str
    contents: HandIn
    takes: list[Incoming]


class Delivery:
    """Holds zips open until it is closed."""

    def __init__(self, paths: Iterable[Path], progress: Progress = unreported) -> None:
        self._sources = sources = Sources(paths)
        self.recordings: list[Incoming] = []
        self.hand_ins: list[HandedIn] = []
        self.skipped = list(sources.skipped)
        jobs = [(file, self._add_recording) for file in sources.recordings]
        jobs += [(file, self._add_hand_in) for file in sources.packs]
        try:
            for done, (file, add) in enumerate(jobs):
                progress(done, len(jobs))
                try:
                    add(file)
                except FluencyError as error:
                    self.skipped.append(Skipped(file.path, str(error)))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._sources.close()

    def _add_recording(self, file: SourceFile) -> None:
        timing = Timing.LATE if clues_in(file.path).is_late else Timing.UNKNOWN
        self.recordings.append(Incoming(file, audio_name(file.read()), timing=timing))

    def _add_hand_in(self, file: SourceFile) -> None:
        contents, _ = read_pack(file.read(), file.name, HandIn)
        takes = [
            Incoming(
                SourceFile(file.path, take.recorded, partial(_read_take, file, take.audio)),
                take.audio,
                take.sentence,
                take.flag,
            )
            for take in contents.takes
        ]
        self.hand_ins.append(HandedIn(file.path, contents, takes))


def _read_take(hand_in: SourceFile, audio: str) -> bytes:
    with open_archive(hand_in.read(), hand_in.name) as archive:
        return read_member(archive, audio)
