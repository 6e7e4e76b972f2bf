"""Saves a class: its students, assignments, takes and grades, and nothing of any other class."""

import zipfile
from pathlib import Path

import msgspec

from fluency_desktop.exchange.class_files.reading import MOST_RECORDINGS
from fluency_desktop.exchange.class_files.records import VERSION, ClassFile, Tables
from fluency_desktop.exchange.formats.archives import MAX_TOTAL_GIGABYTES, is_too_large
from fluency_desktop.exchange.formats.saving import saving
from fluency_desktop.exchange.homework.packs import ANCHORS, CONTENTS, PackError
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.classes import get_class
from fluency_desktop.library.classes.students import WORK_TABLES
from fluency_desktop.library.storage.files import audio_name
from fluency_desktop.library.storage.store import Library
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr

_ASSIGNMENTS = "(SELECT id FROM assignments WHERE class_id = :class)"
_OF_ASSIGNMENTS = f"assignment_id IN {_ASSIGNMENTS}"
_TAKES = f"(SELECT id FROM takes WHERE {_OF_ASSIGNMENTS})"
_SENTENCES = f"(SELECT id FROM sentences WHERE {_OF_ASSIGNMENTS})"
_OF_TAKES = f"take_id IN {_TAKES}"
_MEMBERS = "SELECT student_id FROM enrolments WHERE class_id = :class"
_STUDENTS = " UNION ".join(
    [_MEMBERS, *(f"SELECT student_id FROM {t} WHERE {_OF_ASSIGNMENTS} AND student_id" for t in WORK_TABLES)]
)
_THEIRS = f"student_id IN ({_STUDENTS})"
_ROWS = {
    "students": f"id IN ({_STUDENTS})",
    "assignments": "class_id = :class",
    "student_aliases": f"{_THEIRS} AND (assignment_id IS NULL OR {_OF_ASSIGNMENTS})",
    "goals": f"class_id = :class AND (student_id IS NULL OR {_THEIRS})",
    "chosen_students": f"{_THEIRS} AND {_OF_ASSIGNMENTS}",
    "absences": f"{_THEIRS} AND {_OF_ASSIGNMENTS}",
    "sentences": _OF_ASSIGNMENTS,
    "takes": _OF_ASSIGNMENTS,
    "analyses": _OF_TAKES,
    "word_marks": _OF_TAKES,
    "copies": _OF_TAKES,
    "raters": f"id IN (SELECT rater_id FROM labels WHERE {_OF_TAKES})",
    "labels": _OF_TAKES,
    "grade_rules": _OF_ASSIGNMENTS,
    "grade_decisions": _OF_ASSIGNMENTS,
    "exported_grades": f"{_THEIRS} AND {_OF_ASSIGNMENTS}",
    "standing_grades": _OF_ASSIGNMENTS,
    "kept_scores": f"{_THEIRS} AND {_OF_TAKES}",
}
# Fields that are no column, or that may refer to something outside the class.
_COMPUTED = {
    "has_left": f"id NOT IN ({_MEMBERS} AND NOT has_left)",
    "moved_from": f"iif(moved_from IN {_ASSIGNMENTS}, moved_from, NULL)",
    "other_id": f"iif(other_id IN {_TAKES}, other_id, NULL)",
    "sentence_id": f"iif(sentence_id IN {_SENTENCES}, sentence_id, NULL)",
}


def write_class_file(library: Library, class_id: int, path: Path, progress: Progress = unreported) -> int:
    """Returns how many recordings it goes without, since they are no longer in the audio folder."""
    school_class, tables = get_class(library, class_id), _tables(library, class_id)
    paths = {name: library.audio.path(name) for name in sorted(tables.audio())}
    size = sum(sound.stat().st_size for sound in paths.values() if sound.is_file())
    if len(paths) > MOST_RECORDINGS or size > (MAX_TOTAL_GIGABYTES - 0.5) * 2**30:
        raise _too_large()
    lost, has_anchors = [], school_class.anchor_set_id is not None
    with saving(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for done, (name, sound) in enumerate(paths.items()):
            progress(done, len(paths))
            if sound.is_file() and audio_name(content := sound.read_bytes()) == name:
                archive.writestr(name, content)
            else:
                lost.append(name)
        if has_anchors:
            archive.writestr(ANCHORS, anchor_sets.set_as_bytes(library, school_class.anchor_set_id))
        contents = ClassFile(VERSION, school_class.uid, school_class.name, has_anchors, lost, tables)
        if is_too_large(len(text := msgspec.json.encode(contents))):
            raise _too_large()
        archive.writestr(CONTENTS, text, zipfile.ZIP_DEFLATED)
    return len(lost)


def _tables(library: Library, class_id: int) -> Tables:
    found = {}
    with library.operation():  # so that no write comes between two of the tables
        for table in msgspec.structs.fields(Tables):
            names = table.type.__args__[0].__struct_fields__
            columns = ", ".join(_COMPUTED.get(name, name) for name in names)
            sql = f"SELECT {columns} FROM {table.name} WHERE {_ROWS[table.name]} ORDER BY rowid"
            found[table.name] = [
                dict(zip(names, row, strict=True)) for row in library.query(sql, {"class": class_id})
            ]
    return msgspec.convert(found, Tables, strict=False)


def _too_large() -> PackError:
    return PackError(tr("This class is too large for one file. Give your colleague a backup instead."))
