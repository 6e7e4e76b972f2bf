"""What a learner can practise, and their history of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from fluency_desktop.analysis.acoustic.fingerprint import Fingerprint
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.classes.assignments import (
    Assignment,
    assignments_of_student,
    get_assignment,
    list_assignments,
)
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.sentences import (
    StoredSentence,
    list_sentence_sets,
    sentences_of_assignment,
    sentences_of_set,
)
from fluency_desktop.library.classes.students import add_student, get_student, list_students
from fluency_desktop.library.storage.files import AudioSource
from fluency_desktop.library.storage.names import name_order
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.copies import find_copies
from fluency_desktop.library.takes.own_texts import keep_own_text, own_texts
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    get_analysis,
    get_take,
    sentence_of,
)
from fluency_desktop.library.takes.roll import load_roll, settle_turn
from fluency_desktop.translation import tr, tr_later

FIRST_LEARNER = tr_later("Me")
WEAKEST, OWN_TEXTS = "weakest", "own"
_WEAKEST_COUNT = 10
_MASTERED = 4.5
# Work handed in to a class is the teacher's to give back, so it is no part of a learner's own history.
_OWN = "assignment_id IS NULL OR assignment_id IN (SELECT id FROM assignments WHERE class_id IS NULL)"
_HISTORY = f"takes LEFT JOIN scores ON take_id = id WHERE student_id = ? AND ({_OWN})"


class Exercise(Struct, frozen=True):
    sentence: StoredSentence | None  # None: free speech
    assignment_id: int | None = None
    class_id: int | None = None  # of class work: an assignment of a class in this library

    @property
    def sentence_id(self) -> int | None:
        return self.sentence.id if self.sentence else None

    @property
    def time_limit(self) -> float | None:
        return self.sentence.time_limit if self.sentence else None

    @property
    def is_test(self) -> bool:
        """Timed class work, which is read once, unseen and unheard."""
        return bool(self.class_id and self.time_limit)

    @property
    def text(self) -> str | None:
        return self.sentence.text if self.sentence else None

    def prompt(self) -> Prompt | None:
        return self.sentence.prompt() if self.sentence else None


@dataclass(frozen=True)
class Collection:
    key: str  # "bundled:starter", "set:3", "homework:5", "class:7", OWN_TEXTS or WEAKEST
    name: str
    due: float | None = None
    is_to_do: bool = False  # class work of which the learner has read nothing

    @property
    def assignment_id(self) -> int | None:
        kind, _, number = self.key.partition(":")
        return int(number) if kind in ("homework", "class") else None

    @property
    def is_class_work(self) -> bool:
        return self.key.startswith("class:")


@dataclass(frozen=True)
class Learner:
    id: int
    name: str
    class_name: str | None  # None: a profile of their own


class PracticeTake(Record, frozen=True):
    id: int
    assignment_id: int | None
    text: str | None
    recorded: float
    status: Status
    flag: Flag | None
    value: float | None
    audio: str

    @property
    def score(self) -> float | None:
        """A take that is the demo played back is not the learner's own progress."""
        return None if self.flag else self.value


@dataclass(frozen=True)
class Standing:
    """A learner's scored takes at one text."""

    latest: PracticeTake
    best: float
    count: int


def list_learners(library: Library) -> list[Learner]:
    """Profiles first, then the students of each class in use, under the one that they joined last."""
    rows = library.query(
        """SELECT id, name, (
            SELECT classes.name FROM enrolments JOIN classes ON classes.id = class_id
            WHERE student_id = students.id AND NOT has_left AND NOT archived ORDER BY enrolments.id DESC
        ) AS class_name
        FROM students WHERE class_name NOT NULL OR id NOT IN (SELECT student_id FROM enrolments)"""
    )
    learners = [Learner(*row) for row in rows]
    return sorted(learners, key=lambda learner: (learner.class_name or "", name_order(learner.name)))


def is_unnamed(profile_name: str) -> bool:
    """Whether it still has the name that the app gave it, in English or in today's language."""
    return profile_name in (FIRST_LEARNER, tr(FIRST_LEARNER))


def learner_exists(library: Library, learner: int | None) -> bool:
    return bool(library.value("SELECT 1 FROM students WHERE id = ?", [learner]))


def has_practice(library: Library, learner: int) -> bool:
    """Whether the learner's pages would show any take or text of hers."""
    return bool(library.value(f"SELECT 1 FROM {_HISTORY} LIMIT 1", [learner]) or own_texts(library, learner))


def list_collections(library: Library, learner: int | None) -> list[Collection]:
    """The learner's class work, then homework, the newest at the top; the teacher's sets; the app's; hers."""
    scored = """SELECT assignment_id FROM take_details
        WHERE student_id = ? AND assignment_id NOT NULL AND result NOT NULL AND NOT set_aside"""
    class_work = assignments_of_student(library, learner or 0)[::-1]
    begun = set(library.column(scored, [learner])) if class_work else set()
    return [
        *(
            Collection(f"class:{a.id}", tr("For class · {name}", name=a.name), a.due, a.id not in begun)
            for a in class_work
        ),
        *(
            Collection(f"homework:{a.id}", tr("Homework · {name}", name=a.name), a.due)
            for a in list_assignments(library, None)[::-1]
        ),
        *(Collection(f"set:{found.id}", found.name) for found in list_sentence_sets(library)),
        *(Collection(f"bundled:{found.key}", tr(found.name)) for found in bundled_sets()),
        *([Collection(OWN_TEXTS, tr("My own texts"))] if own_texts(library, learner) else []),
        Collection(WEAKEST, tr("My weakest texts")),
    ]


