"""The three pictures that keep a learner's practice from classmates on a locked computer."""

import hmac
import secrets
import time
from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from fluency_desktop.library.classes.pin import slow_digest
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.library.takes.drafts import Drafts
from fluency_desktop.library.takes.practice import has_practice
from fluency_desktop.translation import tr

LENGTH = 3
_FREE_MISSES = 3
_FIRST_WAIT, _LONGEST_WAIT = 30, 15 * 60  # seconds


class Picture(StrEnum):
    """The values are hashed, so none may be renamed."""

    SUN = auto()
    CAT = auto()
    APPLE = auto()
    CAR = auto()
    FISH = auto()
    TREE = auto()
    BALL = auto()
    HEART = auto()
    HOUSE = auto()
    MOON = auto()
    FLOWER = auto()
    BOAT = auto()


class Access(Enum):
    BY_SECRET = auto()
    UNCLAIMED = auto()  # there is nothing to hear or see, so whoever comes first chooses the secret
    BY_TEACHER = auto()  # there is practice but no secret, and a classmate must not be the one to choose it


class _Secret(Record, frozen=True):
    id: int
    salt: bytes
    digest: bytes
    misses: int
    last_miss: float


def access_to(library: Library, student_id: int) -> Access:
    if _secret_of(library, student_id):
        return Access.BY_SECRET
    return Access.BY_TEACHER if _has_private_work(library, student_id) else Access.UNCLAIMED


def choose_secret(
    library: Library, student_id: int, pictures: Sequence[Picture], *, with_teacher: bool = False
) -> None:
    salt = secrets.token_bytes(16)
    digest = _digest(pictures, salt)
    with library.operation() as operation:
        if not with_teacher and access_to(library, student_id) is not Access.UNCLAIMED:
            raise LibraryError(tr("Ask your teacher"))
        operation.execute("DELETE FROM secrets WHERE student_id = ?", [student_id])
        operation.insert("secrets", student_id=student_id, salt=salt, digest=digest)


def seconds_to_wait(library: Library, student_id: int) -> float:
    """Until the next guess. Misses are stored, so closing the app does not shorten it."""
    secret = _secret_of(library, student_id)
    if not secret or secret.misses < _FREE_MISSES:
        return 0.0
    wait: int = min(_FIRST_WAIT * 2 ** (secret.misses - _FREE_MISSES), _LONGEST_WAIT)
    # A clock that was put back must not shut her out until it has caught up.
    return max(0.0, wait - abs(time.time() - secret.last_miss))


def try_secret(library: Library, student_id: int, pictures: Sequence[Picture]) -> bool:
    """During a wait even the right pictures are refused."""
    secret = _secret_of(library, student_id)
    if not secret or seconds_to_wait(library, student_id):
        return False
    is_right = hmac.compare_digest(secret.digest, _digest(pictures, secret.salt))
    with library.operation() as operation:
        if is_right:
            operation.update("secrets", secret.id, misses=0)
        else:
            operation.update("secrets", secret.id, misses=secret.misses + 1, last_miss=time.time())
    return is_right


def drop_secrets_before_merge(library: Library, first_id: int, second_id: int) -> None:
    """Neither's secret may come to open the other's practice."""
    with library.operation() as operation:
        for one, other in (first_id, second_id), (second_id, first_id):
            if _has_private_work(library, other):
                operation.execute("DELETE FROM secrets WHERE student_id = ?", [one])


def _has_private_work(library: Library, student_id: int) -> bool:
    return has_practice(library, student_id) or Drafts(library.home).has_practice_of(student_id)


def _secret_of(library: Library, student_id: int) -> _Secret | None:
    return next(iter(library.records(_Secret, "secrets WHERE student_id = ?", [student_id])), None)


def _digest(pictures: Sequence[Picture], salt: bytes) -> bytes:
    return slow_digest(" ".join(pictures), salt)
