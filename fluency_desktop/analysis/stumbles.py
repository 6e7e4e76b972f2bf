"""Where a reader stumbled. A learner's tips and a class's overview both follow from these."""

from enum import Enum, auto
from typing import NamedTuple

from fluency_desktop.analysis.records import Analysis, ExtraKind, Pause, Span, Status, WordStatus

# Shorter silences occur in fluent speech too.
LEAST_STALL = 0.5


class StumbleKind(Enum):
    SKIP = auto()
    MISREAD = auto()
    REPEAT = auto()
    RESTART = auto()
    STALL = auto()  # a long silence in mid-phrase, or inside a word


class Stumble(NamedTuple):
    kind: StumbleKind
    word: int  # for a stall, the word that it is inside, or that the reader went on with
    span: Span | None  # the extra speech or the pause; a skipped or misread word has none


_NOT_READ = {WordStatus.SKIPPED: StumbleKind.SKIP, WordStatus.MISREAD: StumbleKind.MISREAD}
_SAID_AGAIN = {ExtraKind.REPEAT: StumbleKind.REPEAT, ExtraKind.RESTART: StumbleKind.RESTART}


def stumbles(analysis: Analysis) -> list[Stumble]:
    """Words not read, what was said again, then stalls. Free speech and a take without a score have none."""
    if analysis.status is not Status.SCORED or not (words := analysis.words):
        return []
    last = len(words) - 1
    return [
        *(Stumble(_NOT_READ[w.status], n, None) for n, w in enumerate(words) if w.status in _NOT_READ),
        *(
            Stumble(_SAID_AGAIN[e.kind], min(e.word, last), e)
            for e in analysis.extras
            if e.kind in _SAID_AGAIN
        ),
        *(
            Stumble(
                StumbleKind.STALL,
                min(pause.after_word if pause.in_word else word_after(analysis, pause), last),
                pause,
            )
            for pause in analysis.pauses
            if pause.after_word is not None and not pause.at_punctuation and pause.duration >= LEAST_STALL
        ),
    ]


def stumbled_words(analysis: Analysis) -> list[str]:
    return sorted({analysis.words[stumble.word].text.casefold() for stumble in stumbles(analysis)})


def word_after(analysis: Analysis, pause: Pause) -> int:
    """The word that the reader went on with: the next one, or an earlier one if they went back."""
    following = (pause.after_word or 0) + 1
    for number in range(following - 1, -1, -1):
        start = analysis.words[number].start
        if start is not None and start < pause.start:
            break
        following = following if start is None else number
    while following < len(analysis.words) - 1 and analysis.words[following].status is WordStatus.UNSAID:
        following += 1
    return following
