"""An exercise that is open, with its prompt and its demo reading as far as they have loaded."""

from dataclasses import dataclass
from typing import Literal

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import Samples, excerpt
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.practice import Exercise
from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake


@dataclass(frozen=True)
class DemoSound:
    samples: Samples
    source: Literal["teacher", "bundled", "voice"]


@dataclass(eq=False)
class Lesson:
    exercise: Exercise
    caption: str
    whole: Lesson | None = None  # for a phrase, the lesson that it was cut from
    prompt: Prompt | None = None
    sound: DemoSound | None = None
    demo: DrawnTake | None = None
    is_loaded: bool = False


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
