"""Lists that are more than a column of names. In the texts, “/” starts a new line."""

import contextlib

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.exchange.formats.rosters import ListedStudent, parse_roster, read_roster
from fluency_desktop.exchange.formats.rosters.records import Doubt, Role, Why
from fluency_desktop.exchange.formats.tables import TableError
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol
from fluency_desktop.exchange.importing.roster_notes import notes
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.classes.students import list_students

FOUR = ["Ann Lee", "Bo Chan", "Cy Dunn", "Di Fox"]


def read(text, *roles, overruled=()):
    return parse_roster(text.replace(" / ", "\n"), [*map(Role, roles)], overruled)


def names(roster):
    assert not roster.doubt
    return [student.name for student in roster.students]


def classes(roster):
    assert not roster.doubt
    return {student.name: student.class_name for student in roster.students}


def left_out(roster):
    return {entry.spot.text: entry.left_out for entry in roster.entries if entry.left_out}


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title.strip("_"))
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return read_roster(path)


@pytest.mark.parametrize(
    "text",
    [
        "No,Name,No,Name / 1,Ann Lee,3,Cy Dunn / 2,Bo Chan,4,Di Fox",
        "No,Name,No,Name / 1,Ann Lee,4,Di Fox / 2,Bo Chan,5, / 3,Cy Dunn,,",
        "Name;;Name;;Name / Ann Lee;;Cy Dunn;;Di Fox / Bo Chan;;;;",
        "Name,Sex,Name.1,Sex.1 / Ann Lee,F,Cy Dunn,M / Bo Chan,M,Di Fox,F",
        "Surname,First name,Surname,First name / Lee,Ann,Dunn,Cy / Chan,Bo,Fox,Di",
        "Name;Vorname;;Name;Vorname / Lee;Ann;;Dunn;Cy / Chan;Bo;;Fox;Di",
        "BOYS,,GIRLS, / No.,Name,No.,Name / 1,Ann Lee,1,Cy Dunn / 2,Bo Chan,2,Di Fox",
        "Boys,Girls / Ann Lee,Cy Dunn / Bo Chan,Di Fox",
        "Table 1\tTable 2\tTable 3 / Ann Lee\tCy Dunn\tDi Fox / Bo Chan\t\t",
        "1,Ann Lee,3,Cy Dunn / 2,Bo Chan,4,Di Fox",
        "1,Ann,Lee,3,Cy,Dunn / 2,Bo,Chan,4,Di,Fox",
        "Ann Lee,F,Cy Dunn,M / Bo Chan,M,Di Fox,F",
        "Ann Lee,,Cy Dunn / Bo Chan,,Di Fox",
        "1. Ann Lee\t3. Cy Dunn / 2. Bo Chan\t4. Di Fox",
        "1. Ann Lee      3. Cy Dunn / 2. Bo Chan      4. Di Fox",
        "1 Ann Lee 3 Cy Dunn / 2 Bo Chan 4 Di Fox",
        "No    Name      No    Name / 1     Ann Lee   3     Cy Dunn / 2     Bo Chan   4     Di Fox",
        "No,Boys,No,Girls / 1,Ann Lee,1,Cy Dunn / 2,Bo Chan,2,Di Fox",
        "Boys' names,Girls' names / Ann Lee,Cy Dunn / Bo Chan,Di Fox",
        "Name (boys),Name (girls) / Ann Lee,Cy Dunn / Bo Chan,Di Fox",
        "Nro;Oppilas;Nro;Oppilas / 1;Ann Lee;3;Cy Dunn / 2;Bo Chan;4;Di Fox",
        "Ann Lee <a@example.org>; Bo Chan <b@example.org>; Cy Dunn <c@example.org>; Di Fox <d@example.org>",
    ],
)
def test_lists_side_by_side_are_all_read(text):
    assert (names(read(text)), notes(read(text))) == (FOUR, [])


