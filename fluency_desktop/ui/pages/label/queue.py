"""The takes that wait for a rater: the one in front, the one after it, and the way back."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.labelling import Queue, label_queue
from fluency_desktop.library.takes.labels import labels_of, set_label
from fluency_desktop.library.takes.records import Take, get_take, get_takes
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake

_READY_AHEAD = 2
_SHORT_SECONDS = 300  # longer takes are not decoded ahead: each would hold tens of megabytes


@dataclass(frozen=True)
class Waiting:
    take: Take
    drawn: DrawnTake


@dataclass(frozen=True)
class _Update:
    queue: Queue
    returned: list[Waiting]  # their labels were undone
    kept: dict[int, Take]  # of those in hand, the ones that still need a label
    added: list[Waiting]
    unheard: set[int]  # their audio is missing


def _prepare(library: Library, take_id: int) -> Waiting:
    take = get_take(library, take_id)
    return Waiting(take, DrawnTake(decode(library.audio.existing(take.audio))))


def _update(
    library: Library,
    rater: int,
    selection: Selection,
    in_hand: list[Take],
    done: list[int],
    passed: set[int],
) -> _Update:
    undone = []
    for take_id in reversed(done):
        if rater in labels_of(library, take_id):
            break
        undone.append(take_id)
    # By uid, since after a restore the same id may be another take's.
    uids = {take.uid for take in in_hand}
    held = get_takes(library, (take.id for take in in_hand))
    kept = {a.id: a for a in held if a.uid in uids and rater not in labels_of(library, a.id)}
    unheard: set[int] = set()

    def prepared(ids: list[int], most: int) -> list[Waiting]:
        ready: list[Waiting] = []
        for take_id in ids:
            try:
                ready += [_prepare(library, take_id)] if len(ready) < most else []
            except FluencyError:
                unheard.add(take_id)
        return ready

    queue = label_queue(library, rater, selection, frozenset({*passed, *kept, *undone}))
    returned = prepared(undone[::-1], len(undone))
    are_short = all(take.duration < _SHORT_SECONDS for take in get_takes(library, queue.next))
    added = prepared(queue.next, 1 + _READY_AHEAD * are_short - len(kept))
    return _Update(queue, returned, kept, added, unheard)


class LabelQueue(QObject):
    """The next takes are decoded ahead, so that a key press moves on at once."""

    moved = Signal()  # another take is in front, or none
    counted = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._asked: tuple[int, Selection] | None = None
        self._ready: list[Waiting] = []
        self._done: list[int] = []
        self._saving: set[int] = set()
        self._unheard: set[int] = set()
        self._behind = 0
        self.skipped: set[int] = set()
        self.labelled: dict[float, int] = {}
        self.last: tuple[int, float] | None = None  # the take that was just labelled, and how
        self.is_loading = True

    @property
    def current(self) -> Waiting | None:
        return self._ready[0] if self._ready else None

    @property
    def waiting(self) -> int:
        return len(self._ready) + self._behind

    @property
    def can_go_back(self) -> bool:
        return bool(self._done or self._saving)

    def open(self, rater_id: int, selection: Selection) -> None:
        if (rater_id, selection) != self._asked:
            self._asked, self.last = (rater_id, selection), None
            self._ready, self._done, self.skipped, self.is_loading = [], [], set(), True
            self.moved.emit()
        self.update()

    def update(self) -> None:
        if not (asked := self._asked):
            return
        library, done = self._context.library, list(self._done)
        in_hand, passed = [w.take for w in self._ready], self.skipped | self._saving | self._unheard
        self._context.tasks.run(
            lambda: _update(library, *asked, in_hand, done, passed), self._apply, owner=self, key="queue"
        )

    def label(self, value: float) -> None:
        if not ((current := self.current) and (asked := self._asked)):
            return
        take_id = current.take.id

        def saved(_: object) -> None:
            self._saving.discard(take_id)
            if asked == self._asked:
                self._done.append(take_id)

        def failed(error: Exception) -> None:
            self._saving.discard(take_id)
            self._context.report(error)
            if asked == self._asked:
                self._ready.insert(0, current)
                self.last = None
                self.moved.emit()
            self.update()

        self._saving.add(take_id)
        self.last = take_id, value
        self.labelled[value] = self.labelled.get(value, 0) + 1
        self._context.tasks.write(
            lambda: set_label(self._context.library, take_id, asked[0], value), saved, failed, owner=self
        )
        self._advance()

    def add_half(self) -> None:
        """To the label that was just given, since a key moves on before a second could follow."""
        if not (self.last and self._asked) or self.last[1] not in BUCKETS[:-1]:
            return
        library, rater_id, (take_id, value) = self._context.library, self._asked[0], self.last

        def amend() -> None:
            if labels_of(library, take_id).get(rater_id) == value:
                set_label(library, take_id, rater_id, value + 0.5)

        self.last = take_id, value + 0.5
        self._context.tasks.write(amend)
        self.counted.emit()

    def skip(self) -> None:
        if self.current:
            self.skipped.add(self.current.take.id)
            self._advance()

    def revisit_skipped(self) -> None:
        self.skipped = set()
        self.update()

    def go_back(self) -> None:
        """Takes back this rater's last label here, and no other edit. The take then returns to the front."""
        library, self.last = self._context.library, None

        def take_back(_: object) -> None:
            if self._done and self._asked:
                rater_id, done = self._asked[0], self._done[::-1]

                def remove_latest() -> None:
                    if latest := next((take for take in done if rater_id in labels_of(library, take)), None):
                        set_label(library, latest, rater_id, None)

                self._context.tasks.write(remove_latest)

        # Behind the labels that are still being saved.
        self._context.tasks.write(lambda: None, take_back, owner=self)

    def _advance(self) -> None:
        self._ready.pop(0)
        self.is_loading = not self._ready
        self.moved.emit()
        self.counted.emit()
        self.update()

    def _apply(self, update: _Update) -> None:
        before, was_loading = self.current, self.is_loading
        kept = [Waiting(update.kept[w.take.id], w.drawn) for w in self._ready if w.take.id in update.kept]
        self._ready = [*update.returned, *kept, *update.added]
        returned = {waiting.take.id for waiting in update.returned}
        self._done = [take for take in self._done if take not in returned | update.unheard]
        self._unheard |= update.unheard
        if returned:
            self.last = None
        self._behind = max(0, update.queue.waiting - len(update.added) - len(update.unheard))
        self.labelled = update.queue.labelled
        self.is_loading = bool(update.unheard and not self._ready)
        if was_loading or (before and before.drawn) is not (self.current and self.current.drawn):
            self.moved.emit()
        self.counted.emit()
        if self.is_loading:
            self.update()
