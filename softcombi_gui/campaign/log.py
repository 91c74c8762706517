"""Tables of what has been done to a campaign, and of the values that were replaced."""

import pandas as pd

from softcombi_gui.campaign.state.replay import read_cell
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.experiments.results import Below, Detail


def log_frame(snapshot: Snapshot) -> pd.DataFrame:
    undone = _undone(snapshot)
    rows = [(step.number, step.time, step.summary, step.number in undone) for step in snapshot.steps]
    return pd.DataFrame(rows, columns=["action", "time", "summary", "undone"])


def corrections_frame(snapshot: Snapshot) -> pd.DataFrame:
    """Names and units are those of the time."""
    undone = _undone(snapshot)
    rows = [
        (experiment, name or kind, _shown(old), _shown(new), step.time, step.summary, step.number in undone)
        for step in snapshot.steps
        for experiment, kind, name, old, new in step.corrections
    ]
    return pd.DataFrame(rows, columns=["id", "name", "old", "new", "time", "summary", "undone"])


def _undone(snapshot: Snapshot) -> set[int]:
    undoable = {step.number for step in snapshot.steps[1:] if step.kind not in ("undo", "redo")}
    return undoable - {step.number for step in snapshot.done}


def _shown(stored: object) -> object:
    return str(cell) if isinstance(cell := read_cell(stored), Below | Detail) else cell
