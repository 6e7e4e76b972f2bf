"""Raters and their labels, which are combined by the ORARS paper's rule."""

import time
from collections.abc import Sequence
from statistics import fmean, median

from msgspec import Struct

from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, same_name
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.translation import tr

# Comparing can place a take between two buckets, nearer one of them.
STEP = 0.25


class Rater(Record, frozen=True):
    id: int
    name: str


class Consensus(Struct, frozen=True):
    value: float
    disputed: bool = False  # two labels more than 1 apart: their mean stands in until a third comes


def consensus(labels: Sequence[float]) -> Consensus:
    """Two labels, a third when they are more than 1 apart, and the closest two averaged.

    `labels` are in the order in which they were given. If two pairs are as close, the median counts.
    """
    if len(labels) == 1 or abs(labels[0] - labels[1]) <= 1:
        return Consensus(fmean(labels[:2]))
    if len(labels) == 2:
        return Consensus(fmean(labels), disputed=True)
    low, middle, high = sorted(labels[:3])
    if middle - low == high - middle:
        return Consensus(float(median(labels[:3])))
    return Consensus(fmean((low, middle) if middle - low < high - middle else (middle, high)))


def list_raters(library: Library) -> list[Rater]:
    return library.records(Rater, "raters ORDER BY id")


def add_rater(library: Library, name: str) -> Rater:
    name = clean_name(name)
    with library.operation(tr("Add the rater {name}", name=name)) as operation:
        _require_free(library, name)
        return Rater(operation.insert("raters", name=name), name)


def rename_rater(library: Library, rater_id: int, name: str) -> None:
    name = clean_name(name)
    with library.operation(tr("Rename a rater")) as operation:
        _require_free(library, name, rater_id)
        operation.update("raters", rater_id, name=name)


def has_labels(library: Library) -> bool:
    return bool(library.value("SELECT 1 FROM labels LIMIT 1"))


def labels_of(library: Library, take_id: int) -> dict[int, float]:
    """By rater, in the order in which they were given."""
    sql = "SELECT rater_id, value FROM labels WHERE take_id = ? ORDER BY id"
    return dict(library.query(sql, [take_id]))


def set_label(library: Library, take_id: int, rater_id: int, value: float | None) -> None:
    """None takes the rater's label back."""
    if value is not None and (value % STEP or not BUCKETS[0] <= value <= BUCKETS[-1]):
        raise LibraryError(
            tr(
                "A label is from {lowest} to {highest}, in whole, half or quarter points.",
                lowest=BUCKETS[0],
                highest=BUCKETS[-1],
            )
        )
    with library.operation(
        tr("Remove a label") if value is None else tr("Label a take {bucket:g}", bucket=value)
    ) as operation:
        if value is None:
            operation.execute("DELETE FROM labels WHERE take_id = ? AND rater_id = ?", [take_id, rater_id])
        else:
            operation.execute(
                "INSERT INTO labels (take_id, rater_id, value, created) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (take_id, rater_id) DO UPDATE SET value = excluded.value",
                [take_id, rater_id, value, time.time()],
            )
        combine_labels(library, take_id)


def combine_labels(library: Library, take_id: int) -> None:
    """Stores the consensus with the take, where lists can sort by it."""
    with library.operation() as operation:
        values = list(labels_of(library, take_id).values())
        agreed = consensus(values) if values else None
        disputed = bool(agreed and agreed.disputed)
        operation.update("takes", take_id, label=agreed and agreed.value, disputed=disputed)


def _require_free(library: Library, name: str, rater_id: int | None = None) -> None:
    if any(same_name(rater.name, name) and rater.id != rater_id for rater in list_raters(library)):
        raise LibraryError(tr("There is already a rater called “{name}”.", name=name))
