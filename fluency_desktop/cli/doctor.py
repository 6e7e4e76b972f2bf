"""`fluency doctor`."""

import typer

from fluency_desktop.paths import library_home


def doctor() -> None:
    from fluency_desktop import problems
    from fluency_desktop.doctor import State, as_line, conclusion, examine

    home, findings = library_home(), []
    typer.echo(problems.about())
    with problems.logged(home):
        for finding in examine(home):
            typer.echo(as_line(finding))
            findings.append(finding)
    state, text = conclusion(findings)
    typer.echo(text)
    raise typer.Exit(int(state is State.FAILED))
