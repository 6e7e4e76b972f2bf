"""Moving up, leaving, archiving and merging."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from fluency_desktop.cli.lookup import class_called
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes import assignments, classes, merging, students
from fluency_desktop.library.classes.aliases import Alias, AliasKind, add_alias, aliases_of_class
from fluency_desktop.library.classes.moving_up import Afterwards, move_students
from fluency_desktop.library.grading.grades import decide, grade_sheet, record_export
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes.records import NewTake, add_takes, list_takes
from fluency_desktop.library.upkeep import erasure
from fluency_desktop.library.upkeep.backup import back_up_automatically
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, contents


@pytest.fixture
def group(library):
    return add_class_with_takes(library, [2, 3, 4])


def export(library, assignment_id):
    sheet = grade_sheet(library, assignment_id)
    record_export(library, sheet, sheet.grades)
    return grades(library, assignment_id)


def grades(library, assignment_id):
    return {g.student.name: (g.score, g.text) for g in grade_sheet(library, assignment_id).grades}


def names(listed):
    return [found.name for found in listed]


@pytest.mark.parametrize("afterwards", Afterwards)
def test_moving_leaves_last_years_grades_whole(library, group, afterwards):
    strict = anchor_sets.create_set(library, "Strict", dict(zip(group.takes, [1, 2, 3], strict=True)))
    anchor_sets.activate(library, strict, [group.id])
    exported, before = export(library, group.week), contents(library)
    new = move_students(library, [s.id for s in group.students[:2]], group.id, "8B", afterwards)
    assert (students.list_students(library, new.id), new.anchor_set_id) == (group.students[:2], strict)
    assert grades(library, group.week) == exported
    assert names(classes.list_classes(library)) == ["7B"] * (afterwards is not Afterwards.ARCHIVE) + ["8B"]
    staying = group.students[2:] if afterwards is Afterwards.LEAVE else group.students
    assert students.list_students(library, group.id) == staying
    library.undo()
    assert contents(library) == before


def test_a_students_growth_goes_on_from_last_years_class(library, group):
    student = group.students[0]
    new = move_students(library, [student.id], group.id, "8B", Afterwards.ARCHIVE)
    week = assignments.assign_sentences(library, new.id, "Week 1", group.sentences)
    add_takes(
        library,
        [NewTake(audio=b"a", analysis=analysis_near(4), student_id=student.id, assignment_id=week.id)],
    )
    trend = ClassGrowth(library, new.id, Metric.FLUENCY).trend_of_all_years(library, student.id)
    assert [round(point.value) for point in trend.points] == [2, 4]


def test_next_years_class_may_have_the_same_name_and_the_old_one_can_come_back(library, group):
    with pytest.raises(LibraryError, match="in 7B already"):
        move_students(library, [group.students[0].id], group.id, "7b", Afterwards.STAY)
    new = move_students(library, [group.students[0].id], group.id, "7B", Afterwards.ARCHIVE)
    assert classes.list_classes(library) == [new]
    assert [c.id for c in classes.list_classes(library, also=group.id)] == [new.id, group.id]
    assert assignments.last_handed_in(library) is None
    assert classes.bring_back_class(library, group.id).name == "7B (2)"


def test_the_command_line_finds_an_archived_class_until_another_has_its_name(library, group):
    classes.archive_class(library, group.id)
    assert class_called(library, "7b").id == group.id
    new = classes.add_class(library, "7B")
    assert class_called(library, "7b") == new


def test_one_who_left_is_set_no_more_work_and_outlasts_their_new_class(library, group):
    first = group.students[0]
    new = move_students(library, [first.id], group.id, "7C", Afterwards.LEAVE)
    later = assignments.add_assignment(library, group.id, "Week 2")
    assert assignments.students_of_assignment(library, later.id) == group.students[1:]
    before = grades(library, group.week)
    erasure.erase(library, erasure.plan_class_erasure(library, new.id))
    assert (students.former_students(library, group.id), grades(library, group.week)) == ([first], before)
    assert not students.list_students(library, None)
    students.join_class(library, first.id, group.id)
    assert students.list_students(library, group.id) == group.students


def test_one_who_was_in_a_class_by_mistake_leaves_no_trace(library, group):
    club = classes.add_class(library, "Club")
    students.join_class(library, group.students[0].id, club.id)
    students.leave_class(library, [group.students[0].id], club.id)
    assert not students.former_students(library, club.id)


def test_deleting_a_student_names_their_archived_class_too(library, group):
    move_students(library, [group.students[0].id], group.id, "8B", Afterwards.ARCHIVE)
    assert erasure.plan_student_erasure(library, group.students[0].id).classes == ("8B", "7B")


def student_columns(library):
    with library.reading() as connection:
        tables = schema.tables(connection)
    sql = "SELECT name FROM pragma_table_info(?) WHERE name LIKE '%student%'"
    return [(table, column) for table in tables for column in library.column(sql, [table])]


def test_a_merge_loses_no_row_of_either_and_can_be_undone(library, group):
    club = add_class_with_takes(library, [5], "Club")
    kept, duplicate = group.students[0], club.students[0]
    students.update_student(library, replace(duplicate, number="4217", email="amara@example.org"))
    assignments.choose_students(library, club.week, [duplicate.id])
    anchor_sets.create_set(library, "Mine", {club.takes[0]: 5})
    add_alias(library, duplicate.id, Alias(AliasKind.CANVAS, "41"))
    decide(library, club.week, grade_sheet(library, club.week).grades, Choice.OWN_SCORE, 4.5)
    exported = [export(library, week) for week in (group.week, club.week)]
    before = contents(library)

    def rows(*ids):
        marks = ", ".join("?" * len(ids))
        return {
            table: library.value(f"SELECT count(*) FROM {table} WHERE {column} IN ({marks})", ids)
            for table, column in student_columns(library)
            if table != "student_aliases"
        }

    theirs = rows(kept.id, duplicate.id)
    assert merging.likeliest_first(library, kept)[0] == (students.get_student(library, duplicate.id), True)
    merged = merging.merge_students(library, kept.id, duplicate.id)
    assert (merged.number, merged.email, rows(kept.id)) == ("4217", "amara@example.org", theirs)
    assert aliases_of_class(library, club.id)[Alias(AliasKind.CANVAS, "41")] == kept.id
    assert [grades(library, week) for week in (group.week, club.week)] == exported
    assert not grade_sheet(library, club.week).moved
    assert_sound(library)
    library.undo()
    assert contents(library) == before


@pytest.mark.parametrize("keeps_the_reader", [True, False])
def test_of_two_exported_grades_the_one_that_rests_on_takes_stands(library, group, keeps_the_reader):
    reader = group.students[2]
    ghost = students.add_student(library, group.id, reader.name + "x")
    absent = [grade for grade in grade_sheet(library, group.week).grades if grade.student == ghost]
    decide(library, group.week, absent, Choice.MISSING_AS_LOWEST)
    earned = export(library, group.week)[reader.name]
    assert merging.graded_twice(library, reader.id, ghost.id) == ["Week 1"]
    merged = merging.merge_students(library, *[reader.id, ghost.id][:: 1 if keeps_the_reader else -1])
    [grade] = [grade for grade in grade_sheet(library, group.week).grades if grade.student == merged]
    assert (grade.score, grade.text) == (grade.exported.score, grade.exported.grade) == earned
    assert 1 in library.column("SELECT score FROM exported_grades WHERE student_id = ?", [merged.id])


def test_deleting_a_merged_student_takes_the_duplicate_out_of_the_backups(library, group):
    back_up_automatically(library)
    merged = merging.merge_students(library, group.students[0].id, group.students[1].id)
    assert len(list_takes(library, student_id=merged.id)) == 2
    erasure.erase(library, erasure.plan_student_erasure(library, merged.id))
    [path] = library.backups.glob("*.sqlite")
    with closing(sqlite3.connect(path)) as copy:
        assert copy.execute("SELECT name FROM students").fetchall() == [(group.students[2].name,)]


def test_an_id_that_an_earlier_release_let_two_have_is_found(library, group):
    with library.operation() as operation:
        operation.execute("UPDATE students SET number = '4217' WHERE id != ?", [group.students[0].id])
    listed = students.list_students(library, group.id)
    assert merging.sharing_an_id(library, listed) == tuple(listed[1:])
    students.update_student(library, replace(listed[1], name="Bao N."))
    merging.merge_students(library, listed[1].id, listed[2].id)
    assert not merging.sharing_an_id(library, students.list_students(library, group.id))
