"""What the left of the Practice page lists for a learner."""

from dataclasses import dataclass, field

from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.habits import Habits, habits_of
from fluency_desktop.library.takes.levels import level_of
from fluency_desktop.library.takes.practice import (
    WEAKEST,
    Collection,
    Exercise,
    Standing,
    exercises_of,
    history,
    list_collections,
    sentences_read,
    standings,
)


@dataclass(frozen=True)
class Contents:
    """The sets on offer, and the chosen one's exercises with a learner's scores."""

    learner: int | None
    habits: Habits
    collections: list[Collection]
    chosen: Collection
    exercises: list[Exercise]
    standings: dict[str | None, Standing]
    read: set[int | None] = field(default_factory=set)  # of class work, which has no standings

    def is_read(self, exercise: Exercise) -> bool:
        return exercise.text in self.standings or exercise.sentence_id in self.read


def read_contents(
    library: Library, learner: int | None, key: str | None, before: Contents | None, *, is_new_learner: bool
) -> Contents:
    """`before` is what shows now, if its order is to be kept. It blocks."""
    collections = list_collections(library, learner)
    takes, habits = history(library, learner), habits_of(library, learner)
    if is_new_learner and not before and takes and key and key.startswith("bundled:"):
        key = f"bundled:{level_of(takes).key}"  # not the level of the learner before
    chosen = next((found for found in collections if found.key == key), collections[0])
    if is_new_learner:
        chosen = next((found for found in collections if found.is_to_do), chosen)
    if chosen.is_class_work and chosen.assignment_id:
        read = sentences_read(library, chosen.assignment_id, learner)
        return Contents(learner, habits, collections, chosen, exercises_of(library, chosen, {}), {}, read)
    # A sentence counts as read for homework only if it was read as part of that homework.
    scores = standings([take for take in takes if chosen.assignment_id in (None, take.assignment_id)])
    # The weakest keep their order while the learner works through them.
    if before and before.learner == learner and before.chosen.key == chosen.key == WEAKEST:
        return Contents(learner, habits, collections, chosen, before.exercises, scores)
    return Contents(
        learner, habits, collections, chosen, exercises_of(library, chosen, scores, learner), scores
    )
