"""Commands that make sheets for the lab: propose and export, and the settings of a proposal."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from softcombi_gui.cli.console import (
    CampaignName,
    CampaignPath,
    DryRun,
    open_campaign,
    pairs,
    run,
    say,
    show_rows,
    show_table,
)
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.registry import MODELS, model_kind
from softcombi_gui.strategies.registry import DEFAULT_STRATEGY, STRATEGIES
from softcombi_gui.wording import counted

BatchMass = Annotated[float | None, typer.Option(metavar="GRAMS", help="Say how to make this much of each sample.")]
StrategyChoice = StrEnum("StrategyChoice", {name: name for name in STRATEGIES})  # type: ignore[misc]
SubjectChoice = StrEnum("SubjectChoice", {name: name for name in STRATEGIES | MODELS})  # type: ignore[misc]
DEFAULT = StrategyChoice(DEFAULT_STRATEGY)


STEERING = "For this generation only"


def _steering(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel=STEERING)


def _reworking(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="To work on what --dry-run has shown")


def propose(
    campaign: CampaignPath,
    size: Annotated[int, typer.Option(help="How many experiments, repeats included.")],
    out: Annotated[Path | None, typer.Option(help="The sheet, .xlsx or .csv. Without it, they are printed.")] = None,
    strategy: Annotated[StrategyChoice, typer.Option(help="Guided needs the fewest experiments.")] = DEFAULT,
    terms: Annotated[str | None, typer.Option(help="Of an optimal design: main, interactions or quadratic.")] = None,
    samples: Annotated[int | None, typer.Option(help="The most new catalysts to make; 0 retests old ones.")] = None,
    reference: Annotated[str | None, typer.Option(metavar="ID", help="An experiment to repeat, to see drift.")] = None,
    repeat_best: Annotated[bool, typer.Option("--repeat-best", help="Run the best so far again.")] = False,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Randomise the order within shared blocks.")] = False,
    hold: Annotated[
        list[str] | None, _steering("NAME=VALUE", "Such as Zr=0, Cu=50..60 or 'Method=not Sol-gel'.")
    ] = None,
    near: Annotated[str | None, _steering("ID", "Stay near this experiment, or near the 'best'.")] = None,
    near_count: Annotated[int | None, _steering("COUNT", "How many are near it; by default, all.")] = None,
    new_only: Annotated[bool, typer.Option("--new-only", help="New catalysts only.", rich_help_panel=STEERING)] = False,
    stock: Annotated[
        list[str] | None, _steering("NAME=GRAMS", "The most of an element or of its salt, with --batch-mass.")
    ] = None,
    candidates: Annotated[Path | None, _steering("SHEET", "Choose only from the recipes of this list.")] = None,
    again: Annotated[int, _reworking("COUNT", "Propose again so many times, for other recipes.")] = 0,
    keep: Annotated[list[str] | None, _reworking("ID", "Keep this row, and propose the rest again.")] = None,
    reject: Annotated[list[str] | None, _reworking("ID", "Have another recipe in this row.")] = None,
    edit: Annotated[list[str] | None, _reworking("ID:NAME=VALUE", "Change a value, such as G2-03:Cu=55.")] = None,
    batch_mass: BatchMass = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting; `settings` lists them.")
    ] = None,
    dry_run: DryRun = False,
    name: CampaignName = None,
) -> None:
    """Propose the next generation, and write its sheet."""
    from softcombi_gui.campaign.proposing import proposal_frame
    from softcombi_gui.strategies.request import request_for

    opened = open_campaign(campaign, name)
    general = {"samples": samples, "reference": reference, "repeat_best": repeat_best, "shuffle": shuffle}
    steering: dict[str, Any] = {
        "hold": pairs(hold, "--hold"),
        "stock": pairs(stock, "--stock"),
        "candidates": candidates,
    }
    steering |= {"near": near, "near_count": near_count, "new_only": new_only}
    settings = pairs(setting, "--set") | ({"terms": terms} if terms else {})
    request = request_for(size, strategy=strategy.value, settings=settings, **general, **steering)
    edits = _edits(edit)
    draft = run(opened.proposing(request, out, batch_mass))
    for _ in range(max(again, bool(keep))):
        draft = opened.propose_again(draft, keep or ())
    if reject or edits:
        draft = opened.rework(draft, reject or (), edits)
    if not dry_run:
        opened.accept(draft, out, batch_mass)
    if dry_run or out is None:
        show_table(proposal_frame(draft))
    if draft.evaluation is not None:
        say()
        show_table(draft.evaluation)
    for remark in draft.remarks:
        say(remark)
    if dry_run:
        say("Nothing was stored.")
    else:
        say(f"{draft.action['summary']}.{f' Fill in the results in {out}, and import it.' if out else ''}")


def _edits(given: list[str] | None) -> dict[str, dict[str, Any]]:
    edits: dict[str, dict[str, Any]] = {}
    for target, value in pairs(given, "--edit").items():
        row, colon, factor = target.partition(":")
        if not colon:
            raise SoftCombiError(f"--edit {target}={value} names no row.", "Write it like G2-03:Cu=55.")
        edits.setdefault(row, {})[factor.strip()] = value
    return edits


def export(
    campaign: CampaignPath,
    out: Annotated[Path, typer.Option(help="The sheet, .xlsx or .csv.")],
    generation: Annotated[int | None, typer.Option(help="Only this generation; 0 is the earlier data.")] = None,
    pending: Annotated[bool, typer.Option("--pending", help="Only what is still to be run.")] = False,
    batch_mass: BatchMass = None,
    dispensing: Annotated[bool, typer.Option("--dispensing", help="Write the volumes for a robot instead.")] = False,
    name: CampaignName = None,
) -> None:
    """Write every experiment, with its state and results, to a sheet."""
    if dispensing:
        if batch_mass is None:
            raise SoftCombiError("The volumes depend on the mass of a sample.", "Give --batch-mass, in grams.")
        count = open_campaign(campaign, name).export_dispensing(out, batch_mass, generation, pending)
        say(f"Wrote {counted(count, 'volume')} to {out}.")
        return
    count = open_campaign(campaign, name).export(out, generation, batch_mass, pending)
    say(f"Wrote {counted(count, 'experiment')} to {out}.")


def settings(
    subject: Annotated[SubjectChoice, typer.Argument(metavar="STRATEGY_OR_MODEL")] = SubjectChoice(DEFAULT_STRATEGY),  # noqa: B008
) -> None:
    """List the settings that --set takes: a strategy's for propose, or a kind of model's for model."""
    from softcombi_gui.settings import described
    from softcombi_gui.strategies.strategy import strategy_named

    name = subject.value
    defaults = strategy_named(name).settings() if name in STRATEGIES else model_kind(name)()
    rows: list[list[Any]] = [["Setting", "Default", "Meaning"]]
    for setting, (default, meaning) in described(defaults).items():
        rows.append([setting, "none" if default is None else str(default).lower(), meaning])
    show_rows(rows)
