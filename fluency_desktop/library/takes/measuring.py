"""Measures stored takes again: after a correction, a new text, a second import, or an update of the app.

All of these come to `measure_again`, and differ only in the texts that they offer it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from fluency_desktop.analysis.measuring import BETWEEN_SENTENCES, Excerpt, Expected, Measure, Measured, joined
from fluency_desktop.analysis.records import Span, Status
from fluency_desktop.analysis.text.prompt import TextError
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.library.classes.sentences import (
    StoredSentence,
    nearest_sentence,
    sentences_in,
    sentences_of_assignment,
)
from fluency_desktop.library.storage import scores
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.copies import find_copies
from fluency_desktop.library.takes.records import (
    Take,
    analysis_columns,
    get_take,
    get_takes,
    list_takes,
    sentence_of,
    take_columns,
)
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr

_BATCH = 20
_SHORTEST_STRETCH = 0.3
_OUTDATED = "(version < :version OR version > :version)"  # unlike !=, this can use an index


def expected(library: Library, sentence: StoredSentence) -> Expected:
    demo = library.audio.path(sentence.demo_audio) if sentence.demo_audio else bundled_audio(sentence.text)
    return Expected(sentence.id, sentence.prompt(), demo if demo.is_file() else None)


def flag_for(measured: Measured, earlier: Flag | None = None) -> Flag | None:
    return earlier or (Flag.PLAYED_BACK if measured.is_played_back else None)


def measure_again(
    library: Library,
    takes: Sequence[Take],
    choices_for: Callable[[Take], Sequence[Expected]],
    measure: Measure,
    progress: Progress = unreported,
    *,
    caption: str | None = None,
    group: object = None,
    is_wanted: Callable[[Take, Measured], bool] = lambda _take, _measured: True,
    corrections: Mapping[str, float | None] | None = None,
) -> None:
    """Measures the takes from their audio, and stores all or none. Scores follow; the teacher's work stays.

    `caption` and `group` are those of `Library.operation`. `corrections` are fields of the takes that the
    teacher changes in the same step.
    """
    found = {}
    for done, take in enumerate(takes, 1):
        sound = _sound(library.audio.existing(take.audio), replace(take, **corrections or {}).stretch)
        found[take.id] = take, measure(sound, choices_for(take))
        progress(done, len(takes))
    with library.operation(caption, group=group) as operation:
        for now in get_takes(library, found):
            take, measured = found[now.id]
            # The teacher may have corrected the take meanwhile, or deleted its sentence.
            if (now.text, now.stretch) == (take.text, take.stretch) and is_wanted(now, measured):
                # Free speech stays filed under its sentence, where it holds the grade.
                meant = now.sentence_id if measured.analysis.text is None else measured.sentence_id
                sentence_id = library.value("SELECT id FROM sentences WHERE id = ?", [meant])
                columns = {"sentence_id": sentence_id, "flag": flag_for(measured, now.flag)}
                operation.update(
                    "takes", now.id, **columns, **corrections or {}, **take_columns(measured.analysis)
                )
                operation.update("analyses", now.id, **analysis_columns(measured.analysis))
                find_copies(library, {now.id: measured.fingerprint})


def correct_text(
    library: Library,
    ids: Sequence[int],
    text: str,
    chosen: StoredSentence | None,
    measure: Measure,
    progress: Progress = unreported,
) -> None:
    """The teacher says what was read; an empty text means free speech.

    The text decides which sentence a take counts for. Only one that is like none of the assignment's counts
    for the `chosen` sentence, or else for the one that it counted for before.
    """
    text = text.strip()

    @cache
    def choices(assignment_id: int | None, before: int | None) -> list[Expected]:
        if not text:
            return []
        sentences = sentences_of_assignment(library, assignment_id or 0)
        named = [sentences[place] for place in sentences_in(text, sentences)]
        if {sentence.text for sentence in named} >= set(text.split(BETWEEN_SENTENCES)):
            return [expected(library, sentence) for sentence in named]
        meant = nearest_sentence(text, sentences) or (chosen if chosen in sentences else None)
        own = chosen if chosen and chosen.text == text else StoredSentence(text)
        typed = expected(library, _as_timed_in(library, assignment_id, own))
        return [typed._replace(sentence_id=meant.id if meant else before)]

    def choices_for(take: Take) -> list[Expected]:
        return choices(take.assignment_id, take.sentence_id)

    measure_again(
        library, get_takes(library, ids), choices_for, measure, progress, caption=tr("Correct the text")
    )


def choose_stretch(library: Library, take_id: int, stretch: Span | None, measure: Measure) -> None:
    """The teacher says where the learner reads. None leaves it to the app again."""
    take = get_take(library, take_id)
    if stretch and not 0 <= stretch.start <= min(stretch.end, take.duration) - _SHORTEST_STRETCH:
        raise LibraryError(tr("That stretch is too short to score. Select the learner’s whole reading."))
    sentences = sentences_of_assignment(library, take.assignment_id or 0)
    # The stretch may hold another of the assignment's sentences than the whole take seemed to.
    is_assigned = {sentence.text for sentence in sentences} >= set((take.text or "").split(BETWEEN_SENTENCES))
    choices = [expected(library, s) for s in sentences] if is_assigned else _own_text(library, take)
    start, end = (stretch.start, stretch.end) if stretch else (None, None)
    measure_again(
        library,
        [take],
        lambda _: choices,
        measure,
        caption=tr("Choose the stretch to score") if stretch else tr("Score the whole take"),
        corrections={"stretch_start": start, "stretch_end": end},
    )


def follow_new_text(
    library: Library,
    assignment_id: int,
    edited: Collection[str],
    measure: Measure,
    progress: Progress = unreported,
    group: object = None,
) -> None:
    """After a change of sentences: the takes of those `edited`, by uid, and the takes that fitted none."""
    if not (sentences := sentences_of_assignment(library, assignment_id)):
        return
    edited_ids = {sentence.id for sentence in sentences if sentence.uid in edited}
    takes = [
        take
        for take in list_takes(library, assignment_id=assignment_id)
        if take.status is not Status.UNREADABLE
        and (take.text is None or take.status is Status.DIFFERENT_TEXT or take.sentence_id in edited_ids)
        and library.audio.path(take.audio).is_file()
    ]
    choices = [expected(library, sentence) for sentence in sentences]

    def fits_better(take: Take, measured: Measured) -> bool:
        return measured.analysis.status is not Status.DIFFERENT_TEXT or take.status is Status.SCORED

    again = partial(measure_again, caption=tr("Score against the new text"), group=group or object())
    for done, take in enumerate(takes):
        progress(done, len(takes))
        again(library, [take], lambda _: choices, measure, is_wanted=fits_better)


def follow_time_limit(
    library: Library,
    assignment_id: int,
    measure: Measure,
    progress: Progress = unreported,
    group: object = None,
) -> None:
    """After the assignment's time limit was set, changed or removed."""
    takes = [
        take
        for take in list_takes(library, assignment_id=assignment_id)
        if take.text is not None and library.audio.path(take.audio).is_file()
    ]
    again = partial(measure_again, caption=tr("Change the time limit"), group=group or object())
    for done, take in enumerate(takes):
        progress(done, len(takes))
        with suppress(TextError):
            again(library, [take], partial(_own_text, library), measure)


