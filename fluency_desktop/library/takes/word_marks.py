"""The teacher's marks on the words of a take. They are kept apart from the app's, and laid over them."""

import json
import time
from collections.abc import Callable, Iterable

from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.storage.word_figures import read_record
from fluency_desktop.translation import tr


def running_record(library: Library, take_id: int) -> RunningRecord:
    """Its `analysis`, `words` and `figures` are what pages, reports and exports show."""
    with library.reading() as connection:
        if record := read_record(connection, take_id):
            return record
    raise LibraryError(tr("This take is no longer in the library."))


def mark_words(library: Library, take_id: int, words: Iterable[int], mark: WordMark | None) -> None:
    """Words count from 0. None leaves them to the app again."""
    caption = tr("Mark a word") if mark else tr("Take a mark back")
    _change(library, take_id, caption, lambda record: record.with_mark(words, mark))


def set_last_word(library: Library, take_id: int, word: int | None) -> None:
    """The words after it were not reached. None leaves the end to the app again."""
    _change(library, take_id, tr("Mark the last word read"), lambda record: record.ending_at(word))


def clear_marks(library: Library, take_id: int) -> None:
    _change(library, take_id, tr("Take all your marks back"), lambda record: RunningRecord(record.found))


def _change(
    library: Library, take_id: int, caption: str, change: Callable[[RunningRecord], RunningRecord]
) -> None:
    with library.operation(caption) as operation:
        before = running_record(library, take_id)
        if (record := change(before)) == before:
            return
        words = [word.text for word in record.found.words]
        rows = {(number, words[number], mark.value) for number, mark in record.marks.items()}
        stored = set(library.query("SELECT word, text, mark FROM word_marks WHERE take_id = ?", [take_id]))
        # Never the same twice, since an exported grade tells by it that the marks have changed.
        now = max(
            time.time(), (library.value("SELECT marked FROM takes WHERE id = ?", [take_id]) or 0) + 1e-3
        )
        operation.executemany(
            "DELETE FROM word_marks WHERE take_id = ? AND word = ?",
            [(take_id, number) for number, _, _ in stored - rows],
        )
        operation.executemany(
            "INSERT INTO word_marks (take_id, created, word, text, mark) VALUES (?, ?, ?, ?, ?)",
            [(take_id, now, *row) for row in sorted(rows - stored)],
        )
        operation.update(
            "takes",
            take_id,
            marked=now if record.is_marked else None,
            marked_words=json.dumps(words) if record.is_marked else None,
            last_word=record.last_word,
        )
