"""Where in a take each of its concerns can be heard."""

from collections.abc import Collection
from typing import NamedTuple

from fluency_desktop.analysis.records import Analysis, Span
from fluency_desktop.concerns import Concern, in_order
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.concerns import COPIES
from fluency_desktop.library.takes.records import Take, get_takes

# Seconds of the reading that are played around wrong or missing words.
_CONTEXT = 0.7


class Place(NamedTuple):
    concern: Concern
    span: Span
    twin: Take | None = None  # of a copy: the other take, unless it has been deleted
    twins_span: Span | None = None


def places_of(library: Library, take: Take, analysis: Analysis, concerns: Collection[Concern]) -> list[Place]:
    """At least one for each of these concerns, the most pressing first."""
    known = _joined(analysis)
    if Concern.COPY in concerns:
        known += _copies(library, take)
    whole = analysis.reading or Span(0.0, analysis.duration)
    return [
        place
        for concern in in_order(concerns)
        for place in [place for place in known if place.concern is concern] or [Place(concern, whole)]
    ]


def _joined(analysis: Analysis) -> list[Place]:
    """Faults that lie close together are heard as one place."""
    places: list[Place] = []
    for found in sorted(analysis.findings, key=lambda found: (found.concern, found.start)):
        start, end = found.start, found.end
        if found.concern in (Concern.TEXT_MISSING, Concern.WRONG_WORDS):
            start, end = max(0.0, start - _CONTEXT), min(analysis.duration, end + _CONTEXT)
            if places and places[-1].concern is found.concern and start <= places[-1].span.end:
                start = places.pop().span.start
        places.append(Place(found.concern, Span(start, end)))
    return places


def _copies(library: Library, take: Take) -> list[Place]:
    places = []
    sql = f"SELECT start, end, other_id FROM {COPIES} AND take_id = ? ORDER BY copies.id"
    for start, end, other_id in library.query(sql, [take.id]):
        twin = next(iter(get_takes(library, [other_id or 0])), None)
        back = library.query(
            "SELECT start, end FROM copies WHERE take_id = ? AND other_id = ?", [other_id, take.id]
        )
        places.append(Place(Concern.COPY, Span(start, end), twin, Span(*back[0]) if back else None))
    return places