def test_each_list_side_by_side_keeps_its_own_ids():
    for headings in ("ID,Name,ID,Name / ", ""):
        roster = read(f"{headings}1001,Ann Lee,1003,Cy Dunn / 1002,Bo Chan,1004,Di Fox")
        assert [student[:2] for student in roster.students] == [
            *zip(FOUR, map(str, range(1001, 1005)), strict=True)
        ]


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Name / BOYS / Ann Lee / Bo Chan / GIRLS / Cy Dunn / Di Fox", ["BOYS", "GIRLS"]),
        ("Boys (2): / Ann Lee / Bo Chan / -- Girls -- / Cy Dunn / Di Fox", ["Boys (2):", "-- Girls --"]),
        (
            "No,Name / Jungen, / 1,Ann Lee / 2,Bo Chan / Mädchen, / 1,Cy Dunn / 2,Di Fox",
            ["Jungen", "Mädchen"],
        ),
        ("Group A / Ann Lee / Bo Chan / Red team / Cy Dunn / Di Fox", ["Group A", "Red team"]),
        ("DOLPHINS / Ann Lee / Bo Chan / TIGERS / Cy Dunn / Di Fox", ["DOLPHINS", "TIGERS"]),
        (
            "Name,ID / Owls, / Ann Lee,101 / Bo Chan,102 / Foxes, / Cy Dunn,103 / Di Fox,104",
            ["Owls", "Foxes"],
        ),
        ("Owls / 1. Ann Lee / 2. Bo Chan / Foxes / 1. Cy Dunn / 2. Di Fox", ["Owls", "Foxes"]),
        ("RED HOUSE / Ann Lee / Bo Chan / Group two / Cy Dunn / Di Fox", ["RED HOUSE", "Group two"]),
        ("Male pupils / Ann Lee / Bo Chan / Late class / Cy Dunn / Di Fox", ["Male pupils", "Late class"]),
        (
            "Ann Lee / Bo Chan / Cy Dunn / Di Fox / Made by: J. Ray / Printed on 4 January 2027",
            ["Made by: J. Ray", "Printed on 4 January 2027"],
        ),
        ("A / Ann Lee / Bo Chan / C / Cy Dunn / Di Fox", ["A", "C"]),
        ("Name / Ann Lee / Bo Chan / Page 1 of 2 / NAME / Cy Dunn / Di Fox", ["Page 1 of 2", "NAME"]),
        ("Name / Ann Lee / Bo Chan / Cy Dunn / Di Fox / 4 students / Boys: 2", ["4 students", "Boys: 2"]),
        (
            "Hill School / Teacher: Mrs Ray / 04/01/2027 / Ann Lee / Bo Chan / Cy Dunn / Di Fox / Total 4",
            ["Hill School", "Teacher: Mrs Ray", "04/01/2027", "Total 4"],
        ),
        (
            "Teacher:,Mrs Ray / Name,ID / Ann Lee,11 / Bo Chan,12 / ,13 / Cy Dunn,14 / Di Fox,15 / Di Fox,15",
            ["Teacher:, Mrs Ray", "13", "Di Fox, 15"],
        ),
    ],
)
def test_what_is_no_student_is_left_out_and_named(text, skipped):
    roster = read(text)
    assert (names(roster), list(left_out(roster)), roster.classes) == (FOUR, skipped, [])


@pytest.mark.parametrize(
    "text",
    [
        "Ann / Bo / Cy",
        "ANN LEE / BO CHAN / SUKARNO",
        "Page Turner / Tom Form / Kelas Putra / Ann Green / Kim Young / Sam Total",
        "Ann F / Bo M / Cy F",
        "Pupil 1 / Pupil 2 / Student 3",
        "Amy Sum / 鲁班 / Sok Mean",
        "张伟 / 班超 / 李娜",
        "Name / Jo / Al / Ty",
    ],
)
def test_names_that_look_like_something_else_stay(text):
    assert names(read(text)) == text.removeprefix("Name / ").split(" / ")


