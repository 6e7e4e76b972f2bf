"""Finds the takes of a class that are copies of one another, through an index of their fingerprints."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from fluency_desktop.analysis.acoustic.fingerprint import (
    BITS,
    Fingerprint,
    differing,
    fingerprint,
    shared_places,
)
from fluency_desktop.audio.decode import DecodeError, decode
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library, Operation
from fluency_desktop.library.takes.concerns import COPIES
from fluency_desktop.library.takes.records import get_analysis, note_copy
from fluency_desktop.progress import Progress, unreported

# Words are looked up by their first bits, which some frames of a copy keep whole.
_REST = (1 << BITS - 22) - 1
_NEAR = 0.2  # the share of all its bits in which a word that was found may differ
# A short take is indexed more densely, since it has few chances to be found.
_LEAST_KEYS, _SPARSEST = 40, 8
_LEAST_TRIED, _ENOUGH_OTHERS, _MOST_SHIFTS = 4, 3, 12
_BATCH = 20

_CLASS = "SELECT class_id FROM takes JOIN assignments ON assignments.id = assignment_id WHERE takes.id = ?"
_FOUND = f"""
    json_each(:words) asked CROSS JOIN sound_keys
    WHERE asked.value AND class_id = :class AND word BETWEEN asked.value & ~{_REST} AND asked.value | {_REST}
"""
# Those of the others that are known as copies already, and whether each is by this take's own student.
_HELD = f"""
    SELECT id, student_id IS (SELECT student_id FROM takes WHERE id = :id) FROM takes
    WHERE id IN (SELECT value FROM json_each(:others))
    AND EXISTS (SELECT 1 FROM {COPIES} AND own.id = takes.id)
"""


def find_copies(
    library: Library,
    takes: Mapping[int, Fingerprint | None],
    caption: str | None = None,
    group: object = None,
) -> None:
    """Notes each take's copies in its class, and files its fingerprint for the takes to come.

    `caption` and `group` are those of `Library.operation`.
    """
    with library.operation(caption, group=group) as operation:
        for take_id, words in takes.items():
            if class_id := library.value(_CLASS, [take_id]):
                _file(
                    library, operation, take_id, class_id, np.zeros(0, np.int64) if words is None else words
                )


def catch_up(library: Library, class_id: int, progress: Progress = unreported) -> None:
    """Does the same for the class's takes that have no fingerprint, such as those of an earlier release."""
    rows = library.query(
        "SELECT takes.id, audio FROM assignments JOIN takes ON assignment_id = assignments.id "
        "WHERE class_id = ? AND takes.id NOT IN (SELECT take_id FROM fingerprints)",
        [class_id],
    )
    rows = [(take_id, path) for take_id, audio in rows if (path := library.audio.path(audio)).is_file()]
    for start in range(0, len(rows), _BATCH):
        progress(start, len(rows))
        found: dict[int, Fingerprint | None] = {}
        for take_id, path in rows[start : start + _BATCH]:
            found[take_id] = None
            with suppress(DecodeError, LibraryError):  # or it was deleted meanwhile
                if reading := get_analysis(library, take_id).reading:
                    found[take_id] = fingerprint(decode(path), reading)
        find_copies(library, found)


def _file(library: Library, operation: Operation, take_id: int, class_id: int, words: Fingerprint) -> None:
    if (earlier := _stored(library, take_id)) is not None:
        if np.array_equal(earlier, words) or not len(words):
            return
        # Another stretch is the reading now, and what it shared may have been only the demo before it.
        operation.delete("fingerprints", take_id)
        operation.execute("DELETE FROM copies WHERE take_id = ?1 AND other_id OR other_id = ?1", [take_id])
    for other_id, shifts in _candidates(library, take_id, class_id, words):
        other = _stored(library, other_id)
        if other is not None and (places := shared_places(words, other, shifts)):
            note_copy(library, take_id, places[0], other_id, places[1])
    stored = words.astype("<i8").tobytes()
    operation.insert("fingerprints", take_id=take_id, class_id=class_id, words=stored, keys=_keys(words))


def _stored(library: Library, take_id: int) -> Fingerprint | None:
    words = library.value("SELECT words FROM fingerprints WHERE take_id = ?", [take_id])
    return None if words is None else np.frombuffer(words, "<i8")


def _keys(words: Fingerprint) -> str:
    frames = np.flatnonzero(words)
    frames = frames[:: int(np.clip(len(frames) // _LEAST_KEYS, 1, _SPARSEST))]
    return json.dumps(dict(zip(frames.tolist(), words[frames].tolist(), strict=True)), separators=(",", ":"))


def _candidates(
    library: Library, take_id: int, class_id: int, words: Fingerprint
) -> list[tuple[int, list[int]]]:
    """The takes that have the most words like these, each with the shifts in time at which it has them."""
    asked = {"class": class_id, "words": json.dumps(words.tolist())}
    columns = library.columns(["asked.key", "take_id", "frame", "word"], _FOUND, asked)
    own_frames, others, frames, found = np.array(columns, np.int64)
    distances = differing(words[own_frames], found)
    near = np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= _NEAR)]
    hits = Counter(zip(others[near].tolist(), (frames - own_frames)[near].tolist(), strict=True))
    # In a large class many takes share a word by chance, and hardly any share three at the same shift.
    shifts: dict[int, list[int]] = defaultdict(list)
    for rank, ((other_id, shift), count) in enumerate(hits.most_common()):
        if count > 2 or rank < _LEAST_TRIED:
            shifts[other_id].append(shift)
    chosen = list(shifts)
    if len(chosen) > _ENOUGH_OTHERS:
        # Where a whole class hands in one file, a few links hold each take as well as every pair would.
        held = dict(library.query(_HELD, {"id": take_id, "others": json.dumps(chosen)}))
        linked = sorted((row for row in chosen if row in held), key=held.__getitem__)[:_ENOUGH_OTHERS]
        chosen = [*linked, *(row for row in chosen if row not in held)]
    return [(row, shifts[row][:_MOST_SHIFTS]) for row in chosen]
