"""Names that people type, and ids that travel between libraries."""

import unicodedata
from uuid import uuid4

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.translation import tr

MAX_NAME_CHARACTERS = 200


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())
    if not name:
        raise LibraryError(tr("The name is empty. Type one, and try again."))
    if len(name) > MAX_NAME_CHARACTERS:
        raise LibraryError(tr("The name is longer than {most} characters.", most=MAX_NAME_CHARACTERS))
    return name


def same_name(first: str, second: str) -> bool:
    first, second = (" ".join(unicodedata.normalize("NFC", name).split()) for name in (first, second))
    return first.casefold() == second.casefold()


def name_order(name: str) -> str:
    """Sorts Émile with Emil, and not after Zoe."""
    return unicodedata.normalize("NFKD", name).casefold()


def new_uid() -> str:
    return uuid4().hex
