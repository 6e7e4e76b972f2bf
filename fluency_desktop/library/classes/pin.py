"""The teacher's PIN, which keeps learners on a shared computer to their own pages."""

import hashlib
import hmac
import secrets
import unicodedata
from pathlib import Path

import msgspec

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage.files import replacing
from fluency_desktop.translation import tr

SHORTEST = 4


class _Stored(msgspec.Struct):
    version: int
    salt: bytes
    digest: bytes


class TeacherPin:
    """Kept salted and hashed in a file of its own, so that deleting the file recovers a forgotten PIN."""

    def __init__(self, home: Path) -> None:
        self.path = home / "teacher-pin.json"

    @property
    def is_set(self) -> bool:
        return self.path.exists()

    def set(self, pin: str) -> None:
        if len(pin) < SHORTEST:
            raise FluencyError(tr("A PIN needs at least {shortest} digits or letters.", shortest=SHORTEST))
        salt = secrets.token_bytes(16)
        with replacing(self.path) as draft:
            draft.write_bytes(msgspec.json.encode(_Stored(1, salt, slow_digest(pin, salt))))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def matches(self, pin: str) -> bool:
        try:
            stored = msgspec.json.decode(self.path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            return True
        except msgspec.DecodeError as error:
            raise FluencyError(
                tr("The saved PIN is damaged. The learner’s guide says how to reset it.")
            ) from error
        return hmac.compare_digest(stored.digest, slow_digest(pin, stored.salt))


def slow_digest(pin: str, salt: bytes) -> bytes:
    return hashlib.scrypt(unicodedata.normalize("NFKC", pin).encode(), salt=salt, n=2**14, r=8, p=5)
