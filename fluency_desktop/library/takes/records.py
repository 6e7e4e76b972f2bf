"""A take: its sound, whose it is, what was measured in it and what the teacher made of it."""

import json
import time
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from fluency_desktop.analysis.records import Analysis, Span, Status
from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.analysis.stored import analysis_version, decode_analysis, encode_analysis
from fluency_desktop.concerns import Concern, bits_of, concerns_in
from fluency_desktop.library.classes.sentences import StoredSentence, get_sentence
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.files import AudioSource
from fluency_desktop.library.storage.names import new_uid
from fluency_desktop.library.storage.scores import pack_vector
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.storage.word_figures import word_columns
from fluency_desktop.library.takes.concerns import FOUND_BITS, OPEN_BITS, Flag
from fluency_desktop.library.takes.lateness import IS_LATE, Timing
from fluency_desktop.reasons import Reason
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr, tr_count

MAX_COMMENT_CHARACTERS = 5_000
_TAKES = f"""(SELECT *, {OPEN_BITS} AS concern_bits, {FOUND_BITS} AS found_bits, {IS_LATE} AS is_late
    FROM take_details)"""


class Take(Record, frozen=True):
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
    reason: Reason | None
    flag: Flag | None
    duration: float
    speech_rate: float | None
    words_correct: int | None  # these three have the teacher's marks in them
    words_correct_per_minute: float | None
    accuracy: float | None
    score: float | None  # the app's
    score_model: str | None
    score_anchor_set_id: int | None
    label: float | None  # the raters' labels, combined
    disputed: bool  # the label is provisional until a third rater has listened
    override: float | None
    result: float | None  # the override, else the label, else the score
    comment: str
    concern_bits: int
    found_bits: int
    accepted: int  # the bits of the concerns that the teacher has let pass
    set_aside: bool  # the teacher asked for another take in its place
    stretch_start: float | None
    stretch_end: float | None
    marked: float | None  # when the teacher last changed her marks on its words; None if it has none
    is_late: bool

    @property
    def concerns(self) -> tuple[Concern, ...]:
        """Those that the teacher has yet to deal with."""
        return concerns_in(self.concern_bits)

    @property
    def found(self) -> tuple[Concern, ...]:
        """The concerns that the app found in its sound, dealt with or not."""
        return concerns_in(self.found_bits)

    @property
    def stretch(self) -> Span | None:
        """What the teacher chose to score, where that is not the whole take."""
        start, end = self.stretch_start, self.stretch_end
        return None if start is None or end is None else Span(start, end)

    @property
    def teachers_score(self) -> float | None:
        return self.label if self.override is None else self.override


class NewTake(Struct, frozen=True, kw_only=True):
    audio: AudioSource  # the original file, or its bytes
    analysis: Analysis
    student_id: int | None = None
    assignment_id: int | None = None
    sentence_id: int | None = None
    file_name: str = ""
    recorded: float | None = None  # None: now
    flag: Flag | None = None
    timing: Timing | None = None  # None: `recorded` says whether it is late
    source_key: str | None = None  # an assignment takes each key once
    uid: str | None = None  # a library takes each uid once


def add_takes(
    library: Library, takes: Sequence[NewTake], caption: str | None = None, *, group: object = None
) -> list[int | None]:
    """Stores and scores them all, or none. The id of each, or None for one that was there already."""
    names = library.store_audio([take.audio for take in takes])
    added: list[int | None] = []
    with library.operation(caption, group=group) as operation:
        for take, name in zip(takes, names, strict=True):
            if not library.audio.path(name).is_file():  # swept away in the moment since it was stored
                library.audio.put(take.audio)
            operation.keep_audio(name)
            if library.value(
                "SELECT 1 FROM takes WHERE uid = ? OR (assignment_id = ? AND source_key = ?)",
                [take.uid, take.assignment_id, take.source_key],
            ):
                added.append(None)
                continue
            row = operation.insert(
                "takes",
                uid=take.uid or new_uid(),
                student_id=take.student_id,
                assignment_id=take.assignment_id,
                sentence_id=take.sentence_id,
                recorded=time.time() if take.recorded is None else take.recorded,
                audio=name,
                file_name=take.file_name,
                source_key=take.source_key,
                flag=take.flag,
                timing=take.timing,
                **take_columns(take.analysis),
            )
            operation.insert("analyses", take_id=row, **analysis_columns(take.analysis))
            added.append(row)
    return added


def get_take(library: Library, take_id: int) -> Take:
    return library.record(Take, _TAKES, take_id)


def get_takes(library: Library, ids: Iterable[int]) -> list[Take]:
    """In the order given, without any that have been deleted."""
    ids = list(ids)
    source = f"{_TAKES} WHERE id IN (SELECT value FROM json_each(?))"
    found = {take.id: take for take in library.records(Take, source, [json.dumps(ids)])}
    return [found[row] for row in ids if row in found]


def list_takes(
    library: Library,
    *,
    class_id: int | None = None,
    assignment_id: int | None = None,
    student_id: int | None = None,
    text: str | None = None,
) -> list[Take]:
    """Oldest first. A class's takes are its hand-ins, and not its students' practice."""
    conditions = {
        "assignment_id IN (SELECT id FROM assignments WHERE class_id = ?)": class_id,
        "assignment_id = ?": assignment_id,
        "student_id = ?": student_id,
        "text = ?": text,
    }
    wanted = {condition: value for condition, value in conditions.items() if value is not None}
    source = f"{_TAKES} WHERE {' AND '.join(wanted) or 1} ORDER BY recorded, id"
    return library.records(Take, source, list(wanted.values()))


