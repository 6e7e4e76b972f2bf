"""A reading to listen to for each bucket: a real one where there is any, and otherwise a synthetic one."""

from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from fluency_desktop.library.anchors.curation import load_board, suggestions
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.scale import BUCKETS


class Origin(Enum):
    ANCHOR = auto()
    LABELLED = auto()
    CORPUS = auto()
    SYNTHETIC = auto()


class ListeningExample(Struct, frozen=True):
    path: Path
    text: str
    origin: Origin
    take_id: int | None = None


def listening_examples(library: Library, set_id: int | None) -> dict[int, list[ListeningExample]]:
    """For each bucket, the best first; the last is always the synthetic one."""
    anchors = [tile for bucket in load_board(library, set_id).buckets.values() for tile in bucket.anchors]
    sources = [
        (Origin.CORPUS if set_id is None else Origin.ANCHOR, anchors),
        (Origin.LABELLED, suggestions(library, anchors)),
    ]
    return {
        bucket: [
            *(
                ListeningExample(tile.audio, tile.text, origin, tile.take_id)
                for origin, tiles in sources
                for tile in tiles
                if tile.bucket == bucket and tile.audio and not tile.misfit and tile.audio.is_file()
            ),
            ListeningExample(bucket_example(bucket).path, bucket_example(bucket).text, Origin.SYNTHETIC),
        ]
        for bucket in BUCKETS
    }
