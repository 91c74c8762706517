"""Working out what a sheet or a table of results would change in a campaign. Nothing is stored here."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from softcombi_gui.campaign.log import corrections_frame
from softcombi_gui.campaign.state.migration import migrated
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import cell_text
from softcombi_gui.sheets.formats.worksheet import Sheet
from softcombi_gui.sheets.importing.differences import erasures
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.table_steps import CampaignPast


def plan_import(
    snapshot: Snapshot, path: str | PathLike[str], options: ImportOptions | None = None, sheet: Sheet | None = None
) -> ImportPlan:
    """For a file. `sheet` is its content, if it has been read already."""
    importer = _importer(snapshot, options)
    importer = replace(importer, past=replace(importer.past, superseded=_superseded(snapshot)))
    return importer.plan_sheet(Path(path), sheet)


def plan_frame(snapshot: Snapshot, frame: pd.DataFrame, options: ImportOptions | None = None) -> ImportPlan:
    """For a DataFrame."""
    return _importer(snapshot, options).plan_frame(frame)


def plan_cells(snapshot: Snapshot, frame: pd.DataFrame, options: ImportOptions | None = None) -> ImportPlan:
    """For cells that are typed or pasted. None is a cell that was not touched, and "" one that was cleared."""
    plan = plan_frame(snapshot, frame, options)
    updates = [*plan.changes.updates, *erasures(plan.history, frame)]
    return replace(plan, changes=replace(plan.changes, updates=updates))


def _importer(snapshot: Snapshot, options: ImportOptions | None) -> Importer:
    state = snapshot.state

    def history_under(design: Design) -> History:
        from softcombi_gui.design.files import sound_design

        return migrated(state, sound_design(design)).history

    past = CampaignPast(state.id, state.former_names, conversions=state.conversions)
    return Importer(state.history, options or ImportOptions(), past, history_under)


def _superseded(snapshot: Snapshot) -> set[tuple[str, str, str]]:
    """The id, present column name and text of each value that has been corrected."""
    corrections = corrections_frame(snapshot)
    standing = corrections.loc[~corrections["undone"].astype(bool), ["id", "name", "old"]]
    names = snapshot.state.former_names
    return {(name, names.get(column, column), cell_text(old)) for name, column, old in standing.to_numpy()}
