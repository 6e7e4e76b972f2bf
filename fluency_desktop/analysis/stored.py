"""An analysis as bytes, and the version that says whether it is still what the app would find."""

import errno
import os

import msgspec
from msgspec.structs import replace

from fluency_desktop.analysis.findings import with_concern
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.concerns import Concern
from fluency_desktop.reasons import Reason

# Raise it with any change of code that finds something else in the same sound. Stored takes are then
# measured again, as they are for new networks.
CODE_REVISION = 3
# Raise it with any change to the fields of `records.py`, and teach `decode_analysis` the old ones.
FORMAT = 3

# Format 1 had no number, and gave its reason as one of these sentences.
_FORMAT_1_OPENINGS = {
    "There is too little speech": Reason.TOO_LITTLE_SPEECH,
    "This file cannot be opened": Reason.CANNOT_OPEN,
    "This file is empty": Reason.EMPTY_FILE,
    "This file has no sound": Reason.NO_SOUND_TRACK,
    "No sound could be read": Reason.NOTHING_DECODED,
    "This recording is longer": Reason.TOO_LONG,
    "This recording was recovered": Reason.NOT_MEASURED,
}


class _Stored(msgspec.Struct):
    format: int = 1
    analysis: msgspec.Raw = msgspec.Raw()
    message: str = ""  # in format 1, whose analysis is the whole of the bytes
    doubtful: bool = False  # likewise


def analysis_version(model: str, code_revision: int | None = None) -> str:
    """Of what this app finds with these networks."""
    return f"{model}.{code_revision or CODE_REVISION}.{FORMAT}"


def encode_analysis(analysis: Analysis) -> bytes:
    return msgspec.msgpack.encode({"format": FORMAT, "analysis": analysis})


def decode_analysis(content: bytes) -> Analysis:
    """Reads what any release has stored."""
    stored = msgspec.msgpack.decode(content, type=_Stored)
    if stored.format == 1:
        analysis = _with_reason(msgspec.msgpack.decode(content, type=Analysis), stored.message)
        return with_concern(analysis, Concern.UNSURE) if stored.doubtful else analysis
    return msgspec.msgpack.decode(stored.analysis, type=Analysis)


def _with_reason(analysis: Analysis, message: str) -> Analysis:
    if analysis.status is Status.SCORED:
        return analysis
    usual = Reason.DAMAGED_FILE if analysis.status is Status.UNREADABLE else Reason(analysis.status.value)
    reason = next((r for opening, r in _FORMAT_1_OPENINGS.items() if message.startswith(opening)), usual)
    number = next((n for n in errno.errorcode if message.endswith(f": {os.strerror(n)}.")), None)
    return replace(analysis, reason=reason, error_number=number)
