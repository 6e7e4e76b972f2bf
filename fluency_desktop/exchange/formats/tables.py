"""The one reader of users' tables: CSV with any usual separator and encoding, workbooks and pasted text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr, tr_count

MAX_MEGABYTES = 20
MAX_ROWS = 100_000
MAX_UNPACKED_BYTES = 5 * MAX_MEGABYTES * 2**20  # of a workbook or a document, which are zips
_MAX_SHEET_CELLS, _LAST_SHEET_LINE = 5_000_000, 2**20
_HEADER_SEARCH_ROWS = 30
_SAMPLE_CHARACTERS = 50_000
_SEPARATORS = ",;\t|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# For each column that a reader wants, the headings that people give it.
Columns = Mapping[str, Collection[str]]


class TableError(FluencyError):
    """The file cannot be read as the table that was asked for."""


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet numbers it
    cells: tuple[str, ...]  # as written, with any spaces around them

    def get(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def width(self) -> int:
        return max((index + 1 for index, cell in enumerate(self.cells) if cell.strip()), default=0)

    def columns(self, wanted: Columns) -> dict[str, int]:
        """Where this row has each of the columns, whose headings are given as their `heading_key`."""
        keys = [heading_key(cell) for cell in self.cells]
        present = set(keys)
        return {
            name: keys.index(key)
            for name, known in wanted.items()
            if (key := next((key for key in known if key in present), None))
        }


class Header(NamedTuple):
    position: int  # among the table's rows
    columns: dict[str, int]


class Record(NamedTuple):
    line: int
    values: dict[str, str]  # every column that was asked for; "" where it is empty or absent


class Table(NamedTuple):
    name: str  # of its file, for messages
    rows: list[Row]  # without the empty ones
    separator: str = ""  # none for a workbook
    sheet: str = ""

    def header(self, columns: Columns) -> Header | None:
        """The early row that names most of these columns; titles above it are passed over."""
        wanted = {name: [heading_key(heading) for heading in known] for name, known in columns.items()}
        best: Header | None = None
        for position, row in enumerate(self.rows[:_HEADER_SEARCH_ROWS]):
            found = row.columns(wanted)
            # A title such as “Students” looks like a heading, but the real ones follow it at once.
            follows = best is not None and position == best.position + 1
            if len(found) + follows > len(best.columns if best else ()):
                best = Header(position, found)
        return best

    def records(self, columns: Columns, required: Sequence[str] = (), prose: str = "") -> list[Record]:
        """The rows under the header. If `prose` is the last column, it may hold unquoted separators."""
        header = self.header(columns)
        missing = [name for name in required if not header or name not in header.columns]
        if missing or not header:
            raise TableError(
                tr(
                    "“{name}” has no column headed “{missing}”. Start it with a row of headings: {headings}.",
                    name=self.name,
                    missing=(missing or list(columns))[0],
                    headings=", ".join(columns),
                )
            )
        heading_row = self.rows[header.position]
        width, records = heading_row.width, []
        for row in self.rows[header.position + 1 :]:
            if row.cells == heading_row.cells:
                continue
            if self.separator and row.width > len(heading_row.cells):
                if header.columns.get(prose) != width - 1:
                    raise self.too_many_values(row, width)
                rest = self.separator.join(row.cells[width - 1 : row.width])
                row = Row(row.line, (*row.cells[: width - 1], rest))
            records.append(Record(row.line, {name: row.get(header.columns.get(name)) for name in columns}))
        return records

    def too_many_values(self, row: Row, headings: int) -> TableError:
        return TableError(
            tr_count(
                headings,
                "“{name}”, line {line}, has {values} values under {count} heading. "
                "Put double quotes around any value that has “{separator}” in it.",
                "“{name}”, line {line}, has {values} values under {count} headings. "
                "Put double quotes around any value that has “{separator}” in it.",
                name=self.name,
                line=row.line,
                values=row.width,
                separator=self.separator,
            )
        )


def read_table(path: Path, columns: Columns) -> Table:
    """`columns` picks the sheet of a workbook, or the separator of a text file."""
    return table_from_bytes(read_limited(path), columns, path.name)


def read_sheets(path: Path, columns: Columns) -> list[Table]:
    """A workbook's visible sheets, those with the best headings first; or the one table of a text file."""
    return _tables(read_limited(path), columns, path.name)


def table_from_bytes(data: bytes, columns: Columns, name: str) -> Table:
    return _tables(data, columns, name)[0]


def _tables(data: bytes, columns: Columns, name: str) -> list[Table]:
    if data.startswith(_WORKBOOK_SIGNATURES):
        return sorted(_sheets(data, name), key=lambda sheet: (-_headings(sheet, columns), not sheet.rows))
    return [parse_table(decode_text(data, name), columns, name)]


def parse_table(text: str, columns: Columns, name: str) -> Table:
    if declared := re.match(r'"?sep=(.)"?[,;]*(?=[\r\n])', text):
        return Table(name, _rows(text[declared.end() :], declared[1], name), declared[1])
    trials = [Table(name, _rows(text[:_SAMPLE_CHARACTERS], s, name, strict=False), s) for s in _SEPARATORS]
    separator = max(trials, key=lambda trial: (_headings(trial, columns), _evenness(trial))).separator
    return Table(name, _rows(text, separator, name), separator)


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise TableError(
            tr("“{name}” cannot be opened: {cause}.", name=path.name, cause=error.strerror)
        ) from error
    if len(data) > MAX_MEGABYTES * 2**20:
        raise TableError(
            tr(
                "“{name}” is larger than {most} MB. Split it into smaller files.",
                name=path.name,
                most=MAX_MEGABYTES,
            )
        )
    return data


