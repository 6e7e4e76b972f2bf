"""From a take to its score and its feedback. These block, so they run in the background."""

from dataclasses import dataclass

from fluency_desktop.analysis.findings import without_concern
from fluency_desktop.analysis.measuring import Expected
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.tips import Feedback, feedback
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples
from fluency_desktop.concerns import Concern
from fluency_desktop.library.anchors.anchor_sets import anchor_set_of, scorer_for
from fluency_desktop.library.classes.bundled import Example
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.measuring import flag_for, update_take
from fluency_desktop.library.takes.practice import take_before
from fluency_desktop.library.takes.records import get_take
from fluency_desktop.library.takes.word_marks import running_record
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from fluency_desktop.translation import tr
from fluency_desktop.ui.session.lesson import Lesson
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake


@dataclass(frozen=True)
class Result:
    drawn: DrawnTake
    analysis: Analysis
    feedback: Feedback
    flag: Flag | None = None
    note: str = ""  # what kind of take it is, if not a new one of the learner's


def new_result(
    services: Services, lesson: Lesson, samples: Samples, learner: int | None, recorded: float
) -> Result:
    prompt = lesson.prompt or lesson.exercise.prompt()
    choices = [Expected(None, prompt, lesson.sound.samples if lesson.sound else None)] if prompt else []
    measured = services.worker.measure(samples, choices)
    return _result(services, lesson, samples, measured.analysis, learner, recorded, flag_for(measured), "")


def example_result(services: Services, lesson: Lesson, example: Example) -> Result:
    """It is shown as a learner's would be: that its voice is synthetic is no cause for doubt."""
    samples = decode(example.path)
    analysis = services.worker.measure(samples, [Expected(None, Prompt.from_text(example.text))]).analysis
    analysis = without_concern(analysis, Concern.SYNTHETIC_VOICE)
    return _result(services, lesson, samples, analysis, None, 0.0, None, tr("Synthetic example"))


def stored_result(services: Services, lesson: Lesson, take_id: int) -> Result:
    library = services.library
    update_take(library, take_id, services.worker.measure)
    take, analysis = get_take(library, take_id), running_record(library, take_id).analysis
    samples = decode(path) if (path := library.audio.path(take.audio)).is_file() else None
    return _result(
        services, lesson, samples, analysis, take.student_id, take.recorded, take.flag, tr("An earlier take")
    )


def _result(
    services: Services,
    lesson: Lesson,
    samples: Samples | None,
    analysis: Analysis,
    learner: int | None,
    recorded: float,
    flag: Flag | None,
    note: str,
) -> Result:
    library, exercise = services.library, lesson.exercise
    scorer = scorer_for(library, anchor_set_of(library, learner, exercise.assignment_id))
    drawn = DrawnTake(samples, analysis, scorer)
    before = take_before(library, learner, exercise.text, recorded) if drawn.score and not flag else None
    said = feedback(
        analysis,
        lesson.prompt,
        demo=lesson.demo.analysis if lesson.demo else None,
        can_improve=bool(drawn.score and nearest_bucket(drawn.score.value) < BUCKETS[-1]),
        previous=before[1] if before else None,
        # Between the scores as they are shown, so that the learner's own subtraction agrees.
        gain=round(drawn.score.value, 1) - round(before[0], 1) if before and drawn.score else None,
    )
    return Result(drawn, analysis, said, flag, note)
