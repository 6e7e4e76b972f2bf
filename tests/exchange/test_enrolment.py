"""A student whom several class lists name is one person, and no id is given twice."""

import pytest
from msgspec.structs import replace

from fluency_desktop.exchange.formats.rosters import ListedStudent, parse_roster
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol
from fluency_desktop.exchange.importing.roster_notes import refused_id_lines
from fluency_desktop.library.classes.classes import archive_class, find_class
from fluency_desktop.library.classes.merging import merge_students
from fluency_desktop.library.classes.moving_up import Afterwards, move_students
from fluency_desktop.library.classes.students import (
    IdTakenError,
    add_student,
    enrolled_students,
    list_students,
    update_student,
)

ANN = ListedStudent("Ann Lee", "004217", "lee@example.org", "41")


def members(library, name):
    return list_students(library, find_class(library, name).id)


@pytest.mark.parametrize(
    ("entry", "is_ann"),
    [
        (ListedStudent("Ann Lee", "4217"), True),
        (ListedStudent("Anne Lee-Park", "004217"), True),
        (ListedStudent("LEE Ann", email="Lee@example.org"), True),
        (ListedStudent("Ann Lee", canvas_id="41"), True),
        (ListedStudent("Ann Lee"), False),
        (ListedStudent("Ann Lee", "5120"), False),
        (ListedStudent("Anna Lee", email="lee@example.org"), False),
    ],
)
def test_an_id_or_an_address_shows_that_two_classes_have_one_student(library, entry, is_ann):
    enrol(library, "7A", [ANN])
    assert enrol(library, "Club", [entry]) == Enrolment(1, 0, is_ann)
    assert (members(library, "Club") == members(library, "7A")) == is_ann
    assert enrol(library, "Club", [entry]) == Enrolment(0, 1)


def test_namesakes_at_the_same_place_on_two_lists_are_two_students(library):
    for class_name in "7A", "4B":
        assert enrol(library, class_name, [ListedStudent("Li Wei", "12")]) == Enrolment(1, 0)


def test_one_list_may_put_a_student_in_two_classes(library):
    enrol(
        library, "", parse_roster("Class,Name,ID\n7A,Ann Lee,4217\n7A,Bo Chan,4218\n7B,Ann Lee,4217").students
    )
    assert [student.name for student in enrolled_students(library)] == ["Ann Lee", "Bo Chan"]
    assert members(library, "7B") == members(library, "7A")[:1]


@pytest.mark.parametrize("class_name", ["7A", "7B"])
def test_an_id_that_another_has_is_left_out_and_the_teacher_is_told(library, class_name):
    enrol(library, "7A", [ANN])
    outcome = enrol(library, class_name, [ListedStudent("Bo Chan", "4217")])
    assert [(s.name, s.number) for s in enrolled_students(library)] == [
        ("Ann Lee", "004217"),
        ("Bo Chan", ""),
    ]
    assert refused_id_lines(outcome)[0] == "Bo Chan is left without the id 4217, since Ann Lee has it."


def test_an_id_cannot_be_typed_twice_but_each_class_has_its_own_roll_numbers(library):
    enrol(library, "7A", [ListedStudent("Ann Lee", "S-4217"), ListedStudent("Bo Chan", "2")])
    assert not enrol(library, "7B", [ListedStudent("Cy Dunn", "2")]).refused_ids
    (ann, _), [cy] = members(library, "7A"), members(library, "7B")
    with pytest.raises(IdTakenError, match="Ann Lee has the id S-4217"):
        update_student(library, replace(cy, number="s-4217"))
    with pytest.raises(IdTakenError, match="Bo Chan has"):
        update_student(library, replace(ann, number="02"))
    with pytest.raises(IdTakenError):
        add_student(library, None, "Di Fox", number="S-4217")


def test_next_years_list_renumbers_those_who_moved_up(library):
    enrol(library, "7A", [ListedStudent("Ann Lee", "1"), ListedStudent("Bo Chan", "2")])
    ids = [student.id for student in members(library, "7A")]
    move_students(library, ids, find_class(library, "7A").id, "8A", Afterwards.ARCHIVE)
    listed = [ListedStudent(name, str(n)) for n, name in enumerate(["Al Ray", "Ann Lee", "Bo Chan"], 1)]
    assert enrol(library, "8A", listed) == Enrolment(1, 2)
    assert [(s.id in ids, s.number) for s in members(library, "8A")] == [
        (False, "1"),
        (True, "2"),
        (True, "3"),
    ]


def test_a_list_under_an_archived_classs_name_starts_a_new_class(library):
    enrol(library, "7A", [ANN])
    archive_class(library, (old := find_class(library, "7A")).id)
    enrol(library, "7A", [ListedStudent("Bo Chan")])
    assert [student.name for student in members(library, "7A")] == ["Bo Chan"]
    assert [student.name for student in list_students(library, old.id)] == ["Ann Lee"]


@pytest.mark.parametrize("duplicate", [ListedStudent("Annie Park"), ListedStudent("李安", "9001")])
def test_a_list_does_not_bring_a_merged_duplicate_back(library, duplicate):
    enrol(library, "7A", [ANN, duplicate])
    merge_students(library, *(student.id for student in members(library, "7A")))
    assert enrol(library, "7A", [ANN, duplicate]) == Enrolment(0, 2)
    assert [(s.name, s.number) for s in enrolled_students(library)] == [("Ann Lee", "004217")]
