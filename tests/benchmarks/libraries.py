"""Libraries of 50,000 made-up takes, which share one sound file, in the shapes that strain each page."""

import shutil
import time

import numpy as np
from msgspec.structs import replace

from fluency_desktop.concerns import Concern
from fluency_desktop.library.anchors import anchor_sets, curation
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import add_assignment
from fluency_desktop.library.classes.bundled import bucket_example, bundled_sets
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.growth.goals import Goal, set_goal
from fluency_desktop.library.growth.results import DAY
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import NewTake, add_takes, get_analysis, get_takes
from fluency_desktop.scoring.anchors import AnchorSet
from fluency_desktop.scoring.scale import nearest_bucket
from fluency_desktop.scoring.scorer import make_anchor
from tests.builders import made_up_analysis
from tests.made_up_class import NAMES, vector_near
from tests.made_up_growth import add_cohort

# Classes, students in each, assignments in each, and sentences in each of those.
SIZES = {"school": (5, 40, 25, 10), "one assignment": (1, 2_000, 1, 25), "many classes": (50, 20, 50, 1)}
# What turns the school into another shape.
RESHAPINGS = {
    "one learner": [
        "INSERT INTO students (id, uid, name) VALUES (9999, 'me', 'Me')",
        "UPDATE takes SET student_id = 9999, assignment_id = NULL, sentence_id = NULL, "
        "recorded = recorded - id * 600, text = text || ' ' || (id % 1000)",
    ],
    "all labelled": [
        "INSERT INTO raters (id, name) VALUES (2, 'Colleague')",
        "INSERT OR IGNORE INTO labels (take_id, rater_id, value, created) "
        "SELECT take_id, raters.id, max(1, min(5, round(value - 0.3 * raters.id))), 0 FROM scores, raters",
        "UPDATE takes SET label = (SELECT avg(value) FROM labels WHERE take_id = takes.id)",
    ],
}
SHAPES = [*SIZES, *RESHAPINGS]


def build(folder, shape):
    """In `folder`, unless it is there already."""
    if (home := folder / shape).exists():
        return home
    if shape in RESHAPINGS:
        shutil.copytree(build(folder, "school"), home)
    with Library(home) as library:
        if shape == "five years":
            _five_years(library)
        if shape in SIZES:
            _fill(library, *SIZES[shape])
        with library.operation() as operation:
            for statement in RESHAPINGS.get(shape, ()):
                operation.execute(statement)
    return home


def _five_years(library):
    """1,000 pupils in 40 classes read for a minute ten times a year. A tenth of the takes has a concern."""
    for number in range(40):
        group = add_cohort(library, f"-{number}", 25, 5, 10, seed=number)
        set_goal(library, Goal(group.id, None, time.time() + 100 * DAY, 140, us_grade=5))
    with library.operation() as operation:
        doubt = Concern.WEAK_MATCH.bit
        operation.execute(
            f"UPDATE takes SET found = {doubt}, accepted = {doubt} * (id % 3 > 0) WHERE id % 10 = 0"
        )


def teachers_set(library):
    """The takes share their audio, which a set takes once, so the anchors come as from a file."""
    anchors = tuple(
        make_anchor(str(row), bucket, get_analysis(library, row).vector)
        for row, bucket in curation.best_additions(library).items()
    )
    return anchor_sets.add_anchor_set(library, AnchorSet("Strict", current_model(), anchors))


def _fill(library, class_count, student_count, week_count, sentence_count):
    """One take in a hundred is labelled."""
    texts = [text for found in bundled_sets() for text in found.texts][:sentence_count]
    readings = [made_up_analysis(text, pauses={1: 0.5}, model=current_model()) for text in texts]
    chance, audio = np.random.default_rng(0), b"x"
    for number in range(class_count):
        with library.operation():
            group = add_class(library, f"Class {number}")
            students = [add_student(library, group.id, f"{NAMES[n % 30]} {n}") for n in range(student_count)]
            for week in range(week_count):
                assignment = add_assignment(library, group.id, f"Week {week}")
                stored = sentences.save_assignment_sentences(
                    library, assignment.id, [*map(sentences.StoredSentence, texts)]
                )
                takes = [
                    NewTake(
                        audio=audio,
                        analysis=replace(reading, vector=vector_near(chance.normal(3.5, 0.8))),
                        student_id=student.id,
                        assignment_id=assignment.id,
                        sentence_id=sentence.id,
                    )
                    for student in students
                    for sentence, reading in zip(stored, readings, strict=True)
                ]
                add_takes(library, takes)
    library.audio.path(library.audio.put(audio)).write_bytes(bucket_example(4).path.read_bytes())
    for take in get_takes(library, range(1, 50_001, 100)):
        labels.set_label(library, take.id, 1, nearest_bucket(take.score - 0.6))
    teachers_set(library)
