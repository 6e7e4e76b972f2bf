"""Made-up timed readings on chosen days, and a class that has grown through some years of them."""

import random
import time
from functools import cache
from itertools import count

from msgspec.structs import replace

from fluency_desktop.analysis.records import Word, WordStatus
from fluency_desktop.analysis.word_counts import with_word_counts
from fluency_desktop.library.classes.assignments import assign_sentences, set_time_limit
from fluency_desktop.library.classes.classes import add_class, archive_class
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_of_assignment
from fluency_desktop.library.classes.students import add_student, join_class
from fluency_desktop.library.growth.results import DAY
from fluency_desktop.library.takes.records import NewTake, add_takes
from tests.made_up_class import NAMES, analysis_near, sound, vector_near

PASSAGE = bundled_passages()[6].text
_seeds = count(5000)
_whole = cache(lambda text: analysis_near(3, text, pitch=()))


def timed_analysis(reached, misread=(), skipped=(), score=3.0, text=PASSAGE, **fields):
    """A minute in which that many words were reached."""
    whole = _whole(text)
    faults = dict.fromkeys(misread, WordStatus.MISREAD) | dict.fromkeys(skipped, WordStatus.SKIPPED)
    words = tuple(
        Word(word.text, WordStatus.NOT_REACHED, syllables=word.syllables)
        if number >= reached
        else replace(word, status=faults.get(number, word.status))
        for number, word in enumerate(whole.words)
    )
    measures = with_word_counts(whole.measures, words, 60)
    return replace(whole, words=words, measures=measures, vector=vector_near(score), time_limit=60, **fields)


def timed_assignment(library, class_id, name, text=PASSAGE):
    assignment = assign_sentences(library, class_id, name, [StoredSentence(text)])
    set_time_limit(library, assignment.id, 60)
    return assignment.id


def hand_in(library, assignment_id, readings, days_ago=0, audio=None):
    """`readings` are analyses by student's id. Returns the takes' ids."""
    [sentence] = sentences_of_assignment(library, assignment_id)
    takes = [
        NewTake(
            audio=audio or sound(next(_seeds)),
            analysis=analysis,
            student_id=student_id,
            assignment_id=assignment_id,
            sentence_id=sentence.id,
            recorded=time.time() - days_ago * DAY,
        )
        for student_id, analysis in readings.items()
    ]
    return add_takes(library, takes)


def add_cohort(library, name, size, years, tests_a_year, *, seed=0, days_ago=3, tests_this_year=None):
    """Its students move up together. Returns their last class; the others are archived."""
    chance, audio = random.Random(seed), sound(seed)
    with library.operation():
        students = [add_student(library, None, NAMES[n % len(NAMES)]) for n in range(size)]
        paces = {student.id: (chance.gauss(48, 14), chance.gauss(26, 6)) for student in students}
        weeks = [(year, test) for year in range(years) for test in range(tests_a_year)]
        weeks = weeks[: len(weeks) - tests_a_year + (tests_this_year or tests_a_year)]
        times = [year + 0.75 * test / tests_a_year for year, test in weeks]
        group = None
        for (year, test), age in zip(weeks, times, strict=True):
            if not test:
                if group:
                    archive_class(library, group.id)
                group = add_class(library, f"{year + 1}{name}")
                for student in students:
                    join_class(library, student.id, group.id)
            passage = bundled_passages()[3 * min(year + 1, 5) + test % 3]
            hard = [n for n, word in enumerate(_whole(passage.text).words) if len(word.text) > 6]
            readings = {}
            for student_id, (first, gain) in paces.items():
                reached = max(12, round(first + gain * age + chance.gauss(0, 4)))
                misread = [n for n in hard if chance.random() < 18 / reached]
                skipped = [n for n in range(reached) if chance.random() < 0.012]
                score = min(4.8, max(1.2, 0.9 + reached / 40 + chance.gauss(0, 0.15)))
                readings[student_id] = timed_analysis(reached, misread, skipped, score, passage.text)
            title = f"{test + 1}. {passage.title}"
            row = timed_assignment(library, group.id, title, passage.text)
            hand_in(library, row, readings, days_ago + 365 * (times[-1] - age), audio)
    return group
