"""A take's status, concerns and figures, in words."""

from collections.abc import Sequence

from fluency_desktop.analysis.records import Analysis, Measures, Span, Status
from fluency_desktop.concerns import Concern
from fluency_desktop.library.takes.records import Take
from fluency_desktop.messages.concerns import concern_name
from fluency_desktop.messages.dates import day
from fluency_desktop.translation import number, tr, tr_count, tr_later

_STATUSES = {
    Status.SCORED: tr_later("Scored"),
    Status.NO_SPEECH: tr_later("No speech"),
    Status.DIFFERENT_TEXT: tr_later("Different text"),
    Status.INCOMPLETE: tr_later("Incomplete"),
    Status.TOO_NOISY: tr_later("Too noisy"),
    Status.UNREADABLE: tr_later("Unreadable"),
}


def status_name(status: Status) -> str:
    return tr(_STATUSES[status])


def first_concern(take: Take) -> str:
    """Its most pressing concern in a word or two; empty if it has none."""
    if not take.concerns:
        return ""
    if take.concerns[0] is Concern.UNSCORED and take.status is not Status.SCORED:
        return status_name(take.status)
    return concern_name(take.concerns[0])


def copy_text(twin: Take) -> str:
    return tr(
        "Also handed in by {student}, for {assignment}, on {day}.",
        student=twin.student_name,
        assignment=twin.assignment_name or tr("Practice"),
        day=day(twin.recorded),
    )


def accuracy_text(accuracy: float) -> str:
    """To the nearest, as a spreadsheet rounds it, except that 100% means every word."""
    percent = int(accuracy * 100 + 0.5 + 1e-6)
    return number(min(percent, 99 if accuracy < 1 else 100) / 100, ".0%")


def counted_pauses(analysis: Analysis) -> int:
    """The count that stands beside a score: those in mid-phrase, or all of them in free speech."""
    return sum(analysis.text is None or not pause.at_punctuation for pause in analysis.pauses)


def pauses_caption(analysis: Analysis) -> str:
    if analysis.text is None:
        return tr_count(counted_pauses(analysis), "pause", "pauses")
    return tr_count(counted_pauses(analysis), "pause mid-phrase", "pauses mid-phrase")


def word_figures(measures: Measures) -> list[str]:
    """None for free speech."""
    if measures.accuracy is None or measures.words_correct_per_minute is None:
        return []
    return [
        tr("{share} of words right", share=accuracy_text(measures.accuracy)),
        tr_count(
            round(measures.words_correct_per_minute),
            "{count} word correct a minute",
            "{count} words correct a minute",
        ),
    ]


def stretch_text(span: Span) -> str:
    return tr("{start:.1f} to {end:.1f} s", start=span.start, end=span.end)


def second_voice_advice(candidates: Sequence[Span]) -> str:
    if len(candidates) == 2:
        first, second = map(stretch_text, candidates)
        found = tr("Two people may be reading, at {first} and at {second}.", first=first, second=second)
    else:
        found = tr("Two people may be reading.")
    advice = tr("Drag over the learner’s reading, then choose Correct, then Score the selected stretch.")
    return " ".join([found, advice])
