"""What a chemist does to experiments by hand: withdraw, exclude, annotate, repeat, add."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.recording import changes_action
from softcombi_gui.campaign.rows import stored_rows
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Additions, Cell, Changes, Kind, Update
from softcombi_gui.experiments.history import Prediction
from softcombi_gui.experiments.typed import recipe_value
from softcombi_gui.wording import listed


def marking(ids: list[str], kind: Kind, value: Cell, summary: str, snapshot: Snapshot) -> Action | None:
    """Give these experiments one state, note or exclusion. `summary` has {} for their ids."""
    state = snapshot.state
    old = {name: state.cell(state.row_of(name), kind) for name in ids}
    if kind == "state" and value == "withdrawn" and (run := [n for n in ids if old[n] in ("measured", "failed")]):
        cause = f"Only pending experiments can be withdrawn, unlike {listed(run)}."
        raise SoftCombiError(cause, "To set a result aside, exclude it.")
    updates = [Update(name, kind, "", old[name], value) for name in ids]
    return changes_action(snapshot, Changes(updates), summary.format(listed(ids)))


def replicating(ids: list[str], snapshot: Snapshot) -> Action | None:
    state = snapshot.state
    rows = [state.row_of(name) for name in ids]
    notes = np.array([f"Replicate of {name}" for name in ids], object)
    new = Additions(state.history.recipes[rows], samples=state.samples[rows], notes=notes)
    return changes_action(snapshot, Changes(additions=new), f"Added replicates of {listed(ids)}")


def adding(
    recipe: Mapping[str, Any] | Floats,
    note: str,
    upcoming: bool,
    snapshot: Snapshot,
    runs: int = 1,
    predicted: Mapping[str, Prediction] | None = None,
) -> Action:
    """So many `runs` of one recipe, with what is `predicted` for each."""
    from softcombi_gui.search.moves import fault

    state = snapshot.state
    upcoming = upcoming or bool(state.design.reactors)  # the reactor of the generation in the lab is loaded already
    values = _recipe_of(state.design, recipe) if hasattr(recipe, "items") else np.asarray(recipe, float).ravel()
    if len(values) != len(state.design.factors):
        cause = f"The recipe has {len(values)} values, and the design {len(state.design.factors)} factors."
        raise SoftCombiError(cause, "Give the values by name.")
    if why := fault(compile_design(state.design), values):
        raise SoftCombiError(f"The design does not allow this recipe. {why}", "Correct it, or revise the design.")
    generations = np.full(runs, state.next_generation if upcoming else 0)
    new = Additions(np.tile(values, (runs, 1)), notes=np.full(runs, note, object), generations=generations)
    rows = stored_rows(snapshot, new, predicted)
    return {"kind": "changes", "summary": f"Added {listed(rows['ids'])}", "updates": [], "rows": rows}


def _recipe_of(design: Design, given: Any) -> Floats:
    whole = dict.fromkeys(design.columns) | dict(given.items())
    recipe = np.array([recipe_value(design, name, value) for name, value in whole.items()], float)
    if (series := series_of(design)) and np.isnan(recipe[series.column]):
        recipe[series.column] = series.values[0]  # the next proposal adds the rest of its series
    return recipe
