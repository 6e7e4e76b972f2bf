"""Scores takes again after the teacher has said what was really read."""

from collections.abc import Sequence

from fluency_desktop.analysis.text.prompt import prompt_for
from fluency_desktop.library.classes.sentences import StoredSentence, sentences_of_assignment
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.measuring import Analyse
from fluency_desktop.library.takes.records import get_attempts, set_analysis
from fluency_desktop.progress import Progress, unreported


def correct_text(
    library: Library,
    ids: Sequence[int],
    text: str,
    sentence: StoredSentence | None,
    analyse: Analyse,
    progress: Progress = unreported,
) -> None:
    """All or none, as one step of undo. An empty text means free speech.

    A take of the assignment that `sentence` belongs to counts as that sentence from now on.
    """
    text = text.strip()
    prompt = sentence.prompt() if sentence and sentence.text == text else prompt_for(text)
    takes, analyses = get_attempts(library, ids), []
    for done, take in enumerate(takes, 1):
        analyses.append(analyse(library.audio.existing(take.audio), prompt))
        progress(done, len(takes))
    with library.operation("Correct the text"):
        for take, analysis in zip(takes, analyses, strict=True):
            own = [s.id for s in sentences_of_assignment(library, take.assignment_id or 0)]
            set_analysis(
                library,
                take.id,
                analysis,
                sentence.id if sentence and sentence.id in own else take.sentence_id,
            )