def outdated_takes(library: Library, only: int | None = None) -> list[int]:
    """Those that another version measured, newest first. One whose audio is gone keeps the score it has."""
    rows = library.query(
        "SELECT id, audio FROM takes WHERE id IN "
        f"(SELECT take_id FROM analyses WHERE {_OUTDATED} AND coalesce(take_id = :only, 1))",
        {"version": scores.current_version(), "only": only},
    )
    return sorted((row for row, audio in rows if library.audio.path(audio).is_file()), reverse=True)


def outdated_anchors(library: Library) -> list[tuple[str, str | None, int | None]]:
    """The audio, text and take of each, once however many versions of a set hold it."""
    rows = library.query(
        f"SELECT audio, text, max(take_id) FROM anchors WHERE audio NOT NULL AND {_OUTDATED} GROUP BY 1, 2",
        {"version": scores.current_version()},
    )
    return [row for row in rows if library.audio.path(row[0]).is_file()]


def update_take(library: Library, take_id: int, measure: Measure) -> None:
    """For a take that is wanted before `update_library` has come to it."""
    _update(library, outdated_takes(library, take_id), measure, unreported)


def update_library(library: Library, measure: Measure, progress: Progress = unreported) -> int:
    """Returns the number of takes. It can be stopped, and goes on where it was.

    Anchors come first, so that no take is scored twice.
    """
    anchors, ids = outdated_anchors(library), outdated_takes(library)
    done, total = 0, len(anchors) + len(ids)

    def count_one(*_: int) -> None:
        nonlocal done
        progress(done := done + 1, total)

    _update_anchors(library, anchors, measure, count_one)
    for start in range(0, len(ids), _BATCH):
        _update(library, ids[start : start + _BATCH], measure, count_one)
    return len(ids)


