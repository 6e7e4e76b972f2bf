"""A class's students by its assignments, as a workbook with a sheet for each figure."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from fluency_desktop.exchange.formats.spreadsheets import Cell, Rows, write_workbook
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Result
from fluency_desktop.library.storage.store import Library
from fluency_desktop.messages.growth import worry_names
from fluency_desktop.translation import tr

# English, like the sheets of every export. A name has 31 letters at most.
_SHEETS = {
    Metric.TIMED_RATE: "Words correct a minute",
    Metric.PASSAGE_RATE: "Words correct a minute, untimed",
    Metric.ACCURACY: "Words read correctly (%)",
    Metric.FLUENCY: "Fluency (1 to 5)",
}


def export_growth(library: Library, shown: ClassGrowth, path: Path) -> None:
    growths = (ClassGrowth(library, shown.school_class.id, metric) for metric in shown.metrics)
    write_workbook(path, {_SHEETS[growth.metric]: _rows(growth) for growth in growths})


def _rows(growth: ClassGrowth) -> Rows:
    titles = (f"{column.occasion.name} ({date.fromtimestamp(column.when)})" for column in growth.columns)
    rows: list[Sequence[Cell]] = [(tr("Student"), tr("Student ID"), *titles, tr("Note"))]
    for reader in growth.readers:
        cells = (_cell(growth.metric, reader.results.get(column.occasion.id)) for column in growth.columns)
        rows.append((reader.student.name, reader.student.number, *cells, worry_names(reader.worries)))
    return rows


def _cell(metric: Metric, result: Result | None) -> Cell:
    """A held result is blank."""
    if not result or (value := metric.of(result)) is None:
        return None
    shown = metric.as_shown(value)
    return shown if metric is Metric.FLUENCY else round(shown if metric.is_rate else 100 * shown)