def class_exercises(assignment: Assignment, sentences: Sequence[StoredSentence]) -> list[Exercise]:
    """An assignment without a text is free speech."""
    texts: Sequence[StoredSentence | None] = sentences or [None]
    return [Exercise(text, assignment.id, assignment.class_id) for text in texts]


def sentences_read(library: Library, assignment_id: int, learner: int | None) -> set[int | None]:
    """Of class work: the ids of those that have a score. The scores are the teacher's to give back."""
    roll = load_roll(library, assignment_id)
    turn, exercises = roll.turn_of(learner), class_exercises(roll.assignment, roll.sentences)
    return {e.sentence_id for place, e in enumerate(exercises) if turn and place not in turn.unread}


def exercises_of(
    library: Library,
    collection: Collection,
    standings: dict[str | None, Standing],
    learner: int | None = None,
) -> list[Exercise]:
    kind, _, name = collection.key.partition(":")
    if kind == "bundled":
        texts = next(found.texts for found in bundled_sets() if found.key == name)
        return [Exercise(StoredSentence(text, uid="")) for text in texts]
    if kind == OWN_TEXTS:
        return [Exercise(StoredSentence(text, uid="")) for text in own_texts(library, learner)]
    if kind == WEAKEST:
        return [exercise_of(library, standing.latest.id) for standing in weakest(standings)]
    if collection.is_class_work:
        return class_exercises(
            get_assignment(library, int(name)), sentences_of_assignment(library, int(name))
        )
    load = sentences_of_set if kind == "set" else sentences_of_assignment
    return [Exercise(sentence, collection.assignment_id) for sentence in load(library, int(name))]


def exercise_of(library: Library, take_id: int) -> Exercise:
    """What was being read in a take, with the teacher's edits if the sentence is still the same."""
    take = get_take(library, take_id)
    if sentence := sentence_of(library, take):
        return Exercise(sentence, take.assignment_id)
    return Exercise(StoredSentence(take.text, uid="") if take.text else None)


def history(library: Library, learner: int | None) -> list[PracticeTake]:
    """Oldest first."""
    return library.records(PracticeTake, f"{_HISTORY} ORDER BY recorded, id", [learner])


def standings(takes: Sequence[PracticeTake]) -> dict[str | None, Standing]:
    by_text: dict[str | None, list[PracticeTake]] = defaultdict(list)
    for found in takes:
        if found.score is not None:
            by_text[found.text].append(found)
    return {
        text: Standing(own[-1], max(found.value or 0 for found in own), len(own))
        for text, own in by_text.items()
    }


def weakest(found: dict[str | None, Standing]) -> list[Standing]:
    weak = [s for text, s in found.items() if text and (s.latest.score or 0) < _MASTERED]
    return sorted(weak, key=lambda standing: standing.latest.score or 0)[:_WEAKEST_COUNT]


def take_before(
    library: Library, learner: int | None, text: str | None, moment: float
) -> tuple[float, Analysis] | None:
    """The score and analysis of the learner's last scored take at this text."""
    source = f"{_HISTORY} AND text IS ? AND recorded < ? AND value NOT NULL AND flag IS NULL"
    for found in library.records(
        PracticeTake, f"{source} ORDER BY recorded DESC LIMIT 1", [learner, text, moment]
    ):
        return found.value or 0.0, get_analysis(library, found.id)
    return None


def _owner(library: Library, learner: int | None) -> int:
    if learner is not None and learner_exists(library, learner):
        return learner
    return (list_students(library, None) or [add_student(library, None, tr(FIRST_LEARNER))])[0].id


def save_text(library: Library, learner: int | None, text: str, instead_of: str | None = None) -> int:
    """Returns whose it became, as `save_practice` does."""
    with library.operation():
        owner = _owner(library, learner)
        keep_own_text(library, owner, text, instead_of)
    return owner


def save_practice(
    library: Library,
    learner: int | None,
    exercise: Exercise,
    audio: AudioSource,
    analysis: Analysis,
    *,
    uid: str,
    recorded: float,
    flag: Flag | None = None,
    file_name: str = "",
    fingerprint: Fingerprint | None = None,
    is_in_class: bool = False,
) -> int:
    """Returns whose it became: without a learner, the first profile's, which is made if need be.

    The take is kept even if its sentence or its homework was deleted while it was being read.
    One that the teacher records in class is a step of her undo.
    """

    def still(table: str, row: int | None) -> int | None:
        return row if library.value(f"SELECT 1 FROM {table} WHERE id = ?", [row]) else None

    caption = tr("Record {name}", name=get_student(library, learner or 0).name) if is_in_class else None
    with library.operation(caption):
        owner = _owner(library, learner)
        take = NewTake(
            audio=audio,
            analysis=analysis,
            student_id=owner,
            assignment_id=still("assignments", exercise.assignment_id),
            sentence_id=still("sentences", exercise.sentence_id),
            file_name=file_name,
            recorded=recorded,
            flag=flag,
            uid=uid,
        )
        [take_id] = add_takes(library, [take])
        if take_id and take.assignment_id:
            find_copies(library, {take_id: fingerprint})
            if is_in_class:
                settle_turn(library, take.assignment_id, owner, take_id)
    return owner
