"""Tables of what has been done to a campaign, and of the values that were replaced."""

from collections.abc import Sequence

import pandas as pd

from softcombi_gui.campaign.book import in_force
from softcombi_gui.campaign.recording import is_correction
from softcombi_gui.campaign.replay import Action, read_cell
from softcombi_gui.experiments.changes import Below


def log_frame(actions: Sequence[Action]) -> pd.DataFrame:
    undone = _undone(actions)
    rows = [(n, action["time"], action["summary"], n in undone) for n, action in enumerate(actions, 1)]
    return pd.DataFrame(rows, columns=["action", "time", "summary", "undone"])


def corrections_frame(actions: Sequence[Action]) -> pd.DataFrame:
    """Columns go by the name and unit that they had at the time."""
    undone = _undone(actions)
    rows = [
        (experiment, name or kind, _shown(old), _shown(new), action["time"], action["summary"], number in undone)
        for number, action in enumerate(actions, 1)
        for experiment, kind, name, old, new in action.get("updates", ())
        if is_correction(kind, old)
    ]
    return pd.DataFrame(rows, columns=["id", "name", "old", "new", "time", "summary", "undone"])


def _undone(actions: Sequence[Action]) -> set[int]:
    undoable = {n for n, action in enumerate(actions, 1) if action["kind"] not in ("start", "undo", "redo")}
    return undoable - {step.number for step in in_force(actions)[0]}


def _shown(stored: object) -> object:
    return str(cell) if isinstance(cell := read_cell(stored), Below) else cell
