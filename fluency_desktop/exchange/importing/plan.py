"""What an import would do: whose each take is, what must be asked, who is missing. It writes nothing."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import PurePosixPath

from fluency_desktop.analysis.records import Status
from fluency_desktop.exchange.formats.rosters.cells import natural_order
from fluency_desktop.exchange.formats.rosters.records import MAX_NAME_CHARACTERS
from fluency_desktop.exchange.importing.delivery import Delivery, HandedIn, Incoming
from fluency_desktop.exchange.importing.downloads import Clues, Origin, clues_in_download
from fluency_desktop.exchange.importing.enrolment import matcher_for
from fluency_desktop.exchange.importing.matching import Match, name_in, name_key, name_words, tidy
from fluency_desktop.exchange.importing.sources import Skipped
from fluency_desktop.library.classes import aliases
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.assignments import (
    assignment_by_uid,
    find_assignment,
    get_assignment,
    students_of_assignment,
)
from fluency_desktop.library.classes.classes import find_class, get_class, list_classes
from fluency_desktop.library.classes.students import Student, list_students
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr

_SAMPLE_TAKES = 200


class Answer(Enum):
    OPEN = "open"  # imported without a student, to be settled in Review
    NEW_STUDENT = "new"
    SKIP = "skip"


class Present(Record, frozen=True):
    """A take that the assignment has already."""

    id: int
    student_id: int | None
    audio: str
    source_key: str | None
    status: Status | None  # None: it was moved to another assignment, and is not to be tried again


def present_takes(library: Library, assignment_id: int | None) -> dict[str, list[Present]]:
    """By the name of their audio. With those that were moved away, which must not come in again."""
    found: dict[str, list[Present]] = {}
    source = """(SELECT id, student_id, audio, source_key, iif(assignment_id = ?1, status, NULL) AS status
        FROM takes WHERE assignment_id = ?1 OR moved_from = ?1)"""
    for take in library.records(Present, source, [assignment_id]):
        found.setdefault(take.audio, []).append(take)
    return found


class Destination:
    """A class and one of its assignments. Either may be yet to be made."""

    def __init__(self, library: Library, class_id: int | None, assignment_id: int | None) -> None:
        self.class_id, self.assignment_id = class_id, assignment_id
        self.students = list_students(library, class_id) if class_id else []
        self.asked = students_of_assignment(library, assignment_id) if assignment_id else self.students
        self.matcher = matcher_for(self.students)
        self.aliases = aliases.aliases_of_class(library, class_id, assignment_id) if class_id else {}
        unlisted = aliases.unlisted_students(library, class_id) if class_id else set()
        self.has_class_list = len(self.students) > len(unlisted)
        self.present = present_takes(library, assignment_id)
        self.title = ""
        if class_id and assignment_id:
            names = get_class(library, class_id), get_assignment(library, assignment_id)
            self.title = " · ".join(found.name for found in names)


@dataclass(eq=False)
class Sender:
    """The takes that come from one person, as far as their names show."""

    destination: Destination
    label: str  # as it is written in the download
    name: str  # what a new student would be called; "" where the files give no name
    alias: Alias | None
    suggestions: tuple[int, ...]
    answer: int | Answer  # a student's id, or what to do instead
    takes: list[Incoming] = field(default_factory=list)
    is_question: bool = False

    def source_key(self, take: Incoming) -> str:
        """Holds no name, since it outlives a correction of the student."""
        sender = self.alias.value if self.alias else self.label
        return f"{take.audio}:{hashlib.sha256(sender.encode()).hexdigest()[:12]}"

    def earlier_copy(self, take: Incoming, present: dict[str, list[Present]]) -> Present | None:
        """The same sound from another student is no copy: it is imported, and flagged."""
        key, is_anonymous = self.source_key(take), self.answer is Answer.OPEN and not self.name
        same = present.get(take.audio, [])
        mine = (other for other in same if other.source_key == key or other.student_id == self.answer)
        return next(mine, next((other for other in same if is_anonymous or other.student_id is None), None))

    def new_takes(self) -> list[Incoming]:
        """With those that are in already but could not be read, since they are tried again."""
        distinct = {take.audio: take for take in self.takes}.values()
        copies = ((take, self.earlier_copy(take, self.destination.present)) for take in distinct)
        return [take for take, copy in copies if not copy or copy.status is Status.UNREADABLE]


@dataclass
class Plan:
    class_name: str
    assignment_name: str
    destination: Destination  # of the recordings; a hand-in brings its own
    senders: list[Sender]
    skipped: list[Skipped]

    def questions(self) -> list[Sender]:
        return [sender for sender in self.senders if sender.answer is Answer.OPEN]

    def keep_answers(self, earlier: Plan) -> None:
        """Renaming the assignment makes a new plan, but is no reason to ask everything again."""
        given = {(s.takes[0], s.destination.class_id): s.answer for s in earlier.senders if s.is_question}
        for sender in self.senders:
            answer = given.get((sender.takes[0], sender.destination.class_id), Answer.OPEN)
            if answer in (Answer.SKIP, Answer.NEW_STUDENT, *(s.id for s in sender.destination.students)):
                sender.answer, sender.is_question = answer, True

    def missing(self) -> list[Student]:
        """Students who would still have nothing for their assignment."""
        missing = []
        for destination in dict.fromkeys(sender.destination for sender in self.senders):
            seen = {take.student_id for takes in destination.present.values() for take in takes}
            answers = {sender.answer for sender in self.senders if sender.destination is destination}
            missing += [s for s in destination.asked if s.id not in seen and s.id not in answers]
        return missing


def plan_import(library: Library, delivery: Delivery, class_name: str, assignment_name: str) -> Plan:
    school_class = find_class(library, class_name)
    assignment = school_class and find_assignment(library, school_class.id, assignment_name)
    destination = Destination(
        library, school_class.id if school_class else None, assignment.id if assignment else None
    )
    senders = _senders_of_recordings(delivery.recordings, destination)
    plan = Plan(class_name, assignment_name, destination, senders, list(delivery.skipped))
    _add_hand_ins(library, delivery.hand_ins, plan)
    _doubt_namesakes(plan.senders)
    for sender in plan.senders:
        _settle_from_earlier_import(sender)
        sender.is_question = sender.answer is Answer.OPEN
    return plan


def likeliest_class(library: Library, delivery: Delivery) -> int | None:
    """The one class that has more than half of those who sent these recordings, if there is one."""
    likely = []
    for found in list_classes(library):
        destination = Destination(library, found.id, None)
        senders = _senders_of_recordings(delivery.recordings[:_SAMPLE_TAKES], destination)
        if 2 * sum(isinstance(sender.answer, int) for sender in senders) > len(senders):
            likely.append(found.id)
    return likely[0] if len(likely) == 1 else None


def _senders_of_recordings(takes: Sequence[Incoming], destination: Destination) -> list[Sender]:
    clues = clues_in_download(take.file.path for take in takes)
    counts = Counter(folder for take in takes for folder in set(tidy(take.file.path).split("/")[:-1]))
    shared = {folder for folder, count in counts.items() if count == len(takes)}
    senders: dict[object, Sender] = {}
    for take, found in zip(takes, clues, strict=True):
        if found.origin is Origin.OTHER:
            sender = _by_path(found, shared, destination, PurePosixPath(take.file.path).name)
        elif found.is_anonymous or not found.name:
            sender = _by_id_alone(found, destination)
        else:
            alias = Alias(AliasKind(found.origin.value), found.id)
            sender = _by_account(found.name, alias, destination)
        # “Ann.m4a” and “Ann (1).m4a” may be two Anns, so each is asked about; an account or folder is one.
        is_one = sender.alias and (len(sender.suggestions) < 2 or sender.alias.kind is not AliasKind.NAME)
        folder = PurePosixPath(take.file.path).parent if sender.label in found.folders else take.file.path
        key = (sender.alias, sender.answer) if is_one else folder
        senders.setdefault(key, sender).takes.append(take)
    return list(senders.values())


def _by_account(name: str, alias: Alias, destination: Destination) -> Sender:
    """For a download or a hand-in that gives a whole name and an id."""
    match = destination.matcher.exact(name)
    numbered = [s.id for s in destination.students if s.number == alias.value and s.id in match.suggestions]
    if known := destination.aliases.get(alias):
        match = Match(known)
    elif alias.kind is AliasKind.CANVAS and len(numbered) == 1:
        match = Match(numbered[0])
    elif any(a.kind is alias.kind and s == match.person for a, s in destination.aliases.items()):
        # That student is known by another id, so this may be a namesake.
        match = Match(None, (match.person or 0,))
    return _sender(destination, name, natural_order(name), alias, match)


def _by_id_alone(clues: Clues, destination: Destination) -> Sender:
    """For blind marking, and for Canvas's quizzes, whose file names leave out all letters but English."""
    label, alias = f"{clues.name} {clues.id}".strip(), Alias(AliasKind(clues.origin.value), clues.id)
    if clues.is_anonymous and clues.origin is Origin.CANVAS:
        alias = Alias(AliasKind.NAME, label)  # no gradebook has that id
    match = Match(destination.aliases.get(alias) or min(destination.matcher.spelt(label), default=None))
    return _sender(destination, label, label if clues.name else "", alias, match)


