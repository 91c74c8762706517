"""The command that runs a case study."""

from typing import Annotated

import typer

from softcombi_gui.cli.console import pairs, run, say, show_table


def study(
    name: Annotated[str, typer.Argument(metavar="NAME", help="preferences, localisation, automaton or distribution.")],
    data: Annotated[str | None, typer.Option(metavar="FOLDER", help="MovieLens 100k, for preferences.")] = None,
    user: Annotated[int | None, typer.Option(help="Whose preferences to learn.")] = None,
    seed: Annotated[int | None, typer.Option(help="Another seed makes up other data.")] = None,
    setting: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Such as rules=4.")] = None,
) -> None:
    """Run a case study: the same engine on a problem that is not catalysis."""
    from softcombi_gui.studies.catalogue import study_named

    given = {key: value for key, value in {"data": data, "user": user, "seed": seed}.items() if value is not None}
    findings = run(study_named(name.lower()).running(pairs(setting, "--set") | given))
    say(f"{findings.headline}\n")
    show_table(findings.figures)
    if findings.remarks:
        say("\n".join(["", *findings.remarks]))
