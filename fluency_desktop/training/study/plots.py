"""The study's pictures."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.training.study.classification_paper import ClassificationResults
from fluency_desktop.training.study.datasets import Dataset
from fluency_desktop.training.study.orars_paper import SHIPPED, OrarsResults

_COLOURS = ("#d55e00", "#e6b000", "#0072b2", "#009e73")  # told apart by colour-blind readers too
_ACCENT, _INK = "#4f4de0", "#191c2f"
_DASHES = {_ACCENT: "--", _INK: ":"}


def sweep_plot(results: OrarsResults) -> Figure:
    figure, (panels,) = _figure(1, 2, height=3.8)
    counts = np.array([draw.per_bucket for draw in results.draws])
    for panel, measure in zip(panels, ("correlation", "mean_absolute_error"), strict=True):
        read = attrgetter(f"every_take.{measure}")
        for kind, colour in (("soft", _COLOURS[2]), ("hard", _COLOURS[0])):
            values = np.array([read(getattr(draw, kind)) for draw in results.draws])
            means = [values[counts == count].mean() for count in np.unique(counts)]
            panel.scatter(counts, values, 10, colour, alpha=0.4, linewidths=0)
            panel.plot(np.unique(counts), means, color=colour, label=f"ORARS, {kind} decisions")
        for name, colour in (("Linear SVR", _INK), (SHIPPED, _ACCENT)):
            panel.axhline(read(results.systems[name]), color=colour, linestyle=_DASHES[colour], label=name)
        panel.set(xlabel="Anchors in a bucket", title=measure.replace("_", " ").capitalize())
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 5, 10]))
    _legend(figure, panels[0])
    return figure


def accuracy_plot(all_results: Sequence[ClassificationResults]) -> Figure:
    figure, (panels,) = _figure(1, len(all_results), height=4)
    for panel, results in zip(panels, all_results, strict=True):
        for row, cells in enumerate(results.cells.values()):
            for column, ((name, marks), colour) in enumerate(zip(cells.items(), _COLOURS, strict=True)):
                panel.barh(
                    row + (column - 1.5) / 5,
                    100 * marks.accuracy,
                    0.18,
                    color=colour,
                    label=None if row else name,
                )
        for name, marks, colour in (
            ("Majority class", results.majority, _INK),
            (SHIPPED, results.shipped, _ACCENT),
        ):
            panel.axvline(100 * marks.accuracy, color=colour, linestyle=_DASHES[colour], label=name)
        panel.set_yticks(
            range(len(results.cells)), [name if panel is panels[0] else "" for name in results.cells]
        )
        panel.set(xlim=(0, 100), xlabel="Accuracy, %", title=results.dataset)
        panel.invert_yaxis()
    _legend(figure, panels[0])
    return figure


def layer_plot(dataset: Dataset, maps: Sequence[Floats]) -> Figure:
    """The same points twice, to show whether the clusters are classes or voices."""
    figure, (by_class, by_speaker) = _figure(2, len(maps), height=5.6)
    for layer, (upper, lower, points) in enumerate(zip(by_class, by_speaker, maps, strict=True), 1):
        for number, name in enumerate(dataset.class_names):
            x, y = points[dataset.classes == number].T
            upper.scatter(x, y, s=6, c=_COLOURS[number], linewidths=0, label=name)
        lower.scatter(points[:, 0], points[:, 1], s=6, c=dataset.speakers, cmap="tab20", linewidths=0)
        upper.set(title=f"Layer {layer}")
        for panel in (upper, lower):
            panel.set(xticks=[], yticks=[])
    by_class[0].set_ylabel("Coloured by class")
    by_speaker[0].set_ylabel("Coloured by " + ("speaker" if dataset.rated else "recording"))
    _legend(figure, by_class[0])
    return figure


def _figure(rows: int, columns: int, height: float) -> tuple[Figure, list[list[Axes]]]:
    figure = Figure((10, height), dpi=110, layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False)
    for panel in panels.flat:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels.tolist()


def _legend(figure: Figure, panel: Axes) -> None:
    figure.legend(
        *panel.get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False, markerscale=3
    )
