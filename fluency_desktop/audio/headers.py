"""Sets what a file's header promises against what the file holds, which FFmpeg does not report."""

import io
import re
from typing import BinaryIO, Literal, NamedTuple

# A recorder that cannot go back to its header writes a size that no take has.
_PLACEHOLDER_BYTES = 0x7F00_0000 - 2**20
_MOST_CHUNKS = 10_000
_SPARE_BYTES = 256  # less than this, missing or left over, is padding or a miscount
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
_LONGEST_OGG_PAGE = 65_307
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf11")


class Header(NamedTuple):
    is_truncated: bool = False
    mended: tuple[int, bytes] | None = None  # where an unfinished header's size is, and what it should be
    states_duration: bool = False  # FFmpeg's duration is then the recorder's own, and no guess
    is_silk: bool = False  # a voice note of WeChat or QQ


class _Chunks(NamedTuple):
    """A format of named chunks, one of which is the sound."""

    first: int
    sound: bytes
    order: Literal["little", "big"]
    name_bytes: int = 4
    size_bytes: int = 4
    alignment: int = 2
    counts_heading: bool = False

    @property
    def heading(self) -> int:
        return self.name_bytes + self.size_bytes

    def name_and_size(self, file: BinaryIO, place: int) -> tuple[bytes, int]:
        heading = _read(file, place, self.heading)
        size = int.from_bytes(heading[self.name_bytes :], self.order)
        return heading[:4], max(0, size - self.heading * self.counts_heading)


_CHUNKED = {
    b"RIFF": _Chunks(12, b"data", "little"),
    b"RIFX": _Chunks(12, b"data", "big"),
    b"riff": _Chunks(40, b"data", "little", 16, 8, 8, counts_heading=True),  # Wave64
    b"FORM": _Chunks(12, b"SSND", "big"),  # AIFF
    b"caff": _Chunks(8, b"data", "big", 4, 8, 1),
}


def read_header(file: BinaryIO) -> Header:
    size = file.seek(0, io.SEEK_END)
    head = _read(file, 0, 512)
    kind = head[:4]
    if b"#!SILK" in head[:16]:
        return Header(is_silk=True)
    if head[8:12] == b"AVI ":
        return _promising(int.from_bytes(head[4:8], "little"), size)
    if kind in _CHUNKED:
        return _of_chunks(file, size, _CHUNKED[kind])
    if kind == b"RF64":
        return _of_rf64(file, size, head)
    if kind == b".snd":
        start, stated = (int.from_bytes(head[place : place + 4]) for place in (4, 8))
        is_unfinished = start + stated < size - _SPARE_BYTES
        return Header(mended=(8, b"\xff" * 4)) if is_unfinished else _promising(start + stated, size)
    if kind == b"OggS":
        return Header(_ends_inside_page(_read(file, max(0, size - _LONGEST_OGG_PAGE), _LONGEST_OGG_PAGE)))
    if head[4:8] == b"ftyp":
        return _of_boxes(file, size)
    if kind == b"\x1a\x45\xdf\xa3" and (rest := head.partition(_MATROSKA_SEGMENT)[2]):
        width = 9 - rest[0].bit_length()
        unknown = (1 << 7 * width) - 1
        stated = int.from_bytes(rest[:width]) & unknown
        return Header() if stated == unknown else _promising(stated, size)
    if kind == b"\x30\x26\xb2\x75" and (rest := head.partition(_ASF_FILE_PROPERTIES)[2]):
        return _promising(int.from_bytes(rest[32:40], "little"), size)
    if head.startswith(b"ID3"):
        head = _read(file, 10 + sum(byte << 7 * n for n, byte in enumerate(reversed(head[6:10]))), 64)
    return Header(states_duration=bool(re.match(rb"fLaC|wvpk|\xff.{8,40}(Xing|Info|VBRI)", head, re.DOTALL)))


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


def _promising(end: int, size: int) -> Header:
    return Header(size + _SPARE_BYTES < end < _PLACEHOLDER_BYTES)


def _find_sound(file: BinaryIO, size: int, chunks: _Chunks) -> tuple[int, int] | None:
    """Where it starts, and how many bytes it is said to have."""
    place = chunks.first
    for _ in range(_MOST_CHUNKS):
        if place + chunks.heading > size:
            break
        name, stated = chunks.name_and_size(file, place)
        if name == chunks.sound:
            return place + chunks.heading, stated
        place += chunks.heading + stated + -stated % chunks.alignment
    return None


def _of_chunks(file: BinaryIO, size: int, chunks: _Chunks) -> Header:
    if not (found := _find_sound(file, size, chunks)):
        return Header()
    start, stated = found
    if not _is_more_sound(file, start + stated, size, chunks):
        return _promising(start + stated, size)
    whole = min(size - start + chunks.heading * chunks.counts_heading, 2**31 - 1)
    return Header(mended=(start - chunks.size_bytes, whole.to_bytes(chunks.size_bytes, chunks.order)))


def _of_rf64(file: BinaryIO, size: int, head: bytes) -> Header:
    """A WAV file whose sizes are all in its first chunk."""
    chunks, stated = _CHUNKED[b"RIFF"], int.from_bytes(head[28:36], "little")
    if not (found := _find_sound(file, size, chunks)):
        return Header()
    if _is_more_sound(file, found[0] + stated, size, chunks):
        return Header(mended=(28, (size - found[0]).to_bytes(8, "little")))
    return _promising(found[0] + stated, size)


def _is_more_sound(file: BinaryIO, end: int, size: int, chunks: _Chunks) -> bool:
    """Whether what follows the sound's stated end is neither a tag nor another chunk."""
    if end > size - _SPARE_BYTES:
        return False
    for place in {end, end + -end % chunks.alignment}:  # writers differ on padding
        name, stated = chunks.name_and_size(file, place)
        # A second header starts more sound: some recorders append whole files.
        is_chunk = re.fullmatch(rb"[\w ]{4}", name) and name not in _CHUNKED and place + stated <= size
        if is_chunk or _read(file, place, 8).startswith(_TAGS):
            return False
    return True


def _ends_inside_page(tail: bytes) -> bool:
    """A missing end mark says nothing: some messaging apps never write one."""
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    segments = page[26] if len(page) > 26 else 0
    return len(page) < 27 + segments + sum(page[27 : 27 + segments])


def _of_boxes(file: BinaryIO, size: int) -> Header:
    place = 0
    for _ in range(_MOST_CHUNKS):
        heading = _read(file, place, 16)
        stated = int.from_bytes(heading[:4])
        place += int.from_bytes(heading[8:]) if stated == 1 else stated
        if not stated or place >= size:
            return _promising(place, size) if heading[4:8] in (b"mdat", b"moof") else Header()
    return Header()