def test_a_name_unlike_the_others_stays_but_is_pointed_out_and_the_teacher_has_the_last_word():
    text = "Ann Lee / Bo Chan / Dolphins / Cy Dunn / New / Di Fox"
    roster = read(text)
    odd, new = (next(e for e in roster.entries if e.spot.text == word) for word in ("Dolphins", "New"))
    assert (odd.is_odd, odd.left_out, new.left_out) == (True, None, Why.SUBHEADING)
    assert names(read(text, overruled={odd.spot, new.spot})) == [*FOUR[:3], "New", FOUR[3]]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee,F / Bo Chan,M",
        "Ann Lee, female / Bo Chan, male",
        "F\tAnn Lee / M\tBo Chan",
        "Ann,Lee,F / Bo,Chan,M",
        "LEE;Ann;F / CHAN;Bo;M",
        "Lee, Ann, F / Chan, Bo, M",
        "Name / Ann Lee,F / Bo Chan,M",
        "Ann Lee (F) / Bo Chan - m",
        "Ann Lee F / Bo Chan M",
        "1,Ann Lee,girl,03/04/2015,yes / 2,Bo Chan,boy,12/11/2014,no",
        "Ann Lee,A,87.5 / Bo Chan,B+,79.5",
        "Ann Lee,+44 7700 900123 / Bo Chan,+44 7700 900456",
        "Oppilas;Sukupuoli / Ann Lee;F / Bo Chan;M",
        "Kid,Sex,Age / Ann Lee,F,11 / Bo Chan,M,12",
        "Student name (last first),Parent / Ann Lee,Jo Lee / Bo Chan,Li Chan",
        "姓名 Name,性别 Sex / Ann Lee,女 / Bo Chan,男",
        "Name,Coming / Ann Lee,No / Bo Chan,No",
    ],
)
def test_sex_and_other_facts_stay_out_of_names_and_ids(text):
    roster = read(text)
    assert ([name.title() for name in names(roster)], {s.number for s in roster.students}) == (FOUR[:2], {""})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("张伟,男 / 李娜,女", [("张伟", ""), ("李娜", "")]),
        ("张,伟 / 李,娜", [("张伟", ""), ("李娜", "")]),
        ("Ann,L / Ann,M", [("Ann L", ""), ("Ann M", "")]),
        ("García López, José Luis / Pérez, Ana", [("José Luis García López", ""), ("Ana Pérez", "")]),
        ("Name;Sortable name / Ann Lee;Lee, Ann", [("Ann Lee", "")]),
        ("Ann,Ho / Bo,Chan", [("Ann Ho", ""), ("Bo Chan", "")]),
        ("007 Ann Lee / Bo Chan (012)", [("Ann Lee", "007"), ("Bo Chan", "012")]),
        ("1. Amy Sum / 2. Bo / 3.张伟 / 4 李娜", [("Amy Sum", ""), ("Bo", ""), ("张伟", ""), ("李娜", "")]),
        ("1、张伟 / （2）李娜", [("张伟", ""), ("李娜", "")]),
        ("Apellido 1;Apellido 2;Nombre / García;López;José", [("José García López", "")]),
        ("Ann Lee,Red / Bo Chan,Red / Cy Dunn,Blue / Di Fox,Red", [(name, "") for name in FOUR]),
    ],
)
def test_names_in_parts_and_with_ids(text, expected):
    roster = read(text)
    assert ([student[:2] for student in roster.students], roster.doubt) == (expected, None)


@pytest.mark.parametrize(
    "text",
    [
        "Class,Name / 7A,Ann Lee / 7A,Bo Chan / 4B,Cy Dunn / 4B,Di Fox",
        "Name;Klasse / Ann Lee;7A / Cy Dunn;4B / Bo Chan;7 a / Di Fox;4b",
        "Class,Name / 7A,Ann Lee / ,Bo Chan / 4B,Cy Dunn / ,Di Fox",
        "Name,Section / Ann Lee,7A / Bo Chan,7A / Cy Dunn,4B / Di Fox,4B",
        "Ann Lee,7A / Bo Chan,7A / Cy Dunn,4B / Di Fox,4B",
        "7A / Ann Lee / Bo Chan / 4B / Cy Dunn / Di Fox",
        "Class 7A (2) / Boys / Ann Lee / Girls / Bo Chan / Class 4B (2) / Cy Dunn / Di Fox",
        "Class:,7A / No,Name / 1,Ann Lee / 2,Bo Chan / Class:,4B / No,Name / 1,Cy Dunn / 2,Di Fox",
        "Hill School class 7A / Name / Ann Lee / Bo Chan / Hill School class 4B / Name / Cy Dunn / Di Fox",
        "Class 7A / Room 12 / Ann Lee / Bo Chan / Class 4B / Room 12 / Cy Dunn / Di Fox",
        "7A Girls / Ann Lee / 7A Boys / Bo Chan / Boys 4B / Cy Dunn / Di Fox",
        "Ann Lee 7A / Bo Chan (7A) / Cy Dunn 4B / Di Fox 4B",
        "No,7A,No,4B / 1,Ann Lee,1,Cy Dunn / 2,Bo Chan,2,Di Fox",
        "7A,4B / Ann Lee,Cy Dunn / Bo Chan,Di Fox",
        "7A,,4B, / No,Name,No,Name / 1,Ann Lee,1,Cy Dunn / 2,Bo Chan,2,Di Fox",
        "Class,Name,Class,Name / 7A,Ann Lee,4B,Cy Dunn / 7A,Bo Chan,4B,Di Fox",
    ],
)
def test_several_classes_are_kept_apart(text):
    assert classes(read(text)) == dict(zip(FOUR, ["7A", "7A", "4B", "4B"], strict=True))


