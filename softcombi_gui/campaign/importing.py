"""Working out what a sheet or a table of results would change in a campaign. Nothing is stored here."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from softcombi_gui.sheets.cells import cell_text
from softcombi_gui.sheets.formats.worksheet import Sheet
from softcombi_gui.sheets.importing.differences import erasures
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.questions import ImportOptions

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign, Where


def plan_import(
    campaign: "Campaign", path: "Where", options: ImportOptions | None = None, sheet: Sheet | None = None
) -> ImportPlan:
    """`sheet` is the file's content, if it has been read already."""
    corrections = campaign.corrections()
    standing = corrections.loc[~corrections["undone"].astype(bool), ["id", "name", "old"]]
    names = campaign.former_names
    superseded = {(name, names.get(column, column), cell_text(old)) for name, column, old in standing.to_numpy()}
    importer = Importer(campaign.history(), options or ImportOptions(), campaign.id, names, superseded)
    return importer.plan_sheet(Path(path), sheet)


def plan_frame(campaign: "Campaign", frame: pd.DataFrame, options: ImportOptions | None = None) -> ImportPlan:
    importer = Importer(campaign.history(), options or ImportOptions(), campaign.id, campaign.former_names)
    return importer.plan_frame(frame)


def plan_cells(campaign: "Campaign", frame: pd.DataFrame, options: ImportOptions | None = None) -> ImportPlan:
    """For cells that are typed or pasted. None is a cell that was not touched, and "" one that was cleared."""
    plan = plan_frame(campaign, frame, options)
    updates = [*plan.changes.updates, *erasures(plan.history, frame)]
    return replace(plan, changes=replace(plan.changes, updates=updates))
