"""`fluency train` and `fluency evaluate`."""

import dataclasses
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from fluency_desktop.errors import FluencyError
from fluency_desktop.paths import MODELS, cache_home

Corpus = Annotated[Path, typer.Argument(help="The speechocean762 folder, or the folder that holds it.")]


@contextmanager
def needs_training_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise FluencyError(
            f"This command needs {error.name}, which the installed app leaves out. "
            'In a copy of the source, run: pip install ".[train]"'
        ) from error


def train(
    corpus: Corpus,
    output: Annotated[Path, typer.Option(help="Where the models go.", show_default="the app's own")] = MODELS,
    seed: int = 0,
    work: Annotated[
        Path | None,
        typer.Option(help="Keep the checkpoints, up to 6 GB, in this folder.", show_default=False),
    ] = None,
) -> None:
    """Rebuild the networks and the bundled anchors. A run that was stopped goes on where it was."""
    with needs_training_extra():
        from fluency_desktop.training.pipeline import Training

    folder = work or cache_home() / f"training-{seed}"
    typer.echo(Training(corpus, folder, seed).run(output))
    typer.echo(f"Wrote the models to {output}.")
    if not work:
        shutil.rmtree(folder)


def evaluate(
    corpus: Corpus,
    split: Annotated[Literal["test", "train"], typer.Option(help="The models have heard train.")] = "test",
    agreement_only: Annotated[
        bool, typer.Option("--agreement-only", help="Leave out the altered takes.")
    ] = False,
    every: Annotated[int, typer.Option(min=1, max=25, help="Use every nth speaker only.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a figure.")] = False,
) -> None:
    """Measure the scorer, with 95% intervals bootstrapped by speaker."""
    with needs_training_extra():
        from fluency_desktop.training.evaluation import report

    figures = report.evaluate(corpus, split, agreement_only=agreement_only, every=every)
    typer.echo(
        "\n".join(json.dumps(dataclasses.asdict(f)) for f in figures) if as_json else report.as_text(figures)
    )
