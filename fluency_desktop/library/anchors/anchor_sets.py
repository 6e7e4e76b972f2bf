"""The teacher's anchor sets. A version is a draft until it is used or kept, and then never edited again."""

import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from fluency_desktop.analysis.stored import analysis_version
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.errors import LibraryError, explained
from fluency_desktop.library.storage.files import replacing
from fluency_desktop.library.storage.names import (
    MAX_NAME_CHARACTERS,
    clean_name,
    name_order,
    new_uid,
    same_name,
)
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.records import get_take
from fluency_desktop.translation import listing, tr, tr_count

if TYPE_CHECKING:
    from fluency_desktop.scoring.anchors import AnchorSet
    from fluency_desktop.scoring.scorer import Scorer

_COLUMNS = (
    "key, bucket, take_id, student_id, audio, text, default_score, model, version, vector, rating, settled"
)
_LABEL_COLUMNS = "take_id, student_id, rating, default_score, model, version, vector"


class SetVersion(Record, frozen=True):
    id: int
    name: str
    version: int
    draft: bool
    approximate: bool  # it came from an earlier model, without audio to measure again
    created: float

    @property
    def title(self) -> str:
        return title_of(self.name, self.version)


class StoredAnchor(Record, frozen=True):
    key: str  # the same in every version of a set
    bucket: int
    take_id: int | None
    student_id: int | None
    audio: str | None
    text: str | None
    default_score: float
    model: str


def list_versions(library: Library) -> list[SetVersion]:
    """By name, and the newest version first."""
    return sorted(library.records(SetVersion, "anchor_sets"), key=lambda v: (name_order(v.name), -v.version))


def get_version(library: Library, set_id: int) -> SetVersion:
    return library.record(SetVersion, "anchor_sets", set_id)


def set_title(library: Library, set_id: int | None) -> str:
    return title_of(None, None) if set_id is None else get_version(library, set_id).title


def title_of(name: str | None, version: int | None) -> str:
    """Without a name, the bundled set's."""
    return (
        tr("Bundled anchors") if name is None else tr("{name}, version {version}", name=name, version=version)
    )


def list_anchors(library: Library, set_id: int) -> list[StoredAnchor]:
    return library.records(StoredAnchor, "anchors WHERE set_id = ? ORDER BY id", [set_id])


def set_rows(library: Library, set_id: int | None) -> scores.SetRows:
    with library.reading() as connection:
        return scores.read_set(connection, set_id)


def scorer_for(library: Library, set_id: int | None) -> Scorer:
    return scores.scorer_of(*set_rows(library, set_id))


def anchor_set_of(
    library: Library, student_id: int | None = None, assignment_id: int | None = None
) -> int | None:
    """The set that a take by this student, for this assignment, is scored with."""
    take = "(SELECT ? AS student_id, ? AS assignment_id) AS takes"
    source = scores.TAKES_IN_CLASSES.replace("takes", take, 1)
    set_id: int | None = library.value(
        f"SELECT {scores.ANCHOR_SET_OF_TAKE} FROM {source}", [student_id, assignment_id]
    )
    return set_id


def load_anchor_set(library: Library, set_id: int | None, with_audio: bool = False) -> AnchorSet:
    """It names no student, and an anchor's key is tied to no take."""
    from fluency_desktop.scoring.anchors import bundled_anchors

    if set_id is None or not any(rows := set_rows(library, set_id)):
        return bundled_anchors()
    version = get_version(library, set_id)
    loaded = scores.usable_set(rows, version.name)
    loaded = replace(loaded, approximate=loaded.approximate or version.approximate)
    if not with_audio:
        return loaded
    paths = {a.key: library.audio.path(a.audio) for a in list_anchors(library, set_id) if a.audio}
    audio = {key: _sound_only(path) for key, path in paths.items() if path.is_file()}
    return replace(loaded, anchors=tuple(replace(a, audio=audio.get(a.id)) for a in loaded.anchors))


def set_as_bytes(library: Library, set_id: int | None, *, with_audio: bool = False) -> bytes:
    # Imported late, here and below, since it brings the whole engine into the window's memory.
    from fluency_desktop.scoring.anchor_file import anchor_set_to_bytes

    return anchor_set_to_bytes(load_anchor_set(library, set_id, with_audio))


def set_from_bytes(content: bytes) -> AnchorSet:
    from fluency_desktop.scoring.anchor_file import anchor_set_from_bytes

    return anchor_set_from_bytes(content)


def export_anchor_set(library: Library, set_id: int | None, path: Path, *, with_audio: bool) -> None:
    content = set_as_bytes(library, set_id, with_audio=with_audio)
    with explained(path.parent), replacing(path) as partial:
        partial.write_bytes(content)