def _by_path(clues: Clues, shared: set[str], destination: Destination, file_name: str) -> Sender:
    own_folders = [folder for folder in clues.folders if folder not in shared]
    texts = [*own_folders, clues.name, clues.stem, *(f for f in clues.folders if f in shared)]
    matches = {text: destination.matcher.within(text.removesuffix(".zip")) for text in texts if text}
    certain = {match.person: text for text, match in reversed(matches.items()) if match.person is not None}
    # The thing that was dropped is named for the class or the task more often than for a student.
    root = clues.folders[-1] if clues.folders and clues.folders[-1] in shared else None
    written = next((text for text in texts if text != root and name_in(text)), "")
    if not written and own_folders and name_words(own_folders[0]):
        written = own_folders[0]
    name = name_in(written) or written
    if len(certain) == 1 and not _is_contradicted(next(iter(certain)), [*own_folders, clues.name], matches):
        person, text = certain.popitem()
        return _sender(destination, text, name, Alias(AliasKind.NAME, name_key(name or text)), Match(person))
    likely = (person for text, match in matches.items() if text != root for person in match.suggestions)
    match = Match(None, tuple(dict.fromkeys([*certain, *likely])))
    alias = Alias(AliasKind.NAME, name_key(name)) if name else None
    # An earlier answer holds only while nobody else could be meant.
    if alias and (known := destination.aliases.get(alias)) and set(match.suggestions) <= {known}:
        match = Match(known)
    label = written if written in clues.folders or written == clues.name else ""
    return _sender(destination, label or file_name, natural_order(name), alias, match)


