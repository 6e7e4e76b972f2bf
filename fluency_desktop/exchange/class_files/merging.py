"""Merges a class file into a library. What is missing is added, and nothing that is there is overwritten."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from fluency_desktop.analysis.stored import decode_analysis
from fluency_desktop.exchange.class_files.reading import Received
from fluency_desktop.exchange.class_files.records import REFERENCES, Row, StudentRow, TakeRow
from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.enrolment import Enrolment, give_id
from fluency_desktop.exchange.importing.known_students import known_students
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import aliases, students
from fluency_desktop.library.classes.aliases import Alias, AliasKind
from fluency_desktop.library.classes.assignments import assignment_by_uid, list_assignments
from fluency_desktop.library.classes.classes import SchoolClass, add_class, free_name, get_class, list_classes
from fluency_desktop.library.grading.situation import Situation
from fluency_desktop.library.storage.names import MAX_NAME_CHARACTERS, clean_name, new_uid, same_name
from fluency_desktop.library.storage.store import Library, Operation
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import analysis_columns, take_columns
from fluency_desktop.progress import Progress, unreported
from fluency_desktop.translation import tr

_GONE = 2**52  # an id that no row has, for a take or a decision that was deleted before the file was made
_GRADE = "assignment_id", "student_id"
_COMMENT = ("comment",)
# The teacher's work on a take, in groups of columns. One is taken whole, where there is none of it here and
# it cannot move an exported grade.
_WORK = (
    ("student_id",),
    ("override", "set_aside"),
    ("accepted",),
    _COMMENT,
    ("marked", "marked_words", "last_word"),
)


@dataclass
class Outcome:
    school_class: SchoolClass
    is_new: bool
    enrolment: Enrolment = field(default_factory=Enrolment)
    added: Counter[str] = field(default_factory=Counter)  # rows, by table
    completed: int = 0  # takes that were here, and gain a student, a score, a comment or marks
    differing: int = 0  # takes and grades that were settled otherwise here, and stay so

    @property
    def changes_nothing(self) -> bool:
        return not (self.is_new or self.enrolment.added or self.added.total() or self.completed)


class _Rehearsed(Exception):
    pass


def preview_merge(library: Library, received: Received) -> Outcome:
    """It is done and rolled back, so that it cannot differ from the real one."""
    with suppress(_Rehearsed), library.operation() as operation:
        outcome = _Merge(library, operation, received).run()
        raise _Rehearsed
    return outcome


def merge_class_file(library: Library, received: Received, progress: Progress = unreported) -> Outcome:
    """All or nothing, as one step of undo."""
    library.expect_audio(received.contents.sounds())
    for sound in received.sounds(progress):
        library.audio.put(sound)
    with library.operation(tr("Open the class {name}", name=received.contents.name)) as operation:
        for name in received.contents.sounds():
            operation.keep_audio(name)
        outcome = _Merge(library, operation, received).run()
        if outcome.is_new and received.anchors:
            set_id = anchor_sets.add_anchor_set(library, received.anchors)
            operation.update("classes", outcome.school_class.id, anchor_set_id=set_id)
    return outcome


class _Merge:
    def __init__(self, library: Library, operation: Operation, received: Received) -> None:
        self._library, self._operation, self._tables = library, operation, received.contents.tables
        self._ids: dict[str, dict[int, int]] = defaultdict(dict)  # by table, this library's for the file's
        uid, name = received.contents.uid, received.contents.name
        if known := library.value("SELECT id FROM classes WHERE uid = ?", [uid]):
            self._outcome = Outcome(get_class(library, known), is_new=False)
        else:
            # Another teacher's 7B may be other children.
            name = free_name(name, [other.name for other in list_classes(library)])
            self._outcome = Outcome(add_class(library, name, uid=uid), is_new=True)
        self._class_id = self._outcome.school_class.id

    def run(self) -> Outcome:
        tables = self._tables
        self._library.expect_audio(tables.audio())
        new = self._assignments()
        self._students()
        for goal in tables.goals:
            self._add("goals", self._here(goal) | {"class_id": self._class_id}, "class_id", "student_id")
        for chosen in tables.chosen_students:
            if chosen.assignment_id in new:
                self._add("chosen_students", self._here(chosen), *_GRADE)
        for absence in tables.absences:
            self._add("absences", self._here(absence), *_GRADE)
        for sentence in tables.sentences:
            self._ids["sentences"][sentence.id] = self._add(
                "sentences", self._here(sentence), "assignment_id", "uid"
            )
        self._takes()
        for copy in tables.copies:
            self._add("copies", self._here(copy), "take_id", "other_id")
        self._labels()
        for rules in tables.grade_rules:
            self._add("grade_rules", self._here(rules), "assignment_id")
        self._grades()
        return self._outcome

    def _assignments(self) -> set[int]:
        """Returns the file's ids of those that are new here."""
        new = set()
        taken = [other.name for other in list_assignments(self._library, self._class_id)]
        for row in self._tables.assignments:
            known = assignment_by_uid(self._library, row.uid)
            if known and known.class_id == self._class_id:
                self._ids["assignments"][row.id] = known.id
                continue
            if known:  # its homework file was tried out here, and stays somebody's practice
                self._operation.update("assignments", known.id, uid=new_uid())
            taken.append(free_name(clean_name(row.name), taken))
            values = self._here(row) | {"class_id": self._class_id, "name": taken[-1]}
            self._ids["assignments"][row.id] = self._add("assignments", values)
            new.add(row.id)
        return new

    def _students(self) -> None:
        library, ids, enrolment = self._library, self._ids["students"], self._outcome.enrolment
        own: dict[int, list[Alias]] = defaultdict(list)
        for alias in self._tables.student_aliases:
            own[alias.student_id].append(Alias(alias.kind, alias.value))
        ids |= self._known_students(own)
        enrolled = set(
            library.column("SELECT student_id FROM enrolments WHERE class_id = ?", [self._class_id])
        )
        for row in self._tables.students:
            if is_new := row.id not in ids:
                ids[row.id] = students.add_student(library, None, row.name, email=row.email, uid=row.uid).id
                is_unlisted = any(alias.kind is AliasKind.UNLISTED for alias in own[row.id])
                aliases.set_unlisted(library, ids[row.id], is_unlisted)
            elif students.get_student(library, ids[row.id]).uid != row.uid:
                aliases.add_alias(library, ids[row.id], Alias(AliasKind.MERGED, row.uid))
            if ids[row.id] in enrolled:
                enrolment.known += 1
                continue
            enrolled.add(ids[row.id])
            self._operation.insert(
                "enrolments", student_id=ids[row.id], class_id=self._class_id, has_left=row.has_left
            )
            give_id(library, ids[row.id], _listed(row), enrolment)
            enrolment.added += 1
            enrolment.elsewhere += not is_new
        for alias in self._tables.student_aliases:
            values = self._here(alias)
            is_own_uid = alias.value == students.get_student(library, values["student_id"]).uid
            if alias.kind is not AliasKind.UNLISTED and not is_own_uid:
                self._add("student_aliases", values, *values)

    def _known_students(self, own: dict[int, list[Alias]]) -> dict[int, int]:
        """By uid, through the merges of either library; or else as a class list would know them."""
        by_uid = aliases.students_known_as(self._library, AliasKind.MERGED)
        by_uid |= self._library.query("SELECT uid, id FROM students")
        known, others = {}, []
        for row in self._tables.students:
            uids = row.uid, *(alias.value for alias in own[row.id] if alias.kind is AliasKind.MERGED)
            if found := next((by_uid[uid] for uid in uids if uid in by_uid), None):
                known[row.id] = found
            else:
                others.append(row)
        for place, student in known_students(self._library, self._class_id, [*map(_listed, others)]).items():
            if student.id not in known.values():
                known[others[place].id] = student.id
        return known

    def _takes(self) -> None:
        analyses = {row.take_id: row for row in self._tables.analyses}
        marks = defaultdict(list)
        for mark in self._tables.word_marks:
            marks[mark.take_id].append(mark)
        for row in self._tables.takes:
            values = self._here(row)
            # Both teachers may have imported the same download.
            take_id = self._find("takes", values, "uid") or (
                row.source_key and self._find("takes", values, "assignment_id", "source_key")
            )
            if take_id:
                takes_marks = self._complete(take_id, row)
            else:
                analysis, version = decode_analysis(analyses[row.id].analysis), analyses[row.id].version
                take_id, takes_marks = self._add("takes", values | take_columns(analysis)), True
                self._add("analyses", analysis_columns(analysis) | {"take_id": take_id, "version": version})
            self._ids["takes"][row.id] = take_id
            for mark in marks[row.id] if takes_marks else ():
                self._add("word_marks", self._here(mark), "take_id", "word")

    def _complete(self, take_id: int, row: TakeRow) -> bool:
        """Returns whether the take is to get the file's marks on its words."""
        gained: dict[str, Any] = {}
        theirs, differs = self._here(row), False
        is_exported = self._library.value("SELECT 1 FROM kept_scores WHERE take_id = ?", [take_id])
        for group in _WORK:
            [ours] = self._library.query(f"SELECT {', '.join(group)} FROM takes WHERE id = ?", [take_id])
            values = tuple(theirs[column] for column in group)
            if not any(values) or values == ours:
                continue
            if any(ours) or (is_exported and group != _COMMENT):
                differs = True
            else:
                gained |= zip(group, values, strict=True)
        if gained:
            self._operation.update("takes", take_id, **gained)
        self._outcome.completed += bool(gained)
        self._outcome.differing += differs
        return "marked" in gained

    def _labels(self) -> None:
        """Every library has a “Teacher”, so a rater is known by their labels and not by their name."""
        raters, sql = self._ids["raters"], "SELECT rater_id FROM labels WHERE take_id = ? AND created = ?"
        missing = []
        for label in self._tables.labels:
            if rater_id := self._library.value(sql, [self._ids["takes"][label.take_id], label.created]):
                raters.setdefault(label.rater_id, rater_id)
            else:
                missing.append(label)
        for rater in self._tables.raters:
            if rater.id not in raters:
                name = f"{rater.name} ({self._outcome.school_class.name})"[:MAX_NAME_CHARACTERS]
                guests = (other for other in labels.list_raters(self._library) if same_name(other.name, name))
                raters[rater.id] = (next(guests, None) or labels.add_rater(self._library, name)).id
        for values in map(self._here, missing):
            self._add("labels", values, "take_id", "rater_id")
            labels.combine_labels(self._library, values["take_id"])

    def _grades(self) -> None:
        """A grade that was exported from this library keeps all that it rests on."""
        tables, takes = self._tables, self._ids["takes"]
        sql = (
            "SELECT assignment_id, student_id, grade FROM exported_grades "
            "WHERE assignment_id IN (SELECT id FROM assignments WHERE class_id = ?) ORDER BY id"
        )
        ours = {(a, student): grade for a, student, grade in self._library.query(sql, [self._class_id])}
        theirs = {_grade_of(self._here(row)): row.grade for row in tables.exported_grades}
        self._outcome.differing += sum(ours.get(key, grade) != grade for key, grade in theirs.items())
        for row in tables.grade_decisions:
            situation = msgspec.json.decode(row.situation, type=Situation)
            situation = replace(situation, takes=tuple(takes.get(take, _GONE) for take in situation.takes))
            values = self._here(row) | {"situation": msgspec.json.encode(situation).decode()}
            if _grade_of(values) not in ours:
                self._add("grade_decisions", values, *_GRADE)
                if same := self._find("grade_decisions", values, *_GRADE, "choice", "score"):
                    self._ids["grade_decisions"][row.id] = same
        for values in map(self._here, tables.exported_grades):
            if _grade_of(values) not in ours:
                self._add("exported_grades", values)
        for values in map(self._here, tables.standing_grades):
            if _grade_of(values) not in ours:
                self._add("standing_grades", values, *_GRADE)
        assignments = {take.id: self._ids["assignments"][take.assignment_id] for take in tables.takes}
        for kept in tables.kept_scores:
            values = self._here(kept)
            if (assignments[kept.take_id], values["student_id"]) not in ours:
                self._add("kept_scores", values, "take_id")

    def _here(self, row: Row) -> dict[str, Any]:
        """Its columns, with this library's ids."""
        values = asdict(row)
        values.pop("id", None)
        for column in values.keys() & REFERENCES.keys():
            if values[column] is not None:
                values[column] = self._ids[REFERENCES[column]].get(values[column], _GONE)
        return values

    def _find(self, table: str, values: dict[str, Any], *key: str) -> int | None:
        same = " AND ".join(f"{column} IS :{column}" for column in key)
        found: int | None = self._library.value(f"SELECT rowid FROM {table} WHERE {same}", values)
        return found

    def _add(self, table: str, values: dict[str, Any], *key: str) -> int:
        """Unless a row has the same values in the columns of `key`. Returns the id of whichever it is."""
        if key and (found := self._find(table, values, *key)):
            return found
        self._outcome.added[table] += 1
        return self._operation.insert(table, **values)


def _grade_of(values: dict[str, Any]) -> tuple[int, int]:
    return values["assignment_id"], values["student_id"]


def _listed(row: StudentRow) -> ListedStudent:
    return ListedStudent(row.name, row.number, row.email)
