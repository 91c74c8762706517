"""The `anova` command."""

from typing import Annotated, Any

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, say, show_table


def anova(
    campaign: CampaignPath,
    terms: Annotated[
        str | None, typer.Option(help="main, interactions or quadratic. By default, the most that the results support.")
    ] = None,
    of: Annotated[str | None, typer.Option(help="The objective or response to analyse.")] = None,
    blocks: Annotated[str | None, typer.Option(help="generation, block or a covariate, to fit as blocks.")] = None,
    name: CampaignName = None,
) -> None:
    """Fit an equation to the results, and show its coefficients and its analysis of variance."""
    from softcombi_gui.insight.views.anova import anova_findings, anova_tables

    unchecked: Any = terms
    fit = open_campaign(campaign, name).insight().analysis(of).polynomial(unchecked, blocks)
    say("\n".join([fit.equation(), *anova_findings(fit)]))
    for table in anova_tables(fit):
        say(f"\n{table.title}. {table.caption}")
        show_table(table.frame)