def takes_of_students(library: Library, assignment_id: int, student_ids: Sequence[int]) -> list[Take]:
    """Theirs for an assignment, and those of nobody. Oldest first."""
    source = f"""{_TAKES} WHERE id IN (
        SELECT id FROM takes WHERE assignment_id = ?1 AND student_id IN (SELECT value FROM json_each(?2))
        UNION ALL SELECT id FROM takes WHERE assignment_id = ?1 AND student_id IS NULL
    ) ORDER BY recorded, id"""
    return library.records(Take, source, [assignment_id, json.dumps(student_ids)])


def labelled_takes(library: Library) -> list[Take]:
    """Those on which the raters have settled."""
    return library.records(Take, f"{_TAKES} WHERE label IS NOT NULL AND NOT disputed ORDER BY id")


def note_copy(library: Library, take_id: int, place: Span, other_id: int, other_place: Span) -> None:
    """The two takes have the same sound in these places. Both are held, while their students differ."""
    with library.operation() as operation:
        operation.executemany(
            "INSERT OR IGNORE INTO copies (take_id, other_id, start, end) VALUES (?, ?, ?, ?)",
            [
                (take_id, other_id, place.start, place.end),
                (other_id, take_id, other_place.start, other_place.end),
            ],
        )


def get_analysis(library: Library, take_id: int) -> Analysis:
    """The app's own. `word_marks.running_record` has the teacher's marks too."""
    stored = library.value("SELECT analysis FROM analyses WHERE take_id = ?", [take_id])
    if stored is None:
        raise LibraryError(tr("This take is no longer in the library."))
    return decode_analysis(stored)


def sentence_of(library: Library, take: Take) -> StoredSentence | None:
    """The sentence that was read, with the teacher's marks, unless it has been rewritten since."""
    sentence = None if take.sentence_id is None else get_sentence(library, take.sentence_id)
    return sentence if sentence and sentence.text == take.text else None


def set_student(library: Library, take_id: int, student_id: int | None) -> None:
    with library.operation(tr("Correct the student")) as operation:
        operation.update("takes", take_id, student_id=student_id)
        for table in ("anchors", "set_labels"):
            operation.execute(f"UPDATE {table} SET student_id = ? WHERE take_id = ?", [student_id, take_id])


def set_override(library: Library, take_id: int, value: float | None) -> None:
    if value is not None and not BUCKETS[0] <= value <= BUCKETS[-1]:
        raise LibraryError(
            tr("A score is from {lowest} to {highest}.", lowest=BUCKETS[0], highest=BUCKETS[-1])
        )
    with library.operation(
        tr("Clear your score") if value is None else tr("Give your own score")
    ) as operation:
        operation.update("takes", take_id, override=value)
        if value is not None:
            operation.update("takes", take_id, set_aside=False)


def accept_concerns(library: Library, take_id: int, concerns: Iterable[Concern]) -> None:
    """The teacher has heard these, and lets the score stand. Any other that is found later still holds it."""
    with library.operation(tr("Accept a take")) as operation:
        operation.update("takes", take_id, accepted=get_take(library, take_id).accepted | bits_of(concerns))


def set_aside(library: Library, ids: Iterable[int]) -> None:
    """The teacher wants another take in their place. They are kept, but count for nothing."""
    with library.operation(tr("Ask for another take")) as operation:
        for row in ids:
            operation.update("takes", row, set_aside=True)


def reopen(library: Library, take_id: int) -> None:
    """Takes back `accept_concerns` and `set_aside`."""
    with library.operation(tr("Take a decision back")) as operation:
        operation.update("takes", take_id, accepted=0, set_aside=False)


def set_comment(library: Library, take_id: int, comment: str) -> None:
    if len(comment) > MAX_COMMENT_CHARACTERS:
        raise LibraryError(tr("A comment can have up to {most} characters.", most=MAX_COMMENT_CHARACTERS))
    with library.operation(tr("Edit a comment"), group=("comment", take_id)) as operation:
        operation.update("takes", take_id, comment=comment)


def delete_takes(library: Library, ids: Sequence[int]) -> None:
    """It can be undone. The audio goes at the next sweep, unless it is an anchor's."""
    with library.operation(tr_count(len(ids), "Delete a take", "Delete takes")) as operation:
        for row in ids:
            operation.delete("takes", row)


def take_columns(analysis: Analysis) -> dict[str, Any]:
    return {
        "text": analysis.text,
        "status": analysis.status.value,
        "reason": analysis.reason,
        "duration": analysis.duration,
        "speech_rate": analysis.measures and analysis.measures.speech_rate,
        **word_columns(RunningRecord(analysis)),
    }


def analysis_columns(analysis: Analysis) -> dict[str, Any]:
    return {
        "model": analysis.model,
        "version": analysis_version(analysis.model),
        "vector": pack_vector(analysis.vector) if analysis.vector else None,
        "analysis": encode_analysis(analysis),
    }
