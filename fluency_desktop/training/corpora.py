"""Readers for the public corpora that training and evaluation use."""

import csv
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fluency_desktop.errors import FluencyError

Split = Literal["train", "test"]
ADULT_AGE = 18
LOWEST_REAL_RATING = 3  # under it, the experts may have heard no reading at all


@dataclass(frozen=True)
class Utterance:
    id: str
    path: Path
    text: str
    speaker: str


@dataclass(frozen=True)
class RatedUtterance(Utterance):
    age: int
    gender: str
    rating: int  # the median of five experts' fluency ratings, 0 to 10
    other_ratings: tuple[float, ...]  # accuracy, prosody and total
    raters: tuple[float, ...]  # each expert's fluency rating, where the copy has them
    word_accuracy: tuple[tuple[float, ...], ...]  # each word's rating by each expert, likewise

    @property
    def mos(self) -> float:
        return to_mos(self.rating)

    @property
    def is_child(self) -> bool:
        return self.age < ADULT_AGE


def to_mos(rating: float) -> float:
    return max(1.0, rating / 2)


def find_speechocean(folder: Path) -> Path:
    """Accepts the corpus itself or the folder that holds it."""
    for root in (folder, folder / "speechocean762"):
        if (root / "train" / "wav.scp").is_file():
            return root.resolve()
    raise FluencyError(f"{folder} does not hold speechocean762: it has no train/wav.scp.")


def speechocean(folder: Path, split: Split) -> list[RatedUtterance]:
    root = find_speechocean(folder)
    try:
        paths, texts, speakers, ages, genders = (
            _table(root / split / name) for name in ("wav.scp", "text", "utt2spk", "spk2age", "spk2gender")
        )
        scores, details = (
            json.loads((root / "resource" / name).read_bytes())
            for name in ("scores.json", "scores-detail.json")
        )
        return [
            RatedUtterance(
                id=key,
                path=root / path,
                text=texts[key],
                speaker=speakers[key],
                age=int(ages[speakers[key]]),
                gender=genders[speakers[key]],
                rating=scores[key]["fluency"],
                other_ratings=tuple(scores[key][name] for name in ("accuracy", "prosodic", "total")),
                raters=tuple(details.get(key, {}).get("fluency", ())),
                word_accuracy=tuple(tuple(w["accuracy"]) for w in details.get(key, {}).get("words", ())),
            )
            for key, path in paths.items()
        ]
    except (OSError, KeyError, ValueError) as error:
        raise FluencyError(f"The copy of speechocean762 in {root} is incomplete: {error}") from error


def librispeech(folder: Path, split: Split) -> list[Utterance]:
    """The fluent readers in `librispeech/` beside speechocean762; none when that folder is absent."""
    root = find_speechocean(folder).parent / "librispeech"
    return [
        Utterance(Path(row["file"]).stem, root / row["file"], row["text"], row["speaker"])
        for row in _rows(root / "manifest.csv")
        if row["split"] == split
    ]


def librispeech_clean(folder: Path, split: Split) -> list[Utterance]:
    """More fluent readers, with true transcripts. Every sixth reader is kept for testing."""
    root = find_speechocean(folder).parent / "librispeech-clean"
    rows = _rows(root / "manifest.csv")
    tested = sorted({row["speaker"] for row in rows})[1::6]
    return [
        Utterance(Path(row["file"]).stem, root / row["file"], row["text"], row["speaker"])
        for row in rows
        if (row["speaker"] in tested) == (split == "test")
    ]


def common_voice(folder: Path, split: Split) -> list[Utterance]:
    """It names no speakers, so a sentence stands in for one, and an eighth of them are kept for testing."""
    root = find_speechocean(folder).parent / "common-voice"
    return [
        Utterance(Path(row["file"]).stem, root / row["file"], row["text"], row["text"])
        for row in _rows(root / "manifest.csv")
        if (zlib.crc32(row["text"].encode()) % 8 == 1) == (split == "test")
    ]


def accent_archive(folder: Path) -> list[tuple[Utterance, str]]:
    """Readings of one paragraph, each with its reader's first language. For evaluation only."""
    root = find_speechocean(folder).parent / "accent-archive"
    return [
        (
            Utterance(Path(row["file"]).stem, root / row["file"], row["text"], row["speaker"]),
            row["first_language"],
        )
        for row in _rows(root / "manifest.csv")
    ]


def avalinguo(folder: Path) -> list[tuple[Utterance, int]]:
    """Conversation clips with their level, 0 (low) to 2 (high). The speaker is the source recording."""
    root = find_speechocean(folder).parent / "avalinguo"
    return [
        (
            Utterance(Path(row["file"]).stem, root / row["file"], "", row["recording"]),
            ("low", "intermediate", "high").index(row["level"]),
        )
        for row in _rows(root / "labels.csv")
    ]


def _table(path: Path) -> dict[str, str]:
    return dict(
        line.strip().split(maxsplit=1) for line in path.read_text("utf-8").splitlines() if line.strip()
    )


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.is_file() else []