def decode_text(data: bytes, name: str) -> str:
    import chardet

    # Spreadsheets save in Unicode or a Windows code page, never in those of DOS or the old Macintosh.
    guess = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)
    if guess["encoding"] is None or "\0" in (text := data.decode(guess["encoding"], "replace")):
        raise TableError(
            tr("“{name}” is not a text file or a workbook. Save it as “CSV UTF-8” or as xlsx.", name=name)
        )
    return text.removeprefix("\ufeff")


def heading_key(heading: str) -> str:
    """The same for “Last Name”, “last_name” and “LASTNAME:”."""
    return "".join(c for c in unicodedata.normalize("NFKD", heading[:200]).casefold() if c.isalnum())


def _headings(table: Table, columns: Columns) -> int:
    return len(header.columns) if (header := table.header(columns)) else 0


def _evenness(table: Table) -> tuple[int, bool]:
    """How many rows the separator cuts alike. A comma is also punctuation, so it loses a tie."""
    widths = Counter(len(row.cells) for row in table.rows if len(row.cells) > 1)
    count = max(widths.values(), default=0)
    return (count, table.separator != ",") if 2 * count >= len(table.rows) else (0, table.separator == "\t")


def _rows(text: str, separator: str, name: str, *, strict: bool = True) -> list[Row]:
    # The closing mark ends up inside a cell only when a quote was left open and swallowed the rest.
    reader = csv.reader(io.StringIO(f"{text}\n\0", newline=""), delimiter=separator)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return rows
            if (row := Row(line, tuple(map(_unwrapped, cells)))).width:
                rows.append(row)
            if len(rows) > MAX_ROWS:
                raise _too_many_rows(name)
            line = reader.line_num + 1
        line = rows[-1].line
    except csv.Error:
        pass
    if strict:
        raise TableError(
            tr(
                "“{name}”, line {line}, opens a double quote that is never closed. Close or remove it.",
                name=name,
                line=line,
            )
        )
    return rows


def _unwrapped(cell: str) -> str:
    """Undoes quotes that follow a space, and the ="007" and '=x with which exports keep text as text."""
    if cell.endswith('"') and (wrapped := re.fullmatch(r'(?:=| +)"([^"]*)"', cell)):
        return wrapped[1]
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _sheets(data: bytes, name: str) -> list[Table]:
    """The visible ones."""
    unreadable = TableError(
        tr(
            "“{name}” is damaged, has a password, or is not a workbook. Save it again as xlsx or CSV.",
            name=name,
        )
    )
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise _too_many_rows(name)
        is_xlsx = any(part.filename == "xl/workbook.xml" for part in parts)
        # openpyxl finds no sheet in Excel's “Strict Open XML”.
        sheets = (is_xlsx and _xlsx_sheets(io.BytesIO(data), name)) or _other_sheets(io.BytesIO(data), name)
    except TableError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise unreadable from error
    if not sheets:
        raise unreadable
    return sheets


def _xlsx_sheets(file: io.BytesIO, name: str) -> list[Table]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def shown(cell: Any) -> str:
        if cell.value is None or cell.data_type == "e":
            return ""
        text = unescape(_cell_text(cell.value))
        # A format such as 00000 shows an id with its leading zeros.
        is_padded = cell.data_type == "n" and text.isdigit() and set(cell.number_format) == {"0"}
        return text.zfill(len(cell.number_format)) if is_padded else text

    def lines(sheet: Any) -> Iterator[tuple[str, ...]]:
        sheet.reset_dimensions()  # some programs state them wrongly
        return (tuple(map(shown, cells)) for cells in sheet.iter_rows())

    # It warns of each feature of Excel that it leaves out.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book,
    ):
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return [_sheet(lines(sheet), name, sheet.title) for sheet in visible]


def _other_sheets(file: io.BytesIO, name: str) -> list[Table]:
    """Of xls, ods and strict xlsx. Unlike openpyxl, calamine does not tell a cell's number format."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(file)

    def lines(title: str) -> Iterator[tuple[str, ...]]:
        grid = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
        return (tuple(map(_cell_text, values)) for values in grid)

    visible = (about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible)
    return [_sheet(lines(title), name, title) for title in visible]


def _sheet(lines: Iterable[tuple[str, ...]], name: str, title: str) -> Table:
    """Stops at the first line past a limit. Lines that are only formatted may run on to a sheet's end."""
    rows, cell_count = [], 0
    for line, cells in enumerate(lines, 1):
        cell_count += len(cells)
        is_filled = any(map(str.strip, cells))
        if line > (MAX_ROWS if is_filled else _LAST_SHEET_LINE) or cell_count > _MAX_SHEET_CELLS:
            raise _too_many_rows(name)
        if is_filled:
            rows.append(Row(line, cells))
    width = max((row.width for row in rows), default=0)
    if width * len(rows) > _MAX_SHEET_CELLS:
        raise _too_many_rows(name)
    return Table(name, [Row(line, (cells + ("",) * width)[:width]) for line, cells in rows], sheet=title)


def _cell_text(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        # Past 15 digits, the rest is an artefact of the binary number, where a spreadsheet shows zeros.
        return str(int(Decimal(f"{value:.15g}")))
    return str(value)


def _too_many_rows(name: str) -> TableError:
    return TableError(
        tr(
            "“{name}” is too large: a table can have {most} rows. Split it into smaller files.",
            name=name,
            most=MAX_ROWS,
        )
    )
