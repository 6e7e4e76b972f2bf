"""`fluency score` and `fluency anchors build`."""

from pathlib import Path
from typing import Annotated

import typer

from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import listing, number, tr, tr_later

TimeLimit = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help=tr_later("A timed reading: only this long counts, from its first word."),
        show_default=False,
    ),
]


def score(
    files: Annotated[
        list[str] | None, typer.Argument(help=tr_later("Recordings or videos."), show_default=False)
    ] = None,
    text: Annotated[
        str, typer.Option(help=tr_later("What was read. Without it, a take is scored as free speech."))
    ] = "",
    manifest: Annotated[
        Path | None, typer.Option(help=tr_later("A table with the columns file and text."))
    ] = None,
    anchors: Annotated[
        Path | None, typer.Option(help=tr_later("An anchor set to use instead of the bundled one."))
    ] = None,
    time_limit: TimeLimit = None,
    as_json: Annotated[bool, typer.Option("--json", help=tr_later("Print one JSON object a line."))] = False,
) -> None:
    from fluency_desktop.analysis.records import Status
    from fluency_desktop.analysis.text.prompt import check_can_be_timed, prompt_for
    from fluency_desktop.cli.results import analysed, as_json_line, as_text_line
    from fluency_desktop.exchange.formats.manifest import ListedRecording, read_manifest
    from fluency_desktop.scoring.anchor_file import read_anchor_set
    from fluency_desktop.scoring.scorer import Scorer

    if bool(files) == bool(manifest) or (manifest and text):
        raise FluencyError(
            tr("Name the recordings, with --text if they share one, or give --manifest alone.")
        )
    prompt_for(text)  # a text that cannot be used stops the run before any file is read
    entries = (
        read_manifest(manifest)
        if manifest
        else [ListedRecording(name, Path(name), text) for name in files or ()]
    )
    check_can_be_timed(time_limit, has_text=any(entry.text.strip() for entry in entries))
    scorer = Scorer(read_anchor_set(anchors) if anchors else None)
    if scorer.anchor_set.approximate:
        typer.echo(tr("This anchor set was made with another model, so its scale is approximate."), err=True)
    unreadable = False
    for entry, analysis in analysed(entries, time_limit):
        typer.echo((as_json_line if as_json else as_text_line)(entry.name, analysis, scorer))
        unreadable |= analysis.status is Status.UNREADABLE
    raise typer.Exit(int(unreadable))


def build_anchors(
    manifest: Annotated[
        Path, typer.Option(help=tr_later("A table with the columns file, text and label (1 to 5)."))
    ],
    output: Annotated[
        Path, typer.Option(help=tr_later("The file to write. It holds no audio, text or file names."))
    ],
) -> None:
    from fluency_desktop.analysis.acoustic.networks import model_version
    from fluency_desktop.analysis.records import Status
    from fluency_desktop.cli.results import analysed
    from fluency_desktop.exchange.formats.manifest import read_manifest
    from fluency_desktop.exchange.formats.saving import saving
    from fluency_desktop.scoring.anchor_file import MAX_ANCHORS, anchor_set_to_bytes
    from fluency_desktop.scoring.anchors import AnchorSet
    from fluency_desktop.scoring.scale import BUCKETS
    from fluency_desktop.scoring.scorer import make_anchor

    entries = read_manifest(manifest, labelled=True)
    if len(entries) > MAX_ANCHORS:
        raise FluencyError(
            tr("An anchor set holds at most {most} anchors. Shorten the list.", most=MAX_ANCHORS)
        )
    if output.resolve() in {manifest.resolve(), *(entry.path.resolve() for entry in entries)}:
        raise FluencyError(tr("{path} is one of the inputs. Choose another name for the set.", path=output))
    found, unreadable = [], False
    for position, (entry, analysis) in enumerate(analysed(entries), 1):
        unreadable |= analysis.status is Status.UNREADABLE
        if entry.label not in BUCKETS:
            typer.echo(tr("Left out {name}: its label lies between two buckets.", name=entry.name), err=True)
        elif analysis.vector is None:
            typer.echo(tr("Left out {name}: {reason}", name=entry.name, reason=analysis.message), err=True)
        else:
            found.append(make_anchor(str(position), int(entry.label or 0), analysis.vector))
    if not found:
        raise FluencyError(tr("None of the recordings can be an anchor, so no set was written."))
    with saving(output) as partial:
        partial.write_bytes(anchor_set_to_bytes(AnchorSet(output.stem, model_version(), tuple(found))))
    counts = [sum(anchor.bucket == bucket for anchor in found) for bucket in BUCKETS]
    sizes = listing(map(number, counts), "unit-short")
    typer.echo(tr("Wrote {path}. Anchors in buckets 1 to 5: {counts}.", path=output, counts=sizes))
    if not all(counts):
        typer.echo(tr("Empty buckets are placed from the others and from the bundled set."), err=True)
    raise typer.Exit(int(unreadable))
