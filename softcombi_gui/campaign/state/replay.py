"""What each stored action does to the state. This is the meaning of the stored format: it can only be added to."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeAlias

import numpy as np

from softcombi_gui.campaign.state.campaign_state import PLAIN, CampaignState, Generation
from softcombi_gui.campaign.state.migration import migrated
from softcombi_gui.design.xml import from_xml
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.results import Above, Below, Curve, Detail, WithMargin
from softcombi_gui.related.table import RelatedTable

Action: TypeAlias = Mapping[str, Any]  # as read from JSON
LISTS = ("ids", "generations", "samples", "states", "notes", "excluded")


def started(action: Action) -> CampaignState:
    design = from_xml(action["design"])
    return migrated(CampaignState(action["id"], action["seed"], action["example"], design), design)


def after(state: CampaignState, action: Action, mark: int) -> CampaignState:
    """`mark` is a number that tells this action from all others."""
    state = _EFFECTS[action["kind"]](state, action)
    only_notes = not {"rows", "design"} & action.keys() and {update[1] for update in action.get("updates", ())} == {
        "note"
    }
    return state if only_notes or action["kind"] == "model" else replace(state, evidence=mark)


def stored_cell(cell: Cell) -> Any:
    """A cell as JSON holds it."""
    if isinstance(cell, Above):
        return {"above": cell.value}
    if isinstance(cell, Detail):
        return asdict(cell)
    return {"below": cell.limit} if isinstance(cell, Below) else cell


def read_cell(stored: Any) -> Cell:
    """The inverse of `stored_cell`."""
    if not isinstance(stored, dict):
        return stored
    if "points" in stored:
        value = math.nan if stored["value"] is None else stored["value"]
        return Curve(value, tuple((x, y) for x, y in stored["points"]))
    if "margin" in stored:
        return WithMargin(stored["value"], stored["margin"])
    return Above(stored["above"]) if "above" in stored else Below(stored["below"])


def is_correction(kind: str, old: Any) -> bool:
    """Whether an update replaces a value, where others fill an empty cell."""
    return kind == "factor" or not (old is None or old is False or old == ("pending" if kind == "state" else ""))


def with_rows(state: CampaignState, rows: Action) -> CampaignState:
    first = len(state)
    blank = [None] * len(rows["ids"])
    columns = {}
    for name in state.roles:
        details = [(row, read_cell(cell)) for row, cell in rows.get("details", {}).get(name, ())]
        cells = rows["columns"].get(name, blank)
        columns[name] = state.columns[name].followed_by(cells, rows["below"].get(name, ()), details)
    predictions = {
        name: np.hstack([state.predicted(name), np.array(parts, float)]) for name, parts in rows["predictions"].items()
    }
    lists: dict[str, Any] = {name: getattr(state, name) for name in LISTS}
    lists = {name: np.concatenate([known, np.array(rows[name], known.dtype)]) for name, known in lists.items()}
    return replace(
        state,
        **lists,
        rows={**state.rows, **{name: row for row, name in enumerate(rows["ids"], first)}},
        columns={**state.columns, **columns},
        predictions={**state.predictions, **predictions},
        reasons={**state.reasons, **dict(zip(rows["ids"], rows.get("reasons", ()), strict=False))},
    )


def _changes(state: CampaignState, action: Action) -> CampaignState:
    if "design" in action:
        state = migrated(state, from_xml(action["design"]))
    cells: dict[tuple[str, str], dict[int, Cell]] = defaultdict(dict)
    for experiment, kind, name, _, new in action["updates"]:
        cells[kind, name][state.rows[experiment]] = read_cell(new)
    columns = dict(state.columns)
    plain = {}
    for (kind, name), changed in cells.items():
        if kind in PLAIN:
            plain[PLAIN[kind]] = values = getattr(state, PLAIN[kind]).copy()
            values[list(changed)] = list(changed.values())
        else:
            columns[name] = columns[name].with_cells(changed)
    state = replace(state, columns=columns, **plain)
    return with_rows(state, action["rows"]) if "rows" in action else state


def _generation(state: CampaignState, action: Action) -> CampaignState:
    generation = Generation(
        action["number"],
        action["time"],
        action["request"],
        action["settings"],
        action["model"],
        tuple(action["remarks"]),
        tuple(action.get("places") or action["rows"]["ids"]),
        action.get("steering", {}),
    )
    state = replace(state, places={**state.places, **action.get("places", {})})
    memory = {**state.memory, action["request"]["strategy"]: action["memory"]}
    return replace(with_rows(state, action["rows"]), proposals=(*state.proposals, generation), memory=memory)


def _revision(state: CampaignState, action: Action) -> CampaignState:
    parts = {part: action[part] for part in ("renames", "options", "conversions", "values")}
    return migrated(state, from_xml(action["design"]), **parts)


def _model(state: CampaignState, action: Action) -> CampaignState:
    return replace(state, model=action["model"])


def _related(state: CampaignState, action: Action) -> CampaignState:
    if action["source"] is None:
        return replace(state, related={name: one for name, one in state.related.items() if name != action["name"]})
    return replace(state, related={**state.related, action["name"]: RelatedTable.from_stored(action["source"])})


_EFFECTS: dict[str, Callable[[CampaignState, Action], CampaignState]] = {
    "changes": _changes,
    "generation": _generation,
    "revision": _revision,
    "model": _model,
    "related": _related,
}
