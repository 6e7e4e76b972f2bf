import contextlib
import io
import re
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.exchange.formats import tables
from fluency_desktop.exchange.formats.tables import TableError, parse_table, read_table, table_from_bytes
from tests.classroom import zipped

COLUMNS = {"file": ["file"], "text": ["text", "sentence"]}
EXPECTED = [{"file": "a.wav", "text": "Hello, José"}, {"file": "b.wav", "text": "It’s fine"}]


def values(data):
    records = table_from_bytes(data, COLUMNS, "The list").records(COLUMNS, ["file"], prose="text")
    return [record.values for record in records]


def workbook(*sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for address, value in cells.items():
                sheet.write(address, value)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'file,text\na.wav,"Hello, José"\nb.wav,It’s fine',
        "file,text\ra.wav,Hello, José\rb.wav,It’s fine\r",
        "Week 1, class 7B\r\n\r\nFILE; Sentence\r\na.wav;Hello, José\r\n;\r\nb.wav;It’s fine\r\n",
        "sep=|\ntext|file\nHello, José|a.wav\nIt’s fine|b.wav\n",
        "File\tText\t\na.wav\tHello, José\t\nFile\tText\t\nb.wav\tIt’s fine\t\n",
    ],
)
def test_files_as_people_save_them_read_alike(text, encoding):
    assert values(text.encode(encoding)) == EXPECTED


def test_the_sheet_with_the_headings_is_read_and_whole_numbers_stay_whole():
    data = workbook({"A1": "Notes"}, {"B1": "Week 1", "B3": "File", "C3": "Text", "B5": 12, "C5": "Hi"})
    assert table_from_bytes(data, COLUMNS, "").records(COLUMNS) == [(5, {"file": "12", "text": "Hi"})]


def test_a_workbook_saved_as_strict_open_xml_is_read():
    usual = zipfile.ZipFile(io.BytesIO(workbook({"A1": "file", "B1": "text", "A2": "a.wav", "B2": "Hi"})))
    namespace = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    strict = {
        name: re.sub(namespace, rb"purl.oclc.org/ooxml/\1", usual.read(name)) for name in usual.namelist()
    }
    assert values(zipped(strict)) == [{"file": "a.wav", "text": "Hi"}]


def test_a_workbook_reads_as_excel_shows_it():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        hidden, sheet = book.add_worksheet(), book.add_worksheet()
        hidden.write_row("A1", ["file", "text"])
        sheet.activate()
        hidden.hide()
        sheet.write_column("A1", ["file", "one\r\ntwo"])
        sheet.write_formula("A3", '="a"&".wav"', None, "a.wav")
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
        sheet.write("AB4", 7, book.add_format({"num_format": "000"}))
        sheet.write("A4", date(2026, 2, 18), book.add_format({"num_format": "dd/mm/yy"}))
        sheet.write_blank("A1048576", None, book.add_format({"bold": True}))
    rows = table_from_bytes(file.getvalue(), COLUMNS, "").rows
    assert [[*filter(None, row.cells)] for row in rows] == [
        ["file"],
        ["one\r\ntwo"],
        ["a.wav"],
        ["2026-02-18", "007"],
    ]


def test_an_open_document_spreadsheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (map(cell.format, row) for row in [COLUMNS, *(record.values() for record in EXPECTED)])
    spaces = (
        f'xmlns:{s}="urn:oasis:names:tc:opendocument:xmlns:{s}:1.0"' for s in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {' '.join(spaces)}><office:body>"
        '<office:spreadsheet><table:table table:name="A">'
        + "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    assert (
        values(zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content}))
        == EXPECTED
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no column headed “file”"),
        (b'file,text\na.wav,"Hello\nb.wav,Hi\n', "line 2, opens a double quote"),
        (b"text,file\nHello, you,a.wav\n", "line 2, has 3 values under 2 headings"),
        (bytes(range(256)), "not a text file"),
        (b"PK\x03\x04 cut off", "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (b"\xd0\xcf\x11\xe0 cut off", "damaged"),
        (workbook({"A1": "file", "XFD1048576": "x"}), "too large"),
    ],
    ids=range(8),
)
def test_a_bad_table_names_its_fault(data, cause):
    with pytest.raises(TableError, match=cause):
        values(data)


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(TableError, match="100,000 rows"):
        parse_table("a\n" * 100_001, COLUMNS, "list")
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1)
    (tmp_path / "big.csv").write_bytes(b"a" * (2**20 + 1))
    with pytest.raises(TableError, match="larger than 1 MB"):
        read_table(tmp_path / "big.csv", COLUMNS)


@given(st.integers(0, 5000), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_gives_rows_or_a_message(position, noise):
    data = workbook({"A1": "file", "A2": "a.wav"})
    with contextlib.suppress(TableError):
        assert values(data[:position] + noise + data[position + len(noise) :]) == [
            {"file": "a.wav", "text": ""}
        ]
