"""Homework without a server: an assignment goes home as one file, and the takes come back as another."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from fluency_desktop.analysis.measuring import Expected, Measure, measure
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.archives import MAX_FILE_MEGABYTES, is_too_large
from fluency_desktop.exchange.homework import packs
from fluency_desktop.exchange.homework.packs import HandedTake, HandIn, Homework, HomeworkSentence, PackError
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import (
    Assignment,
    add_assignment,
    assignment_by_uid,
    get_assignment,
)
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.storage.files import AudioSource, audio_name
from fluency_desktop.library.storage.names import clean_name
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take, list_takes
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr

# A synthetic reading of the sentence as a file's bytes, or None if there is no voice.
Voice = Callable[[StoredSentence], bytes | None]


def write_homework(
    library: Library, assignment_id: int, path: Path, voice: Voice, progress: Progress = unreported
) -> int:
    """Returns how many sentences went without a demo reading."""
    assignment = get_assignment(library, assignment_id)
    if not (texts := sentences.sentences_of_assignment(library, assignment_id)):
        raise FluencyError(tr("This assignment has no text yet. Edit it, and add what is to be read."))
    files: dict[str, AudioSource] = {}
    packed = []
    for done, sentence in enumerate(texts):
        progress(done, len(texts))
        own = library.audio.path(sentence.demo_audio) if sentence.demo_audio else None
        sound = own if own and own.is_file() else voice(sentence)
        name = audio_name(sound) if sound else None
        if name and sound:
            files[name] = sound
        packed.append(
            HomeworkSentence(
                sentence.uid,
                sentence.text,
                sentence.said_as,
                sentence.pauses_after,
                name,
                isinstance(sound, Path),
            )
        )
    if (set_id := anchor_sets.anchor_set_of(library, assignment_id=assignment_id)) is not None:
        files[packs.ANCHORS] = anchor_sets.set_as_bytes(library, set_id)
    terms = assignment.time_limit, assignment.due
    packs.write_pack(
        path, Homework(assignment.uid, assignment.name, packed, set_id is not None, *terms), files
    )
    return sum(sentence.demo_audio is None for sentence in packed)


def open_homework(library: Library, path: Path, measure: Measure = measure) -> Assignment:
    """The same homework again is brought up to date, and keeps the takes that were made of it."""
    homework, files = packs.read_pack(_read(path), path.name, Homework)
    known = assignment_by_uid(library, homework.uid)
    if known and known.class_id is not None:
        raise PackError(
            tr("“{name}” was set on this computer. Its file is for opening at home.", name=homework.name)
        )
    try:
        anchors = anchor_sets.set_from_bytes(files[packs.ANCHORS]) if homework.has_anchors else None
        unpacked = {packed.uid: _unpacked(packed, files, measure) for packed in homework.sentences}
    except FluencyError as error:
        raise PackError(
            tr(
                "“{name}” cannot be opened, and nothing has been changed. {problem}",
                name=path.name,
                problem=error,
            )
        ) from error
    library.store_audio([files[name] for name in homework.files() - {packs.ANCHORS}])
    with library.operation(tr("Open the homework {name}", name=homework.name)) as operation:
        set_id = anchor_sets.add_anchor_set(library, anchors) if anchors else None
        row = (known or add_assignment(library, None, homework.name, uid=homework.uid)).id
        terms = {"time_limit": homework.time_limit, "due": homework.due, "anchor_set_id": set_id}
        operation.update("assignments", row, name=clean_name(homework.name), **terms)
        sentences.save_assignment_sentences(library, row, list(unpacked.values()))
    return get_assignment(library, row)


def takes_to_hand_in(library: Library, assignment_id: int, student_id: int) -> dict[str, list[Take]]:
    """By sentence, the best take and the latest: the teacher's rule for retakes may want either."""
    uids = {s.id: s.uid for s in sentences.sentences_of_assignment(library, assignment_id)}
    by_sentence: dict[str, list[Take]] = defaultdict(list)
    for take in list_takes(library, assignment_id=assignment_id, student_id=student_id):
        if take.sentence_id in uids and library.audio.path(take.audio).is_file():
            by_sentence[uids[take.sentence_id]].append(take)
    chosen = {}
    for uid, takes in by_sentence.items():
        usable = [take for take in takes if take.score is not None] or takes
        usable = [take for take in usable if not take.found] or usable
        best = max(reversed(usable), key=lambda take: take.score or 0)
        chosen[uid] = [best] if best is usable[-1] else [best, usable[-1]]
    return chosen


def write_hand_in(library: Library, assignment_id: int, student_id: int, path: Path, name: str = "") -> None:
    """`name` is the learner's full name, where their profile has only a nickname."""
    assignment, learner = get_assignment(library, assignment_id), get_student(library, student_id)
    handed = [
        HandedTake(take.audio, uid, take.recorded, take.flag)
        for uid, takes in takes_to_hand_in(library, assignment_id, student_id).items()
        for take in takes
    ]
    if not handed:
        raise FluencyError(tr("There is nothing to hand in yet. Record your reading first."))
    contents = HandIn(
        assignment.uid, assignment.name, learner.uid, name or learner.name, handed, assignment.time_limit
    )
    packs.write_pack(path, contents, {audio: library.audio.existing(audio) for audio in contents.files()})


def _unpacked(packed: HomeworkSentence, files: dict[str, bytes], measure: Measure) -> StoredSentence:
    sentence = StoredSentence(
        packed.text, packed.said_as, packed.pauses_after, packed.demo_audio, uid=packed.uid
    )
    prompt = sentence.prompt()
    if not (packed.demo_audio and packed.is_teachers_reading):
        return sentence
    return replace(
        sentence, demo_analysis=measure(files[packed.demo_audio], [Expected(None, prompt)]).analysis
    )


def _read(path: Path) -> bytes:
    try:
        if is_too_large(path.stat().st_size):
            raise PackError(
                tr(
                    "“{name}” is larger than {most} MB, which no homework is.",
                    name=path.name,
                    most=MAX_FILE_MEGABYTES,
                )
            )
        return path.read_bytes()
    except OSError as error:
        raise PackError(
            tr("“{name}” cannot be opened: {cause}.", name=path.name, cause=error.strerror)
        ) from error
