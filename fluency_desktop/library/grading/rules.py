"""How scores become a grade: the table, and the rules for retakes and for several sentences."""

from enum import Enum, StrEnum, auto
from itertools import pairwise
from statistics import fmean, median

import msgspec
from msgspec import Struct

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr, tr_in

# Every word right is a 5, and each tenth of the words that is wrong costs a point.
_ACCURACY_A_POINT = 0.1


class Retakes(StrEnum):
    BEST = "best"
    LATEST = "latest"


class Sentences(StrEnum):
    MEAN = "mean"
    MEDIAN = "median"
    LOWEST = "lowest"

    def combine(self, scores: list[float]) -> float:
        if self is Sentences.LOWEST:
            return min(scores)
        return fmean(scores) if self is Sentences.MEAN else median(scores)


class Step(Struct, frozen=True):
    score: float  # the lowest that earns it
    points: float
    name: str = ""

    @property
    def grade(self) -> str:
        """As it is exported and recorded, whatever the locale."""
        return self.name or f"{self.points:g}"


class Rules(Struct, frozen=True):
    steps: tuple[Step, ...]  # highest first
    out_of: float
    retakes: Retakes = Retakes.BEST
    sentences: Sentences = Sentences.MEAN
    accuracy_weight: float = 0.0  # the share of a take's worth that its accuracy decides

    def weighed(self, fluency: float, accuracy: float | None) -> float:
        """Free speech has no accuracy, and counts by its fluency alone."""
        if accuracy is None or not self.accuracy_weight:
            return fluency
        on_the_scale = max(BUCKETS[0], BUCKETS[-1] - (1 - accuracy) / _ACCURACY_A_POINT)
        return fluency + self.accuracy_weight * (on_the_scale - fluency)

    def step_for(self, score: float) -> Step:
        """By the score as it is shown, so that 3.75 never earns less than the table says."""
        return next((step for step in self.steps if round(score, 2) >= step.score), self.steps[-1])

    def check(self) -> None:
        if not 0 <= self.accuracy_weight <= 1:
            raise FluencyError(tr("Accuracy can count for between none and all of a score."))
        if not self.steps or self.steps[-1].score != BUCKETS[0] or self.steps[0].score > BUCKETS[-1]:
            raise FluencyError(
                tr("The table must start at a score of 1 and end by 5, so that all get a grade.")
            )
        for higher, lower in pairwise(self.steps):
            if higher.score <= lower.score:
                raise FluencyError(
                    tr("Two rows start at a score of {score:g}. Change or remove one.", score=lower.score)
                )
            if higher.points < lower.points:
                raise FluencyError(
                    tr(
                        "A score of {higher:g} would earn fewer points than a score of {lower:g}.",
                        higher=higher.score,
                        lower=lower.score,
                    )
                )
        if self.steps[0].points > self.out_of or self.steps[-1].points < 0 or self.out_of <= 0:
            raise FluencyError(
                tr("Points must be from 0 to the full mark, which is {out_of:g}.", out_of=self.out_of)
            )


def _half_steps(out_of: float) -> Rules:
    """Each half of a score's point has its share of the full mark."""
    halves = [n / 2 for n in range(2 * BUCKETS[-1], 2 * BUCKETS[0] - 1, -1)]
    return Rules(tuple(Step(max(1, half - 0.25), half * out_of / BUCKETS[-1]) for half in halves), out_of)


class Preset(Enum):
    """The ready-made tables."""

    PERCENT = auto()
    OUT_OF_TEN = auto()
    OUT_OF_FIVE = auto()
    LETTERS = auto()
    PASS_OR_NOT_YET = auto()

    def rules(self) -> Rules:
        """The steps are named in today's language. Once saved, their names are the teacher's own."""
        if self is Preset.LETTERS:
            steps = Step(4.25, 95, "A"), Step(3.5, 85, "B"), Step(2.75, 75, "C"), Step(2, 65, "D")
            return Rules((*steps, Step(1, 50, "F")), 100)
        if self is Preset.PASS_OR_NOT_YET:
            return Rules((Step(2.75, 1, tr_in("grade", "Pass")), Step(1, 0, tr_in("grade", "Not yet"))), 1)
        return _half_steps({Preset.PERCENT: 100, Preset.OUT_OF_TEN: 10, Preset.OUT_OF_FIVE: 5}[self])


DEFAULT_RULES = Preset.PERCENT.rules()


def rules_of(library: Library, assignment_id: int) -> Rules:
    """Until it has rules of its own, an assignment follows the class's last one that has."""
    stored = library.value(
        "SELECT rules FROM grade_rules JOIN assignments ON assignments.id = assignment_id "
        "WHERE assignment_id <= :id AND class_id = (SELECT class_id FROM assignments WHERE id = :id) "
        "ORDER BY assignment_id DESC LIMIT 1",
        {"id": assignment_id},
    )
    return msgspec.json.decode(stored, type=Rules) if stored else DEFAULT_RULES


def save_rules(library: Library, assignment_id: int, rules: Rules) -> None:
    rules.check()
    with library.operation(tr("Change the grading rules")) as operation:
        operation.execute(
            "INSERT INTO grade_rules (assignment_id, rules) VALUES (?, ?) "
            "ON CONFLICT (assignment_id) DO UPDATE SET rules = excluded.rules",
            [assignment_id, msgspec.json.encode(rules).decode()],
        )
