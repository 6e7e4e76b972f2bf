"""The two homework files. Each is a zip of `contents.json` and of audio, named by its content."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from fluency_desktop.analysis.text.prompt import TIME_LIMITS
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.archives import ArchiveError, is_too_large, open_archive, read_member
from fluency_desktop.exchange.formats.saving import saving
from fluency_desktop.library.storage.files import AudioSource, audio_name
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.translation import tr, tr_later

HOMEWORK_VERSION, HAND_IN_VERSION = 2, 2
HOMEWORK_SUFFIX = ".fluency-homework"
HAND_IN_SUFFIX = ".fluency-handin"
ANCHORS = "anchors"
MAX_SENTENCES = 500
CONTENTS = "contents.json"
_MAX_CONTENTS_BYTES = 8 * 2**20

Uid = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
Name = Annotated[str, Meta(pattern=r"[^\s\x00]", max_length=200)]
TimeLimit = Annotated[float, Meta(ge=TIME_LIMITS[0], le=TIME_LIMITS[1])]
Moment = Annotated[float, Meta(ge=86_400, le=2**33)]


class PackError(FluencyError):
    """The file is not whole, or not for this version."""


class HomeworkSentence(Struct, frozen=True):
    uid: Uid
    text: str
    said_as: dict[int, Name]
    pauses_after: tuple[int, ...]
    demo_audio: Uid | None = field(name="model_audio")
    is_teachers_reading: bool  # otherwise the audio is the synthetic voice's


class Homework(Struct, frozen=True, tag_field="format", tag="fluency-homework"):
    """Holds nothing about any student, so one file serves the whole class."""

    uid: Uid
    name: Name
    sentences: Annotated[list[HomeworkSentence], Meta(min_length=1, max_length=MAX_SENTENCES)]
    has_anchors: bool  # otherwise the bundled ones are meant
    time_limit: TimeLimit | None = None
    due: Moment | None = None
    version: int = HOMEWORK_VERSION

    def files(self) -> set[str]:
        audio = {sentence.demo_audio for sentence in self.sentences if sentence.demo_audio}
        return audio | ({ANCHORS} if self.has_anchors else set())


class HandedTake(Struct, frozen=True):
    audio: Uid
    sentence: Uid | None
    recorded: Moment
    flag: Flag | None


class HandIn(Struct, frozen=True, tag_field="format", tag="fluency-hand-in"):
    """Holds no scores: the teacher's computer makes its own."""

    assignment: Uid
    assignment_name: Name
    learner: Uid
    learner_name: Name
    takes: Annotated[list[HandedTake], Meta(min_length=1, max_length=2 * MAX_SENTENCES)]
    time_limit: TimeLimit | None = None  # that of the homework which the learner had
    version: int = HAND_IN_VERSION

    def files(self) -> set[str]:
        return {take.audio for take in self.takes}


class _Envelope(Struct):
    format: str
    version: int


_WRONG_KIND = {
    "fluency-homework": tr_later(
        "“{name}” is the homework itself, with no takes. Ask for the file that “Hand in” makes."
    ),
    "fluency-hand-in": tr_later(
        "“{name}” is finished work for the teacher to import. It is not homework to do."
    ),
}


def write_pack(path: Path, contents: Homework | HandIn, files: Mapping[str, AudioSource]) -> None:
    with saving(path) as partial:
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(CONTENTS, msgspec.json.encode(contents))
            for name, source in files.items():
                archive.writestr(name, source if isinstance(source, bytes) else source.read_bytes())
        if is_too_large(partial.stat().st_size):
            raise PackError(tr("The sound is too large for one file. Use fewer or shorter sentences."))


def read_pack[Pack: (Homework, HandIn)](
    data: bytes, name: str, kind: type[Pack]
) -> tuple[Pack, dict[str, bytes]]:
    """Checks every part, so that nothing is used from a file that turns out to be damaged."""
    try:
        with open_archive(data, name) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
            if is_too_large(unpacked) or archive.getinfo(CONTENTS).file_size > _MAX_CONTENTS_BYTES:
                raise damaged(name)
            contents = _contents(read_member(archive, CONTENTS), name, kind)
            files = {file: read_member(archive, file) for file in contents.files()}
    except (ArchiveError, KeyError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise damaged(name) from error
    if any(file != ANCHORS and file != audio_name(content) for file, content in files.items()):
        raise damaged(name)
    return contents, files


def damaged(name: str) -> PackError:
    return PackError(
        tr("“{name}” is damaged or incomplete. Ask for it again; nothing has been changed.", name=name)
    )


def require_known(text: bytes, name: str, kind: type[Struct], newest: int) -> int:
    """Returns the version of these contents, unless they are of another kind of file or a later version."""
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise damaged(name) from error
    if envelope.format != kind.__struct_config__.tag and envelope.format in _WRONG_KIND:
        raise PackError(tr(_WRONG_KIND[envelope.format], name=name))
    if envelope.version > newest:
        raise PackError(
            tr(
                "“{name}” was made by a newer version of Fluency Desktop. Update the app to open it; "
                "nothing has been changed.",
                name=name,
            )
        )
    return envelope.version


def _contents[Pack: (Homework, HandIn)](text: bytes, name: str, kind: type[Pack]) -> Pack:
    version = require_known(text, name, kind, HAND_IN_VERSION if kind is HandIn else HOMEWORK_VERSION)
    if kind is HandIn and version == 1:
        return msgspec.convert(_with_flag_codes(msgspec.json.decode(text)), kind)
    return msgspec.json.decode(text, type=kind)


def _with_flag_codes(hand_in: dict[str, Any]) -> dict[str, Any]:
    """Version 1 gave a take's flag as a sentence."""
    codes = {"": None, "This sounds like the model reading played back.": Flag.PLAYED_BACK}
    takes = msgspec.convert(hand_in["takes"], list[dict[str, Any]])
    return hand_in | {"takes": [t | {"flag": codes.get(str(t["flag"]), Flag.FLAGGED_AT_HOME)} for t in takes]}
