"""Deletes students for good: their rows, audio and anchors, here and in the app's own backups."""

import json

from msgspec import Struct

from fluency_desktop.library.anchors.anchor_sets import settle_scale
from fluency_desktop.library.classes.aliases import AliasKind
from fluency_desktop.library.classes.classes import all_classes, get_class
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.upkeep.backup import AUTOMATIC_LOCK, Backup, backups_holding
from fluency_desktop.library.upkeep.sweep import sweep
from fluency_desktop.library.upkeep.traces import Traces, own_backups, remove_traces
from fluency_desktop.progress import Progress, unreported


class Erasure(Struct, frozen=True):
    """What a deletion would remove, to be said before it is done."""

    name: str
    class_id: int | None  # set when the whole class goes
    student_ids: tuple[int, ...]
    classes: tuple[str, ...]  # the names of all those that a single student is in
    staying: int  # students of the class who are in another too
    takes: int
    anchors: int
    anchor_sets: tuple[str, ...]
    backups: tuple[Backup, ...]  # saved by the teacher; these go on holding the students, or their takes
    own_backups: int  # the app's, which they leave too


_STUDENTS = "(SELECT value FROM json_each(:students))"
# A backup from before a merge has the student twice.
_UIDS = f"""(SELECT id, uid FROM students
    UNION SELECT student_id, value FROM student_aliases WHERE kind = '{AliasKind.MERGED}')"""
_TAKES = f"""
    takes WHERE student_id IN {_STUDENTS}
    OR assignment_id IN (SELECT id FROM assignments WHERE class_id = :class)
"""
_SPOKEN = f"student_id IN {_STUDENTS} OR take_id IN (SELECT id FROM {_TAKES})"
# By key: a set that was exported and imported again no longer knows its speakers.
_ANCHORS = f"anchors WHERE key IN (SELECT key FROM anchors WHERE {_SPOKEN})"
_TAUGHT = f"SELECT set_id FROM {_ANCHORS} UNION SELECT set_id FROM set_labels WHERE {_SPOKEN}"


def plan_student_erasure(library: Library, student_id: int) -> Erasure:
    return _plan(library, get_student(library, student_id).name, None, (student_id,))


def plan_class_erasure(library: Library, class_id: int) -> Erasure:
    """A student who is in another class too loses only their takes for this one."""
    students = library.column(
        "SELECT student_id FROM enrolments GROUP BY 1 HAVING min(class_id) = :id AND max(class_id) = :id",
        {"id": class_id},
    )
    return _plan(library, get_class(library, class_id).name, class_id, tuple(students))


def erase(library: Library, plan: Erasure, progress: Progress = unreported) -> None:
    """It cannot be undone, and it ends the undo history, which holds copies of deleted rows."""
    chosen = _parameters(plan.class_id, plan.student_ids)
    sources = (
        f"uid FROM {_UIDS} WHERE id IN {_STUDENTS}",
        "uid FROM classes WHERE id = :class",
        f"uid FROM {_TAKES}",
        f"key FROM {_ANCHORS}",
    )
    with AUTOMATIC_LOCK:
        # The backups come first: if one cannot be written, the student is still there to be deleted again.
        traces = Traces(*(tuple(library.column(f"SELECT {sql}", chosen)) for sql in sources))
        remove_traces(library, traces, progress)
        with library.operation() as operation:
            for set_id in library.column(_TAUGHT, chosen):
                settle_scale(library, set_id)
            operation.execute(f"DELETE FROM {_ANCHORS}", chosen)
            operation.execute(f"DELETE FROM students WHERE id IN {_STUDENTS}", chosen)
            operation.execute("DELETE FROM classes WHERE id = :class", chosen)
    sweep(library)
    library.forget_history()


def _plan(library: Library, name: str, class_id: int | None, students: tuple[int, ...]) -> Erasure:
    chosen = _parameters(class_id, students)
    sets = f"SELECT DISTINCT name FROM anchor_sets WHERE id IN (SELECT set_id FROM {_ANCHORS}) ORDER BY name"
    members = library.column("SELECT student_id FROM enrolments WHERE class_id = :class", chosen)
    uids = library.column(
        f"SELECT uid FROM {_UIDS} WHERE id IN {_STUDENTS} OR id IN (SELECT student_id FROM {_TAKES})", chosen
    )
    enrolled = library.column(f"SELECT class_id FROM enrolments WHERE student_id IN {_STUDENTS}", chosen)
    own = {path.resolve() for path in own_backups(library)}
    return Erasure(
        name,
        class_id,
        students,
        tuple(found.name for found in all_classes(library) if class_id is None and found.id in enrolled),
        len(set(members) - set(students)),
        library.value(f"SELECT count(*) FROM {_TAKES}", chosen),
        library.value(f"SELECT count(DISTINCT key) FROM {_ANCHORS}", chosen),
        tuple(library.column(sets, chosen)),
        tuple(backup for backup in backups_holding(library, uids) if backup.path not in own),
        len(own),
    )


def _parameters(class_id: int | None, students: tuple[int, ...]) -> dict[str, object]:
    return {"class": class_id, "students": json.dumps(students)}
