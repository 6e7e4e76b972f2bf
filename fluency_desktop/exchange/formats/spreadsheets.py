"""Writes tables that Excel opens properly, and in which text never turns into a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fluency_desktop.exchange.formats.saving import saving

Cell = str | float | None
Rows = Sequence[Sequence[Cell]]  # the first holds the headings

_FORMULA = re.compile(r"\s*[=+@]|\s*-(?![\d.,]*$)|[\t\r]")
_WIDTHS = (9, 48)


def write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """With a byte-order mark, without which Excel misreads accents."""
    with saving(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([_csv_cell(cell) for cell in row] for row in rows)


def write_upload(path: Path, rows: Iterable[Sequence[str]], *, with_mark: bool) -> None:
    """For another program, which would keep an apostrophe as part of the text. Cells go as they are."""
    encoding = "utf-8-sig" if with_mark else "utf-8"
    with saving(path) as partial, partial.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)


def as_text(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write_workbook(path: Path, sheets: Mapping[str, Rows], opens_at: str | None = None) -> None:
    import xlsxwriter

    # Rows stream through scratch files: joined in memory, a large sheet would hold up the window.
    with saving(path) as partial, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        buffer = io.BytesIO()
        try:
            with xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": scratch}) as book:
                _add_sheets(book, sheets)
                if opens_at:
                    book.get_worksheet_by_name(opens_at).activate()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        partial.write_bytes(buffer.getvalue())


def _add_sheets(book: Any, sheets: Mapping[str, Rows]) -> None:
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#4f4de0"})
    decimals, text = book.add_format({"num_format": "0.00#"}), book.add_format({"num_format": "@"})
    for name, rows in sheets.items():
        sheet = book.add_worksheet(name)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell:
                    sheet.write_string(line, column, cell, text if line else heading)
                elif isinstance(cell, float | int):
                    sheet.write_number(line, column, cell, decimals if isinstance(cell, float) else None)
        for column, cells in enumerate(zip(*rows[:200], strict=True)):
            longest = max(len(cell) for cell in cells if isinstance(cell, str))
            sheet.set_column(column, column, min(max(longest + 3, _WIDTHS[0]), _WIDTHS[1]))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return as_text(cell)
    if isinstance(cell, float):
        return f"{cell:.3f}".removesuffix("0")
    return "" if cell is None else str(cell)
