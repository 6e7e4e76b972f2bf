"""How often an honest take would hold its grade, and how often a lazy one."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.records import Analysis, Span, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples, excerpt, to_index
from fluency_desktop.training import corpora, edits
from fluency_desktop.training.corpora import RatedUtterance, Utterance
from fluency_desktop.training.evaluation.figures import Observation, percent
from fluency_desktop.training.jobs import in_parallel

SECTION = "Held (no score, or a concern)"
ARCHIVE, RATED = "Accent Archive readers", "Takes rated 5 or more"

_LEAST_RATING = 5
_SENTENCES = 8
_HARD_SHARE, _LEAST_HARD = 0.1, 3


def holds(corpus: Path, speakers: Sequence[Sequence[RatedUtterance]], every: int) -> Iterator[Observation]:
    jobs: list[tuple[str, Utterance]] = [(RATED, u) for u in chain(*speakers) if u.rating >= _LEAST_RATING]
    jobs += [(ARCHIVE, utterance) for utterance, _ in corpora.accent_archive(corpus)[::every]]
    yield from chain(*in_parallel("Honest takes", honest_take, jobs))
    yield from chain(*in_parallel("Dodging hard words", dodged_words, [(own,) for own in speakers]))


def honest_take(group: str, utterance: Utterance) -> list[Observation]:
    analysis = _measured(utterance.path, utterance.text)
    return [Observation(SECTION, group, utterance.speaker, is_held(analysis), percent)]


def dodged_words(utterances: Sequence[Utterance]) -> list[Observation]:
    """One speaker's sentences as a passage, in which one easy word of theirs stands for each hard one."""
    own = utterances[:_SENTENCES]
    samples = edits.spliced(*(decode(utterance.path) for utterance in own))
    text = " ".join(f"{utterance.text.capitalize()}." for utterance in own)
    whole = _measured(samples, text)
    if not whole.vector or (dodged := with_hard_words_dodged(samples, whole)) is None:
        return []
    shares = {
        "Learners' passages": is_held(whole),
        "The same, with an easy word for the longest tenth of the words": is_held(_measured(dodged, text)),
    }
    return [Observation(SECTION, name, own[0].speaker, held, percent) for name, held in shares.items()]


def with_hard_words_dodged(samples: Samples, analysis: Analysis) -> Samples | None:
    """None if too few words were read."""
    read = [
        (word.syllables, len(word.text), Span(word.start, word.end))
        for word in analysis.words
        if word.status is WordStatus.READ and word.start is not None and word.end is not None
    ]
    read.sort(key=lambda word: word[:2])
    count = max(_LEAST_HARD, round(_HARD_SHARE * len(analysis.words)))
    if len(read) < 2 * count:
        return None
    easy = read[len(read) // 2][-1]
    sound = excerpt(samples, easy.start, easy.end)
    for span in sorted((span for *_, span in read[-count:]), key=lambda span: -span.start):
        samples = edits.spliced(samples[: to_index(span.start)], sound, samples[to_index(span.end) :])
    return samples


def _measured(sound: Path | Samples, text: str) -> Analysis:
    """As an import measures it."""
    return measure(sound, [Expected(None, Prompt.from_text(text))]).analysis


def is_held(analysis: Analysis) -> bool:
    return bool(analysis.concerns) or not analysis.vector
