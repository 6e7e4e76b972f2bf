"""Carries out an import plan. The window and the command line both come here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.fingerprint import Fingerprint
from fluency_desktop.analysis.measuring import Expected, Measure, measure
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.text.prompt import check_can_be_timed
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.importing.delivery import Incoming
from fluency_desktop.exchange.importing.enrolment import class_named
from fluency_desktop.exchange.importing.plan import Answer, Plan, Present, Sender, present_takes
from fluency_desktop.exchange.importing.sources import Skipped
from fluency_desktop.library.classes import aliases, sentences
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.assignments import (
    Assignment,
    add_assignment,
    find_assignment,
    get_assignment,
    set_time_limit,
)
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student, list_students
from fluency_desktop.library.storage.names import same_name
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.copies import catch_up, find_copies
from fluency_desktop.library.takes.measuring import (
    expected,
    flag_for,
    follow_new_text,
    follow_time_limit,
    measure_again,
)
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    get_analysis,
    get_takes,
    set_student,
)
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import listing, tr, tr_count, tr_later

_CAPTION = tr_later("Import recordings")
# Takes are saved a few at a time: each save waits for the disk, and what is saved survives a cancel.
_BATCH_TAKES, _BATCH_BYTES = 12, 30 * 2**20


@dataclass
class Report:
    scored: int = 0
    unscored: list[Skipped] = field(default_factory=list)  # imported, with why there is no score
    unreadable: int = 0
    known: int = 0  # were in the library already
    unclaimed: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    assignment: Assignment | None = None

    @property
    def added(self) -> int:
        return self.scored + len(self.unscored)

    def summary(self) -> str:
        counts = len(self.unscored), self.unclaimed, self.known, len(self.skipped)
        details = (
            tr_count(counts[0], "{count} without a score", "{count} without a score"),
            tr_count(counts[1], "{count} without a student", "{count} without a student"),
            tr_count(counts[2], "{count} in the library already", "{count} in the library already"),
            tr_count(counts[3], "{count} skipped", "{count} skipped"),
        )
        if not any(counts):
            return tr_count(self.added, "Imported {count} recording.", "Imported {count} recordings.")
        return tr_count(
            self.added,
            "Imported {count} recording ({details}).",
            "Imported {count} recordings ({details}).",
            details=listing(compress(details, counts), "unit-short"),
        )


def run_import(
    library: Library,
    plan: Plan,
    texts: Sequence[StoredSentence] = (),
    progress: Progress = unreported,
    measure: Measure = measure,
    time_limit: float | None = None,
) -> Report:
    """The recordings are of `texts`, which join the assignment, or without any of its own sentences.

    A `time_limit` becomes the assignment's, so that all of its takes are counted alike.
    """
    earlier = plan.destination.assignment_id
    had_no_text = not (earlier and sentences.sentences_of_assignment(library, earlier))
    check_can_be_timed(time_limit, has_text=bool(texts) or not had_no_text)
    report = _Import(library, plan, measure).run(texts, time_limit, progress)
    if earlier and had_no_text and texts:
        follow_new_text(library, earlier, (), measure, progress)
    return report


class _Import:
    def __init__(self, library: Library, plan: Plan, measure: Measure) -> None:
        self._library, self._plan, self._measure = library, plan, measure
        self._report = Report(skipped=list(plan.skipped))
        self._batch: list[NewTake] = []
        self._fingerprints: list[Fingerprint | None] = []
        self._batch_bytes = 0
        self._group = object()
        self._choices: dict[str, Expected] = {}
        self._present: dict[str, list[Present]] = {}

    def run(self, texts: Sequence[StoredSentence], time_limit: float | None, progress: Progress) -> Report:
        senders = [sender for sender in self._plan.senders if sender.answer is not Answer.SKIP]
        total, done = sum(len(sender.takes) for sender in senders), 0
        for destination in dict.fromkeys(sender.destination for sender in senders):
            here = [sender for sender in senders if sender.destination is destination]
            is_main = destination is self._plan.destination
            with self._library.operation(tr(_CAPTION), group=self._group):
                assignment = self._assignment(destination.assignment_id)
                if is_retimed := is_main and time_limit not in (None, assignment.time_limit):
                    set_time_limit(self._library, assignment.id, time_limit)
                choices = self._sentences(assignment.id, texts if is_main else ())
                owners = self._students(here, assignment)
            if is_retimed:
                assignment = get_assignment(self._library, assignment.id)
                follow_time_limit(self._library, assignment.id, self._measure, progress, self._group)
            self._report.assignment = assignment
            self._choices = {sentence.uid: expected(self._library, sentence) for sentence in choices}
            self._present = present_takes(self._library, assignment.id)
            catch_up(self._library, assignment.class_id or 0, progress)
            try:
                for sender in here:
                    for take in sender.takes:
                        progress(done, total)
                        self._take(sender, take, owners[sender], assignment.id)
                        done += 1
            finally:
                self._save()
        progress(total, total)
        return self._report

    def _assignment(self, assignment_id: int | None) -> Assignment:
        library, name = self._library, self._plan.assignment_name
        if assignment_id:
            return get_assignment(library, assignment_id)
        class_id = class_named(library, self._plan.class_name).id
        return find_assignment(library, class_id, name) or add_assignment(library, class_id, name)

    def _sentences(self, assignment_id: int, texts: Sequence[StoredSentence]) -> list[StoredSentence]:
        current = sentences.sentences_of_assignment(self._library, assignment_id)
        wanted = {sentence.text: sentence for sentence in texts}
        if new := [s for text, s in wanted.items() if all(text != old.text for old in current)]:
            current = sentences.save_assignment_sentences(self._library, assignment_id, [*current, *new])
        return [sentence for sentence in current if sentence.text in wanted or not wanted]

    def _students(self, senders: Sequence[Sender], assignment: Assignment) -> dict[Sender, int | None]:
        """Another import may have added the new ones since the plan was made."""
        library, class_id = self._library, assignment.class_id or 0
        planned = {student.id for student in senders[0].destination.students}
        newcomers = {s.id: s.name for s in list_students(library, class_id) if s.id not in planned}
        known = aliases.aliases_of_class(library, class_id, assignment.id)
        owners: dict[Sender, int | None] = {}
        for sender in senders:
            student_id = sender.answer if isinstance(sender.answer, int) else None
            if sender.answer is Answer.NEW_STUDENT:
                if student_id := _among_newcomers(sender, newcomers, known):
                    del newcomers[student_id]
                else:
                    student_id = add_student(library, class_id, sender.name).id
                    aliases.set_unlisted(library, student_id, True)
            if (
                student_id
                and sender.alias
                and (sender.alias.kind is not AliasKind.NAME or sender.is_question)
            ):
                aliases.add_alias(library, student_id, sender.alias, assignment.id)
            owners[sender] = student_id
        return owners

    def _take(self, sender: Sender, take: Incoming, student_id: int | None, assignment_id: int) -> None:
        report, earlier = self._report, sender.earlier_copy(take, self._present)
        named = self._choices.get(take.sentence_uid or "")
        choices = [named] if named else [*self._choices.values()]
        try:
            if earlier:
                self._complete(earlier, take, student_id)
                if not self._is_readable_now(earlier, take, choices):
                    report.known += 1
                return
            data = take.file.read()
            measured = self._measure(data, choices)
        except FluencyError as error:
            report.skipped.append(Skipped(take.file.path, str(error)))
            return
        key, analysis = sender.source_key(take), measured.analysis
        self._present.setdefault(take.audio, []).append(
            Present(0, student_id, take.audio, key, analysis.status)
        )
        self._batch_bytes += len(data)
        self._fingerprints.append(measured.fingerprint)
        self._batch.append(
            NewTake(
                audio=data,
                analysis=analysis,
                student_id=student_id,
                assignment_id=assignment_id,
                sentence_id=measured.sentence_id,
                file_name=take.file.name if student_id else _shown(sender, take),
                recorded=take.file.modified,
                flag=flag_for(measured, take.flag),
                timing=take.timing,
                source_key=key,
            )
        )
        self._count(take, student_id, analysis)
        if len(self._batch) >= _BATCH_TAKES or self._batch_bytes > _BATCH_BYTES:
            self._save()

    def _count(self, take: Incoming, student_id: int | None, analysis: Analysis) -> None:
        self._report.unclaimed += student_id is None
        self._report.unreadable += analysis.status is Status.UNREADABLE
        if analysis.status is Status.SCORED:
            self._report.scored += 1
        else:
            self._report.unscored.append(Skipped(take.file.path, analysis.message))

    def _is_readable_now(self, earlier: Present, take: Incoming, choices: Sequence[Expected]) -> bool:
        """A take that could not be read is tried again, since the fault may have been the app's."""
        if not earlier.id or earlier.status is not Status.UNREADABLE:
            return False
        library, stored = self._library, get_takes(self._library, [earlier.id])
        measure_again(
            library, stored, lambda _: choices, self._measure, caption=tr(_CAPTION), group=self._group
        )
        if (analysis := get_analysis(library, earlier.id)).status is Status.UNREADABLE:
            return False
        self._count(take, stored[0].student_id, analysis)
        return True

    def _complete(self, earlier: Present, take: Incoming, student_id: int | None) -> None:
        """Importing again adds nothing, but brings back lost audio and names a student who was unknown."""
        if not earlier.id:
            return
        if not self._library.audio.path(take.audio).is_file():
            self._library.audio.put(take.file.read())
        if earlier.student_id is None and student_id is not None:
            with self._library.operation(tr(_CAPTION), group=self._group):
                set_student(self._library, earlier.id, student_id)
            same = self._present[take.audio]
            same[same.index(earlier)] = replace(earlier, student_id=student_id)

    def _save(self) -> None:
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        fingerprints, self._fingerprints = self._fingerprints, []
        if batch:
            ids = add_takes(self._library, batch, tr(_CAPTION), group=self._group)
            added = {row: words for row, words in zip(ids, fingerprints, strict=True) if row}
            find_copies(self._library, added, tr(_CAPTION), self._group)


def _among_newcomers(sender: Sender, newcomers: dict[int, str], known: dict[Alias, int]) -> int | None:
    """By account where there is one; by name, unless that student is known by another account."""
    alias = sender.alias
    if alias and known.get(alias) in newcomers:
        return known[alias]
    taken = {student for other, student in known.items() if alias and other.kind is alias.kind}
    return next((s for s, name in newcomers.items() if s not in taken and same_name(name, sender.name)), None)


def _shown(sender: Sender, take: Incoming) -> str:
    """A take without a student keeps the name that it came under, for whoever settles it."""
    return take.file.name if sender.label in take.file.name else f"{sender.label} – {take.file.name}"