def _is_contradicted(person: int, owners: list[str], matches: dict[str, Match]) -> bool:
    """Whether a file that names one student seems to come from another's folder or account."""
    return any(
        found.suggestions and person not in found.suggestions for o in owners if (found := matches.get(o))
    )


def _sender(destination: Destination, label: str, name: str, alias: Alias | None, match: Match) -> Sender:
    name = tidy(name)[:MAX_NAME_CHARACTERS]
    is_new = name and not destination.has_class_list and not destination.matcher.near(name)
    answer = match.person or (Answer.NEW_STUDENT if is_new else Answer.OPEN)
    return Sender(destination, label, name, alias, match.suggestions, answer)


def _add_hand_ins(library: Library, hand_ins: Sequence[HandedIn], plan: Plan) -> None:
    destinations = {plan.destination.assignment_id: plan.destination}
    senders: dict[tuple[int, Alias], Sender] = {}
    for hand_in in hand_ins:
        contents = hand_in.contents
        assignment = assignment_by_uid(library, contents.assignment)
        if not assignment or assignment.class_id is None:
            reason = tr(
                "It is for “{assignment}”, which is not one of your assignments.",
                assignment=contents.assignment_name,
            )
            plan.skipped.append(Skipped(hand_in.path, reason))
            continue
        if assignment.id not in destinations:
            destinations[assignment.id] = Destination(library, assignment.class_id, assignment.id)
        # With the name, since a brother and a sister may share one profile.
        alias = Alias(AliasKind.PROFILE, f"{contents.learner} {name_key(contents.learner_name)}")
        sender = _by_account(contents.learner_name, alias, destinations[assignment.id])
        senders.setdefault((assignment.id, alias), sender).takes.extend(hand_in.takes)
    plan.senders += senders.values()


def _doubt_namesakes(senders: Sequence[Sender]) -> None:
    """Two accounts of one name cannot both be the one student who has it."""
    accounts = [
        (sender, (sender.destination, sender.alias.kind, sender.answer))
        for sender in senders
        if sender.alias
        and sender.alias.kind is not AliasKind.NAME
        and sender.alias not in sender.destination.aliases
    ]
    claims = Counter(claim for _, claim in accounts)
    for sender, claim in accounts:
        if claims[claim] > 1 and isinstance(sender.answer, int):
            sender.suggestions, sender.answer = (sender.answer,), Answer.OPEN


def _settle_from_earlier_import(sender: Sender) -> None:
    """Files that are all in already, under one student, need no second answer."""
    if isinstance(sender.answer, int):
        return
    copies = [sender.earlier_copy(take, sender.destination.present) for take in sender.takes]
    owners = {copy.student_id if copy else None for copy in copies}
    if len(owners) == 1 and (owner := owners.pop()):
        sender.answer = owner
