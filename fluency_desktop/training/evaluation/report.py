"""Runs every measurement and lays the figures out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.text.phones import to_ipa
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import Samples, excerpt
from fluency_desktop.training import corpora
from fluency_desktop.training.corpora import RatedUtterance, Split, Utterance
from fluency_desktop.training.evaluation import experts, tips, trials, words
from fluency_desktop.training.evaluation.figures import Figure, Observation, figures, median
from fluency_desktop.training.evaluation.first_languages import first_languages, reader
from fluency_desktop.training.evaluation.holds import holds
from fluency_desktop.training.evaluation.passages import passage
from fluency_desktop.training.evaluation.second_voice import read_after_me
from fluency_desktop.training.evaluation.teachers import DRAWS, Takes, measured, teachers
from fluency_desktop.training.evaluation.timed import one_minute, told_words
from fluency_desktop.training.jobs import in_parallel
from fluency_desktop.training.synthetic import HELD_OUT_VOICE, Voice

_TRIAL_EVERY = 4
_TEACHER_EVERY = 3  # of the trials
_SYNTHETIC_SENTENCES, _NOT_SPEECH_DRAWS = 25, 40


def evaluate(
    corpus: Path, split: Split = "test", *, agreement_only: bool = False, every: int = 1
) -> list[Figure]:
    """`every` thins the speakers and clips out, for a quick look."""
    utterances = corpora.speechocean(corpus, split)
    speakers = _by_speaker(utterances)[::every]
    utterances = list(chain(*speakers))
    rated = in_parallel(
        "Scoring the rated takes", experts.rated_take, [(utterance,) for utterance in utterances]
    )
    observations = [observation for _, seen in rated for observation in seen]
    observations += experts.one_expert(corpora.speechocean(corpus, "train"))
    if not agreement_only:
        takes = Takes.of(utterances, [analysis for analysis, _ in rated])
        training = [*chain(*_by_speaker(corpora.speechocean(corpus, "train"))[::every])]
        observations += teachers(
            takes, takes if split == "train" else measured(training), DRAWS // every or 1
        )
        observations += _beyond_the_corpus(corpus, split, speakers, every)
    return figures(observations)


def _by_speaker[Spoken: Utterance](utterances: Sequence[Spoken]) -> list[list[Spoken]]:
    return [list(own) for _, own in groupby(sorted(utterances, key=lambda u: u.speaker), lambda u: u.speaker)]


def _beyond_the_corpus(
    corpus: Path, split: Split, speakers: list[list[RatedUtterance]], every: int
) -> Iterator[Observation]:
    voice = Voice(HELD_OUT_VOICE, seed=0)
    fillers, texts = _fillers(voice), [takes[-1].text for takes in speakers]
    pairs = [(takes[i], takes[i - 1]) for takes in speakers for i in range(0, len(takes), _TRIAL_EVERY)]
    fluent = _by_speaker(corpora.librispeech_clean(corpus, split))[::every]
    readers: list[tuple[str, Sequence[Utterance]]] = [("Fluent readers", own) for own in fluent]
    readers += [("Accurate learners", own) for own in speakers]
    adults = [own for own in speakers if not own[0].is_child][::2] or speakers[:1]
    pupils = [own for own in speakers if own not in adults]
    smooth = [utterance for utterance in chain(*speakers) if utterance.rating >= tips.FLUENT_RATING]
    steps: list[tuple[str, Callable[..., list[Observation]], Sequence[tuple[Any, ...]]]] = [
        ("Altering takes", trials.run_trial, [(*pair, fillers, seed) for seed, pair in enumerate(pairs)]),
        (
            "Sounds that are not speech",
            trials.not_speech,
            [(texts[i % len(texts)], i) for i in range(0, _NOT_SPEECH_DRAWS, every)],
        ),
        ("Passages", passage, [(takes,) for takes in speakers]),
        ("Read-after-me", read_after_me, _after_a_teacher(voice, pairs[::_TEACHER_EVERY])),
        (
            "Fluent readers",
            experts.fluent_reader,
            [(u,) for u in corpora.librispeech(corpus, split)[::every]],
        ),
        ("Tips", tips.first_tips, [(utterance, seed) for seed, utterance in enumerate(smooth)]),
        ("Two faults", tips.following_the_first_tip, [(take, seed) for seed, take in enumerate(smooth)]),
        ("Planting wrong words", words.planted_words, [(*each, seed) for seed, each in enumerate(readers)]),
        ("One-minute readings", one_minute, [(*each, seed) for seed, each in enumerate(readers)]),
        ("Told words", told_words, [(own, adults[n % len(adults)], n) for n, own in enumerate(pupils)]),
        (
            "Home recordings",
            words.right_words,
            [("Common Voice", u) for u in corpora.common_voice(corpus, split)[::every]],
        ),
        (
            "Native paragraphs",
            words.native_paragraph,
            [(u,) for u, language in corpora.accent_archive(corpus) if language == "english"][::every],
        ),
        ("Conversation", experts.conversation, corpora.avalinguo(corpus)[::every]),
    ]
    for title, work, jobs in steps:
        yield from chain(*in_parallel(title, work, jobs))
    yield from holds(corpus, speakers, every)
    archive = corpora.accent_archive(corpus)[::every]
    yield from first_languages(in_parallel("First languages", reader, archive))
    for text in texts[-_SYNTHETIC_SENTENCES:]:
        yield from _word_edges(voice, text)


def _after_a_teacher(
    voice: Voice, pairs: Sequence[tuple[RatedUtterance, RatedUtterance]]
) -> list[tuple[Any, ...]]:
    said = [voice.say(voice.to_ipa(f"{utterance.text.capitalize()}.")).samples for utterance, _ in pairs]
    return [(*pair, said[number], said[number - 1], number) for number, pair in enumerate(pairs)]


def _fillers(voice: Voice) -> list[Samples]:
    spoken = [
        voice.say(f"{ipa}.", slowness) for ipa in ("ˈʌm", "ˈʌ", "ˈɜː", "ˈɜːm") for slowness in (1.2, 1.8)
    ]
    return [excerpt(filler.samples, 0, filler.word_times()[0][1]) for filler in spoken]


def _word_edges(voice: Voice, text: str) -> Iterator[Observation]:
    ipa = to_ipa(said := text.lower().split())
    spoken = voice.say(" ".join(ipa[word].replace(" ", "") for word in said) + ".")
    for word, (start, end) in zip(
        analyse(spoken.samples, Prompt.from_text(text)).words, spoken.word_times(), strict=True
    ):
        for error in (
            (word.start - start, word.end - end) if word.start is not None and word.end else (1.0, 1.0)
        ):
            name = "Word edges against a synthetic voice's times, median seconds"
            yield Observation(trials.PICTURE, name, text, abs(error), median)


def as_text(results: Sequence[Figure]) -> str:
    sections = {
        figure.section: [f"  {f}" for f in results if f.section == figure.section] for figure in results
    }
    return "\n\n".join("\n".join([section, *lines]) for section, lines in sections.items())
