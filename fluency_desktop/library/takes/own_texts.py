"""The texts that a learner typed to read."""

from fluency_desktop.library.storage.store import Library

_ROW = "own_texts WHERE student_id = ? AND text = ?"


def own_texts(library: Library, learner: int | None) -> list[str]:
    """The newest first."""
    return library.column("SELECT text FROM own_texts WHERE student_id = ? ORDER BY id DESC", [learner])


def keep_own_text(library: Library, learner: int, text: str, instead_of: str | None = None) -> None:
    with library.operation() as operation:
        operation.executemany(f"DELETE FROM {_ROW}", [(learner, text), (learner, instead_of)])
        operation.insert("own_texts", student_id=learner, text=text)


def delete_own_text(library: Library, learner: int, text: str) -> None:
    """Her takes of it stay."""
    with library.operation() as operation:
        operation.execute(f"DELETE FROM {_ROW}", [learner, text])
