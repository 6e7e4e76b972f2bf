"""A take of the library, made ready to draw."""

from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.anchors.anchor_sets import scorer_for
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import Take
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake


def drawn_from(library: Library, take: Take, record: RunningRecord) -> DrawnTake:
    """It has no samples if its audio is lost, and no score if an earlier model gave it."""
    try:
        samples = decode(library.audio.existing(take.audio))
    except FluencyError:
        samples = None
    is_current = take.score is not None and take.score_model == current_model()
    scorer = scorer_for(library, take.score_anchor_set_id) if is_current else None
    drawn = DrawnTake(samples, record.found, scorer)
    drawn.lay_marks(record)
    return drawn
