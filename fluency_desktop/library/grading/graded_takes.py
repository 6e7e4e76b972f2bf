"""A take as a grade sees it, and which sentence it counts for."""

import json
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple, replace

from fluency_desktop.analysis.records import Status
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_in
from fluency_desktop.library.grading.rules import Rules
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.records import Take, list_takes


class Marks(Record, frozen=True):
    """What the app, the raters and the teacher made of a take. An export keeps them."""

    take_id: int
    student_id: int | None
    status: Status
    score: float | None  # the app's
    model: str
    anchor_set: str | None  # None: the bundled anchors
    anchor_set_version: int | None
    accuracy: float | None
    label: float | None
    override: float | None
    set_aside: bool
    marked: float | None


class GradedTake(Struct, frozen=True, gc=False):
    stored: Take
    marks: Marks

    @property
    def teachers_score(self) -> float | None:
        return self.marks.label if self.stored.override is None else self.stored.override

    @property
    def score(self) -> float | None:
        """The teacher's, else the app's."""
        return self.teachers_score or self.marks.score

    def worth(self, rules: Rules) -> float:
        """What a scored take brings to a grade. The teacher's own score is her last word on all of it."""
        return self.stored.override or rules.weighed(self.score or 0, self.marks.accuracy)

    @property
    def is_rescored(self) -> bool:
        """Whether her own score has changed, or another take was asked for, since the marks were kept."""
        return (self.stored.override, self.stored.set_aside) != (self.marks.override, self.marks.set_aside)

    @property
    def is_remarked(self) -> bool:
        """Whether she has changed her marks on its words since then."""
        return self.stored.marked != self.marks.marked

    def as_kept(self, marks: Marks) -> GradedTake:
        """As it was at an export, but with today's accuracy where she has marked its words since."""
        is_remarked = self.stored.marked != marks.marked
        return GradedTake(
            self.stored, replace(marks, accuracy=self.stored.accuracy) if is_remarked else marks
        )


def todays_takes(library: Library, assignment_id: int) -> list[GradedTake]:
    return as_graded(library, list_takes(library, assignment_id=assignment_id))


def as_graded(library: Library, takes: Iterable[Take]) -> list[GradedTake]:
    sets = {version.id: (version.name, version.version) for version in anchor_sets.list_versions(library)}

    def marks(take: Take) -> Marks:
        name, version = sets.get(take.score_anchor_set_id or 0, (None, None))
        apps = take.status, take.score, take.score_model or "", name, version, take.accuracy
        return Marks(take.id, take.student_id, *apps, take.label, take.override, take.set_aside, take.marked)

    return [GradedTake(take, marks(take)) for take in takes]


def kept_marks(library: Library, take_ids: Iterable[int]) -> dict[tuple[int, int | None], Marks]:
    """By take and student, since a take may have gone to another student."""
    source = "kept_scores WHERE take_id IN (SELECT value FROM json_each(?))"
    return {(m.take_id, m.student_id): m for m in library.records(Marks, source, [json.dumps([*take_ids])])}


def keep_marks(library: Library, takes: Iterable[GradedTake]) -> None:
    def row(take: GradedTake) -> tuple[object, ...]:
        now = take.stored
        return astuple(replace(take.marks, override=now.override, set_aside=now.set_aside, marked=now.marked))

    names = Marks.__struct_fields__
    with library.operation() as operation:
        operation.executemany(
            f"INSERT INTO kept_scores ({', '.join(names)}) VALUES ({', '.join('?' * len(names))}) "
            f"ON CONFLICT (take_id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names)}",
            [row(take) for take in takes],
        )


class Sorter:
    """Sorts takes by the sentence that they read. One that reads several is a take of each.

    Its text decides; the sentence that it is filed under does only if the text is none of theirs.
    """

    def __init__(self, texts: Sequence[StoredSentence]) -> None:
        self._texts = texts
        self._places: dict[tuple[int | None, str | None], list[int]] = {}

    def sort(self, takes: list[GradedTake]) -> tuple[list[list[GradedTake]], list[GradedTake]]:
        """The takes of each sentence, and those of none."""
        if not self._texts:
            return [takes], []
        groups: list[list[GradedTake]] = [[] for _ in self._texts]
        strays = []
        for take in takes:
            if (key := (take.stored.sentence_id, take.stored.text)) not in self._places:
                by_id = [place for place, sentence in enumerate(self._texts) if sentence.id == key[0]]
                self._places[key] = sentences_in(key[1] or "", self._texts) or by_id
            for place in self._places[key]:
                groups[place].append(take)
            if not self._places[key]:
                strays.append(take)
        return groups, strays
