"""Attempts: a recording, whose it is, what was measured in it and what the teacher made of it."""

import json
import time
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from fluency_desktop.analysis.records import Analysis, ExtraKind, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt, prompt_for
from fluency_desktop.library.classes.sentences import StoredSentence, get_sentence
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.files import AudioSource
from fluency_desktop.library.storage.names import new_uid
from fluency_desktop.library.storage.scores import pack_vector
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.scoring.scale import BUCKETS

MAX_COMMENT_CHARACTERS = 5_000


class Attempt(Record, frozen=True):
    id: int
    uid: str
    class_id: int | None
    student_id: int | None
    student_name: str | None
    assignment_id: int | None  # None: practice
    assignment_name: str | None
    sentence_id: int | None
    text: str | None  # what it was scored against; None: free speech
    recorded: float
    audio: str
    file_name: str
    status: Status
    message: str
    doubtful: bool
    flag: str  # a reason for the teacher to listen, from outside the analysis
    duration: float
    speech_rate: float | None
    score: float | None  # the machine's
    score_model: str | None
    score_anchor_set_id: int | None
    label: float | None  # the raters' labels, combined
    disputed: bool  # the label is provisional until a third rater has listened
    override: float | None
    result: float | None  # the override, else the label, else the score
    comment: str

    @property
    def teachers_score(self) -> float | None:
        return self.label if self.override is None else self.override


class NewAttempt(Struct, frozen=True, kw_only=True):
    audio: AudioSource  # the original file, or its bytes
    analysis: Analysis
    student_id: int | None = None
    assignment_id: int | None = None
    sentence_id: int | None = None
    file_name: str = ""
    recorded: float | None = None  # None: now
    flag: str = ""
    source_key: str | None = None  # an assignment takes each key once
    uid: str | None = None  # a library takes each uid once


def add_attempts(
    library: Library,
    takes: Sequence[NewAttempt],
    description: str = "Add recordings",
    *,
    undoable: bool = True,
    group: object = None,
) -> list[int | None]:
    """Stores and scores them all, or none. The id of each, or None for one that was there already."""
    names = library.store_audio([take.audio for take in takes])
    added: list[int | None] = []
    with library.operation(description, undoable=undoable, group=group) as operation:
        for take, name in zip(takes, names, strict=True):
            if not library.audio.path(name).is_file():  # swept away in the moment since it was stored
                library.audio.put(take.audio)
            operation.keep_audio(name)
            if library.value(
                "SELECT 1 FROM attempts WHERE uid = ? OR (assignment_id = ? AND source_key = ?)",
                [take.uid, take.assignment_id, take.source_key],
            ):
                added.append(None)
                continue
            row = operation.insert(
                "attempts",
                uid=take.uid or new_uid(),
                student_id=take.student_id,
                assignment_id=take.assignment_id,
                sentence_id=take.sentence_id,
                recorded=time.time() if take.recorded is None else take.recorded,
                audio=name,
                file_name=take.file_name,
                source_key=take.source_key,
                flag=take.flag,
                **_attempt_columns(take.analysis),
            )
            operation.insert("analyses", attempt_id=row, **analysis_columns(take.analysis))
            added.append(row)
    return added


def get_attempt(library: Library, attempt_id: int) -> Attempt:
    return library.record(Attempt, "attempt_details", attempt_id)


def get_attempts(library: Library, ids: Iterable[int]) -> list[Attempt]:
    """In the order given, without any that have been deleted."""
    ids = list(ids)
    source = "attempt_details WHERE id IN (SELECT value FROM json_each(?))"
    found = {attempt.id: attempt for attempt in library.records(Attempt, source, [json.dumps(ids)])}
    return [found[row] for row in ids if row in found]


def list_attempts(
    library: Library,
    *,
    class_id: int | None = None,
    assignment_id: int | None = None,
    student_id: int | None = None,
    text: str | None = None,
) -> list[Attempt]:
    """Oldest first. A class's attempts are its hand-ins, and not its students' practice."""
    conditions = {
        "assignment_id IN (SELECT id FROM assignments WHERE class_id = ?)": class_id,
        "assignment_id = ?": assignment_id,
        "student_id = ?": student_id,
        "text = ?": text,
    }
    wanted = {condition: value for condition, value in conditions.items() if value is not None}
    source = f"attempt_details WHERE {' AND '.join(wanted) or 1} ORDER BY recorded, id"
    return library.records(Attempt, source, list(wanted.values()))


