"""From a take to everything that the page shows about it. These block, so they run in a task."""

from dataclasses import dataclass

from fluency_desktop.analysis.acoustic.played_back import FLAG, is_played_back
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.tips import Feedback, feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples, excerpt
from fluency_desktop.library.anchors.anchor_sets import anchor_set_of, scorer_for
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.practice import Exercise, try_before
from fluency_desktop.library.takes.records import get_analysis, get_attempt
from fluency_desktop.ui.pages.practice.lesson import Lesson
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import ModelSound
from fluency_desktop.ui.widgets.take.drawn_take import Take


@dataclass(frozen=True)
class Result:
    take: Take
    analysis: Analysis
    feedback: Feedback
    flag: str = ""
    note: str = ""  # what kind of take it is, if not a new one of the learner's


def judge(
    context: Context, lesson: Lesson, samples: Samples, learner: int | None, recorded: float, note: str = ""
) -> Result:
    analysis = context.worker.analyse(samples, lesson.prompt or lesson.exercise.prompt())
    is_copy = (
        analysis.status is Status.SCORED and lesson.sound and is_played_back(samples, lesson.sound.samples)
    )
    return _result(context, lesson, samples, analysis, learner, recorded, FLAG if is_copy else "", note)


def recall(context: Context, lesson: Lesson, attempt_id: int) -> Result:
    library = context.library
    attempt = get_attempt(library, attempt_id)
    path, analysis = library.audio.path(attempt.audio), get_analysis(library, attempt_id)
    samples = decode(path) if path.is_file() else None
    if samples is not None and analysis.vector and attempt.score_model != analysis.model:
        analysis = context.worker.analyse(samples, lesson.prompt)
    return _result(
        context,
        lesson,
        samples,
        analysis,
        attempt.student_id,
        attempt.recorded,
        attempt.flag,
        "An earlier try",
    )


def phrase_of(lesson: Lesson, words: range) -> Lesson | None:
    """Some words as a lesson of their own, with their part of the model reading."""
    if not (lesson.prompt and (sentence := lesson.exercise.sentence)):
        return None
    phrase = StoredSentence(
        lesson.prompt.text_of(words),
        {number - words.start: said for number, said in sentence.said_as.items() if number in words},
        tuple(number - words.start for number in sentence.pauses_after if number in words),
        uid="",
    )
    span, sound = lesson.model and lesson.model.span_of(words), None
    if span and lesson.sound:
        sound = ModelSound(
            excerpt(lesson.sound.samples, span.start - 0.04, span.end + 0.06), lesson.sound.source
        )
    return Lesson(Exercise(phrase), "Just this part", lesson.whole or lesson, sound=sound)


def _result(
    context: Context,
    lesson: Lesson,
    samples: Samples | None,
    analysis: Analysis,
    learner: int | None,
    recorded: float,
    flag: str,
    note: str,
) -> Result:
    library, exercise = context.library, lesson.exercise
    scorer = scorer_for(library, anchor_set_of(library, learner, exercise.assignment_id))
    take = Take(samples, analysis, scorer)
    before = try_before(library, learner, exercise.text, recorded) if take.score and not flag else None
    said = feedback(
        analysis,
        lesson.prompt,
        model=lesson.model.analysis if lesson.model else None,
        previous=before[1] if before else None,
        # Between the scores as they are shown, so that the learner's own subtraction agrees.
        gain=round(take.score.value, 1) - round(before[0], 1) if before and take.score else None,
    )
    return Result(take, analysis, said, flag, note)
