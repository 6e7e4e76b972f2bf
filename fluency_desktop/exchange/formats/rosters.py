"""Class lists, as schools and teachers keep them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fluency_desktop.exchange.formats.tables import (
    Header,
    Row,
    Table,
    TableError,
    heading_key,
    parse_table,
    read_table,
)
from fluency_desktop.exchange.importing.matching import name_key, tidy
from fluency_desktop.translation import tr

MAX_STUDENTS = 2_000
MAX_NAME_CHARACTERS = 120

_HEADINGS = {
    "name": "full name, student name, name, student, pupil, pupil name, learner, learner name, display name, "
    "names, students, pupils, learners, student full name, name of student, student's name, sortable name, "
    "last first, vollständiger name, schüler, nombre completo, estudiante, alumno, nom complet, élève, "
    "nome completo, aluno, 姓名, 学生姓名, 学生, 氏名, 名前, 이름, 성명, фио",
    "first": "first name, given name, given names, forename, first, given, student first name, vorname, "
    "nombre, prénom, nome, 名, имя",
    "last": "last name, surname, family name, last, family, student last name, nachname, familienname, "
    "apellidos, apellido, nom, nom de famille, sobrenome, cognome, 姓, фамилия",
    "number": "student id, student number, student no, id number, sis user id, pupil id, learner id, "
    "admission number, roll number, roll no, matrikelnummer, 学号, 学籍番号, 학번, id, user id, number",
    "email": "email, email address, student email, mail, e-mail-adresse, correo, courriel, 邮箱, "
    "sis login id",
}
COLUMNS = {column: headings.split(", ") for column, headings in _HEADINGS.items()}
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "totals", "average", "合计"}
_LIST_MARK = re.compile(r"^(?:\d{1,3}[.)]\s*|[-*•]\s+)(?=\w)")


class ListedStudent(NamedTuple):
    name: str
    number: str = ""
    email: str = ""
    canvas_id: str = ""


def read_roster(path: Path) -> list[ListedStudent]:
    return _students(read_table(path, COLUMNS))


def parse_roster(text: str) -> list[ListedStudent]:
    return _students(parse_table(text, COLUMNS, tr("Pasted list")))


def natural_order(name: str) -> str:
    """“Lee, Ann” is Ann Lee; “Sam Hill, Jr.” is as it stands."""
    last, comma, first = (part.strip() for part in name.partition(","))
    is_suffix = heading_key(first) in ("jr", "sr", "ii", "iii", "iv")
    return _joined(first, last) if comma and not is_suffix and "," not in first else name


def _students(table: Table) -> list[ListedStudent]:
    header = table.header(COLUMNS)
    if header and header.columns.keys() & {"name", "first", "last"}:
        rows, read = table.rows[header.position + 1 :], _under_headings(table, header)
        rows = [row for row in rows if row.cells != table.rows[header.position].cells]
    elif header and len(header.columns) > 1:
        raise _no_names(table)
    else:
        rows, read = _without_headings(table)
    entries: dict[object, ListedStudent] = {}
    for row in rows:
        entry = read(row)
        if _is_no_student(entry.name):
            continue
        if len(entry.name) > MAX_NAME_CHARACTERS:
            raise TableError(
                tr(
                    "“{name}”, line {line}: “{start}…” is too long to be a name. "
                    "Put one student on each line.",
                    name=table.name,
                    line=row.line,
                    start=entry.name[:30],
                )
            )
        # Two rows of one name are two students, unless an id or an address shows them to be one.
        identity = entry.number or entry.email or entry.canvas_id or row.line
        entries.setdefault((name_key(entry.name), identity), entry)
        if len(entries) > MAX_STUDENTS:
            raise TableError(
                tr(
                    "“{name}” lists more than {most} students. Use one list a class.",
                    name=table.name,
                    most=MAX_STUDENTS,
                )
            )
    if not entries:
        raise TableError(tr("“{name}” lists no students. Put one name on each line.", name=table.name))
    return list(entries.values())


def _under_headings(table: Table, header: Header) -> Callable[[Row], ListedStudent]:
    headings = table.rows[header.position]
    keys = [heading_key(cell) for cell in headings.cells]
    column = dict(header.columns)
    # Beside a column of one part of the name, “Name” heads the other part.
    if (
        "name" in column
        and len(parts := column.keys() & {"first", "last"}) == 1
        and keys[column["name"]] == "name"
    ):
        beside = table.rows[header.position + 1 :]
        if not any(row.get(column[min(parts)]) in row.get(column["name"]).split() for row in beside):
            column["last" if "first" in parts else "first"] = column.pop("name")
    canvas = 1 if keys[:2] == ["student", "id"] and "section" in keys else None

    def read(row: Row) -> ListedStudent:
        if table.separator == "," and "name" in column and row.width > len(headings.cells):
            row = _with_comma_in(column["name"], row, len(headings.cells), table)
        name = natural_order(tidy(row.get(column.get("name"))))
        name = name or _joined(tidy(row.get(column.get("first"))), tidy(row.get(column.get("last"))))
        number, email = (tidy(row.get(column.get(key))) for key in ("number", "email"))
        if re.fullmatch(r"(?:Teilnehmer/in|Participante?) ?\d+", number):
            number = ""  # Moodle's number for one assignment, not for the student
        return ListedStudent(name, _whole(number), email if "@" in email else "", _whole(row.get(canvas)))

    return read


def _with_comma_in(column: int, row: Row, width: int, table: Table) -> Row:
    """Mends “Lee, Ann” typed without quotes."""
    cells = row.cells
    if row.width > width + 1 or not _is_name(row.get(column + 1)):
        raise table.too_many_values(row, width)
    return Row(row.line, (*cells[:column], f"{cells[column]},{cells[column + 1]}", *cells[column + 2 :]))


def _without_headings(table: Table) -> tuple[list[Row], Callable[[Row], ListedStudent]]:
    rows = [row for row in table.rows if not row.get(0).startswith(("#", "```"))]
    if len(rows) == 1 and sum(" " in cell.strip() for cell in rows[0].cells) > 2:
        rows = [Row(number, (cell,)) for number, cell in enumerate(rows[0].cells)]
    while len(rows) > 1 and _is_title(rows[0], rows[1:]):
        rows = rows[1:]

    def read(row: Row) -> ListedStudent:
        cells = [cell for cell in row.cells if cell.strip()]
        if len(cells) == 1:
            return ListedStudent(natural_order(_LIST_MARK.sub("", tidy(cells[0]))))
        names = [cell for cell in cells if _is_name(_LIST_MARK.sub("", cell.strip()))]
        others = [tidy(cell) for cell in cells if cell not in names]
        if not 0 < len(names) <= 2:
            raise _no_names(table)
        first, *rest = (_LIST_MARK.sub("", tidy(name)) for name in names)
        if rest and table.separator == "," and names[1].startswith(" "):
            name = natural_order(f"{first}, {rest[0]}")
        else:
            name = _joined(first, rest[0]) if rest else natural_order(first)
        number = max((cell for cell in others if "@" not in cell), key=len, default="")
        return ListedStudent(name, _whole(number), next((cell for cell in others if "@" in cell), ""))

    return rows, read


def _is_title(row: Row, below: list[Row]) -> bool:
    text = row.get(0)
    says_so = re.search(r"(?i)\b(class|roster|register|list|grade|period|year|group|term)\b|班|名单|:$", text)
    narrower = row.width == 1 and all(
        other.width > 1 and not other.cells[1].startswith(" ") for other in below
    )
    # Headings in a language that is not listed: words, where every row below has a number.
    heads_numbers = row.width > 1 and not _has_digit(row) and all(map(_has_digit, below))
    return bool(says_so) or narrower or heads_numbers


def _has_digit(row: Row) -> bool:
    return any(c.isdigit() for cell in row.cells for c in cell)


def _is_name(cell: str) -> bool:
    return any(c.isalpha() for c in cell) and not re.search(r"[\d@]", cell)


def _is_no_student(name: str) -> bool:
    key = heading_key(name)
    return not key or key in _NOT_STUDENTS or bool(re.match(r"(?i)total\b.*\d|#", name))


def _joined(first: str, last: str) -> str:
    if re.fullmatch("[\u3040-\u9fff\uac00-\ud7af]+", first + last):
        return last + first
    return f"{first} {last}".strip()


def _whole(number: str) -> str:
    return re.sub(r"^(\d+)[.,]0+$", r"\1", number)


def _no_names(table: Table) -> TableError:
    return TableError(
        tr(
            "“{name}” does not show which column holds the names. "
            "Head it “Name”, or head two columns “First name” and “Last name”.",
            name=table.name,
        )
    )
