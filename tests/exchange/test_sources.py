import contextlib
import io
import zipfile

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats import archives
from fluency_desktop.exchange.importing.sources import Sources
from tests.classroom import zipped


def survey(tmp_path, data):
    (tmp_path / "d.zip").write_bytes(data)
    with Sources([tmp_path / "d.zip"]) as sources:
        found = {file.path.removeprefix("d.zip/"): file.read() for file in sources.recordings}
        return found, {path.removeprefix("d.zip/"): reason for path, reason in sources.skipped}


def test_clutter_vanishes_documents_are_listed_and_content_counts(tmp_path):
    sound = io.BytesIO()
    soundfile.write(sound, np.zeros(800), 8000, format="WAV")
    found, skipped = survey(
        tmp_path,
        zipped(
            {
                "Ann/take 10.m4a": b"10",
                "Ann/take 2.M4A": b"2",
                "Ann/._take 2.m4a": b"",
                "__MACOSX/Ann/x.m4a": b"",
                ".DS_Store": b"",
                "Bo/essay.pdf": b"%PDF",
                "Bo/no extension": sound.getvalue(),
                "Cy/mine.zip": zipped({"a.mp3": b"a", "deeper.zip": zipped({"b.mp3": b"b"})}),
            }
        ),
    )
    assert list(found) == ["Ann/take 2.M4A", "Ann/take 10.m4a", "Bo/no extension", "Cy/mine.zip/a.mp3"]
    assert list(skipped) == ["Bo/essay.pdf", "Cy/mine.zip/deeper.zip"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "作业/张伟/录音.m4a"),
        ("gbk", "作业/张伟/录音.m4a"),
        ("cp866", "Иван Петров.m4a"),
        ("cp852", "Michał Dąbrowski/Łódź.m4a"),
        ("cp850", "José García.m4a"),
    ],
)
def test_names_in_a_zip_that_does_not_state_their_encoding(tmp_path, encoding, name):
    placeholder = "x" * len(name.encode(encoding))
    found, _ = survey(
        tmp_path, zipped({placeholder: b"a"}).replace(placeholder.encode(), name.encode(encoding))
    )
    assert list(found) == [name]


def test_unsafe_entries_are_skipped_with_a_reason_and_nothing_is_written(tmp_path):
    link = zipfile.ZipInfo("link.wav")
    link.external_attr = 0o120777 << 16
    unsafe = {"../a.wav": b"a", "x/..\\..\\b.wav": b"b", "/c.wav": b"c", "C:/d.wav": b"d", link: b"ok.wav"}
    found, skipped = survey(tmp_path, zipped({**unsafe, "bomb.wav": bytes(11 * 2**20), "ok.wav": b"ok"}))
    assert found == {"ok.wav": b"ok"}
    assert "200 times" in skipped.pop("bomb.wav")
    assert len(skipped) == 5
    assert all("unsafe" in reason for reason in skipped.values())
    assert [path.name for path in tmp_path.rglob("*")] == ["d.zip"]


def test_many_small_bombs_are_refused_together(tmp_path):
    found, skipped = survey(tmp_path, zipped({f"{n}.wav": bytes(9 * 2**20) for n in range(4)}))
    assert not found
    assert "200 times" in skipped["d.zip"]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILES", 1, "more than 1 files"),
        ("MAX_TOTAL_GIGABYTES", 0, "0 GB"),
        ("MAX_FILE_MEGABYTES", 0, "0 MB"),
    ],
)
def test_past_a_limit_nothing_is_read(tmp_path, monkeypatch, limit, value, cause):
    monkeypatch.setattr(archives, limit, value)
    found, skipped = survey(tmp_path, zipped({"a.wav": b"a", "b.wav": b"b"}))
    assert not found
    assert cause in next(iter(skipped.values()))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.integers(0, 260), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_gives_true_bytes_or_a_message(tmp_path, position, noise):
    data = zipped({"Ann/a.wav": b"sound" * 20, "b.wav": b"sound" * 20})
    with contextlib.suppress(FluencyError):
        found, _ = survey(tmp_path, data[:position] + noise + data[position + len(noise) :])
        assert set(found.values()) <= {b"sound" * 20}