def test_a_year_joins_the_class_only_where_the_class_alone_would_mix_them():
    assert read("Year,Class,Name / 7,A,Ann Lee / 8,A,Bo Chan / 8,B,Cy Dunn").classes == ["7 A", "8 A", "8 B"]
    assert read("Class,Section,Name / 7,A,Ann Lee / 7,B,Bo Chan").classes == ["7 A", "7 B"]
    assert read("Year,Class,Name / 7,7A,Ann Lee / 8,8A,Bo Chan").classes == ["7A", "8A"]


def test_one_class_only_suggests_a_name_and_groups_are_pointed_out():
    roster = read("Class,Name / 7A,Ann Lee / 7A,Bo Chan")
    assert (roster.students[0], roster.class_name) == (ListedStudent("Ann Lee"), "7A")
    text = "Name,Group / Ann Lee,Owls / Bo Chan,Owls / Cy Dunn,Foxes"
    assert (read(text).classes, "If “Group” names classes" in notes(read(text))[0]) == ([], True)
    assert read(text, "name", "class").classes == ["Owls", "Foxes"]
    canvas = "LastName,FirstName,ID,Section / Lee,Ann,41,7A / Chan,Bo,42,7B"
    assert [(s.name, s.canvas_id, s.class_name) for s in read(canvas).students] == [
        ("Ann Lee", "41", ""), ("Bo Chan", "42", ""),
    ]  # fmt: skip


def test_sheets_are_classes_unless_they_repeat_one_and_none_is_passed_over_silently(tmp_path):
    first, second = [["Name"], ["Ann Lee"], ["Bo Chan"]], [["Name"], ["Cy Dunn"]]
    roster = workbook(
        tmp_path / "a.xlsx", Notes=[["Bring pens"]], _7A=first, Oak=second, Spring=first, Empty=[]
    )
    assert classes(roster) == {"Ann Lee": "7A", "Bo Chan": "7A", "Cy Dunn": "Oak"}
    assert notes(roster) == ["The sheets Spring and Notes are not read."]
    assert classes(workbook(tmp_path / "b.xlsx", Boys=first, Girls=second)) == dict.fromkeys(FOUR[:3], "")
    assert workbook(tmp_path / "c.xlsx", _7A=first[1:], _4B=second[1:]).classes == ["7A", "4B"]


def test_each_class_is_made_and_one_undo_takes_all_back(library):
    students = read("Class,Name / 7A,Ann Lee / 7A,Bo Chan / 4B,Ann Lee / ,Di Fox").students
    assert enrol(library, "Others", students) == Enrolment(4, 0)
    found = {c.name: [s.name for s in list_students(library, c.id)] for c in list_classes(library)}
    assert found == {"4B": ["Ann Lee"], "7A": ["Ann Lee", "Bo Chan"], "Others": ["Di Fox"]}
    library.undo()
    assert not list_classes(library)


