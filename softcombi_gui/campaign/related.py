"""Reading, adding and removing the related sources of a campaign."""

from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from softcombi_gui.campaign.queries import CampaignQueries
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.campaign.state.repository import Repository, Snapshot
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.related.options import RelatedOptions
from softcombi_gui.related.plan import RelatedPlan
from softcombi_gui.related.reading import history_table, sheet_table
from softcombi_gui.sheets.profiling.profiles import clean_name
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.suggesting.tables import choose_tables, joined
from softcombi_gui.sheets.table import frame_table
from softcombi_gui.store.journal import Journal
from softcombi_gui.store.location import Location
from softcombi_gui.wording import counted, listed

MOST_ROWS = 200_000  # in all the sources of a campaign


def plan_source(state: CampaignState, source: Any, name: str | None, options: RelatedOptions) -> RelatedPlan:
    """`source` is a campaign, its path, a sheet or a DataFrame."""
    if isinstance(source, str | PathLike) and _is_campaign(Path(source)):
        repository = Repository(Journal(Location.of(source)))
        repository.journal.check()
        source = CampaignQueries(repository)
    if isinstance(source, CampaignQueries):
        if source.id == state.id:
            cause = "It is this campaign, or a copy of it, so its results would count twice."
            raise SoftCombiError(cause, "Choose another source.", source.location)
        table = history_table(source.history(), f"the campaign {source.name}")
        plan = RelatedPlan(source.name, table, state.design, place=source.location)
    elif isinstance(source, pd.DataFrame | str | PathLike):
        plan = _sheet_plan(state, source, options)
    else:
        cause = f"A related source cannot be a {type(source).__name__}."
        raise SoftCombiError(cause, "Give a campaign, its path, a sheet or a DataFrame.")
    plan = replace(plan, name=plan.name if name is None else str(name)).matched(options.match)
    return replace(plan, questions=[]).with_likely() if options.accept else plan


def _is_campaign(path: Path) -> bool:
    return path.suffix.lower() == ".softcombi"


def _sheet_plan(state: CampaignState, source: Any, options: RelatedOptions) -> RelatedPlan:
    decimal = str(options.answers.get("decimal") or options.decimal)
    if isinstance(source, pd.DataFrame):
        name = next(name for number in count(1) if (name := f"Table {number}") not in state.related)
        table, questions = sheet_table(frame_table(source), "a table", state.design, decimal, options.match)
        return RelatedPlan(name, table, state.design, questions)
    sheet = read_sheet(source)
    path = Path(source)
    try:
        wanted = SheetOptions(worksheets=options.worksheets, header_row=options.header_row, answers=options.answers)
        tables, which = choose_tables(sheet, wanted)
        read = f", {listed([one.name for one in tables])}" if len(sheet.worksheets) > 1 else ""
        table, questions = sheet_table(
            joined(tables), f"the sheet {path.name}{read}", state.design, decimal, options.match
        )
    except SoftCombiError as error:
        raise SoftCombiError(error.cause, error.remedy, str(source)) from None
    return RelatedPlan(path.stem, table, state.design, [*filter(None, [which]), *questions], str(source))


def stored_plan(state: CampaignState, name: str) -> RelatedPlan:
    """A source that the campaign has."""
    if name not in state.related:
        remedy = suggest(str(name), state.related) if state.related else "Add one first."
        raise SoftCombiError(f"The campaign has no related source '{name}'.", remedy)
    return RelatedPlan(name, state.related[name], state.design)


def adding(plan: RelatedPlan, replaces: bool, snapshot: Snapshot) -> Action:
    state = snapshot.state
    name = clean_name(plan.name)
    if not name:
        raise SoftCombiError("The source has no name.", "Give it one.")
    if name in state.related and not replaces:
        raise SoftCombiError(
            f"The campaign has a related source '{name}' already.", "Give another name, or replace it."
        )
    if plan.design != state.design:
        raise SoftCombiError("The design has changed since the source was matched.", "Add the source again.")
    if plan.table.rows + sum(one.rows for other, one in state.related.items() if other != name) > MOST_ROWS:
        raise SoftCombiError(f"A campaign holds up to {MOST_ROWS:,} related rows.", "Leave some out.", plan.place)
    summary = f"{'Updated' if name in state.related else 'Added'} the related source '{name}'"
    summary += f": {counted(plan.rows, 'row')}"
    return {"kind": "related", "summary": summary, "name": name, "source": plan.table.stored()}


def removing(name: str, snapshot: Snapshot) -> Action:
    stored_plan(snapshot.state, name)
    return {"kind": "related", "summary": f"Removed the related source '{name}'", "name": name, "source": None}
