"""Measures takes and anchors again from their audio, when the app comes with a new model."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt, TextError, prompt_for
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import get_attempts, prompt_of, set_analysis
from fluency_desktop.progress import Progress, unreported

Analyse = Callable[[Path, Prompt | None], Analysis]

_BATCH = 20
_OTHER_MODEL = "model < :model OR model > :model"  # unlike !=, this can use an index


def outdated_attempts(library: Library) -> list[int]:
    """Newest first. One whose audio is gone keeps the score that it has."""
    rows = library.query(
        f"SELECT id, audio FROM attempts WHERE id IN (SELECT attempt_id FROM analyses WHERE {_OTHER_MODEL})",
        {"model": scores.current_model()},
    )
    return sorted((row for row, audio in rows if library.audio.path(audio).is_file()), reverse=True)


def outdated_anchors(library: Library) -> list[tuple[str, str | None, int | None]]:
    """The audio, text and attempt of each, once however many versions hold it."""
    rows = library.query(
        "SELECT audio, text, max(attempt_id) FROM anchors "
        f"WHERE audio IS NOT NULL AND ({_OTHER_MODEL}) GROUP BY audio, text",
        {"model": scores.current_model()},
    )
    return [row for row in rows if library.audio.path(row[0]).is_file()]


def measure_again(library: Library, analyse: Analyse, progress: Progress = unreported) -> int:
    """Anchors first, so that no take is scored twice. It can be stopped, and goes on where it was.

    Returns the number of takes. Labels, overrides and recorded grades are left as they are.
    """
    anchors, attempts = outdated_anchors(library), outdated_attempts(library)
    total = len(anchors) + len(attempts)
    _measure_anchors(library, analyse, anchors, lambda done, _: progress(done, total))
    for start in range(0, len(attempts), _BATCH):
        measured = {}
        for attempt in get_attempts(library, attempts[start : start + _BATCH]):
            with suppress(TextError):
                measured[attempt] = analyse(library.audio.path(attempt.audio), prompt_of(library, attempt))
            progress(len(anchors) + start + len(measured), total)
        with library.operation("Measure again", undoable=False):
            # The teacher may have corrected or deleted a take meanwhile.
            now = {attempt.id: attempt for attempt in get_attempts(library, (a.id for a in measured))}
            for attempt, analysis in measured.items():
                if attempt.id in now and now[attempt.id].text == attempt.text:
                    set_analysis(library, attempt.id, analysis, now[attempt.id].sentence_id)
    return len(attempts)


def _measure_anchors(
    library: Library, analyse: Analyse, anchors: list[tuple[str, str | None, int | None]], progress: Progress
) -> None:
    """An anchor that the new model refuses stays in its set, placed by its default score."""
    measured = []
    for done, (audio, text, attempt_id) in enumerate(anchors, 1):
        with suppress(TextError):
            takes = [a for a in get_attempts(library, [attempt_id or 0]) if a.text == text]
            prompt = prompt_of(library, takes[0]) if takes else prompt_for(text)
            if vector := analyse(library.audio.path(audio), prompt).vector:
                default = float(scores.scorer_of(()).values([vector])[0])
                measured.append((scores.pack_vector(vector), default, scores.current_model(), audio, text))
        progress(done, len(anchors))
    with library.operation("Measure anchors again", undoable=False) as operation:
        operation.executemany(
            "UPDATE anchors SET vector = ?, default_score = ?, model = ? WHERE audio = ? AND text IS ?",
            measured,
        )
