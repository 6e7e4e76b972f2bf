"""A class with a timed assignment, and synthetic readings of its text in several voices."""

from types import SimpleNamespace

import numpy as np

from fluency_desktop.audio.stretch import at_tempo
from fluency_desktop.library.classes.assignments import assign_sentences, get_assignment, set_time_limit
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student
from tests.speech import by_a_person, lines, silence

LINES = 7


def passage():
    return " ".join(text for text, _ in lines(LINES))


def reading(seed, tempo=1.0):
    """It lasts over ten seconds."""
    sentences = np.concatenate([part for _, samples in lines(LINES) for part in (samples, silence(0.2))])
    return at_tempo(by_a_person(sentences, seed), tempo)


def add_reading_class(library, names=("Ana", "Bo", "Cy"), seconds=5, text=None):
    group = add_class(library, "3A")
    students = [add_student(library, group.id, name) for name in names]
    test = assign_sentences(library, group.id, "Autumn test", [StoredSentence(text or passage())])
    set_time_limit(library, test.id, seconds)
    return SimpleNamespace(id=group.id, students=students, test=get_assignment(library, test.id))
