"""The command that plays whole campaigns against a virtual lab."""

from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui.cli.console import CampaignName, open_campaign, run, say, show_table
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.strategies.registry import STRATEGIES

_STRATEGY = f"One of {', '.join(STRATEGIES)}; by default, guided and classic."
_SUBJECT = f"A design file, a campaign, or an example: {', '.join(EXAMPLES)}."


def rehearse(
    subject: Annotated[str, typer.Argument(metavar="DESIGN_OR_EXAMPLE", help=_SUBJECT)],
    table: Annotated[Path | None, typer.Option(help="A sheet of measurements to stand in for the lab.")] = None,
    lab: Annotated[str | None, typer.Option(help="example, model or made-up; by default the first there is.")] = None,
    size: Annotated[list[int] | None, typer.Option(help="A generation size; repeat it to compare several.")] = None,
    strategy: Annotated[list[str] | None, typer.Option(help=_STRATEGY)] = None,
    experiments: Annotated[int | None, typer.Option(help="In each campaign; by default, six generations.")] = None,
    campaigns: Annotated[int | None, typer.Option(help="For each strategy and size; by default, 8.")] = None,
    seed: Annotated[int | None, typer.Option(help="Another seed plays other campaigns.")] = None,
    jobs: Annotated[int | None, typer.Option(help="Worker processes; by default, one for each core.")] = None,
    curves: Annotated[bool, typer.Option("--curves", help="Also list the best after each generation.")] = False,
    name: CampaignName = None,
) -> None:
    """Play whole campaigns against a virtual lab, to compare strategies and generation sizes."""
    from softcombi_gui.rehearsal.api import rehearsing

    given = {"sizes": size, "strategies": strategy, "experiments": experiments, "campaigns": campaigns}
    settings = {
        key: value for key, value in (given | {"lab": lab, "seed": seed, "jobs": jobs}).items() if value is not None
    }
    standings = run(rehearsing(open_campaign(subject, name) if name else subject, table, **settings))
    say(f"{standings.scale}\n")
    show_table(standings.summary)
    if curves:
        say()
        show_table(standings.curves)
    say("\n".join(["", standings.advice, *standings.remarks]))
