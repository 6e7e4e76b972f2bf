"""The words that a class gets wrong, and a set of sentences in which to practise them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from fluency_desktop.analysis.records import Word, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.classes.classes import free_name
from fluency_desktop.library.classes.sentences import (
    SentenceSet,
    StoredSentence,
    add_sentence_set,
    list_sentence_sets,
)
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.growth.results import sure_takes
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take, sentence_of
from fluency_desktop.library.takes.word_marks import running_record

# So many words skipped in a row are a line that was lost, and no sign that they are hard.
LOST_LINE = 3
_LEAST_STUDENTS, _MOST_WORDS = 2, 40
LATEST_ASSIGNMENTS = 5


class HardWord(NamedTuple):
    word: str
    wrong: int  # students
    reached: int  # likewise
    sentence: StoredSentence  # in which most of them got it wrong


def is_lost_line(run: Sequence[Word]) -> bool:
    return len(run) >= LOST_LINE and all(w.status is WordStatus.SKIPPED and not w.told for w in run)


def runs_of(words: Sequence[Word]) -> list[tuple[int, list[Word]]]:
    """Words in a row that fared alike, with the number of the first."""
    runs, first = [], 0
    for _, alike in groupby(words, lambda word: (word.status, word.told)):
        runs.append((first, run := list(alike)))
        first += len(run)
    return runs


def missed_words(words: Sequence[Word]) -> list[int]:
    """Those that were misread, told or skipped on their own."""
    return [
        first + step
        for first, run in runs_of(words)
        if run[0].status in (WordStatus.MISREAD, WordStatus.SKIPPED) and not is_lost_line(run)
        for step, word in enumerate(run)
        if not word.optional
    ]


def hard_words(library: Library, assignment_ids: Iterable[int]) -> list[HardWord]:
    """From the takes that count, with the teacher's marks. The hardest come first."""
    # Counted by place, or "the" would lead by turning up so often.
    wrong: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    reached: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    examples: dict[str, tuple[Take, Sequence[Word]]] = {}
    opened: dict[object, Sequence[Word]] = {}
    for assignment_id in assignment_ids:
        for grade in grade_sheet(library, assignment_id).grades:
            for take in (each.stored for each in sure_takes(grade.today or grade)):
                if not take.text or take.words_correct is None:
                    continue
                # Faultless readings that got as far are alike, so only one of them is opened.
                alike = (take.text, take.words_correct) if take.accuracy == 1 else take.id
                words = opened[alike] = opened.get(alike) or running_record(library, take.id).words
                examples[take.text] = take, words
                for number, word in enumerate(words):
                    if word.status is not WordStatus.NOT_REACHED:
                        reached[take.text, number].add(grade.student.id)
                for number in missed_words(words):
                    wrong[take.text, number].add(grade.student.id)
    places = sorted(
        wrong, key=lambda at: (-len(wrong[at]), len(reached[at]), -len(examples[at[0]][1][at[1]].text))
    )
    found: dict[str, HardWord] = {}
    # A passage is slow to parse, and holds many of the words.
    stored = cache(lambda text: sentence_of(library, examples[text][0]) or StoredSentence(text))
    prompt = cache(lambda text: stored(text).prompt())
    for text, number in places:
        if len(wrong[text, number]) < _LEAST_STUDENTS or len(found) == _MOST_WORDS:
            break
        if (spelt := examples[text][1][number].text).casefold() not in found:
            sentence = _sentence_around(stored(text), prompt(text), number)
            found[spelt.casefold()] = HardWord(
                spelt, len(wrong[text, number]), len(reached[text, number]), sentence
            )
    return list(found.values())


def add_practice_set(library: Library, name: str, words: Iterable[HardWord]) -> SentenceSet:
    """A word alone cannot be scored for fluency, so each comes in its sentence."""
    sentences = {word.sentence.text: word.sentence for word in words}
    taken = [found.name for found in list_sentence_sets(library)]
    return add_sentence_set(library, free_name(name, taken), list(sentences.values()))


def _sentence_around(whole: StoredSentence, prompt: Prompt, word: int) -> StoredSentence:
    """With the teacher's respellings and pauses."""
    part = next((part for part in prompt.parts() if word in part), range(len(prompt.words)))
    return StoredSentence(
        " ".join(prompt.text_of(part).split()),
        {number - part.start: said for number, said in whole.said_as.items() if number in part},
        tuple(number - part.start for number in whole.pauses_after if number in part),
    )
