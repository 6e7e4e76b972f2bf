"""Input just past each limit that the guides state, at its real size, in a process with little memory."""

import io
import json
import struct
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
import xlsxwriter

from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.rosters import read_roster
from fluency_desktop.exchange.formats.sentence_text import read_text, split_text
from fluency_desktop.exchange.homework.homework import open_homework
from fluency_desktop.exchange.importing.sources import Sources
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.anchor_file import read_anchor_set
from tests.classroom import zipped

MEGABYTE = 2**20
SPARE_MEMORY = 200 * MEGABYTE


def far_cell():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write("XFD1048576", "Ann Lee")
    return file.getvalue()


def many_rows(count):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["Ann Lee"] * count)
    return file.getvalue()


def long_document():
    text = np.random.default_rng(0).choice([b"We walk. ", b"They run."], 21 * MEGABYTE // 9).tobytes()
    return zipped({"word/document.xml": text})


def claiming_gigabytes(count):
    data = bytearray(zipped({f"{number}.wav": b"x" for number in range(count)}))
    for entry in (at for at in range(len(data)) if data.startswith(b"PK\x01\x02", at)):
        struct.pack_into("<I", data, entry + 24, 2**30)
    return data


def silence(minutes):
    soundfile.write(file := io.BytesIO(), np.zeros(minutes * 60 * 1000, np.int16), 1000, format="FLAC")
    return file.getvalue()


def many_files(count):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.wav", b"")
    return file.getvalue()


def imported(path):
    with Sources([path]) as sources:
        if not sources.recordings:
            raise FluencyError(sources.skipped[0].reason)


def sentences(path):
    split_text(read_text(path))


def homework(path):
    with Library() as library:
        open_homework(library, path)


# By file name: its reader, its content (or its size, if that is all that matters), and what the message says.
CASES = {
    "students.csv": (read_roster, lambda: b"Ann Lee\n" * 2_001, "2,000 students"),
    "rows.csv": (read_roster, lambda: b"a\n" * 5_000_000, "100,000 rows"),
    "large.csv": (read_roster, lambda: 900 * MEGABYTE, "20 MB"),
    "far.xlsx": (read_roster, far_cell, "too large"),
    "rows.xlsx": (read_roster, lambda: many_rows(100_001), "100,000 rows"),
    "long.docx": (sentences, long_document, "too long"),
    "long.txt": (sentences, lambda: b"We walk. " * 1_000_000, "40,000 characters"),
    "many.txt": (sentences, lambda: b"We walk.\n" * 501, "500 sentences"),
    "files.zip": (imported, lambda: many_files(10_001), "10,000 files"),
    "huge.zip": (imported, lambda: claiming_gigabytes(9), "8 GB"),
    "swollen.zip": (imported, lambda: zipped({"a.wav": bytes(11 * MEGABYTE)}), "200 times"),
    "large.wav": (imported, lambda: 301 * MEGABYTE, "300 MB"),
    "long.flac": (decode, lambda: silence(31), "30 minutes"),
    "large.fluency-homework": (homework, lambda: 301 * MEGABYTE, "300 MB"),
    "large.fluency-handin": (imported, lambda: 301 * MEGABYTE, "300 MB"),
    "large.fluency-anchors": (read_anchor_set, lambda: 201 * MEGABYTE, "200 MB"),
}


def read_all_under_a_cap(folder):
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    outcomes = {}
    for name, (reader, _, _) in CASES.items():
        began = time.process_time()
        with pytest.raises(FluencyError) as refusal:
            reader(folder / name)
        outcomes[name] = str(refusal.value), time.process_time() - began
    return outcomes


def refusals(folder):
    """By file name: the message, and the processor time for the benchmark."""
    if sys.platform != "linux":
        pytest.skip("the memory cap needs Linux")
    for name, (_, make, _) in CASES.items():
        with (folder / name).open("wb") as file:
            file.truncate(content) if isinstance(content := make(), int) else file.write(content)
    command = [sys.executable, "-m", "tests.drills.test_limits", folder]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_each_is_refused_in_little_memory_and_the_limit_is_named(tmp_path):
    outcomes = refusals(tmp_path)
    for name, (_, _, limit) in CASES.items():
        assert limit in outcomes[name][0]


if __name__ == "__main__":
    print(json.dumps(read_all_under_a_cap(Path(sys.argv[1]))))
