"""Carries out an import plan. The window and the command line both come here."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from fluency_desktop.analysis.measuring import Expected, Measure, expected, measure
from fluency_desktop.analysis.records import Status
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.importing.delivery import Incoming
from fluency_desktop.exchange.importing.enrolment import class_named
from fluency_desktop.exchange.importing.plan import Answer, Plan, Present, Sender, present_takes
from fluency_desktop.exchange.importing.sources import Skipped
from fluency_desktop.library.classes import aliases, sentences
from fluency_desktop.library.classes.assignments import (
    Assignment,
    add_assignment,
    find_assignment,
    get_assignment,
)
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import (
    NewAttempt,
    add_attempts,
    list_attempts,
    set_analysis,
    set_student,
)
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.wording import counted

SHARED_RECORDING = "The same recording was handed in for another student."
_DESCRIPTION = "Import recordings"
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
        details = {
            "without a score": len(self.unscored),
            "without a student": self.unclaimed,
            "in the library already": self.known,
            "skipped": len(self.skipped),
        }
        rest = ", ".join(f"{count:,} {what}" for what, count in details.items() if count)
        return f"Imported {counted(self.added, 'recording')}{f' ({rest})' if rest else ''}."


def run_import(
    library: Library,
    plan: Plan,
    texts: Sequence[StoredSentence] = (),
    progress: Progress = unreported,
    measure: Measure = measure,
) -> Report:
    """The recordings are of `texts`, which join the assignment, or without any of its own sentences."""
    earlier = plan.destination.assignment_id
    had_no_text = earlier and not sentences.sentences_of_assignment(library, earlier)
    report = _Import(library, plan, measure).run(texts, progress)
    if earlier and had_no_text and texts:
        measure_again(library, earlier, (), progress, measure)
    return report


def measure_again(
    library: Library,
    assignment_id: int,
    edited: Sequence[str] = (),
    progress: Progress = unreported,
    measure: Measure = measure,
) -> None:
    """After a change of sentences: the takes of those `edited`, by uid, and the takes that fitted none."""
    current = sentences.sentences_of_assignment(library, assignment_id)
    edited_ids = {sentence.id for sentence in current if sentence.uid in edited}
    takes = [
        take
        for take in list_attempts(library, assignment_id=assignment_id)
        if take.status is not Status.UNREADABLE
        and (take.text is None or take.status is Status.DIFFERENT_TEXT or take.sentence_id in edited_ids)
        and library.audio.path(take.audio).is_file()
    ]
    choices, group = [expected(library, sentence) for sentence in current], object()
    for done, take in enumerate(takes if choices else []):
        progress(done, len(takes))
        analysis, sentence_id, _ = measure(library.audio.existing(take.audio), choices)
        # What fits the new text no better is left as it was.
        if analysis.status is not Status.DIFFERENT_TEXT or take.status is Status.SCORED:
            with library.operation("Score against the new text", group=group):
                set_analysis(library, take.id, analysis, sentence_id)


class _Import:
    def __init__(self, library: Library, plan: Plan, measure: Measure) -> None:
        self._library, self._plan, self._measure = library, plan, measure
        self._report = Report(skipped=list(plan.skipped))
        self._batch: list[NewAttempt] = []
        self._batch_bytes = 0
        self._group = object()
        self._choices: dict[str, Expected] = {}
        self._present: dict[str, list[Present]] = {}

    def run(self, texts: Sequence[StoredSentence], progress: Progress) -> Report:
        senders = [sender for sender in self._plan.senders if sender.answer is not Answer.SKIP]
        total, done = sum(len(sender.takes) for sender in senders), 0
        for destination in dict.fromkeys(sender.destination for sender in senders):
            here = [sender for sender in senders if sender.destination is destination]
            is_main = destination is self._plan.destination
            with self._library.operation(_DESCRIPTION, group=self._group):
                assignment = self._assignment(destination.assignment_id)
                choices = self._sentences(assignment.id, texts if is_main else ())
                owners = {sender: self._student(sender, assignment) for sender in here}
            self._report.assignment = assignment
            self._choices = {sentence.uid: expected(self._library, sentence) for sentence in choices}
            self._present = present_takes(self._library, assignment.id)
            try:
                for sender in here:
                    for take in sender.takes:
                        progress(done, total)
                        self._take(sender, take, owners[sender], assignment.id)
                        done += 1
            finally:
                self._save(assignment.id)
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

    def _student(self, sender: Sender, assignment: Assignment) -> int | None:
        if sender.answer is Answer.NEW_STUDENT:
            student_id = add_student(self._library, assignment.class_id, sender.name).id
            aliases.set_unlisted(self._library, student_id, True)
        elif isinstance(sender.answer, int):
            student_id = sender.answer
        else:
            return None
        if sender.alias and (sender.alias.kind is not aliases.AliasKind.NAME or sender.is_question):
            aliases.add_alias(self._library, student_id, sender.alias, assignment.id)
        return student_id

    def _take(self, sender: Sender, take: Incoming, student_id: int | None, assignment_id: int) -> None:
        report, earlier = self._report, sender.earlier_copy(take, self._present)
        if earlier:
            report.known += 1
            self._complete(earlier, take, student_id)
            return
        named = self._choices.get(take.sentence_uid or "")
        try:
            data = take.file.read()
            analysis, sentence_id, flag = self._measure(data, [named] if named else [*self._choices.values()])
        except FluencyError as error:
            report.skipped.append(Skipped(take.file.path, str(error)))
            return
        key = sender.source_key(take)
        self._present.setdefault(take.audio, []).append(Present(0, student_id, take.audio, key))
        self._batch_bytes += len(data)
        self._batch.append(
            NewAttempt(
                audio=data,
                analysis=analysis,
                student_id=student_id,
                assignment_id=assignment_id,
                sentence_id=sentence_id,
                file_name=take.file.name if student_id else _shown(sender, take),
                recorded=take.file.modified,
                flag=flag or take.flag,
                source_key=key,
            )
        )
        report.unclaimed += student_id is None
        report.unreadable += analysis.status is Status.UNREADABLE
        if analysis.status is Status.SCORED:
            report.scored += 1
        else:
            report.unscored.append(Skipped(take.file.path, analysis.message))
        if len(self._batch) >= _BATCH_TAKES or self._batch_bytes > _BATCH_BYTES:
            self._save(assignment_id)

    def _complete(self, earlier: Present, take: Incoming, student_id: int | None) -> None:
        """Importing again adds nothing, but brings back lost audio and names a student who was unknown."""
        if not earlier.id:
            return
        if not self._library.audio.path(take.audio).is_file():
            self._library.audio.put(take.file.read())
        if earlier.student_id is None and student_id is not None:
            with self._library.operation(_DESCRIPTION, group=self._group):
                set_student(self._library, earlier.id, student_id)
            same = self._present[take.audio]
            same[same.index(earlier)] = replace(earlier, student_id=student_id)

    def _save(self, assignment_id: int) -> None:
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        if not batch:
            return
        add_attempts(self._library, batch, _DESCRIPTION, group=self._group)
        with self._library.operation(_DESCRIPTION, group=self._group) as operation:
            operation.execute(
                "UPDATE attempts SET flag = :flag WHERE assignment_id = :id AND flag = '' AND audio IN ("
                "SELECT audio FROM attempts WHERE assignment_id = :id AND status = 'scored' "
                "GROUP BY audio HAVING count(DISTINCT student_id) > 1)",
                {"flag": SHARED_RECORDING, "id": assignment_id},
            )


def _shown(sender: Sender, take: Incoming) -> str:
    """A take without a student keeps the name that it came under, for whoever settles it."""
    return take.file.name if sender.label in take.file.name else f"{sender.label} – {take.file.name}"