def get_analysis(library: Library, attempt_id: int) -> Analysis:
    stored = library.value("SELECT analysis FROM analyses WHERE attempt_id = ?", [attempt_id])
    if stored is None:
        raise LibraryError("This recording is no longer in the library.")
    return msgspec.msgpack.decode(stored, type=Analysis)


def sentence_of(library: Library, attempt: Attempt) -> StoredSentence | None:
    """The sentence that was read, with the teacher's marks, unless it has been rewritten since."""
    sentence = None if attempt.sentence_id is None else get_sentence(library, attempt.sentence_id)
    return sentence if sentence and sentence.text == attempt.text else None


def prompt_of(library: Library, attempt: Attempt) -> Prompt | None:
    sentence = sentence_of(library, attempt)
    return sentence.prompt() if sentence else prompt_for(attempt.text)


def set_analysis(
    library: Library, attempt_id: int, analysis: Analysis, sentence_id: int | None, *, undoable: bool = True
) -> None:
    """For a corrected text, or a new model. The score follows."""
    with library.operation("Correct the text", undoable=undoable) as operation:
        operation.update("attempts", attempt_id, sentence_id=sentence_id, **_attempt_columns(analysis))
        operation.update("analyses", attempt_id, **analysis_columns(analysis))


def set_student(library: Library, attempt_id: int, student_id: int | None) -> None:
    with library.operation("Correct the student") as operation:
        operation.update("attempts", attempt_id, student_id=student_id)
        operation.execute("UPDATE anchors SET student_id = ? WHERE attempt_id = ?", [student_id, attempt_id])


def set_override(library: Library, attempt_id: int, value: float | None) -> None:
    if value is not None and not BUCKETS[0] <= value <= BUCKETS[-1]:
        raise LibraryError(f"A score is from {BUCKETS[0]} to {BUCKETS[-1]}.")
    with library.operation("Clear your score" if value is None else "Give your own score") as operation:
        operation.update("attempts", attempt_id, override=value)


def set_comment(library: Library, attempt_id: int, comment: str) -> None:
    if len(comment) > MAX_COMMENT_CHARACTERS:
        raise LibraryError(f"A comment can have up to {MAX_COMMENT_CHARACTERS:,} characters.")
    with library.operation("Edit a comment", group=("comment", attempt_id)) as operation:
        operation.update("attempts", attempt_id, comment=comment)


def delete_attempts(library: Library, ids: Sequence[int]) -> None:
    """It can be undone. The audio goes at the next sweep, unless it is an anchor's."""
    with library.operation("Delete a recording" if len(ids) == 1 else "Delete recordings") as operation:
        for row in ids:
            operation.delete("attempts", row)


def stumbled_words(analysis: Analysis) -> list[str]:
    """Words that were skipped, repeated or broken off, or that the reader stopped before in mid-phrase."""
    if analysis.status is not Status.SCORED or analysis.text is None:
        return []
    words = analysis.words
    numbers = {number for number, word in enumerate(words) if word.status is WordStatus.SKIPPED}
    numbers |= {e.word for e in analysis.extras if e.kind in (ExtraKind.REPEAT, ExtraKind.RESTART)}
    numbers |= {
        pause.after_word + (not pause.in_word)
        for pause in analysis.pauses
        if pause.after_word is not None and not pause.at_punctuation
    }
    return sorted({words[number].text.casefold() for number in numbers if 0 <= number < len(words)})


def _attempt_columns(analysis: Analysis) -> dict[str, Any]:
    return {
        "text": analysis.text,
        "status": analysis.status.value,
        "message": analysis.message,
        "doubtful": analysis.doubtful,
        "duration": analysis.duration,
        "speech_rate": analysis.measures.speech_rate if analysis.measures else None,
        "stumbles": json.dumps(stumbled_words(analysis)),
    }


def analysis_columns(analysis: Analysis) -> dict[str, Any]:
    return {
        "model": analysis.model,
        "vector": pack_vector(analysis.vector) if analysis.vector else None,
        "analysis": msgspec.msgpack.encode(analysis),
    }
