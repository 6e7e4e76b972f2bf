"""The window asks the library by name: its queries and transactions are the library's own."""

import ast
import re
from pathlib import Path

import pytest

import fluency_desktop

SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE FROM|WHERE|JOIN)\b")
RAW_ACCESS = {"operation", "reading", "query", "column", "columns", "value", "record", "records"}


def database_uses(source):
    """The lines with SQL, or with a call that reaches the database directly."""
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if (isinstance(node, ast.Constant) and SQL.search(str(node.value)))
        or (
            isinstance(node, ast.Attribute)
            and node.attr in RAW_ACCESS
            and ast.unparse(node.value).endswith("library")
        )
    ]


@pytest.mark.parametrize("source", ["with self._library.operation(): pass", "run(f'SELECT {x} FROM takes')"])
def test_the_check_finds_a_transaction_and_a_query(source):
    assert database_uses(source) == [1]


def test_the_window_has_no_sql_and_opens_no_transaction():
    found = {
        str(path): database_uses(path.read_text(encoding="utf-8"))
        for path in (Path(fluency_desktop.__file__).parent / "ui").rglob("*.py")
    }
    assert found
    assert {path: lines for path, lines in found.items() if lines} == {}
