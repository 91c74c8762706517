"""The `report` command."""

from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, open_campaign, run, say


def report(
    campaign: CampaignPath,
    out: Annotated[Path, typer.Option(help="The .html file to write.")],
    name: CampaignName = None,
) -> None:
    """Write what the campaign has learnt, and whether to go on, as one web page."""
    opened = open_campaign(campaign, name)
    run(opened.reporting(out))
    outlook = run(opened.insight().advice())
    say(outlook)
    say(f"Wrote {out}.")
