"""The two ways that results come in: from a sheet, and typed or pasted into the table."""

from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QWidget

from softcombi_gui.campaign.importing import plan_cells, plan_import
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.ui.importing.dialog import ImportDialog, ImportPreview, Planner
from softcombi_gui.ui.runtime.session import Session


def load_results(session: Session, parent: QWidget, path: Path) -> None:
    """Read a sheet, and show what it would change before anything is stored."""
    campaign = session.campaign
    assert campaign

    def read() -> tuple[Planner, ImportPreview]:
        sheet = read_sheet(path)

        def planner(options: ImportOptions) -> ImportPlan:
            return plan_import(campaign.snapshot(), path, options, sheet)

        return planner, ImportPreview.of(planner, ImportOptions())

    def show(found: tuple[Planner, ImportPreview]) -> None:
        session.say("")
        if session.campaign is campaign:
            ImportDialog(session, parent, f"Load {path.name}", *found).open()

    session.say(f"Reading {path.name}…")
    session.read(read, show, owner=parent)


def enter_cells(session: Session, parent: QWidget, frame: pd.DataFrame, decimal: str) -> None:
    """Store cells at once, unless one is in question or they would add experiments. `decimal` may be empty."""
    campaign = session.campaign
    assert campaign

    def planner(options: ImportOptions) -> ImportPlan:
        return plan_cells(campaign.snapshot(), frame, options)

    # Planned and stored in one go, so that the next edit in the queue is planned against this one.
    def store() -> ImportPreview | str:
        preview = ImportPreview.of(planner, ImportOptions(decimal=decimal))
        if preview.plan.questions or preview.plan.changes.additions:
            return preview
        return campaign.apply(preview.plan.changes)

    def show(outcome: ImportPreview | str) -> None:
        if isinstance(outcome, str):
            session.say(outcome)
        else:
            ImportDialog(session, parent, "Check these entries", planner, outcome).open()

    session.change(store, show)
