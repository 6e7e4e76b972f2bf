import contextlib
import unicodedata

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.exchange.formats.rosters import ListedStudent, parse_roster, read_roster
from fluency_desktop.exchange.formats.tables import TableError

CLASS = [
    ListedStudent("José García", "007"),
    ListedStudent("Zoë O’Neil", "012"),
    ListedStudent("Ann Lee", "100"),
]
NAMES = [entry.name for entry in CLASS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Name,ID\nJosé García,007\nZoë O’Neil,012\nAnn Lee,100\n",
        "7B, autumn\r\n\r\nSTUDENT NAME;ID\r\nJosé García;007\r\n;\r\nZoë O’Neil;012\r\nAnn Lee;100",
        'Student,ID number\n"García, José",007\n"O’Neil, Zoë",012\n"Lee, Ann",100\nTotal,3\n',
        "Name,ID\nGarcía, José,007\nO’Neil, Zoë,012\nLee, Ann,100\n",
        "id\tlast_name\tfirst_name\n007\tGarcía\tJosé\n012\tO’Neil\tZoë\n100\tLee\tAnn\n",
        "Name;Vorname;Matrikelnummer\nGarcía;José;007\nO’Neil;Zoë;012\nLee;Ann;100\n",
        'Name,Surname,ID\nJosé,García,="007"\nZoë,O’Neil,="012"\n Ann\xa0,Lee,100\nAnn,Lee,100\n',
        "Nimi;Numero\nJosé García;007\nZoë O’Neil;012\nAnn Lee;100",
        "7B\n007\tJosé García\n012\tZoë O’Neil\n100\tAnn Lee\n",
    ],
)
def test_every_ordinary_roster_reads_the_same(text, encoding, tmp_path):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert read_roster(tmp_path / "roster.csv").students == CLASS


@pytest.mark.parametrize(
    "text",
    [
        "José García\nZoë O’Neil\n\nAnn Lee",
        "García, José\nO’Neil, Zoë\nLee, Ann",
        "Students\nName\nGarcía, José\nO’Neil, Zoë\nLee, Ann",
        "Class 7B\n1. José García\n2. Zoë O’Neil\n3) Ann Lee",
        "José García, Zoë O’Neil, Ann Lee",
        "José\tGarcía\nZoë\tO’Neil\nAnn\tLee",
        unicodedata.normalize("NFD", "José García\nZoë O’Neil\nAnn Lee"),
    ],
)
def test_pasted_lists(text):
    assert [entry.name for entry in parse_roster(text).students] == NAMES


def test_workbook_with_a_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "roster.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([["Class list"], [], ["Name", "ID"], *(entry[:2] for entry in CLASS)]):
            sheet.write_row(line, 0, row)
    assert read_roster(tmp_path / "roster.xlsx").students == CLASS


def test_gbk(tmp_path):
    (tmp_path / "roster.csv").write_bytes("学号,姓,名\n001,张,伟\n002,李,娜\n003,陶,喆\n".encode("gbk"))
    assert [entry.name for entry in read_roster(tmp_path / "roster.csv").students] == ["张伟", "李娜", "陶喆"]


def test_gradebooks_are_rosters():
    canvas = 'Student,ID,SIS User ID,Section,Week 1 (9)\n  Points Possible,,,,10\n"Lee, Ann",41,007,7B,\n'
    assert parse_roster(canvas + '"Student, Test",9,,7B,').students == [
        ListedStudent("Ann Lee", "007", canvas_id="41")
    ]
    moodle = "ID,Vollständiger Name,E-Mail-Adresse\nTeilnehmer/in12,Ann Lee,ann@example.org"
    assert parse_roster(moodle).students == [ListedStudent("Ann Lee", email="ann@example.org")]


def test_two_students_of_one_name_stay_two_and_odd_names_stay_text():
    names = ["Li Wei", "Li Wei", "=1+1", "<b>x"]
    assert [entry.name for entry in parse_roster("\n".join(["Name", *names])).students] == names
    assert [entry.name for entry in parse_roster("\n".join(names)).students] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,ID\n", "lists no students"),
        ("Name\nBOYS\nTotal: 0", "lists no students"),
        ("Name\n" + "x" * 200, "line 2.*too long"),
        ("Name\n" + "Ann\n" * 2001, "more than 2,000"),
    ],
    ids=range(4),
)
def test_a_roster_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(TableError, match=cause):
        parse_roster(text)


@given(
    st.lists(st.sampled_from(["Name", "ID", "last", ",", ";", "\t", "\n", '"', " ", "Ann", "7", "@", "\0"]))
)
def test_any_paste_gives_names_or_a_message(pieces):
    with contextlib.suppress(TableError):
        assert all(entry.name for entry in parse_roster("".join(pieces)).students)


@pytest.mark.parametrize(
    ("code_page", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Ким"]),
        ("cp1254", ["Ayşe Yılmaz", "Can Demir"]),
        ("cp1250", ["Michał Dąbrowski", "Anna Nowak"]),
        ("cp1250", ["Łukasz Wiśniewski", "Paweł Zieliński", "Michał Woźniak", "Elżbieta Kamińska"]),
        ("cp1250", ["Jiří Dvořák", "Lucie Nováková"]),
        ("cp1252", ["Ann Lee", "José Ruiz", "Bo Chan"]),
        ("cp1253", ["Γιώργος Παπαδόπουλος", "Μαρία Νικολάου"]),
        ("cp1256", ["محمد علي", "فاطمة حسن"]),
        ("cp932", ["山田太郎", "佐藤花子"]),
        ("cp949", ["김민수", "이서연"]),
    ],
)
def test_a_list_from_any_countrys_excel_is_read_on_any_computer(tmp_path, code_page, names):
    (path := tmp_path / "7B.csv").write_text("\n".join(["Name", *names]), encoding=code_page)
    assert [entry.name for entry in read_roster(path).students] == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rare_letters_in_a_unicode_list_are_meant(tmp_path, encoding):
    (path := tmp_path / "7B.csv").write_text("Þórður Guðnason\nPetr Veselý", encoding=encoding)
    assert [entry.name for entry in read_roster(path).students] == ["Þórður Guðnason", "Petr Veselý"]


def test_ids_keep_the_zeros_that_their_format_shows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "7B.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B2", ["Name", "Ann Lee", "Bo Kim"])
        sheet.write_column("C2", ["ID", 42], book.add_format({"num_format": "00000"}))
        sheet.write("C4", 42)
    assert [entry.number for entry in read_roster(tmp_path / "7B.xlsx").students] == ["00042", "42"]
