"""Files that recorders and messaging apps really make: unfinished, with gaps, or with the voice elsewhere."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile

from fluency_desktop.audio.channels import to_mono
from fluency_desktop.audio.decode import DecodeError, decode, read_recording
from fluency_desktop.audio.samples import RATE, resample, to_16_bit
from fluency_desktop.exchange.importing.sources import Sources
from fluency_desktop.training import sounds
from tests.audio.test_decode import FORMATS, encoded, wav
from tests.speech import example, heard, silence

PLAIN_FORMATS = ["WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "CAF"]
TIMED_FORMATS = [("webm", "libopus"), ("matroska", "aac"), ("mp4", "aac"), ("mpegts", "aac"), ("flv", "aac")]
SILK = b"#!SILK_V3(\0" + bytes(range(256)) * 4


def plain(samples, form, subtype="PCM_16"):
    soundfile.write(file := io.BytesIO(), samples, RATE, subtype, format=form)
    return file.getvalue()


def muxed(form, codec, *tracks, delay=lambda _seconds: 0, **options):
    """`delay` gives the seconds that are added to each packet's time."""
    file = io.BytesIO()
    with av.open(file, "w", form, options=options) as container:
        streams = [container.add_stream(codec, 48_000, layout="mono") for _ in tracks]
        for stream, samples in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(resample(samples, RATE, 48_000)[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 48_000, 0, Fraction(1, 48_000)
            for packet in [*stream.encode(frame), *stream.encode(None)]:
                late = round(delay(packet.pts * packet.time_base) / packet.time_base)
                packet.pts = packet.dts = packet.pts + late
                container.mux(packet)
    return file.getvalue()


def seconds(content):
    return len(decode(content)) / RATE


@pytest.mark.parametrize("form", PLAIN_FORMATS)
@pytest.mark.parametrize("noted", [0, 20_000])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24"])
def test_the_sound_after_an_unfinished_header_is_kept(form, noted, subtype):
    whole = plain(example(), form, subtype)
    header_bytes = len(plain(example()[:0], form, subtype))
    stale = plain(example()[:noted], form, subtype)[:header_bytes] + whole[header_bytes:]
    recording = read_recording(stale)
    assert np.array_equal(recording.samples, decode(whole))
    assert not recording.is_truncated


@pytest.mark.parametrize("size", [b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x00\xf0\xff\x7f"])
def test_a_size_that_was_never_filled_in_is_no_promise(size):
    whole = plain(example(), "WAV")
    recording = read_recording(whole[:40] + size + whole[44:])
    assert (len(recording.samples), recording.is_truncated) == (len(example()), False)


@pytest.mark.parametrize("tag", [b"LIST\xa0\x0f\0\0", b"id3 \xa0\x0f\0\0", b"ID3\4\0\0\0\0", b"APETAGEX"])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_U8"])
def test_a_tag_after_the_sound_is_not_played(tag, subtype):
    assert len(decode(plain(example()[:9_999], "WAV", subtype) + tag + b"x" * 4_000)) == 9_999


def test_files_that_a_recorder_appended_are_all_heard():
    assert seconds(plain(example(), "WAV") * 2) == pytest.approx(2 * len(example()) / RATE, abs=0.01)
    assert seconds(encoded(example(), "opus") * 2) == pytest.approx(2 * len(example()) / RATE, abs=0.1)


def test_an_unfinished_header_does_not_lift_the_limit():
    with pytest.raises(DecodeError, match="longer than 30 minutes"):
        decode(wav(np.zeros(100), 100, "PCM_U8") + b"\x80" * 31 * 60 * 100)


@pytest.mark.parametrize(("form", "codec"), TIMED_FORMATS)
def test_a_gap_in_the_timestamps_is_a_pause(form, codec):
    natural = heard(example())
    gap_at = natural.words[4].start
    samples = decode(muxed(form, codec, example(), delay=lambda time: 1.9 * (time >= gap_at)))
    assert len(samples) / RATE == pytest.approx(natural.duration + 1.9, abs=0.1)
    [pause] = heard(samples).pauses
    assert (pause.start, pause.duration) == pytest.approx((gap_at, 1.9), abs=0.15)


def test_a_gap_in_ogg_keeps_its_length():
    content = muxed("ogg", "libopus", example(), delay=lambda time: 1.9 * (time >= 2), page_duration="20000")
    assert seconds(content) == pytest.approx(len(example()) / RATE + 1.9, abs=0.1)


def test_many_short_gaps_add_up():
    content = muxed("webm", "libopus", example(), delay=lambda time: 0.06 * int(time * 4))
    assert seconds(content) == pytest.approx(len(example()) / RATE * 1.24, abs=0.15)


@pytest.mark.parametrize(
    "delay",
    [lambda _: 500, lambda time: time * 0.05, lambda time: 0.009 * (int(time * 50) % 2)],
    ids=["a late start", "a clock that drifts", "jitter"],
)
def test_untidy_timestamps_add_no_silence(delay):
    assert seconds(muxed("webm", "libopus", example(), delay=delay)) == pytest.approx(
        len(example()) / RATE, abs=0.03
    )


def test_gaps_do_not_lift_the_limit():
    with pytest.raises(DecodeError, match="longer than 30 minutes"):
        decode(muxed("webm", "libopus", example(), delay=lambda time: 1_000 * int(time), live="1"))


def mains(length, _random):
    time = np.arange(length) / RATE
    return sum(np.sin(2 * np.pi * 50 * n * time) / n for n in (1, 2, 3, 5, 7)).astype(np.float32)


def offset(length, _random):
    return np.ones(length, np.float32)


@pytest.mark.parametrize("other", [mains, offset, *sounds.NOT_SPEECH])
@pytest.mark.parametrize("gain", [0.1, 10])
def test_the_channel_with_the_voice_is_heard_however_loud_the_other(other, gain):
    voice = example(4) / 10
    noise = other(len(voice), np.random.default_rng(1)) * voice.std() * gain
    for channels in ([noise, voice], [voice, noise], [noise, noise, voice, noise]):
        assert np.array_equal(decode(wav(np.stack(channels, 1))), voice)


def test_a_faint_echo_of_the_voice_does_not_win():
    echo = np.roll(example(), 37) / 30
    assert np.array_equal(to_mono(np.stack([echo, example()], 1)), example())


@pytest.mark.parametrize(("form", "codec"), [("matroska", "libopus"), ("mp4", "aac"), ("ogg", "libopus")])
@pytest.mark.parametrize("other", [lambda length, _: silence(length / RATE), mains, sounds.music])
def test_the_track_with_the_voice_is_heard(form, codec, other):
    noise = other(len(example()), np.random.default_rng(1)) * 0.2
    alone = to_16_bit(decode(muxed(form, codec, example())))
    for tracks in ([noise, example()], [example(), noise], [noise, noise, example()]):
        assert np.array_equal(to_16_bit(decode(muxed(form, codec, *tracks))), alone)


@pytest.mark.parametrize("content", [b"\2" + SILK, SILK, b"#!AMR\n\2" + SILK])
def test_a_wechat_voice_note_is_named(content, tmp_path):
    with pytest.raises(DecodeError, match=r"WeChat.*voice recorder"):
        decode(content)
    (tmp_path / "Ann Lee.silk").write_bytes(content)
    with Sources([tmp_path]) as sources:
        assert [file.name for file in sources.recordings] == ["Ann Lee.silk"]


def whole_files():
    yield from (plain(example(), form) for form in PLAIN_FORMATS)
    yield from (encoded(example(), kind) for kind in ("flac", "mp3", "opus", "webm", "wma"))
    yield muxed("avi", "aac", example())
    yield muxed("mp4", "aac", example(), movflags="empty_moov", frag_duration="1000000")


def test_a_truncated_file_is_known_and_keeps_what_it_has():
    for whole in whole_files():
        assert not read_recording(whole).is_truncated, whole[:16]
        if not whole.startswith(b"caff"):  # FFmpeg calls that damaged
            cut = read_recording(whole[: len(whole) * 7 // 10])
            assert cut.is_truncated, whole[:16]
            assert 0.3 < len(cut.samples) / len(example()) < 0.9, whole[:16]


def test_files_that_state_no_length_are_not_truncated():
    uneven = np.concatenate([silence(3), example()])
    files = [encoded(example(), kind) for kind in FORMATS]
    files += [muxed("webm", "libopus", uneven, live="1"), muxed("mp3", "libmp3lame", uneven, write_xing="0")]
    unmarked = encoded(example(), "opus")
    assert not any(read_recording(f).is_truncated for f in [*files, unmarked[: unmarked.rfind(b"OggS")]])
