"""Class lists, as schools and teachers keep them."""

from fluency_desktop.exchange.formats.rosters.reading import parse_roster, read_roster
from fluency_desktop.exchange.formats.rosters.records import ListedStudent

__all__ = ["ListedStudent", "parse_roster", "read_roster"]
