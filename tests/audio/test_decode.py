import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.audio.decode import DecodeError, decode
from fluency_desktop.audio.encode import to_frame
from fluency_desktop.audio.samples import RATE, resample
from tests.speech import example, example_path, heard, score

FORMATS = {
    "wav": ("wav", "pcm_s24le", 44_100),
    "flac": ("flac", "flac", 96_000),
    "mp3": ("mp3", "libmp3lame", 22_050),
    "m4a": ("ipod", "aac", 48_000),
    "aac": ("adts", "aac", 32_000),
    "opus": ("ogg", "libopus", 48_000),
    "webm": ("webm", "libopus", 48_000),
    "wma": ("asf", "wmav2", 44_100),
    "video": ("mp4", "aac", 44_100),
}


def encoded(samples, kind):
    form, codec, rate = FORMATS[kind]
    file = io.BytesIO()
    with av.open(file, "w", form) as container:
        picture = container.add_stream("mpeg4", 5, width=32, height=32) if kind == "video" else None
        if samples is not None:
            stream = container.add_stream(codec, rate, layout="mono", bit_rate=64_000)
            frame = av.AudioFrame.from_ndarray(resample(samples, RATE, rate)[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
            container.mux([*stream.encode(frame), *stream.encode(None)])
        if picture:
            container.mux([*picture.encode(av.VideoFrame(32, 32, "yuv420p")), *picture.encode(None)])
    return file.getvalue()


def wav(channels, rate=RATE, subtype="FLOAT"):
    file = io.BytesIO()
    soundfile.write(file, channels, rate, subtype, format="WAV")
    return file.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_scores_alike_whatever_its_name(kind, tmp_path):
    path = tmp_path / "Zoë's take.txt"
    path.write_bytes(encoded(example(4), kind))
    samples = decode(path)
    assert len(samples) == pytest.approx(len(example(4)), abs=RATE // 5)
    assert score(heard(samples)) == pytest.approx(score(heard(example(4))), abs=0.35)


@pytest.mark.parametrize("kind", ["amr", "3gp"])
def test_amr_silence_packets_keep_their_length(kind):
    """The files hold example 4 and two seconds of silence, twice. PyAV cannot encode AMR."""
    samples = decode(Path(__file__).parents[1] / "fixtures" / f"synthetic-twice.{kind}")
    second = heard(samples[len(example(4)) + 2 * RATE :])
    assert second.reading.end == pytest.approx(heard(example(4)).reading.end, abs=0.1)
    assert score(second) == pytest.approx(score(heard(example(4))), abs=0.35)


@pytest.mark.parametrize("gains", [(0, 1), (1, -1), (0, 0, 0, 0, 1, 0), (0,) * 9 + (1,)])
def test_speech_in_one_channel_or_in_opposite_phase_is_kept(gains):
    assert np.abs(decode(wav(np.outer(example(), gains)))) == pytest.approx(np.abs(example()), abs=1e-5)


def test_values_that_are_not_numbers_become_silence():
    samples = example().copy()
    samples[100:103] = np.nan, np.inf, -np.inf
    assert np.isfinite(decode(wav(samples))).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.4 homework", "not a recording"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n", "not a recording"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not a recording"),
    ],
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(DecodeError, match=cause):
        decode(content)


def test_a_silent_film_and_a_missing_file_say_so(tmp_path):
    with pytest.raises(DecodeError, match="no sound"):
        decode(encoded(None, "video"))
    with pytest.raises(DecodeError, match="cannot be opened"):
        decode(tmp_path / "gone.wav")


def test_over_thirty_minutes_is_refused():
    with pytest.raises(DecodeError, match="longer than 30 minutes"):
        decode(wav(np.zeros(31 * 60 * 100), 100, "PCM_U8"))


@pytest.mark.parametrize("kind", FORMATS)
def test_damaged_files_give_sound_or_a_message(kind):
    whole = encoded(example()[: RATE // 2], kind)

    @given(
        st.integers(0, len(whole)), st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), max_size=6)
    )
    def check(lost, changes):
        content = bytearray(whole[: len(whole) - lost])
        for place, value in changes:
            content[place : place + 1] = [value]
        try:
            samples = decode(bytes(content))
        except DecodeError as error:
            assert str(error).endswith(".")
        else:
            assert len(samples) and np.isfinite(samples).all()

    check()


def test_a_tag_in_an_old_code_page_does_not_stop_a_file():
    file = io.BytesIO()
    with av.open(file, "w", "flac") as container:
        container.metadata["title"] = "x" * 11
        stream = container.add_stream("flac", RATE, layout="mono")
        container.mux([*stream.encode(to_frame(np.zeros(RATE, np.float32))), *stream.encode(None)])
    tagged = file.getvalue().replace(b"x" * 11, "Иван Петров".encode("cp1251"))
    assert tagged != file.getvalue()
    assert len(decode(tagged)) == RATE


def test_a_whole_class_of_files_is_decoded_by_one_process():
    script = (
        "import sys, pathlib; from fluency_desktop.audio.decode import decode; "
        "print(sum(len(decode(pathlib.Path(sys.argv[1]))) > 0 for _ in range(150)))"
    )
    run = subprocess.run([sys.executable, "-c", script, example_path(5)], capture_output=True, text=True)
    assert run.stdout.strip() == "150", run.stderr
