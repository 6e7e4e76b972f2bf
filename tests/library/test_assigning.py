"""Whom an assignment is for, when it is due, and takes that came in for the wrong one."""

from datetime import date, datetime

import pytest

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.library.classes import assignments
from fluency_desktop.library.classes.assignments import students_of_assignment
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student, join_class
from fluency_desktop.library.grading.grades import grade_sheet, record_export
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes.lateness import IS_LATE, Timing
from fluency_desktop.library.takes.moving import destinations, move_takes
from fluency_desktop.library.takes.records import get_take, get_takes, set_comment
from fluency_desktop.library.upkeep import erasure
from fluency_desktop.messages.texts import count_texts
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, contents

OTHER = "We walk to school every day."


def as_read(_sound, choices):
    return Measured(analysis_near(4, choices[0].prompt.text), choices[0].sentence_id)


@pytest.fixture
def group(library):
    return add_class_with_takes(library, [2, 3, 4])


@pytest.fixture
def second(library, group):
    return assignments.assign_sentences(library, group.id, "Week 2", [StoredSentence(OTHER)]).id


def test_an_assignment_is_for_the_class_or_for_the_chosen(library, group, second):
    first, _, last = group.students
    assignments.choose_students(library, second, [last.id, first.id])
    newcomer = add_student(library, group.id, "Zed")
    assert students_of_assignment(library, second) == [first, last]
    assert [a.id for a in assignments.assignments_of_student(library, newcomer.id)] == [group.week]
    assignments.choose_students(library, second, None)
    assert students_of_assignment(library, second) == [*group.students, newcomer]
    with pytest.raises(LibraryError, match="at least one"):
        assignments.choose_students(library, second, [])


def test_work_that_was_handed_in_counts_though_its_student_is_not_chosen(library, group):
    assignments.choose_students(library, group.week, [group.students[0].id])
    assert students_of_assignment(library, group.week) == group.students


def test_deleting_the_only_chosen_student_does_not_set_it_for_everyone(library, group, second):
    assignments.choose_students(library, second, [group.students[0].id])
    erasure.erase(library, erasure.plan_student_erasure(library, group.students[0].id))
    assert students_of_assignment(library, second) == []


@pytest.mark.parametrize(
    ("recorded", "timing", "is_late"),
    [
        (datetime(2026, 3, 6, 23, 59), None, False),
        (datetime(2026, 3, 7, 0, 1), None, True),
        (datetime(2026, 3, 9), Timing.UNKNOWN, False),
        (datetime(2026, 3, 1), Timing.LATE, True),
    ],
)
def test_a_take_is_late_once_the_due_day_has_ended(library, group, recorded, timing, is_late):
    with library.operation() as operation:
        operation.update("takes", group.takes[0], recorded=recorded.timestamp(), timing=timing)
    assignments.set_due(library, group.week, date(2026, 3, 6))
    assert library.value(f"SELECT {IS_LATE} FROM take_details WHERE id = ?", group.takes[:1]) == is_late


def test_a_moved_take_is_measured_against_the_other_text_in_one_step(library, group, second):
    set_comment(library, group.takes[0], "Wrong week")
    sheet = grade_sheet(library, group.week)
    record_export(library, sheet, sheet.grades)
    before = contents(library)
    move_takes(library, group.takes[:1], second, as_read)
    take = get_take(library, group.takes[0])
    assert (take.assignment_id, take.text, take.comment) == (second, OTHER, "Wrong week")
    assert grade_sheet(library, second).grades[0].score == pytest.approx(4, abs=0.3)
    left = grade_sheet(library, group.week).grades[0]
    assert (left.takes, left.score, left.would_change) == ([], sheet.grades[0].score, True)
    assert_sound(library)
    library.undo()
    assert contents(library) == before


def test_a_take_can_join_the_same_file_in_another_assignment(library, group, second):
    move_takes(library, group.takes[:1], second, as_read)
    with library.operation() as operation:
        operation.execute("UPDATE takes SET source_key = 'same' WHERE id IN (?, ?)", group.takes[:2])
    move_takes(library, group.takes[1:2], second, as_read)
    assert library.column("SELECT source_key FROM takes WHERE assignment_id = ? ORDER BY id", [second]) == [
        "same",
        None,
    ]


def test_a_take_goes_only_to_a_class_of_its_student(library, group, second):
    other, takes = add_class_with_takes(library, [], "Club"), get_takes(library, group.takes[:1])
    assert [found.id for _, found in destinations(library, takes)] == [second]
    with pytest.raises(LibraryError, match="Amara Okafor is not in"):
        move_takes(library, group.takes[:1], other.week, as_read)
    join_class(library, group.students[0].id, other.id)
    assert [found.id for _, found in destinations(library, takes)] == [second, other.week]
    move_takes(library, group.takes[:1], other.week, as_read)
    assert library.column("SELECT class_id FROM fingerprints") == [other.id]


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (["Tom has a dog. It is big."], "1 passage"),
        (["“Are you cold?” Ann asked.", "He ran! Then he fell."], "2 passages"),
        (["We met Dr. Lee and J. K. Rowling at 8.30.", "1. We walk.", "“Stop!” she said."], "3 sentences"),
        (["I can run. I can hop.", "I can swim."], "1 passage and 1 sentence"),
        ([], "0 sentences"),
    ],
)
def test_a_passage_is_not_called_a_sentence(texts, said):
    assert count_texts(texts) == said