@pytest.mark.parametrize(
    "ids",
    [
        ["2.02311E+11"] * 3,
        ["2,02311E+11", "2,02311E+11", "2,02312e+11"],
        ["2E+11"] * 3,
        ["202311000000", "202311000000", "202312000000"],
        ["110101201503074000", "110101201503074000", "110101201411120000"],
        ["07-Jan", "07-Jan", "Feb-13"],
        ["########"] * 3,
    ],
)
@pytest.mark.parametrize("headings", ["Name;Student ID / ", ""])
def test_ids_that_excel_spoilt_are_dropped_and_merge_nobody(ids, headings):
    listed = ["Wei Li", "Wei Li", "Bo Chan"]
    roster = read(headings + " / ".join(map(";".join, zip(listed, ids, strict=True))))
    assert roster.students == [*map(ListedStudent, listed)]
    assert notes(roster)[0].startswith("3 ids are left out, since a spreadsheet")


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("2.02311000123E+11", "202311000123"), ("20,231,101", "20231101"), ("20231101.0", "20231101"),
        ("'007", "007"), ("12E45", "12E45"), ("20260000", "20260000"),
        ("11010120150307401X", "11010120150307401X"),
        ("1101012015030740", "1101012015030740"), ("N/A", ""), ("-", ""), ("0", ""),
    ],
)  # fmt: skip
def test_an_id_that_is_whole_is_kept(cell, number):
    roster = read(f"Name;ID / Ann Lee;{cell}")
    assert (roster.students[0].number, notes(roster)) == (number, [])


def test_long_ids_in_a_workbook_are_kept_as_far_as_excel_kept_them(tmp_path):
    rows = [["Name", "ID"], ["Ann Lee", 202311000123], ["Bo Chan", 1.10101201503074e17]]
    roster = workbook(tmp_path / "a.xlsx", A=rows)
    assert ([s.number for s in roster.students], len(roster.spoilt_ids)) == (["202311000123", ""], 1)


def test_an_id_of_several_students_is_nobodys():
    roster = read("Name,Number / Wei Li,1 / Bo Chan,1 / Wei Li,1 / Cy Dunn,2")
    assert [student.number for student in roster.students] == ["", "", "", "2"]
    assert "different students have the same one (1)" in notes(roster)[0]


def test_a_real_id_takes_the_place_of_a_rounded_one(library):
    enrol(library, "7B", [ListedStudent("Ann Lee", "2.02311E+11")])
    assert enrol(library, "7B", [ListedStudent("Ann Lee", "202311000123")]) == Enrolment(0, 1)
    assert list_students(library, list_classes(library)[0].id)[0].number == "202311000123"


@pytest.mark.parametrize(
    ("text", "doubt", "roles", "expected"),
    [
        ("Ann Lee,Cy Dunn / Bo Chan,Di Fox", Doubt.SEVERAL_NAMES, "name name", FOUR),
        ("Ann Lee,Jo Lee / Bo Chan,Li Chan", Doubt.SEVERAL_NAMES, "name", FOUR[:2]),
        ("José Luis;García López", Doubt.SEVERAL_NAMES, "first last", ["José Luis García López"]),
        ("Ann Lee,Owls / Bo Chan,Foxes", Doubt.SEVERAL_NAMES, "name ignore", FOUR[:2]),
        ("Lee,Ann,blue,tall / Chan,Bo,red,short", Doubt.SEVERAL_NAMES, "last first", FOUR[:2]),
        ("Name, / Ann Lee,Cy Dunn / Bo Chan,Di Fox", Doubt.SEVERAL_NAMES, "name name", FOUR),
        ("Name, / Ann,Lee / Bo,Chan", Doubt.SEVERAL_NAMES, "first last", FOUR[:2]),
        ("Họ,Tên / Nguyễn Văn,An", Doubt.SEVERAL_NAMES, "last first", ["An Nguyễn Văn"]),
        ("Name,Student / Ann Lee,Cy Dunn / Bo Chan,Di Fox", Doubt.SEVERAL_NAMES, "name name", FOUR),
        ("Name (English),Name (Chinese) / Wei Zhang,张伟", Doubt.SEVERAL_NAMES, "ignore name", ["张伟"]),
        (
            "Child,,Parent / First,Last,First,Last / Ann,Lee,Jo,Lee",
            Doubt.SEVERAL_NAMES,
            "first last",
            FOUR[:1],
        ),
        ("ID,Email / 1,a@example.org", Doubt.NO_NAMES, "id name", ["a@example.org"]),
    ],
)
def test_an_unclear_list_is_a_question_that_the_columns_answer(text, doubt, roles, expected):
    assert read(text).doubt is doubt
    assert names(read(text, *roles.split())) == expected


