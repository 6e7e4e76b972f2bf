"""Exports for other tools: Praat TextGrids, and labelled takes as a list that `fluency study` reads."""

from collections.abc import Sequence
from pathlib import Path

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.saving import file_stems, saving
from fluency_desktop.exchange.formats.spreadsheets import write_csv
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.places import places_of
from fluency_desktop.library.takes.records import Take
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.progress import Progress, unreported

MANIFEST = "manifest.csv"

Interval = tuple[float, float, str]


def export_textgrids(
    library: Library, takes: Sequence[Take], folder: Path, progress: Progress = unreported
) -> int:
    """Each beside a FLAC of the same name, since Praat opens few of the formats that phones record."""
    from praatio import textgrid

    written = 0
    stems = file_stems(take.student_name or Path(take.file_name).stem for take in takes)
    for done, (take, stem) in enumerate(zip(takes, stems, strict=True)):
        progress(done, len(takes))
        analysis = running_record(library, take.id).analysis
        if not analysis.reading:
            continue
        grid = textgrid.Textgrid(0, analysis.duration)
        tiers = _tiers(analysis)
        for place in places_of(library, take, analysis, take.found):  # a tier each, as they may overlap
            tiers.setdefault(place.concern.value, []).append(
                (place.span.start, place.span.end, place.concern.value)
            )
        for name, intervals in tiers.items():
            grid.addTier(
                textgrid.IntervalTier(name, _apart(intervals, analysis.duration), 0, analysis.duration)
            )
        points = [
            (time, "") for time in sorted(set(analysis.syllable_times)) if 0 <= time <= analysis.duration
        ]
        grid.addTier(textgrid.PointTier("syllables", points, 0, analysis.duration))
        with saving(folder / f"{stem}.TextGrid") as partial:
            grid.save(str(partial), "long_textgrid", includeBlankSpaces=True)
        _save_sound(library, take, folder / f"{stem}.flac")
        written += 1
    return written


def export_labelled(
    library: Library, takes: Sequence[Take], folder: Path, progress: Progress = unreported
) -> int:
    """Speakers are numbered, and only the sound is copied: a file's name or tags may say who speaks."""
    rows: list[Sequence[str | float | None]] = []
    speakers: dict[object, str] = {}
    for done, take in enumerate(takes):
        progress(done, len(takes))
        name = f"take-{len(rows) + 1:04}.flac"
        if _save_sound(library, take, folder / name):
            speaker = speakers.setdefault(take.student_id or take.uid, f"speaker-{len(speakers) + 1:03}")
            rows.append((name, take.text, take.label, speaker, " ".join(take.found)))
    write_csv(folder / MANIFEST, [("file", "text", "label", "speaker", "concerns"), *rows])
    return len(rows)


def _save_sound(library: Library, take: Take, path: Path) -> bool:
    try:
        samples = decode(library.audio.existing(take.audio))
    except FluencyError:
        return False
    with saving(path) as partial:
        partial.write_bytes(to_flac(samples))
    return True


def _tiers(analysis: Analysis) -> dict[str, list[Interval]]:
    return {
        "sentences": [(s.span.start, s.span.end, s.text) for s in analysis.sentences if s.span],
        "words": [
            (w.start, w.end, w.text) for w in analysis.words if w.start is not None and w.end is not None
        ],
        "pauses": [
            (p.start, p.end, "at punctuation" if p.at_punctuation else "pause") for p in analysis.pauses
        ],
        "extras": [(extra.start, extra.end, extra.kind.value) for extra in analysis.extras],
    }


def _apart(intervals: list[Interval], duration: float) -> list[Interval]:
    """Praat allows neither overlaps nor empty intervals."""
    kept: list[Interval] = []
    for start, end, label in sorted(intervals):
        start, end = max(round(start, 3), kept[-1][1] if kept else 0), min(round(end, 3), duration)
        if start < end:
            kept.append((start, end, " ".join(label.split())))
    return kept
