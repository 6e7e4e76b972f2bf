"""Moves takes that came in for the wrong assignment."""

from collections.abc import Sequence

from fluency_desktop.analysis.measuring import Excerpt, Measure
from fluency_desktop.library.classes.assignments import Assignment, get_assignment, list_assignments
from fluency_desktop.library.classes.classes import SchoolClass, list_classes
from fluency_desktop.library.classes.sentences import sentences_of_assignment
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library, Operation
from fluency_desktop.library.takes.measuring import expected, measure_again
from fluency_desktop.library.takes.records import Take, get_takes
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr, tr_count


def destinations(library: Library, takes: Sequence[Take]) -> list[tuple[SchoolClass, Assignment]]:
    """Where all of them can go: the assignments of their own class come first, the newest at the top."""
    own = takes[0].class_id
    classes = sorted(list_classes(library, also=own), key=lambda found: found.id != own)
    return [
        (found, assignment)
        for found in classes
        if all(_may_go_to(library, take, found.id) for take in takes)
        for assignment in reversed(list_assignments(library, found.id))
        if any(take.assignment_id != assignment.id for take in takes)
    ]


def move_takes(
    library: Library,
    ids: Sequence[int],
    assignment_id: int,
    measure: Measure,
    progress: Progress = unreported,
) -> None:
    """Measures them against that assignment's text, as one step of undo. Her scores and comments go along."""
    class_id = get_assignment(library, assignment_id).class_id
    takes = [take for take in get_takes(library, ids) if take.assignment_id != assignment_id]
    if stranger := next((take for take in takes if not _may_go_to(library, take, class_id)), None):
        raise LibraryError(tr("{student} is not in that assignment’s class.", student=stranger.student_name))
    choices = [expected(library, sentence) for sentence in sentences_of_assignment(library, assignment_id)]
    # Measured first, so that other writers do not wait for it.
    found = {}
    for done, take in enumerate(takes):
        progress(done, len(takes))
        path = library.audio.existing(take.audio)
        found[take.id] = measure(Excerpt(path, take.stretch) if take.stretch else path, choices)
    with library.operation(tr_count(len(takes), "Move a take", "Move takes")) as operation:
        for take in get_takes(library, found):
            _refile(operation, take, assignment_id, class_id)
        moved = get_takes(library, found)
        results = (found[take.id] for take in moved)
        measure_again(library, moved, lambda _: choices, lambda *_: next(results))


def _may_go_to(library: Library, take: Take, class_id: int | None) -> bool:
    sql = "SELECT 1 FROM enrolments WHERE student_id = ? AND class_id = ?"
    is_member = take.student_id is None or library.value(sql, [take.student_id, class_id])
    return bool(is_member or take.class_id == class_id)


def _refile(operation: Operation, take: Take, assignment_id: int, class_id: int | None) -> None:
    """What was settled about it under the other text no longer holds."""
    operation.execute(
        """UPDATE takes SET assignment_id = :to, sentence_id = NULL, accepted = 0, set_aside = 0,
            moved_from = nullif(coalesce(moved_from, assignment_id), :to),
            source_key = (
                SELECT takes.source_key EXCEPT SELECT source_key FROM takes AS t WHERE assignment_id = :to
            )
        WHERE id = :id""",
        {"to": assignment_id, "id": take.id},
    )
    operation.execute("DELETE FROM kept_scores WHERE take_id = ?", [take.id])
    operation.execute("DELETE FROM fingerprints WHERE take_id = ? AND class_id != ?", [take.id, class_id])