CELLS = [
    "",
    "Name",
    "ID",
    "Class",
    "No",
    "Ann Lee",
    "Bo",
    "F",
    "1",
    "007",
    "7A",
    "BOYS",
    "Total",
    "a@b.c",
    "2E+11",
]


@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6),
    st.lists(st.sampled_from([*Role]), max_size=3),
)
def test_no_row_is_dropped_without_a_word(rows, roles):
    with contextlib.suppress(TableError):
        roster = parse_roster("sep=;\n" + "\n".join(map(";".join, rows)), roles)
        filled = {line for line, row in enumerate(rows, 2) if any(row)}
        unnamed = filled - {entry.spot.line for entry in roster.entries}
        assert len(unnamed) == any(column.heading for column in roster.columns)
        assert all(student.name for student in roster.students)


@pytest.mark.parametrize(
    "text",
    [
        "7A / Name,ID / Ann Lee,1001 / Bo Chan,1002 / 7B / ID,Name / 1003,Cy Dunn / 1004,Di Fox",
        "Class 7A / First name;Last name;ID / Ann;Lee;1001 / Bo;Chan;1002 /  / "
        "Class 7B / Last name;First name;ID / Dunn;Cy;1003 / Fox;Di;1004",
        "Class 7A / Name,ID / Ann Lee,1001 / Bo Chan,1002 / "
        "Class 7B / No.,Student ID,Surname,First name,Sex / 1,1003,Dunn,Cy,M / 2,1004,Fox,Di,F",
        "Class,Name,ID / 7A,Ann Lee,1001 / 7A,Bo Chan,1002 / "
        "ID,Class,Student / 1003,7B,Cy Dunn / 1004,7B,Di Fox",
        "Group,Name,ID / 7A,Ann Lee,1001 / 7A,Bo Chan,1002 / "
        "Name,ID,Group / Cy Dunn,1003,7B / Di Fox,1004,7B",
        "7A / Name,ID / Ann Lee,1001 / Bo Chan,1002 / 7B / ID,Name / 1003,Dunn, Cy / 1004,Fox, Di",
        "7A / Name,ID / Ann Lee,1001 / Bo Chan,1002 / 7B / 1003,Cy Dunn / 1004,Di Fox",
        "Class 7A / Ann Lee\t1001 / Bo Chan\t1002 / Class 7B / 1003\tCy Dunn / 1004\tDi Fox",
        "Hill Lane / Class 7A / Name,ID / Ann Lee,1001 / Bo Chan,1002 /  / "
        "Hill Lane / Class 7B / Mary Poole / Name,ID / Cy Dunn,1003 / Di Fox,1004",
    ],
    ids=range(9),
)
def test_each_of_several_stacked_lists_is_read_by_its_own_columns(text):
    roster = read(text)
    assert not roster.doubt
    assert [(s.name, s.number, s.class_name) for s in roster.students] == [
        *zip(FOUR, ["1001", "1002", "1003", "1004"], ["7A", "7A", "7B", "7B"], strict=True)
    ]


def test_the_last_student_over_a_second_list_is_no_title():
    text = "7A / Name,ID / Ann Lee,1001 / Bo Chan, / 7B / Name,ID / Cy Dunn,1003 / Di Fox,1004"
    assert classes(read(text)) == dict(zip(FOUR, ["7A", "7A", "7B", "7B"], strict=True))


def test_a_student_whose_role_is_student_heads_no_list():
    assert names(read("Name,Role / " + " / ".join(f"{name},Student" for name in FOUR))) == FOUR


def test_each_sheet_is_read_by_its_own_headings(tmp_path):
    first = [["First name", "Surname", "ID"], ["Ann", "Lee", "1001"], ["Bo", "Chan", "1002"]]
    second = [["ID", "Surname", "First name"], ["1003", "Dunn", "Cy"], ["1004", "Fox", "Di"]]
    roster = workbook(tmp_path / "year.xlsx", _7A=first, _7B=second)
    assert classes(roster) == dict(zip(FOUR, ["7A", "7A", "7B", "7B"], strict=True))
