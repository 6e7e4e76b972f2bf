"""A class of made-up takes that the shipped model can score, without analysing any audio."""

import io
import time
from functools import cache
from types import SimpleNamespace

import numpy as np
import soundfile

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import add_assignment
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.files import audio_name
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.takes.measuring import measure_again
from fluency_desktop.library.takes.records import NewTake, add_takes, get_takes
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.scoring.scale import BUCKETS
from tests.builders import TEXT, made_up_analysis

NAMES = [
    "Amara Okafor", "Bao Nguyen", "Carlos Ibáñez", "Dara Kim", "Émile Roux", "Farah Haddad", "Goran Petrov",
    "Hana Sato", "Ines Costa", "Jonas Weber", "Kavya Rao", "Liang Chen", "Mina Yilmaz", "Noor Rahman",
    "Oskar Lind", "Paula Reyes", "Quan Tran", "Rosa Bianchi", "Sami Aziz", "Tomas Novak", "Uma Shah",
    "Viktor Horvat", "Wen Zhao", "Ximena Soto", "Yusuf Demir", "Zofia Kowal", "Aiko Mori", "Bruno Alves",
    "Chiara Conti", "Deniz Kaya",
]  # fmt: skip


@cache
def _typical_vectors():
    anchors = bundled_anchors().anchors
    return np.array([np.mean([a.vector for a in anchors if a.bucket == k], axis=0) for k in BUCKETS])


def vector_near(score):
    """One that the bundled anchors score about this."""
    return tuple(float(np.interp(score, BUCKETS, column)) for column in _typical_vectors().T)


def analysis_near(score, text=TEXT, **fields):
    return made_up_analysis(text, **{"vector": vector_near(score), "model": current_model()} | fields)


def wav(samples):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format="WAV")
    return file.getvalue()


def sound(seed):
    """A short recording that differs with the seed."""
    return wav(np.random.default_rng(seed).uniform(-0.1, 0.1, RATE // 10))


def add_class_with_takes(library, scores, name="7B", texts=(TEXT,)):
    """A student for each score, who has handed in the first text."""
    with library.operation():
        group = add_class(library, name)
        week = add_assignment(library, group.id, "Week 1")
        stored = sentences.save_assignment_sentences(
            library, week.id, [*map(sentences.StoredSentence, texts)]
        )
        students = [add_student(library, group.id, NAMES[n % len(NAMES)]) for n in range(len(scores))]
        takes = [
            NewTake(
                audio=sound(student.id),
                analysis=analysis_near(score, texts[0]),
                student_id=student.id,
                assignment_id=week.id,
                sentence_id=stored[0].id,
                recorded=time.time() - student.id,
            )
            for student, score in zip(students, scores, strict=True)
        ]
        ids = add_takes(library, takes)
    return SimpleNamespace(id=group.id, week=week.id, sentences=stored, students=students, takes=ids)


def set_analysis(library, take_id, analysis, sentence_id):
    """As if measuring the take again had found this."""
    found = Measured(analysis, sentence_id)
    measure_again(library, get_takes(library, [take_id]), lambda _: [], lambda *_: found, caption="Measure")


def contents(library):
    """Every row that a user could miss. Scores are rounded, since their last bits vary with the batch."""
    with library.reading() as connection:
        tables = set(schema.tables(connection)) - {"audio_files", "scores", "sound_keys"}
    rows = {table: library.query(f"SELECT * FROM {table} ORDER BY rowid") for table in tables}
    return rows | {
        "scores": library.query("SELECT take_id, round(value, 3), anchor_set_id FROM scores ORDER BY 1")
    }


def assert_sound(library):
    assert library.query("PRAGMA integrity_check") == [("ok",)]
    assert library.query("PRAGMA foreign_key_check") == []
    assert not library.query("SELECT id FROM takes EXCEPT SELECT take_id FROM analyses")
    for name in library.column("SELECT audio FROM takes UNION SELECT audio FROM anchors WHERE audio > ''"):
        assert audio_name(library.audio.existing(name)) == name
