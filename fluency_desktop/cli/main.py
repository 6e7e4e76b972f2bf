"""The `fluency` command's entry point."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from fluency_desktop.cli import classroom, doctor, gradebook, roster, scoring, study, training
from fluency_desktop.errors import FluencyError
from fluency_desktop.translation import tr, tr_later


class _TranslatedGroup(TyperGroup):
    """Help is declared on import, with `tr_later`. Typer makes its groups when a command runs."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        commands = [command for command in self.commands.values() if not isinstance(command, TyperGroup)]
        described: list[Any] = [self, *commands, *(part for command in commands for part in command.params)]
        for item in described:
            item.help = item.help and tr(item.help)


anchors = typer.Typer(
    cls=_TranslatedGroup, help=tr_later("Make anchor sets."), no_args_is_help=True, rich_markup_mode=None
)
anchors.command("build", help=tr_later("Make an anchor set from labelled recordings."))(scoring.build_anchors)

app = typer.Typer(
    cls=_TranslatedGroup,
    help=tr_later("Score English reading fluency, offline."),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(help=tr_later("Score recordings from 1 to 5."))(scoring.score)
app.add_typer(anchors, name="anchors")
app.command("roster", help=tr_later("Add the students of a class list to the library."))(roster.add_roster)
app.command("import", help=tr_later("Import a class's recordings into the library, and score them."))(
    classroom.import_recordings
)
app.command("export", help=tr_later("Write a class's scores and grades, a row a take."))(
    classroom.export_results
)
app.command("gradebook", help=tr_later("Make a file of grades to upload to Moodle or Canvas."))(
    gradebook.fill_gradebook
)
app.command(help=tr_later("Check the models, codecs, sound devices and library, and score an example."))(
    doctor.doctor
)
app.command()(training.train)
app.command()(training.evaluate)
app.command()(study.study)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except FluencyError as error:
        typer.echo(str(error), err=True)
        sys.exit(2)
