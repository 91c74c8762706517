"""Commands that search for a model, test one, and choose which drives the proposals."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, pairs, run, say, show_table
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.registry import MODELS

if TYPE_CHECKING:
    from softcombi_gui.models.selection.assessment import Assessment

Columns = Annotated[
    list[str] | None, typer.Option(metavar="COLUMNS", help="Of a plain sheet; separated by commas, or repeat it.")
]
Worksheet = Annotated[str | None, typer.Option(help="The worksheet to read; by default the first.")]
Use = Annotated[bool, typer.Option("--use", help="Let that model drive the campaign's proposals.")]


def train(
    source: Annotated[str, typer.Argument(metavar="CAMPAIGN_OR_SHEET", help="A campaign, or any sheet of results.")],
    inputs: Columns = None,
    outputs: Columns = None,
    sample: Annotated[str | None, typer.Option(metavar="COLUMN", help="Rows equal in it are tested together.")] = None,
    worksheet: Worksheet = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="One of most_units, widths, most_layers, activations, trainers, rates, momenta, penalties, epochs, "
            "splits, rivals, stop_early; as in rates=0.01,0.1",
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many of the ranking to print.")] = 10,
    seed: Annotated[int | None, typer.Option(min=0, help="For the splits; by default the campaign's.")] = None,
    use: Annotated[
        bool, typer.Option("--use", help="Let the winner drive the proposals, if it clearly beats the automatic model.")
    ] = False,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Save the best perceptron in the library.")] = None,
    name: CampaignName = None,
) -> None:
    """Search for a model, and print the ranking."""
    from softcombi_gui.library.folder import Library
    from softcombi_gui.library.sources import campaign_source, sheet_source
    from softcombi_gui.library.training import search_settings, searching
    from softcombi_gui.models.selection.successive_halving import search_models
    from softcombi_gui.sheets.reading import READ

    settings = search_settings(pairs(setting, "--set"))
    opened = None
    if save is not None:
        Library().vacant(save)
    if Path(source).suffix.lower() in READ:
        if use:
            raise SoftCombiError("A plain sheet has no proposals to drive.", "Use --save instead of --use.", source)
        results = sheet_source(source, _names(inputs), _names(outputs), sample, worksheet)
        seed = seed or 0
        search = search_models(results.data, settings, seed)
    else:
        opened = open_campaign(source, name)
        if inputs or outputs or sample or worksheet:
            cause = "A campaign's design already says what the inputs, outputs and samples are."
            raise SoftCombiError(
                cause, "Leave those options out, or export a sheet and train on that.", opened.location
            )
        results = campaign_source(opened)
        seed = opened.seed if seed is None else seed
        search = searching(opened.history(), settings, seed)
    found = run(search)
    show_table(found.leaderboard.frame(top).round({"Error": 4}))
    say("\nError is the test MSE as a share of the variance: 0 is perfect, and 1 is guessing. It flatters the winner.")
    say("The estimate below does not: it is from rows that took no part in the choice.\n")
    _show(found.estimate)
    say(f"\n{found}")
    if save is not None:
        run(Library().saving(save, results, found.best_perceptron, seed))
        say(f"Saved '{save}' in the library.")
    if opened and use and found.beats_automatic:
        opened.set_model(found.best)
        say("It now drives the proposals.")
    elif opened and use:
        say(f"So the proposals still come from: {opened.model}. `softcombi model --use` installs any model regardless.")


def model(
    campaign: CampaignPath,
    kind: Annotated[
        str | None,
        typer.Argument(help=f"One of {', '.join(MODELS)}; by default the campaign's present model."),
    ] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="A setting, as in layers=4,3; `settings KIND` lists them.",
        ),
    ] = None,
    use: Use = False,
    name: CampaignName = None,
) -> None:
    """Cross-validate one model, and choose it if asked."""
    from softcombi_gui.library.training import model_spec
    from softcombi_gui.models.dataset import TooFewResults
    from softcombi_gui.models.selection.validation import cross_validate

    opened = open_campaign(campaign, name)
    present = {"kind": kind} if kind else opened.model.model_dump(exclude_defaults=True)
    spec = model_spec(present, pairs(setting, "--set"))
    say(f"{spec}\n")
    try:
        _show(run(cross_validate(opened.history(), spec, opened.seed)))
    except TooFewResults as error:
        if not use:
            raise
        say(error.cause)
    if use:
        opened.set_model(spec)
        say("\nIt now drives the proposals.")


def _show(assessment: "Assessment") -> None:
    show_table(assessment.table.map(lambda cell: float(f"{cell:.3g}") if isinstance(cell, float) else cell))
    if assessment.warning:
        say(f"\n{assessment.warning}")


def _names(options: list[str] | None) -> list[str]:
    """An option given once is a list; one that is repeated may name columns that have commas."""
    return [name for name in options[0].split(",") if name.strip()] if options and len(options) == 1 else options or []
