"""A take's status, concerns and figures, in words."""

from collections.abc import Sequence

from fluency_desktop.analysis.records import Analysis, Measures, Span, Status, Word, WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.analysis.word_counts import whole_percent
from fluency_desktop.concerns import Concern
from fluency_desktop.library.takes.records import Take
from fluency_desktop.messages.concerns import concern_name
from fluency_desktop.messages.dates import day
from fluency_desktop.translation import number, tr, tr_count, tr_in, tr_later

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


def mark_name(mark: WordMark) -> str:
    return {
        WordMark.CORRECT: tr_in("mark on a word", "Correct"),
        WordMark.MISREAD: tr_in("mark on a word", "Misread"),
        WordMark.SKIPPED: tr_in("mark on a word", "Skipped"),
        WordMark.TOLD: tr_in("mark on a word", "Told"),
        WordMark.SELF_CORRECTED: tr_in("mark on a word", "Self-corrected"),
    }[mark]


def mark_meaning(mark: WordMark) -> str:
    return {
        WordMark.CORRECT: tr("Read rightly. An accent is no error."),
        WordMark.MISREAD: tr("Something else was said. It is an error."),
        WordMark.SKIPPED: tr("Left out. It is an error."),
        WordMark.TOLD: tr("You supplied the word, or it came after 3 seconds. It is an error."),
        WordMark.SELF_CORRECTED: tr("Wrong at first, and put right within 3 seconds. It is no error."),
    }[mark]


def word_finding(record: RunningRecord, number: int) -> str:
    """What a word counts as, and who says so."""
    word = record.words[number]
    if word.status is WordStatus.NOT_REACHED:
        return tr("“{word}” was not reached, which is no error.", word=word.text)
    if word.optional:
        return tr("“{word}” may be left unsaid, and counts for nothing.", word=word.text)
    if mark := record.marks.get(number):
        return tr("“{word}”: {mark}, as you marked it.", word=word.text, mark=mark_name(mark))
    if not record.was_followed or record.found.words[number].status is WordStatus.NOT_REACHED:
        return tr("“{word}” counts as correct unless you mark it.", word=word.text)
    finding = fault_name(word) or tr("correct")
    if word.confidence is None:
        return tr("“{word}”: {finding}, by the app.", word=word.text, finding=finding)
    return tr(
        "“{word}”: {finding}, by the app, which is {chance:.0%} sure.",
        word=word.text,
        finding=finding,
        chance=min(word.confidence, 0.99),
    )


def marked_note(record: RunningRecord, words: range) -> str:
    """After the teacher has marked these words alike, or taken her marks back."""
    if len(words) == 1:
        return word_finding(record, words[0])
    if not (marks := [record.marks[word] for word in words if word in record.marks]):
        return tr("Your marks were taken back.")
    return tr_count(len(marks), "{count} word: {mark}.", "{count} words: {mark}.", mark=mark_name(marks[0]))


def fault_name(word: Word) -> str:
    """Empty for a word that is no fault."""
    if word.status is WordStatus.SKIPPED:
        return tr("told") if word.told else tr("skipped")
    return tr("misread") if word.status is WordStatus.MISREAD else ""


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
    return number(whole_percent(accuracy) / 100, ".0%")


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
