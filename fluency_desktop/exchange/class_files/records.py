"""What a class file holds. A field is named after its column, and an `id` holds only within its file."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.exchange.homework.packs import Name, TimeLimit, Uid
from fluency_desktop.library.classes.aliases import AliasKind
from fluency_desktop.library.grading.rules import Rules
from fluency_desktop.library.grading.situation import Choice, Situation
from fluency_desktop.library.growth.goals import MOST_WORDS_A_MINUTE
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.lateness import Timing

SUFFIX, VERSION = ".fluency-class", 1

Whole = Annotated[int, Meta(ge=0, le=2**53)]
Moment = Annotated[float, Meta(ge=0, le=2**33)]
Score = Annotated[float, Meta(ge=1, le=5)]


class Row(Struct, frozen=True, gc=False):
    pass


class StudentRow(Row, frozen=True):
    id: Whole
    uid: str
    name: Name
    number: str
    email: str
    has_left: bool


class AliasRow(Row, frozen=True):
    student_id: Whole
    assignment_id: Whole | None
    kind: AliasKind
    value: str


class GoalRow(Row, frozen=True):
    student_id: Whole | None
    due: Moment
    words_a_minute: Annotated[float, Meta(ge=1, le=MOST_WORDS_A_MINUTE)] | None
    accuracy: Annotated[float, Meta(ge=0, le=1)] | None
    fluency: Score | None
    us_grade: Whole | None
    first_month: Annotated[int, Meta(ge=1, le=12)]


class AssignmentRow(Row, frozen=True):
    id: Whole
    uid: str
    name: Name
    created: Moment
    time_limit: TimeLimit | None
    due: Moment | None
    is_for_some: bool


class ChosenRow(Row, frozen=True):
    assignment_id: Whole
    student_id: Whole


class AbsenceRow(ChosenRow, frozen=True):
    marked: Moment


class SentenceRow(Row, frozen=True):
    id: Whole
    uid: str
    assignment_id: Whole
    position: Whole
    text: str
    said_as: str
    pauses_after: str
    demo_audio: Uid | None
    demo_analysis: bytes | None

    def __post_init__(self) -> None:
        msgspec.json.decode(self.said_as, type=dict[int, str])
        msgspec.json.decode(self.pauses_after, type=list[int])


class TakeRow(Row, frozen=True):
    """Without the columns that follow from its analysis, its marks and its labels."""

    id: Whole
    uid: str
    student_id: Whole | None
    assignment_id: Whole
    sentence_id: Whole | None
    moved_from: Whole | None
    recorded: Moment
    timing: Timing | None
    audio: Uid
    file_name: str
    source_key: str | None
    flag: Flag | None
    stretch_start: float | None
    stretch_end: float | None
    override: Score | None
    comment: str
    accepted: Whole
    set_aside: bool
    marked: Moment | None
    marked_words: str | None
    last_word: Whole | None

    def __post_init__(self) -> None:
        msgspec.json.decode(self.marked_words or "[]", type=list[str])


class AnalysisRow(Row, frozen=True):
    take_id: Whole
    version: str
    analysis: bytes


class WordMarkRow(Row, frozen=True):
    take_id: Whole
    word: Whole
    text: str
    mark: WordMark
    created: Moment


class CopyRow(Row, frozen=True):
    take_id: Whole
    other_id: Whole | None
    start: float
    end: float


class RaterRow(Row, frozen=True):
    id: Whole
    name: Name


class LabelRow(Row, frozen=True):
    take_id: Whole
    rater_id: Whole
    value: Score
    created: Moment


class RulesRow(Row, frozen=True):
    assignment_id: Whole
    rules: str

    def __post_init__(self) -> None:
        msgspec.json.decode(self.rules, type=Rules).check()


class DecisionRow(Row, frozen=True):
    id: Whole
    assignment_id: Whole
    student_id: Whole
    situation: str
    choice: Choice
    score: Score | None

    def __post_init__(self) -> None:
        msgspec.json.decode(self.situation, type=Situation)


class ExportRow(Row, frozen=True):
    assignment_id: Whole
    student_id: Whole
    score: float
    grade: str
    exported: Moment


class StandingRow(RulesRow, frozen=True):
    student_id: Whole
    score: float
    points: float
    name: str
    decision_id: Whole | None


class KeptRow(Row, frozen=True):
    take_id: Whole
    student_id: Whole | None
    status: Status
    score: float | None
    model: str
    anchor_set: str | None
    anchor_set_version: Whole | None
    accuracy: float | None
    label: Score | None
    override: Score | None
    set_aside: bool
    marked: Moment | None


class Tables(Struct, frozen=True):
    students: list[StudentRow]
    assignments: list[AssignmentRow]
    student_aliases: list[AliasRow]
    goals: list[GoalRow]
    chosen_students: list[ChosenRow]
    absences: list[AbsenceRow]
    sentences: list[SentenceRow]
    takes: list[TakeRow]
    analyses: list[AnalysisRow]
    word_marks: list[WordMarkRow]
    copies: list[CopyRow]
    raters: list[RaterRow]
    labels: list[LabelRow]
    grade_rules: list[RulesRow]
    grade_decisions: list[DecisionRow]
    exported_grades: list[ExportRow]
    standing_grades: list[StandingRow]
    kept_scores: list[KeptRow]

    def audio(self) -> set[str]:
        return {take.audio for take in self.takes} | {s.demo_audio for s in self.sentences if s.demo_audio}


class ClassFile(Struct, frozen=True, tag_field="format", tag="fluency-class"):
    version: int
    uid: str
    name: Name
    has_anchors: bool  # otherwise the bundled ones are meant
    lost_audio: list[Uid]  # named by a row, but no longer in the library that wrote the file
    tables: Tables

    def sounds(self) -> list[str]:
        return sorted(self.tables.audio() - {*self.lost_audio})


# The table that each such field refers to.
REFERENCES = {
    "student_id": "students",
    "assignment_id": "assignments",
    "moved_from": "assignments",
    "sentence_id": "sentences",
    "take_id": "takes",
    "other_id": "takes",
    "rater_id": "raters",
    "decision_id": "grade_decisions",
}
