"""Turns any recording or video into samples, going by its content and never by its name."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from fluency_desktop.audio.samples import RATE, Samples, to_index, to_mono
from fluency_desktop.errors import FluencyError
from fluency_desktop.reasons import MAX_MINUTES, Reason

# Playlists and other formats that point elsewhere are left out: opening a file must never reach the network.
_FORMATS = "wav,w64,aiff,au,caf,flac,mp3,aac,ac3,mov,ogg,matroska,amr,asf,avi,mpeg,mpegts,flv,wv"
_MAX_SECONDS = MAX_MINUTES * 60 + 1
_SHORTEST_GAP = 0.01
_BLOCK_FRAMES = 2**15


class DecodeError(FluencyError):
    """The file holds no sound that can be used."""

    def __init__(self, reason: Reason, error_number: int | None = None) -> None:
        super().__init__(reason, error_number)
        self.reason, self.error_number = reason, error_number

    def __str__(self) -> str:
        return self.reason.explained(self.error_number)


def decode(source: Path | bytes, rate: int = RATE) -> Samples:
    """The sound of a file, or of a file's bytes, as mono samples."""
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            return _decode(file, rate)
    except av.FFmpegError as error:
        raise DecodeError(Reason.DAMAGED_FILE) from error
    except OSError as error:
        raise DecodeError(Reason.CANNOT_OPEN, error.errno) from error


def _decode(file: BinaryIO, rate: int) -> Samples:
    if not file.read(1):
        raise DecodeError(Reason.EMPTY_FILE)
    file.seek(0)
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "max_probe_packets": "1"}
    with av.open(_Unnamed(file), "r", options=options) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
        if not streams:
            raise DecodeError(Reason.NO_SOUND_TRACK)
        blocks, length = [], 0
        for block in _blocks(container, streams[0], rate):
            blocks.append(block)
            length += len(block)
            if length > _MAX_SECONDS * rate:
                raise DecodeError(Reason.TOO_LONG)
    if not length:
        raise DecodeError(Reason.NOTHING_DECODED)
    widest = max(block.shape[1] for block in blocks)
    joined = np.concatenate([b if b.shape[1] == widest else b[:, :1].repeat(widest, 1) for b in blocks])
    return to_mono(np.nan_to_num(joined, copy=False, posinf=0, neginf=0))


def _blocks(container: av.container.InputContainer, stream: av.AudioStream, rate: int) -> Iterator[Samples]:
    """Arrays of (frames, channels); a packet that will not decode becomes silence of its length."""
    # A header's length can be a guess, as in an MP3 without an index, so it is checked before it refuses.
    if (container.duration or 0) / av.time_base > _MAX_SECONDS and _is_long(container, stream):
        raise DecodeError(Reason.TOO_LONG)
    converter, shape, lost = _Converter(rate), None, 0.0
    for packet in _packets(container, stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            lost += _seconds(packet)
            continue
        for frame in frames:
            if lost > _MAX_SECONDS:
                raise DecodeError(Reason.TOO_LONG)
            if shape != (new_shape := (frame.format.name, frame.layout, frame.sample_rate)) or lost:
                yield from converter.finish()
                converter, shape = _Converter(rate), new_shape
            if lost > _SHORTEST_GAP:
                yield np.zeros((to_index(lost, rate), frame.layout.nb_channels), np.float32)
            lost = 0.0
            yield from converter.add(frame)
    yield from converter.finish()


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
) -> Iterator["av.Packet[av.AudioStream]"]:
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


def _seconds(packet: "av.Packet[av.AudioStream]") -> float:
    return float(packet.duration * packet.time_base) if packet.duration and packet.time_base else 0.0


class _Unnamed:
    """Hides a file's name from FFmpeg, which would otherwise trust its extension."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell
