"""From a take to everything that the page shows about it. These block, so they run in a task."""

from dataclasses import dataclass

from fluency_desktop.analysis.measuring import Expected
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.tips import Feedback, feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples, excerpt
from fluency_desktop.library.anchors.anchor_sets import anchor_set_of, scorer_for
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.measuring import flag_for, update_take
from fluency_desktop.library.takes.practice import Exercise, take_before
from fluency_desktop.library.takes.records import get_analysis, get_take
from fluency_desktop.translation import tr
from fluency_desktop.ui.pages.practice.lesson import Lesson
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import DemoSound
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake


@dataclass(frozen=True)
class Result:
    drawn: DrawnTake
    analysis: Analysis
    feedback: Feedback
    flag: Flag | None = None
    note: str = ""  # what kind of take it is, if not a new one of the learner's


def judge(
    context: Context, lesson: Lesson, samples: Samples, learner: int | None, recorded: float, note: str = ""
) -> Result:
    prompt = lesson.prompt or lesson.exercise.prompt()
    choices = [Expected(None, prompt, lesson.sound.samples if lesson.sound else None)] if prompt else []
    measured = context.worker.measure(samples, choices)
    return _result(context, lesson, samples, measured.analysis, learner, recorded, flag_for(measured), note)


def recall(context: Context, lesson: Lesson, take_id: int) -> Result:
    library = context.library
    update_take(library, take_id, context.worker.measure)
    take, analysis = get_take(library, take_id), get_analysis(library, take_id)
    samples = decode(path) if (path := library.audio.path(take.audio)).is_file() else None
    return _result(
        context, lesson, samples, analysis, take.student_id, take.recorded, take.flag, tr("An earlier take")
    )


def phrase_of(lesson: Lesson, words: range) -> Lesson | None:
    """Some words as a lesson of their own, with their part of the demo reading."""
    if not (lesson.prompt and (sentence := lesson.exercise.sentence)):
        return None
    phrase = StoredSentence(
        lesson.prompt.text_of(words),
        {number - words.start: said for number, said in sentence.said_as.items() if number in words},
        tuple(number - words.start for number in sentence.pauses_after if number in words),
        uid="",
    )
    span, sound = lesson.demo and lesson.demo.span_of(words), None
    if span and lesson.sound:
        sound = DemoSound(
            excerpt(lesson.sound.samples, span.start - 0.04, span.end + 0.06), lesson.sound.source
        )
    return Lesson(Exercise(phrase), tr("Just this part"), lesson.whole or lesson, sound=sound)


def _result(
    context: Context,
    lesson: Lesson,
    samples: Samples | None,
    analysis: Analysis,
    learner: int | None,
    recorded: float,
    flag: Flag | None,
    note: str,
) -> Result:
    library, exercise = context.library, lesson.exercise
    scorer = scorer_for(library, anchor_set_of(library, learner, exercise.assignment_id))
    take = DrawnTake(samples, analysis, scorer)
    before = take_before(library, learner, exercise.text, recorded) if take.score and not flag else None
    said = feedback(
        analysis,
        lesson.prompt,
        demo=lesson.demo.analysis if lesson.demo else None,
        previous=before[1] if before else None,
        # Between the scores as they are shown, so that the learner's own subtraction agrees.
        gain=round(take.score.value, 1) - round(before[0], 1) if before and take.score else None,
    )
    return Result(take, analysis, said, flag, note)
