"""Commands about what has been done: status, the log, undo and redo."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, say, show_rows, show_table

if TYPE_CHECKING:
    from softcombi_gui.experiments.history import History

MOST_BEST = 5


def status(campaign: CampaignPath, name: CampaignName = None) -> None:
    """Show where a campaign stands, and its best results."""
    opened = open_campaign(campaign, name)
    now = opened.status()
    history = opened.history()
    say(f"{opened.name}: {now.headline}.")
    say(f"Seed {opened.seed}. Model: {opened.model}.")
    if len(history):
        say()
        show_rows(_by_generation(history, {made.number: made.request["strategy"] for made in opened.generations()}))
    for made in opened.generations():
        if made.steering:
            say(f"Generation {made.number} was steered: {'; '.join(made.steering.values())}.")
    if len(history.ranking):
        _show_best(history)
    for remark in now.remarks:
        say(f"\n{remark}")
    steps = {"record": "import the results, or withdraw what will not be run", "propose": "propose a generation"}
    say(f"\nNext: {steps[now.next_step]}.")


def curves(campaign: CampaignPath, name: CampaignName = None) -> None:
    """List the points of the measured curves."""
    points = open_campaign(campaign, name).curves()
    if len(points):
        show_table(points)
    else:
        say("No curve has been measured.")


def log(
    campaign: CampaignPath,
    corrections: Annotated[bool, typer.Option("--corrections", help="List each replaced value instead.")] = False,
    name: CampaignName = None,
) -> None:
    """List all that has been done to a campaign."""
    opened = open_campaign(campaign, name)
    table = opened.corrections() if corrections else opened.log()
    if table.empty:
        say("No value has been corrected.")
    else:
        show_table(table.assign(time=table["time"].str[:16].str.replace("T", " ")))


def undo(campaign: CampaignPath, name: CampaignName = None) -> None:
    """Take back the last import, proposal, edit or revision."""
    say(f"{open_campaign(campaign, name).undo()}.")


def redo(campaign: CampaignPath, name: CampaignName = None) -> None:
    """Bring back what undo took back."""
    say(f"{open_campaign(campaign, name).redo()}.")


def _by_generation(history: "History", strategies: dict[int, str]) -> list[list[Any]]:
    design = history.design
    aims = design.objective_names if len(design.objectives) == 1 else []
    counts = {state.title(): history.states == state for state in ("measured", "pending", "failed", "withdrawn")}
    counts["Excluded"] = history.excluded
    rows: list[list[Any]] = [["Generation", "Strategy", *counts, *(f"Best {aim}" for aim in aims)]]
    for number in sorted(set(history.generations.tolist())):
        inside = history.generations == number
        best = history.ranking[inside[history.ranking]][:1]
        values = [history.outcomes[aim].item(best[0]) if len(best) else None for aim in aims]
        origin = strategies.get(number, "own recipes" if number else "earlier data")
        rows.append([number, origin, *(int(flags[inside].sum()) for flags in counts.values()), *values])
    return rows


def _show_best(history: "History") -> None:
    from softcombi_gui.design.notation import recipe_text

    design = history.design
    best = history.leaders
    title = "Best measurements"
    if not history.meets_limits[best[0]]:
        title += ", none of which meets the limits"
    if design.seeks_front:
        title += f" ({len(best):,} on the Pareto front)"
    say(f"\n{title}:")
    rows: list[list[Any]] = [["id", *history.outcomes, "recipe"]]
    for row in best[:MOST_BEST]:
        numbers = [column.item(row) for column in history.outcomes.values()]
        values: list[Any] = [None if number != number else number for number in numbers]
        for index in range(len(design.responses)):
            values[index] = history.result(row, index)
        rows.append([history.ids[row], *values, recipe_text(design, history.recipes[row])])
    show_rows(rows)
