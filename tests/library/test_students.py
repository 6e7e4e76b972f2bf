"""A student is one person, in as many classes as the years bring."""

from types import SimpleNamespace

import pytest

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.students import assignments_handed_in, join_class, list_students
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes.overview import student_progress
from fluency_desktop.library.takes.practice import list_learners
from fluency_desktop.library.takes.records import NewTake, add_takes, delete_takes, get_take, list_takes
from fluency_desktop.library.takes.review import Order, Selection, ordered_ids
from fluency_desktop.library.upkeep import erasure
from fluency_desktop.library.upkeep.backup import write_backup
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, set_analysis, sound


@pytest.fixture
def years(library):
    """The first student of 7B has gone on to 8B, and has a take in each."""
    old, new = add_class_with_takes(library, [2, 3]), add_class_with_takes(library, [], "8B")
    student = old.students[0]
    join_class(library, student.id, new.id)
    take = NewTake(audio=sound(99), analysis=analysis_near(4), student_id=student.id, assignment_id=new.week)
    return SimpleNamespace(old=old, new=new, student=student, take=add_takes(library, [take])[0])


def test_each_class_has_the_student_with_its_own_work(library, years):
    assert list_students(library, years.new.id) == [years.student]
    assert not list_students(library, None)
    assert [learner.class_name for learner in list_learners(library) if learner.id == years.student.id] == [
        "8B"
    ]
    for group, score in ((years.old, 2), (years.new, 4)):
        assert grade_sheet(library, group.week).grades[0].score == pytest.approx(score, abs=0.3)
        assert student_progress(library, group.id)[0].takes == 1
        assert assignments_handed_in(library, group.id)[years.student.id] == 1


def test_practice_is_scored_with_the_anchors_of_the_latest_class(library):
    old, new = add_class_with_takes(library, [3]), add_class_with_takes(library, [2, 3, 4, 5], "8B")
    strict = anchor_sets.create_set(library, "Strict", dict(zip(new.takes, [1, 2, 3, 4], strict=True)))
    anchor_sets.activate(library, strict, [new.id])
    [practice] = add_takes(
        library, [NewTake(audio=b"x", analysis=analysis_near(4), student_id=old.students[0].id)]
    )
    join_class(library, old.students[0].id, new.id)
    assert [get_take(library, row).score_anchor_set_id for row in (practice, old.takes[0])] == [strict, None]
    library.undo()
    assert get_take(library, practice).score_anchor_set_id is None


def test_deleting_a_class_keeps_those_who_are_in_another(library, years):
    plan = erasure.plan_class_erasure(library, years.old.id)
    assert (plan.student_ids, plan.takes) == ((years.old.students[1].id,), 2)
    erasure.erase(library, plan)
    assert [(take.id, take.student_id) for take in list_takes(library)] == [(years.take, years.student.id)]
    assert_sound(library)


def test_a_backup_is_named_even_if_every_student_of_the_class_stays(library, years, tmp_path):
    write_backup(library, tmp_path / "term.fluencybackup")
    plan = erasure.plan_class_erasure(library, years.new.id)
    assert (plan.student_ids, plan.staying, plan.takes) == ((), 1, 1)
    assert [backup.path.name for backup in plan.backups] == ["term.fluencybackup"]


def test_practice_is_listed_in_each_class_of_its_student(library, years):
    practice = add_takes(
        library, [NewTake(audio=b"x", analysis=analysis_near(4), student_id=years.student.id)]
    )
    for group in (years.old, years.new):
        assert ordered_ids(library, Selection(group.id, practice=True), Order()) == practice
    assert ordered_ids(library, Selection(years.new.id, practice=None), Order()) == [years.take, *practice]


def test_a_teachers_word_marks_outlast_measuring_again_and_go_with_their_take(library, years):
    with library.operation() as operation:
        operation.insert("word_marks", take_id=years.take, word=1, text="sister", mark="misread", created=0)
    marks = library.query("SELECT * FROM word_marks")
    set_analysis(library, years.take, analysis_near(2), None)
    assert library.query("SELECT * FROM word_marks") == marks
    delete_takes(library, [years.take])
    assert not library.query("SELECT * FROM word_marks")
    library.undo()
    assert library.query("SELECT * FROM word_marks") == marks
