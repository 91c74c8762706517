"""Commands that change single experiments, with no sheet."""

from typing import Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, pairs, run, say
from softcombi_gui.wording import listed

Id = Annotated[str, typer.Argument(metavar="ID", help="An experiment, such as G2-07.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Experiments, such as G2-07 G2-08.")]
Values = Annotated[list[str], typer.Argument(metavar="NAME=VALUE...", help="Such as Yield=12.5.")]


def record(
    campaign: CampaignPath,
    experiment: Id,
    values: Values,
    accept: Annotated[bool, typer.Option("--accept", help="Store a value that was questioned.")] = False,
    name: CampaignName = None,
) -> None:
    """Enter or correct one experiment's results, covariates or amounts as made."""
    import pandas as pd

    results = pd.DataFrame([{"id": experiment.upper(), **pairs(values, "record")}])
    say(f"{open_campaign(campaign, name).record(results, accept=accept)}.")


def add(
    campaign: CampaignPath,
    values: Annotated[list[str], typer.Argument(metavar="NAME=VALUE...", help="What is left out is absent.")],
    note: Annotated[str, typer.Option(help="Why you want to try it.")] = "",
    upcoming: Annotated[bool, typer.Option("--next", help="For the next generation, not the one in the lab.")] = False,
    name: CampaignName = None,
) -> None:
    """Add a recipe of your own."""
    say(f"Added {open_campaign(campaign, name).add(pairs(values, 'add'), note, upcoming)}.")


def replicate(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Add repeats of experiments, to see how much results scatter."""
    say(f"Added {listed(open_campaign(campaign, name).replicate(ids), len(ids))}.")


def withdraw(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Take pending experiments off the list."""
    say(f"{open_campaign(campaign, name).withdraw(ids)}.")


def fail(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Mark experiments as failed, so that proposals avoid their like."""
    say(f"{open_campaign(campaign, name).fail(ids)}.")


def restore(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Bring back withdrawn or failed experiments."""
    say(f"{open_campaign(campaign, name).restore(ids)}.")


def outliers(campaign: CampaignPath, name: CampaignName = None) -> None:
    """List the results that the others make hard to believe."""
    doubts = run(open_campaign(campaign, name).insight().finding_outliers())
    for experiment, hint in zip(doubts["id"], doubts["hint"], strict=True):
        say(f"{experiment}: {hint}")
    say("No result stands out." if doubts.empty else "Correct, replicate or exclude them as you see fit.")


def exclude(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Keep results, but do not learn from them."""
    say(f"{open_campaign(campaign, name).exclude(ids)}.")


def include(campaign: CampaignPath, ids: Ids, name: CampaignName = None) -> None:
    """Learn from excluded results again."""
    say(f"{open_campaign(campaign, name).exclude(ids, False)}.")


def note(
    campaign: CampaignPath,
    experiment: Id,
    text: Annotated[str, typer.Argument(help="The note, in quotes.")],
    name: CampaignName = None,
) -> None:
    """Set an experiment's note."""
    say(f"{open_campaign(campaign, name).note(experiment, text)}.")
