"""Turns any recording or video into samples, going by its content and never by its name."""

import io
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import av
import numpy as np

from fluency_desktop.audio.channels import to_mono, with_voice
from fluency_desktop.audio.headers import Header, read_header
from fluency_desktop.audio.samples import RATE, Samples, to_index
from fluency_desktop.errors import FluencyError
from fluency_desktop.reasons import MAX_MINUTES, Reason

# Playlists and other formats that point elsewhere are left out: opening a file must never reach the network.
_FORMATS = "wav,w64,aiff,au,caf,flac,mp3,aac,ac3,mov,ogg,matroska,amr,asf,avi,mpeg,mpegts,flv,wv"
_MAX_SECONDS = MAX_MINUTES * 60 + 1
# In the others, FFmpeg makes the timestamps up.
_TIMED_FORMATS = frozenset({"mov", "ogg", "matroska", "asf", "mpeg", "mpegts", "flv"})
_MOST_TRACKS = 8
_SHORTEST_GAP = 0.01
_JITTER, _RESTART = 0.1, 1.0  # seconds by which a timestamp may be late, or early
_SHORTEST_LOSS = 0.2
_BLOCK_FRAMES = 2**15


class DecodeError(FluencyError):
    """The file holds no sound that can be used."""

    def __init__(self, reason: Reason, error_number: int | None = None) -> None:
        super().__init__(reason, error_number)
        self.reason, self.error_number = reason, error_number

    def __str__(self) -> str:
        return self.reason.explained(self.error_number)


class Recording(NamedTuple):
    samples: Samples
    is_truncated: bool = False  # the file stops before the end that it promises


def decode(source: Path | bytes, rate: int = RATE) -> Samples:
    """The voice in a file, or in a file's bytes, as mono samples."""
    return read_recording(source, rate).samples


def read_recording(source: Path | bytes, rate: int = RATE) -> Recording:
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            return _read(file, rate)
    except av.FFmpegError as error:
        raise DecodeError(Reason.DAMAGED_FILE) from error
    except OSError as error:
        raise DecodeError(Reason.CANNOT_OPEN, error.errno) from error


def _read(file: BinaryIO, rate: int) -> Recording:
    if not file.read(1):
        raise DecodeError(Reason.EMPTY_FILE)
    header = read_header(file)
    if header.is_silk:
        raise DecodeError(Reason.WECHAT_VOICE_NOTE)
    with _open(file, header) as container:
        # A player's choice of track comes first, and is kept unless another clearly has the voice.
        streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
        streams.sort(key=lambda stream: not stream.disposition & av.stream.Disposition.default)
        if not streams:
            raise DecodeError(Reason.NO_SOUND_TRACK)
        others = [stream.index for stream in streams[1:_MOST_TRACKS]]
        stated = (container.duration or 0) / av.time_base if header.states_duration else 0
        samples = _track(container, streams[0], rate)
    for index in others:
        with suppress(av.FFmpegError), _open(file, header) as container:
            other = _track(container, cast(av.AudioStream, container.streams[index]), rate)
            samples = other if not len(samples) or with_voice([samples, other], rate) else samples
    if not len(samples):
        raise DecodeError(Reason.NOTHING_DECODED)
    return Recording(samples, header.is_truncated or stated > len(samples) / rate + _SHORTEST_LOSS)


def _open(file: BinaryIO, header: Header) -> av.container.InputContainer:
    file.seek(0)
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "max_probe_packets": "1"}
    return av.open(_Mended(file, *header.mended) if header.mended else _Unnamed(file), "r", options=options)


def _track(container: av.container.InputContainer, stream: av.AudioStream, rate: int) -> Samples:
    # A header's length can be a guess, as in an MP3 without an index, so it is checked before it refuses.
    if (container.duration or 0) / av.time_base > _MAX_SECONDS and _is_long(container, stream):
        raise DecodeError(Reason.TOO_LONG)
    blocks, length = [], 0
    for block in _blocks(container, stream, rate):
        blocks.append(block)
        length += len(block)
        if length > _MAX_SECONDS * rate:
            raise DecodeError(Reason.TOO_LONG)
    if not length:
        return np.zeros(0, np.float32)
    widest = max(block.shape[1] for block in blocks)
    joined = np.concatenate([b if b.shape[1] == widest else b[:, :1].repeat(widest, 1) for b in blocks])
    if not np.isfinite(joined).all():
        np.nan_to_num(joined, copy=False, posinf=0, neginf=0)
    return to_mono(joined, rate)


