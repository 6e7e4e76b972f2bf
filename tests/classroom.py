"""Downloads as teachers get them, filled with the app's synthetic readings, altered to stand for people."""

import csv
import io
import zipfile
from functools import cache

import av
import numpy as np

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_frame
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes.bundled import bundled_audio, bundled_sets
from tests.made_up_class import NAMES
from tests.speech import by_a_person

_BUNDLED = bundled_sets()[0].texts[:3]
# Not quite the bundled texts, so that they have no demo reading.
TEXTS = [text.rstrip(".") + "!" for text in _BUNDLED]
FORMATS = {
    "wav": ("wav", "pcm_s16le"),
    "m4a": ("mp4", "aac"),
    "mp3": ("mp3", "libmp3lame"),
    "opus": ("ogg", "libopus"),
    "flac": ("flac", "flac"),
    "webm": ("webm", "libopus"),
}


def encoded(samples, kind="wav"):
    file = io.BytesIO()
    with av.open(file, "w", FORMATS[kind][0]) as container:
        stream = container.add_stream(FORMATS[kind][1], RATE, layout="mono")
        container.mux([*stream.encode(to_frame(samples)), *stream.encode(None)])
    return file.getvalue()


def demo(*numbers):
    """One or several of TEXTS, in the app's own voice."""
    gap = np.zeros(RATE // 2, np.float32)
    return np.concatenate([part for n in numbers for part in (decode(bundled_audio(_BUNDLED[n])), gap)])


def spoken(*numbers, seed=None):
    return by_a_person(demo(*numbers), [1, *numbers] if seed is None else seed)


@cache
def reading(number=0, seed=0, kind="wav"):
    """Another seed is another reading, and no copy."""
    return encoded(spoken(number, seed=seed), kind)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def download(path, files):
    path.write_bytes(zipped(files))
    return path


def moodle(name, participant, file="reading.wav"):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def class_download(folder, students=NAMES, each=1):
    """A Moodle zip in which no two readings of the first text are copies."""
    files = {
        moodle(name, number, f"take {take}.wav"): reading(seed=number * each + take)
        for number, name in enumerate(students)
        for take in range(each)
    }
    return download(folder / "Week 1.zip", files)


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