def _sound(path: Path, stretch: Span | None) -> Path | Excerpt:
    return Excerpt(path, stretch) if stretch else path


def _update(library: Library, ids: Sequence[int], measure: Measure, progress: Progress) -> None:
    choices = {}
    for take in get_takes(library, ids):
        with suppress(TextError):  # a text that this version cannot use leaves its take as it is
            choices[take] = _own_text(library, take)
    if choices:
        measure_again(library, list(choices), choices.__getitem__, measure, progress)


def _own_text(library: Library, take: Take) -> list[Expected]:
    """What the take was measured against, with the teacher's marks. An update never changes that."""
    if take.text is None:
        return []
    if sentence := sentence_of(library, take):
        return [expected(library, sentence)]
    sentences = {s.text: s for s in sentences_of_assignment(library, take.assignment_id or 0)}
    read = [sentences.get(text) for text in take.text.split(BETWEEN_SENTENCES)]
    if len(read) > 1 and all(read):
        return [Expected(take.sentence_id, joined([sentence.prompt() for sentence in read if sentence]))]
    if take.sentence_id is None and (nearest := sentences.get(take.text)):  # it fitted none of them
        return [expected(library, nearest)._replace(sentence_id=None, among=len(sentences))]
    own = StoredSentence(take.text, id=take.sentence_id)
    return [expected(library, _as_timed_in(library, take.assignment_id, own))]


def _as_timed_in(library: Library, assignment_id: int | None, sentence: StoredSentence) -> StoredSentence:
    limit = library.value("SELECT time_limit FROM assignments WHERE id = ?", [assignment_id])
    return replace(sentence, time_limit=limit)


def _update_anchors(
    library: Library,
    anchors: list[tuple[str, str | None, int | None]],
    measure: Measure,
    count_one: Callable[[], object],
) -> None:
    """An anchor that this version refuses stays in its set, placed by its default score."""
    vectors, model = [], scores.current_model()
    for audio, text, take_id in anchors:
        with suppress(TextError):
            if takes := [take for take in get_takes(library, [take_id or 0]) if take.text == text]:
                choices = _own_text(library, takes[0])
            else:
                choices = [expected(library, StoredSentence(text))] if text else []
            sound = _sound(library.audio.path(audio), takes[0].stretch if takes else None)
            if vector := measure(sound, choices).analysis.vector:
                default = float(scores.scorer_of(()).values([vector])[0])
                vectors.append((scores.pack_vector(vector), default, model, audio, text))
        count_one()
    with library.operation() as operation:
        which = "WHERE audio = ? AND text IS ?"
        operation.executemany(f"UPDATE anchors SET vector = ?, default_score = ?, model = ? {which}", vectors)
        operation.executemany(
            f"UPDATE anchors SET version = ? {which}",
            [(scores.current_version(), audio, text) for audio, text, _ in anchors],
        )
