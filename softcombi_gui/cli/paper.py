"""The commands for the end of a campaign: the safe window, and figures, a table and text for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, pairs, run, say, show_table
from softcombi_gui.errors import SoftCombiError

Of = Annotated[str | None, typer.Option(help="The objective or response to go by.")]


def robust(
    campaign: CampaignPath,
    tolerance: Annotated[list[str] | None, typer.Option(help="FACTOR=SIZE, in place of the design's.")] = None,
    confirm: Annotated[int | None, typer.Option(help="Add so many confirmation runs of the recipe.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the map of the window as a figure.")] = None,
    of: Of = None,
    name: CampaignName = None,
) -> None:
    """Find the recipe that stays best when settings stray, and its chance of meeting every limit."""
    from softcombi_gui.insight.views.window import window_factors, window_view

    opened = open_campaign(campaign, name)
    given = pairs(tolerance, "--tolerance")
    analysis = opened.insight().analysis(of)
    view = run(window_view(analysis, run(window_factors(analysis, given)) if out else [], given))
    say("\n".join(view.findings))
    for table in view.tables:
        show_table(table.frame)
    if out is not None:
        if not view.charts:
            raise SoftCombiError("There is no map.", "It needs a model, and two factors that can change together.")
        opened.save_figure(view.charts[0], out, title=view.charts[0].title)
        say(f"Wrote {out}.")
    if confirm is not None:
        say(f"Added {', '.join(opened.confirm(confirm, given, of))}.")


def figure(
    campaign: CampaignPath,
    out: Annotated[Path | None, typer.Option(help="A .pdf or .svg, or a .png or .tif at 600 dpi.")] = None,
    plot: Annotated[str | None, typer.Option(help="The title of one of the report's plots.")] = None,
    x: Annotated[str | None, typer.Option(help="The column along the bottom.")] = None,
    y: Annotated[str | None, typer.Option(help="The column up the side.")] = None,
    by: Annotated[str | None, typer.Option(help="The column that gives the colours, such as catalyst.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Join the points of each value of --by.")] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="NAME=VALUE: column, width, height, font_size, title, x_label, y_label, legend."),
    ] = None,
    name: CampaignName = None,
) -> None:
    """Write a plot at a journal's column width. With no options, list the report's plots."""
    opened = open_campaign(campaign, name)
    wanted = pairs(settings, "--set")
    if not (out or plot or x or y):
        say("\n".join(opened.plots()) or "There are no plots yet.")
        return
    if out and x and y and not plot:
        opened.save_figure(opened.insight().plot(x, y, by, lines), out, **wanted)
    elif out and plot and not (x or y or by or lines):
        opened.save_figure(plot, out, **wanted)
    else:
        raise SoftCombiError("It is not clear which figure to write.", "Give --out, with --plot or with --x and --y.")
    say(f"Wrote {out}.")


def catalysts(
    campaign: CampaignPath,
    out: Annotated[Path | None, typer.Option(help="A new .csv to write it to.")] = None,
    of: Of = None,
    name: CampaignName = None,
) -> None:
    """Show a table with one row for each catalyst."""
    from softcombi_gui.insight.paper.tables import with_units

    opened = open_campaign(campaign, name)
    if out is None:
        show_table(with_units(opened.insight().catalysts(of), opened.history()))
    else:
        opened.save_catalysts(out, of)
        say(f"Wrote {out}.")


def methods(campaign: CampaignPath, name: CampaignName = None) -> None:
    """Print a paragraph for a paper, which states what was done."""
    say(open_campaign(campaign, name).methods())
