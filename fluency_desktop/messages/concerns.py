"""Each concern in words."""

from collections.abc import Iterable
from typing import NamedTuple

from fluency_desktop.concerns import Concern, in_order
from fluency_desktop.translation import tr, tr_later


class _Words(NamedTuple):
    name: str  # in a list
    reason: str  # why a grade is held; one of several in a row
    advice: str


_WORDS = {
    Concern.NO_STUDENT: _Words(
        tr_later("Whose is it?"),
        tr_later("it has no student"),
        tr_later("Nobody has been matched to this take. Choose Correct, then Student."),
    ),
    Concern.RATERS_DIFFER: _Words(
        tr_later("Raters differ"),
        tr_later("the raters disagree"),
        tr_later(
            "Two raters are more than 1 apart. Ask a third under Grade like me, or give your own score."
        ),
    ),
    Concern.UNSCORED: _Words(
        tr_later("Not scored"), tr_later("it could not be scored"), tr_later("This take has no score.")
    ),
    Concern.PLAYED_BACK: _Words(
        tr_later("Demo played back"),
        tr_later("this sounds like the demo reading played back"),
        tr_later("This sounds like the demo reading played back."),
    ),
    Concern.COPY: _Words(
        tr_later("Same recording"),
        tr_later("the same recording was handed in for another student"),
        tr_later("The same recording was handed in for another student."),
    ),
    Concern.SYNTHETIC_VOICE: _Words(
        tr_later("Computer voice"),
        tr_later("this sounds like one of the app’s own voices"),
        tr_later("This sounds like one of the app’s own synthetic voices."),
    ),
    Concern.FLAGGED_AT_HOME: _Words(
        tr_later("Flagged at home"),
        tr_later("the learner’s own app flagged a take"),
        tr_later("The learner’s own app flagged this take."),
    ),
    Concern.ANOTHER_VOICE: _Words(
        tr_later("Another voice"),
        tr_later("two people may be reading"),
        tr_later("Two people may be reading, so the score may not be the learner’s."),
    ),
    Concern.CUT_OFF: _Words(
        tr_later("Cut off"),
        tr_later("the recording is cut off"),
        tr_later("The recording is cut off, so some of the reading may be lost."),
    ),
    Concern.TEXT_MISSING: _Words(
        tr_later("Text missing"),
        tr_later("part of the text is missing"),
        tr_later("Part of the text was not heard."),
    ),
    Concern.OUT_OF_ORDER: _Words(
        tr_later("Out of order"),
        tr_later("sentences were read out of order"),
        tr_later("The sentences were not read in the order of the text."),
    ),
    Concern.WRONG_WORDS: _Words(
        tr_later("Wrong words"),
        tr_later("many words seem wrong"),
        tr_later("Many words seem wrong or left out, which a score for fluency does not show."),
    ),
    Concern.WEAK_MATCH: _Words(
        tr_later("Weak match"),
        tr_later("it may not be this text"),
        tr_later("This is hard to match with its text. It may be a reading of something else."),
    ),
    Concern.HEAVY_NOISE: _Words(
        tr_later("Heavy noise"),
        tr_later("there is heavy noise"),
        tr_later("The noise is nearly as loud as the voice, so the score may be off."),
    ),
    Concern.UNSURE: _Words(
        tr_later("Unsure"),
        tr_later("the app is unsure of the score"),
        tr_later("The app is unsure of this score. Listen before you rely on it."),
    ),
    Concern.NO_TEXT: _Words(
        tr_later("No text"),
        tr_later("scored without its text"),
        tr_later("This was scored without a text, so nothing shows that the right words were read."),
    ),
    Concern.STOPPED_EARLY: _Words(
        tr_later("Stopped early"),
        tr_later("the reading stops before the time is up"),
        tr_later("The reading stops well before the time is up. Its words are counted over the whole time."),
    ),
}


def concern_name(concern: Concern) -> str:
    return tr(_WORDS[concern].name)


def concern_reasons(concerns: Iterable[Concern]) -> list[str]:
    return [tr(_WORDS[concern].reason) for concern in in_order(concerns)]


def concern_advice(concerns: Iterable[Concern]) -> str:
    return " ".join(tr(_WORDS[concern].advice) for concern in in_order(concerns))