def add_anchor_set(library: Library, anchor_set: AnchorSet) -> int:
    """Stores a set from a file. One that is here already is not stored twice."""
    from fluency_desktop.scoring.scorer import Scorer

    name = clean_name(anchor_set.name.strip()[:MAX_NAME_CHARACTERS] or tr("Imported anchors"))
    # A file may use one id twice; here a key names one anchor.
    ids = [anchor.id for anchor in anchor_set.anchors]
    keys = ids if len(set(ids)) == len(ids) else [f"{key}-{number}" for number, key in enumerate(ids)]
    anchors = dict(zip(keys, anchor_set.anchors, strict=True))
    sounds = {key: anchor.audio for key, anchor in anchors.items() if anchor.audio}
    audio = dict(zip(sounds, library.store_audio([*sounds.values()]), strict=True))
    scale = Scorer(anchor_set).scale
    given = [(key, anchor.bucket, scores.pack_vector(anchor.vector)) for key, anchor in anchors.items()]
    with library.operation(tr("Import the anchor set {name}", name=name)) as operation:
        for version in list_versions(library):
            if same_name(version.name, name) and not version.draft:
                held = [(row.key, row.bucket, row.vector) for row in set_rows(library, version.id).anchors]
                heard = {anchor.key for anchor in list_anchors(library, version.id) if anchor.audio}
                if held == given and heard >= audio.keys() and scorer_for(library, version.id).scale == scale:
                    return version.id
        set_id = _add_version(library, name, draft=False, approximate=anchor_set.approximate)
        operation.update(
            "anchor_sets", set_id, scale=anchor_set.scale and msgspec.json.encode(anchor_set.scale)
        )
        for key, anchor in anchors.items():
            operation.insert(
                "anchors",
                set_id=set_id,
                key=key,
                bucket=anchor.bucket,
                audio=operation.keep_audio(audio[key]) if key in audio else None,
                text=anchor.text,
                default_score=anchor.default_score,
                model=anchor_set.model,
                version=analysis_version(anchor_set.model),
                vector=scores.pack_vector(anchor.vector),
                settled=anchor.settled,
            )
        return set_id


def create_set(library: Library, name: str, takes: Mapping[int, int] | None = None) -> int:
    """A draft with these takes, each in its bucket."""
    name = clean_name(name)
    with library.operation(tr("Create the anchor set {name}", name=name)):
        _require_free(library, name)
        return promote(library, _add_version(library, name, draft=True), takes or {})


def new_draft(library: Library, name: str) -> int:
    """An empty one: the next version of the set of this name, if there is one."""
    name = clean_name(name)
    if same_name(name, title_of(None, None)):
        _require_free(library, name)
    return _add_version(library, name, draft=True)


def copy_set(library: Library, set_id: int | None, name: str) -> int:
    """A draft under a new name. This is how the bundled anchors are adapted."""
    name = clean_name(name)
    with library.operation(tr("Copy an anchor set as {name}", name=name)) as operation:
        _require_free(library, name)
        if set_id is None:
            copy = add_anchor_set(library, replace(load_anchor_set(library, None), name=name))
            operation.update("anchor_sets", copy, draft=True)
            return copy
        return _copy_version(library, set_id, name)


def rename_set(library: Library, set_id: int, name: str) -> None:
    """With all of its versions."""
    name = clean_name(name)
    with library.operation(tr("Rename an anchor set")) as operation:
        old = get_version(library, set_id).name
        if not same_name(old, name):
            _require_free(library, name)
        operation.execute("UPDATE anchor_sets SET name = ? WHERE name = ?", [name, old])


def delete_version(library: Library, set_id: int) -> None:
    with library.operation(tr("Delete {anchor_set}", anchor_set=set_title(library, set_id))) as operation:
        users = library.column(
            "SELECT name FROM classes WHERE anchor_set_id = :set "
            "UNION SELECT name FROM assignments WHERE anchor_set_id = :set",
            {"set": set_id},
        )
        if users:
            raise LibraryError(
                tr(
                    "These anchors are in use by {classes}. Choose others there first.",
                    classes=listing(users),
                )
            )
        operation.delete("anchor_sets", set_id)


