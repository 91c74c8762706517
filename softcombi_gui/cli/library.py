"""Commands of the model library."""

from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, DryRun, open_campaign, pairs, run, say, show_table
from softcombi_gui.cli.train import Worksheet

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="Its name in the library, or its .json file.")]


def library(
    add: Annotated[Path | None, typer.Option(metavar="FILE", help="Add a model that someone sent.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="MODEL", help="Delete a model.")] = None,
) -> None:
    """List the saved models."""
    from softcombi_gui.library.folder import Library

    models = Library()
    if add:
        models.add(models.load(add))
    if remove:
        models.remove(remove)
    if models.names():
        show_table(models.table())
        say(f"\nThe files are in {models.folder}.")
    else:
        say("The library is empty. Add to it with `softcombi save-model` or `softcombi train --save`.")


def save_model(
    campaign: CampaignPath,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="What to call it.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a model of that name.")] = False,
    name: CampaignName = None,
) -> None:
    """Train a network on a campaign's results, and save it in the library."""
    from softcombi_gui.library.folder import Library

    saved = run(Library().saving_campaign(model, open_campaign(campaign, name), replace))
    say(f"Saved '{saved.name}', trained on {saved.rows:,} results. {saved.training}.")


def transfer(
    campaign: CampaignPath,
    model: ModelName,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="THEIRS=OURS", help="The design's name for one of the model's inputs or outputs."),
    ] = None,
    dry_run: DryRun = False,
    name: CampaignName = None,
) -> None:
    """Start a campaign's model from a saved one, if cross-validation shows that it helps."""
    from softcombi_gui.library.folder import Library
    from softcombi_gui.library.transfer import trying_in

    opened = open_campaign(campaign, name)
    saved = Library().load(model)
    trial = run(trying_in(opened, saved, pairs(match, "--match")))
    if trial.with_it:
        show_table(trial.table)
    if trial.used and not dry_run:
        opened.set_model(trial.spec)
    say(f"{trial}{' Nothing was stored.' if dry_run else ''}")


def predict(
    model: ModelName,
    sheet: Annotated[Path, typer.Argument(help="A sheet with a column for each of the model's inputs.")],
    worksheet: Worksheet = None,
) -> None:
    """Print what a saved model predicts for each row of a sheet."""
    from softcombi_gui.library.folder import Library

    show_table(Library().predict(model, sheet, worksheet))
