"""Lists of recordings with their texts, and sometimes labels, as the command line takes them."""

from dataclasses import dataclass
from pathlib import Path

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.tables import read_table
from fluency_desktop.scoring.scale import BUCKET_NAMES, BUCKETS
from fluency_desktop.translation import tr

_COLUMNS = {
    "file": ["file", "file name", "path", "audio", "recording"],
    "text": ["text", "sentence"],
    "label": ["label", "bucket", "rating"],
    "speaker": ["speaker"],
}
_NAMED_LABELS = {name.casefold(): bucket for bucket, name in BUCKET_NAMES.items()}


@dataclass(frozen=True)
class ListedRecording:
    name: str  # as the list spells it
    path: Path
    text: str
    label: float | None = None
    speaker: str = ""


def read_manifest(path: Path, *, labelled: bool = False) -> list[ListedRecording]:
    """An empty text is free speech. The column must be there, or a misspelt heading would change scores."""
    table = read_table(path, _COLUMNS)
    listed = []
    for line, row in table.records(_COLUMNS, required=["file", "text", *["label"] * labelled], prose="text"):
        if not row["file"]:
            raise FluencyError(
                tr(
                    "“{name}”, line {line} names no file. Fill it in, or remove the line.",
                    name=table.name,
                    line=line,
                )
            )
        label = _label(row["label"], table.name, line) if labelled else None
        listed.append(
            ListedRecording(
                row["file"], path.parent / row["file"].replace("\\", "/"), row["text"], label, row["speaker"]
            )
        )
    if not listed:
        raise FluencyError(tr("“{name}” lists no recordings.", name=table.name))
    return listed


def _label(written: str, name: str, line: int) -> float:
    try:
        label = float(_NAMED_LABELS.get(written.casefold()) or written.replace(",", "."))
    except ValueError:
        label = 0
    if not BUCKETS[0] <= label <= BUCKETS[-1]:
        raise FluencyError(
            tr(
                "“{name}”, line {line}: the label “{label}” is not a number from 1 to 5.",
                name=name,
                line=line,
                label=written,
            )
        )
    return label