def promote(library: Library, set_id: int, takes: Mapping[int, int]) -> int:
    """Makes anchors of takes, each in its bucket. Like every edit, it returns the draft that took it."""
    default = scores.scorer_of(())
    with library.operation(tr_count(len(takes), "Add an anchor", "Add anchors")) as operation:
        set_id = _draft_of(library, set_id)
        for take_id, bucket in takes.items():
            take = get_take(library, take_id)
            sql = "SELECT vector, version FROM analyses WHERE take_id = ? AND model = ? AND vector NOT NULL"
            if not (measured := library.query(sql, [take_id, scores.current_model()])):
                raise LibraryError(tr("Only a take that the app could score can be an anchor."))
            [(vector, version)] = measured
            operation.execute("DELETE FROM anchors WHERE set_id = ? AND audio = ?", [set_id, take.audio])
            operation.execute("DELETE FROM set_labels WHERE set_id = ? AND take_id = ?", [set_id, take_id])
            sql = "SELECT key FROM anchors WHERE take_id = ?"
            operation.insert(
                "anchors",
                set_id=set_id,
                key=library.value(sql, [take_id]) or new_uid(),
                bucket=bucket,
                take_id=take_id,
                student_id=take.student_id,
                audio=take.audio,
                text=take.text,
                default_score=float(default.values(scores.unpack_vectors([vector]))[0]),
                model=scores.current_model(),
                version=version,
                vector=vector,
            )
        return set_id


def move_anchor(library: Library, set_id: int, key: str, bucket: int) -> int:
    with library.operation(tr("Move an anchor")) as operation:
        set_id = _draft_of(library, set_id)
        operation.execute(
            "UPDATE anchors SET bucket = :bucket, rating = NULL, settled = 0 "
            "WHERE set_id = :set AND key = :key AND bucket != :bucket",
            {"bucket": bucket, "set": set_id, "key": key},
        )
        return set_id


def remove_anchors(library: Library, set_id: int, keys: Collection[str]) -> int:
    with library.operation(tr_count(len(keys), "Remove an anchor", "Remove anchors")) as operation:
        set_id = _draft_of(library, set_id)
        operation.executemany("DELETE FROM anchors WHERE set_id = ? AND key = ?", [(set_id, k) for k in keys])
        return set_id


def keep_version(library: Library, set_id: int) -> None:
    """Ends a draft, so that it can always be returned to."""
    with library.operation(tr("Keep {anchor_set}", anchor_set=set_title(library, set_id))) as operation:
        if not any(set_rows(library, set_id)):
            raise LibraryError(tr("This set has no anchors yet. Add some first."))
        operation.update("anchor_sets", set_id, draft=False)


def settle_scale(library: Library, set_id: int) -> None:
    """Keeps what the set has learned, so that the takes that taught it can go and other scores stay."""
    scale = scorer_for(library, set_id).scale
    with library.operation() as operation:
        operation.update("anchor_sets", set_id, scale=scale and msgspec.json.encode(scale))
        operation.execute("UPDATE anchors SET rating = NULL, settled = 1 WHERE set_id = ?", [set_id])
        operation.execute("DELETE FROM set_labels WHERE set_id = ?", [set_id])


def activate(library: Library, set_id: int | None, class_ids: Iterable[int]) -> None:
    """Scores these classes with the set, their earlier takes too. Labels and recorded grades stay."""
    with library.operation(tr("Use {anchor_set}", anchor_set=set_title(library, set_id))) as operation:
        if set_id is not None:
            keep_version(library, set_id)
        for class_id in class_ids:
            operation.update("classes", class_id, anchor_set_id=set_id)


def _draft_of(library: Library, set_id: int) -> int:
    version = get_version(library, set_id)
    return set_id if version.draft else _copy_version(library, set_id, version.name)


def _add_version(library: Library, name: str, *, draft: bool, approximate: bool = False) -> int:
    with library.operation() as operation:
        earlier = [version for version in list_versions(library) if same_name(version.name, name)]
        name, number = (earlier[0].name, earlier[0].version + 1) if earlier else (name, 1)
        return operation.insert(
            "anchor_sets",
            name=name,
            version=number,
            draft=draft,
            approximate=approximate,
            created=time.time(),
        )


def _copy_version(library: Library, set_id: int, name: str) -> int:
    with library.operation() as operation:
        copy = _add_version(library, name, draft=True, approximate=get_version(library, set_id).approximate)
        operation.update("anchor_sets", copy, scale=set_rows(library, set_id).scale)
        for table, columns in (("anchors", _COLUMNS), ("set_labels", _LABEL_COLUMNS)):
            operation.execute(
                f"INSERT INTO {table} (set_id, {columns}) "
                f"SELECT ?, {columns} FROM {table} WHERE set_id = ? ORDER BY id",
                [copy, set_id],
            )
        return copy


def _require_free(library: Library, name: str) -> None:
    if any(
        same_name(name, other) for other in [title_of(None, None), *(v.name for v in list_versions(library))]
    ):
        raise LibraryError(
            tr("There is already an anchor set called “{name}”. Choose another name.", name=name)
        )


def _sound_only(path: Path) -> bytes:
    """The original may carry its speaker's name in a tag, or their face in a video."""
    from fluency_desktop.audio.decode import decode
    from fluency_desktop.audio.encode import to_flac

    return to_flac(decode(path))