def _blocks(container: av.container.InputContainer, stream: av.AudioStream, rate: int) -> Iterator[Samples]:
    """Arrays of (frames, channels). A gap in the timestamps, or a packet that will not decode, is silence."""
    converter, shape, lost = _Converter(rate), None, 0.0
    clock = _Clock(stream) if container.format.name.partition(",")[0] in _TIMED_FORMATS else None
    for packet in _packets(container, stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            lost += _seconds(packet)
            continue
        for frame in frames:
            if clock:
                lost += clock.gap_before(frame, lost)
            if shape != (new_shape := (frame.format.name, frame.layout, frame.sample_rate)) or lost:
                if lost > _MAX_SECONDS:
                    raise DecodeError(Reason.TOO_LONG)
                yield from converter.finish()
                if lost > _SHORTEST_GAP:
                    yield np.zeros((to_index(lost, rate), frame.layout.nb_channels), np.float32)
                converter, shape, lost = _Converter(rate), new_shape, 0.0
            if converted := converter.add(frame):
                yield from converted
    yield from converter.finish()


class _Clock:
    """Finds the silences that a recorder did not store, from the timestamps of what it did."""

    def __init__(self, stream: av.AudioStream) -> None:
        self._tick = float(stream.time_base or 0)
        self._due = -math.inf  # the time that the sound so far has reached
        self._lag = 0.0

    def gap_before(self, frame: av.AudioFrame, lost: float) -> float:
        """In seconds, beyond those that are known to be `lost`."""
        gap, due = 0.0, self._due + lost
        if (stamp := frame.pts) is not None:
            lag = stamp * self._tick - due
            if not -_RESTART < lag < _MAX_SECONDS:  # the start, or a clock that was set anew
                due, lag = stamp * self._tick, 0.0
            elif lag > _JITTER and lag - self._lag > _SHORTEST_GAP:  # a clock that drifts makes no such jump
                gap, lag = lag, 0.0
            self._lag = lag
        self._due = due + gap + frame.samples / frame.sample_rate
        return gap


class _Converter:
    """Resamples frames of one shape, many at once: one by one, that would cost more than decoding them."""

    def __init__(self, rate: int) -> None:
        self._waiting, self._resampler = av.AudioFifo(), av.AudioResampler("flt", rate=rate)

    def add(self, frame: av.AudioFrame) -> list[Samples]:
        frame.pts = None  # the queue refuses times that do not follow on exactly
        self._waiting.write(frame)
        return self._converted(self._waiting.read()) if self._waiting.samples >= _BLOCK_FRAMES else []

    def finish(self) -> list[Samples]:
        rest = self._converted(self._waiting.read()) if self._waiting.samples else []
        return rest + self._converted(None)

    def _converted(self, frame: av.AudioFrame | None) -> list[Samples]:
        return [
            np.array(block.to_ndarray(), np.float32).reshape(-1, block.layout.nb_channels)
            for block in self._resampler.resample(frame)
        ]


def _packets(
    container: av.container.InputContainer, stream: av.AudioStream
) -> Iterator[av.Packet[av.AudioStream]]:
    """Stops at a broken end, so that a recording that was cut off keeps what it has."""
    try:
        yield from container.demux(stream)
    except av.FFmpegError:
        return


def _is_long(container: av.container.InputContainer, stream: av.AudioStream) -> bool:
    """Adds up packet lengths without decoding, which is many times quicker."""
    total = 0.0
    for packet in _packets(container, stream):
        total += _seconds(packet)
        if total > _MAX_SECONDS:
            return True
    container.seek(0)
    return False


def _seconds(packet: av.Packet[av.AudioStream]) -> float:
    return float(packet.duration * packet.time_base) if packet.duration and packet.time_base else 0.0


class _Unnamed:
    """Hides a file's name from FFmpeg, which would otherwise trust its extension."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


class _Mended(_Unnamed):
    """A file that reads as if it had other bytes at one place."""

    def __init__(self, file: BinaryIO, place: int, replacement: bytes) -> None:
        super().__init__(file)

        def read(count: int = -1, /) -> bytes:
            start, data = file.tell(), bytearray(file.read(count))
            for index, byte in enumerate(replacement, place - start):
                if 0 <= index < len(data):
                    data[index] = byte
            return bytes(data)

        self.read = read
