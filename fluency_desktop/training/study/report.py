"""Runs the papers' experiments, and writes for each a page, its pictures and its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from matplotlib.figure import Figure

from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.saving import saving
from fluency_desktop.training.study import classification_paper, orars_paper, plots, tables
from fluency_desktop.training.study.cache import Cache
from fluency_desktop.training.study.datasets import Dataset
from fluency_desktop.training.study.effort import Effort

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Study:
    datasets: Sequence[Dataset]  # the first is rated from 1 to 5
    effort: Effort
    seed: int
    cache: Cache
    folder: Path

    def __post_init__(self) -> None:
        try:
            for folder in (self.folder, self.cache.folder):
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FluencyError(
                f"Nothing can be saved in “{self.folder.parent}”: {error.strerror}."
            ) from error

    def orars(self) -> str:
        results = orars_paper.run(self.datasets[0], self.effort, self.seed, self.cache)
        return self._write(
            "orars", results, tables.orars_tables(results), {"anchors": plots.sweep_plot(results)}
        )

    def classification(self) -> str:
        settings = (self.effort, self.seed, self.cache)
        results = [classification_paper.run(dataset, *settings) for dataset in self.datasets]
        maps = classification_paper.layer_maps(self.datasets[-1], *settings)
        pictures = {
            "accuracy": plots.accuracy_plot(results),
            "layers": plots.layer_plot(self.datasets[-1], maps),
        }
        paragraphs = [paragraph for found in results for paragraph in tables.classification_tables(found)]
        return self._write("classification", results, paragraphs, pictures)

    def _write(
        self, paper: str, results: object, paragraphs: list[str], pictures: Mapping[str, Figure]
    ) -> str:
        """Gives the page's text."""
        notes = [
            f"Model {model_version()}, seed {self.seed}. Brackets hold the paper's figures, on its own data."
        ]
        if self.effort.takes:
            notes.append("A quick run shows only that every step works. Its figures mean nothing.")
        elif self.effort.shorten > 1 and paper == "classification":
            notes.append(
                f"The CNN trained for 1/{self.effort.shorten} of the paper's epochs, at a higher rate."
            )
        text = "\n\n".join([*paragraphs, " ".join(notes)])
        for name, picture in pictures.items():
            with saving(self.folder / f"{name}.png") as partial:
                picture.savefig(partial, format="png")
        record = {
            "version": FORMAT_VERSION,
            "model": model_version(),
            "seed": self.seed,
            "effort": self.effort,
            "results": results,
        }
        page = "\n\n".join([text, *(f"![{name}]({name}.png)" for name in pictures)]) + "\n"
        for suffix, content in (
            (".json", msgspec.json.format(msgspec.json.encode(record))),
            (".md", page.encode()),
        ):
            with saving(self.folder / f"{paper}{suffix}") as partial:
                partial.write_bytes(content)
        return text
