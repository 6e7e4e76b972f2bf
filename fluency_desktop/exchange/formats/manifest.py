"""Lists of recordings with their texts, and sometimes labels, as the command line takes them."""

from dataclasses import dataclass
from pathlib import Path

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.tables import read_table
from fluency_desktop.scoring.scale import BUCKET_NAMES, BUCKETS

_COLUMNS = {
    "file": ["file", "file name", "path", "audio", "recording"],
    "text": ["text", "sentence"],
    "label": ["label", "bucket", "rating"],
    "speaker": ["speaker"],
}
_NAMED_LABELS = {name.casefold(): bucket for bucket, name in BUCKET_NAMES.items()}


@dataclass(frozen=True)
class Entry:
    name: str  # as the list spells it
    path: Path
    text: str
    label: float | None = None
    speaker: str = ""


def read_manifest(path: Path, *, labelled: bool = False) -> list[Entry]:
    """An empty text is free speech. The column must be there, or a misspelt heading would change scores."""
    table = read_table(path, _COLUMNS)
    entries = []
    for line, row in table.records(_COLUMNS, required=["file", "text", *["label"] * labelled], prose="text"):
        place = f"{table.name}, line {line}"
        if not row["file"]:
            raise FluencyError(f"{place} names no file. Fill it in, or remove the line.")
        label = _label(row["label"], place) if labelled else None
        entries.append(
            Entry(
                row["file"], path.parent / row["file"].replace("\\", "/"), row["text"], label, row["speaker"]
            )
        )
    if not entries:
        raise FluencyError(f"{table.name} lists no recordings.")
    return entries


def _label(written: str, place: str) -> float:
    try:
        label = float(_NAMED_LABELS.get(written.casefold()) or written.replace(",", "."))
    except ValueError:
        label = 0
    if not BUCKETS[0] <= label <= BUCKETS[-1]:
        raise FluencyError(f"{place}: the label “{written}” is not a number from 1 to 5.")
    return label
