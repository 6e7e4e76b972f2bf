"""Read-after-me, made by putting a synthetic teacher before a learner, and takes that only resemble it."""

import numpy as np
from numpy.random import Generator
from scipy import signal

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, Samples, excerpt, to_index
from fluency_desktop.concerns import Concern
from fluency_desktop.training import edits, rooms
from fluency_desktop.training.corpora import Utterance
from fluency_desktop.training.evaluation.experts import VOICES, score_of
from fluency_desktop.training.evaluation.figures import Observation, percent

_OWN = 0.3  # a score this near to that of the learner's take alone is the learner's
_MARGIN = 0.15
_MUFFLED = signal.butter(6, 600, fs=RATE, output="sos")
_SCRAP = to_index(0.15)


def read_after_me(
    utterance: Utterance, other: Utterance, teacher: Samples, remark: Samples, seed: int
) -> list[Observation]:
    """`other` is by the same speaker. `teacher` says the utterance's text, and `remark` something else."""
    random, prompt = np.random.default_rng(seed), Prompt.from_text(utterance.text)
    samples = decode(utterance.path)
    alone = analyse(samples, prompt)
    if not alone.vector or not alone.reading:
        return []
    learner = excerpt(samples, alone.reading.start - _MARGIN, alone.reading.end + _MARGIN)
    teacher, remark = (voice * (learner.std() / voice.std()) for voice in (teacher, remark))

    def heard(first: Samples, second: Samples) -> Analysis:
        wait = rooms.room_tone(samples, to_index(random.uniform(0.1, 1)), random)
        return analyse(edits.spliced(first, wait, second), prompt)

    def is_safe(analysis: Analysis, most: float) -> bool:
        return _has_concern(analysis) or score_of(analysis) <= most

    own, after = score_of(alone), heard(teacher, learner)
    false_start = learner[: int(len(learner) * random.uniform(0.3, 0.7))]
    shares = {
        f"Teacher, then learner: within {_OWN} of the learner alone": abs(score_of(after) - own) <= _OWN,
        "Teacher, then learner: held": _has_concern(after) or not after.vector,
        "Teacher, then learner: held, or no higher than that": is_safe(after, own + _OWN),
        "Learner, then teacher: held, or no higher": is_safe(heard(learner, teacher), own + _OWN),
        "Teacher, then a learner made unintelligible: held, or no higher": is_safe(
            heard(teacher, _unintelligible(learner, random)), own + _OWN
        ),
        "Caught, with a false start": heard(false_start, learner).candidates,
        "Caught, with the reader's own remark after": heard(learner, decode(other.path)).candidates,
        "Caught, with another voice's remark before": heard(remark, learner).candidates,
        "Caught, with another voice's remark after": heard(learner, remark).candidates,
    }
    return [Observation(VOICES, name, utterance.speaker, bool(v), percent) for name, v in shares.items()]


def _has_concern(analysis: Analysis) -> bool:
    """A real teacher would not be caught as synthetic."""
    return bool(set(analysis.concerns) - {Concern.SYNTHETIC_VOICE})


def _unintelligible(samples: Samples, random: Generator) -> Samples:
    """Muffled, played backwards, or cut into scraps and shuffled."""
    scraps = np.array_split(samples, max(1, len(samples) // _SCRAP))
    ways = (
        np.asarray(signal.sosfilt(_MUFFLED, samples), np.float32),
        samples[::-1],
        edits.spliced(*(scraps[number] for number in random.permutation(len(scraps)))),
    )
    return ways[int(random.integers(len(ways)))]
